"""What a worker replies to each kind of job."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from attrs import frozen

import synth
from primitives.values import FAIL
from synth.colours import coloured
from synth.enumerator.budget import Stopped
from synth.errors import Failure, InputError
from synth.formats.literals import read_column
from synth.lang.evaluate import evaluate
from synth.lang.parse import parse_term, parse_type
from synth.lang.show import show_value
from synth.lang.types import (
    CHAR,
    DOUBLE,
    STRING,
    Scheme,
    Type,
    is_function,
    parts,
    show_scheme,
    signature,
    variables,
)
from synth.library import Library
from synth.program import Program
from synth.query import Expression, Query, read_query, show_result
from synth.solver.exemplify import Difference, differences
from synth.solver.outcome import NotFound
from synth.spec.spec import Spec
from synth.web.grid import blamed_cell, read_grid, write_cell
from synth.web.jobs import Event, Exemplify, Job, Limits, Search, Try, failure


@frozen
class Answerer:
    library: Library
    limits: Limits

    def reply(self, job: Job) -> Iterator[Event]:
        try:
            match job:
                case Try():
                    yield self._try(job)
                case Exemplify():
                    yield from self._exemplify(job)
                case Search():
                    yield from self._search(job)
        except InputError as error:
            yield failure("input", error.message, **_place(job, error))
        except (NotFound, Stopped) as error:
            yield failure(error.reason, str(error))
        except Failure as error:
            yield failure("undefined", str(error)[-500:])
        else:
            yield {"event": "done"}

    def _read(self, job: Search) -> tuple[Query, dict[int, tuple[Any, ...]]]:
        if job.rows:
            return read_grid(job.rows, self.library)
        if not job.text.strip():
            raise InputError('type a predicate, such as f "abcde" 2 == "de"')
        return read_query(job.text, self.library), {}

    def _search(self, job: Search) -> Iterator[Event]:
        query, blank = self._read(job)
        memory = self.limits.memory // 2  # so that a search stops well before it would be killed
        programs: Iterable[Program]
        if isinstance(query, Spec):
            kind, scheme = "specification", Scheme(query.type)
            seconds = self.limits.seconds
            programs = synth.solutions(query, None, self.library, seconds, memory=memory)
        elif isinstance(query, Expression):
            kind, scheme, programs = "expression", query.scheme, [query.program]
        else:
            kind, scheme = "type", query
            programs = synth.enumerate(show_scheme(scheme), self.library, memory=memory)
        yield {
            "event": "query",
            "kind": kind,
            "type": show_scheme(scheme),
            "parameters": list(map(str, signature(scheme.type)[0])),
            "sample": _sample(query, blank),
        }
        if isinstance(query, Expression) and not is_function(scheme.type):
            yield {"event": "value", "value": show_result(query.program)}
            return
        for program in islice(programs, job.count):
            outputs = {index: program.run(*inputs) for index, inputs in blank.items()}
            blank = {}  # only the best answer fills the grid
            yield {
                "event": "answer",
                "program": coloured(str(program), "haskell"),
                "python": coloured(program.to_python(), "python"),
                "cost": program.cost,
                "fills": {i: write_cell(each) for i, each in outputs.items() if each is not FAIL},
            }

    def _try(self, job: Try) -> Event:
        program = self._program(job.program, parse_type(job.type))
        parameters, _ = signature(program.type)
        if len(job.arguments) != len(parameters):
            raise InputError(f"it takes {len(parameters)} argument(s), not {len(job.arguments)}")
        arguments = map(self._argument, job.arguments, parameters)
        return {"event": "value", "value": show_result(program, *arguments)}

    def _program(self, text: str, type: Type) -> Program:
        return Program(parse_term(text, self.library.names, type)[0], type, 0)

    def _argument(self, text: str, type: Type) -> Any:
        """Text needs no quotes, as in the grid; anything else is an expression."""
        if type in (STRING, CHAR):
            return read_column([text], text=True)[0]
        term, scheme = parse_term(text, self.library.names, None if variables(type) else type)
        if (value := evaluate(term, scheme.type)) is FAIL:
            raise InputError(f"{text} is undefined")
        return value

    def _exemplify(self, job: Exemplify) -> Iterator[Event]:
        spec, blank = self._read(job)
        if not isinstance(spec, Spec):
            raise InputError("only the answers to examples or a predicate can be told apart")
        programs = [self._program(text, spec.type) for text in job.programs]
        like = [*(example.inputs for example in spec.examples), *spec.probes, *blank.values()]
        for difference in differences(programs, like=like, seed=job.seed):
            if "<function>" not in map(show_value, difference.inputs, signature(spec.type)[0]):
                yield _question(job, spec, difference)


def _question(job: Search, spec: Spec, difference: Difference) -> Event:
    """Each output on offer comes with what choosing it adds to the query."""
    _, result = signature(spec.type)
    call = spec.show_call(difference.inputs)
    cells = list(map(write_cell, difference.inputs))
    clause = f"{call} {'~=' if DOUBLE in parts(result) else '=='} "
    choices: dict[str, Event] = {}
    for number, output in enumerate(difference.outputs, 1):
        shown = show_value(output, result)
        adds = {"row": [*cells, write_cell(output)], "clause": clause + shown}
        choice: Event = {"output": shown, "answers": [], "adds": None if output is FAIL else adds}
        choices.setdefault(shown, choice)["answers"].append(number)
    return {
        "event": "difference",
        "call": coloured(call, "haskell"),
        "choices": list(choices.values()),
        "other": {"row": [*cells, ""], "clause": clause},
        "predicate": _open_to_conjunction(job.text, spec),
    }


def _open_to_conjunction(text: str, spec: Spec) -> str:
    """The query as a predicate that `&& clause` can follow."""
    if not text or not re.search(r"\|\||\$|::|->|→|\b(if|let)\b", text):
        return text.rstrip()
    return f"({text.strip()})" if spec.predicate else "\n&& ".join(map(spec.show, spec.examples))


def _sample(query: Query, blank: dict[int, tuple[Any, ...]]) -> list[str]:
    """Arguments to start a try-it box with."""
    if not isinstance(query, Spec):
        return []
    known = [*blank.values(), *(example.inputs for example in query.examples[:1]), *query.probes]
    texts = [
        write_cell(value) if type in (STRING, CHAR) else show_value(value, type)
        for value, type in zip(next(iter(known), ()), signature(query.type)[0], strict=False)
    ]
    return ["" if "<function>" in text else text for text in texts]


def _place(job: Job, error: InputError) -> Event:
    if isinstance(job, Try):
        return {}
    if job.rows:
        return {"cell": blamed_cell(job.rows, error.message)}
    return {"position": error.position if error.text == job.text else None}
