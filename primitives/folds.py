# mypy: allow-untyped-defs, allow-untyped-calls
"""Running a function along a list."""

from attrs import evolve

from primitives.primitive import primitive


@primitive("(a -> b) -> [a] -> [b]", name="map")
def map_list(f, xs):
    return [f(x) for x in xs]


fmap = evolve(map_list, name="fmap")


@primitive("(Int -> a -> b) -> [a] -> [b]")
def imap(f, xs):
    return [f(i, x) for i, x in enumerate(xs)]


@primitive("(Int -> a -> Bool) -> [a] -> [a]")
def ifilter(test, xs):
    return [x for i, x in enumerate(xs) if test(i, x)]


@primitive("(a -> [b]) -> [a] -> [b]", name="concatMap")
def concat_map(f, xs):
    return [y for x in xs for y in f(x)]


@primitive("(a -> b -> c) -> [a] -> [b] -> [c]", name="zipWith")
def zip_with(f, xs, ys):
    return [f(xs[i], ys[i]) for i in range(min(len(xs), len(ys)))]


@primitive("(a -> b -> c -> d) -> [a] -> [b] -> [c] -> [d]", name="zipWith3")
def zip_with3(f, xs, ys, zs):
    return [f(xs[i], ys[i], zs[i]) for i in range(min(len(xs), len(ys), len(zs)))]


@primitive("(a -> b -> b) -> b -> [a] -> b")
def foldr(f, result, xs):
    for x in reversed(xs):
        result = f(x, result)
    return result


@primitive("(b -> a -> b) -> b -> [a] -> b")
def foldl(f, result, xs):
    for x in xs:
        result = f(result, x)
    return result


@primitive("(a -> a -> a) -> [a] -> a")
def foldr1(f, xs):
    return foldr(f, xs[-1], xs[:-1])


@primitive("(a -> a -> a) -> [a] -> a")
def foldl1(f, xs):
    return foldl(f, xs[0], xs[1:])


@primitive("(b -> a -> b) -> b -> [a] -> [b]")
def scanl(f, start, xs):
    results = [start]
    for x in xs:
        results.append(f(results[-1], x))
    return results


@primitive("(a -> b -> b) -> b -> [a] -> [b]")
def scanr(f, start, xs):
    results = [start]
    for x in reversed(xs):
        results.append(f(x, results[-1]))
    return results[::-1]


@primitive("(a -> a -> a) -> [a] -> [a]")
def scanl1(f, xs):
    return scanl(f, xs[0], xs[1:]) if len(xs) > 0 else []


@primitive("(a -> a -> a) -> [a] -> [a]")
def scanr1(f, xs):
    return scanr(f, xs[-1], xs[:-1]) if len(xs) > 0 else []


@primitive("(s -> a -> (s, b)) -> s -> [a] -> (s, [b])", name="mapAccumL")
def map_accum_left(f, state, xs):
    results = []
    for x in xs:
        state, y = f(state, x)
        results.append(y)
    return (state, results)


@primitive("(s -> a -> (s, b)) -> s -> [a] -> (s, [b])", name="mapAccumR")
def map_accum_right(f, state, xs):
    state, results = map_accum_left(f, state, xs[::-1])
    return (state, results[::-1])


@primitive("[Bool] -> Bool", name="and")
def all_true(ps):
    return all(ps)


@primitive("[Bool] -> Bool", name="or")
def any_true(ps):
    return any(ps)


@primitive("(a -> Bool) -> [a] -> Bool", name="all")
def all_are(test, xs):
    return all(test(x) for x in xs)


@primitive("(a -> Bool) -> [a] -> Bool", name="any")
def any_is(test, xs):
    return any(test(x) for x in xs)
