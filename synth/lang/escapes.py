"""Haskell's character and string literals."""

import re
import sys

from synth.lang.syntax import error_at

IN_DOUBLE_QUOTES = r'"(?:[^"\\]++|\\.)*+"'
QUOTED = rf"""(?<!\\){IN_DOUBLE_QUOTES}|'(?:[^'\\]|\\.\w*)'"""
"""Finds the strings and characters in text that is not parsed yet."""

_CONTROLS = (
    "NUL SOH STX ETX EOT ENQ ACK BEL BS HT LF VT FF CR SO SI DLE DC1 DC2 DC3 DC4 NAK SYN ETB "
    "CAN EM SUB ESC FS GS RS US SP"
)
_SHORT = dict(zip("abfnrtv\\\"'", "\a\b\f\n\r\t\v\\\"'", strict=True))
_SPELLINGS = {character: f"\\{letter}" for letter, character in _SHORT.items()}
_NAMED = {name: chr(code) for code, name in enumerate(_CONTROLS.split())}
_NAMED |= {f"^{chr(64 + code)}": chr(code) for code in range(32)} | {"DEL": "\x7f", "&": ""}
_NAMED |= _SHORT
_RADIXES = {"decimal": 10, "hexadecimal": 16, "octal": 8}
_ESCAPE = (
    r"\\(?:(?P<decimal>[0-9]{1,9})|x(?P<hexadecimal>[0-9a-fA-F]+)|o(?P<octal>[0-7]+)|(?P<gap>\s+\\)"
    f"|(?P<named>{'|'.join(map(re.escape, sorted(_NAMED, key=len, reverse=True)))})|)"
)


def unquote(literal: str, position: int) -> str:
    """The text that a literal, found at `position`, stands for."""

    def unescape(escape: re.Match[str]) -> str:
        kind, at = escape.lastgroup, position + 1 + escape.start()
        if kind is None:
            raise error_at(at, "unknown escape; a backslash itself is written \\\\")
        if kind not in _RADIXES:
            return _NAMED[escape[kind]] if kind == "named" else ""
        if (code := int(escape[kind], _RADIXES[kind])) > sys.maxunicode:
            raise error_at(at, "no character has this code")
        return chr(code)

    return re.sub(_ESCAPE, unescape, literal[1:-1]) if "\\" in literal else literal[1:-1]


def quote(text: str, mark: str = '"') -> str:
    """The literal for `text`. Printable characters of every script stay as they are."""
    pieces = []
    for index, character in enumerate(text):
        if character.isprintable() and character not in (mark, "\\"):
            pieces.append(character)
        elif character in _SPELLINGS:
            pieces.append(_SPELLINGS[character])
        else:
            digit_follows = text[index + 1 : index + 2].isdigit()
            pieces.append(f"\\{ord(character)}" + "\\&" * digit_follows)
    return f"{mark}{''.join(pieces)}{mark}"
