"""Reading a weights file: numpy's .npz with a JSON header, and no pickle. It needs no JAX."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any
from zipfile import BadZipFile, ZipFile
from zlib import error as ZlibError  # noqa: N812

import numpy as np
from numpy.typing import NDArray

from synth.errors import InputError
from synth.files import StrPath

FORMAT = 1
MAX_BYTES = 256 * 2**20

Arrays = Mapping[str, NDArray[Any]]


def read(path: StrPath) -> tuple[dict[str, Any], Arrays]:
    """The header and the arrays."""
    with understanding(path):
        with ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
                raise InputError(f"{path} unpacks to over the limit of {MAX_BYTES:,} bytes")
        with np.load(path, allow_pickle=False) as archive:
            arrays = dict(archive)
        header = json.loads(str(arrays.pop("header")))
        if (version := header.pop("format")) != FORMAT:
            raise InputError(f"{path} has weights format {version}; this release reads {FORMAT}")
    return header, arrays


def read_network(kind: str, path: StrPath) -> tuple[dict[str, Any], Arrays]:
    """The settings and the arrays of a network, which must be of this kind."""
    header, arrays = read(path)
    with understanding(path):
        if header["kind"] != kind:
            raise InputError(f"{path} holds a {header['kind']}, not a {kind}")
        settings = header["settings"].items()
    return {
        name: tuple(each) if isinstance(each, list) else each for name, each in settings
    }, arrays


def checked(array: NDArray[Any], shape: tuple[int, ...]) -> NDArray[Any]:
    if array.shape != shape or not np.isfinite(array).all():
        raise ValueError(shape)
    return array


@contextmanager
def understanding(path: StrPath) -> Iterator[None]:
    """Turns whatever a damaged file raises into an InputError."""
    try:
        yield
    except InputError:
        raise
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except (AttributeError, BadZipFile, KeyError, MemoryError, TypeError, ValueError, ZlibError):
        raise InputError(f"{path} is not a weights file, or is damaged") from None
