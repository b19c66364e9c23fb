"""What is slow to derive and the same in every process, kept on disk. All of it can be deleted."""

import hashlib
import io
import os
import pickle
import shutil
import stat
import sys
import time
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import attrs
import platformdirs

from synth.errors import InputError
from synth.files import writing

T = TypeVar("T")

_SUPERUSER = 0
_CHECKSUM_BYTES = 4
_IDLE_SECONDS = 30 * 24 * 3600
_SOURCES = ("primitives", "synth/lang", "synth/library")


def private_cache(name: str) -> Path | None:
    """A folder for code that will be run unchecked; None if another user could write to it."""
    root = os.environ.get("MAGICSYNTH_CACHE") or platformdirs.user_cache_dir("magicsynth")
    folder = Path(root, name)
    try:
        for each in folder.parent, folder:
            each.mkdir(stat.S_IRWXU, parents=True, exist_ok=True)
        return folder if os.name != "posix" or _is_private(folder) else None
    except OSError:
        return None


def release_cache(kind: str, release: str) -> Path | None:
    """The folder for one `digest`. A new one clears out those of its kind that have lain idle."""
    folder = private_cache(f"{kind}-{release}")
    with suppress(OSError):
        if folder:
            os.utime(folder)  # it is in use, though it may only be read
        if folder and not os.listdir(folder):
            for other in folder.parent.glob(f"{kind}-{'[0-9a-f]' * len(release)}"):
                if time.time() - other.lstat().st_mtime > _IDLE_SECONDS:
                    shutil.rmtree(other, ignore_errors=True)
    return folder


def _is_private(folder: Path) -> bool:
    """Whoever may write to its parent could swap it for their own, after it has been checked."""
    own, parent = folder.lstat(), folder.parent.stat()
    others = stat.S_IWGRP | stat.S_IWOTH
    # Many systems give each user a group of their own, and let it write to all that they make.
    strangers = stat.S_IWOTH if parent.st_gid == os.getgid() else others
    can_be_swapped = parent.st_mode & strangers and not parent.st_mode & stat.S_ISVTX
    is_ours = {own.st_uid, parent.st_uid} <= {os.getuid(), _SUPERUSER}
    return is_ours and not own.st_mode & others and not can_be_swapped


def digest(*things: object) -> str:
    return hashlib.blake2b(ascii(things).encode(), digest_size=10).hexdigest()


def read(path: Path) -> bytes | None:
    """None unless the file is there and whole: linking damaged code would crash."""
    with suppress(OSError):
        stored = path.read_bytes()
        if stored.startswith(_checksum(path, content := stored[_CHECKSUM_BYTES:])):
            return content
    return None


def write(path: Path, content: bytes) -> None:
    """If it cannot be written, the next process derives it again."""
    with suppress(OSError, InputError), writing(path) as file:
        file.write(_checksum(path, content) + content)


def _checksum(path: Path, content: bytes) -> bytes:
    return zlib.crc32(path.name.encode() + content).to_bytes(_CHECKSUM_BYTES)


def _stamps(folder: str) -> Iterator[tuple[str, int, int]]:
    """A source counts as changed when its size or time has, as for Python's own bytecode."""
    for entry in os.scandir(folder):
        if entry.is_file():
            yield entry.path, entry.stat().st_size, entry.stat().st_mtime_ns
        elif entry.is_dir() and entry.name != "__pycache__":
            yield from _stamps(entry.path)


# Taken on import, so that it describes the code that is running, whatever is installed later.
# Python and attrs decide how an object is pickled.
_RELEASE = digest(
    sys.implementation.cache_tag,
    os.stat(attrs.__file__).st_mtime_ns,
    *(sorted(_stamps(str(Path(__file__).parents[1] / each))) for each in _SOURCES),
)


def remembered(
    name: str, derive: Callable[[], T], source: str = "", shared: Mapping[str, object] = {}
) -> T:
    """What `derive` gives, which may rest only on `source`, the primitives and the language.

    One value is kept under each name. The `shared` objects are stored as their keys, so that they
    come back as the same objects.
    """
    if not (folder := release_cache("derived", _RELEASE)):
        return derive()
    keys = {id(each): key for key, each in shared.items()}

    class Pickler(pickle.Pickler):
        def persistent_id(self, thing: Any) -> str | None:
            return keys.get(id(thing))

    class Unpickler(pickle.Unpickler):
        def persistent_load(self, key: str) -> object:
            return shared[key]

    path, heading = folder / name, digest(source).encode()
    if (stored := read(path)) and stored.startswith(heading):
        value: T = Unpickler(io.BytesIO(stored[len(heading) :])).load()
        return value
    value, pickled = derive(), io.BytesIO()
    with suppress(RecursionError):
        Pickler(pickled).dump(value)
        write(path, heading + pickled.getvalue())
    return value
