"""Guessing arguments from the bank, and running an inverse on the guesses."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from itertools import product
from typing import TYPE_CHECKING, Any

import numpy as np

from primitives.inverse import Fits, Inverse
from primitives.values import FAIL
from synth.errors import InputError
from synth.lang.types import is_list
from synth.solver.derivation import Row
from synth.solver.goal import Goal
from synth.solver.rulebook import Use

if TYPE_CHECKING:
    from synth.solver.scope import Scope

FUEL_TO_GUESS = (0, 12, 100)
"""The least fuel for which it pays to guess 0, 1 or 2 arguments by scanning the bank."""
UNSIFTED = 4
"""Guesses that need no scan are worth making with so many times less."""
FUEL_PER_GUESS = 6
SPREAD = 3
"""Of two arguments, each gets so many times its share of options, and the best pairs are kept."""
ROWS_PER_OPTION = 20
COST_OF_TWICE_AS_LONG = 2
ROWS_PER_FUEL = 200

Guess = dict[int, Row]


def guesses(
    scope: Scope, use: Use, given: Mapping[int, Fits | None], goal: Goal, fuel: float, bound: float
) -> list[Guess]:
    """Rows of the bank for the `given` parameters, likeliest first."""
    if fuel < FUEL_TO_GUESS[min(len(given), 2)] / (1 if any(given.values()) else UNSIFTED):
        return []
    count = int(fuel / FUEL_PER_GUESS) + 1
    each = int(SPREAD * count ** (1 / len(given))) if len(given) > 1 else count
    spare = bound - use.cost - len(use.parameters) + 1
    columns = list(goal.allowed)
    options = []
    for position, fits in sorted(given.items()):
        table = scope.table(use.parameters[position], spare)
        rows = table.select(fits, goal, fuel * ROWS_PER_FUEL, spare)[: ROWS_PER_OPTION * each]
        if not len(rows):
            return []
        rows = table.distinct(rows, columns) if len(rows) > 1 else rows
        ranks = table.costs[rows]
        if fits and isinstance(use.inverse, Inverse) and is_list(table.type) and len(rows) > 1:
            # Of a shorter list, less is left to cut.
            ranks = ranks + COST_OF_TWICE_AS_LONG * np.log2(
                table.sizes(rows, columns) + len(columns)
            )
        best = np.argsort(ranks, kind="stable")[:each]
        table.decode(rows[best].tolist())
        options.append([(ranks[at], position, Row.of(table, rows[at], columns)) for at in best])
    scope.meter.spend(len(given))
    combined = sorted(product(*options), key=lambda choice: sum(rank for rank, _, _ in choice))
    return [{position: row for _, position, row in choice} for choice in combined[:count]]


def invert(function: Callable[..., Any], output: Any, known: Sequence[Any]) -> Any:
    """As with a primitive, any exception means that there is no result."""
    if any(value is FAIL for value in known):
        return None
    try:
        return function(output, *known)
    except InputError:
        raise
    except Exception:
        return None
