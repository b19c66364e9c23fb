"""Making words and taking them apart, in compiled code.

Failure is any exception: it costs only a status code.
"""

import sys

from primitives.values import INT_LIMIT
from synth.enumerator.native import layout as at
from synth.enumerator.native.intrinsics import (
    copy_four,
    from_bits,
    inlined,
    invoke_evaluator,
    load,
    load_shared,
    shared,
    store,
    to_bits,
)
from synth.enumerator.native.layout import Binding, Closure, Job, Machine

_LARGEST_DOUBLE = sys.float_info.max


def is_character(word: int) -> bool:
    return word <= -INT_LIMIT


def is_sequence(word: int) -> bool:
    return at.REFERENCE <= word < at.DOUBLE


def is_double(word: int) -> bool:
    return at.DOUBLE <= word < at.CLOSURE


def address(word: int) -> int:
    return word & at.ADDRESS_MASK


def size(word: int) -> int:
    return (word - at.REFERENCE) >> at.ADDRESS_BITS


def sequence(start: int, count: int) -> int:
    return at.REFERENCE + (count << at.ADDRESS_BITS) + start


def allocate(m: Machine, count: int) -> int:
    start = m.top
    if count > at.LONGEST or start + count > m.limit:
        raise MemoryError
    m.top = start + count
    return start


def copy(target: int, source: int, count: int) -> None:
    """It may read and write three words too many, so nothing may yet lie beyond the target."""
    for offset in range(0, count, 4):
        copy_four(target + offset, source + offset)


def tick(m: Machine) -> None:
    m.fuel -= 1
    if m.fuel < 0:
        raise TimeoutError


def afford(m: Machine, ticks: int) -> None:
    if ticks > m.fuel:
        raise TimeoutError


def is_stopped(m: Machine) -> bool:
    return load_shared(m.job + Job.stop) != 0


def poll(m: Machine) -> None:
    """Called before each pass over a list, so that quadratic work can be cut short."""
    if is_stopped(m):
        raise TimeoutError


def defer(m: Machine) -> None:
    """Leave this call of the primitive to Python."""
    m.deferred = 1
    raise NotImplementedError


def integer(m: Machine, number: int) -> int:
    """Python's whole numbers have no limit, and a later step may bring this one back in range."""
    if not -INT_LIMIT < number < INT_LIMIT:
        defer(m)
    return number


def double(m: Machine, number: float) -> int:
    if not abs(number) <= _LARGEST_DOUBLE:
        raise OverflowError
    box = allocate(m, 1)
    store(box, to_bits(number))
    return at.DOUBLE + box


def as_float(word: int) -> float:
    return from_bits(load(address(word))) if word >= at.DOUBLE else float(word)


def as_sequence(m: Machine, word: int) -> int:
    """In Python a character is also a string."""
    if is_sequence(word):
        return word
    if not is_character(word):
        raise TypeError
    start = allocate(m, 1)
    store(start, word)
    return sequence(start, 1)


def as_character(word: int) -> int:
    if word < at.REFERENCE:
        return word
    if size(word) != 1:
        raise TypeError
    return load(address(word))


def truth(word: int) -> bool:
    if word < at.REFERENCE:
        return word != 0
    return as_float(word) != 0 if is_double(word) else size(word) != 0


@shared
def compare_deeply(a: int, b: int) -> int:
    if a < at.REFERENCE and b < at.REFERENCE:
        return (a > b) - (a < b)
    if max(a, b) >= at.DOUBLE:
        x, y = as_float(a), as_float(b)
        return (x > y) - (x < y)
    left = size(a) if a >= at.REFERENCE else 1
    right = size(b) if b >= at.REFERENCE else 1
    for offset in range(min(left, right)):
        p = load(address(a) + offset) if a >= at.REFERENCE else a
        q = load(address(b) + offset) if b >= at.REFERENCE else b
        order = compare_deeply(p, q) if p != q else 0
        if order:
            return order
    return (left > right) - (left < right)


def compare(a: int, b: int) -> int:
    if a < at.REFERENCE and b < at.REFERENCE:
        return (a > b) - (a < b)
    return compare_deeply(a, b)


def equal(a: int, b: int) -> bool:
    if a == b:
        return True
    if (a < at.REFERENCE and b < at.REFERENCE) or (
        is_sequence(a) and is_sequence(b) and size(a) != size(b)
    ):
        return False
    return compare_deeply(a, b) == 0


def bind(m: Machine, environment: Binding, value: int, sort: int) -> Binding:
    """The environment with one more variable, on the stack."""
    binding = Binding(m.frame)
    m.frame += Binding.SIZE
    binding.value, binding.rest, binding.sort = value, environment, sort
    return binding


@inlined
def enter(m: Machine, function: int, arguments: int, count: int) -> int:
    """A closure's value on the `count` words at `arguments`; it may be FAILED."""
    closure, frame = Closure(address(function)), m.frame
    environment = closure.environment
    for position in range(count):
        environment = bind(m, environment, load(arguments + position), closure.sorts[position])
    result = invoke_evaluator(m.evaluator, m, closure.body, environment, closure.stale)
    m.frame = frame
    return result


def push(m: Machine, word: int) -> None:
    store(m.frame, word)
    m.frame += 1


@inlined
def call(m: Machine, function: int, count: int) -> int:
    """A primitive calls its function argument on the last `count` words pushed."""
    poll(m)
    arguments = m.frame - count
    result = enter(m, function, arguments, count)
    m.frame = arguments
    if result == at.FAILED:
        raise ValueError
    return result
