# mypy: allow-untyped-defs, allow-untyped-calls, disable-error-code="var-annotated"
"""Maps. One arrives as its pairs, in the order in which their keys were added, as a dict's are."""

from primitives.folds import foldl
from primitives.primitive import primitive
from primitives.searching import lookup
from primitives.sorting import first_places


def places_by_key(keys):
    """The positions of equal keys together, in the order in which the keys first appear."""
    order = sorted([(first, i) for i, first in enumerate(first_places(keys))])
    cuts = [k for k, (first, i) in enumerate(order) if first == i] + [len(order)]
    return [[i for _, i in order[cuts[k] : cuts[k + 1]]] for k in range(len(cuts) - 1)]


@primitive("Ord k => [(k, v)] -> Map k v", name="fromList")
def from_list(pairs):
    groups = places_by_key([key for key, _ in pairs])
    return [(pairs[group[0]][0], pairs[group[-1]][1]) for group in groups]


@primitive("Ord k => [(k, v)] -> Map k [v]")
def collect(pairs):
    groups = places_by_key([key for key, _ in pairs])
    return [(pairs[group[0]][0], [pairs[i][1] for i in group]) for group in groups]


@primitive("Ord k => (v -> v -> v) -> [(k, v)] -> Map k v", name="fromListWith")
def from_list_with(combine, pairs):
    combined = []
    for key, values in collect(pairs):
        old = values[0]
        for new in values[1:]:
            old = combine(new, old)
        combined.append((key, old))
    return combined


@primitive("Ord k => (a -> k) -> [a] -> Map k [a]", name="groupOn")
def group_on(key, xs):
    return collect([(key(x), x) for x in xs])


@primitive("Ord k => [k] -> Map k Int")
def counter(xs):
    return [(xs[group[0]], len(group)) for group in places_by_key(xs)]


@primitive("Ord k => [k] -> [(k, Int)]", name="mostCommon")
def most_common(xs):
    counts = counter(xs)
    return [counts[i] for _, i in sorted([(-pair[1], i) for i, pair in enumerate(counts)])]


@primitive("Map k v -> [(k, v)]", name="toList")
def to_list(table):
    return list(table)


@primitive("Map k v -> [k]", name="keys")
def keys_of(table):
    return [key for key, _ in table]


@primitive("Map k v -> [v]", name="elems")
def values_of(table):
    return [value for _, value in table]


@primitive("Ord k => Map k v -> k -> v", name="!")
def value_at(table, wanted):
    for key, value in table:
        if key == wanted:
            return value
    raise KeyError(wanted)


@primitive("Ord k => Map k v -> k -> Maybe v", name="!?")
def maybe_at(table, key):
    return lookup(key, table)


@primitive("Ord k => v -> k -> Map k v -> v", name="findWithDefault")
def find_with_default(default, key, table):
    return value_at(table, key) if member(key, table) else default


@primitive("Ord k => k -> Map k v -> Bool")
def member(wanted, table):
    return any(key == wanted for key, _ in table)


@primitive("Ord k => k -> v -> Map k v -> Map k v", name="insertKey")
def insert_key(key, value, table):
    return from_list([*table, (key, value)])


@primitive("Ord k => k -> Map k v -> Map k v", name="deleteKey")
def delete_key(unwanted, table):
    return [(key, value) for key, value in table if key != unwanted]


@primitive("Ord k => Map k v -> Map k v -> Map k v")
def update(table, other):
    return from_list([*table, *other])


@primitive("Ord k => (v -> v -> v) -> Map k v -> Map k v -> Map k v", name="unionWith")
def union_with(combine, table, other):
    return [(key, foldl(combine, held[0], held[1:])) for key, held in collect([*table, *other])]


@primitive("(a -> b) -> Map k a -> Map k b", name="mapValues")
def map_values(f, table):
    return [(key, f(value)) for key, value in table]


@primitive("Ord b => (a -> b) -> Map a v -> Map b v", name="mapKeys")
def map_keys(f, table):
    return from_list([(f(key), value) for key, value in table])


@primitive("(v -> Bool) -> Map k v -> Map k v", name="filterValues")
def filter_values(test, table):
    return [(key, value) for key, value in table if test(value)]


@primitive("(k -> Bool) -> Map k v -> Map k v", name="filterKeys")
def filter_keys(test, table):
    return [(key, value) for key, value in table if test(key)]


@primitive("Eq a => [a] -> [a] -> [a] -> [a]")
def translate(olds, news, xs):
    return [news[olds.index(x)] if x in olds else x for x in xs]
