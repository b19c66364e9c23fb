"""Solve, learn from what was solved, and try the rest again."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress

import psutil
from attrs import define, field

from synth.batch.job import Job, PackedLibrary, attempt, digest
from synth.batch.results import Journal, Result
from synth.batch.workers import Workers
from synth.cost.model import MODEL
from synth.errors import InputError
from synth.formats.python import PythonFile
from synth.formats.tasks import Task
from synth.lang.parse import parse_type
from synth.library import Library, parse
from synth.library.file import write_library
from synth.program import Program


def _credible(task: Task) -> float:
    return MODEL.least_confidence(len(task.examples))


@define
class Batch:
    """A run over `tasks`. It repeats nothing that its journal shows to be finished."""

    tasks: Sequence[Task]
    base: Library
    workers: Workers
    timeout: float
    journal: Journal = field(factory=Journal)
    files: tuple[PythonFile, ...] = ()
    """Where the base library's Python primitives come from."""
    min_confidence: float | None = None
    results: dict[Task, Result] = field(factory=dict, init=False)
    """The latest for each task."""

    def waiting(self) -> list[Task]:
        """The tasks that another round might solve."""
        closed = {task for task, got in self.results.items() if got.status in ("solved", "invalid")}
        return [task for task in self.tasks if task not in closed]

    def round(self, number: int, library: Library) -> Iterator[tuple[Task, Result, bool]]:
        """Each waiting task as it finishes, its result, and whether the journal already had it."""
        packed, base = self._pack(library), self._pack(self.base).digest
        share = psutil.virtual_memory().total // (2 * self.workers.jobs)
        memory = None if self.workers.scheduler else share
        jobs = []
        for task in self.waiting():
            job = Job(task, packed, base, number, self.timeout, memory, self.min_confidence)
            if known := self._finished(job):
                self.results[task] = known
                yield task, known, True
            else:
                jobs.append(job)
        for job, answer in self.workers.run(attempt, jobs):
            if isinstance(answer, BaseException):
                answer = job.result("crashed", 0, reason=f"{type(answer).__name__}: {answer}")
            self.journal.add(answer)
            self.results[job.task] = answer
            yield job.task, answer, False

    def solutions(self) -> list[Program]:
        """The credible ones, in the order of the tasks, so that a resumed run learns the same.

        Those over a task's own records are left out: their fields mean nothing to other tasks.
        """
        found = ((task, self.results[task]) for task in self.tasks if task in self.results)
        return [
            parse(f"({it.program}) :: {it.type}", self.base)
            for task, it in found
            if it.program and it.reaches(_credible(task)) and self._knows(it.type)
        ]

    def _knows(self, type: str | None) -> bool:
        with suppress(InputError):
            return bool(parse_type(type or "", self.base.names))
        return False

    def learned(self) -> Library:
        return self.base.learn(self.solutions())

    def _finished(self, job: Job) -> Result | None:
        least = _credible(job.task) if job.min_confidence is None else job.min_confidence
        earlier = [each for each in self.journal.of(digest(job.task)) if each.reaches(least)]
        for result in earlier:
            if result.status == "solved" and result.base == job.base and result.round <= job.round:
                return result
        library = job.library.digest
        for result in earlier:
            same_search = result.library == library and result.timeout >= job.timeout
            same_demand = result.min_confidence == job.min_confidence
            if same_search and same_demand and result.status != "crashed":
                return result
        return None

    def _pack(self, library: Library) -> PackedLibrary:
        return PackedLibrary(write_library(library.components), self.files)
