"""Machine code by address: compiled on first use, then loaded from a cache on disk.

Where the kernels cannot be compiled, Python runs the very functions that would have been.
"""

import ctypes
import inspect
import os
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from types import CodeType
from typing import Any, TypeVar

from primitives.primitive import Primitive
from synth.enumerator.native.object_cache import ObjectFile, digest, find, symbols_for
from synth.files import private_cache
from synth.forks import Lock
from synth.lang.types import Type

S = TypeVar("S")
Function = Callable[..., Any]
Source = str | tuple[Function, Type]
"""The name of a kernel, or a primitive's function."""

_KERNELS = (
    "drive", "evaluate", "call_closure", "fingerprint", "write_node", "admit", "number",
    "cache_values", "scan", "find_arguments",
)  # fmt: skip
# The files that decide what code comes out.
_TOOLCHAIN = (
    "structs", "layout", "intrinsics", "words", "walks", "runtime", "methods", "interpreter",
    "kernels", "fingerprints", "lower", "calls", "translate", "compiler", "loop_compiler",
)  # fmt: skip
_Entry = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_int64, ctypes.c_int64)

_loading = Lock()
_addresses: dict[str, int] = {}
_interpreting = os.environ.get("MAGICSYNTH_COMPILE") == "0"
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
    """The address of each function's code on words, or 0 if it has to run on Python's values."""
    global _interpreting
    keys = [key_of(function, type) for function, type in functions]
    wanted: dict[str, Source] = {name: name for name in _KERNELS}
    wanted |= zip(keys, functions, strict=True)
    with _loading.current:
        if not _interpreting and not provide(wanted, _compile):
            _interpreting = not _addresses.keys() >= set(_KERNELS)
        if _interpreting:
            from synth.enumerator.native.build import interpreted

            _addresses.update({k: interpreted(s) for k, s in wanted.items() if k not in _addresses})
        return [_addresses.setdefault(key, 0) for key in keys]


@cache
def kernel(name: str) -> int:
    load([])
    return _addresses[name]


@cache
def entry(name: str) -> Callable[[Any, int], int]:
    """A kernel, for Python to call with a machine and a word."""
    code = kernel(name)
    if _interpreting:
        from synth.enumerator.native.intrinsics import invoke

        return partial(invoke, code)
    return _Entry(code)


@cache
def callback(function: Callable[[int, int], int]) -> tuple[int, object]:
    """The address by which kernels call a Python function, and what keeps that address good."""
    load([])
    if _interpreting:
        from synth.enumerator.native.intrinsics import register

        return register(function), None
    thunk = _Entry(function)
    return ctypes.cast(thunk, ctypes.c_void_p).value or 0, thunk


def provide(
    wanted: Mapping[str, S], compile: Callable[[Mapping[str, S]], Sequence[ObjectFile]]
) -> list[int] | None:
    """The address of the code for each key. What is not cached is compiled; None if that fails."""
    if _interpreting:
        return None
    with _loading.current:
        try:
            if (missing := wanted.keys() - _addresses.keys()) and (folder := _folder()):
                _link(find(folder, missing))
            if sources := {key: each for key, each in wanted.items() if key not in _addresses}:
                with _stopped_clock():
                    files = compile(sources)
                if folder := _folder():  # without one, each process compiles for itself
                    for file in files:
                        file.save(folder)
                _link(files)
        except (ImportError, OSError) as error:
            print(f"warning: running slowly, as compiling failed: {error}", file=sys.stderr)
            return None
        return [_addresses[key] for key in wanted]


def _compile(sources: Mapping[str, Source]) -> list[ObjectFile]:
    from synth.enumerator.native.build import compile_all

    return compile_all(sources)


@contextmanager
def _stopped_clock() -> Iterator[None]:
    global _seconds_compiling, _compiling_since
    _compiling_since = time.monotonic()
    try:
        yield
    finally:
        _seconds_compiling, _compiling_since = seconds_compiling(), None


def _link(files: Sequence[ObjectFile]) -> None:
    from synth.enumerator.native.linker import link

    for file in files:
        addresses = link(file.code, symbols_for(file.keys).values())
        _addresses.update(dict(zip(file.keys, addresses, strict=True)) | _addresses)


@cache
def _folder() -> Path | None:
    from synth.enumerator.native.linker import target

    sources = [digest(Path(__file__).with_name(f"{name}.py").read_bytes()) for name in _TOOLCHAIN]
    return private_cache(f"native-{digest(sources, target(), sys.implementation.cache_tag)}")


@cache
def key_of(function: Function, *details: object) -> str:
    """It changes if the function does, or any function or constant that it names."""
    return digest(list(_essence(function.__code__, function.__globals__, set())), *details)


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
