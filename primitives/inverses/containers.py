# mypy: allow-untyped-defs, allow-untyped-calls
"""Undoing maps, sets, zips, wide tuples, numerals in a base and rounding."""

from primitives import bits, doubles, lists, maps, records, sets
from primitives.inverse import Calls, Inverse, undo
from primitives.inverses import fits
from primitives.inverses.calls import embedding, zipped
from primitives.inverses.scalars import fields

PLACES = range(1, 7)
"""The decimal places that a result may have been rounded to."""


def has_same_keys(table, output):
    return maps.keys_of(table) == maps.keys_of(output)


def has_same_values(table, output):
    return maps.values_of(table) == maps.values_of(output)


def is_grouped_into(xs, output):
    return sorted(xs) == sorted([x for _, group in output for x in group])


def changed(side):
    """The calls of a function on the keys or on the values, as `side` picks them."""
    return lambda output, table: zipped(side(output), side(table))


def sifted(side):
    return lambda output, table: zipped(embedding(output, table), side(table))


def keys_of_items(output, _):
    return (((x,), [key]) for key, group in output for x in group)


def is_merged_into(table, output):
    return all(key in maps.keys_of(output) for key, _ in table)


def clashes(output, table, other):
    merged, theirs = dict(output), dict(other)
    if merged.keys() != {*theirs, *maps.keys_of(table)}:
        return None
    return (((value, theirs[key]), [merged[key]]) for key, value in table if key in theirs)


def columns(output):
    return [[x for x, _ in output]], [[y for _, y in output]]


def is_base(base, _):
    return base > 1 and base <= 36


def number_written(output, base):
    number = bits.read_radix(base, output)
    return [number] if bits.show_radix(base, number) == output else []


def number_with_digits(output, base):
    number = bits.from_radix(base, output)
    return [number] if bits.to_radix(base, number) == output else []


def is_near(x, output):
    return abs(x - output) <= 0.05


def places(output, x):
    return [count for count in PLACES if round(x, count) == output]


INVERSES = [
    (doubles.round_to, undo(places, {1: is_near})),
    (maps.from_list, undo(lambda output: [list(output)])),
    (maps.map_values, Calls(changed(maps.values_of), {1: has_same_keys})),
    (maps.map_keys, Calls(changed(maps.keys_of), {1: has_same_values})),
    (maps.filter_values, Calls(sifted(maps.values_of), {1: fits.covers})),
    (maps.filter_keys, Calls(sifted(maps.keys_of), {1: fits.covers})),
    (maps.union_with, Calls(clashes, {1: is_merged_into, 2: is_merged_into})),
    (maps.group_on, Calls(keys_of_items, {1: is_grouped_into})),
    (sets.to_set, undo(lambda output: [list(output)])),
    (lists.zip2, Inverse(columns)),
    (records.make_quintuple, Inverse(fields)),
    (records.make_sextuple, Inverse(fields)),
    (records.make_septuple, Inverse(fields)),
    (bits.show_radix, undo(number_written, {0: is_base})),
    (bits.to_radix, undo(number_with_digits, {0: is_base})),
]
