"""What a program can tell about a row, if it only cuts, joins and changes the case of text.

Such a program is blind: it sees which characters are capitals, small letters and digits, but not
which ones they are. It does the same to all rows of one layout (see `bulk`).
"""

import re
from math import inf

from attrs import frozen

from primitives import SHIPPED
from synth.lang.terms import Lam, Lit, Ref, Term, spine


def _names(text: str) -> set[str]:
    return set(text.split())


def _each(reach: float, names: str) -> dict[str, float]:
    return dict.fromkeys(_names(names), reach)


_REACHES = {
    **_each(0, "++ concat null words unwords intercalate strip upper lower iF not && || . id : []"),
    **_each(1, "head last tail init capitalize title"),
    **_each(2, "properCase"),
    **_each(inf, "reverse length chunksOf padLeft padRight map filter + - negate"),
    **_each(0, "isAlpha isUpper isLower isAlphaNum isSpace"),
}
_COUNTING = {"take": 1, "drop": 1, "takeEnd": 1, "dropEnd": 1, "mid": 2, "slice": 2}
"""So many of their first arguments count characters."""
_SEEKING_TEXT = _names(
    "replace replaceFirst replaceWord trimStart trimEnd before after beforeLast afterLast splitOn",
)
_SEEKING_TOKENS = _names(
    "token field textBefore textThrough textFrom textAfter joinTokens dropTokens countTokens"
    " hasToken",
)
_CLASS_REACHES = {
    **_each(0, "digits number letters name phrase alphanumeric word space upper lower"),
    **_each(0, "code hashtag sentence email aside"),
    **_each(2, "capitalised hump acronym initial"),
    **_each(4, "address"),
    **_each(inf, "compound"),
}


@frozen
class Sight:
    sought: frozenset[str] = frozenset()
    """The characters that the program does tell from others of their class."""
    reach: float = 0
    """How many characters it may count into a run of one class, from either end."""

    def __add__(self, other: "Sight") -> "Sight":
        return Sight(self.sought | other.sought, self.reach + other.reach)


def sight_of(term: Term) -> Sight | None:
    """None unless the term is known to be blind."""
    head, arguments = spine(term)
    own: Sight | None = Sight()
    if isinstance(head, Lam):
        own = sight_of(head.body)
        if own and arguments:  # what is bound to a name may be applied any number of times
            own += Sight(reach=inf)
    elif isinstance(head, Ref):
        is_shipped = head.definition in SHIPPED
        own = _primitive_sight(head.definition.name, arguments) if is_shipped else None
    for argument in arguments:
        own = None if own is None or (more := sight_of(argument)) is None else own + more
    return own


def _primitive_sight(name: str, arguments: list[Term]) -> Sight | None:
    if name in _REACHES:
        return Sight(reach=_REACHES[name])
    literals = [each.value if isinstance(each, Lit) else None for each in arguments] + [None] * 2
    if name in _COUNTING:
        counts = literals[: _COUNTING[name]]
        return Sight(reach=sum(abs(each) if isinstance(each, int) else inf for each in counts))
    marker = literals[0]
    if name not in _SEEKING_TEXT | _SEEKING_TOKENS or not isinstance(marker, str) or not marker:
        return None
    if name in _SEEKING_TEXT or not re.fullmatch("<.+>", marker):
        return Sight(frozenset(marker + marker.upper() + marker.lower()))
    if found := re.fullmatch(r"<(\d+) (digits|characters)>", marker):
        return Sight(reach=int(found[1]) if found[2] == "digits" else inf)
    return Sight(reach=_CLASS_REACHES[marker[1:-1]]) if marker[1:-1] in _CLASS_REACHES else None
