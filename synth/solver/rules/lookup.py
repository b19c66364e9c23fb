"""An argument that holds a few values over and over, each with an output of its own."""

from collections.abc import Iterator

from primitives.inverses.fits import covers
from primitives.searching import lookup
from primitives.text import lower, strip
from synth.lang.types import STRING
from synth.solver.context import Context
from synth.solver.derivation import Node
from synth.solver.goal import Goal
from synth.solver.rule import Subproblem, rule, solved
from synth.solver.witness_index import lists
from synth.solver.witnesses.labels import looked_up
from synth.solver.witnesses.pieces import arguments


@rule("lookup", outermost=True, bottom_up=False)
def lookups(goal: Goal, context: Context, effort: float, bound: float) -> Iterator[Subproblem]:
    """Only the unlabelled inputs can show that the values recur."""
    if goal.type != STRING or context.has_bank or not lists(context.setting.library, lookup):
        return
    texts, outputs = arguments(context, list(goal.exact)), list(goal.exact.values())
    for text in texts:
        key = text.then(strip).then(lower)
        entries = dict(zip(key.values, outputs, strict=True))
        known = sum(each in entries for each in key.trial)
        # Beside other arguments, values that each come once would fit anything at all.
        abbreviates = all(_abbreviates(one, other.lower()) for one, other in entries.items())
        is_borne_out = len(entries) < len(outputs) or len(texts) == 1 or abbreviates
        if (
            [*map(entries.get, key.values)] == outputs
            and is_borne_out
            and known > len(key.trial) / 2
        ):
            found = looked_up(key, entries)
            yield solved(Node.of(found.term(), found.total, traits={"lookup": 1}))


def _abbreviates(one: str, other: str) -> bool:
    """As NY does New York, either way round."""
    short, long = sorted([one, other], key=len)
    return short.isalpha() and short[0] == long[0] and covers(long, short)
