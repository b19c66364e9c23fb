"""Guessing arguments from the bank, and running an inverse on the guesses."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from itertools import product
from typing import Any

import numpy as np

from primitives.inverse import Fits, Inverse
from primitives.values import FAIL
from synth.errors import InputError
from synth.lang.types import is_list
from synth.solver.context import Context
from synth.solver.derivation import Row
from synth.solver.effort import scanned
from synth.solver.goal import Goal
from synth.solver.witness_index import Use

EFFORT_TO_GUESS = (0, 12, 100)
"""The least effort for which it pays to guess 0, 1 or 2 arguments by scanning the bank."""
UNSIFTED = 4
"""Guesses that need no scan are worth making with so many times less."""
EFFORT_PER_GUESS = 6
SPREAD = 3
"""Of two arguments, each gets so many times its share of options, and the best pairs are kept."""
ROWS_PER_OPTION = 20
COST_OF_TWICE_AS_LONG = 2

Guess = dict[int, Row]


def guesses(
    context: Context,
    use: Use,
    given: Mapping[int, Fits | None],
    goal: Goal,
    effort: float,
    bound: float,
) -> list[Guess]:
    """Rows of the bank for the `given` parameters, likeliest first."""
    if effort < EFFORT_TO_GUESS[min(len(given), 2)] / (1 if any(given.values()) else UNSIFTED):
        return []
    count = int(effort / EFFORT_PER_GUESS) + 1
    each = int(SPREAD * count ** (1 / len(given))) if len(given) > 1 else count
    spare = bound - use.cost - len(use.parameters) + 1
    columns = list(goal.allowed)
    options = []
    for position, fits in sorted(given.items()):
        index = context.index(use.parameters[position], spare)
        rows = index.select(fits, goal, scanned(effort), spare)[: ROWS_PER_OPTION * each]
        if not len(rows):
            return []
        rows = index.distinct(rows, columns) if len(rows) > 1 else rows
        ranks = index.costs[rows]
        if fits and isinstance(use.witness, Inverse) and is_list(index.type) and len(rows) > 1:
            # Of a shorter list, less is left to cut.
            ranks = ranks + COST_OF_TWICE_AS_LONG * np.log2(
                index.sizes(rows, columns) + len(columns)
            )
        best = np.argsort(ranks, kind="stable")[:each]
        index.decode(rows[best].tolist())
        options.append([(ranks[at], position, Row.of(index, rows[at], columns)) for at in best])
    context.meter.spend(len(given))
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
