"""A row's layout is its text with each capital as A, each small letter as a and each digit as 9."""

import re
from collections.abc import Collection, Sequence
from string import ascii_lowercase, ascii_uppercase, digits

Cells = tuple[str, ...]

_SCANNED = 100_000


def stand_ins(kept: Collection[str] = ()) -> bytes:
    """A table for `bytes.translate`, from UTF-8 to its layout. `kept` characters stay as they are.

    The stand-ins are bytes that UTF-8 never uses, so they cannot be taken for what was kept.
    """
    table = bytearray(range(256))
    for stand_in, characters in enumerate((ascii_uppercase, ascii_lowercase, digits), 0xFD):
        for character in characters:
            table[ord(character)] = ord(character) if character in kept else stand_in
    return bytes(table)


def representatives(rows: Sequence[Cells], count: int) -> list[Cells]:
    """Up to `count` different rows: one of each layout, the least alike first, then the rest."""
    distinct = list(dict.fromkeys(rows[:: 1 + len(rows) // _SCANNED]))
    if len(distinct) <= count:
        return distinct
    table = stand_ins()
    exact: dict[bytes, Cells] = {}
    for row in distinct:
        exact.setdefault("\0".join(row).encode(errors="replace").translate(table), row)
    rough: dict[bytes, Cells] = {}
    for layout, row in exact.items():
        rough.setdefault(re.sub(rb"([\xfd-\xff])\1+|[\x80-\xf4]+", rb"\1", layout), row)
    spread = distinct[:: len(distinct) // count]
    return list(dict.fromkeys([*rough.values(), *exact.values(), *spread]))[:count]
