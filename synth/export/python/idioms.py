# mypy: allow-untyped-defs, allow-untyped-calls, disable-error-code="var-annotated"
# ruff: noqa: B905
"""Python's own ways to say what some primitives do.

A primitive is written in the subset of Python that compiles to machine code, which has no dict,
set or keyword argument. An idiom gives the same value and fails on the same arguments.
"""

import ast
import calendar
import itertools
import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any, NamedTuple

from primitives import (
    bits,
    combinatorics,
    doubles,
    folds,
    integers,
    json,
    lists,
    maps,
    positions,
    searching,
    sets,
    sorting,
    text,
)
from primitives import statistics as averages
from primitives.primitive import Primitive
from synth.lang.data import reachable
from synth.lang.types import STRING, Type


class Use(NamedTuple):
    """One call of a primitive."""

    types: Sequence[Type]
    arguments: Sequence[ast.expr]
    compared: Sequence[Type]
    """All the types within the values that it compares."""
    tagged: bool
    maybe_as_none: bool


_Condition = Callable[[Use], bool]
_IDIOMS: defaultdict[Any, list[tuple[Sequence[_Condition], Any]]] = defaultdict(list)
_HASHABLE = {"Int", "Double", "Char", "Bool", "Ordering", "Ratio", "()"}


def idiom_for(function: Any, use: Use) -> Any:
    """The first idiom for a primitive's function that suits the call; or else the function."""
    suited = (each for tests, each in _IDIOMS.get(function, ()) if all(test(use) for test in tests))
    return next(suited, function)


def idiom(primitive: Primitive, *conditions: _Condition) -> Callable[[Any], Any]:
    def register(function: Any) -> Any:
        _IDIOMS[primitive.function].append((conditions, function))
        return function

    return register


def hashable(use: Use) -> bool:
    return all(each == STRING or each.name in _HASHABLE for each in use.compared)


def has_plain_keys(use: Use) -> bool:
    """The first argument is a map whose keys can be hashed."""
    return hashable(use._replace(compared=reachable(use.types[0].arguments[0])))  # type: ignore[union-attr]


def on_text(use: Use) -> bool:
    return use.types[0] == STRING


def plain(use: Use) -> bool:
    return not use.tagged


def optional(use: Use) -> bool:
    return use.maybe_as_none


def at_least(least: int, position: int) -> _Condition:
    """That argument is a constant, and no less than `least`."""

    def test(use: Use) -> bool:
        value = getattr(use.arguments[position], "value", None)
        return isinstance(value, int) and value >= least

    return test


def is_filled(position: int) -> _Condition:
    """That argument is a constant text, and not empty."""
    return lambda use: (
        isinstance(value := use.arguments[position], ast.Constant) and bool(value.value)
    )


@idiom(integers.from_to)
def from_to(first, last):
    return list(range(first, last + 1))


@idiom(integers.power, at_least(0, 1))
def power(base, exponent):
    return base**exponent


@idiom(integers.gcd)
def gcd(x, y):
    return math.gcd(x, y)


@idiom(integers.lcm)
def lcm(x, y):
    return math.lcm(x, y)


@idiom(integers.div_mod)
def div_mod(x, y):
    return divmod(x, y)


@idiom(integers.product)
def product(xs):
    return math.prod(xs)


@idiom(integers.digits)
def digits(n):
    return [int(c) for c in str(abs(n))]


@idiom(integers.from_bool)
def from_bool(p):
    return int(p)


@idiom(integers.is_leap_year)
def is_leap_year(year):
    return calendar.isleap(year)


@idiom(doubles.natural_power, at_least(0, 1))
def natural_power(x, n):
    return math.pow(x, n)


@idiom(doubles.pi)
def pi():
    return math.pi


@idiom(doubles.radians)
def radians(x):
    return math.radians(x)


@idiom(doubles.degrees)
def degrees(x):
    return math.degrees(x)


@idiom(bits.bit_and)
def bit_and(x, y):
    return x & y


@idiom(bits.bit_or)
def bit_or(x, y):
    return x | y


@idiom(bits.xor)
def xor(x, y):
    return x ^ y


@idiom(bits.complement)
def complement(x):
    return ~x


@idiom(bits.shift_left)
def shift_left(x, n):
    return x << n


@idiom(bits.shift_right)
def shift_right(x, n):
    return x >> n


@idiom(bits.is_bit_set)
def is_bit_set(x, n):
    return x >> n & 1 == 1


@idiom(bits.pop_count)
def pop_count(x):
    return x.bit_count()


@idiom(bits.bit_length)
def bit_length(x):
    return x.bit_length()


@idiom(combinatorics.factorial)
def factorial(n):
    return math.factorial(n)


@idiom(combinatorics.binomial)
def binomial(n, k):
    return math.comb(n, k)


@idiom(combinatorics.isqrt)
def isqrt(n):
    return math.isqrt(n)


@idiom(combinatorics.is_square)
def is_square(n):
    return n >= 0 and math.isqrt(n) ** 2 == n


@idiom(combinatorics.divisors)
def divisors(n):
    small = [d for d in range(1, math.isqrt(n) + 1) if n % d == 0]
    return sorted({*small, *[n // d for d in small]})


@idiom(combinatorics.pairs_with)
def pairs_with(f, xs):
    return [f(x, y) for x, y in itertools.combinations(xs, 2)]


@idiom(combinatorics.combinations)
def combinations(k, xs):
    return [list(chosen) for chosen in itertools.combinations(xs, k)]


@idiom(combinatorics.pairwise)
def pairwise(xs):
    return list(itertools.pairwise(xs))


@idiom(combinatorics.cartesian)
def cartesian(xs, ys):
    return list(itertools.product(xs, ys))


@idiom(averages.median)
def median(xs):
    return statistics.median(xs)


@idiom(averages.mode, hashable)
def mode(xs):
    return statistics.mode(xs)


@idiom(positions.item, at_least(0, 1))
def item(xs, n):
    return xs[n]


@idiom(positions.take_end, at_least(1, 0))
def take_end(n, xs):
    return xs[-n:]


@idiom(positions.drop_end, at_least(1, 0))
def drop_end(n, xs):
    return xs[:-n]


@idiom(positions.stride, at_least(1, 0))
def stride(step, xs):
    return xs[::step]


@idiom(positions.chunks_of, at_least(1, 0))
def chunks_of(size, xs):
    return [xs[i : i + size] for i in range(0, len(xs), size)]


@idiom(lists.intercalate, on_text)
def intercalate(separator, xss):
    return separator.join(xss)


@idiom(lists.zip2)
def zip2(xs, ys):
    return list(zip(xs, ys))


@idiom(lists.zip3)
def zip3(xs, ys, zs):
    return list(zip(xs, ys, zs))


@idiom(folds.zip_with)
def zip_with(f, xs, ys):
    return [f(x, y) for x, y in zip(xs, ys)]


@idiom(folds.zip_with3)
def zip_with3(f, xs, ys, zs):
    return [f(x, y, z) for x, y, z in zip(xs, ys, zs)]


@idiom(folds.foldl)
def foldl(f, start, xs):
    return reduce(lambda result, x: f(result, x), xs, start)


@idiom(folds.foldr)
def foldr(f, start, xs):
    return reduce(lambda result, x: f(x, result), reversed(xs), start)


@idiom(folds.scanl1)
def scanl1(f, xs):
    return list(itertools.accumulate(xs, f))


@idiom(searching.take_while)
def take_while(test, xs):
    return list(itertools.takewhile(test, xs))


@idiom(searching.drop_while)
def drop_while(test, xs):
    return list(itertools.dropwhile(test, xs))


@idiom(searching.count_if)
def count_if(test, xs):
    return sum(1 for x in xs if test(x))


@idiom(searching.find, optional)
def find(test, xs):
    return next((x for x in xs if test(x)), None)


@idiom(searching.is_prefix_of, on_text)
def is_prefix_of(part, xs):
    return xs.startswith(part)


@idiom(searching.is_suffix_of, on_text)
def is_suffix_of(part, xs):
    return xs.endswith(part)


@idiom(searching.is_infix_of, on_text)
def is_infix_of(part, xs):
    return part in xs


@idiom(sorting.sort_on)
def sort_on(key, xs):
    return sorted(xs, key=key)


@idiom(sorting.maximum_on)
def maximum_on(key, xs):
    return max(xs, key=key)


@idiom(sorting.minimum_on)
def minimum_on(key, xs):
    return min(xs, key=key)


@idiom(sorting.group)
def group(xs):
    return [list(run) for _, run in itertools.groupby(xs)]


@idiom(sorting.nub, hashable)
def nub(xs):
    return list(dict.fromkeys(xs))


@idiom(sorting.nub)
def first_of_each(xs):
    return [x for i, x in enumerate(xs) if x not in xs[:i]]


@idiom(sorting.duplicates)
def duplicates(xs):
    return [x for i, x in enumerate(xs) if x in xs[:i]]


@idiom(sorting.is_sorted)
def is_sorted(xs):
    return list(xs) == sorted(xs)


@idiom(sorting.intersect)
def intersect(xs, ys):
    return [x for x in xs if x in ys]


@idiom(text.replace, is_filled(0))
def replace(old, new, text):
    return text.replace(old, new)


@idiom(text.replace_first)
def replace_first(old, new, text):
    return text.replace(old, new, 1)


@idiom(text.text_before, is_filled(0))
def before(marker, text):
    return text.partition(marker)[0]


@idiom(text.text_after, is_filled(0))
def after(marker, text):
    return text.partition(marker)[2]


@idiom(text.before_last, is_filled(0))
def before_last(marker, text):
    return text.rpartition(marker)[0]


@idiom(text.after_last, is_filled(0))
def after_last(marker, text):
    return text.rpartition(marker)[2]


@idiom(text.index_of)
def index_of(part, text):
    return text.index(part)


@idiom(text.pad_left)
def pad_left(width, filler, text):
    return text.rjust(width, filler)


@idiom(text.pad_right)
def pad_right(width, filler, text):
    return text.ljust(width, filler)


@idiom(text.show_bool)
def show_bool(p):
    return str(p)


@idiom(maps.from_list, hashable)
def from_list(pairs):
    return list(dict(pairs).items())


@idiom(maps.counter, hashable)
def counter(xs):
    return list(Counter(xs).items())


@idiom(maps.most_common, hashable)
def most_common(xs):
    return Counter(xs).most_common()


@idiom(maps.keys_of, has_plain_keys)
def keys_of(table):
    return list(dict(table))


@idiom(maps.values_of, has_plain_keys)
def values_of(table):
    return list(dict(table).values())


@idiom(maps.value_at, hashable)
def value_at(table, key):
    return dict(table)[key]


@idiom(maps.maybe_at, hashable, optional)
def maybe_at(table, key):
    return dict(table).get(key)


@idiom(maps.find_with_default, hashable)
def find_with_default(default, key, table):
    return dict(table).get(key, default)


@idiom(maps.member, hashable)
def member(key, table):
    return key in dict(table)


@idiom(maps.insert_key, hashable)
def insert_key(key, value, table):
    return list({**dict(table), key: value}.items())


@idiom(maps.update, hashable)
def update(table, other):
    return list({**dict(table), **dict(other)}.items())


@idiom(maps.map_keys, hashable)
def map_keys(f, table):
    return list({f(key): value for key, value in table}.items())


@idiom(sets.to_set, hashable)
def to_set(xs):
    return sorted(set(xs))


@idiom(sets.set_union, hashable)
def set_union(left, right):
    return sorted(set(left) | set(right))


@idiom(sets.set_intersection, hashable)
def set_intersection(left, right):
    return sorted(set(left) & set(right))


@idiom(sets.set_difference, hashable)
def set_difference(left, right):
    return sorted(set(left) - set(right))


@idiom(sets.symmetric_difference, hashable)
def symmetric_difference(left, right):
    return sorted(set(left) ^ set(right))


@idiom(sets.is_subset_of, hashable)
def is_subset_of(part, whole):
    return set(part) <= set(whole)


@idiom(json.at_key, plain)
def at_key(key, value):
    return {**value}[key]


@idiom(maps.collect, hashable)
def collect(pairs):
    groups = {}
    for key, value in pairs:
        groups.setdefault(key, []).append(value)
    return list(groups.items())


@idiom(maps.group_on, hashable)
def group_on(key, xs):
    return collect([(key(x), x) for x in xs])


@idiom(json.subvalues, plain)
def subvalues(value):
    if isinstance(value, dict):
        return list(value.values())
    return list(value) if isinstance(value, list | tuple) else []


@idiom(json.leaves, plain)
def leaves(value):
    if isinstance(value, dict | list | tuple):
        return [leaf for part in subvalues(value) for leaf in leaves(part)]
    return [value]
