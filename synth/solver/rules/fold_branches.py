"""Finding a fold's branches, one constructor at a time, from examples that lack most sub-results.

A *direct* example of a branch is a call whose parts' results are known: from other examples, or
from the branches found so far. A candidate must meet those, and is then run on every example that
needs no later branch. Where it fails on one, its own results for that example's parts are taken to
be right, since they are smaller, and the example becomes direct. So no sub-result need be given.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import cycle, islice
from typing import Any

from synth.cost.layouts import spread
from synth.cost.model import MODEL
from synth.lang.terms import mentions
from synth.lang.types import Type
from synth.solver.context import Context
from synth.solver.derivation import Derivation, Row
from synth.solver.goal import Goal, allows
from synth.solver.limits import RIVALS
from synth.solver.rules.calls import Branches, Call, Unknown, compiled, evaluator
from synth.solver.rules.lambdas import INNER_FUNDS, RETRIES, Examples, merged, solve_body

MADE_UP = 6
"""Columns with made-up results, which keep apart the terms that agree on the direct examples."""
MOST_DIRECT = 24
EFFORT_FOR_A_BRANCH = 20
STEPS_FOR_A_TRIAL = 2

Example = tuple[Call, Any]
Solved = Mapping[int, Derivation]


class FoldBranches:
    def __init__(
        self,
        context: Context,
        variables: Sequence[tuple[Type, ...]],
        result: Type,
        examples: Sequence[Example],
        assumed: Sequence[Example] = (),
        unused: Mapping[str, Any] | None = None,
    ) -> None:
        """`variables` are those of each branch. `assumed` are guessed results of inner calls.

        `unused` has, by `Call.key`, placeholders for results that no branch may depend on.
        """
        self._context, self._variables, self._result = context, variables, result
        self._examples = sorted(examples, key=lambda each: len(each[0].key))
        self._stated = [*self._examples, *assumed]
        self._known = {**(unused or {}), **{call.key: output for call, output in self._stated}}
        self._constructors = {call: {each.position for each in call.walk()} for call, _ in examples}
        self._order = self._ordered()
        self._parts = {each.position: len(each.below) for c, _ in examples for each in c.walk()}

    def solve(self, effort: float, bound: float) -> Iterator[Solved]:
        """Sets of branches that meet every example. A constructor in no example gets none."""
        return self._extend({}, {}, effort, bound)

    def unused(self, position: int, body: Derivation) -> int:
        """How many of its recursive results a branch ignores. Most branches need them all."""
        term = body.term()
        return sum(not mentions(term, at) for at in range(self._parts[position]))

    def _likeliest(self, position: int, bodies: Iterable[Derivation]) -> list[Derivation]:
        weight = MODEL.cost({"unused result": 1})
        return sorted(bodies, key=lambda each: each.cost + weight * self.unused(position, each))

    def _ordered(self) -> list[int]:
        """Base cases first; then whichever constructor completes most examples."""
        calls = [each for call in self._constructors for each in call.walk()]
        left = {each.position: bool(each.below) for each in calls}
        order: list[int] = []
        while left:
            gains = {
                at: sum(
                    1 / len(own - {*order}) ** 3 for own in self._constructors.values() if at in own
                )
                for at in left
            }
            order.append(min(left, key=lambda at: (left[at], -gains[at])))
            del left[order[-1]]
        return order

    def _extend(
        self, solved: Solved, branches: Branches, effort: float, bound: float
    ) -> Iterator[Solved]:
        later = len(self._order) - len(solved) - 1
        if later < 0:
            yield solved
            return
        position, meter = self._order[len(solved)], self._context.meter
        # Each later branch costs at least 1.
        candidates = self._candidates(position, branches, effort, bound - later)
        width = 1 + int(math.sqrt(effort / EFFORT_FOR_A_BRANCH) / 2)
        for rank, (body, branch) in enumerate(islice(candidates, width), 1):
            meter.spend()
            more, spare = {**solved, position: body}, bound - body.cost
            yield from self._extend(more, {**branches, position: branch}, effort / rank**2, spare)

    def _candidates(
        self, position: int, branches: Branches, effort: float, bound: float
    ) -> Iterator[tuple[Derivation, Callable[..., Any]]]:
        """Those that meet the examples which they can be run on: rows of a bank, then deduced."""
        variables, usable = self._variables[position], {position, *branches}
        checks = [
            e
            for e in self._examples
            if position in self._constructors[e[0]] and self._constructors[e[0]] <= usable
        ]
        direct = self._direct(position, [*self._stated], evaluator(branches, self._known))
        if direct is None or bound <= 1:
            return

        def tried(body: Derivation) -> tuple[Callable[..., Any], Example | None]:
            self._context.meter.spend(STEPS_FOR_A_TRIAL)
            branch = compiled(body, variables, self._result)
            return branch, _first_miss(checks, evaluator({**branches, position: branch}, {}))

        is_found = False
        for body in self._likeliest(position, self._rows(position, direct, effort, bound)):
            branch, miss = tried(body)
            if miss is None:
                is_found = True
                yield body, branch
        for _ in range(RETRIES if direct and not is_found else 0):
            found = solve_body(self._context, variables, self._result, direct, effort / 2, bound)
            if found is None:
                return
            for body in self._likeliest(position, [found, *islice(found.variants(), RIVALS)]):
                branch, miss = tried(body)
                if miss is None:
                    is_found = True
                    yield body, branch
            if is_found or miss is None:
                return
            guess = evaluator({**branches, position: branch}, self._known)
            more = merged([*direct, *(self._direct(position, [miss], guess) or ())])
            if more is None or len(more) == len(direct):
                return
            direct = more

    def _direct(
        self, position: int, examples: Sequence[Example], result_of: Callable[[Call], Any]
    ) -> Examples | None:
        direct: Examples = []
        for call, output in examples:
            with suppress(Unknown):
                if call.position == position:
                    direct.append((call.arguments(result_of), [output]))
        return merged(direct)

    def _rows(self, position: int, direct: Examples, effort: float, bound: float) -> Iterator[Row]:
        direct = [*spread(direct, MOST_DIRECT)]
        calls = [c for call, _ in self._examples for c in call.walk() if c.position == position]
        outputs = cycle([output for _, output in self._examples])
        sampled = [each.arguments(lambda _: next(outputs)) for each in spread(calls, MADE_UP)]
        is_free = [each == self._result for each in self._variables[position]]
        made_up = [
            tuple(next(outputs) if free else x for x, free in zip(row, is_free, strict=True))
            for row in sampled
        ]
        inputs = [*(each for each, _ in direct), *made_up]
        inner = self._context.inner(self._variables[position], inputs, self._result)
        inner.fund(INNER_FUNDS * effort / 2)
        index = inner.index(self._result, bound)
        rows = index.matching(Goal(self._result, enumerate(allowed for _, allowed in direct)))
        for row in index.cheapest(rows, int(effort / STEPS_FOR_A_TRIAL / 2)):
            if index.costs[row] < bound:
                yield Row.of(index, row, range(len(inputs)))


def _first_miss(examples: Sequence[Example], result_of: Callable[[Call], Any]) -> Example | None:
    for call, output in examples:
        with suppress(Unknown):
            if allows([output], result_of(call)):
                continue
        return call, output
    return None
