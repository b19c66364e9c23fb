"""Python's operators and builtins on words, for lowered primitives to call.

Each takes the machine and words, gives a word, and does what CPython does or raises.
"""

import numpy as np

from primitives.values import INT_LIMIT
from synth.enumerator.native import layout as at
from synth.enumerator.native.intrinsics import jit, load, store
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


@jit
def is_number(word: int) -> bool:
    return not (is_character(word) or is_sequence(word))


@jit
def join_two(m: int, a: int, b: int) -> int:
    left, right = size(a), size(b)
    if left == 0 or right == 0:
        return a if left else b
    if address(a) + left == load(m + at.TOP) and left + right <= at.LONGEST:
        start = allocate(m, right) - left  # nothing lies beyond `a`, so it grows in place
    else:
        start = allocate(m, left + right)
        copy(start, address(a), left)
    copy(start + left, address(b), right)
    return sequence(start, left + right)


@jit
def add(m: int, a: int, b: int) -> int:
    if not is_number(a):
        return join_two(m, as_sequence(m, a), as_sequence(m, b))
    if max(a, b) < at.REFERENCE:
        return integer(m, a + b)
    return double(m, as_float(a) + as_float(b))


@jit
def subtract(m: int, a: int, b: int) -> int:
    return integer(m, a - b) if max(a, b) < at.REFERENCE else double(m, as_float(a) - as_float(b))


@jit
def negate(m: int, a: int) -> int:
    return double(m, -as_float(a)) if is_double(a) else subtract(m, 0, a)


@jit
def add_to_sum(m: int, total: int, a: int) -> int:
    """How `sum` rounds Doubles depends on Python's version."""
    if a >= at.REFERENCE:
        defer(m)
    return integer(m, total + a)


@jit
def multiply(m: int, a: int, b: int) -> int:
    if not is_number(b):
        a, b = b, a
    if not is_number(a):
        items = as_sequence(m, a)
        count = size(items)
        times = min(max(b, 0), at.LONGEST + 1) if count else 0
        if count * times > load(m + at.MAX_LENGTH):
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


@jit
def divide(m: int, a: int, b: int) -> int:
    return double(m, as_float(a) / as_float(b))


@jit
def floor_divide(m: int, a: int, b: int) -> int:
    return a // b if max(a, b) < at.REFERENCE else double(m, as_float(a) // as_float(b))


@jit
def modulo(m: int, a: int, b: int) -> int:
    return a % b if max(a, b) < at.REFERENCE else double(m, as_float(a) % as_float(b))


@jit
def power(m: int, base: int, exponent: int) -> int:
    if max(base, exponent) >= at.REFERENCE or exponent < 0:
        return double(m, as_float(base) ** as_float(exponent))
    result = 1
    # Past 64 factors, only a base of 0, 1 or -1 has not overflowed, and only parity matters.
    for _ in range(min(exponent, 64 + exponent % 2)):
        result = multiply(m, result, base)
    return result


@jit
def whole(number: float) -> int:
    if not abs(number) < INT_LIMIT:
        raise OverflowError
    return int(number)


@jit
def abs_(m: int, a: int) -> int:
    return double(m, abs(as_float(a))) if is_double(a) else abs(a)


@jit
def float_(m: int, a: int) -> int:
    if not is_number(a):
        defer(m)
    return double(m, as_float(a))


@jit
def round_(m: int, a: int) -> int:
    return whole(np.rint(as_float(a))) if is_double(a) else a


@jit
def floor_(m: int, a: int) -> int:
    return whole(as_float(a) // 1.0) if is_double(a) else a


@jit
def ceil_(m: int, a: int) -> int:
    return -whole(-as_float(a) // 1.0) if is_double(a) else a


@jit
def trunc_(m: int, a: int) -> int:
    return whole(as_float(a)) if is_double(a) else a


@jit
def int_(m: int, a: int) -> int:
    if is_number(a):
        return trunc_(m, a)
    number = 0
    for position in range(len_(m, a)):
        digit = item(m, a, position) - at.CHARACTER - ord("0")
        if not 0 <= digit <= 9:
            defer(m)
        number = add(m, multiply(m, number, 10), digit)
    if len_(m, a) == 0:
        raise ValueError
    return number


@jit
def ord_(m: int, character: int) -> int:
    return as_character(character) - at.CHARACTER


@jit
def chr_(m: int, code: int) -> int:
    if not 0 <= code <= 0x10FFFF:
        raise ValueError
    return at.CHARACTER + code


@jit
def str_(m: int, number: int) -> int:
    if not -INT_LIMIT < number < INT_LIMIT:
        defer(m)
    end = allocate(m, 20) + 20
    start, rest = end, abs(number)
    while rest or start == end:
        start -= 1
        store(start, at.CHARACTER + ord("0") + rest % 10)
        rest //= 10
    if number < 0:
        start -= 1
        store(start, at.CHARACTER + ord("-"))
    return sequence(start, end - start)


@jit
def len_(m: int, items: int) -> int:
    if is_sequence(items):
        return size(items)
    if not is_character(items):
        raise TypeError
    return 1


@jit
def list_(m: int, items: int) -> int:
    return as_sequence(m, items)


@jit
def item(m: int, items: int, index: int) -> int:
    count = len_(m, items)
    if not -count <= index < count:
        raise IndexError
    if items < at.REFERENCE:
        return items
    return load(address(items) + (index + count if index < 0 else index))


@jit
def clamp(index: int, count: int) -> int:
    return max(index + count, 0) if index < 0 else min(index, count)


@jit
def cut(m: int, items: int, start: int, stop: int) -> int:
    items = as_sequence(m, items)
    start, stop = clamp(start, size(items)), clamp(stop, size(items))
    return sequence(address(items) + start, max(stop - start, 0))


@jit
def reversed_(m: int, items: int) -> int:
    items = as_sequence(m, items)
    count = size(items)
    start, last = allocate(m, count), address(items) + count - 1
    for offset in range(count):
        store(start + offset, load(last - offset))
    return sequence(start, count)


@jit
def append(m: int, items: int, room: int, element: int) -> tuple[int, int]:
    """The longer list, and the spare words that only this list may grow into."""
    count = size(items)
    if room == 0:
        if count > 2 * load(m + at.MAX_LENGTH):  # working lists may join two that are allowed
            raise MemoryError
        room = count + 8
        start = allocate(m, count + room)
        copy(start, address(items), count)
        items = sequence(start, count)
    store(address(items) + count, element)
    return items + (1 << at.ADDRESS_BITS), room - 1


@jit
def span(m: int, start: int, stop: int, step: int) -> int:
    """The length of a range."""
    return max((stop - start + step - (1 if step > 0 else -1)) // step, 0)


@jit
def insertion_sort(start: int, end: int) -> None:
    for place in range(start + 1, end):
        element, slot = load(place), place
        while slot > start and compare(load(slot - 1), element) > 0:
            store(slot, load(slot - 1))
            slot -= 1
        store(slot, element)


@jit
def merge(target: int, left: int, middle: int, end: int) -> None:
    right = middle
    for slot in range(target, target + end - left):
        if right == end or (left < middle and compare(load(left), load(right)) <= 0):
            store(slot, load(left))
            left += 1
        else:
            store(slot, load(right))
            right += 1


@jit
def sorted_(m: int, items: int) -> int:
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
