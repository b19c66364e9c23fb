# mypy: allow-untyped-defs, allow-untyped-calls
"""Quick tests of whether a guessed argument can lead to an output. They are compiled."""

from collections.abc import Sequence
from typing import Any

from primitives.searching import is_infix_of, is_prefix_of, is_suffix_of


def shared_start(one, other):
    size = 0
    while size < min(len(one), len(other)) and one[size] == other[size]:
        size += 1
    return size


def shared_end(one, other):
    return shared_start(one[::-1], other[::-1])


def starts_with(xs, output):
    return is_prefix_of(output, xs)


def ends_with(xs, output):
    return is_suffix_of(output, xs)


def contains(xs, output):
    return is_infix_of(output, xs)


def inside(xs, output):
    return is_infix_of(xs, output)


def separates(xs, output):
    return len(xs) > 0 and len(xs) < 5 and (len(output) < 2 or is_infix_of(xs, output))


def absent(xs, output):
    return len(xs) > 0 and not is_infix_of(xs, output)


def has_item(xs, output):
    return output in xs


def as_long(xs, output):
    return len(xs) == len(output)


def no_shorter(xs, output):
    return len(xs) >= len(output)


def one_shorter(xs, output):
    return len(xs) + 1 == len(output)


def covers(xs: Sequence[Any], output: Sequence[Any]) -> bool:
    """Whether deleting items from `xs` can leave the output."""
    matched = 0
    for x in xs:
        if matched < len(output) and x == output[matched]:
            matched += 1
    return matched == len(output)


def supplies(xs: Sequence[Any], output: Sequence[Any]) -> bool:
    """Whether the output has only items of `xs`, to judge by its start."""
    return len(xs) >= len(output) and all(y in xs for y in output[:50])


def lacks_one(xs, output):
    return len(xs) + 1 == len(output) and covers(output, xs)


def has_at_most_one_more(xs, output):
    return len(xs) <= len(output) + 1 and covers(xs, output)


def differences(xs, output):
    return len([i for i in range(len(xs)) if xs[i] != output[i]])


def differs_once(xs, output):
    return len(xs) == len(output) and differences(xs, output) <= 1


def differs_twice(xs, output):
    return len(xs) == len(output) and differences(xs, output) <= 2


def is_permutation(xs, output):
    return len(xs) == len(output) and sorted(xs) == sorted(output)


def has_same_members(xs, output):
    return supplies(xs, output) and all(x in output for x in xs[:50])


def is_rotation(xs, output):
    return len(xs) == len(output) and is_infix_of(output, xs + xs)


def repeats_to(xs, output):
    return len(output) == 0 or (len(xs) > 0 and xs * (len(output) // len(xs)) == output)


def same_start(xs, output):
    return len(xs) == len(output) and xs[:1] == output[:1]
