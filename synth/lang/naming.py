"""Short names for variables, suited to their types."""

from collections.abc import Container
from itertools import count

from synth.lang.types import CHAR, STRING, TCon, Type


def variable_name(type: Type, taken: Container[str]) -> str:
    names = _suggestions(type).split()
    numbered = (f"{name}{number or ''}" for number in count() for name in names)
    return next(name for name in numbered if name not in taken)


def _suggestions(type: Type) -> str:
    match type:
        case TCon("[]", (element,)) if element == CHAR:
            return "s t u"
        case TCon("[]", (element,)) if element == STRING:
            return "ws vs"
        case TCon("[]", (TCon("[]"),)):
            return "xss yss"
        case TCon("[]", (TCon("->"),)):
            return "fs gs"
        case TCon(name) if name in _BY_CONSTRUCTOR:
            return _BY_CONSTRUCTOR[name]
    return "x y z w"


_BY_CONSTRUCTOR = {
    "[]": "xs ys zs",
    "Int": "n m k i j",
    "Char": "c d e",
    "Bool": "b p q",
    "->": "f g h",
    "()": "p q r",
    "Maybe": "mx my",
    "Either": "e",
}
