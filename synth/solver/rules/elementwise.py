"""A list whose items can each be decoded, such as numerals, is a map over the decoded list."""

from collections.abc import Iterator
from functools import partial
from itertools import product

from primitives.folds import map_list
from primitives.inverse import Inverse
from synth.lang.types import CHAR, INT, TCon, is_list, list_of
from synth.solver.context import Context
from synth.solver.derivation import Derivation, Node
from synth.solver.goal import Goal
from synth.solver.rule import Subproblem, rule
from synth.solver.rules.guesses import invert
from synth.solver.witness_index import Use


@rule("elementwise", map_list)
def elementwise(goal: Goal, context: Context, effort: float, bound: float) -> Iterator[Subproblem]:
    assert isinstance(goal.type, TCon)
    [item] = goal.type.arguments
    if item in (CHAR, INT) or not any(goal.exact.values()):  # any of those could be decoded
        return
    for mapping, use in product(
        context.uses(map_list, goal.type, bound), context.uses(Inverse, item)
    ):
        source, *others = use.parameters
        is_decoding = not others and source != item and not is_list(source)
        if is_decoding and mapping.parameters[1] == list_of(source):
            context.meter.spend()
            found = [
                [invert(use.witness.function, x, ()) for x in xs] for xs in goal.exact.values()
            ]
            if all(
                each and isinstance(each[0], list) and len(each[0]) == 1
                for own in found
                for each in own
            ):
                sequence = "".join if source == CHAR else list
                lists = (sequence(x for [[x]] in own) for own in found)
                decoded = Goal.of(list_of(source), goal.exact, lists)
                yield Subproblem(partial(_map, context, mapping, use, decoded))


def _map(
    context: Context, mapping: Use, use: Use, decoded: Goal, effort: float, bound: float
) -> Derivation | None:
    function = Node.of(use.head, use.cost + 1)
    listed = context.solve(decoded, effort, bound - mapping.cost - function.cost)
    return listed and Node.of(mapping.head, mapping.cost, function, listed)
