"""What the sources of `loops` call. Imported only while compiling."""

import inspect
from collections.abc import Callable
from typing import Any

from numba import types
from numba.core.cgutils import unpack_tuple
from numba.extending import intrinsic
from numba.np.arrayobj import get_itemsize

from synth.enumerator.native.intrinsics import jit


@intrinsic  # type: ignore[untyped-decorator]
def array(_: Any, address: Any, item: Any, shape: Any) -> Any:
    """Numba's own `carray` would need its runtime."""
    result = types.Array(item.dtype, len(shape), "C")

    def emit(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
        made = context.make_array(result)(context, builder)
        sizes = unpack_tuple(builder, operands[2])
        strides = [context.get_constant(types.intp, get_itemsize(context, result))]
        for size in sizes[:0:-1]:
            strides.insert(0, builder.mul(strides[0], size))
        data = builder.inttoptr(operands[0], made.data.type)
        context.populate_array(
            made, data=data, shape=sizes, strides=strides, itemsize=strides[-1], meminfo=None
        )
        return made._getvalue()

    return result(address, item, shape), emit


def compile_helpers(function: Callable[..., Any]) -> Callable[..., Any]:
    """Let compiled code call the function, and every plain function that it names."""
    for used in map(function.__globals__.get, function.__code__.co_names):
        if inspect.isfunction(used):
            compile_helpers(used)
    return jit(function)
