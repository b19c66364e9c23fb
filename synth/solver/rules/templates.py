"""Printing a tree: each constructor has a template, its fields in some order amid constant text.

The outputs then form a system of word equations, whose unknowns are the constants. It is solved by
backtracking along the outputs, the shortest first, so it needs no example of any particular size.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import permutations
from typing import Any, NamedTuple

from primitives import lists, text
from synth.cost.values import literal_cost
from synth.lang.data import constructors_of, recursive_fields
from synth.lang.terms import Lit, Ref, Term, Var, apply
from synth.lang.types import INT, STRING, Type
from synth.solver.derivation import Derivation, Node
from synth.solver.effort import Meter
from synth.solver.rules.calls import Call

LONGEST_CONSTANT = 10
MOST_FIELDS = 4
TRIES_PER_STEP = 40


class _Part(NamedTuple):
    """What is still to be printed: a call, from the `done`th field of its template on."""

    call: Call
    done: int = 0


Choices = Mapping[tuple[int, int], Any]
"""By constructor: the order of its fields at -1, and the constant before the nth of those at n."""


def templates(
    subject: Type, examples: Sequence[tuple[Call, str]], meter: Meter, effort: float
) -> dict[int, Derivation] | None:
    """The body of each branch, if every field is a part, a whole number or a text."""
    shapes = list(zip(constructors_of(subject), recursive_fields(subject), strict=True))
    for constructor, routes in shapes:
        plain = (each for at, each in enumerate(constructor.fields) if at not in routes)
        if (
            any(routes.values())
            or {*plain} - {INT, STRING}
            or len(constructor.fields) > MOST_FIELDS
        ):
            return None
    ordered = sorted(examples, key=lambda each: len(each[1]))
    if any(
        "\0" in str(each) for call, _ in ordered for part in call.walk() for each in part.fields
    ):
        return None  # that character marks the ends of the outputs here
    output = "".join(f"{each}\0" for _, each in ordered)
    start = tuple(part for call, _ in ordered for part in (_Part(call), "\0"))
    stack: list[tuple[tuple[_Part | str, ...], int, Choices]] = [(start, 0, {})]
    for _ in range(int(effort * TRIES_PER_STEP)):
        if not stack:
            break
        meter.spend(1 / TRIES_PER_STEP)
        pending, at, chosen = stack.pop()
        if not pending:
            known = (position for position, place in chosen if place < 0)
            return {position: _body(subject, position, chosen) for position in known}
        stack += reversed([*_steps(subject, output, pending, at, chosen)])
    return None


def _steps(
    subject: Type, output: str, pending: tuple[_Part | str, ...], at: int, chosen: Choices
) -> Iterator[tuple[tuple[_Part | str, ...], int, Choices]]:
    """The ways to go on from offset `at` of the output, the likeliest first."""
    first, rest = pending[0], pending[1:]
    if isinstance(first, str):
        if output.startswith(first, at):
            yield rest, at + len(first), chosen
        return
    call, done = first
    if (order := chosen.get((call.position, -1))) is None:
        for each in permutations(range(len(call.fields))):
            yield pending, at, {**chosen, (call.position, -1): each}
    elif (constant := chosen.get((call.position, done))) is None:
        for size in range(min(LONGEST_CONSTANT, output.index("\0", at) - at) + 1):
            yield pending, at, {**chosen, (call.position, done): output[at : at + size]}
    elif done == len(order):
        yield (constant, *rest), at, chosen
    else:
        parts = dict(zip(recursive_fields(subject)[call.position], call.children, strict=True))
        field = order[done]
        printed = _Part(parts[field]) if field in parts else str(call.fields[field])
        yield (constant, printed, _Part(call, done + 1), *rest), at, chosen


def _body(subject: Type, position: int, chosen: Choices) -> Derivation:
    types, routes = (
        constructors_of(subject)[position].fields,
        [*recursive_fields(subject)[position]],
    )
    count, order = len(types) + len(routes), chosen[position, -1]
    pieces: list[tuple[Term, float]] = []
    for place, field in enumerate([*order, None]):
        if (constant := chosen[position, place]) or not order:
            pieces.append((Lit(constant, STRING), literal_cost(constant)))
        if field in routes:
            pieces.append((Var(len(routes) - 1 - routes.index(field)), 1))
        elif field is not None:
            value = Var(count - 1 - field)
            pieces.append((apply(Ref(text.show), value), 2) if types[field] == INT else (value, 1))
    body, *earlier = (Node.of(*each) for each in reversed(pieces))
    for piece in earlier:
        body = Node.of(Ref(lists.append), 1, piece, body)
    return body
