"""The names of months in other languages, which are read but never written."""

import re

from primitives.cells.dates import MONTHS

_LANGUAGES = (
    "januar februar märz april mai juni juli august september oktober november dezember",
    "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
    "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
    "gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre",
    "janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro",
    "januari februari maart april mei juni juli augustus september oktober november december",
)
_ENGLISH = {
    name: month.lower()
    for names in _LANGUAGES
    for name, month in zip(names.split(), MONTHS, strict=True)
}
_NAME = "|".join(_ENGLISH)
# Julio and Mars are also names, so a day must come before or a year after.
_FOREIGN = re.compile(
    rf"(?<=\d)(?:\.|er|º)? ?(?:de )?({_NAME})\b(?: de\b)?|\b({_NAME})(?: de)?(?= \d{{4}}\b)"
)


def in_english(text: str) -> str:
    """`text` is in lower case."""
    return _FOREIGN.sub(lambda found: " " + _ENGLISH[found[1] or found[2]], text)
