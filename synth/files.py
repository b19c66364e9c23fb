"""Reading what users saved, and writing without ever leaving half a file."""

import io
import json
import os
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from uuid import uuid4

import platformdirs

from synth.errors import InputError

StrPath = str | os.PathLike[str]
MIB = 2**20
_SUPERUSER = 0


def read_bytes(path: StrPath, max_bytes: int) -> bytes:
    """`-` is standard input."""
    try:
        with open(0 if path == "-" else path, "rb", closefd=path != "-") as file:
            data = file.read(max_bytes + 1)  # a pipe does not say how long it is
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    if len(data) > max_bytes:
        raise InputError(f"{path} is over the limit of {max_bytes:,} bytes")
    return data


def read_text(path: StrPath, max_bytes: int = 64 * 2**20) -> str:
    """A UTF-8 file's text, with no byte-order mark and plain line ends."""
    try:
        return io.TextIOWrapper(io.BytesIO(read_bytes(path, max_bytes)), "utf-8-sig").read()
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 (byte {error.start}): save it as UTF-8") from None


def read_json(text: str, path: StrPath | None = None) -> Any:
    """`path` is the file that the text is the whole of, for a complaint to name."""
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        place = f"{path}, line {error.lineno}: " if path else ""
        raise InputError(f"{place}this is not JSON: {error.msg}", text, error.pos) from None
    except (RecursionError, ValueError):
        raise InputError(f"{path or 'it'} is nested too deeply, or has too long a number") from None


@contextmanager
def replacing(path: StrPath) -> Iterator[Path]:
    """A draft to write to, which takes the place of `path` only if the block succeeds."""
    target = Path(path).resolve()
    if target.is_dir():
        raise InputError(f"cannot write {path}: it is a folder")
    if target.exists() and not target.is_file():  # a device or a pipe must stay one
        yield Path(path)
        return
    draft = target.with_name(f".{uuid4().hex}{target.suffix}")
    try:
        yield draft
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
    finally:
        draft.unlink(missing_ok=True)


def write_text(path: StrPath, text: str) -> None:
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8", newline="\n")


def private_cache(name: str) -> Path | None:
    """A folder for code that will be run unchecked; None if another user could write to it."""
    root = os.environ.get("MAGICSYNTH_CACHE") or platformdirs.user_cache_dir("magicsynth")
    folder = Path(root, name)
    try:
        folder.mkdir(stat.S_IRWXU, parents=True, exist_ok=True)
        status = folder.stat()
    except OSError:
        return None
    if os.name != "posix":
        return folder
    is_open = status.st_mode & (stat.S_IWGRP | stat.S_IWOTH)
    return None if is_open or status.st_uid not in (os.getuid(), _SUPERUSER) else folder
