"""The features of a program's behaviour, by which the cost model tells a fit from the one meant."""

import math
import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain
from typing import Any

from primitives.values import FAIL
from synth.cost.layouts import LONGEST, SURVEYED, shape, spread, varied, widths
from synth.cost.model import Features
from synth.cost.values import novelty_rate
from synth.lang.structure import Structural
from synth.lang.terms import App, Lam, Lit, Ref, Term, Var, mentions, spine, subterms
from synth.lang.types import signature
from synth.program import Program
from synth.solver.invariants import Invariants
from synth.solver.limits import LEAST_EVIDENCE
from synth.solver.shrinking import is_long
from synth.solver.variations import variations
from synth.solver.witnesses.unlabelled import extent
from synth.spec.spec import Inputs, Spec

JUDGED = 36
"""So many unlabelled inputs are run for each candidate."""
SIMILAR = 24
SWAY_WITNESSES, LEAST_DONORS = 6, 4

_CONSTRUCTORS = {":", "++", ",", ",,", "Just", "Left", "Right"}


SCAFFOLDING = "scaffolding"
"""The trait that counts the names which a scheme of recursion wrote. It has no weight."""


def size(term: Term) -> int:
    """Its names and literals. As in the prior, a call that comes again counts as one."""
    return 1 + len({each for each in subterms(term) if isinstance(each, App)})


def chosen_share(term: Term, traits: Features) -> float:
    """Of its names, the share that are no scaffolding. The prior charges only for those."""
    return max(size(term) - traits[SCAFFOLDING], 1) / size(term) if SCAFFOLDING in traits else 1


def emitted(term: Term) -> Iterator[Lit]:
    """The literals that make up a part of the output by themselves."""
    head, arguments = spine(term)
    if not any(isinstance(part, Var) for part in subterms(term)):
        yield from (part for part in subterms(term) if isinstance(part, Lit))
    elif isinstance(head, Ref) and head.definition.name in _CONSTRUCTORS:
        yield from chain.from_iterable(map(emitted, arguments))


def _lambdas(term: Term) -> Iterator[Lam]:
    """Less those that bind the fields of a pattern, which often go unused."""
    head, arguments = spine(term)
    if isinstance(head, Lam):
        yield from (head, *_lambdas(head.body))
    for argument in arguments:
        is_branch = isinstance(head, Ref) and isinstance(head.definition, Structural)
        while is_branch and isinstance(argument, Lam):
            argument = argument.body
        yield from _lambdas(argument)


def _repeats(output: Any) -> bool:
    """Whether it is a text that says one number over again, as an empty range does."""
    numbers = re.findall(r"[\d.,]*\d", output[:LONGEST]) if isinstance(output, str) else []
    return len({*numbers}) == 1 < len(numbers)


class Behaviour:
    """Measures programs against one specification."""

    def __init__(self, spec: Spec) -> None:
        self.spec = spec
        self.arity = len(signature(spec.type)[0])
        self.unlabelled = varied(spread(spec.unlabelled), widths, JUDGED)
        self.invariants = Invariants(() if spec.unlabelled else spec.examples)

    @cached_property
    def similar(self) -> list[Inputs]:
        """Inputs that the answer is likely to be run on: the unlabelled, or else made up."""
        short = [each.inputs for each in self.spec.examples[:SURVEYED] if not is_long(each)]
        made = variations([*short, *self.spec.probes[:SIMILAR]], SIMILAR, seed=0)
        return self.unlabelled or list({repr(each): each for each in made}.values())

    @cached_property
    def _norms(self) -> tuple[set[str], set[str]]:
        outputs = [example.output for example in self.spec.examples[:SURVEYED]]
        return set(map(shape, outputs)), set(map(widths, outputs))

    @cached_property
    def _never_repeats(self) -> bool:
        return not any(_repeats(each.output) for each in self.spec.examples[:SURVEYED])

    @cached_property
    def _informative(self) -> list[int]:
        """The arguments, less any that only repeats the length of another."""
        columns = [*zip(*(each.inputs for each in self.spec.examples[:SURVEYED]), strict=True)]
        lengths = [tuple(map(len, each)) for each in columns if isinstance(each[0], str | list)]
        return [at for at in range(self.arity) if not columns or columns[at] not in lengths]

    def agree(self, one: Program, other: Program) -> bool:
        """Whether `one` gives what `other` does, on the similar inputs on which that is defined."""
        return all(other.attempt(*each) in (FAIL, one.attempt(*each)) for each in self.similar)

    def features(self, program: Program, probes: Sequence[Inputs]) -> Features:
        """The fewer the examples, the likelier that a constant or a shortcut fits by chance."""
        body, scarcity = program.term, 1 / max(len(self.spec.examples), 1)
        for _ in range(self.arity):
            body = body.body if isinstance(body, Lam) else body
        if self.unlabelled:  # a table has columns that play no part
            unused = self.arity * (not any(mentions(body, at) for at in range(self.arity)))
        else:
            unused = sum(not self._uses(program, body, at, probes) for at in self._informative)
        outputs = [program.attempt(*each) for each in self.unlabelled]
        return {
            "unused arguments": math.sqrt(unused) * (unused < self.arity),
            "ignores its input": 2 * scarcity * (0 < unused == self.arity),
            "constant function": sum(not mentions(each.body, 0) for each in _lambdas(body)),
            "copied literal": scarcity * sum(map(self._is_copy, emitted(body))),
            "fails on probes": sum(program.attempt(*each) is FAIL for each in probes)
            / (len(probes) or 1),
            "fails on unlabelled": extent(output is FAIL for output in outputs),
            "odd outputs": sum(self.oddity(each) for each in outputs if each is not FAIL)
            / (len(outputs) or 1),
            "broken invariants": self.invariants.surprise(program),
        }

    def _is_copy(self, literal: Lit) -> bool:
        """Whether the first inputs all hold its letters and digits: it may come from there."""
        signs = set(filter(str.isalnum, str(literal.value)))
        inputs = (
            repr([v for v in each.inputs if not callable(v)])
            for each in self.spec.examples[:LEAST_EVIDENCE]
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

    def oddity(self, output: Any) -> float:
        """How unlike the examples' outputs it is: 0 for one of their layouts, and 3 for failure."""
        shapes, layouts = self._norms
        if output is FAIL:
            return 3
        if shapes and self._never_repeats and _repeats(output):
            return 3 / 2
        if not shapes or widths(output) in layouts:
            return 0
        if output in ("", []):
            return 3 / 2
        # The more the examples vary, the less a new shape surprises.
        surprise = (shape(output) not in shapes) / len(shapes) + 1 / 2 / len(layouts) ** 2
        count = len(self.spec.examples)
        return surprise * (1 - novelty_rate(count == 1, count))  # one example sets no norm
