"""A child process that reads LLVM's assembly language, and writes optimised object code."""

import sys
from typing import Any

import llvmlite.binding as llvm

from synth.enumerator.native.linker import target_machine


def object_code(module: Any) -> bytes:
    machine = target_machine()
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    module.verify()
    tuning = llvm.create_pipeline_tuning_options(speed_level=2)
    # Lists are short here: vector loops and unrolling only add branches.
    tuning.loop_vectorization = tuning.slp_vectorization = tuning.loop_unrolling = False
    builder = llvm.create_pass_builder(machine, tuning)
    builder.getModulePassManager().run(module, builder)
    code: bytes = machine.emit_object(module)
    return code


if __name__ == "__main__":
    sys.stdout.buffer.write(object_code(llvm.parse_assembly(sys.stdin.read())))
