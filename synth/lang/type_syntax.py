"""Types as they were written, and the checks that make Types of them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from lark import Token, Transformer, v_args

from synth.errors import brief, nearest
from synth.lang.syntax import error_at, tuple_name
from synth.lang.types import DOUBLE, INT, RATIO, STRING, Scheme, TCon, TVar, Type
from synth.lang.unify import MAX_TYPE_DEPTH, Unifier

_ARITIES = {"Int": 0, "Double": 0, "Char": 0, "Bool": 0, "Ordering": 0}
_ARITIES |= {"[]": 1, "Maybe": 1, "Ratio": 1, "Either": 2, "->": 2}
_SYNONYMS = {"String": STRING, "Integer": INT, "Float": DOUBLE, "Rational": RATIO}
_LOWER_CASE = {name.lower() for name in (*_ARITIES, *_SYNONYMS)} | {"str", "list"}


class Written(NamedTuple):
    position: int
    name: str
    arguments: tuple[Written, ...] = ()


def start(token: Token) -> int:
    return token.start_pos or 0


@v_args(inline=True)
class TypeRules(Transformer[Token, object]):
    """One method for each rule of the grammar that reads a type."""

    def type_name(self, name: Token) -> Written:
        return Written(start(name), str(name))

    def applied_type(self, head: Written, argument: Written) -> Written:
        if len(head.arguments) > MAX_TYPE_DEPTH:
            raise error_at(head.position, f"{head.name} has too many arguments")
        return head._replace(arguments=(*head.arguments, argument))

    def function_type(self, parameter: Written, result: Written) -> Written:
        return Written(parameter.position, "->", (parameter, result))

    def function_type_constructor(self, bracket: Token) -> Written:
        return Written(start(bracket), "->")

    def list_type(self, bracket: Token, element: Written | None) -> Written:
        return Written(start(bracket), "[]", (element,) if element else ())

    def types(self, *types: Written) -> Sequence[Written]:
        return types

    def tuple_type(self, bracket: Token, fields: Sequence[Written] | None) -> Written:
        if fields and len(fields) == 1:
            return fields[0]
        return Written(start(bracket), tuple_name(len(fields or ())), tuple(fields or ()))

    def tuple_type_constructor(self, bracket: Token, commas: str) -> Written:
        return Written(start(bracket), commas)

    def qualified(self, context: Written | None, type: Written) -> Scheme:
        checked = Unifier().resolve(_checked(type, 0))  # which holds it to the limit of size
        return Scheme(checked, frozenset(_constrained(context) if context else ()))

    def quantified(self, *parts: Token | Scheme) -> Token | Scheme:
        return parts[-1]


def _is_tuple(written: Written) -> bool:
    return written.name[0] in ",("


def _constrained(context: Written) -> list[str]:
    names = []
    for constraint in context.arguments if _is_tuple(context) else [context]:
        match constraint:
            case Written(_, "Eq" | "Ord", (Written(_, name, ()),)) if name[0].islower():
                names.append(name)
            case _:
                raise error_at(constraint.position, "a constraint is `Eq a` or `Ord a`")
    return names


def _checked(written: Written, depth: int) -> Type:
    position, name, inner = written
    if depth > MAX_TYPE_DEPTH:
        raise error_at(position, f"this type is nested over the limit of {MAX_TYPE_DEPTH} levels")
    type: Type
    arguments = tuple([_checked(part, depth + 1) for part in inner])
    if _is_tuple(written):
        type, arity = TCon("()", arguments), 0 if name == "()" else len(name) + 1
    elif name in _ARITIES:
        type, arity = TCon(name, arguments), _ARITIES[name]
    elif name in _SYNONYMS:
        type, arity = _SYNONYMS[name], 0
    elif name[0].isupper() or name in _LOWER_CASE:  # `int` is a slip, never a type variable
        hint = nearest(name, [*_ARITIES, *_SYNONYMS])
        if name.lower() == "list":
            hint = "; a list type is written [Int]"
        raise error_at(position, f"unknown type {brief(name)!r}{hint}")
    else:
        type, arity = TVar(name), 0
    if len(arguments) != arity:
        wanted = f"{arity} type argument{'s' * (arity != 1)}"
        raise error_at(position, f"{name} takes {wanted}, not {len(arguments)}")
    if name == "Ratio" and type != RATIO:
        raise error_at(position, "the only ratio type is Ratio Int")
    return type
