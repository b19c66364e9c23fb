"""For each operation, the simpler trees that may stand for it, likeliest to be short first.

An entry takes the rows and the operation's arguments, and returns a tree or several. It need not
know the target: one that the target cannot print, or that differs on a row, is passed over. It must
guard whatever it assumes of rows that it has not seen.
"""

from synth.export.short.steps import (
    dates,
    lists,
    notations,
    numbers,
    read_date,
    read_number,
    structures,
    text,
    tokens,
)

_TABLES = (text, lists, tokens, structures, numbers, notations, read_number, dates, read_date)
STEPS = {operation: entry for table in _TABLES for operation, entry in table.STEPS.items()}
