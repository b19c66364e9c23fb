"""Linking object code into this process. Importing this loads LLVM."""

import threading
from collections.abc import Iterable
from functools import cache
from typing import Any

import llvmlite
import llvmlite.binding as llvm

from synth.forks import delay_forks

_in_llvm = threading.RLock()  # llvmlite has a lock of its own
delay_forks(_in_llvm)


@cache
def target() -> tuple[str, str, str]:
    """The processor's name and features, and the version of the compiler."""
    with _in_llvm:
        llvm.check_jit_execution()
        features = llvm.get_host_cpu_features().flatten()
        return llvm.get_host_cpu_name(), features, llvmlite.__version__


def target_machine() -> Any:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    return llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(
        *target()[:2], opt=2, codemodel="jitdefault", jit=True
    )


@cache
def _engine() -> Any:
    return llvm.create_mcjit_compiler(llvm.parse_assembly(""), target_machine())


def link(code: bytes, symbols: Iterable[str]) -> list[int]:
    """The address of each symbol, or 0 if the code does not define it."""
    with _in_llvm:
        _engine().add_object_file(llvm.ObjectFileRef.from_data(code))
        _engine().finalize_object()
        return [_engine().get_function_address(symbol) for symbol in symbols]
