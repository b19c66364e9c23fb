"""The few machine instructions that numba does not offer. Imported only while compiling."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from llvmlite import ir
from numba.core.cgutils import get_or_insert_function
from numba.extending import intrinsic, register_jitable

from synth.enumerator.native.layout import FAILED, INTERRUPTED

F = TypeVar("F", bound=Callable[..., Any])

OPTIONS = {"_nrt": False, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
_WORD = ir.IntType(64)
_INT = ir.IntType(32)


def jit(function: F) -> F:
    """Compiled into each function that calls it."""
    return cast(F, register_jitable(**OPTIONS)(function))


def jit_recursive(function: F) -> F:
    """Compiled once, for plain words: numba cannot link a recursion that changes a literal."""
    compiled = numba.njit(**OPTIONS)(function)
    typed = compiled.get_call_template
    compiled.get_call_template = lambda types, names: typed([numba.int64] * len(types), names)
    return cast(F, compiled)


def _pointer(builder: Any, address: Any) -> Any:
    return builder.inttoptr(builder.shl(address, _WORD(3)), _WORD.as_pointer())


def _instruction(signature: Any) -> Callable[[Callable[..., Any]], Any]:
    """Make `emit(builder, *operands)` callable from compiled code."""

    def define(emit: Callable[..., Any]) -> Any:
        typed = signature, lambda context, builder, _, operands: emit(builder, *operands)
        by_arity: list[Callable[..., Any]] = [
            lambda context, a: typed,
            lambda context, a, b: typed,
            lambda context, a, b, c: typed,
        ]
        return intrinsic(by_arity[len(signature.args) - 1])

    return define


_word, _float = numba.int64, numba.float64


@_instruction(_word(_word))
def _load(builder: Any, address: Any) -> Any:
    return builder.load(_pointer(builder, address))


@_instruction(_word(_word))
def _load_shared(builder: Any, address: Any) -> Any:
    return builder.load_atomic(_pointer(builder, address), "monotonic", 8)


@_instruction(_word(_word, _word))
def _store(builder: Any, address: Any, word: Any) -> Any:
    builder.store(word, _pointer(builder, address))
    return word


@_instruction(_word(_word, _word))
def _fetch_add(builder: Any, address: Any, amount: Any) -> Any:
    return builder.atomic_rmw("add", _pointer(builder, address), amount, "monotonic")


@_instruction(_word(_word, _word, _word))
def _multiply_add(builder: Any, left: Any, right: Any, addend: Any) -> Any:
    return builder.add(builder.mul(left, right), addend)


@_instruction(_word(_word, _word))
def _folded_product(builder: Any, left: Any, right: Any) -> Any:
    wide = ir.IntType(128)
    product = builder.mul(builder.zext(left, wide), builder.zext(right, wide))
    return builder.trunc(builder.xor(product, builder.lshr(product, wide(64))), _WORD)


@_instruction(_word(_word))
def _prefetch(builder: Any, address: Any) -> Any:
    pointer = _pointer(builder, address)
    shape = ir.FunctionType(ir.VoidType(), [pointer.type, _INT, _INT, _INT])
    hint = get_or_insert_function(builder.module, shape, "llvm.prefetch.p0")
    builder.call(hint, [pointer, _INT(1), _INT(3), _INT(1)])
    return address


@_instruction(_float(_word))
def _from_bits(builder: Any, word: Any) -> Any:
    return builder.bitcast(word, ir.DoubleType())


@_instruction(_word(_float))
def _to_bits(builder: Any, number: Any) -> Any:
    return builder.bitcast(number, _WORD)


@_instruction(_word(_word, _word, _word))
def _invoke(builder: Any, code: Any, machine: Any, argument: Any) -> Any:
    # Numba's calling convention: a status comes back, and the result goes through a pointer.
    # The result's slot starts as INTERRUPTED, which only a callback cut short leaves there.
    with builder.goto_entry_block():
        result, exception = builder.alloca(_WORD), builder.alloca(_WORD)
    shape = ir.FunctionType(_INT, [result.type, exception.type, _WORD, _WORD])
    builder.store(_WORD(INTERRUPTED), result)
    function = builder.inttoptr(code, shape.as_pointer())
    status = builder.call(function, [result, exception, machine, argument])
    raised = builder.icmp_signed("!=", status, _INT(0))
    return builder.select(raised, _WORD(FAILED), builder.load(result))


load: Callable[[int], int] = _load
load_shared: Callable[[int], int] = _load_shared
store: Callable[[int, int], int] = _store
fetch_add: Callable[[int, int], int] = _fetch_add
multiply_add: Callable[[int, int, int], int] = _multiply_add
"""It wraps around. With numba's own operators, overflow is undefined."""
folded_product: Callable[[int, int], int] = _folded_product
"""The exclusive or of the halves of the unsigned product: every bit has a say in every bit."""
prefetch: Callable[[int], int] = _prefetch
from_bits: Callable[[int], float] = _from_bits
to_bits: Callable[[float], int] = _to_bits
invoke: Callable[[int, int, int], int] = _invoke
"""Call the code at an address with (machine, argument). If it raises, the result is FAILED."""
