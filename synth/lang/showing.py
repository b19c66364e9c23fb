"""`show` at any type: for each type, a term that is built from the shipped primitives."""

from collections.abc import Sequence
from functools import lru_cache, reduce

from primitives import folds, lists, logic, maps, ratios, searching, sets, text
from primitives.primitive import Primitive
from synth.errors import InputError
from synth.lang.data import constructors_of, recursive_fields
from synth.lang.structure import case_of, fold_of
from synth.lang.terms import App, Generic, Lam, Lit, Ref, Term, Var, abstract, apply
from synth.lang.types import (
    BOOL,
    CHAR,
    DOUBLE,
    INT,
    ORDERING,
    RATIO,
    STRING,
    Scheme,
    TVar,
    Type,
    arrow,
    is_tuple,
    signature,
    tuple_of,
)

_SCALARS = {INT: text.show, DOUBLE: text.show_double, BOOL: text.show_bool}
_IT = Var(0)
_ITSELF = Lam(_IT)


def _call(primitive: Primitive, *arguments: Term | str) -> Term:
    return apply(Ref(primitive), *[Lit(a, STRING) if isinstance(a, str) else a for a in arguments])


def _joined(*pieces: Term | str) -> Term:
    terms = [Lit(each, STRING) if isinstance(each, str) else each for each in pieces]
    return reduce(lambda rest, piece: _call(lists.append, piece, rest), reversed(terms))


@lru_cache(maxsize=256)
def shower(type: Type) -> Term:
    """A closed function that writes values of the type as Haskell does."""
    if isinstance(type, TVar) or type.name == "->":
        raise InputError(f"show cannot write a value of type {type}: annotate the program")
    if type in _SCALARS:
        return Ref(_SCALARS[type])
    if type == CHAR:
        return Lam(_call(text.quoted, Lit("'", CHAR), _call(lists.singleton, _IT)))
    if type == STRING:
        return _call(text.quoted, Lit('"', CHAR))
    if type == RATIO:
        top, bottom = (_call(part, _IT) for part in (ratios.numerator, ratios.denominator))
        return Lam(_joined(_operand(INT, _call(text.show, top)), " % ", _call(text.show, bottom)))
    if type == ORDERING:
        chosen: Term = Lit("GT", STRING)
        for each in (logic.tied, logic.before):
            chosen = _call(logic.choose, _call(logic.equal, _IT, Ref(each)), each.name, chosen)
        return Lam(chosen)
    if type.name in ("[]", "Set", "Map"):
        return _container(type, [*map(shower, type.arguments)])
    return _constructed(type)


def _container(type: Type, showers: Sequence[Term]) -> Term:
    """A list, set, map, pair or Maybe, given a function that writes each of its type arguments."""
    if type.name not in ("[]", "Set", "Map"):
        return _constructed(type, showers)
    items: Term = _IT
    each = showers[0]
    if type.name == "Set":
        items = _call(sets.members, _IT)
    elif type.name == "Map":
        items, each = _call(maps.to_list, _IT), _constructed(tuple_of(INT, INT), showers)
    shown = _call(lists.intercalate, ",", _call(folds.map_list, each, items))
    return Lam(_joined("[" if type.name == "[]" else "fromList [", shown, "]"))


def _constructed(type: Type, showers: Sequence[Term] = ()) -> Term:
    """`showers`, if given, write the fields of its one constructor that has any."""
    fold, branches = fold_of(type), []
    for constructor, routes in zip(constructors_of(type), recursive_fields(type), strict=True):
        count, shown = len(constructor.fields) + len(routes), []
        for at, field in enumerate(constructor.fields):
            place = len(constructor.fields) + [*routes].index(at) if at in routes else at
            write = showers[at] if showers else _around(field, routes.get(at))
            piece = App(write, Var(count - 1 - place))
            shown.append(piece if is_tuple(type) else _operand(field, piece))
        pieces = [part for piece in shown for part in ("," if is_tuple(type) else " ", piece)]
        whole = ["(", *pieces[1:], ")"] if is_tuple(type) else [constructor.name, *pieces]
        branches.append(abstract(_joined(*whole), count))
    return apply(Ref(fold or case_of(type)), *branches)


def _around(field: Type, route: Sequence[str] | None) -> Term:
    """Writes a field. In one that has a `route`, the recursive parts are already text."""
    if route is None or isinstance(field, TVar):
        return shower(field)
    if not route:
        return _ITSELF
    *others, last = field.arguments
    return _container(field, [*map(shower, others), _around(last, route[1:])])


def _operand(type: Type, shown: Term) -> Term:
    """In parentheses, if it is negative or a constructor with fields."""
    if type.name in ("[]", "()", "Char"):
        return shown
    tests = _call(searching.elem, Lit(" ", CHAR), _IT), _call(searching.is_prefix_of, "-", _IT)
    needs_them = _call(logic.at_least_one, *tests)
    return App(Lam(_call(logic.choose, needs_them, _joined("(", _IT, ")"), _IT)), shown)


def _at(type: Type) -> Term:
    return shower(signature(type)[0][0])


_SCHEME = Scheme(arrow(TVar("a"), STRING), frozenset("a"))
SHOW = Generic("show", "Eq a => a -> String", _at, scheme=_SCHEME)
