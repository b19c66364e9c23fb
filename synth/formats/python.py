"""Python files of users' primitives."""

from __future__ import annotations

import linecache
import sys
import traceback
from hashlib import sha256
from pathlib import Path
from types import ModuleType

from attrs import frozen

from primitives import SHIPPED, declared_in
from primitives.primitive import Primitive
from synth.errors import InputError
from synth.files import StrPath, read_text
from synth.lang.python.objects import RUN_FROM_SOURCE


@frozen
class PythonFile:
    """It holds its source, so it can be sent to a machine that lacks the file."""

    path: str
    source: str

    @staticmethod
    def read(path: StrPath) -> PythonFile:
        return PythonFile(str(Path(path).resolve()), read_text(path))

    def primitives(self) -> list[Primitive]:
        """Runs the file, once in each process."""
        name = RUN_FROM_SOURCE + sha256(self.source.encode()).hexdigest()[:16]
        module = sys.modules.get(name) or self._run_as(name)
        found = [each for each in declared_in(module) if each not in SHIPPED]
        if not found:
            raise InputError(f"{self.path} has no function under @synth.primitive")
        return found

    def _run_as(self, name: str) -> ModuleType:
        module = sys.modules[name] = ModuleType(name)
        module.__file__ = self.path
        # The compiler and the exporter read a function's source through this cache.
        lines = [line + "\n" for line in self.source.split("\n")]
        linecache.cache[self.path] = (len(self.source), None, lines, self.path)
        sys.path.append(str(Path(self.path).parent))  # like a script, it may import its neighbours
        try:
            exec(compile(self.source, self.path, "exec"), vars(module))
        except Exception as error:
            del sys.modules[name]
            frames = traceback.extract_tb(error.__traceback__)
            places = [f", line {frame.lineno}" for frame in frames if frame.filename == self.path]
            raise InputError(
                f"{self.path}{''.join(places[-1:])}: {type(error).__name__}: {error}"
            ) from None
        return module
