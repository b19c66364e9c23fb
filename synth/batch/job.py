"""One attempt at one task, as it is sent to a worker."""

from __future__ import annotations

import threading
import time
from functools import lru_cache
from hashlib import sha256
from multiprocessing import parent_process

from attrs import frozen

from synth.batch.results import Result, Status
from synth.deadlines import exiting_when_stuck
from synth.errors import InputError
from synth.formats.python import PythonFile
from synth.formats.tasks import Task
from synth.lang.show import show_term
from synth.lang.terms import Skill
from synth.library import Library
from synth.library.component import definitions
from synth.library.file import read_library
from synth.program import Program

_SEARCHING = threading.Lock()


@frozen(cache_hash=True)
class PackedLibrary:
    """A library as text, which any machine can read back."""

    text: str
    files: tuple[PythonFile, ...]

    @property
    def digest(self) -> str:
        return digest([self.text, *(file.source for file in self.files)])


@frozen
class Job:
    task: Task
    library: PackedLibrary
    base: str
    round: int
    timeout: float
    memory: int | None
    min_confidence: float | None = None

    def result(
        self,
        status: Status,
        seconds: float,
        program: Program | None = None,
        reason: str | None = None,
    ) -> Result:
        needed = definitions([] if program is None else [program.term])
        skills = [each for each in needed if isinstance(each, Skill)]
        return Result(
            name=self.task.name,
            status=status,
            program=None if program is None else str(program.expanded()),
            type=None if program is None else str(program.type),
            cost=None if program is None else program.cost,
            confidence=None if program is None else program.confidence,
            reason=reason,
            seconds=round(seconds, 3),
            round=self.round,
            timeout=self.timeout,
            task=digest(self.task),
            library=self.library.digest,
            base=self.base,
            min_confidence=self.min_confidence,
            with_skills=str(program) if skills else None,
            skills={each.name: show_term(each.term, each.scheme.type) for each in skills},
        )


def attempt(job: Job) -> Result:
    from synth.solver.api import solve  # only workers pay for the engine
    from synth.solver.outcome import NotFound

    # The threads of a Dask worker would eat each other's time limits. One that exits is replaced.
    with _SEARCHING, exiting_when_stuck(bool(job.library.files and parent_process())):
        library = _unpack(job.library)
        start = time.monotonic()
        try:
            program = solve(
                list(job.task.examples),
                job.task.type,
                library,
                job.timeout,
                memory=job.memory,
                min_confidence=job.min_confidence,
            )
        except NotFound as error:
            stuck = error.reason == "timeout" and error.detail and not error.nearest
            reason = f"{error.reason}: {error.detail}" if stuck else error.reason
            if error.reason == "slip":
                reason += f": {error.detail.splitlines()[0]}"
            return job.result("unsolved", time.monotonic() - start, reason=reason)
        except InputError as error:
            return job.result("invalid", time.monotonic() - start, reason=error.message)
        return job.result("solved", time.monotonic() - start, program)


def digest(value: object) -> str:
    return sha256(ascii(value).encode()).hexdigest()[:16]


@lru_cache(maxsize=4)
def _unpack(packed: PackedLibrary) -> Library:
    primitives = [each for file in packed.files for each in file.primitives()]
    return Library(read_library(packed.text, "the library", primitives))
