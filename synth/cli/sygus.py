"""What `synth solve` and `synth check` do with a SyGuS file."""

from __future__ import annotations

from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from synth.errors import InputError
from synth.files import read_text
from synth.program import Program
from synth.solver.outcome import NotFound

if TYPE_CHECKING:
    from synth.formats import sygus


def problem_from(options: Namespace) -> sygus.Problem | None:
    """The SyGuS problem, if that is what was given."""
    paths = [word for word in options.spec if word.lower().endswith((".sl", ".sy", ".sygus"))]
    if not paths or "->" in paths[0]:
        return None
    if len(options.spec) > 1 or options.type or options.library or options.primitives:
        raise InputError(f"{paths[0]} sets its own examples, type and grammar: give it alone")
    from synth.formats.sygus import load

    return load(paths[0])


def responses(
    problem: sygus.Problem, options: Namespace, settings: dict[str, Any]
) -> Iterator[tuple[str, Program]]:
    """Each answer, with the text to show for it. Raises NotFound, after printing the response."""
    is_standard = problem.version == 2 and not (options.json or options.python)
    try:
        for answer in (
            problem.solutions(**settings) if options.n > 1 else [problem.solve(**settings)]
        ):
            yield (f"(\n{answer}\n)" if is_standard else str(answer)), answer.program
    except NotFound as failure:
        if is_standard:
            print("infeasible" if problem.is_infeasible(failure) else "fail", flush=True)
        raise


def checked(problem: sygus.Problem, given: str) -> tuple[Program, list[str]]:
    """The program in a response, or in a file with one, and its faults of syntax."""
    saved = "(" not in given and Path(given).is_file()
    answer = problem.read_answer(read_text(given) if saved else given)
    where = f"the logic {problem.logic.name}" if problem.logic else "the grammar"
    return answer.program, [] if problem.allows(answer.body) else [f"the program is not in {where}"]
