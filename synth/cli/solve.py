"""`synth solve`: programs from examples, a predicate or a SyGuS file."""

import json
import sys
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from itertools import islice
from typing import Any

from synth.cli.options import add_confidence_option, add_timeout_option, library_from
from synth.cli.ranges import whole
from synth.cli.specs import EXAMPLES, add_spec_options, spec_from
from synth.cli.sygus import problem_from, responses
from synth.deadlines import exiting_when_stuck
from synth.enumerator.budget import Budget, Stopped
from synth.lang.show import show_value
from synth.lang.types import signature
from synth.program import Program
from synth.solver.api import search_for
from synth.solver.confidence import SURE
from synth.solver.exemplify import differences
from synth.solver.outcome import NotFound
from synth.solver.search import Search
from synth.spec.spec import Spec


def configure(parser: ArgumentParser) -> None:
    parser.epilog = EXAMPLES.format(command="synth solve")
    add_spec_options(parser)
    parser.add_argument("-n", type=whole(1), default=1, help="how many answers (default 1)")
    add_timeout_option(parser, "the search")
    add_confidence_option(parser)
    parser.add_argument("--python", action="store_true", help="print standalone Python")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    parser.add_argument("--guide", metavar="FILE", help="a network from `synth guide`")
    parser.add_argument("--seed", type=int, default=0, help="chooses the test inputs")


def run(options: Namespace) -> int:
    try:
        with exiting_when_stuck(bool(options.primitives)):
            return _run(options)
    except Stopped as stop:
        print(f"not found: {NotFound(stop.reason, stop.detail)}", file=sys.stderr)
        return 1


def _run(options: Namespace) -> int:
    started = time.monotonic()
    spec, answers, search = _search(options)
    if sys.stderr.isatty():  # shows at a glance whether the examples were read as they were meant
        print(f"f :: {spec.type}", file=sys.stderr)
    found: list[tuple[str, Program]] = []
    failure = None
    try:
        for text, program in answers:
            found.append((text, program))
            if not options.json:
                print(_python(program, len(found)) if options.python else text, flush=True)
                if search:
                    print(f"confidence {program.confidence:.2f}", file=sys.stderr)
    except NotFound as error:
        failure = error
    is_unsure = found and (found[0][1].confidence or 0) < SURE
    asked = failure.question if failure else search.question if search and is_unsure else None
    question = spec.show_call(asked) if asked else None
    if options.json:
        report = _report(spec, found, failure, time.monotonic() - started)
        print(json.dumps({**report, "question": question}))
    elif not found:
        print(f"not found: {failure}", file=sys.stderr)
    elif len(found) == 1 and question:
        print(f"to be surer, add an example for {question}", file=sys.stderr)
    else:
        _hint(spec, [program for _, program in found])
    return 0 if found else 1


def _search(options: Namespace) -> tuple[Spec, Iterator[tuple[str, Program]], Search | None]:
    """The answers, each as text and as a program. A SyGuS problem runs searches of its own."""
    settings: dict[str, Any] = {"timeout": options.timeout, "seed": options.seed}
    if options.guide:
        from synth.neural.guide import load

        settings["guide"] = load(options.guide)
    if problem := problem_from(options):
        return problem.spec, islice(responses(problem, options, settings), options.n), None
    library = library_from(options)
    with Budget(options.timeout).enforced():  # reading a predicate runs parts of it
        spec = spec_from(options, library)
    search = search_for(spec, library=library, min_confidence=options.min_confidence, **settings)

    def answers() -> Iterator[tuple[str, Program]]:
        yield from ((str(each), each) for each in (search if options.n > 1 else [search.best()]))

    return spec, islice(answers(), options.n), search


def _python(program: Program, rank: int) -> str:
    source = program.to_python("f" if rank == 1 else f"f{rank}").rstrip()
    return source if rank == 1 else f"\n\n{source}"


def _report(
    spec: Spec, found: list[tuple[str, Program]], failure: NotFound | None, seconds: float
) -> dict[str, Any]:
    answers = [
        {
            "program": text,
            "cost": program.cost,
            "confidence": program.confidence,
            "python": program.to_python(),
        }
        for text, program in found
    ]
    report = {"type": str(spec.type), "answers": answers, "seconds": round(seconds, 3)}
    if failure is not None and not found:
        report["not_found"] = {
            "reason": failure.reason,
            "message": str(failure),
            "nearest": failure.nearest and str(failure.nearest),
            "misses": [example.number for example in failure.misses],
        }
    return report


def _hint(spec: Spec, programs: list[Program]) -> None:
    """Say which further examples would tell the answers apart."""
    parameters, result = signature(spec.type)
    like = [example.inputs for example in spec.examples]
    for difference in differences(programs, like=like) if parameters else ():
        outputs = [show_value(output, result) for output in difference.outputs]
        call = spec.show_call(difference.inputs)
        print(f"they differ on {call}: {' | '.join(outputs)}", file=sys.stderr)
