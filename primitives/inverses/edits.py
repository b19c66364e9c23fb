# mypy: allow-untyped-defs, allow-untyped-calls
"""Taking apart lists that were built, edited or rearranged."""

from itertools import pairwise

from primitives import lists, positions, searching
from primitives.inverse import ANYTHING, Except, Inverse, at_least, at_most, undo
from primitives.inverses import fits


def gaps(longer, shorter):
    """The positions whose removal turns `longer` into `shorter`, given that some do."""
    last = fits.shared_start(longer, shorter)
    return list(range(len(shorter) - fits.shared_end(longer, shorter), last + 1))


def inserted(output, xs):
    places = gaps(output, xs)
    item = [output[places[0]]]
    if places[-1] == len(xs):
        return at_least(places[0]), item
    return places, item


def removed(output, xs):
    return at_least(len(xs)) if xs == output else gaps(xs, output)


def replaced(output, xs):
    changed = [i for i in range(len(xs)) if xs[i] != output[i]]
    return (changed, [output[changed[0]]]) if changed else (ANYTHING, ANYTHING)


def swapped(output, xs):
    changed = [i for i in range(len(xs)) if xs[i] != output[i]]
    if not changed:
        return ANYTHING, ANYTHING
    first, second = changed
    return ([first], [second]) if positions.swap_at(first, second, xs) == output else None


def replicated(output):
    if len(output) == 0:
        return at_most(0), ANYTHING
    return ([len(output)], [output[0]]) if output.count(output[0]) == len(output) else None


def repetitions(output, xs):
    if len(xs) == 0:
        return ANYTHING
    return [len(output) // len(xs)] if output else at_most(0)


def interspersed(output):
    if len(output) < 2:
        return ANYTHING, [output]
    between = output[1::2]
    regular = len(output) % 2 == 1 and between.count(between[0]) == len(between)
    return ([between[0]], [output[::2]]) if regular else None


def member(found, xs):
    return list(xs) if found else Except(list(xs))


def counted(count, xs):
    return [x for x in xs[:100] if xs.count(x) == count] if count else Except(list(xs))


def transposed(output):
    if any(len(above) < len(below) for above, below in pairwise(output)):
        return []
    columns = lists.transpose(output)
    return [["".join(each) if isinstance(output[0], str) else each for each in columns]]


def unzipped(output):
    return tuple([side] for side in lists.unzip(output))


INVERSES = [
    (lists.zip2, Inverse(unzipped)),
    (searching.index, undo(lambda at, xs: [xs[at]] if xs.index(xs[at]) == at else [], {1: None})),
    (lists.reverse, undo(lambda output: [output[::-1]])),
    (lists.singleton, undo(lambda output: list(output) if len(output) == 1 else [])),
    (lists.snoc, Inverse(lambda output: ([output[:-1]], [output[-1]]))),
    (lists.replicate, Inverse(replicated)),
    (lists.times, undo(repetitions, {1: fits.repeats_to})),
    (lists.intersperse, Inverse(interspersed)),
    (lists.interleave, Inverse(lambda output: ([output[::2]], [output[1::2]]))),
    (lists.transpose, undo(transposed)),
    (positions.insert_at, Inverse(inserted, {2: fits.lacks_one})),
    (positions.remove_at, undo(removed, {1: fits.has_at_most_one_more})),
    (positions.replace_at, Inverse(replaced, {2: fits.differs_once})),
    (positions.swap_at, Inverse(swapped, {2: fits.differs_twice})),
    (searching.elem, undo(member, {1: None})),
    (searching.count, undo(counted, {1: None})),
]
