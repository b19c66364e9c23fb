"""A caller's own loops over numpy arrays, compiled and cached as the kernels are."""

import ctypes
import os
import struct
import sys
from collections.abc import Callable
from functools import cache, partial, wraps
from importlib.util import find_spec
from pathlib import Path
from typing import Any, ParamSpec

import numpy as np

from synth.enumerator.native.loader import provide, symbol_for

P = ParamSpec("P")

_Kind = tuple[str, int]
"""The numpy type code of an argument, and its number of dimensions."""

_Entry = ctypes.CFUNCTYPE(ctypes.c_int32, ctypes.c_char_p, ctypes.c_char_p, ctypes.c_char_p)
# `llvm` optimises once, after linking, so numba need not.
_SETTINGS = {"NUMBA_OPT": "0", "NUMBA_DISABLE_JIT": "0", "NUMBA_BOUNDSCHECK": "0"}
_SOURCE = """
import numpy as np
import {module} as module

function = jit(module.{name}.__wrapped__)

def entry(address):
    request = array(address, np.int64, ({size},))
    return function({arguments})
"""


def loop(function: Callable[P, int]) -> Callable[P, int]:
    """Decorates a module's function of numbers and C-contiguous arrays, given by position.

    It and the plain functions that it calls must suit numba, and allocate nothing.
    """

    @wraps(function)
    def call(*arguments: P.args, **_: P.kwargs) -> int:
        arrays = [np.asarray(argument) for argument in arguments]
        if not all(each.flags.c_contiguous for each in arrays):
            raise ValueError(f"{function.__name__} takes only contiguous arrays")
        words = [word for each in arrays for word in (each.ctypes.data, *each.shape)]
        kinds = tuple([(each.dtype.char, each.ndim) for each in arrays])
        if (entry := _entry(function, kinds)) is None:
            with np.errstate(all="ignore"):  # as in machine code, arithmetic wraps around
                return int(function(*arguments, **_))
        result, exception = ctypes.create_string_buffer(8), ctypes.create_string_buffer(8)
        if entry(result, exception, struct.pack(f"{len(words)}q", *words)):
            raise ArithmeticError(f"{function.__name__} failed")
        return ctypes.c_int64.from_buffer(result).value

    return call


@cache
def _entry(function: Callable[..., int], kinds: tuple[_Kind, ...]) -> Callable[..., Any] | None:
    """None if it cannot be compiled."""
    arguments, size = [], 0
    for code, dimensions in kinds:
        shape = "".join(f"request[{size + 1 + axis}]," for axis in range(dimensions)) or "1,"
        array = f"array(request[{size}], np.{np.dtype(code).type.__name__}, ({shape}))"
        arguments.append(array if dimensions else f"{array}[0]")
        size += 1 + dimensions
    source = _SOURCE.format(
        module=function.__module__, name=function.__name__, size=size, arguments=",".join(arguments)
    )
    symbol = symbol_for(function, source, _numba_version())
    addresses = provide([symbol], partial(_compile, symbol, source))
    return _Entry(addresses[0]) if addresses else None


def _compile(symbol: str, source: str) -> bytes:
    import subprocess

    # The child must import this very package, wherever it was imported from.
    path = os.pathsep.join([str(Path(__file__).parents[3]), *filter(None, sys.path)])
    child = subprocess.run(
        [sys.executable, "-P", "-m", f"{__package__}.loop_compiler", symbol],
        input=source.encode(),
        capture_output=True,
        env=os.environ | _SETTINGS | {"PYTHONPATH": path},
        start_new_session=True,  # Ctrl-C is for the parent to handle
        check=False,
    )
    if child.returncode:
        raise ChildProcessError(" ".join(child.stderr.decode(errors="replace").splitlines()[-3:]))
    return child.stdout


def _numba_version() -> bytes:
    """The file that states it: importing numba, or asking for its metadata, takes too long."""
    spec = find_spec("numba")
    return Path(spec.origin).with_name("_version.py").read_bytes() if spec and spec.origin else b""
