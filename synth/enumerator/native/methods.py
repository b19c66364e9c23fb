"""Python's string and list methods on words. Text beyond ASCII defers where Unicode matters."""

from synth.enumerator.native import layout as at
from synth.enumerator.native.intrinsics import load, shared, store
from synth.enumerator.native.layout import Machine
from synth.enumerator.native.runtime import add, append, clamp, cut, item, join_two, len_
from synth.enumerator.native.words import (
    address,
    allocate,
    as_sequence,
    copy,
    defer,
    equal,
    is_character,
    poll,
    sequence,
    size,
)

_CLASSES = bytes(
    sum(getattr(chr(code), test)() << bit for bit, test in enumerate(at.CHARACTER_CLASSES))
    for code in range(128)
)
_SPACE, _LETTER = map(at.CHARACTER_CLASSES.index, ("isspace", "isalpha"))


def occurs_at(items: int, part: int, position: int) -> bool:
    if position < 0 or position + size(part) > size(items):
        return False
    for offset in range(size(part)):
        if not equal(load(address(items) + position + offset), load(address(part) + offset)):
            return False
    return True


def startswith(m: Machine, text: int, part: int) -> int:
    return int(occurs_at(as_sequence(m, text), as_sequence(m, part), 0))


def endswith(m: Machine, text: int, part: int) -> int:
    text, part = as_sequence(m, text), as_sequence(m, part)
    return int(occurs_at(text, part, size(text) - size(part)))


@shared
def find(m: Machine, text: int, part: int, start: int) -> int:
    text, part = as_sequence(m, text), as_sequence(m, part)
    poll(m)
    first = start if start >= 0 else clamp(start, size(text))
    for position in range(first, size(text) - size(part) + 1):
        if occurs_at(text, part, position):
            return position
    return -1


def rfind(m: Machine, text: int, part: int) -> int:
    text, part = as_sequence(m, text), as_sequence(m, part)
    for position in range(size(text) - size(part), -1, -1):
        if occurs_at(text, part, position):
            return position
    return -1


def sought(m: Machine, items: int, element: int, in_text: int) -> int:
    """What `in`, `index` and `count` look for: in a text a substring, elsewhere one element."""
    if in_text or (len_(m, items) and is_character(item(m, items, 0))):
        return as_sequence(m, element)
    start = allocate(m, 1)
    store(start, element)
    return sequence(start, 1)


def index(m: Machine, items: int, part: int) -> int:
    position = find(m, items, part, 0)
    if position < 0:
        raise ValueError
    return position


def count(m: Machine, items: int, part: int) -> int:
    total, position = 0, find(m, items, part, 0)
    while position >= 0:
        total += 1
        position = find(m, items, part, position + max(size(part), 1))
    return total


@shared
def join(m: Machine, separator: int, pieces: int) -> int:
    separator, pieces = as_sequence(m, separator), as_sequence(m, pieces)
    total = size(separator) * max(size(pieces) - 1, 0)
    for position in range(size(pieces)):
        total += len_(m, load(address(pieces) + position))
    start = end = allocate(m, total)
    for position in range(size(pieces)):
        if position:
            copy(end, address(separator), size(separator))
            end += size(separator)
        piece = as_sequence(m, load(address(pieces) + position))
        copy(end, address(piece), size(piece))
        end += size(piece)
    return sequence(start, total)


def split(m: Machine, text: int, separator: int, most: int) -> int:
    if len_(m, separator) == 0:
        raise ValueError
    pieces, room, start = sequence(0, 0), 0, 0
    while size(pieces) != most:
        end = find(m, text, separator, start)
        if end < 0:
            break
        pieces, room = append(m, pieces, room, cut(m, text, start, end))
        start = end + len_(m, separator)
    return append(m, pieces, room, cut(m, text, start, at.LONGEST))[0]


def replace(m: Machine, text: int, old: int, new: int, most: int) -> int:
    if len_(m, old):
        return join(m, new, split(m, text, old, most))
    text = as_sequence(m, text)
    result = sequence(0, 0)
    gaps = size(text) + 1 if most < 0 else min(most, size(text) + 1)
    for gap in range(gaps):
        result = join_two(m, add(m, result, new), cut(m, text, gap, gap + 1))
    return join_two(m, result, cut(m, text, gaps, at.LONGEST))


def ascii_code(m: Machine, text: int, position: int) -> int:
    character = item(m, text, position)
    if character >= at.CHARACTER + 128:
        defer(m)
    return character - at.CHARACTER


@shared
def all_in_class(m: Machine, text: int, bit: int) -> int:
    for position in range(len_(m, text)):
        if not _CLASSES[ascii_code(m, text, position)] >> bit & 1:
            return 0
    return int(len_(m, text) > 0)


def is_cased(m: Machine, text: int, bit: int) -> int:
    if not is_character(text):
        defer(m)
    return all_in_class(m, text, bit)


def isspace(m: Machine, text: int) -> int:
    return all_in_class(m, text, _SPACE)


@shared
def change_case(m: Machine, text: int, bit: int) -> int:
    """Flip the case of the letters in a class."""
    start = allocate(m, len_(m, text))
    for position in range(len_(m, text)):
        code = ascii_code(m, text, position)
        store(start + position, at.CHARACTER + (code ^ 32 * (_CLASSES[code] >> bit & 1)))
    return load(start) if is_character(text) else sequence(start, size(text))


def capitalize(m: Machine, text: int, every_word: int) -> int:
    start, at_start = allocate(m, len_(m, text)), True
    for position in range(len_(m, text)):
        code = ascii_code(m, text, position)
        is_letter = _CLASSES[code] >> _LETTER & 1
        if is_letter:
            code = code & ~32 if at_start else code | 32
        store(start + position, at.CHARACTER + code)
        at_start = every_word != 0 and not is_letter
    return sequence(start, len_(m, text))


def strip(m: Machine, text: int, left: int, right: int) -> int:
    start, stop = 0, len_(m, text)
    while left and start < stop and isspace(m, item(m, text, start)):
        start += 1
    while right and start < stop and isspace(m, item(m, text, stop - 1)):
        stop -= 1
    return cut(m, text, start, stop)


def split_words(m: Machine, text: int) -> int:
    text = as_sequence(m, text)
    pieces, room, start = sequence(0, 0), 0, 0
    for end in range(size(text) + 1):
        if end == size(text) or isspace(m, load(address(text) + end)):
            if end > start:
                pieces, room = append(m, pieces, room, sequence(address(text) + start, end - start))
            start = end + 1
    return pieces
