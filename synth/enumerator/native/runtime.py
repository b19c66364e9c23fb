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
        return integer(a + b)
    return double(m, as_float(a) + as_float(b))


@jit
def subtract(m: int, a: int, b: int) -> int:
    return integer(a - b) if max(a, b) < at.REFERENCE else double(m, as_float(a) - as_float(b))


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
    if abs(float(a) * float(b)) > 1.5 * INT_LIMIT:
        raise OverflowError
    return integer(a * b)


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
    return size(items) if items >= at.REFERENCE else 1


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
def sorted_(m: int, items: int) -> int:
    items = as_sequence(m, items)
    start = allocate(m, size(items))
    copy(start, address(items), size(items))
    gap = size(items)
    while gap > 1:  # Shell's sort, which on short lists is insertion sort
        gap = 1 if gap < 16 else gap * 5 // 11
        for place in range(start + gap, start + size(items)):
            element, slot = load(place), place
            while slot - gap >= start and compare(load(slot - gap), element) > 0:
                store(slot, load(slot - gap))
                slot -= gap
            store(slot, element)
    return sequence(start, size(items))
