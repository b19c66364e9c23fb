"""The few inputs on which a search runs. Counterexamples join them as fits are refuted (CEGIS)."""

from bisect import bisect
from collections.abc import Iterable
from itertools import accumulate

from primitives.inverse import Allowed, Except
from synth.cost.layouts import SURVEYED, varied, widths
from synth.cost.model import MODEL
from synth.enumerator.probes import sample_inputs
from synth.lang.types import STRING, is_list, signature
from synth.library import Library
from synth.program import Program
from synth.solver.features import Behaviour
from synth.solver.goal import Goal
from synth.solver.limits import LEAST_EVIDENCE
from synth.solver.shrinking import is_long
from synth.spec.spec import Example, Inputs, Spec

ALL_UP_TO = 12
"""With more examples than this, a search starts from `FIRST_EXAMPLES` of them."""
FIRST_EXAMPLES = 6
LIGHT = 2000
"""Or from as many as fit in this many characters, if there are `LEAST_EVIDENCE` of them."""
MOST_EXAMPLES = 48
FIRST_OTHERS = 4
MOST_UNLABELLED = 8
ODDER = 0.25
"""An unlabelled input must be this much odder than the known ones to be worth a restart."""
SUSPECT, TAKEN_NEIGHBOURS = 1.0, 2
"""Where there are none, an answer with such a penalty brings in inputs like the examples'."""
GROWTH = 0.25
LEAST_COLUMNS = 5
"""With fewer, the bank would merge programs that ranking needs to tell apart."""


class WorkingSet:
    def __init__(self, spec: Spec, library: Library, seed: int, *, bottom_up: bool) -> None:
        """Unless a bank is to be grown `bottom_up`, it holds examples only, and more of them."""
        self.spec, self.library, self.seed, self.bottom_up = spec, library, seed, bottom_up
        self.behaviour = Behaviour(spec)
        self.forbidden = list(spec.forbidden[-FIRST_OTHERS:])
        self.unlabelled: list[Inputs] = []
        self.probes: list[Inputs] = []
        """Made-up inputs, which keep apart programs that agree on the examples."""
        if not bottom_up:
            chosen = varied(spec.examples[:SURVEYED], _layout, 2 * ALL_UP_TO)
            self.examples = [each for each in spec.examples[:SURVEYED] if each in chosen]
            return
        self.examples = [each for each in spec.examples if not is_long(each)] or [*spec.examples]
        if len(self.examples) > ALL_UP_TO:
            self.examples = varied(self.examples[:SURVEYED], _layout, FIRST_EXAMPLES)
        self.examples = _light(self.examples)
        self.unlabelled = self.behaviour.unlabelled[:FIRST_OTHERS]
        known = len(self.examples) + len(self.unlabelled)
        opaque = spec.predicate is not None or not spec.examples
        # The first probes are the shortest lists, which examples seldom include.
        takes_list = any(is_list(each) and each != STRING for each in signature(spec.type)[0])
        self.probes = self.sample(max(LEAST_COLUMNS * (1 + opaque) - known, 2 * takes_list))

    def sample(self, count: int) -> list[Inputs]:
        parameters, _ = signature(self.spec.type)
        if count <= 0 or not parameters:
            return []
        like = [each.inputs for each in (*self.examples, *self.forbidden)]
        like += [*self.unlabelled, *self.spec.probes[:ALL_UP_TO]]
        return sample_inputs(parameters, count, self.seed, self.library.components, like)

    def columns(self) -> tuple[list[Inputs], list[float], Goal]:
        """The inputs, the cost of failing on each, and the goal over them."""
        wanted: dict[str, tuple[Inputs, float, Allowed | None]] = {}

        def add(inputs: Inputs, cost: float, allowed: Allowed | None) -> Allowed | None:
            return wanted.setdefault(repr(inputs), (inputs, cost, allowed))[2]

        for example in self.examples:
            add(example.inputs, 0, [example.output])
        for example in self.forbidden:
            # A program that fails does not give the forbidden output, but is of no use either.
            if isinstance(banned := add(example.inputs, 0, Except([])), Except):
                banned.values.append(example.output)
        for inputs in self.spec.probes:
            add(inputs, 0, None)
        for inputs in self.unlabelled:
            add(
                inputs,
                MODEL.cost({"fails on unlabelled": 1}) / len(self.behaviour.unlabelled),
                None,
            )
        for inputs in self.probes:
            add(inputs, MODEL.cost({"fails on probes": 1}) / len(self.probes), None)
        columns = list(wanted.values()) or [((), 0, None)]
        constraints = ((at, each[2]) for at, each in enumerate(columns) if each[2] is not None)
        goal = Goal(signature(self.spec.type)[1], constraints)
        return [each[0] for each in columns], [each[1] for each in columns], goal

    def refute(self, program: Program) -> bool:
        """Take in examples that `program` gets wrong. False if there are none to take."""
        failing = (each for each in self.spec.examples if not each.is_true_of(program))
        holding = (each for each in self.spec.forbidden if each.is_true_of(program))
        missed, violated = _first(failing, self.examples), _first(holding, self.forbidden)
        self.examples = (self.examples + missed)[-MOST_EXAMPLES:]
        self.forbidden = (self.forbidden + violated)[-MOST_EXAMPLES:]
        return bool(missed or violated)

    def distinguish(self, program: Program, penalty: float) -> bool:
        """Take in inputs on which `program` is odd, so that the bank keeps its rivals apart."""
        if not self.bottom_up:
            return False
        if self.behaviour.unlabelled:
            return self._take_oddest(program)
        return penalty >= SUSPECT and self._take_neighbours(program)

    def _take_neighbours(self, program: Program) -> bool:
        telling = (
            self.behaviour.invariants.breaches(program) or self.behaviour.invariants.neighbours
        )
        if not telling or any(each in self.probes for each in telling):
            return False
        self.probes += telling[:TAKEN_NEIGHBOURS]
        return True

    def _take_oddest(self, program: Program) -> bool:
        if len(self.unlabelled) >= MOST_UNLABELLED:
            return False
        pairs = [(self.behaviour.oddity(program.attempt(*x)), x) for x in self.behaviour.unlabelled]
        oddity, inputs = max(pairs, key=lambda pair: pair[0])
        if oddity <= max(odd for odd, each in pairs if each in self.unlabelled) + ODDER:
            return False
        self.unlabelled.append(inputs)
        return True


def _light(examples: list[Example]) -> list[Example]:
    """Without the longest, for as long as they would slow the search much."""
    sizes = [len(repr(each)) for each in examples]
    order = sorted(range(len(examples)), key=sizes.__getitem__)
    count = bisect(list(accumulate(sorted(sizes))), LIGHT)
    return [examples[at] for at in sorted(order[: max(count, LEAST_EVIDENCE)])]


def _layout(example: Example) -> tuple[str, str]:
    return widths(example.inputs), widths(example.output)


def _first(wrong: Iterable[Example], known: list[Example]) -> list[Example]:
    """A few new ones; more as the set grows, so that restarts stay few."""
    found = []
    for example in wrong:
        if example not in known:
            found.append(example)
            if len(found) > GROWTH * len(known) or is_long(example):
                break
    return found
