"""Description lengths of values, in nats, where nothing is known of their place in a program."""

import math
from collections import Counter
from collections.abc import Iterable
from fractions import Fraction
from itertools import islice
from typing import Any

NATS_PER_COST = 2
DIGIT, LETTER, MARK = math.log(10), 2.0, 1.0
_BIT = math.log(2)
_MOST_LISTED = 200
"""Of many outputs, or of a long one, the first so many items are evidence enough."""


def nats(value: Any) -> float:
    """What it takes to write the value down. Round numbers and marks take least."""
    if isinstance(value, bool):
        return _BIT
    if isinstance(value, str):
        letters = sum(map(str.isalnum, value))
        return LETTER * letters + MARK * (len(value) - letters)
    if isinstance(value, int):
        return _numeral(str(value))
    if isinstance(value, float):
        return _numeral(f"{value:.6g}")
    if isinstance(value, Fraction):
        return min(_numeral(f"{float(value):.15g}"), sum(map(nats, value.as_integer_ratio())))
    if isinstance(value, list):
        return math.log(1 + len(value)) + sum(map(nats, value[:_MOST_LISTED]))
    if isinstance(value, tuple):
        return sum(map(nats, value))
    return MARK * len(repr(value)) / 2


def _numeral(text: str) -> float:
    significant = len(text.replace(".", "").strip("-0"))
    return DIGIT * significant + _BIT * (1 + len(text) - significant)


def literal_cost(value: Any) -> float:
    """The cost of a literal that no line of the library supplies."""
    return 1 + nats(value) / NATS_PER_COST


def novelty_rate(novel: int, count: int) -> float:
    """The chance that one more value is new, if so many of `count` were: Good-Turing, smoothed."""
    return (novel + 1 / 2) / (count + 1)


def evidence(outputs: Iterable[Any]) -> float:
    """The cost of listing the outputs: what a program must undercut to compress them.

    An output that came before is pointed at, by how often it did, as in a Chinese restaurant
    process. So ten Booleans are about ten bits, however long their labels.
    """
    seen, total = Counter[str](), 0.0
    for count, output in enumerate(islice(outputs, _MOST_LISTED), 1):
        earlier = seen[key := repr(output)]
        total += math.log(count / earlier) if earlier else math.log(count) + nats(output)
        seen[key] += 1
    return total / NATS_PER_COST
