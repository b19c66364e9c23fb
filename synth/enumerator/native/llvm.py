"""Compiling LLVM's assembly language, and linking object code. Importing this loads LLVM."""

import threading
from collections.abc import Iterable
from functools import cache
from typing import Any

import llvmlite
from llvmlite import binding

from synth.forks import delay_forks

# For primitives these take a third of the time of LLVM's usual passes, and the code is as fast.
_QUICK_PASSES = (
    "sroa", "simplify_cfg", "always_inliner", "global_dead_code_eliminate", "instruction_combine",
    "simplify_cfg", "jump_threading", "new_gvn", "loop_rotate", "instruction_combine",
    "simplify_cfg",
)  # fmt: skip

_in_llvm = threading.RLock()  # llvmlite has a lock of its own
delay_forks(_in_llvm)


@cache
def target() -> tuple[str, str, str]:
    """The processor's name and features, and the version of the compiler."""
    with _in_llvm:
        binding.check_jit_execution()
        features = binding.get_host_cpu_features().flatten()
        return binding.get_host_cpu_name(), features, llvmlite.__version__


def object_code(assembly: str, quickly: bool = False) -> bytes:
    """Optimised for this processor. `quickly` inlines only what is marked `alwaysinline`."""
    with _in_llvm, binding.parse_assembly(assembly) as module:
        machine = _compiler()
        module.triple, module.data_layout = machine.triple, str(machine.target_data)
        module.verify()
        tuning = binding.create_pipeline_tuning_options(speed_level=2)
        # Lists are short here: vector loops and unrolling only add branches.
        tuning.loop_vectorization = tuning.slp_vectorization = tuning.loop_unrolling = False
        with binding.create_pass_builder(machine, tuning) as builder:
            (_quick_passes() if quickly else builder.getModulePassManager()).run(module, builder)
        code: bytes = machine.emit_object(module)
        return code


def _quick_passes() -> Any:
    passes = binding.create_new_module_pass_manager()
    for name in _QUICK_PASSES:
        getattr(passes, f"add_{name}_pass")()
    return passes


def link(code: bytes, symbols: Iterable[str]) -> list[int]:
    """The address of each symbol, once the code is in this process."""
    with _in_llvm:
        _engine().add_object_file(binding.ObjectFileRef.from_data(code))
        _engine().finalize_object()
        return [_engine().get_function_address(symbol) for symbol in symbols]


def _target_machine() -> Any:
    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    return binding.Target.from_triple(binding.get_process_triple()).create_target_machine(
        *target()[:2], opt=2, codemodel="jitdefault", jit=True
    )


_compiler = cache(_target_machine)


@cache
def _engine() -> Any:
    """It takes over the target machine that it is given."""
    return binding.create_mcjit_compiler(binding.parse_assembly(""), _target_machine())
