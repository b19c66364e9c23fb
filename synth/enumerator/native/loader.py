"""Machine code by address: compiled when a search first reaches it, then cached on disk.

Where the kernels cannot be compiled, Python runs the very functions that would have been.
"""

import ctypes
import hashlib
import inspect
import os
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache, partial
from pathlib import Path
from types import CodeType
from typing import Any

from primitives.primitive import Primitive
from synth.cache import digest, read, release_cache, write
from synth.forks import Lock
from synth.lang.types import Type

Function = Callable[..., Any]

_KERNELS = (
    "drive", "evaluate", "call_closure", "fingerprint", "keep_new", "admit", "number",
    "cache_values", "scan", "find_arguments",
)  # fmt: skip
_KERNEL_SYMBOLS = [f"kernel_{name}" for name in _KERNELS]
# The files that decide what code comes out.
_TOOLCHAIN = (
    "structs", "layout", "intrinsics", "words", "walks", "runtime", "methods", "interpreter",
    "kernels", "fingerprints", "sources", "lower", "calls", "translate", "llvm",
    "loop_compiler",
)  # fmt: skip
_Entry = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_int64, ctypes.c_int64)

_loading = Lock()
_linked: dict[str, list[int] | None] = {}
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


@cache
def load(function: Function, type: Type) -> int:
    """The address of a primitive's code on words, or 0 if it has to run on Python's values."""
    if _compiled_kernels() is None:
        from synth.enumerator.native import build, intrinsics

        with suppress(OSError):
            if lowered := build.lowered(function, type):
                return intrinsics.register(build.catching(lowered))
        return 0
    symbol = symbol_for(function, type)
    return (provide([symbol], partial(_compile_primitive, symbol, function, type)) or [0])[0]


@cache
def kernel(name: str) -> int:
    if addresses := _compiled_kernels():
        return addresses[_KERNELS.index(name)]
    from synth.enumerator.native import build, intrinsics

    return intrinsics.register(build.kernel(name))


@cache
def entry(name: str) -> Callable[[Any, int], int]:
    """A kernel, for Python to call with a machine and a word."""
    if _compiled_kernels():
        return _Entry(kernel(name))
    from synth.enumerator.native import build

    return build.kernel(name)


@cache
def callback(function: Callable[[int, int], int]) -> tuple[int, object]:
    """The address by which kernels call a Python function, and what keeps that address good."""
    if _compiled_kernels():
        thunk = _Entry(function)
        return ctypes.cast(thunk, ctypes.c_void_p).value or 0, thunk
    from synth.enumerator.native import intrinsics

    return intrinsics.register(function), None


def provide(symbols: Sequence[str], compile: Callable[[], bytes]) -> list[int] | None:
    """The addresses of the symbols of one object, which is compiled unless it is in the cache.

    None if its code is empty, or cannot be had on this machine.
    """
    with _loading.current:
        if (name := symbols[0]) not in _linked and os.environ.get("MAGICSYNTH_COMPILE") != "0":
            try:
                _linked[name] = _link(symbols, compile)
            except (ImportError, OSError, RuntimeError) as error:
                print(f"warning: running slowly, as compiling failed: {error}", file=sys.stderr)
        return _linked.setdefault(name, None)


def _link(symbols: Sequence[str], compile: Callable[[], bytes]) -> list[int] | None:
    from synth.enumerator.native.llvm import link

    folder = _folder()  # without one, each process compiles for itself
    if not folder or (code := read(folder / symbols[0])) is None:
        with _stopped_clock():
            code = compile()
            if folder and folder == _folder.__wrapped__():  # or the toolchain has been replaced
                write(folder / symbols[0], code)
    return link(code, symbols) if code else None


def _compiled_kernels() -> list[int] | None:
    return provide(_KERNEL_SYMBOLS, _compile_kernels)


def _compile_kernels() -> bytes:
    from synth.enumerator.native import build, llvm, translate

    kernels = dict(zip(_KERNEL_SYMBOLS, map(build.kernel, _KERNELS), strict=True))
    return llvm.object_code(translate.translate(kernels))


def _compile_primitive(symbol: str, function: Function, type: Type) -> bytes:
    from synth.enumerator.native import build, llvm, translate

    if (lowered := build.lowered(function, type)) is None:
        return b""
    return llvm.object_code(translate.translate({symbol: lowered}, is_primitive=True), quickly=True)


@contextmanager
def _stopped_clock() -> Iterator[None]:
    global _seconds_compiling, _compiling_since
    _compiling_since = time.monotonic()
    try:
        yield
    finally:
        _seconds_compiling, _compiling_since = seconds_compiling(), None


@cache
def _folder() -> Path | None:
    from synth.enumerator.native.llvm import target

    files = (Path(__file__).with_name(f"{name}.py") for name in _TOOLCHAIN)
    sources = hashlib.blake2b(b"".join(map(Path.read_bytes, files))).hexdigest()
    return release_cache("native", digest(sources, target(), sys.implementation.cache_tag))


def symbol_for(function: Function, *details: object) -> str:
    """A name that changes if the function does, or any function or constant that it names."""
    return "f" + digest([*_essence(function.__code__, function.__globals__, set())], *details)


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
