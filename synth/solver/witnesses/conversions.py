"""The witness of `convertTo`, which loads Pint only for cells that name units."""

from collections.abc import Iterator, Sequence

from primitives.cells.conversions import convert_to, like_units, unit_in
from primitives.values import FAIL
from synth.solver.witnesses.proposal import Proposal
from synth.solver.witnesses.unlabelled import undefined

_LONGEST = 40


def conversions(
    column: Proposal, outputs: Sequence[str], known: Sequence[Proposal]
) -> Iterator[Proposal]:
    """To the unit that the outputs name; if they name none and the cells' units vary, to any.

    There are none if one of the `known` conversions serves every row.
    """
    if any(FAIL not in each.trial for each in known) or max(map(len, column.values)) > _LONGEST:
        return
    given, typed = [*map(unit_in, column.values)], [*map(unit_in, outputs)]
    if not all(given) or given == typed:
        return
    others = [*filter(None, map(unit_in, column.trial))]
    if all(typed):
        targets = [min(typed, key=len)]
    elif len({unit.lower().removesuffix("s") for unit in given + others}) > 1:
        targets = [*dict.fromkeys([*given, *others, *like_units(given[0])])]
    else:
        return
    for amount in (column.then(convert_to, unit) for unit in targets):
        if amount.is_defined:
            yield amount.having(undefined(amount))
