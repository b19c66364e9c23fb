# mypy: allow-untyped-defs, allow-untyped-calls, disable-error-code="var-annotated"
"""Sorting, grouping, and lists as sets. Every sort is stable."""

from primitives.primitive import primitive


@primitive("Ord a => [a] -> [a]")
def sort(xs):
    return sorted(xs)


@primitive("Ord b => (a -> b) -> [a] -> [a]", name="sortOn")
def sort_on(key, xs):
    return [xs[i] for _, i in sorted([(key(x), i) for i, x in enumerate(xs)])]


@primitive("(a -> a -> Ordering) -> a -> [a] -> [a]", name="insertBy")
def insert_by(order, x, xs):
    at = 0
    while at < len(xs) and order(x, xs[at]) > 0:
        at += 1
    return [*xs[:at], x, *xs[at:]]


@primitive("(a -> a -> Ordering) -> [a] -> [a]", name="sortBy")
def sort_by(order, xs):
    if len(xs) < 2:
        return xs
    piles = [[x] for x in xs]
    while len(piles) > 1:
        pairs = len(piles) // 2
        merged = [merge_by(order, piles[2 * i], piles[2 * i + 1]) for i in range(pairs)]
        piles = merged + piles[2 * pairs :]
    return piles[0]


def merge_by(order, xs, ys):
    merged = []
    taken = 0
    for x in xs:
        while taken < len(ys) and order(x, ys[taken]) > 0:
            merged.append(ys[taken])
            taken += 1
        merged.append(x)
    return merged + ys[taken:]


@primitive("Ord a => a -> [a] -> [a]")
def insert(x, xs):
    at = 0
    while at < len(xs) and x > xs[at]:
        at += 1
    return [*xs[:at], x, *xs[at:]]


@primitive("Ord a => [a] -> a")
def maximum(xs):
    return max(xs)


@primitive("Ord a => [a] -> a")
def minimum(xs):
    return min(xs)


@primitive("Ord b => (a -> b) -> [a] -> a", name="maximumOn")
def maximum_on(key, xs):
    keys = [key(x) for x in xs]
    return xs[keys.index(max(keys))]


@primitive("Ord b => (a -> b) -> [a] -> a", name="minimumOn")
def minimum_on(key, xs):
    keys = [key(x) for x in xs]
    return xs[keys.index(min(keys))]


@primitive("(a -> a -> Ordering) -> [a] -> a", name="maximumBy")
def maximum_by(order, xs):
    best = xs[0]
    for x in xs[1:]:
        best = best if order(best, x) > 0 else x
    return best


@primitive("(a -> a -> Ordering) -> [a] -> a", name="minimumBy")
def minimum_by(order, xs):
    best = xs[0]
    for x in xs[1:]:
        best = x if order(best, x) > 0 else best
    return best


@primitive("Eq a => [a] -> [[a]]")
def group(xs):
    cuts = [i for i in range(len(xs) + 1) if i == 0 or i == len(xs) or xs[i] != xs[i - 1]]
    return [xs[cuts[i] : cuts[i + 1]] for i in range(len(cuts) - 1)]


@primitive("(a -> a -> Bool) -> [a] -> [[a]]", name="groupBy")
def group_by(same, xs):
    """Each item is compared with the first of its group, not with its neighbour."""
    groups = []
    start = 0
    for i in range(1, len(xs) + 1):
        if i == len(xs) or not same(xs[start], xs[i]):
            groups.append(xs[start:i])
            start = i
    return groups


def first_places(xs):
    """For each item, where its first equal stands. It sorts, since lists cannot be hashed."""
    if len(xs) < 64:
        return [xs.index(x) for x in xs]
    places, first = [], -1
    for x, i in sorted([(x, i) for i, x in enumerate(xs)]):
        first = first if first >= 0 and xs[first] == x else i
        places.append((i, first))
    return [first for _, first in sorted(places)]


@primitive("Eq a => [a] -> [a]")
def nub(xs):
    return [xs[i] for i, first in enumerate(first_places(xs)) if first == i]


@primitive("(a -> a -> Bool) -> [a] -> [a]", name="nubBy")
def nub_by(same, xs):
    kept = []
    for x in xs:
        if not any(same(earlier, x) for earlier in kept):
            kept.append(x)
    return kept


@primitive("Eq a => a -> [a] -> [a]")
def delete(x, xs):
    return xs[: xs.index(x)] + xs[xs.index(x) + 1 :] if x in xs else xs


@primitive("Eq a => a -> [a] -> [a]", name="deleteAll")
def delete_all(x, xs):
    return [y for y in xs if y != x]


@primitive("(a -> a -> Bool) -> a -> [a] -> [a]", name="deleteBy")
def delete_by(same, x, xs):
    for i, y in enumerate(xs):
        if same(x, y):
            return xs[:i] + xs[i + 1 :]
    return xs


@primitive("Eq a => [a] -> [a] -> [a]", name="\\\\")
def difference(xs, ys):
    unwanted, passed, kept = sorted(ys), 0, []
    for x, i in sorted([(x, i) for i, x in enumerate(xs)]):
        while passed < len(ys) and unwanted[passed] < x:
            passed += 1
        if passed < len(ys) and unwanted[passed] == x:
            passed += 1
        else:
            kept.append(i)
    return [xs[i] for i in sorted(kept)]


@primitive("(a -> a -> Bool) -> [a] -> [a] -> [a]", name="deleteFirstsBy")
def delete_firsts_by(same, xs, ys):
    for y in ys:
        xs = delete_by(same, y, xs)
    return xs


@primitive("Eq a => [a] -> [a] -> [a]")
def union(xs, ys):
    return [*xs, *nub(xs + ys)[len(nub(xs)) :]]


@primitive("(a -> a -> Bool) -> [a] -> [a] -> [a]", name="unionBy")
def union_by(same, xs, ys):
    return [*xs, *delete_firsts_by(same, nub_by(same, ys), xs)]


@primitive("Eq a => [a] -> [a] -> [a]")
def intersect(xs, ys):
    return [xs[i] for i, first in enumerate(first_places(ys + xs)[len(ys) :]) if first < len(ys)]


@primitive("(a -> a -> Bool) -> [a] -> [a] -> [a]", name="intersectBy")
def intersect_by(same, xs, ys):
    return [x for x in xs if any(same(x, y) for y in ys)]


@primitive("Ord a => [a] -> Bool", name="isSorted")
def is_sorted(xs):
    return all(xs[i] <= xs[i + 1] for i in range(len(xs) - 1))


@primitive("Eq a => [a] -> Bool", name="allEqual")
def all_equal(xs):
    return all(x == xs[0] for x in xs)


@primitive("Eq a => [a] -> [a]")
def duplicates(xs):
    return [xs[i] for i, first in enumerate(first_places(xs)) if first != i]
