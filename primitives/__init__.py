"""Plain Python functions, each with a type and a cost."""

from types import ModuleType

from primitives import (
    bits,
    chars,
    combinatorics,
    doubles,
    folds,
    functions,
    integers,
    json,
    lists,
    logic,
    maps,
    positions,
    ratios,
    records,
    recursion,
    searching,
    sets,
    smt,
    sorting,
    statistics,
    text,
)
from primitives.cells import (
    calculations,
    colours,
    conversions,
    dates,
    escapes,
    locales,
    notations,
    numbers,
    quantities,
    read_date,
    structures,
    tokens,
    zones,
)
from primitives.primitive import Primitive


def declared_in(*modules: ModuleType) -> tuple[Primitive, ...]:
    members = (member for module in modules for member in vars(module).values())
    return tuple(dict.fromkeys(member for member in members if isinstance(member, Primitive)))


BUILTINS: tuple[Primitive, ...] = (
    *declared_in(
        *(logic, integers, lists, positions, folds, searching, sorting),
        *(records, functions, chars, text, doubles, ratios, smt),
        *(maps, sets, json, recursion, bits, combinatorics, statistics),
        *(tokens, numbers, quantities, dates, read_date, zones, locales),
        *(calculations, conversions, notations, colours, escapes, structures),
    ),
    *integers.arithmetic_on("Double"),
    *integers.arithmetic_on("Ratio Int"),
)
"""Where several share a name, the first is the default."""

SHIPPED = frozenset(BUILTINS)
"""These are trusted to keep to their types. Any other primitive is a user's."""
