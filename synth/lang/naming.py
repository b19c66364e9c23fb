"""Short names for variables, suited to their types."""

import re
from collections.abc import Container
from functools import lru_cache

from synth.lang.data import DataType
from synth.lang.types import CHAR, STRING, TCon, Type


def variable_name(type: Type, taken: Container[str]) -> str:
    names, suffix = _suggestions(type).split(), 0
    while True:
        for name in names:
            if (numbered := f"{name}{suffix or ''}") not in taken:
                return numbered
        suffix += 1


def may_name_a_variable(name: str) -> bool:
    """True of every name that a printed variable or a local function can have."""
    return bool(re.fullmatch(r"(.s{0,2}|m[xy]|go)\d*", name))


@lru_cache(maxsize=1024)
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
        case TCon(DataType() as name):
            return f"{name[0].lower()} u v w"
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
    "Map": "d e",
    "Set": "a b",
}
