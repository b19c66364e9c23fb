"""An output that is a linked list or a Peano number is found as a plain list or number."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from synth.lang.data import DataType, constructors_of, take_apart
from synth.lang.terms import Ref
from synth.lang.types import CHAR, INT, list_of
from synth.library.traversals import chain_of, traversals
from synth.solver.context import Context
from synth.solver.derivation import Derivation, Node
from synth.solver.goal import Goal
from synth.solver.rule import Subproblem, rule


@rule("chains")
def chains(goal: Goal, context: Context, effort: float, bound: float) -> Iterator[Subproblem]:
    if not isinstance(goal.type.name, DataType) or not (chain := chain_of(goal.type)):
        return
    link, rest, held = chain
    item = [constructors_of(goal.type)[link].fields[at] for at in held]

    def plain(value: Any) -> Any:
        links = []
        while (parts := take_apart(value, goal.type))[0] == link:
            links.append([parts[1][at] for at in held])
            value = parts[1][rest]
        items = [each for fields in links for each in fields]
        return "".join(items) if item == [CHAR] else items if item else len(links)

    type = list_of(item[0]) if item else INT
    yield Subproblem(
        partial(
            _converted, context, goal, Goal.of(type, goal.exact, map(plain, goal.exact.values()))
        )
    )


def _converted(
    context: Context, goal: Goal, plain: Goal, effort: float, bound: float
) -> Derivation | None:
    *_, (convert, cost) = traversals(goal.type)
    found = context.solve(plain, effort, bound - cost, ())
    return found and Node.of(Ref(convert), cost, found)
