"""Object code on disk. A file holds a checksum, a line of keys, and the code compiled for them."""

import hashlib
import zlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from attrs import frozen

from synth.errors import InputError
from synth.files import writing

_CHECKSUM_BYTES = 4


def digest(*things: object) -> str:
    return hashlib.blake2b(ascii(things).encode(), digest_size=10).hexdigest()


def symbols_for(keys: Sequence[str]) -> dict[str, str]:
    """The name in object code for each key. Two objects that share a key can both be linked."""
    whole = digest(*keys)
    return {key: f"f{whole}_{place}" for place, key in enumerate(keys)}


@frozen
class ObjectFile:
    keys: Sequence[str]
    code: bytes

    def save(self, folder: Path) -> None:
        """If it cannot be written, the next process compiles again."""
        contents = " ".join(self.keys).encode() + b"\n" + self.code
        with suppress(OSError, InputError), writing(folder / digest(*self.keys)) as file:
            file.write(_checksum(contents) + contents)


def find(folder: Path, keys: set[str]) -> list[ObjectFile]:
    """Files that between them hold as many of the keys as any do."""
    found, missing = [], set(keys)
    with suppress(OSError):
        for path in [*folder.iterdir()]:
            if missing and (file := _read(path, missing)):
                found.append(file)
                missing -= set(file.keys)
    return found


def _read(path: Path, wanted: set[str]) -> ObjectFile | None:
    """None unless it has a wanted key and is whole: linking damaged code would crash."""
    with suppress(OSError), path.open("rb") as file:
        checksum, line = file.read(_CHECKSUM_BYTES), file.readline()
        if not wanted.isdisjoint(keys := line.decode("latin-1").split()):
            code = file.read()
            return ObjectFile(keys, code) if checksum == _checksum(line + code) else None
    return None


def _checksum(contents: bytes) -> bytes:
    return zlib.crc32(contents).to_bytes(_CHECKSUM_BYTES)
