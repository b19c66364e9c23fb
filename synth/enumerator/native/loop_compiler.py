"""A child process that compiles a loop with numba, into object code that stands alone.

It reads the source of an `entry`, and takes the symbol for it as its argument. So no other process
ever pays for importing numba.
"""

import gc
import inspect
import re
import sys
from collections.abc import Callable
from typing import Any

import llvmlite.binding as llvm
import numba
from numba import types
from numba.core.cgutils import unpack_tuple
from numba.extending import intrinsic, register_jitable
from numba.np.arrayobj import get_itemsize

from synth.enumerator.native.llvm import object_code

_OPTIONS = {"_nrt": False, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}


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
    jitted: Callable[..., Any] = register_jitable(**_OPTIONS)(function)
    return jitted


def standalone(symbol: str, source: str) -> str:
    """LLVM's assembly language for a module that defines only the symbol."""
    namespace: dict[str, Any] = {"__name__": __name__, "array": array, "jit": compile_helpers}
    exec(source, namespace)
    compiled = numba.njit("int64(int64)", **_OPTIONS)(namespace["entry"])
    (overload,) = compiled.overloads.values()
    module = llvm.parse_assembly(overload.library.get_llvm_str())
    for definition in [*module.functions, *module.global_variables]:
        if definition.name == overload.fndesc.mangled_name:
            definition.name = symbol
        elif not definition.is_declaration:
            definition.linkage = "internal"
            if definition.is_function:  # only now: numba would compile each copy of it
                definition.add_function_attribute("alwaysinline")
    return str(module)


if __name__ == "__main__":
    gc.disable()  # the process is short-lived, and collecting takes a fifth of its time
    code = object_code(standalone(sys.argv[1], sys.stdin.read()))
    if needed := re.search(rb"\0_?((numba|NRT|_?Py[A-Z_])\w*)\0", code):  # in its table of symbols
        raise SystemExit(f"the loop would need {needed[1].decode()} from numba's runtime")
    sys.stdout.buffer.write(code)
