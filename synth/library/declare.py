"""Declaring a Python function as a primitive, and Python's classes as types."""

import inspect
import typing
from collections.abc import Callable, Iterable, Sequence
from typing import Any, overload

from primitives.inverse import Declaration
from primitives.primitive import Primitive
from primitives.primitive import primitive as declare_primitive
from synth.errors import InputError
from synth.lang.parse import parse_scheme
from synth.lang.python.forms import Form
from synth.lang.python.hints import form_of_hint
from synth.lang.python.inference import types_of
from synth.lang.syntax import is_name
from synth.lang.terms import Declared
from synth.lang.types import Scheme, TCon, Type, arrow, signature, variables
from synth.lang.unify import Unifier, rigid
from synth.library.file import MAX_COST
from synth.ranges import whole

Function = Callable[..., Any]

_NEEDS_A_TYPE = 'give it type hints, or its type as in @synth.primitive("String -> String")'


@overload
def primitive(type: Function, /) -> Primitive: ...
@overload
def primitive(
    type: str | None = None,
    cost: int = 1,
    *,
    name: str | None = None,
    inverse: Declaration | None = None,
) -> Callable[[Function], Primitive]: ...
def primitive(
    type: str | Function | None = None,
    cost: int = 1,
    *,
    name: str | None = None,
    inverse: Declaration | None = None,
) -> Primitive | Callable[[Function], Primitive]:
    """Declare a pure function, with a type such as "Ord a => [a] -> a" or else by its hints."""
    if callable(type):
        return primitive(None, cost, name=name, inverse=inverse)(type)
    if not isinstance(type, str | None):
        raise InputError(f"{type!r} is no type for a primitive: {_NEEDS_A_TYPE}")
    parameters = None if type is None else signature(parse_scheme(type).type)[0]

    def declare(function: Function) -> Primitive:
        chosen = name or getattr(function, "__name__", "")
        if not is_name(chosen):
            raise InputError(f"{chosen!r} is no name for a primitive: pass one like name='rot13'")
        if type is None or parameters is None:
            scheme, forms = _from_hints(function, chosen)
            fields = chosen, str(scheme), function, checked_cost(cost)
            return Declared(*fields, (), (inverse,) if inverse else (), scheme=scheme, forms=forms)
        if inspect.isfunction(function):
            try:
                inspect.signature(function).bind(*parameters)
            except TypeError:
                raise InputError(
                    f"{chosen} must take {len(parameters)} argument(s) to have the type {type}"
                ) from None
        return declare_primitive(type, checked_cost(cost), name=chosen, inverse=inverse)(function)

    return declare


def _from_hints(function: Function, name: str) -> tuple[Scheme, tuple[Form, ...]]:
    """Parameters that have defaults keep them. Python compares anything, so variables are Ord."""
    try:
        hints, parameters = typing.get_type_hints(function), inspect.signature(function).parameters
    except (NameError, TypeError, ValueError) as error:
        raise InputError(f"the hints of {name} cannot be read ({error}): {_NEEDS_A_TYPE}") from None
    required = [each.name for each in parameters.values() if each.default is each.empty]
    if missing := [each for each in (*required, "return") if each not in hints]:
        what = "its result" if missing[0] == "return" else missing[0]
        raise InputError(
            f"a primitive needs its type, and {name} has none for {what}: {_NEEDS_A_TYPE}"
        )
    forms = tuple([form_of_hint(hints[each]) for each in (*required, "return")])

    def vague() -> Type:
        raise InputError(f"a hint of {name} does not say what it holds: write list[int], not list")

    type = arrow(*types_of(forms, (), vague))
    return Scheme(type, frozenset(variables(type))), forms


def as_types(given: Iterable[Any]) -> Sequence[Type]:
    """The language's types, and Python's classes and hints such as `Leaf | Node`, as types."""
    given = list(given)
    forms = [form_of_hint(each) for each in given if not isinstance(each, TCon)]
    inferred = map(rigid, types_of(forms, (), Unifier().fresh))
    return [*(each for each in given if isinstance(each, TCon)), *inferred]


def is_hint(value: Any) -> bool:
    is_alias = type(value).__name__ == "TypeAliasType"
    return isinstance(value, type | TCon) or typing.get_origin(value) is not None or is_alias


def checked_cost(cost: int) -> int:
    return whole(cost, 1, MAX_COST, name="cost")
