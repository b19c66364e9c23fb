"""Translated functions give what Python gives. A function that raises gives FAILED."""

import ctypes
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from synth.enumerator.native import intrinsics
from synth.enumerator.native.layout import FAILED, Binding
from synth.enumerator.native.llvm import link, object_code
from synth.enumerator.native.translate import translate

TABLE = bytes([3, 200, 7, 0])


def division(a, b):
    whole, rest = divmod(a, b)
    return 1000 * (a // b) + a % b - whole * rest


def logic(a, b):
    return (a and b) + 3 * (a or b or 7) + 5 * (not a) + (-2 < a <= b) + (a if a > b else ~b)


def loops(a, b):
    total = 0
    for step in range(a, b, 3):
        if step % 4 == 0:
            continue
        for down in range(step, 0, -2):
            if down == 5:
                break
            total += down
    while total > 100 and not (a < 0 or b < 0):
        total >>= 1
    return total


def swapped(a: int, b: float) -> tuple[float, int]:
    if a == 3:
        raise ValueError
    return b, a


def reals(a, b):
    x, n = swapped(a, b / 4)
    return round(x) + 10 * math.floor(x) + 100 * math.ceil(-x) + int(abs(x) * n) + min(a, b, 2)


def fibonacci(a, b):
    return TABLE[b & 3] if a < 2 or a > 12 else fibonacci(a - 1, b) + fibonacci(a - 2, b + 1)


def wrapping(a, b):
    large = intrinsics.multiply_add(a, 0x6545F4914F6CDD1D, b)
    return intrinsics.folded_product(large, intrinsics.to_bits(float(b))) ^ large


def last_value(address, _):
    binding = Binding(address)
    while binding.rest:
        binding.sort += 1
        binding = binding.rest
    return binding.value


PURE = [division, logic, loops, reals, fibonacci, wrapping]


@pytest.fixture(scope="module")
def compiled():
    entries = {f"test_{function.__name__}": function for function in [*PURE, last_value]}
    addresses = link(object_code(translate(entries, is_primitive=True)), entries)
    entry = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_int64, ctypes.c_int64)
    return dict(zip(entries.values(), map(entry, addresses), strict=True))


@pytest.mark.parametrize("function", PURE)
@given(a=st.integers(-30, 30), b=st.integers(-30, 30))
def test_it_agrees_with_python(compiled, function, a, b):
    try:
        expected = function(a, b)
    except (ValueError, ZeroDivisionError):
        expected = FAILED
    assert compiled[function](a, b) == expected


def test_python_and_compiled_code_share_structs(compiled):
    outer = Binding.new(value=7)
    inner = Binding.new(value=8, rest=outer, sort=1)
    assert compiled[last_value](inner, 0) == last_value(inner, 0) == 7
    assert (inner.sort, inner.rest.sort) == (3, 0)


def test_what_it_does_not_know_is_refused():
    with pytest.raises(NotImplementedError, match="del"):
        translate({"f": refused}, is_primitive=True)


def refused(a, b):
    del a
