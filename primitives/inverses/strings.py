# mypy: allow-untyped-defs, allow-untyped-calls
"""Undoing joins, replacements, changes of case, padding and numerals."""

import re

from primitives import chars, lists, smt, text
from primitives.inverse import ANYTHING, Inverse, at_most, undo
from primitives.inverses import fits
from primitives.inverses.edits import gaps
from primitives.inverses.slices import occurrences


def undo_by_trying(primitive, guesses, given={}):  # noqa: B006
    """The inverse that keeps those of `guesses(output, ...)` which do give the output."""
    unknown = next(position for position in range(len(given) + 1) if position not in given)

    def preimages(output, *known):
        return [
            guess
            for guess in dict.fromkeys(guesses(output, *known))
            if primitive(*known[:unknown], guess, *known[unknown:]) == output
        ]

    return primitive, undo(preimages, given)


def spellings(output):
    return [output.lower(), output.upper(), output.title(), output.capitalize()]


def unreplaced_once(output, old, new):
    restored = [output[:i] + old + output[i + len(new) :] for i in occurrences(new, output)[:40]]
    return [output, *restored]


def unreplaced(output, old, new):
    return [output.replace(new, old)] if new else unreplaced_once(output, old, new)


def deletions(output, source):
    """What must be replaced by nothing, if the output is the source less one stretch."""
    size = len(source) - len(output)
    if size == 0:
        return ANYTHING, ANYTHING
    return [source[i : i + size] for i in gaps(source, output)[:20]], [""]


def resembles(source, output):
    shared = fits.shared_start(source, output) + fits.shared_end(source, output)
    return 2 * shared >= max(len(source), len(output))


def changed_words(output, source):
    """The whole words in which they differ, with the mark before them."""
    if source == output:
        return ANYTHING, ANYTHING
    start = fits.shared_start(source, output)
    end = fits.shared_end(source[start:], output[start:])
    while start and source[start - 1].isalnum():
        start -= 1
    while end and source[-end].isalnum():
        end -= 1
    start -= start > 0
    old, new = source[start : len(source) - end], output[start : len(output) - end]
    return ([old], [new]) if old and source.count(old) == 1 else None


def replacement(output, old, source):
    count = source.count(old) if old else 0
    if count == 0:
        return ANYTHING if output == source else []
    start = source.index(old)
    new = output[start : start + len(old) + (len(output) - len(source)) // count]
    return [new] if source.replace(old, new) == output else []


def differs_in_a_mark(source, output):
    """Whether the output is the source with one mark replaced by something short."""
    at = fits.shared_start(source, output)
    if at == len(source):
        return at == len(output)
    old = source[at : at + 1]
    size = 1 + (len(output) - len(source)) // source.count(old)
    if old.isalnum() or size < 0 or size > 4 or source.count(old) == len(source):
        return False
    return source.replace(old, output[at : at + size]) == output


def changed_mark(output, source):
    if source == output:
        return ANYTHING, ANYTHING
    old = source[fits.shared_start(source, output)]
    return [old], replacement(output, old, source)


def search_starts(found, source, part):
    """Where a search for `part` may start, to end at `found`."""
    if found < 0:
        return range(source.rfind(part) + 1, len(source) + 2) if found == -1 else []
    if not part or not source.startswith(part, found):
        return []
    return range(source.rfind(part, 0, found + len(part) - 1) + 1, found + 1)


def reaches(source, found):
    return len(source) > found


def is_marker(part, found):
    return len(part) > 0 and len(part) < 4


def is_filler(filler, output):
    return filler <= "0"


def unpadded(output, filler):
    bare = output.lstrip(filler)
    if bare == output:
        return at_most(len(output)), [output]
    return [len(output)], [bare, filler + bare, output]


def split(output, separator):
    if not isinstance(output, str):
        return []
    return [output.split(separator)] if output else [[], [""]]


def markers_before(output, source):
    """What ends where the output starts: a mark or a few, or the word before them too."""
    front = source[: len(source) - len(output)]
    return [front[-size:] for size in (1, 2, 3) if front] + re.findall(r"\w+\W*\Z", front[-20:])


def markers_after(output, source):
    return [each[::-1] for each in markers_before(output[::-1], source[::-1])]


def numerals(number):
    return [str(number), f"{number:02}", f"{number:03}"]


INVERSES = [
    (text.unwords, undo(lambda output: split(output, " "))),
    (text.unlines, undo(lambda output: [text.lines(output)] if output[-1:] in "\n" else [])),
    (lists.intercalate, undo(split, {0: fits.separates})),
    (text.pad_left, Inverse(unpadded, {1: is_filler})),
    (text.replace, undo(replacement, {0: fits.absent, 2: None})),
    (smt.str_replace, Inverse(deletions, {0: fits.covers})),
    (smt.str_replace, Inverse(changed_words, {0: resembles})),
    (text.replace, Inverse(changed_words, {2: resembles})),
    (text.replace, Inverse(changed_mark, {2: differs_in_a_mark})),
    (smt.str_index_of, undo(search_starts, {0: reaches, 1: is_marker})),
    undo_by_trying(text.replace, unreplaced, {0: fits.absent, 1: fits.inside}),
    undo_by_trying(smt.str_replace_all, unreplaced, {1: fits.absent, 2: fits.inside}),
    undo_by_trying(text.replace_first, unreplaced_once, {0: None, 1: fits.inside}),
    undo_by_trying(smt.str_replace, unreplaced_once, {1: None, 2: fits.inside}),
    undo_by_trying(text.text_before, markers_after, {1: fits.starts_with}),
    undo_by_trying(text.before_last, markers_after, {1: fits.starts_with}),
    undo_by_trying(text.text_after, markers_before, {1: fits.ends_with}),
    undo_by_trying(text.after_last, markers_before, {1: fits.ends_with}),
    *(undo_by_trying(case, spellings) for case in (text.upper, text.lower)),
    *(undo_by_trying(case, spellings) for case in (text.capitalize, text.title)),
    *(undo_by_trying(case, spellings) for case in (chars.to_upper, chars.to_lower)),
    *(
        undo_by_trying(shown, lambda output: [int(output)])
        for shown in (text.show, smt.str_from_int)
    ),
    *(undo_by_trying(reader, numerals) for reader in (text.read, smt.str_to_int)),
    undo_by_trying(text.show_double, lambda output: [float(output)]),
    undo_by_trying(chars.code_of, lambda code: [chr(code)]),
    undo_by_trying(chars.char_of, lambda char: [ord(char)]),
]
