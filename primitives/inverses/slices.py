# mypy: allow-untyped-defs, allow-untyped-calls
"""Given the list that an output was cut from, where the cuts may be."""

from primitives import positions, smt
from primitives.inverse import ANYTHING, Inverse, at_least, at_most, undo
from primitives.inverses import fits


def occurrences(part, xs):
    return [i for i in range(len(xs) - len(part) + 1) if xs[i : i + len(part)] == part]


def count_for(count, xs):
    """The numbers that act as `count` does, where too few and too many are clamped."""
    if len(xs) == 0:
        return ANYTHING
    return at_most(0) if count == 0 else at_least(count) if count == len(xs) else [count]


def kept(output, xs):
    return count_for(len(output), xs)


def dropped(output, xs):
    return count_for(len(xs) - len(output), xs)


def start_and_stop(output, xs):
    if len(output) == 0:
        return at_least(len(xs)), ANYTHING
    start = occurrences(output, xs)[0]
    return count_for(start, xs), count_for(start + len(output), xs)


def start_and_length(output, text):
    starts = occurrences(output, text)
    if len(output) == 0:
        return ANYTHING, at_most(0)
    if starts == [len(text) - len(output)]:
        return starts, at_least(len(output))
    return starts, [len(output)]


def start_of_rest(output, text):
    start = len(text) - len(output)
    return ([start], at_least(len(output))) if output else (at_least(start), ANYTHING)


def place_of_char(output, text):
    if output == "":
        return [-1, len(text)]
    return occurrences(output, text) if len(output) == 1 else []


def turns(output, xs):
    if len(xs) == 0:
        return ANYTHING
    starts = occurrences(output, xs + xs[:-1])
    return [start + laps * len(xs) for start in starts for laps in range(-5, 6)]


def steps(output, xs):
    if len(output) < 2:
        return at_least(max(len(xs), 1)) if len(output) == min(len(xs), 1) else []
    return [step for step in range(1, 10) if xs[::step] == output]


def is_thinned_to(xs, output):
    return xs[:1] == output[:1] and fits.covers(xs, output)


INVERSES = [
    (positions.take, undo(kept, {1: fits.starts_with})),
    (positions.drop, undo(dropped, {1: fits.ends_with})),
    (positions.take_end, undo(kept, {1: fits.ends_with})),
    (positions.drop_end, undo(dropped, {1: fits.starts_with})),
    (positions.between, Inverse(start_and_stop, {2: fits.contains})),
    (positions.item, undo(lambda x, xs: occurrences([x], list(xs)), {0: fits.has_item})),
    (positions.rotate, undo(turns, {1: fits.is_rotation})),
    (positions.stride, undo(steps, {1: is_thinned_to})),
    (smt.str_substr, Inverse(start_and_length, {0: fits.contains})),
    (smt.str_substr, Inverse(start_of_rest, {0: fits.ends_with})),
    (smt.str_at, undo(place_of_char, {0: fits.contains})),
]
