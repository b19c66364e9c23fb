"""Python's operators and builtins on words, for lowered primitives to call.

Each takes the machine and words, gives a word, and does what CPython does or raises.
"""

import math

from primitives.values import INT_LIMIT
from synth.enumerator.native import layout as at
from synth.enumerator.native.intrinsics import load, shared, store
from synth.enumerator.native.layout import Machine
from synth.enumerator.native.words import (
    address,
    allocate,
    as_character,
    as_float,
    as_sequence,
    compare,
    copy,
    defer,
    double,
    integer,
    is_character,
    is_double,
    is_sequence,
    sequence,
    size,
)

_SHORT_RUN = 16
_ZERO, _MINUS = at.CHARACTER + ord("0"), at.CHARACTER + ord("-")


def is_number(word: int) -> bool:
    return not (is_character(word) or is_sequence(word))


def join_two(m: Machine, a: int, b: int) -> int:
    left, right = size(a), size(b)
    if left == 0 or right == 0:
        return a if left else b
    if address(a) + left == m.top and left + right <= at.LONGEST:
        start = allocate(m, right) - left  # nothing lies beyond `a`, so it grows in place
    else:
        start = allocate(m, left + right)
        copy(start, address(a), left)
    copy(start + left, address(b), right)
    return sequence(start, left + right)


def are_ints(a: int, b: int) -> bool:
    return -INT_LIMIT < a < INT_LIMIT and b < INT_LIMIT


def add(m: Machine, a: int, b: int) -> int:
    return integer(m, a + b) if are_ints(a, b) else add_others(m, a, b)


@shared
def add_others(m: Machine, a: int, b: int) -> int:
    if is_number(a):
        return double(m, as_float(a) + as_float(b))
    return join_two(m, as_sequence(m, a), as_sequence(m, b))


def subtract(m: Machine, a: int, b: int) -> int:
    return integer(m, a - b) if max(a, b) < at.REFERENCE else subtract_doubles(m, a, b)


@shared
def subtract_doubles(m: Machine, a: int, b: int) -> int:
    return double(m, as_float(a) - as_float(b))


def negate(m: Machine, a: int) -> int:
    return double(m, -as_float(a)) if is_double(a) else subtract(m, 0, a)


def add_to_sum(m: Machine, total: int, a: int) -> int:
    """How `sum` rounds Doubles depends on Python's version."""
    if a >= at.REFERENCE:
        defer(m)
    return integer(m, total + a)


@shared
def multiply(m: Machine, a: int, b: int) -> int:
    if not is_number(b):
        a, b = b, a
    if not is_number(a):
        items = as_sequence(m, a)
        count = size(items)
        times = min(max(b, 0), at.LONGEST + 1) if count else 0
        if count * times > m.max_length:
            raise MemoryError
        start = allocate(m, count * times)
        for turn in range(times):
            copy(start + turn * count, address(items), count)
        return sequence(start, count * times)
    if max(a, b) >= at.REFERENCE:
        return double(m, as_float(a) * as_float(b))
    magnitude = abs(float(a) * float(b))
    if magnitude > 2.5 * INT_LIMIT:  # no Int that is added can bring it back in range
        raise OverflowError
    return integer(m, INT_LIMIT if magnitude > 1.5 * INT_LIMIT else a * b)


def divide(m: Machine, a: int, b: int) -> int:
    return double(m, as_float(a) / as_float(b))


def floor_divide(m: Machine, a: int, b: int) -> int:
    if max(a, b) >= at.REFERENCE:
        defer(m)
    return a // b


def modulo(m: Machine, a: int, b: int) -> int:
    if max(a, b) >= at.REFERENCE:
        defer(m)
    return a % b


def power(m: Machine, base: int, exponent: int) -> int:
    if max(base, exponent) >= at.REFERENCE or exponent < 0:
        return double(m, math.pow(as_float(base), as_float(exponent)))
    result = 1
    # Past 64 factors, only a base of 0, 1 or -1 has not overflowed, and only parity matters.
    for _ in range(min(exponent, 64 + exponent % 2)):
        result = multiply(m, result, base)
    return result


def to_round(word: int) -> float:
    """A Double that rounds to an Int, in whichever direction."""
    if not abs(as_float(word)) < INT_LIMIT:
        raise OverflowError
    return as_float(word)


def abs_(m: Machine, a: int) -> int:
    return double(m, abs(as_float(a))) if is_double(a) else abs(a)


def float_(m: Machine, a: int) -> int:
    if not is_number(a):
        defer(m)
    return double(m, as_float(a))


def round_(m: Machine, a: int) -> int:
    return round(to_round(a)) if is_double(a) else a


def floor_(m: Machine, a: int) -> int:
    return math.floor(to_round(a)) if is_double(a) else a


def ceil_(m: Machine, a: int) -> int:
    return math.ceil(to_round(a)) if is_double(a) else a


def trunc_(m: Machine, a: int) -> int:
    return int(to_round(a)) if is_double(a) else a


def int_(m: Machine, a: int) -> int:
    if is_number(a):
        return trunc_(m, a)
    number = 0
    for position in range(len_(m, a)):
        digit = item(m, a, position) - _ZERO
        if not 0 <= digit <= 9:
            defer(m)
        number = add(m, multiply(m, number, 10), digit)
    if len_(m, a) == 0:
        raise ValueError
    return number


def ord_(m: Machine, character: int) -> int:
    return as_character(character) - at.CHARACTER


def chr_(m: Machine, code: int) -> int:
    if not 0 <= code <= 0x10FFFF:
        raise ValueError
    return at.CHARACTER + code


def str_(m: Machine, number: int) -> int:
    if not -INT_LIMIT < number < INT_LIMIT:
        defer(m)
    end = allocate(m, 20) + 20
    start, rest = end, abs(number)
    while rest or start == end:
        start -= 1
        store(start, _ZERO + rest % 10)
        rest //= 10
    if number < 0:
        start -= 1
        store(start, _MINUS)
    return sequence(start, end - start)


def len_(m: Machine, items: int) -> int:
    if is_sequence(items):
        return size(items)
    if not is_character(items):
        raise TypeError
    return 1


def list_(m: Machine, items: int) -> int:
    return as_sequence(m, items)


def item(m: Machine, items: int, index: int) -> int:
    count = len_(m, items)
    if not -count <= index < count:
        raise IndexError
    if items < at.REFERENCE:
        return items
    return load(address(items) + (index + count if index < 0 else index))


def clamp(index: int, count: int) -> int:
    return max(index + count, 0) if index < 0 else min(index, count)


def cut(m: Machine, items: int, start: int, stop: int) -> int:
    items = as_sequence(m, items)
    start, stop = clamp(start, size(items)), clamp(stop, size(items))
    return sequence(address(items) + start, max(stop - start, 0))


def reversed_(m: Machine, items: int) -> int:
    items = as_sequence(m, items)
    count = size(items)
    start, last = allocate(m, count), address(items) + count - 1
    for offset in range(count):
        store(start + offset, load(last - offset))
    return sequence(start, count)


def append(m: Machine, items: int, room: int, element: int) -> tuple[int, int]:
    """The longer list, and the spare words that only this list may grow into."""
    if room == 0:
        items, room = with_room(m, items)
    store(address(items) + size(items), element)
    return items + (1 << at.ADDRESS_BITS), room - 1


@shared
def with_room(m: Machine, items: int) -> tuple[int, int]:
    """A copy of a list, and the number of spare words after it."""
    count = size(items)
    if count > 2 * m.max_length:  # working lists may join two that are allowed
        raise MemoryError
    start = allocate(m, 2 * count + 8)
    copy(start, address(items), count)
    return sequence(start, count), count + 8


def span(m: Machine, start: int, stop: int, step: int) -> int:
    """The length of a range."""
    return max((stop - start + step - (1 if step > 0 else -1)) // step, 0)


def insertion_sort(start: int, end: int) -> None:
    for place in range(start + 1, end):
        element, slot = load(place), place
        while slot > start and compare(load(slot - 1), element) > 0:
            store(slot, load(slot - 1))
            slot -= 1
        store(slot, element)


def merge(target: int, left: int, middle: int, end: int) -> None:
    right = middle
    for slot in range(target, target + end - left):
        if right == end or (left < middle and compare(load(left), load(right)) <= 0):
            store(slot, load(left))
            left += 1
        else:
            store(slot, load(right))
            right += 1


@shared
def sorted_(m: Machine, items: int) -> int:
    """A merge sort of short runs. It must be stable: 0.0 and -0.0 are equal, yet not the same."""
    items = as_sequence(m, items)
    count, run = size(items), _SHORT_RUN
    start = allocate(m, count)
    copy(start, address(items), count)
    for low in range(0, count, run):
        insertion_sort(start + low, start + min(low + run, count))
    spare = allocate(m, count if count > run else 0)
    while run < count:
        for low in range(0, count, 2 * run):
            middle, end = min(low + run, count), min(low + 2 * run, count)
            merge(spare + low, start + low, start + middle, start + end)
        start, spare, run = spare, start, 2 * run
    return sequence(start, count)
