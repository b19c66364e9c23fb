"""What the guide sees of a task: how often each of a fixed list of properties holds.

Every value is flattened to a list of numbers, so that one list of properties serves all types.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

MAX_EXAMPLES = 16
_MAX_ATOMS = 200

Atoms = list[Any]
Example = tuple[Sequence[Any], Any]
"""The arguments, and the output."""


def clues(examples: Sequence[Example]) -> NDArray[np.float16]:
    """For each property, whether it always holds, whether it ever does, and how often."""
    rows, pairs = [], []
    for arguments, output in examples[:MAX_EXAMPLES]:
        # The first sequence is usually what a task transforms, and the rest are its parameters.
        ranked = sorted(arguments, key=lambda value: not isinstance(value, list | str))
        source, parameter = (_atoms(ranked[at : at + 1]) for at in range(2))
        result = _atoms(output)
        pairs.append((source, result))
        rows.append(
            [
                *_alone(source),
                *_alone(result),
                *_as_sequences(source, result),
                *_as_numbers(source, result),
                *_as_text(source, result),
                *_with_parameter(source, parameter, result),
            ]
        )
    table = np.array(rows, bool)
    summary = [table.all(0), table.any(0), table.mean(0), [*_across(pairs)], [1 / len(rows)]]
    return np.concatenate(summary).astype(np.float16)


def _atoms(value: Any) -> Atoms:
    match value:
        case str():
            return list(map(ord, value[:_MAX_ATOMS]))
        case list() | tuple():
            return [atom for part in value[:_MAX_ATOMS] for atom in _atoms(part)][:_MAX_ATOMS]
        case int() | float() | Fraction():
            return [value]
    return _atoms(value.value) if hasattr(value, "value") else []


def _alone(xs: Atoms) -> Iterator[bool]:
    yield from (not xs, len(xs) == 1, len(xs) % 2 == 0, len(xs) > 20)
    yield from (xs == sorted(xs), xs == sorted(xs, reverse=True), xs == xs[::-1])
    yield from (len(set(xs)) == len(xs), len(set(xs)) <= 1, set(xs) <= {0, 1}, 0 in xs)
    yield from (min(xs, default=0) < 0, max(xs, default=0) <= 0, max(xs, default=0) > 200)
    yield from (not any(x % 2 for x in xs), all(x % 2 for x in xs), not any(x % 3 for x in xs))
    yield len({b - a for a, b in pairwise(xs)}) <= 1


def _as_sequences(xs: Atoms, ys: Atoms) -> Iterator[bool]:
    yield from (len(ys) - len(xs) == change for change in range(-2, 3))
    yield from (len(ys) < len(xs), len(ys) > len(xs), len(ys) % max(1, len(xs)) == 0)
    yield from (len(ys) == 2 * len(xs), abs(2 * len(ys) - len(xs)) <= 1, len(ys) in xs)
    yield from (xs == ys, xs == ys[::-1], xs[:1] == ys[:1], xs[-1:] == ys[-1:])
    yield from (xs[:1] == ys[-1:], xs[-1:] == ys[:1], _inside(ys, xs + xs))
    for part, whole in (xs, ys), (ys, xs):
        yield from (whole[: len(part)] == part, whole[::-1][: len(part)] == part[::-1])
        yield from (_inside(part, whole), _scattered(part, whole), _scattered(part[::-1], whole))
        yield from (set(part) <= set(whole), Counter(part) <= Counter(whole))
        yield len(set(part) - set(whole)) == 1
    yield sum(x != y for x, y in zip(xs, ys, strict=False)) == 1


def _as_numbers(xs: Atoms, ys: Atoms) -> Iterator[bool]:
    pairs = list(zip(xs, ys, strict=False))
    yield from (all(y >= x for x, y in pairs), all(y <= x for x, y in pairs))
    yield from (all(y % x == 0 for x, y in pairs if x), all(x % y == 0 for x, y in pairs if y))
    yield from (len({y - x for x, y in pairs}) <= 1, len({y + x for x, y in pairs}) <= 1)
    yield from (len({y / x for x, y in pairs if x}) <= 1, all((x - y) % 2 == 0 for x, y in pairs))
    yield from (len(set(pairs)) == len(dict(pairs)), all(a <= b for (_, a), (_, b) in _up(pairs)))
    yield len({b - a for a, b in pairwise(y - x for x, y in pairs)}) <= 1
    least, most = min(xs, default=0), max(xs, default=0)
    for summary in len(xs), sum(xs), least, most:
        yield from (summary in ys, all(y <= summary for y in ys))
    yield from (all(y >= least for y in ys), sum(xs) == sum(ys))


def _as_text(xs: Atoms, ys: Atoms) -> Iterator[bool]:
    before, after = ("".join(chr(int(c)) for c in codes if 0 <= c < 0xD800) for codes in (xs, ys))
    for kind in str.isupper, str.islower, str.isdigit, str.isspace, str.isalnum:
        had, has = sum(map(kind, before)), sum(map(kind, after))
        yield from (has == 0, has == len(after), has > had, has < had, had in ys)
    yield from (before.lower() == after.lower(), set(after.lower()) <= set(before.lower()))
    yield from (after in before.split(), set(after.split()) <= set(before.split()))


def _with_parameter(xs: Atoms, parameter: Atoms, ys: Atoms) -> Iterator[bool]:
    yield from (_inside(parameter, ys), _inside(parameter, xs), set(ys) <= {*xs, *parameter})
    yield from ([len(ys)] == parameter, [len(xs) - len(ys)] == parameter)
    yield from (len(ys) == len(xs) + len(parameter), len(ys) == min(len(xs), len(parameter)))


def _across(examples: list[tuple[Atoms, Atoms]]) -> Iterator[bool]:
    """Properties of all the examples together."""
    pairs = {pair for xs, ys in examples for pair in zip(xs, ys, strict=False)}
    yield len(pairs) == len(dict(pairs))
    yield from (len({y - x for x, y in pairs}) <= 1, len({y / x for x, y in pairs if x}) <= 1)
    yield all(a <= b for (_, a), (_, b) in _up(list(pairs)))
    kept = {y for _, ys in examples for y in ys}
    lost = {x for xs, ys in examples for x in xs if x not in ys}
    gained = {y for xs, ys in examples for y in ys if y not in xs}
    yield from (kept.isdisjoint(lost), len(lost) == 1, len(gained) == 1)
    yield from (len(kept) <= bound for bound in (1, 2, 3, 5))
    yield from (min(kept, default=0) > max(lost, default=0), max(kept | {0}) < min(lost, default=0))
    yield len({len(ys) for _, ys in examples}) == 1
    yield len({len(ys) - len(xs) for xs, ys in examples}) == 1
    yield len({(len(xs), len(ys)) for xs, ys in examples}) == len({len(xs) for xs, _ in examples})
    for end in 1, -1:
        yield len({tuple(ys[::end][:1]) for _, ys in examples}) == 1
        yield any(all(xs[::end][at : at + 1] == ys[:1] for xs, ys in examples) for at in range(8))
    yes = [set(xs) for xs, ys in examples if any(ys)]
    no = {x for xs, ys in examples if not any(ys) for x in xs}
    yield from (all(xs - no for xs in yes), bool(yes and set.intersection(*yes) - no))


def _up(pairs: list[tuple[Any, Any]]) -> Iterator[tuple[Any, Any]]:
    return pairwise(sorted(pairs))


def _inside(part: Atoms, whole: Atoms) -> bool:
    return any(whole[at : at + len(part)] == part for at in range(len(whole) - len(part) + 1))


def _scattered(part: Atoms, whole: Atoms) -> bool:
    rest = iter(whole)
    return all(atom in rest for atom in part)


SIZE = len(clues([((), ())]))
