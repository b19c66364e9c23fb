"""What a worker replies to each kind of job."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

from attrs import evolve, frozen

import synth
from synth.colours import coloured
from synth.enumerator.budget import Stopped
from synth.errors import Failure, InputError
from synth.filler.grid import Learner
from synth.filler.rule import Rule
from synth.lang.data import data_types
from synth.lang.declarations import show_data
from synth.lang.parse import parse_term
from synth.lang.types import Scheme, is_function, show_scheme, signature
from synth.library import Library
from synth.program import Program
from synth.query import Expression, Query, read_query, show_result
from synth.solver.outcome import NotFound
from synth.spec.spec import Spec
from synth.web import files, questions
from synth.web.exports import Exports, of_program, of_rule
from synth.web.filling import Filler, Outcome
from synth.web.grid import CellError, Unexplained
from synth.web.jobs import Download, Event, Exemplify, Job, Limits, Open, Search, Try, failure
from synth.web.trial import result_of, sample_of


@frozen
class Answerer:
    library: Library
    cells: Library
    """The library for filling a column."""
    limits: Limits

    def reply(self, job: Job) -> Iterator[Event]:
        try:
            match job:
                case Try():
                    yield {"event": "value", "value": result_of(job, self.library.names)}
                case Exemplify():
                    yield from self._exemplify(job)
                case Search():
                    yield from self._complete(job) if job.is_table else self._search(job)
                case Download():
                    yield files.downloaded(job)
                case Open():
                    yield files.opened(job, self.library)
        except CellError as error:
            yield failure("input", error.message, cells=error.cells)
        except Unexplained as error:
            yield failure(error.reason, error.detail, cells=error.cells, unexplained=True)
        except InputError as error:
            is_typed = isinstance(job, Search) and error.text == job.text
            yield failure("input", error.message, position=error.position if is_typed else None)
        except (NotFound, Stopped) as error:
            yield failure(error.reason, str(error))
        except Failure as error:
            yield failure("undefined", str(error)[-500:])
        else:
            yield {"event": "done"}

    @property
    def _memory(self) -> int:
        """So that a search stops well before it would be killed."""
        return self.limits.memory // 2

    def _read(self, job: Search) -> Query:
        if not job.text.strip():
            raise InputError('type a predicate, such as f "abcde" 2 == "de"')
        return read_query(job.text, self.library)

    def _fill(self, job: Search) -> tuple[Outcome, Event]:
        learner = Learner(self.limits.seconds / 2, self.cells)
        return Filler(learner, self.library, self._memory).fill(job)

    def _solutions(
        self, spec: Spec, library: Library, min_confidence: float | None = None
    ) -> Iterable[Program]:
        seconds, memory = self.limits.seconds, self._memory
        return synth.solutions(
            spec, None, library, seconds, memory=memory, min_confidence=min_confidence
        )

    def _search(self, job: Search) -> Iterator[Event]:
        query = self._read(job)
        if isinstance(query, Spec):
            yield from self._solve(job, query)
        elif isinstance(query, Expression):
            yield _query("expression", query.scheme)
            if is_function(query.scheme.type):
                yield _answer(query.program, of_program(query.program))
            else:
                yield {"event": "value", "value": show_result(query.program)}
        else:
            yield _query("type", query)
            programs = synth.enumerate(show_scheme(query), self.library, memory=self._memory)
            yield from (_answer(each, of_program(each)) for each in islice(programs, job.count))

    def _solve(self, job: Search, spec: Spec) -> Iterator[Event]:
        known = [*(example.inputs for example in spec.examples[:1]), *spec.probes]
        yield _query("specification", Scheme(spec.type), known)
        try:
            for program in islice(self._solutions(spec, self.library), job.count):
                yield _answer(program, of_program(program, spec))
        except NotFound as error:
            if error.reason != "coincidence" or error.nearest is None:
                raise
            # The fit is shown for what it is, with the example that would put it to the test.
            yield _answer(error.nearest, of_program(error.nearest, spec))
            if error.question is not None:
                yield questions.about_input(job.text, spec, [error.nearest], error.question)
            raise NotFound(error.reason, "this fit is likely luck, so add examples") from None

    def _complete(self, job: Search) -> Iterator[Event]:
        """The cells come first, since they are what the user waits for."""
        outcome, filled = self._fill(job)
        spec, rule = outcome.spec, outcome.rule
        known = [*islice(outcome.unfilled.values(), 1), spec.examples[0].inputs]
        titles = list(outcome.columns.values())
        yield _query("specification", Scheme(spec.type), known) | {"titles": titles}
        yield filled
        yield _rule(outcome.program, rule)
        programs = [outcome.program]
        with suppress(NotFound):
            found = self._solutions(spec, self.cells if rule else self.library, min_confidence=0)
            for program in islice((each for each in found if each != programs[0]), job.count - 1):
                programs.append(program)
                yield _rule(program, rule and evolve(rule, program=program))
        yield from questions.about_table(outcome, programs, may_add_rows=not job.file)

    def _exemplify(self, job: Exemplify) -> Iterator[Event]:
        outcome = self._fill(job)[0] if job.is_table else None
        spec = outcome.spec if outcome else self._read(job)
        if not isinstance(spec, Spec):
            raise InputError("only the answers to examples or a predicate can be told apart")
        names = spec.extend(self.library).names
        terms = (parse_term(text, names, spec.type)[0] for text in job.programs)
        programs = [spec.answer(Program(term, spec.type, 0)) for term in terms]
        if outcome:
            return questions.about_table(outcome, programs, not job.file, job.seed)
        return questions.about_text(job.text, spec, programs, job.seed)


def _query(kind: str, scheme: Scheme, known: Sequence[tuple[Any, ...]] = ()) -> Event:
    """The first of the `known` inputs starts each try-it box."""
    parameters, _ = signature(scheme.type)
    return {
        "event": "query",
        "kind": kind,
        "type": show_scheme(scheme),
        "declarations": list(map(show_data, data_types(scheme.type))),
        "parameters": list(map(str, parameters)),
        "sample": list(map(sample_of, known[0] if known else (), parameters)),
    }


def _rule(program: Program, rule: Rule | None) -> Event:
    """An answer to a table."""
    if rule is None:
        return _answer(program, of_program(program))
    return _answer(program, of_rule(rule)) | {"rule": rule.dumps()}


def _answer(program: Program, exports: Exports) -> Event:
    return {
        "event": "answer",
        "program": coloured(str(program), "haskell"),
        "cost": program.cost,
        "confidence": program.confidence,
        "exports": exports,
    }
