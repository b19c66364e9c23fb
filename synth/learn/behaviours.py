"""Telling whether a candidate skill does anything new."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain
from typing import Any

from synth.enumerator.probes import sample_inputs
from synth.lang.evaluate import Limits, evaluate
from synth.lang.terms import Lit, Term, Var, abstract, expand, subterms
from synth.lang.types import STRING, Scheme, Type, is_function, list_of, signature
from synth.lang.unify import ground, match
from synth.library.component import Component

PROBES = 64
POINTED_PROBES = 4
"""How many of them are tried again with each literal in each argument."""
_LIMITS = Limits(length=1_000, fuel=20_000)

Inputs = Sequence[tuple[Any, ...]]


class Behaviours:
    """Those of some components, and of the terms admitted since."""

    def __init__(self, components: Iterable[Component]) -> None:
        self._known = [(each.term, each.scheme) for each in components]

    def admit(self, term: Term, scheme: Scheme) -> bool:
        """Records it and says yes, unless an argument or something as general behaves the same."""
        parameters, result = signature(scheme.type)
        rivals = [known for known, its in self._known if match(its.type, scheme.type) is not None]
        for index, parameter in enumerate(reversed(parameters)):
            if parameter == result:
                rivals.append(abstract(Var(index), len(parameters)))
        if any(_alike(term, rival, ground(scheme.type)) for rival in rivals):
            return False
        self._known.append((term, scheme))
        return True


def _alike(one: Term, other: Term, type: Type) -> bool:
    """Stops at the first difference, which small inputs nearly always show."""
    first, second = _function(one, type), _function(other, type)
    parameters, _ = signature(type)
    # Random inputs seldom hold a term's own literals, which is where it is special.
    parts = (part for term in (one, other) for part in subterms(expand(term)))
    pointed = (row for it in parts if isinstance(it, Lit) for row in _holding(it, parameters))
    return all(first(*row) == second(*row) for row in chain(_usual_inputs(parameters), pointed))


def _holding(literal: Lit, parameters: tuple[Type, ...]) -> Iterator[tuple[Any, ...]]:
    for row in _usual_inputs(parameters)[:POINTED_PROBES]:
        for place, parameter in enumerate(parameters):
            if parameter == STRING and isinstance(literal.value, str):
                value: Any = row[place] + literal.value
            elif parameter == list_of(literal.type):
                value = [*row[place], literal.value]
            else:
                value = literal.value if parameter == literal.type else row[place]
            yield (*row[:place], value, *row[place + 1 :])


@lru_cache(maxsize=256)
def _usual_inputs(parameters: tuple[Type, ...]) -> Inputs:
    return sample_inputs(parameters, PROBES) if parameters else [()]


@lru_cache(maxsize=4096)
def _function(term: Term, type: Type) -> Callable[..., Any]:
    value = evaluate(term, type, _LIMITS)
    return value if is_function(type) else lambda: value
