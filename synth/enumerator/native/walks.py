"""Walking over a value in compiled code: hashing it, weighing it and copying it."""

from synth.enumerator.native import layout as at
from synth.enumerator.native.intrinsics import folded_product, inlined, load, multiply_add, store
from synth.enumerator.native.layout import Machine
from synth.enumerator.native.words import address, is_character, is_sequence, sequence, size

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
    if word >= at.DOUBLE or (size(word) and load(address(word)) >= at.REFERENCE):
        return _UNKNOWN
    state, highest = multiply_add(size(word), _GOLDEN, _ODD), 0
    last = address(word) + size(word) - 1
    for place in range(address(word), last + 1, 2):  # two at a time; an odd one counts twice
        left, right = load(place), load(min(place + 1, last))
        state = folded_product(state ^ left, _ODD ^ right)
        highest = max(highest, left, right)
    return state if highest < at.REFERENCE else _UNKNOWN


def slot_in(cache: int, word: int) -> int:
    return cache + 2 * ((word + (word >> at.ADDRESS_BITS)) & (at.WALK_CACHE_SLOTS - 1))


def outlasts_job(m: Machine, word: int) -> bool:
    """Whether what it refers to cannot change while the machine works on its job."""
    return not m <= address(word) < m + Machine.SIZE


def clear_walk_caches(m: Machine) -> None:
    for slot in range(at.WALK_CACHE_SLOTS):
        m.digests[2 * slot] = m.weights[2 * slot] = 0


def deep_digest(m: Machine, word: int, exact: int) -> int:
    if word >= at.CLOSURE:
        return word
    if word >= at.DOUBLE:
        bits = load(address(word))
        return mix(_ODD, bits if exact or bits != _NEGATIVE_ZERO else 0)
    state = mix(_ODD, size(word))
    for offset in range(size(word)):
        part = element = load(address(word) + offset)
        if element >= at.REFERENCE:
            slot, key = slot_in(m.digests, element), -element if exact else element
            part = load(slot + 1)
            if load(slot) != key:
                part = digest(m, element, exact)
                if outlasts_job(m, element):
                    store(slot, key)
                    store(slot + 1, part)
        state = mix(state, part)
    return state


@inlined
def digest(m: Machine, word: int, exact: int) -> int:
    """Equal values have equal digests, wherever they lie. If `exact`, -0.0 differs from 0.0."""
    flat = flat_digest(word)
    return deep_digest(m, word, exact) if flat == _UNKNOWN else flat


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


def weight(m: Machine, word: int, everywhere: bool, most: int, depth: int) -> int:
    """The words that `relocate` would take; counting stops past `most`, or if it is too deep."""
    if not is_moved(m, word, everywhere):
        return 0
    if word >= at.DOUBLE:
        return 1
    total = size(word) if depth < at.DEEPEST else most + 1
    for offset in range(size(word)):
        element = load(address(word) + offset)
        if total <= most and is_moved(m, element, everywhere):
            slot = slot_in(m.weights, element)
            part = load(slot + 1)
            if load(slot) != element or depth + part >= at.DEEPEST:  # it is no deeper than heavy
                part = weight(m, element, everywhere, most - total, depth + 1)
                if total + part <= most and outlasts_job(m, element):
                    store(slot, element)
                    store(slot + 1, part)
            total += part
    return total


def is_moved(m: Machine, word: int, everywhere: bool) -> bool:
    return at.REFERENCE <= word < at.CLOSURE and (everywhere or not outlasts_job(m, word))


def relocate(m: Machine, word: int, everywhere: bool, cursor: int) -> int:
    """Copy a value to the address in `cursor`, and advance that.

    Only its parts within the machine are copied, unless it is those from `everywhere`.
    """
    if not is_moved(m, word, everywhere):
        return word
    count = size(word) if word < at.DOUBLE else 1
    start = load(cursor)
    store(cursor, start + count)
    if word >= at.DOUBLE:
        store(start, load(address(word)))
        return at.DOUBLE + start
    for offset in range(count):
        element = load(address(word) + offset)
        if element >= at.REFERENCE:
            element = relocate(m, element, everywhere, cursor)
        store(start + offset, element)
    return sequence(start, count)


@inlined
def bounded(m: Machine, word: int, may_nest: int) -> int:
    """The value, or FAILED if it is larger than search allows."""
    if is_sequence(word):
        longest = m.max_length
        if size(word) > longest:
            return at.FAILED
        heaviest = at.WEIGHT_PER_LENGTH * longest
        if may_nest and is_nested(word) and weight(m, word, True, heaviest, 0) > heaviest:
            return at.FAILED
    return word
