# mypy: allow-untyped-defs, allow-untyped-calls, disable-error-code="var-annotated"
"""Building lists and rearranging them. A String is a list, and arrives as `str`."""

from primitives.guard import bounded
from primitives.primitive import primitive


@primitive("[a]", name="[]")
def empty():
    return []


@primitive("a -> [a] -> [a]", name=":")
def cons(x, xs):
    return [x, *xs]


@primitive("[a] -> a -> [a]")
def snoc(xs, x):
    return [*xs, x]


@primitive("a -> [a]")
def singleton(x):
    return [x]


@primitive("[a] -> [a] -> [a]", name="++", associative=True)
def append(xs, ys):
    return xs + ys


@primitive("[a] -> Int")
def length(xs):
    return len(xs)


@primitive("[a] -> Bool")
def null(xs):
    return len(xs) == 0


@primitive("[a] -> [a]")
def reverse(xs):
    return xs[::-1]


@primitive("Int -> a -> [a]")
def replicate(n, x):
    return [x] * bounded(n)


@primitive("Int -> [a] -> [a]")
def times(n, xs):
    """The list, `n` times over."""
    bounded(max(n, 0) * len(xs))
    return xs * n


@primitive("[[a]] -> [a]")
def concat(xss):
    return [x for xs in xss for x in xs]


@primitive("a -> [a] -> [a]")
def intersperse(separator, xs):
    return [y for x in xs for y in [separator, x]][1:]


@primitive("[a] -> [[a]] -> [a]")
def intercalate(separator, xss):
    return [x for xs in xss for x in separator + xs][len(separator) :]


@primitive("[a] -> [a] -> [a]")
def interleave(xs, ys):
    """An item from each in turn, then what is left of the longer."""
    paired = min(len(xs), len(ys))
    return [*[z for i in range(paired) for z in [xs[i], ys[i]]], *xs[paired:], *ys[paired:]]


@primitive("[[a]] -> [[a]]")
def transpose(rows):
    width = max([0, *[len(row) for row in rows]])
    return [[row[i] for row in rows if i < len(row)] for i in range(width)]


@primitive("[a] -> [b] -> [(a, b)]", name="zip")
def zip2(xs, ys):
    return [(xs[i], ys[i]) for i in range(min(len(xs), len(ys)))]


@primitive("[a] -> [b] -> [c] -> [(a, b, c)]")
def zip3(xs, ys, zs):
    return [(xs[i], ys[i], zs[i]) for i in range(min(len(xs), len(ys), len(zs)))]


@primitive("[(a, b)] -> ([a], [b])")
def unzip(pairs):
    return ([x for x, _ in pairs], [y for _, y in pairs])


@primitive("[(a, b, c)] -> ([a], [b], [c])")
def unzip3(triples):
    return ([t[0] for t in triples], [t[1] for t in triples], [t[2] for t in triples])


@primitive("[a] -> [[a]]")
def inits(xs):
    bounded(len(xs) * len(xs) // 2)
    return [xs[:i] for i in range(len(xs) + 1)]


@primitive("[a] -> [[a]]")
def tails(xs):
    bounded(len(xs) * len(xs) // 2)
    return [xs[i:] for i in range(len(xs) + 1)]


@primitive("[a] -> [[a]]")
def subsequences(xs):
    found = [[]]
    for x in xs:
        bounded(len(found) * len(xs))
        found = found + [[*ys, x] for ys in found]
    return found


@primitive("[a] -> [[a]]")
def permutations(xs):
    """In Haskell's order: first those that leave the longest suffix in place."""
    orders = [[]]
    for k in range(len(xs)):
        bounded(len(orders) * (k + 1) * len(xs))
        mirrored = [[k - 1 - i for i in order] for order in orders]
        moved = [[*order[:i], k, *order[i:]] for order in mirrored for i in range(k)]
        orders = [[*order, k] for order in orders] + moved
    return [[xs[i] for i in order] for order in orders]
