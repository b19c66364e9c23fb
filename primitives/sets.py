# mypy: allow-untyped-defs, allow-untyped-calls, disable-error-code="var-annotated"
"""Sets. One arrives as the list of its members, in ascending order."""

from primitives.primitive import primitive
from primitives.sorting import difference


@primitive("Ord a => [a] -> Set a", name="toSet")
def to_set(xs):
    ordered = sorted(xs)
    return [x for i, x in enumerate(ordered) if i == 0 or x != ordered[i - 1]]


@primitive("Ord a => Set a -> [a]")
def members(items):
    return list(items)


@primitive("Ord a => a -> Set a -> Bool", name="inSet")
def in_set(x, items):
    return x in items


@primitive("Ord a => Set a -> Set a -> Set a", name="setUnion", associative=True)
def set_union(left, right):
    return to_set(left + right)


@primitive("Ord a => Set a -> Set a -> Set a", name="setDifference")
def set_difference(left, right):
    return difference(left, right)


@primitive("Ord a => Set a -> Set a -> Set a", name="setIntersection", associative=True)
def set_intersection(left, right):
    return difference(left, difference(left, right))


@primitive("Ord a => Set a -> Set a -> Set a", name="symmetricDifference")
def symmetric_difference(left, right):
    return sorted(difference(left, right) + difference(right, left))


@primitive("Ord a => Set a -> Set a -> Bool", name="isSubsetOf")
def is_subset_of(part, whole):
    return len(difference(part, whole)) == 0
