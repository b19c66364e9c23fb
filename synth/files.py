"""Reading what users saved, and writing without ever leaving half a file."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

from synth.errors import InputError

StrPath = str | os.PathLike[str]


def read_text(path: StrPath, max_bytes: int = 64 * 2**20) -> str:
    """A UTF-8 file's text, without its byte-order mark and with plain line ends."""
    try:
        if os.path.getsize(path) > max_bytes:
            raise InputError(f"{path} is over the limit of {max_bytes:,} bytes")
        return Path(path).read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 (byte {error.start}): save it as UTF-8") from None


@contextmanager
def replacing(path: StrPath) -> Iterator[Path]:
    """A draft to write to, which takes the place of `path` only if the block succeeds."""
    target = Path(path).resolve()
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
