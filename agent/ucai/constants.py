"""Features whose constants come from the world and the history, and not from the library.

Enumerating every divisor would swamp the search. So where a library lists `mod` and `div`, the
enumerator gets them with a few divisors only, and `Periods` tries those that the history allows.
"""

from collections.abc import Sequence
from functools import cache, lru_cache

import numpy as np
from attrs import evolve

from agent.ucai.feature import Feature, Places
from agent.ucai.history import VARIABLES, Situation, variable
from agent.ucai.likelihood import Codes
from synth.lang.terms import Lit, Ref, Term, apply
from synth.lang.types import BOOL, INT
from synth.library import Component, Library, parse
from synth.library.file import read_library

MAX_OCTAVE = 7
_SMALL_DIVISORS = {"mod": (2, 3, 4), "div": (2,)}
_ACTION, _STEP = map(list(VARIABLES).index, ("action", "step"))
# Prior bits, near those of enumerated features of the same size. A constant n adds 2 log2 n.
_MOD_BITS, _DIV_BITS, _EQUALS_BITS, _CHANGE_BITS = 4, 1, 3, 12


def with_divisors(library: Library, actions: int, observations: int) -> Library:
    """The library with `mod` and `div` replaced by sections such as (`mod` 2).

    The divisors are the smallest numbers and, for `mod`, the numbers of actions and observations.
    """
    components: list[Component] = []
    for each in library.components:
        if (name := _name(each)) in _SMALL_DIVISORS:
            sizes = (actions, observations) if name == "mod" else ()
            lines = [f"0 (`{name}` {n})" for n in sorted({*_SMALL_DIVISORS[name], *sizes} - {1})]
            components += (evolve(c, cost=each.cost) for c in read_library("\n".join(lines), name))
        else:
            components.append(each)
    return Library(components)


def has_division(library: Library) -> bool:
    """Whether the library lists both `mod` and `div`, and so can express `Periods`."""
    return set(_SMALL_DIVISORS) <= set(map(_name, library.components))


class Periods:
    """The `Features` of the step whose period is over 2**octave, and at most twice that.

    Each is ``step `div` run `mod` phases``. Where there is one phase for each action, there is
    also the test that the action equals it.
    """

    def __init__(self, octave: int, actions: int) -> None:
        self._forms = [
            (run, period // run, compared)
            for period in range(2**octave + 1, 2 ** (octave + 1) + 1)
            for run in range(1, period)
            if period % run == 0
            for compared in {False, period // run == actions}
        ]
        self._runs, self._phases, self._compared = np.array(self._forms).T[:, :, None]
        constants = 2 * np.log2(self._runs * self._phases)
        operators = _MOD_BITS + _DIV_BITS * (self._runs > 1) + _EQUALS_BITS * self._compared
        self.bits = (constants + operators).ravel()
        self._built = cache(self._build)

    def __getitem__(self, index: int) -> Feature:
        return self._built(index)

    def codes(self, places: Places, situations: Sequence[Situation]) -> Codes:
        actions, steps = np.array([(each[_ACTION], each[_STEP]) for each in situations]).T
        phases = steps // self._runs[places] % self._phases[places]
        return np.asarray(np.where(self._compared[places], phases == actions, phases), np.uint32)

    def _build(self, index: int) -> Feature:
        run, phases, compared = self._forms[index]
        term: Term = variable("step")
        if run > 1:
            term = apply(_operator("div", "Int"), term, Lit(run, INT))
        term = apply(_operator("mod", "Int"), term, Lit(phases, INT))
        if compared:
            term = apply(_operator("(==)", "Bool"), variable("action"), term)
        return Feature(term, BOOL if compared else INT, float(self.bits[index]), enumerated=False)


periods = lru_cache(maxsize=64)(Periods)


def change_point(situation: Situation) -> Feature:
    """The feature `step < n`, which tells the cycles before this situation from the rest."""
    term = apply(_operator("(<)", "Bool"), variable("step"), Lit(situation[_STEP], INT))
    return Feature(term, BOOL, _CHANGE_BITS, enumerated=False)


@cache
def _operator(name: str, result: str) -> Term:
    return parse(f"{name} :: Int -> Int -> {result}").term


def _name(component: Component) -> str:
    return component.term.definition.name if isinstance(component.term, Ref) else ""
