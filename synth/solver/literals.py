"""Constants taken from the examples, and what they cost."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from primitives.values import INT_LIMIT
from synth.lang.terms import Lit
from synth.lang.types import CHAR, DOUBLE, INT, STRING, Scheme, Type, parts
from synth.library import Component, Library
from synth.solver.derivation import Derivation, Node
from synth.solver.goal import Goal, common
from synth.solver.spec import Spec
from synth.solver.words import texts_in

_SMALL_NUMBERS = {-1: 2, 3: 2, 10: 2, 4: 2, 5: 2, 6: 3, 7: 3, 8: 3, 9: 3, 100: 3}
_SAMPLE, _LONGEST = 50, 500
_MARK, _GAP, _WORD = re.compile(r"[\W_]"), re.compile(r"[\W_]{2,4}"), re.compile(r"[^\W\d_]+|\d+")


def price(value: Any, type: Type) -> float:
    """The description length of a literal, on the scale of the library's costs."""
    if type == INT:
        if abs(value) >= INT_LIMIT:
            return math.inf
        return (2 if value < 0 else 1.5) + math.log10(max(abs(value), 1) + 1)
    if type == DOUBLE:
        return 1.5 + len(f"{value:g}".strip("0.")) * 0.8
    if type == CHAR:
        return 2.5 if value.isalnum() else 1.5
    letters = sum(map(str.isalnum, value))
    return 1 + min(letters, 3) + 0.5 * (len(value) - min(letters, 3))


def literal(value: Any, type: Type) -> Derivation:
    return Node.of(Lit(value, type), price(value, type))


def roundings(value: float) -> list[float]:
    """With ever more digits, up to all that `~=` can tell apart."""
    return list(dict.fromkeys(float(f"{value:.{digits}g}") for digits in range(1, 8)))


def constant(goal: Goal) -> Derivation | None:
    """The cheapest literal that meets the goal, if there is one."""
    if goal.type not in (INT, STRING, CHAR, DOUBLE):
        return None
    values = common(list(goal.allowed.values()))
    if values and goal.type == DOUBLE:
        values = common([roundings(values[0]), *goal.allowed.values()])[:1] or values
    literals = (literal(value, goal.type) for value in values)
    return min(literals, key=lambda each: each.cost, default=None)


def harvest(spec: Spec, library: Library) -> list[Component]:
    """Literals for the bank. Each slows enumeration, so they are few; deduction finds others."""
    costs = {Lit(number, INT): cost for number, cost in _SMALL_NUMBERS.items()}
    examples = spec.examples[:: len(spec.examples) // _SAMPLE + 1]
    if CHAR in parts(spec.type):
        inputs = [_texts(each.inputs) for each in examples]
        outputs = [_texts(each.output) for each in examples]
        for text, cost in _text_literals(inputs, outputs):
            if len(examples) == 1 and len(text) > 1:  # nothing shows that it recurs
                cost = math.ceil(price(text, STRING))
            costs.setdefault(Lit(text, STRING), cost)
            if len(text) == 1:
                costs.setdefault(Lit(text, CHAR), max(cost, 2))
    if spec.predicate is not None:
        for literal in spec.literals[:12]:
            costs.setdefault(literal, math.ceil(price(literal.value, literal.type)))
    held = {component.term: component.cost for component in library.components}
    return [
        Component(literal, Scheme(literal.type), cost)
        for literal, cost in costs.items()
        if cost < held.get(literal, math.inf)
    ]


def _texts(value: Any) -> list[str]:
    return [text[:_LONGEST] for text in texts_in(value)]


def _spread(pattern: re.Pattern[str], examples: Iterable[Sequence[str]]) -> Counter[str]:
    """In how many examples each match of `pattern` occurs."""
    return Counter(
        token
        for texts in examples
        for token in dict.fromkeys(found for text in texts for found in pattern.findall(text))
    )


def _text_literals(inputs: list[list[str]], outputs: list[list[str]]) -> Iterator[tuple[str, int]]:
    most, twice = len(inputs) / 2, min(2, len(inputs))
    for mark, count in _spread(_MARK, inputs).most_common(10):
        yield mark, 1 if count > most else 2
    for mark, _ in _spread(_MARK, outputs).most_common(4):
        yield mark, 2
    for side in (inputs, outputs):
        for gap, count in _spread(_GAP, side).most_common(3):
            if count >= twice:
                yield gap, 2
    read, written = _spread(_WORD, inputs), _spread(_WORD, outputs)
    for word, count in read.most_common(8):
        if count >= 2:
            yield word, 2 if len(word) > 1 else 3
    # What only one side holds may be what was replaced, or what replaced it.
    letter = re.compile(r"\w")
    for before, after in ((read, written), (_spread(letter, inputs), _spread(letter, outputs))):
        for one, other in ((before, after), (after, before)):
            own = [token for token, count in one.items() if count >= twice and token not in other]
            if len(own) <= 2:
                yield from ((token, 3) for token in own)
    if any(len(word) > 1 and word[0] == "0" for word in written):
        yield "0", 2
