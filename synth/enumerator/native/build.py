"""Making code that the cache lacks. Only a first run imports this."""

import math
import os
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryFile
from types import SimpleNamespace
from typing import Any

from synth.cores import CORES
from synth.enumerator.native import fingerprints, intrinsics, kernels, methods, runtime, words
from synth.enumerator.native.calls import lower
from synth.enumerator.native.layout import FAILED, Machine
from synth.enumerator.native.lower import Function, Unsupported
from synth.enumerator.native.object_cache import ObjectFile, symbols_for
from synth.enumerator.native.translate import translate
from synth.lang.types import Type

_FUNCTIONS_PER_PROCESS = 20  # fewer do not repay its start
_MOST_PROCESSES = 8
_NAMES = {
    "r": SimpleNamespace(**vars(runtime) | vars(methods)), "w": words, "math": math,
    "load": intrinsics.load, "store": intrinsics.store,
}  # fmt: skip


def entry_point(source: str | tuple[Function, Type]) -> Function | None:
    """A kernel by its name, or a primitive as a function on words; None if it cannot be lowered."""
    if isinstance(source, str):
        kernel: Function = (vars(kernels) | vars(fingerprints))[source]
        return kernel
    try:
        text = lower(*source)
    except Unsupported:
        return None
    namespace: dict[str, Any] = {**_NAMES, "__source__": text}
    exec(text, namespace)
    entry: Function = namespace["entry"]
    return entry


def compile_all(sources: Mapping[str, str | tuple[Function, Type]]) -> list[ObjectFile]:
    """The sources are shared among child processes, which start as soon as their part is ready."""
    keys, count = (
        [*sources],
        min(CORES, _MOST_PROCESSES, 1 + len(sources) // _FUNCTIONS_PER_PROCESS),
    )
    if len(keys) >= _FUNCTIONS_PER_PROCESS:
        print(f"compiling {len(keys)} functions; this happens only once", file=sys.stderr)
    with ExitStack() as stack:
        children = []
        for part in (keys[start::count] for start in range(count)):
            entries = {name: entry_point(sources[key]) for key, name in symbols_for(part).items()}
            assembly = translate({name: entry for name, entry in entries.items() if entry})
            children.append((part, start_child("compiler", [], assembly, stack)))
        return [ObjectFile(part, output_of(child)) for part, child in children]


def start_child(
    module: str, arguments: Sequence[str], text: str, stack: ExitStack, **settings: str
) -> subprocess.Popen[bytes]:
    """Run a module of this package, with `text` as its input, until the stack is closed."""
    # The child must import this very package, wherever it was imported from.
    path = os.pathsep.join([str(Path(__file__).parents[3]), *filter(None, sys.path)])
    given = stack.enter_context(TemporaryFile())  # noqa: SIM115
    given.write(text.encode())
    given.seek(0)
    child = subprocess.Popen(
        [sys.executable, "-P", "-m", f"{__package__}.{module}", *arguments],
        stdin=given,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env=os.environ | settings | {"PYTHONPATH": path},
        start_new_session=True,  # Ctrl-C is for the parent to handle
    )
    stack.callback(stack.enter_context(child).kill)
    return child


def output_of(child: subprocess.Popen[bytes]) -> bytes:
    output, errors = child.communicate()
    if child.returncode:
        last_words = errors.decode(errors="replace").strip().splitlines()[-3:]
        raise ChildProcessError(" ".join(last_words) or f"the compiler gave {child.returncode}")
    return output


def interpreted(source: str | tuple[Function, Type]) -> int:
    """In place of the address of machine code, a number by which Python runs the same function."""
    if (entry := entry_point(source)) is None:
        return 0

    def catching(machine: Machine, argument: int) -> int:
        try:
            return int(entry(machine, argument))
        except Exception:
            return FAILED

    return intrinsics.register(entry if isinstance(source, str) else catching)
