"""Types as they were written, and the checks that make Types of them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import product
from typing import NamedTuple

from synth.errors import brief, nearest
from synth.lang.data import JSON, DataType
from synth.lang.syntax import Written, WrittenScheme, error_at
from synth.lang.types import DOUBLE, INT, RATIO, STRING, Scheme, TCon, TVar, Type
from synth.lang.unify import MAX_TYPE_DEPTH, Unifier, substitute

Lookup = Callable[[str], DataType | None]
"""Finds a declared type by its name."""

_ARITIES = {"Int": 0, "Double": 0, "Char": 0, "Bool": 0, "Ordering": 0}
_ARITIES |= {"[]": 1, "Maybe": 1, "Ratio": 1, "Set": 1, "Either": 2, "Map": 2, "->": 2}
_SYNONYMS = {"String": STRING, "Integer": INT, "Float": DOUBLE, "Rational": RATIO, "Json": JSON}
_LOWER_CASE = {name.lower() for name in (*_ARITIES, *_SYNONYMS)} | {"str", "list", "dict"}
TYPE_NAMES = frozenset([*_ARITIES, *_SYNONYMS, "List", "Nat"])
"""No new type may have these. The last two are in the names of `foldList` and `foldNat`."""

_COMPARABLE = ("Eq", "Ord", "Show")
_NUMERIC: dict[str, Sequence[Type]] = {
    **dict.fromkeys(("Num", "Real"), (INT, DOUBLE, RATIO)),
    **dict.fromkeys(("Fractional", "RealFrac"), (DOUBLE, RATIO)),
    "Integral": (INT,),
    "Floating": (DOUBLE,),
}
_MOST_NUMERIC = 4
"""Variables under such constraints: each multiplies the instances."""


class Declaration(NamedTuple):
    head: Written
    constructors: Sequence[tuple[Written, tuple[str, ...]]]
    """Each applied to its fields, with their labels if they have any."""


def checked_type(written: Written, lookup: Lookup) -> Type:
    return Unifier().resolve(_checked(written, lookup, 0))  # which holds it to the limit of size


def checked_schemes(written: WrittenScheme, lookup: Lookup) -> list[Scheme]:
    """One for each type of number that constraints such as `Num a` allow, the default first."""
    type, context = checked_type(written.type, lookup), written.context
    comparable, numeric = set[str](), dict[str, Sequence[Type]]()
    for constraint in (
        () if context is None else context.arguments if _is_tuple(context) else [context]
    ):
        match constraint:
            case Written(_, kind, (Written(_, name, ()),)) if (
                name[0].islower() and kind in _COMPARABLE
            ):
                comparable.add(name)
            case Written(_, kind, (Written(_, name, ()),)) if (
                name[0].islower() and kind in _NUMERIC
            ):
                numeric[name] = [t for t in _NUMERIC[kind] if t in numeric.get(name, [t])]
                if not numeric[name] or len(numeric) > _MOST_NUMERIC:
                    raise error_at(constraint.position, "this is one numeric constraint too many")
            case _:
                raise error_at(constraint.position, "a constraint is `Eq a`, `Ord a` or `Num a`")
    instances = (dict(zip(numeric, each, strict=True)) for each in product(*numeric.values()))
    return [Scheme(substitute(type, each), frozenset(comparable - {*each})) for each in instances]


def _is_tuple(written: Written) -> bool:
    return written.name[0] in ",("


def _checked(written: Written, lookup: Lookup, depth: int) -> Type:
    position, name, inner = written
    if depth > MAX_TYPE_DEPTH:
        raise error_at(position, f"this type is nested over the limit of {MAX_TYPE_DEPTH} levels")
    type: Type
    arguments = tuple([_checked(part, lookup, depth + 1) for part in inner])
    if _is_tuple(written):
        type, arity = TCon("()", arguments), 0 if name == "()" else len(name) + 1
    elif name in _ARITIES:
        type, arity = TCon(name, arguments), _ARITIES[name]
    elif name in _SYNONYMS:
        type, arity = _SYNONYMS[name], 0
    elif data := lookup(name):
        type, arity = TCon(data, arguments), len(data.parameters)
    elif name[0].isupper() or name in _LOWER_CASE:  # `int` is a slip, never a type variable
        hint = nearest(name, [*_ARITIES, *_SYNONYMS]) or "; a data line must declare it first"
        if name.lower() == "list":
            hint = "; a list type is written [Int]"
        elif name.lower() == "dict":
            hint = "; a dict's type is written Map String Int"
        raise error_at(position, f"unknown type {brief(name)!r}{hint}")
    else:
        type, arity = TVar(name), 0
    if len(arguments) != arity:
        wanted = f"{arity} type argument{'s' * (arity != 1)}"
        raise error_at(position, f"{name} takes {wanted}, not {len(arguments)}")
    if name == "Ratio" and type != RATIO:
        raise error_at(position, "the only ratio type is Ratio Int")
    return type
