""" "Which is right?": inputs on which readings of the examples differ, with what each gives."""

import re
from collections.abc import Hashable, Iterator, Sequence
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
    """The table's own rows come before made-up ones, and of those the doubtful come first."""
    asked = set[Hashable]()
    for row, inputs in _rows_to_ask(outcome, programs if may_add_rows else (), seed):
        results = (program.attempt(*inputs) for program in programs)
        given = [None if each is FAIL else outcome.write(each) for each in results]
        own = [] if row is None else [outcome.values[row], *_others(outcome, row)]
        choices = [each for each in dict.fromkeys([*own, *given]) if each is not None]
        # One row settles all those that split the programs in the same way.
        point = repr(inputs) if len(own) > 1 else tuple(map(given.index, given))
        if len(choices) > 1 and point not in asked:
            asked.add(point)
            cells = dict(zip(outcome.columns, map(outcome.write, inputs), strict=True))
            outputs = choices[:MOST_CHOICES]
            yield {"event": "difference", "row": row, "cells": cells, "outputs": outputs}
            if len(asked) == MOST_QUESTIONS:
                return


def _others(outcome: Outcome, row: int) -> list[str]:
    return [*outcome.doubtful.get(row, ()), *outcome.readings.get(row, ())]


def _rows_to_ask(
    outcome: Outcome, programs: Sequence[Program], seed: int
) -> Iterator[tuple[int | None, Inputs]]:
    """A row with no index is made up to tell the `programs` apart."""
    disputed = (row for row in outcome.doubtful if _others(outcome, row))
    for row in chain(disputed, islice(outcome.values, _COMPARED_ROWS)):
        yield row, outcome.unfilled[row]
    own = _known_inputs(outcome.spec)
    for each in differences(programs, like=own, seed=seed):
        if each.inputs not in own:
            yield None, each.inputs


def about_text(text: str, spec: Spec, programs: Sequence[Program], seed: int) -> Iterator[Event]:
    for each in differences(programs, MOST_QUESTIONS, like=_known_inputs(spec), seed=seed):
        if "<function>" not in map(show_value, each.inputs, signature(spec.type)[0]):
            yield about_input(text, spec, programs, each.inputs)


def about_input(text: str, spec: Spec, programs: Sequence[Program], inputs: Inputs) -> Event:
    """Each choice has the numbers of the answers that give it.

    `opening` is the query with a further example, all but its output.
    """
    call, (_, result) = spec.show_call(inputs), signature(spec.type)
    choices: dict[str, Event] = {}
    for number, program in enumerate(programs, 1):
        shown = show_value(output := program.run(*inputs), result)
        choice: Event = {"output": shown, "answers": [], "fails": output is FAIL}
        choices.setdefault(shown, choice)["answers"].append(number)
    equals = "~=" if DOUBLE in parts(result) else "=="
    return {
        "event": "difference",
        "call": coloured(call, "haskell"),
        "choices": list(choices.values()),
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
