"""Constants taken from the examples: for a goal, and for the bank."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from typing import Any

from synth.cost.layouts import LONGEST, spread
from synth.cost.values import literal_cost
from synth.lang.terms import Lit
from synth.lang.types import CHAR, DOUBLE, INT, RATIO, STRING, Scheme, Type
from synth.lang.values import is_small_ratio, term_of
from synth.library import Component, Library
from synth.solver.derivation import Derivation, Node
from synth.solver.goal import Goal, allows, common
from synth.solver.words import texts_in
from synth.spec.spec import Spec

_SMALL_NUMBERS = {-1: 2, 3: 2, 10: 2, 4: 2, 5: 2, 6: 3, 7: 3, 8: 3, 9: 3, 100: 3}
_SAMPLE = 50
_MARK, _GAP, _WORD = re.compile(r"[\W_]"), re.compile(r"[\W_]{2,4}"), re.compile(r"[^\W\d_]+|\d+")
_LETTER = re.compile(r"\w")

# What a literal costs in the bank, and how many of each kind it gets.
_USUAL, _LIKELY, _POSSIBLE = 1, 2, 3
_MARKS_READ, _MARKS_WRITTEN, _GAPS, _WORDS, _EXCHANGED, _MENTIONED = 10, 4, 3, 8, 2, 12


def literal(value: Any, type: Type) -> Derivation:
    is_legal = type not in (INT, RATIO) or is_small_ratio(Fraction(value))
    return Node.of(term_of(value, type), literal_cost(value) if is_legal else math.inf)


def roundings(value: float) -> list[float]:
    """With ever more digits, up to all that `~=` can tell apart."""
    return list(dict.fromkeys(float(f"{value:.{digits}g}") for digits in range(1, 8)))


def constant(goal: Goal) -> Derivation | None:
    """The cheapest literal that meets the goal, if there is one."""
    if goal.type not in (INT, STRING, CHAR, DOUBLE):
        return None
    values = common(list(goal.allowed.values()))
    if values and goal.type == DOUBLE:
        alloweds = goal.allowed.values()
        values += [x for x in roundings(values[0]) if all(allows(each, x) for each in alloweds)]
        values.sort(key=lambda value: len(repr(value)))
    literals = (literal(value, goal.type) for value in values)
    return min(literals, key=lambda each: each.cost, default=None)


def harvest(spec: Spec, library: Library) -> list[Component]:
    """Literals for the bank. Each slows enumeration, so they are few; deduction finds others."""
    costs = {Lit(number, INT): cost for number, cost in _SMALL_NUMBERS.items()}
    examples = spread(spec.examples, _SAMPLE)
    inputs = [_texts(each.inputs) for each in examples]
    outputs = [_texts(each.output) for each in examples]
    for text, cost in _text_literals(inputs, outputs):
        if len(examples) == 1 and len(text) > 1:  # nothing shows that it recurs
            cost = math.ceil(literal_cost(text))
        costs.setdefault(Lit(text, STRING), cost)
        if len(text) == 1:
            costs.setdefault(Lit(text, CHAR), max(cost, _LIKELY))
    if spec.predicate is not None:
        for term in spec.literals[:_MENTIONED]:
            costs.setdefault(term, math.ceil(literal_cost(term.value)))
    held = {component.term: component.cost for component in library.components}
    return [
        Component(term, Scheme(term.type), cost)
        for term, cost in costs.items()
        if cost < held.get(term, math.inf)
    ]


def _texts(value: Any) -> list[str]:
    return [text[:LONGEST] for text in texts_in(value)]


def _spread(pattern: re.Pattern[str], examples: Iterable[Sequence[str]]) -> Counter[str]:
    """In how many examples each match of `pattern` occurs."""
    return Counter(
        token
        for texts in examples
        for token in dict.fromkeys(found for text in texts for found in pattern.findall(text))
    )


def _text_literals(inputs: list[list[str]], outputs: list[list[str]]) -> Iterator[tuple[str, int]]:
    most, twice = len(inputs) / 2, min(2, len(inputs))
    for mark, count in _spread(_MARK, inputs).most_common(_MARKS_READ):
        yield mark, _USUAL if count > most else _LIKELY
    for mark, _ in _spread(_MARK, outputs).most_common(_MARKS_WRITTEN):
        yield mark, _LIKELY
    for side in (inputs, outputs):
        for gap, count in _spread(_GAP, side).most_common(_GAPS):
            if count >= twice:
                yield gap, _LIKELY
    read, written = _spread(_WORD, inputs), _spread(_WORD, outputs)
    for word, count in read.most_common(_WORDS):
        if count >= 2:
            yield word, _LIKELY if len(word) > 1 else _POSSIBLE
    # What only one side holds may be what was replaced, or what replaced it.
    for before, after in ((read, written), (_spread(_LETTER, inputs), _spread(_LETTER, outputs))):
        for one, other in ((before, after), (after, before)):
            own = [token for token, count in one.items() if count >= twice and token not in other]
            if len(own) <= _EXCHANGED:
                yield from ((token, _POSSIBLE) for token in own)
    if any(len(word) > 1 and word[0] == "0" for word in written):
        yield "0", _LIKELY
