"""How likely a program that fits the examples is to be the one that was meant."""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, islice
from typing import Any

from primitives import lists, positions
from primitives.values import FAIL
from synth.lang.terms import App, Lam, Lit, Ref, Term, Var, mentions, spine, subterms
from synth.lang.types import signature
from synth.program import Program
from synth.solver.habits import Habits
from synth.solver.layouts import shape, varied, widths
from synth.solver.literals import price
from synth.solver.units import mixtures
from synth.spec.spec import Inputs, Spec

FAILURE = 6.0
"""The price of failing on every unlabelled input."""
ANY_FAILURE = 1.5
ODD_SHAPE = 2.0
ODD_WIDTHS = 1.0
UNUSED_ARGUMENT = 4.0
COPIED = 2.0
MIXED_UNITS = 1.5
SINGLED_OUT = 0.25
"""For each end of a list. Of equally short programs, one that treats items alike is likelier."""
LOOKUP_TABLE = 6.0
PROBE_FAILURE = 0.4
JUDGED = 60
"""At most this many unlabelled inputs are run for each candidate."""
SURVEYED = 2000
USUAL_LITERAL = 1.5
"""With few examples, what a literal costs beyond this is charged again."""
COPY_WITNESSES = 3
SWAY_WITNESSES, LEAST_DONORS = 6, 4

# What it would cost to list outputs.
LISTED = 200
REPEAT = 0.25
"""An output that has been listed before costs this share of its size."""
ENTRY = 1 / 3
CHARACTER, OTHER_VALUE = 1.2, 2.0
SCALARS = {bool: 0.2, int: 0.6}

_CONSTRUCTORS = {":", "++", ",", ",,", "Just", "Left", "Right"}


def _emitted(term: Term) -> Iterator[Lit]:
    """The literals that make up a part of the output by themselves."""
    head, arguments = spine(term)
    if not any(isinstance(part, Var) for part in subterms(term)):
        yield from (part for part in subterms(term) if isinstance(part, Lit))
    elif isinstance(head, Ref) and head.definition.name in _CONSTRUCTORS:
        yield from chain.from_iterable(map(_emitted, arguments))


class Ranking:
    """The penalties that are added to a description length."""

    def __init__(self, spec: Spec) -> None:
        self.spec = spec
        self.arity = len(signature(spec.type)[0])
        surveyed = spec.unlabelled[:: len(spec.unlabelled) // SURVEYED + 1]
        self.unlabelled = varied(surveyed, widths, JUDGED)
        self.habits = Habits(() if spec.unlabelled else spec.examples)

    @cached_property
    def _norms(self) -> tuple[set[str], set[str]]:
        outputs = [example.output for example in self.spec.examples[:SURVEYED]]
        return set(map(shape, outputs)), set(map(widths, outputs))

    def penalty(self, program: Program, body: Term, probes: Sequence[Inputs]) -> float:
        """The fewer the examples, the likelier that a constant or a shortcut fits by chance."""
        scarcity = 1 / max(len(self.spec.examples), 1)
        unused = sum(not self._uses(program, body, at, probes) for at in range(self.arity))
        if self.unlabelled:  # a table has columns that play no part
            unused = 0 < unused == self.arity
        penalty = UNUSED_ARGUMENT * scarcity * (math.sqrt(unused) + (0 < unused == self.arity))
        if not self.unlabelled and 0 < unused < self.arity:  # however many the examples
            penalty = UNUSED_ARGUMENT * math.sqrt(unused)
        penalty += COPIED * scarcity * sum(map(self._is_copy, _emitted(body)))
        penalty += MIXED_UNITS * mixtures(body)
        for part in subterms(body):
            match part:
                case Lit(value, type):
                    penalty += max(price(value, type) - USUAL_LITERAL, 0) * scarcity**2
                case Lam(inner) if not mentions(inner, 0):
                    penalty += UNUSED_ARGUMENT * scarcity / 2
                case Ref(positions.head | positions.last | positions.tail | positions.init):
                    penalty += SINGLED_OUT
                case App(Ref(positions.item), listed) if spine(listed)[0] == Ref(lists.cons):
                    penalty += LOOKUP_TABLE
        if probes:
            failures = sum(program.attempt(*inputs) is FAIL for inputs in probes)
            penalty += PROBE_FAILURE * failures / len(probes)
        if self.unlabelled:
            oddities = self.oddities(program)
            penalty += sum(oddities) / len(oddities) + ANY_FAILURE * (max(oddities) == FAILURE)
        return penalty + self.habits.penalty(program)

    def _is_copy(self, literal: Lit) -> bool:
        """Whether the first inputs all hold its letters and digits: it may come from there."""
        signs = set(filter(str.isalnum, str(literal.value)))
        inputs = (
            repr([v for v in each.inputs if not callable(v)])
            for each in self.spec.examples[:COPY_WITNESSES]
        )
        return bool(signs) and all(signs <= set(text) for text in inputs)

    def _uses(self, program: Program, body: Term, at: int, probes: Sequence[Inputs]) -> bool:
        """Whether the argument sways the result, as far as the examples and probes can tell."""
        if not mentions(body, self.arity - 1 - at):
            return False
        witnesses = self.spec.examples[:SWAY_WITNESSES]
        bases = [each.inputs for each in witnesses]
        donors = [*bases, *probes]
        if len(donors) < LEAST_DONORS or not bases:
            return True
        for base in bases:
            usual = program.attempt(*base)
            outputs = (program.attempt(*base[:at], each[at], *base[at + 1 :]) for each in donors)
            swayed = [output != usual for output in outputs]
            if any(swayed[: len(bases)]) or sum(swayed) > 1:  # more than one edge case
                return True
        # Few inputs pass a narrow test, and the examples may all be of those that fail.
        return isinstance(usual, bool) and len({each.output for each in witnesses}) == 1

    def oddities(self, program: Program) -> list[float]:
        """For each unlabelled input, how unlike the examples' outputs the program's is."""
        return [self._oddity(program.attempt(*inputs)) for inputs in self.unlabelled]

    def _oddity(self, output: Any) -> float:
        if output is FAIL:
            return FAILURE
        shapes, layouts = self._norms
        if not shapes or widths(output) in layouts:
            return 0
        if output in ("", []):
            return FAILURE / 2
        # The more the examples vary, the less a new shape surprises.
        odd_shape = ODD_SHAPE / len(shapes) if shape(output) not in shapes else 0
        return odd_shape + ODD_WIDTHS / len(layouts) ** 2


def evidence(outputs: Iterable[Any]) -> float:
    """Roughly what it would cost to list the outputs, on the scale of description lengths."""
    listed = list(islice(outputs, LISTED))
    distinct = {repr(each): each for each in listed}.values()
    sizes = (1 - REPEAT) * sum(map(_size, distinct)) + REPEAT * sum(map(_size, listed))
    return sizes + ENTRY * len(listed)


def _size(value: Any) -> float:
    if isinstance(value, str):
        return CHARACTER * len(value)
    if isinstance(value, list | tuple):
        return sum(map(_size, value))
    return SCALARS.get(type(value), OTHER_VALUE)
