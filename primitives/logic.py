# mypy: allow-untyped-defs, allow-untyped-calls
"""Truth values and comparison."""

import math

from primitives.primitive import primitive
from primitives.values import Map


@primitive("Bool", name="True")
def true():
    return True


@primitive("Bool", name="False")
def false():
    return False


@primitive("Bool -> a -> a -> a", name="iF", lazy=(1, 2))
def choose(condition, yes, no):
    return yes if condition else no


@primitive("Bool -> Bool -> Bool", name="&&", lazy=(1,))
def both(p, q):
    return p and q


@primitive("Bool -> Bool -> Bool", name="||", lazy=(1,))
def at_least_one(p, q):
    return p or q


@primitive("Bool -> Bool", name="not")
def not_(p):
    return not p


@primitive("Eq a => a -> a -> Bool", name="==")
def equal(x, y):
    return x == y


@primitive("Eq a => a -> a -> Bool", name="/=")
def unequal(x, y):
    return x != y


@primitive("Eq a => a -> a -> Bool", name="~=")
def nearly_equal(x, y):
    """Equality, but for the rounding of any doubles inside."""
    if isinstance(x, float):
        return math.isclose(x, y, rel_tol=1e-6, abs_tol=1e-9)
    if isinstance(x, Map):
        x, y = sorted(x), sorted(y)
    if isinstance(x, list | tuple):
        return len(x) == len(y) and all(map(nearly_equal, x, y))
    return x == y


@primitive("Ord a => a -> a -> Bool", name="<")
def less(x, y):
    return x < y


@primitive("Ord a => a -> a -> Bool", name="<=")
def at_most(x, y):
    return x <= y


@primitive("Ord a => a -> a -> Bool", name=">")
def greater(x, y):
    return x > y


@primitive("Ord a => a -> a -> Bool", name=">=")
def at_least(x, y):
    return x >= y


@primitive("Ord a => a -> a -> a", name="max", associative=True)
def larger(x, y):
    return max(x, y)


@primitive("Ord a => a -> a -> a", name="min", associative=True)
def smaller(x, y):
    return min(x, y)


@primitive("Ordering", name="LT")
def before():
    return -1


@primitive("Ordering", name="EQ")
def tied():
    return 0


@primitive("Ordering", name="GT")
def after():
    return 1


@primitive("Ord a => a -> a -> Ordering")
def compare(x, y):
    return -1 if x < y else 0 if x == y else 1


@primitive("Ord b => (a -> b) -> a -> a -> Ordering")
def comparing(key, x, y):
    return compare(key(x), key(y))
