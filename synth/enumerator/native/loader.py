"""Machine code by address: compiled on first use, then loaded from a cache on disk."""

import hashlib
import inspect
import os
import sys
import threading
import time
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from types import CodeType
from typing import Any

import llvmlite
import llvmlite.binding as llvm

from primitives.primitive import Primitive
from synth.errors import InputError
from synth.files import private_cache, writing
from synth.forks import Lock, delay_forks
from synth.lang.types import Type

Function = Callable[..., Any]
Job = str | tuple[Function, Type]  # the source of an `entry`, or a function
KERNELS = (
    "drive", "evaluate_closure", "call_closure", "fingerprint", "spell", "admit", "number",
    "remember", "scan",
)  # fmt: skip
# The files that decide what code comes out.
_TOOLCHAIN = ("layout", "intrinsics", "words", "runtime", "methods", "lower", "calls", "compiler")
_CHECKSUM_BYTES = 4
_KERNEL_SOURCES = ("interpreter", "kernels", "fingerprints")

_compiling = Lock()
_in_llvm = threading.RLock()  # llvmlite has a lock of its own
delay_forks(_in_llvm)
_addresses: dict[str, int] = {}
_seconds_compiling = 0.0
_compiling_since: float | None = None


def _forget_compiling() -> None:
    global _compiling_since
    _compiling_since = None


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_forget_compiling)


def seconds_compiling() -> float:
    """Time limits leave this out: it is spent once for each installation."""
    since = _compiling_since
    return _seconds_compiling + (time.monotonic() - since if since else 0)


def load(functions: Sequence[tuple[Function, Type]]) -> list[int]:
    """The address of each function's code, or 0 if it has to run in Python."""
    symbols = [_symbol(function, type) for function, type in functions]
    wanted: dict[str, Job] = {_kernel_symbol(k): f"entry = kernels[{k!r}]" for k in KERNELS}
    wanted |= zip(symbols, functions, strict=True)
    _provide(wanted)
    return [_addresses[symbol] for symbol in symbols]


def load_entry(source: str, function: Function) -> int:
    """The address of the `entry` that `source` defines in terms of `function`."""
    symbol = "e" + _hash(list(_essence(function.__code__, function.__globals__, set())), source)
    _provide({symbol: source})
    return _addresses[symbol]


def _provide(wanted: dict[str, Job]) -> None:
    with _compiling.current:
        if missing := {symbol: job for symbol, job in wanted.items() if symbol not in _addresses}:
            objects = _object_code(missing)
            with _in_llvm:
                _link(objects)


@cache
def kernel(name: str) -> int:
    load([])
    return _addresses[_kernel_symbol(name)]


def target_machine() -> Any:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    return llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(
        *_processor(), opt=2, codemodel="jitdefault", jit=True
    )


@cache
def _processor() -> tuple[str, str]:
    with _in_llvm:
        return llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()


@cache
def _engine() -> Any:
    return llvm.create_mcjit_compiler(llvm.parse_assembly(""), target_machine())


@cache
def _folder() -> Path | None:
    versions = sys.implementation.cache_tag, llvmlite.__version__, _numba_version()
    return private_cache(f"native-{_hash(_sources(_TOOLCHAIN), _processor(), versions)}")


def _numba_version() -> bytes:
    """The file that states it: importing numba, or asking for its metadata, takes too long."""
    spec = find_spec("numba")
    return Path(spec.origin).with_name("_version.py").read_bytes() if spec and spec.origin else b""


def _checksum(symbol: str, code: bytes) -> bytes:
    """It starts each file: linking code that was cut short or damaged would crash the process."""
    return zlib.crc32(symbol.encode() + code).to_bytes(_CHECKSUM_BYTES)


@cache
def _sources(names: tuple[str, ...]) -> str:
    return _hash([Path(__file__).with_name(f"{name}.py").read_bytes() for name in names])


@cache
def _kernel_symbol(name: str) -> str:
    return f"{name}_{_sources(_KERNEL_SOURCES)}"


def _hash(*things: object) -> str:
    return hashlib.blake2b(ascii(things).encode(), digest_size=10).hexdigest()


@cache
def _symbol(function: Function, type: Type) -> str:
    return "f" + _hash(list(_essence(function.__code__, function.__globals__, set())), type)


def _essence(code: CodeType, names: dict[str, Any], seen: set[CodeType]) -> Iterator[object]:
    """All that a function's behaviour rests on, and nothing of where it stands in its file."""
    if code in seen:
        return
    seen.add(code)
    yield code.co_code, code.co_names, code.co_argcount
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _essence(constant, names, seen)
        else:
            yield sorted(map(repr, constant)) if isinstance(constant, frozenset) else constant
    for used in map(names.get, code.co_names):
        used = used.function if isinstance(used, Primitive) else used
        if inspect.isfunction(used):
            yield from _essence(used.__code__, used.__globals__, seen)
        elif isinstance(used, int | float | str):
            yield used
        elif isinstance(used, tuple):
            yield [each for each in used if isinstance(each, int | float | str)]


def _object_code(wanted: dict[str, Job]) -> dict[str, bytes]:
    """Empty code stands for a function that cannot be compiled."""
    global _seconds_compiling, _compiling_since
    found, folder = {}, _folder()  # without a cache, each process compiles for itself
    for symbol in wanted:
        if folder:
            with suppress(OSError):
                stored = (folder / symbol).read_bytes()
                if stored.startswith(_checksum(symbol, code := stored[_CHECKSUM_BYTES:])):
                    found[symbol] = code
    if len(found) == len(wanted):
        return found
    from synth.enumerator.native.build import build  # only a first run needs it

    _compiling_since = time.monotonic()
    try:
        for symbol, code in build({key: job for key, job in wanted.items() if key not in found}):
            found[symbol] = code
            if folder:
                with suppress(OSError, InputError), writing(folder / symbol) as file:
                    file.write(_checksum(symbol, code) + code)
    finally:
        _seconds_compiling, _compiling_since = seconds_compiling(), None
    return found


def _link(objects: dict[str, bytes]) -> None:
    for code in filter(None, objects.values()):
        _engine().add_object_file(llvm.ObjectFileRef.from_data(code))
    _engine().finalize_object()
    _addresses.update({symbol: _engine().get_function_address(symbol) for symbol in objects})
