"""For each operation, the simpler trees that may stand for it, likeliest to be short first.

An entry takes the rows and the operation's arguments, and returns a tree or several. It need not
know the target: one that the target cannot print, or that differs on a row, is passed over. It must
guard whatever it assumes of rows that it has not seen.
"""

from synth.export.short.steps import dates, lists, numbers, read_date, read_number, text, tokens

STEPS = (
    text.STEPS
    | lists.STEPS
    | tokens.STEPS
    | numbers.STEPS
    | read_number.STEPS
    | dates.STEPS
    | read_date.STEPS
)
