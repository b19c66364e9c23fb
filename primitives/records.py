# mypy: allow-untyped-defs, allow-untyped-calls
"""Tuples, Maybe and Either."""

from primitives.primitive import primitive
from primitives.values import Just, Left, Nothing, Right


@primitive("()", name="()")
def unit():
    return ()


@primitive("a -> b -> (a, b)", name=",")
def make_pair(x, y):
    return (x, y)


@primitive("a -> b -> c -> (a, b, c)", name=",,")
def make_triple(x, y, z):
    return (x, y, z)


@primitive("a -> b -> c -> d -> (a, b, c, d)", name=",,,")
def make_quadruple(w, x, y, z):
    return (w, x, y, z)


@primitive("a -> b -> c -> d -> e -> (a, b, c, d, e)", name=",,,,")
def make_quintuple(v, w, x, y, z):
    return (v, w, x, y, z)


@primitive("a -> b -> c -> d -> e -> f -> (a, b, c, d, e, f)", name=",,,,,")
def make_sextuple(u, v, w, x, y, z):
    return (u, v, w, x, y, z)


@primitive("a -> b -> c -> d -> e -> f -> g -> (a, b, c, d, e, f, g)", name=",,,,,,")
def make_septuple(t, u, v, w, x, y, z):
    return (t, u, v, w, x, y, z)


@primitive("(a, b) -> a")
def fst(pair):
    return pair[0]


@primitive("(a, b) -> b")
def snd(pair):
    return pair[1]


@primitive("(a, b, c) -> a")
def fst3(triple):
    return triple[0]


@primitive("(a, b, c) -> b")
def snd3(triple):
    return triple[1]


@primitive("(a, b, c) -> c")
def thd3(triple):
    return triple[2]


@primitive("(a, b) -> (b, a)")
def swap(pair):
    return (pair[1], pair[0])


@primitive("(a -> c) -> (a, b) -> (c, b)", name="first")
def on_first(f, pair):
    return (f(pair[0]), pair[1])


@primitive("(b -> c) -> (a, b) -> (a, c)")
def second(f, pair):
    return (pair[0], f(pair[1]))


@primitive("Maybe a", name="Nothing")
def nothing():
    return Nothing


@primitive("a -> Maybe a", name="Just")
def just(x):
    return Just(x)


@primitive("b -> (a -> b) -> Maybe a -> b", lazy=(0,))
def maybe(default, f, option):
    return f(option.value) if isinstance(option, Just) else default


@primitive("a -> Maybe a -> a", name="fromMaybe", lazy=(0,))
def from_maybe(default, option):
    return option.value if isinstance(option, Just) else default


@primitive("Maybe a -> a", name="fromJust")
def from_just(option):
    if not isinstance(option, Just):
        raise ValueError("there is no value")
    return option.value


@primitive("Maybe a -> Bool", name="isJust")
def is_just(option):
    return isinstance(option, Just)


@primitive("Maybe a -> Bool", name="isNothing")
def is_nothing(option):
    return not isinstance(option, Just)


@primitive("(a -> b) -> Maybe a -> Maybe b")
def fmap(f, option):
    return Just(f(option.value)) if isinstance(option, Just) else Nothing


@primitive("[Maybe a] -> [a]", name="catMaybes")
def cat_maybes(options):
    return [option.value for option in options if isinstance(option, Just)]


@primitive("(a -> Maybe b) -> [a] -> [b]", name="mapMaybe")
def map_maybe(f, xs):
    return cat_maybes([f(x) for x in xs])


@primitive("[a] -> Maybe a", name="listToMaybe")
def list_to_maybe(xs):
    return Just(xs[0]) if len(xs) > 0 else Nothing


@primitive("Maybe a -> [a]", name="maybeToList")
def maybe_to_list(option):
    return [option.value] if isinstance(option, Just) else []


@primitive("a -> Either a b", name="Left")
def left(x):
    return Left(x)


@primitive("b -> Either a b", name="Right")
def right(x):
    return Right(x)


@primitive("(a -> c) -> (b -> c) -> Either a b -> c")
def either(on_left, on_right, choice):
    return on_left(choice.value) if isinstance(choice, Left) else on_right(choice.value)


@primitive("[Either a b] -> [a]")
def lefts(choices):
    return [choice.value for choice in choices if isinstance(choice, Left)]


@primitive("[Either a b] -> [b]")
def rights(choices):
    return [choice.value for choice in choices if isinstance(choice, Right)]
