"""Networks in and out of weights files, which `archive.py` reads.

A network is an equinox module built as `Kind(key, **settings)`, whose static fields are exactly
those settings. The header names the kind and the settings; each array is stored under its path.
"""

import dataclasses
import json
from collections.abc import Mapping
from typing import Any, TypeVar

import equinox as eqx
import jax
import jax.numpy as jnp
import numpy as np

from synth.files import WEIGHTS, StrPath, writing
from synth.neural.archive import FORMAT, Arrays, checked, read_network, understanding

Network = TypeVar("Network", bound=eqx.Module)
Tree = TypeVar("Tree")


def save(network: eqx.Module, path: StrPath) -> None:
    write(path, describe(network), network)


def load(kind: type[Network], path: StrPath) -> Network:
    settings, arrays = read_network(kind.__name__, path)
    with understanding(path):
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


def fill(outline: Tree, arrays: Arrays, path: StrPath) -> Tree:
    """`outline`, with the stored arrays in the places of its own."""

    def stored(place: jax.tree_util.KeyPath[Any], leaf: object) -> object:
        if not isinstance(leaf, jax.Array | jax.ShapeDtypeStruct | np.ndarray):
            return leaf
        array = checked(arrays[jax.tree_util.keystr(place)], leaf.shape)
        return (np if isinstance(leaf, np.ndarray) else jnp).asarray(array, leaf.dtype)

    with understanding(path):
        filled: Tree = jax.tree.map_with_path(stored, outline)
    return filled
