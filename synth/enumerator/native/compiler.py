"""Compiles sources with numba into object code that stands alone.

It runs as a child process, so that no other process ever pays for importing numba. Each line in
is {"symbol", "source"}, and each line out is the object code in hexadecimal.
"""

import gc
import json
import math
import sys
from types import ModuleType
from typing import Any

import llvmlite.binding as llvm
import numba

from synth.enumerator.native import fingerprints, intrinsics, kernels, methods, runtime, words
from synth.enumerator.native.loader import target_machine

_KERNELS = vars(kernels) | vars(fingerprints)
_ROUTINES = ModuleType("routines")
vars(_ROUTINES).update(vars(runtime) | vars(methods))


def object_code(symbol: str, source: str) -> bytes:
    """`source` defines `entry(m, word)`. It comes from `lower` or names a kernel."""
    namespace: dict[str, Any] = {
        "__name__": __name__, "kernels": _KERNELS, "r": _ROUTINES, "w": words, "math": math,
        "jit": intrinsics.jit, "load": intrinsics.load, "store": intrinsics.store,
    }  # fmt: skip
    exec(source, namespace)
    compiled = numba.njit("int64(int64, int64)", **intrinsics.OPTIONS)(namespace["entry"])
    (overload,) = compiled.overloads.values()
    module = llvm.parse_assembly(overload.library.get_llvm_str())
    for definition in [*module.functions, *module.global_variables]:
        if definition.name == overload.fndesc.mangled_name:
            definition.name = symbol
        elif not definition.is_declaration:
            definition.linkage = "internal"
            if definition.is_function:  # only now: numba would compile each copy of it
                definition.add_function_attribute("alwaysinline")
    machine = target_machine()
    tuning = llvm.create_pipeline_tuning_options(speed_level=3)
    # Lists are short here: vector loops and unrolling only add branches.
    tuning.loop_vectorization = tuning.slp_vectorization = tuning.loop_unrolling = False
    builder = llvm.create_pass_builder(machine, tuning)
    builder.getModulePassManager().run(module, builder)
    for function in module.functions:
        if function.is_declaration and function.name.startswith(("numba", "NRT", "Py", "_Py")):
            raise RuntimeError(f"{symbol} would need {function.name} from numba's runtime")
    code: bytes = machine.emit_object(module)
    return code


if __name__ == "__main__":
    gc.disable()  # the process is short-lived, and collecting takes a fifth of its time
    for line in sys.stdin:
        print(object_code(**json.loads(line)).hex(), flush=True)
