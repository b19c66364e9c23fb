"""The Python on words that stands behind each piece of machine code. Only a first run needs it."""

import math
from types import SimpleNamespace
from typing import Any

from synth.enumerator.native import fingerprints, intrinsics, kernels, methods, runtime, words
from synth.enumerator.native.calls import lower
from synth.enumerator.native.layout import FAILED, Machine
from synth.enumerator.native.lower import Function, Unsupported
from synth.lang.types import Type

_NAMES = {
    "r": SimpleNamespace(**vars(runtime) | vars(methods)), "w": words, "math": math,
    "load": intrinsics.load, "store": intrinsics.store,
}  # fmt: skip


def kernel(name: str) -> Function:
    found: Function = (vars(kernels) | vars(fingerprints))[name]
    return found


def lowered(function: Function, type: Type) -> Function | None:
    """A primitive as a function of a machine and the address of its arguments, if it can be."""
    try:
        text = lower(function, type)
    except Unsupported:
        return None
    namespace: dict[str, Any] = {**_NAMES, "__source__": text}
    exec(text, namespace)
    entry: Function = namespace["entry"]
    return entry


def catching(entry: Function) -> Function:
    """It gives FAILED rather than raise, as it would once compiled."""

    def call(machine: Machine, arguments: int) -> int:
        try:
            return int(entry(machine, arguments))
        except Exception:
            return FAILED

    return call
