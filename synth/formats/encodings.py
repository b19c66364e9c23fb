"""The encoding of a table that was saved as text, as chardet tells it."""

import codecs
from collections.abc import Iterable
from functools import partial
from typing import BinaryIO

from attrs import frozen

from synth.errors import InputError

_WESTERN = "cp1252"
_LATIN = ("cp1250", "cp1254", "cp1257", "iso8859-2", "mac-roman", "cp850")
_OTHERS = (
    *("cp1251", "koi8-r", "cp1253", "cp1255", "cp1256", "cp874"),
    *("cp932", "cp949", "gb18030", "big5"),
)
_CANDIDATES = ["utf-8", "utf-16", "utf-16-le", "utf-16-be", _WESTERN, *_LATIN, *_OTHERS]
_SAMPLE_BYTES = 200_000
_CLEAR, _NOISE = 30, 0.001
"""On a few cells, chardet may rate a wrong code page ten times as high as Windows-1252, or as its
own noise. It rates the right one for another script about a hundred times as high."""


@frozen
class Encoding:
    name: str
    """Of a codec that neither drops nor adds a byte-order mark."""
    rival: str | None = None
    """One that fits the file about as well. A result that depends on the choice is unknown."""

    def reread(self, text: str) -> str:
        """The same bytes as the rival reads them."""
        return text.encode(self.name, "replace").decode(self.rival or self.name, "replace")

    def advice(self) -> str:
        return (
            f"the file may be in {self.name} or in {self.rival}: say which with --encoding,"
            " or save it as UTF-8"
        )


def encoding_of(file: BinaryIO, named: str | None) -> Encoding:
    """The file must be at its start, and is left there."""
    encoding = Encoding(named) if named else _detected(file)
    file.seek(0)
    is_big_endian = file.read(4).lstrip(b"\0").startswith(codecs.BOM_UTF16_BE)
    file.seek(0)
    try:
        "".encode(name := codecs.lookup(encoding.name).name.removesuffix("-sig"))
    except LookupError:
        raise InputError(f"--encoding: there is none called {named!r}") from None
    if name in ("utf-16", "utf-32"):
        name += "-be" if is_big_endian else "-le"
    return Encoding(name, encoding.rival)


def _detected(file: BinaryIO) -> Encoding:
    if not (sample := _beyond_ascii(iter(partial(file.readlines, _SAMPLE_BYTES), []))):
        return Encoding("utf-8")
    import chardet

    ranked = chardet.detect_all(
        sample,
        ignore_threshold=True,
        include_encodings=_CANDIDATES,
        compat_names=False,
        max_bytes=len(sample),
    )
    rating = {each["encoding"] or "utf-8": each["confidence"] for each in ranked}
    (best, highest), *others = rating.items()
    western = rating.get(_WESTERN, 0)
    if highest > _CLEAR * max(western, _NOISE) or best.startswith("utf"):
        close = (name for name, each in others if each > highest / 2 and best in _OTHERS)
        return Encoding(best, next(close, None))
    return Encoding(
        _WESTERN, next((e for e in rating if e in _LATIN and rating[e] > western), None)
    )


def _beyond_ascii(blocks: Iterable[list[bytes]]) -> bytes:
    """The first blocks of lines that say anything about the encoding, wherever they stand."""
    sample = b""
    for lines in blocks:
        if b"\0" in (block := b"".join(lines)):  # as in UTF-16, whose lines cannot be picked out
            return block
        if not block.isascii():
            sample += b"".join(line for line in lines if not line.isascii())
        if len(sample) > _SAMPLE_BYTES:
            break
    return sample
