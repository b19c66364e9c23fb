"""Walking over a value in compiled code: hashing it, weighing it and copying it."""

from synth.enumerator.native import layout as at
from synth.enumerator.native.intrinsics import folded_product, inlined, load, multiply_add, store
from synth.enumerator.native.layout import Machine
from synth.enumerator.native.words import address, copy, is_character, is_sequence, sequence, size

_UNKNOWN = at.FAILED + 2  # no value is this low
_ODD = 0x6545F4914F6CDD1D
_GOLDEN = 0x1E3779B97F4A7C15
_NEGATIVE_ZERO = -(2**63)


def mix(state: int, word: int) -> int:
    return folded_product(multiply_add(state, _GOLDEN, word) ^ _ODD, _ODD)


@inlined
def flat_digest(word: int) -> int:
    """Of a scalar, or of a sequence of them, which is the hot case; else _UNKNOWN."""
    if word < at.REFERENCE:
        return word
    if word >= at.DOUBLE:
        return _UNKNOWN
    state, highest = multiply_add(size(word), _GOLDEN, _ODD), 0
    for offset in range(size(word)):
        element = load(address(word) + offset)
        state = folded_product(state ^ element, _ODD)
        highest = max(highest, element)
    return state if highest < at.REFERENCE else _UNKNOWN


def deep_digest(word: int, exact: int) -> int:
    if word >= at.CLOSURE:
        return word
    if word >= at.DOUBLE:
        bits = load(address(word))
        return mix(_ODD, bits if exact or bits != _NEGATIVE_ZERO else 0)
    state = mix(_ODD, size(word))
    for offset in range(size(word)):
        element = load(address(word) + offset)
        flat = flat_digest(element)
        state = mix(state, deep_digest(element, exact) if flat == _UNKNOWN else flat)
    return state


@inlined
def digest(word: int, exact: int) -> int:
    """Equal values have equal digests, wherever they lie. If `exact`, -0.0 differs from 0.0."""
    flat = flat_digest(word)
    return deep_digest(word, exact) if flat == _UNKNOWN else flat


def is_flat(items: int) -> bool:
    highest = 0
    for offset in range(size(items)):
        highest = max(highest, load(address(items) + offset))
    return highest < at.REFERENCE


def is_nested(items: int) -> bool:
    """A list's items are all alike, but a tuple's or a constructor's are not."""
    first = load(address(items)) if size(items) else at.CHARACTER
    if first >= at.REFERENCE:
        return True
    return not is_character(first) and size(items) <= at.MAX_ARITY + 1 and not is_flat(items)


def weight(word: int, low: int, high: int, most: int, depth: int) -> int:
    """The words that `relocate` would take; counting stops past `most`, or if it is too deep."""
    if word < at.REFERENCE or word >= at.CLOSURE or not low <= address(word) < high:
        return 0
    if word >= at.DOUBLE:
        return 1
    total = size(word) if depth < at.DEEPEST else most + 1
    for offset in range(size(word)):
        element = load(address(word) + offset)
        if element >= at.REFERENCE and total <= most and low <= address(element) < high:
            flat = element < at.DOUBLE and is_flat(element)
            total += size(element) if flat else weight(element, low, high, most - total, depth + 1)
    return total


def relocate(word: int, cursor: int, low: int, high: int) -> int:
    """Copy what lies between `low` and `high` to the address in `cursor`, and advance that."""
    if word < at.REFERENCE or word >= at.CLOSURE or not low <= address(word) < high:
        return word
    count = size(word) if word < at.DOUBLE else 1
    start = load(cursor)
    store(cursor, start + count)
    if word >= at.DOUBLE:
        copy(start, address(word), 1)
        return at.DOUBLE + start
    for offset in range(count):
        element = load(address(word) + offset)
        if element >= at.REFERENCE:
            element = relocate(element, cursor, low, high)
        store(start + offset, element)
    return sequence(start, count)


@inlined
def bounded(m: Machine, word: int) -> int:
    """The value, or FAILED if it is larger than search allows."""
    if is_sequence(word):
        longest = m.max_length
        if size(word) > longest:
            return at.FAILED
        heaviest = at.WEIGHT_PER_LENGTH * longest
        if is_nested(word) and weight(word, 0, at.ADDRESS_MASK, heaviest, 0) > heaviest:
            return at.FAILED
    return word
