""" "Which is right?": inputs on which readings of the examples differ, with what each gives."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

from primitives.values import FAIL
from synth.colours import coloured
from synth.lang.show import show_value
from synth.lang.types import DOUBLE, parts, signature
from synth.program import Program
from synth.query import claims
from synth.solver.exemplify import differences
from synth.spec.spec import Inputs, Spec
from synth.web.filling import Outcome
from synth.web.jobs import Event

MOST_QUESTIONS = 3
MOST_CHOICES = 4
_COMPARED_ROWS = 300


def about_table(
    outcome: Outcome, programs: Sequence[Program], may_add_rows: bool, seed: int = 0
) -> Iterator[Event]:
    """First the doubtful rows, then rows on which the `programs` differ, and last made-up ones."""

    def readings(inputs: Inputs) -> list[str]:
        outputs = (program.run(*inputs) for program in programs)
        return [outcome.write(each) for each in outputs if each is not FAIL]

    def candidates() -> Iterator[tuple[int | None, Inputs, list[str]]]:
        for row in chain(outcome.doubtful, islice(outcome.values, _COMPARED_ROWS)):
            inputs, known = outcome.unfilled[row], outcome.doubtful.get(row, ())
            yield row, inputs, [outcome.values[row], *known, *readings(inputs)]
        if may_add_rows:
            for each in differences(programs, like=_known_inputs(outcome.spec), seed=seed):
                yield None, each.inputs, readings(each.inputs)

    asked = set[str]()
    for row, inputs, outputs in candidates():
        if len(choices := list(dict.fromkeys(outputs))) > 1 and repr(inputs) not in asked:
            asked.add(repr(inputs))
            cells = dict(zip(outcome.columns, map(outcome.write, inputs), strict=True))
            choices = choices[:MOST_CHOICES]
            yield {"event": "difference", "row": row, "cells": cells, "outputs": choices}
            if len(asked) == MOST_QUESTIONS:
                return


def about_text(text: str, spec: Spec, programs: Sequence[Program], seed: int) -> Iterator[Event]:
    """Each output on offer comes with the numbers of the answers that give it."""
    parameters, result = signature(spec.type)
    for each in differences(programs, MOST_QUESTIONS, like=_known_inputs(spec), seed=seed):
        if "<function>" in map(show_value, each.inputs, parameters):
            continue
        choices: dict[str, Event] = {}
        for number, output in enumerate(each.outputs, 1):
            shown = show_value(output, result)
            choice: Event = {"output": shown, "answers": [], "fails": output is FAIL}
            choices.setdefault(shown, choice)["answers"].append(number)
        yield question(text, spec, each.inputs, choices.values())


def question(text: str, spec: Spec, inputs: Inputs, choices: Iterable[Event]) -> Event:
    """`opening` is the query with a further example, all but its output."""
    call = spec.show_call(inputs)
    equals = "~=" if DOUBLE in parts(signature(spec.type)[1]) else "=="
    return {
        "event": "difference",
        "call": coloured(call, "haskell"),
        "choices": list(choices),
        "opening": f"{_open_to_conjunction(text, spec)}\n&& {call} {equals} ",
    }


def _known_inputs(spec: Spec) -> list[tuple[Any, ...]]:
    return [*(example.inputs for example in spec.examples), *spec.probes, *spec.unlabelled]


def _open_to_conjunction(text: str, spec: Spec) -> str:
    """The query as a predicate that `&& clause` can follow."""
    if not re.search(r"\|\||\$|::|->|→|\b(if|let)\b", text):
        return text.rstrip()
    if spec.predicate is None:
        return "\n&& ".join(map(spec.show, spec.examples))
    return "\n&& ".join(f"({claim.strip()})" for claim in claims(text))
