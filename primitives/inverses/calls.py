# mypy: allow-untyped-defs, allow-untyped-calls
"""Given the list that a higher-order primitive ran along, what its function must have done."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from primitives import doubles, folds, integers, records, searching, sorting
from primitives.inverse import ANYTHING, Calls, Tally, Total
from primitives.inverses import fits
from primitives.values import INT_LIMIT, Just


def zipped(output, *sources):
    if min(map(len, sources)) != len(output):
        return None
    return zip(zip(*sources, strict=False), ([y] for y in output), strict=True)


def indexed(output, xs):
    return zipped(output, range(len(xs)), xs)


def embedding(output: Sequence[Any], xs: Sequence[Any]) -> list[bool]:
    """For each item, whether it is matched when the output is matched as early as it can be."""
    matched, kept = 0, []
    for x in xs:
        kept.append(matched < len(output) and x == output[matched])
        matched += kept[-1]
    return kept


def embeddings(output: Sequence[Any], xs: Sequence[Any]) -> tuple[list[bool], list[bool]]:
    """The earliest and the latest."""
    return embedding(output, xs), embedding(output[::-1], xs[::-1])[::-1]


def filtered(output, xs):
    return zipped(embedding(output, xs), xs)


def filtered_by_index(output, xs):
    """Of equal items, it may be open which were kept."""
    early, late = embeddings(output, xs)
    verdicts = ([one] if one == other else ANYTHING for one, other in zip(early, late, strict=True))
    return zip(enumerate(xs), verdicts, strict=True)


def passing(count, xs):
    """The first `count` items pass, and the next does not."""
    return (((x,), [i < count]) for i, x in enumerate(xs[: count + 1]))


def first_found(output, xs):
    count = xs.index(output.value) if isinstance(output, Just) else len(xs)
    return (((x,), [i == count]) for i, x in enumerate(xs[: count + 1]))


def holds_contents(xs, output):
    return not isinstance(output, Just) or output.value in xs


def in_equal_chunks(output, xs):
    size = len(output) // max(len(xs), 1)
    return chunked(output, xs, [size * i for i in range(len(xs))])


def in_chunks_that_start_with_the_item(output, xs):
    starts = [-1]
    for x in xs:
        start = starts[-1] + 1
        while 0 < start < len(output) and output[start] == output[start - 1] != x:
            start += 1
        starts.append(output.index(x, start))
    return chunked(output, xs, starts[1:]) if starts[1:2] in ([], [0]) else None


def in_chunks_that_end_with_the_item(output, xs):
    """In text, the item may have changed its case."""
    items, haystack = (xs.lower(), output.lower()) if isinstance(output, str) else (xs, output)
    stops = [0]
    for item in items:
        stops.append(haystack.index(item, stops[-1]) + 1)
    return chunked(output, xs, stops[:-1])


def is_no_longer(xs, output):
    return len(xs) <= len(output)


def in_runs(output, xs):
    return zipped(sorting.group(output), xs)


def has_an_item_for_each_run(xs, output):
    return len(xs) == len(sorting.group(output))


def chunked(output, xs, starts):
    chunks = [output[start:stop] for start, stop in pairwise([*starts, len(output)])]
    return zipped(chunks, xs)


def divides_evenly(xs, output):
    return len(output) == 0 if len(xs) == 0 else len(output) % len(xs) == 0


def is_spread_over(xs, output):
    return xs[:1] == output[:1] and fits.covers(output, xs)


def starts_scan(start, output):
    return len(output) > 0 and start == output[0]


def scanned(output, xs):
    return zipped(output[1:], output, xs)


def found_at(output, xs):
    return (((x,), [i in output]) for i, x in enumerate(xs))


def is_indexed_by(xs, output):
    return all(0 <= i < len(xs) for i in output) and sorted(output) == output


def has_same_case(option, output):
    return isinstance(option, Just) == isinstance(output, Just)


def inside_just(output, option):
    return zipped([output.value], [option.value]) if isinstance(option, Just) else []


_SUM = Total(lambda numbers: numbers.sum(axis=0), 0)
INVERSES = [
    (records.fmap, Calls(inside_just, {1: has_same_case})),
    (searching.count_if, Tally(lambda passing, length: passing)),
    (folds.any_is, Tally(lambda passing, length: passing > 0)),
    (folds.all_are, Tally(lambda passing, length: passing == length)),
    (integers.sum_of, _SUM),
    (doubles.sum_of_doubles, _SUM),
    (integers.product, Total(lambda numbers: numbers.prod(axis=0), 1)),
    (sorting.maximum, Total(lambda numbers: numbers.max(axis=0), -INT_LIMIT)),
    (sorting.minimum, Total(lambda numbers: numbers.min(axis=0), INT_LIMIT)),
    (searching.find_indices, Calls(found_at, {1: is_indexed_by})),
    (searching.find, Calls(first_found, {1: holds_contents})),
    (folds.map_list, Calls(zipped, {1: fits.as_long})),
    (folds.imap, Calls(indexed, {1: fits.as_long})),
    (folds.zip_with, Calls(zipped, {1: fits.no_shorter, 2: fits.as_long})),
    (folds.concat_map, Calls(in_equal_chunks, {1: divides_evenly})),
    (folds.concat_map, Calls(in_chunks_that_start_with_the_item, {1: is_spread_over})),
    (folds.concat_map, Calls(in_runs, {1: has_an_item_for_each_run})),
    (folds.concat_map, Calls(in_chunks_that_end_with_the_item, {1: is_no_longer})),
    (folds.scanl1, Calls(lambda output, xs: scanned(output, xs[1:]), {1: fits.same_start})),
    (
        folds.scanl,
        Calls(lambda output, _, xs: scanned(output, xs), {1: starts_scan, 2: fits.one_shorter}),
    ),
    (folds.ifilter, Calls(filtered_by_index, {1: fits.covers})),
    (searching.keep, Calls(filtered, {1: fits.covers})),
    (
        searching.take_while,
        Calls(lambda output, xs: passing(len(output), xs), {1: fits.starts_with}),
    ),
    (
        searching.drop_while,
        Calls(lambda output, xs: passing(len(xs) - len(output), xs), {1: fits.ends_with}),
    ),
]
