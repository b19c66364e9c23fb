"""Machine instructions, each as a Python function and as the LLVM that replaces a call of it.

In the LLVM, {0}, {1} and so on are the operands. {t} is the result, and a prefix for other names.
"""

import math
import struct
import threading
from collections.abc import Callable
from typing import Any, TypeVar

from synth.enumerator.native.memory import MEMORY

F = TypeVar("F", bound=Callable[..., Any])

INSTRUCTIONS: dict[Callable[..., Any], str] = {}
INLINED: set[Callable[..., Any]] = set()
SHARED: list[Callable[..., Any]] = []

_interpreted: dict[int, Callable[..., int]] = {}
_POINTER = "{t}.b = shl i64 {0}, 3; {t}.p = inttoptr i64 {t}.b to ptr; "
_WORD = 2**64
_adding = threading.Lock()


def _instruction(llvm: str) -> Callable[[F], F]:
    def declare(function: F) -> F:
        INSTRUCTIONS[function] = llvm
        return function

    return declare


def inlined(function: F) -> F:
    """Compiled into each of its callers, whatever its size."""
    INLINED.add(function)
    return function


def shared(function: F) -> F:
    """Compiled once, with the kernels: a copy in each primitive would be slow to compile."""
    SHARED.append(function)
    return function


def _wrapped(number: int) -> int:
    return (number + _WORD // 2) % _WORD - _WORD // 2


@_instruction(_POINTER + "{t} = load i64, ptr {t}.p")
def load(address: int) -> int:
    return MEMORY[address]


@_instruction(_POINTER + "{t} = load atomic i64, ptr {t}.p monotonic, align 8")
def load_shared(address: int) -> int:
    """A word that another thread may write."""
    return MEMORY[address]


@_instruction(_POINTER + "store i64 {1}, ptr {t}.p")
def store(address: int, word: int) -> None:
    MEMORY[address] = word


@_instruction(
    _POINTER + "{t}.a = shl i64 {1}, 3; {t}.s = inttoptr i64 {t}.a to ptr; "
    "{t}.v = load <4 x i64>, ptr {t}.s, align 8; store <4 x i64> {t}.v, ptr {t}.p, align 8"
)
def copy_four(target: int, source: int) -> None:
    MEMORY[target : target + 4] = MEMORY[source : source + 4]


@_instruction(_POINTER + "{t} = atomicrmw add ptr {t}.p, i64 {1} monotonic")
def fetch_add(address: int, amount: int) -> int:
    """Add to a word that threads share, and give what it was before."""
    with _adding:
        MEMORY[address] += amount
        return MEMORY[address] - amount


@_instruction(_POINTER + "call void @llvm.prefetch.p0(ptr {t}.p, i32 1, i32 3, i32 1)")
def prefetch(address: int) -> None:
    pass


@_instruction("{t}.m = mul i64 {0}, {1}; {t} = add i64 {t}.m, {2}")
def multiply_add(left: int, right: int, addend: int) -> int:
    """It wraps around, which no other arithmetic may."""
    return _wrapped(left * right + addend)


@_instruction(
    "{t}.l = zext i64 {0} to i128; {t}.r = zext i64 {1} to i128; {t}.m = mul i128 {t}.l, {t}.r; "
    "{t}.h = lshr i128 {t}.m, 64; {t}.x = xor i128 {t}.m, {t}.h; {t} = trunc i128 {t}.x to i64"
)
def folded_product(left: int, right: int) -> int:
    """The exclusive or of the halves of the unsigned product: every bit has a say in every bit."""
    product = (left % _WORD) * (right % _WORD)
    return _wrapped(product ^ product >> 64)


@_instruction("{t} = sdiv i64 {0}, {1}")
def quotient(a: int, b: int) -> int:
    """Rounded towards zero. `b` is not 0."""
    return a // b if (a < 0) == (b < 0) else -(-a // b)


@_instruction("{t} = bitcast i64 {0} to double")
def from_bits(word: int) -> float:
    return float(struct.unpack("d", struct.pack("q", word))[0])


@_instruction("{t} = bitcast double {0} to i64")
def to_bits(number: float) -> int:
    return int(struct.unpack("q", struct.pack("d", number))[0])


@_instruction("{t}.f = inttoptr i64 {0} to ptr; {t} = call i64 {t}.f(i64 {1}, i64 {2})")
def invoke(code: int, machine: int, argument: int) -> int:
    """Call the entry point at an address. If it raises, the result is FAILED."""
    return _interpreted[code](machine, argument)


@_instruction(
    "{t}.f = inttoptr i64 {0} to ptr; {t} = call i64 {t}.f(i64 {1}, i64 {2}, i64 {3}, i64 {4})"
)
def invoke_evaluator(code: int, machine: int, node: int, environment: int, stale: int) -> int:
    """Primitives are compiled apart from `interpreter.evaluate`, so they call it by address."""
    return _interpreted[code](machine, node, environment, stale)


def register(entry: Callable[..., int]) -> int:
    """The address by which `invoke` calls a function, when Python runs them both."""
    _interpreted[id(entry)] = entry
    return id(entry)


# The C library's, which CPython calls too, so they round alike. Where Python raises, they give a
# number that is not finite.
_OF_ONE_REAL = (
    math.sqrt, math.exp, math.log, math.sin, math.cos, math.tan, math.asin, math.acos, math.atan,
    math.sinh, math.cosh, math.tanh, math.asinh, math.acosh, math.atanh,
)  # fmt: skip
REAL_FUNCTIONS: dict[Any, int] = {**dict.fromkeys(_OF_ONE_REAL, 1), math.pow: 2}
"""With the number of their arguments."""
DECLARATIONS = [
    "declare void @llvm.prefetch.p0(ptr, i32, i32, i32)",
    *[f"declare double @llvm.{name}.f64(double)" for name in ("floor", "ceil", "rint", "fabs")],
    *[
        f"declare double @{f.__name__}({', '.join(['double'] * n)})"
        for f, n in REAL_FUNCTIONS.items()
    ],
]
