"""Bottom-up enumeration as one would first write it in Python, for `libraries/first_order.lib`.

It shares no code with the enumerator. Its time is the unit in which timings from different machines
are compared, and its counts check the enumerator's.
"""

import random
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import product
from typing import Any

FUNCTIONS: dict[str, Sequence[Callable[..., Any]]] = {
    "Char": [lambda: "-"],
    "Int": [lambda: 1],
    "Int -> Int -> Int": [lambda m, n: m + n, lambda m, n: m - n],
    "String -> Int": [lambda text: len(text)],
    "String -> Char": [lambda text: text[-1]],
    "String -> String": [
        lambda text: text[0] and text[1:],
        lambda text: "".join(sorted(text)),
        lambda text: text[::-1],
    ],
    "Int -> String -> String": [
        lambda n, text: text[: max(n, 0)],
        lambda n, text: text[max(n, 0) :],
    ],
    "Char -> String -> String": [lambda first, rest: first + rest],
    "String -> String -> String": [lambda left, right: left + right],
}
COST, INPUTS = 10, 42

Behaviour = tuple[Any, ...]
"""A value for each input, or None where the program fails."""


def count_behaviours(inputs: Sequence[str], max_cost: int) -> list[int]:
    """For each cost from 1, the new behaviours of type `String -> String` on these inputs."""
    levels: dict[tuple[str, int], list[Behaviour]] = defaultdict(list)
    levels["String", 1].append(tuple(inputs))
    seen = {("String", tuple(inputs))}
    for cost in range(1, max_cost + 1):
        for type, functions in FUNCTIONS.items():
            *parameters, result = type.split(" -> ")
            if result != "String" and cost > max_cost - 2:  # too dear to be an argument
                continue
            for function, costs in product(functions, _shares(cost - 1, len(parameters))):
                for arguments in product(
                    *[levels[key] for key in zip(parameters, costs, strict=True)]
                ):
                    rows = zip(*arguments, strict=True) if arguments else [()] * len(inputs)
                    values = tuple([_attempt(function, row) for row in rows])
                    if (result, values) not in seen and values.count(None) < len(values):
                        seen.add((result, values))
                        levels[result, cost].append(values)
    return [len(levels["String", cost]) for cost in range(1, max_cost + 1)]


def _shares(total: int, count: int) -> Iterator[tuple[int, ...]]:
    return (parts for parts in product(range(1, total + 1), repeat=count) if sum(parts) == total)


def _attempt(function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    try:
        return None if None in arguments else function(*arguments)
    except IndexError:
        return None


def random_inputs(count: int) -> list[str]:
    chance = random.Random(0)
    return ["".join(chance.choices("abcdefghijklmnopqrstuvwxyz-", k=n % 14)) for n in range(count)]


def seconds() -> float:
    """The yardstick: CPU seconds for a fixed job."""
    started = time.process_time()
    count_behaviours(random_inputs(INPUTS), COST)
    return time.process_time() - started
