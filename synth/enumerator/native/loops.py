"""A caller's own loops over numpy arrays, compiled and cached as the kernels are."""

import ctypes
import struct
from collections.abc import Callable
from functools import cache, wraps
from typing import Any, ParamSpec

import numpy as np

from synth.enumerator.native.loader import load_entry

P = ParamSpec("P")

_Kind = tuple[str, int]
"""The numpy type code of an argument, and its number of dimensions."""

_Entry = ctypes.CFUNCTYPE(
    ctypes.c_int32, ctypes.c_char_p, ctypes.c_char_p, ctypes.c_int64, ctypes.c_char_p
)
_SOURCE = """
import numpy as np
from synth.enumerator.native.loop_support import array, compile_helpers
import {module} as module

function = compile_helpers(module.{name}.__wrapped__)

def entry(_, address):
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
        entry = _entry(function, kinds)
        result, exception = ctypes.create_string_buffer(8), ctypes.create_string_buffer(8)
        if entry(result, exception, 0, struct.pack(f"{len(words)}q", *words)):
            raise ArithmeticError(f"{function.__name__} failed")
        return ctypes.c_int64.from_buffer(result).value

    return call


@cache
def _entry(function: Callable[..., int], kinds: tuple[_Kind, ...]) -> Callable[..., Any]:
    arguments, size = [], 0
    for code, dimensions in kinds:
        shape = "".join(f"request[{size + 1 + axis}]," for axis in range(dimensions)) or "1,"
        array = f"array(request[{size}], np.{np.dtype(code).type.__name__}, ({shape}))"
        arguments.append(array if dimensions else f"{array}[0]")
        size += 1 + dimensions
    source = _SOURCE.format(
        module=function.__module__, name=function.__name__, size=size, arguments=",".join(arguments)
    )
    return _Entry(load_entry(source, function))
