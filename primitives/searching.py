# mypy: allow-untyped-defs, allow-untyped-calls
"""Finding items, by a test or by equality."""

from primitives.guard import bounded
from primitives.primitive import primitive
from primitives.values import Just, Nothing


@primitive("(a -> Bool) -> [a] -> [a]", name="filter")
def keep(test, xs):
    return [x for x in xs if test(x)]


@primitive("(a -> Bool) -> [a] -> ([a], [a])")
def partition(test, xs):
    return ([x for x in xs if test(x)], [x for x in xs if not test(x)])


@primitive("(a -> Bool) -> [a] -> Int", name="countIf")
def count_if(test, xs):
    return len([x for x in xs if test(x)])


@primitive("(a -> Bool) -> [a] -> [a]", name="takeWhile")
def take_while(test, xs):
    for i, x in enumerate(xs):
        if not test(x):
            return xs[:i]
    return xs


@primitive("(a -> Bool) -> [a] -> [a]", name="dropWhile")
def drop_while(test, xs):
    return xs[len(take_while(test, xs)) :]


@primitive("(a -> Bool) -> [a] -> [a]", name="takeWhileEnd")
def take_while_end(test, xs):
    return take_while(test, xs[::-1])[::-1]


@primitive("(a -> Bool) -> [a] -> [a]", name="dropWhileEnd")
def drop_while_end(test, xs):
    return drop_while(test, xs[::-1])[::-1]


@primitive("(a -> Bool) -> [a] -> ([a], [a])")
def span(test, xs):
    front = take_while(test, xs)
    return (front, xs[len(front) :])


@primitive("(a -> Bool) -> [a] -> ([a], [a])", name="break")
def break_at(test, xs):
    for i, x in enumerate(xs):
        if test(x):
            return (xs[:i], xs[i:])
    return (xs, xs[:0])


@primitive("(a -> Bool) -> [a] -> [[a]]")
def runs(test, xs):
    """The longest stretches of items that pass."""
    found = []
    start = 0
    for i in range(len(xs) + 1):
        if i == len(xs) or not test(xs[i]):
            if start < i:
                found.append(xs[start:i])
            start = i + 1
    return found


@primitive("(a -> Bool) -> [a] -> Maybe a")
def find(test, xs):
    for x in xs:
        if test(x):
            return Just(x)
    return Nothing


@primitive("(a -> Bool) -> [a] -> Maybe Int", name="findIndex")
def find_index(test, xs):
    for i, x in enumerate(xs):
        if test(x):
            return Just(i)
    return Nothing


@primitive("(a -> Bool) -> [a] -> [Int]", name="findIndices")
def find_indices(test, xs):
    return [i for i, x in enumerate(xs) if test(x)]


@primitive("Eq a => a -> [a] -> Bool")
def elem(x, xs):
    return x in xs


@primitive("Eq a => a -> [a] -> Bool", name="notElem")
def not_elem(x, xs):
    return x not in xs


@primitive("Eq a => a -> [a] -> Int")
def count(x, xs):
    return xs.count(x)


@primitive("Eq a => a -> [a] -> Int")
def index(x, xs):
    """Where the item first stands; fails if nowhere."""
    return xs.index(x)


@primitive("Eq a => a -> [a] -> Int", name="lastIndex")
def last_index(x, xs):
    return len(xs) - 1 - xs[::-1].index(x)


@primitive("Eq a => a -> [a] -> Maybe Int", name="elemIndex")
def elem_index(x, xs):
    return Just(xs.index(x)) if x in xs else Nothing


@primitive("Eq a => a -> [a] -> [Int]", name="elemIndices")
def elem_indices(x, xs):
    return [i for i, y in enumerate(xs) if y == x]


@primitive("Eq a => a -> [(a, b)] -> Maybe b")
def lookup(wanted, pairs):
    for key, value in pairs:
        if key == wanted:
            return Just(value)
    return Nothing


@primitive("Eq a => a -> [a] -> [a]", name="takeUntilEq")
def take_until_eq(x, xs):
    return xs[: xs.index(x)] if x in xs else xs


@primitive("Eq a => a -> [a] -> [a]", name="dropUntilEq")
def drop_until_eq(x, xs):
    """Drops through the first `x`, and everything if there is none."""
    return xs[xs.index(x) + 1 :] if x in xs else xs[:0]


@primitive("Eq a => [a] -> [a] -> Bool", name="isPrefixOf")
def is_prefix_of(part, xs):
    return xs[: len(part)] == part


@primitive("Eq a => [a] -> [a] -> Bool", name="isSuffixOf")
def is_suffix_of(part, xs):
    return xs[max(len(xs) - len(part), 0) :] == part


@primitive("Eq a => [a] -> [a] -> Bool", name="isInfixOf")
def is_infix_of(part, xs):
    return any(xs[i : i + len(part)] == part for i in range(len(xs) - len(part) + 1))


@primitive("Eq a => [a] -> [a] -> Maybe [a]", name="stripPrefix")
def strip_prefix(part, xs):
    return Just(xs[len(part) :]) if is_prefix_of(part, xs) else Nothing


@primitive("Eq a => [a] -> [a] -> Bool", name="isSubsequenceOf")
def is_subsequence_of(part, xs):
    matched = 0
    for x in xs:
        if matched < len(part) and x == part[matched]:
            matched += 1
    return matched == len(part)


@primitive("Eq a => [a] -> [a] -> Int", name="lcsLength")
def lcs_length(xs, ys):
    bounded(len(xs) * len(ys))
    above = [0 for _ in range(len(ys) + 1)]
    for x in xs:
        row = [0]
        for j, y in enumerate(ys):
            row.append(above[j] + 1 if x == y else max(row[j], above[j + 1]))
        above = row
    return above[-1]


@primitive("Eq a => [a] -> [a] -> Int", name="editDistance")
def edit_distance(xs, ys):
    bounded(len(xs) * len(ys))
    above = list(range(len(ys) + 1))
    for i, x in enumerate(xs):
        row = [i + 1]
        for j, y in enumerate(ys):
            row.append(above[j] if x == y else 1 + min(above[j], min(row[j], above[j + 1])))
        above = row
    return above[-1]


@primitive("(a -> Bool) -> [a] -> [[a]]", name="splitBefore")
def split_before(test, xs):
    cuts = [i for i, x in enumerate(xs) if i == 0 or test(x)] + [len(xs)]
    return [xs[cuts[i] : cuts[i + 1]] for i in range(len(cuts) - 1)]


@primitive("Eq a => [[a]] -> [a]", name="commonPrefix")
def common_prefix(xss):
    first, last, size = min(xss), max(xss), 0
    while size < len(first) and first[size] == last[size]:
        size += 1
    return first[:size]
