"""Reading what users saved, and writing without ever leaving half a file."""

import io
import json
import os
import re
import shutil
import stat
from codecs import BOM_UTF8
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, BinaryIO

from attrs import frozen

from synth.errors import InputError, brief

StrPath = str | os.PathLike[str]
MIB = 2**20
_OPENING_BYTES = 2**16
_MOST_LINKS = 8


@frozen
class FileKind:
    """How to tell that a file holds an earlier version of what is about to replace it."""

    name: str
    opening: bytes
    """A regular expression that matches the start of such a file."""
    suffixes: tuple[str, ...] = ()
    """A file with such a name counts, whatever it holds."""


LIBRARY = FileKind("library", rb"(?i)#\s*magicsynth library|(\s*#.*\n)*+\s*\d+ .* :: ", (".lib",))
SKILLS = FileKind("skills file", rb'\s*\{[^\0]*"magicsynth skills"')
WEIGHTS = FileKind("weights file", rb"PK\x03\x04[\s\S]{26}header\.npy", (".npz",))
REPORT = FileKind("web page", rb"(?i)\s*<!doctype html", (".html", ".htm"))
RULE = FileKind("rule file", rb'(\s*#.*\n)*+\s*format = "magicsynth rule"')


def read_bytes(path: StrPath, max_bytes: int) -> bytes:
    """`-` is standard input."""
    try:
        with _opened(path) as file:
            data = file.read(max_bytes + 1)  # a pipe does not say how long it is
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    if len(data) > max_bytes:
        raise InputError(f"{path} is over the limit of {max_bytes:,} bytes")
    return data


@contextmanager
def reading(path: StrPath) -> Iterator[BinaryIO]:
    """A file of any size that can be read twice. What comes from a pipe is copied to disk."""
    with ExitStack() as stack:
        try:
            file: BinaryIO = stack.enter_context(_opened(path))
            if not file.seekable() or file.tell():
                pipe, file = file, stack.enter_context(TemporaryFile())
                shutil.copyfileobj(pipe, file)
                file.seek(0)
        except OSError as error:
            raise InputError(f"cannot read {path}: {error.strerror}") from None
        yield file


def _opened(path: StrPath) -> BinaryIO:
    return open(0 if path == "-" else path, "rb", closefd=path != "-")


def read_text(path: StrPath, max_bytes: int = 64 * 2**20) -> str:
    """A UTF-8 file's text, with no byte-order mark and plain line ends."""
    try:
        return io.TextIOWrapper(io.BytesIO(read_bytes(path, max_bytes)), "utf-8-sig").read()
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 (byte {error.start}): save it as UTF-8") from None


def read_json(text: str, path: StrPath | None = None) -> Any:
    """`path` is the file that the text is the whole of, for a complaint to name."""
    try:
        return json.loads(text, object_pairs_hook=unique_keys)
    except json.JSONDecodeError as error:
        place = f"{path}, line {error.lineno}: " if path else ""
        raise InputError(f"{place}this is not JSON: {error.msg}", text, error.pos) from None
    except InputError as error:
        raise InputError(f"{path}: {error}" if path else error.message) from None
    except (RecursionError, ValueError):
        raise InputError(f"{path or 'it'} is nested too deeply, or has too long a number") from None


def unique_keys(pairs: list[tuple[Any, Any]]) -> dict[Any, Any]:
    """Python would silently keep the last value of a repeated key."""
    if len(found := dict(pairs)) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise InputError(f"an object has the key {brief(repr(key))} twice")
    return found


@contextmanager
def writing(path: StrPath, kind: FileKind | None = None) -> Iterator[BinaryIO]:
    """A file to write to, which takes the place of `path` only if the block succeeds.

    A stream is written through instead. Given a `kind`, a file of another kind is not replaced.
    """
    check_destination(path, kind)
    with _naming(path), appending(path) if is_stream(path) else _drafting(path) as file:
        yield file


@contextmanager
def appending(path: StrPath) -> Iterator[BinaryIO]:
    """`path`, open at its end. What is added to a regular file is on disk when the block ends."""
    with _naming(path):
        descriptor = _descriptor(path)
        with open(
            path if descriptor is None else descriptor, "ab", closefd=descriptor is None
        ) as file:
            yield file
            _sync(file)


def write_text(path: StrPath, text: str, kind: FileKind | None = None) -> None:
    with writing(path, kind) as file:
        file.write(text.encode())


def check_destination(path: StrPath, kind: FileKind | None = None) -> None:
    """Raises what `writing` would, so that a long job can ask before it starts."""
    if is_stream(path):
        return
    target = Path(os.path.realpath(path))
    if target.is_dir():
        raise InputError(f"cannot write {path}: it is a folder")
    if not target.parent.is_dir():
        raise InputError(f"cannot write {path}: name a file in a folder that exists")
    if not os.access(target.parent, os.W_OK):
        raise InputError(f"cannot write {path}: its folder is read-only")
    if kind is None or not target.exists() or target.suffix.lower() in kind.suffixes:
        return
    with _naming(path), target.open("rb") as file:
        start = file.read(_OPENING_BYTES)
    if start.strip() and not re.match(kind.opening, start.removeprefix(BOM_UTF8)):
        raise InputError(f"{path} exists, and is no {kind.name}: choose another name")


def is_stream(path: StrPath) -> bool:
    """Whether it is a device, a pipe or an open descriptor, none of which can be replaced."""
    with _naming(path):
        try:
            mode = os.stat(path).st_mode
        except FileNotFoundError:
            return False
        return not (stat.S_ISREG(mode) or stat.S_ISDIR(mode)) or _descriptor(path) is not None


def same_file(one: StrPath, other: StrPath) -> bool:
    """Neither has to exist."""
    try:
        return os.path.samefile(one, other)
    except OSError:
        return os.path.realpath(one) == os.path.realpath(other)


def _descriptor(path: StrPath) -> int | None:
    """1 for /dev/stdout, and so on. Following that link would lead to the file behind `>>`."""
    link = Path(path)
    for _ in range(_MOST_LINKS):
        if link.name.isdecimal() and same_file(link.parent, "/dev/fd"):
            return int(link.name)
        if link.is_symlink():
            link = link.parent / link.readlink()
    return None


@contextmanager
def _drafting(path: StrPath) -> Iterator[BinaryIO]:
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".{os.urandom(16).hex()}")
    try:
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            yield file
            _sync(file)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
    with suppress(OSError):  # the new name is the folder's data, which not every system can sync
        folder = os.open(target.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def _sync(file: BinaryIO) -> None:
    file.flush()
    if stat.S_ISREG(os.fstat(file.fileno()).st_mode):
        os.fsync(file.fileno())


@contextmanager
def _naming(path: StrPath) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
