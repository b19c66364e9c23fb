"""Weights files: numpy's .npz with a JSON header, and no pickle.

A network is an equinox module built as `Kind(key, **settings)`, whose static fields are exactly
those settings. The header names the kind and the settings; each array is stored under its path.
"""

import dataclasses
import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, TypeVar
from zipfile import BadZipFile, ZipFile
from zlib import error as ZlibError  # noqa: N812

import equinox as eqx
import jax
import jax.numpy as jnp
import numpy as np
from numpy.typing import NDArray

from synth.errors import InputError
from synth.files import WEIGHTS, StrPath, writing

FORMAT = 1
MAX_BYTES = 256 * 2**20

Network = TypeVar("Network", bound=eqx.Module)
Tree = TypeVar("Tree")
Arrays = Mapping[str, NDArray[Any]]


def save(network: eqx.Module, path: StrPath) -> None:
    write(path, describe(network), network)


def load(kind: type[Network], path: StrPath) -> Network:
    header, arrays = read(path)
    with _understanding(path):
        if header["kind"] != kind.__name__:
            raise InputError(f"{path} holds a {header['kind']}, not a {kind.__name__}")
        settings = {
            name: tuple(value) if isinstance(value, list) else value
            for name, value in header["settings"].items()
        }
        outline: Network = eqx.filter_eval_shape(kind, jax.random.key(0), **settings)
    return fill(outline, arrays, path)


def describe(network: eqx.Module) -> dict[str, Any]:
    static = [field.name for field in dataclasses.fields(network) if field.metadata.get("static")]
    settings = {name: getattr(network, name) for name in static}
    return {"kind": type(network).__name__, "settings": settings}


def write(path: StrPath, header: Mapping[str, Any], tree: object) -> None:
    leaves = jax.tree.leaves_with_path(eqx.filter(tree, eqx.is_array))
    arrays: dict[str, Any] = {jax.tree_util.keystr(place): leaf for place, leaf in leaves}
    with writing(path, WEIGHTS) as file:
        np.savez_compressed(file, header=json.dumps({"format": FORMAT, **header}), **arrays)


def read(path: StrPath) -> tuple[dict[str, Any], Arrays]:
    with _understanding(path):
        with ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
                raise InputError(f"{path} unpacks to over the limit of {MAX_BYTES:,} bytes")
        with np.load(path, allow_pickle=False) as archive:
            arrays = dict(archive)
        header = json.loads(str(arrays.pop("header")))
        if (version := header.pop("format")) != FORMAT:
            raise InputError(f"{path} has weights format {version}; this release reads {FORMAT}")
    return header, arrays


def fill(outline: Tree, arrays: Arrays, path: StrPath) -> Tree:
    """`outline`, with the stored arrays in the places of its own."""

    def stored(place: jax.tree_util.KeyPath[Any], leaf: object) -> object:
        if not isinstance(leaf, jax.Array | jax.ShapeDtypeStruct | np.ndarray):
            return leaf
        array = arrays[jax.tree_util.keystr(place)]
        if array.shape != leaf.shape or not np.isfinite(array).all():
            raise ValueError(place)
        return (np if isinstance(leaf, np.ndarray) else jnp).asarray(array, leaf.dtype)

    with _understanding(path):
        filled: Tree = jax.tree.map_with_path(stored, outline)
    return filled


@contextmanager
def _understanding(path: StrPath) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except (AttributeError, BadZipFile, KeyError, MemoryError, TypeError, ValueError, ZlibError):
        raise InputError(f"{path} is not a weights file, or is damaged") from None
