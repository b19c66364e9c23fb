"""Making words and taking them apart, in compiled code. `m` is the address of the machine.

Failure is any exception: it costs only a status code.
"""

import math

from primitives.values import INT_LIMIT
from synth.enumerator.native import layout as at
from synth.enumerator.native.intrinsics import (
    from_bits,
    invoke,
    jit,
    jit_recursive,
    load,
    load_shared,
    store,
    to_bits,
)


@jit
def is_character(word: int) -> bool:
    return word <= -INT_LIMIT


@jit
def is_sequence(word: int) -> bool:
    return at.REFERENCE <= word < at.DOUBLE


@jit
def is_double(word: int) -> bool:
    return at.DOUBLE <= word < at.CLOSURE


@jit
def address(word: int) -> int:
    return word & at.ADDRESS_MASK


@jit
def size(word: int) -> int:
    return (word - at.REFERENCE) >> at.ADDRESS_BITS


@jit
def sequence(start: int, count: int) -> int:
    return at.REFERENCE + (count << at.ADDRESS_BITS) + start


@jit
def allocate(m: int, count: int) -> int:
    start = load(m + at.TOP)
    if count > at.LONGEST or start + count > load(m + at.LIMIT):
        raise MemoryError
    store(m + at.TOP, start + count)
    return start


@jit
def copy(target: int, source: int, count: int) -> None:
    for offset in range(count):
        store(target + offset, load(source + offset))


@jit
def tick(m: int) -> None:
    if store(m + at.FUEL, load(m + at.FUEL) - 1) < 0:
        raise TimeoutError


@jit
def afford(m: int, ticks: int) -> None:
    if ticks > load(m + at.FUEL):
        raise TimeoutError


@jit
def is_stopped(m: int) -> bool:
    return load_shared(load(m + at.JOB) + at.STOP) != 0


@jit
def poll(m: int) -> None:
    """Called before each pass over a list, so that quadratic work can be cut short."""
    if is_stopped(m):
        raise TimeoutError


@jit
def defer(m: int) -> None:
    """Leave this call of the primitive to Python."""
    store(m + at.DEFERRED, 1)
    raise NotImplementedError


@jit
def integer(m: int, number: int) -> int:
    """Python's whole numbers have no limit, and a later step may bring this one back in range."""
    if not -INT_LIMIT < number < INT_LIMIT:
        defer(m)
    return number


@jit
def double(m: int, number: float) -> int:
    if not math.isfinite(number):
        raise OverflowError
    box = allocate(m, 1)
    store(box, to_bits(number))
    return at.DOUBLE + box


@jit
def as_float(word: int) -> float:
    return from_bits(load(address(word))) if word >= at.DOUBLE else float(word)


@jit
def as_sequence(m: int, word: int) -> int:
    """In Python a character is also a string."""
    if is_sequence(word):
        return word
    if not is_character(word):
        raise TypeError
    start = allocate(m, 1)
    store(start, word)
    return sequence(start, 1)


@jit
def as_character(word: int) -> int:
    if word < at.REFERENCE:
        return word
    if size(word) != 1:
        raise TypeError
    return load(address(word))


@jit
def truth(word: int) -> bool:
    if word < at.REFERENCE:
        return word != 0
    return as_float(word) != 0 if is_double(word) else size(word) != 0


@jit_recursive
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


@jit
def compare(a: int, b: int) -> int:
    if a < at.REFERENCE and b < at.REFERENCE:
        return (a > b) - (a < b)
    return compare_deeply(a, b)


@jit
def equal(a: int, b: int) -> bool:
    if a == b:
        return True
    if (a < at.REFERENCE and b < at.REFERENCE) or (
        is_sequence(a) and is_sequence(b) and size(a) != size(b)
    ):
        return False
    return compare_deeply(a, b) == 0


@jit
def bind(m: int, environment: int, value: int, sort: int) -> int:
    cell = load(m + at.STACK)
    store(m + at.STACK, cell + at.CELL_SIZE)
    store(cell + at.CELL_VALUE, value)
    store(cell + at.CELL_REST, environment)
    store(cell + at.CELL_SORT, sort)
    return cell


@jit
def enter(m: int, closure: int, arguments: int, count: int) -> int:
    """A closure's value on the `count` words at `arguments`; it may be FAILED."""
    record = address(closure)
    entry = load(m + at.STACK)
    store(m + at.STACK, entry + at.CLOSURE_SIZE)
    environment, sorts = load(record + at.ENVIRONMENT), load(record + at.SORTS)
    for position in range(count):
        environment = bind(m, environment, load(arguments + position), load(sorts + position))
    store(entry + at.BODY, load(record + at.BODY))
    store(entry + at.ENVIRONMENT, environment)
    store(entry + at.STALE, load(record + at.STALE))
    result = invoke(load(m + at.EVALUATE), m, entry)
    store(m + at.STACK, entry)
    return result


@jit
def push(m: int, word: int) -> None:
    top = load(m + at.STACK)
    store(top, word)
    store(m + at.STACK, top + 1)


@jit
def call(m: int, closure: int, count: int) -> int:
    """A primitive calls its function argument on the last `count` words pushed."""
    poll(m)
    arguments = load(m + at.STACK) - count
    result = enter(m, closure, arguments, count)
    store(m + at.STACK, arguments)
    if result == at.FAILED:
        raise ValueError
    return result
