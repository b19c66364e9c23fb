"""Object code on disk. A file starts with a checksum: linking damaged code would crash."""

import hashlib
import zlib
from contextlib import suppress
from pathlib import Path

from synth.errors import InputError
from synth.files import writing

_CHECKSUM_BYTES = 4


def digest(*things: object) -> str:
    return hashlib.blake2b(ascii(things).encode(), digest_size=10).hexdigest()


def read(path: Path) -> bytes | None:
    """None unless the file is there and whole."""
    with suppress(OSError):
        stored = path.read_bytes()
        if stored.startswith(_checksum(path, code := stored[_CHECKSUM_BYTES:])):
            return code
    return None


def write(path: Path, code: bytes) -> None:
    """If it cannot be written, the next process compiles again."""
    with suppress(OSError, InputError), writing(path) as file:
        file.write(_checksum(path, code) + code)


def _checksum(path: Path, code: bytes) -> bytes:
    return zlib.crc32(path.name.encode() + code).to_bytes(_CHECKSUM_BYTES)
