"""The forms that Python's type hints describe."""

import sys
import typing
from collections.abc import Callable, Iterable, Iterator, Mapping, MutableSequence, Sequence, Set
from inspect import get_annotations, isabstract
from types import NoneType, UnionType
from typing import Any

from primitives.values import Just, Left, Right
from synth.errors import InputError
from synth.lang.python.forms import JSON, NONE, OPEN, Form, Special, union
from synth.lang.python.objects import Kind, is_numpy, kind_of

_ARITIES = {Kind.LIST: 1, Kind.TUPLE: 1, Kind.SET: 1, Kind.DICT: 2, Kind.MAYBE: 1}
_ABSTRACT: dict[Any, type] = {
    **dict.fromkeys((Iterable, Sequence, MutableSequence), list),
    Mapping: dict,
    Set: frozenset,
}


def form_of_hint(hint: Any, within: tuple[Any, ...] = ()) -> Form:
    """Whatever the hint leaves unsaid is open. `within` are the aliases being expanded."""
    origin, arguments = typing.get_origin(hint) or hint, typing.get_args(hint)

    def each(hints: Iterable[Any]) -> tuple[Form, ...]:
        return tuple([form_of_hint(inner, (*within, hint)) for inner in hints])

    if hint is None or hint is NoneType:
        return NONE
    if isinstance(hint, typing.TypeVar):
        return Form(Special.OPEN, labels=(hint.__name__,))
    if isinstance(hint, typing.ForwardRef) or hint in within:
        return JSON  # a recursive alias: recursion through a class stops at the class
    if hint in (Any, object):
        return OPEN
    if origin in (typing.Union, UnionType):
        members = [*each(arguments)]
        is_real = Form(float) in members
        return union(*(member for member in members if not (is_real and member == Form(int))))
    if origin is typing.Literal:
        return union(*each(map(type, arguments)))
    if origin is Callable and arguments and isinstance(arguments[0], list):
        return Form(Special.FUNCTION, each([*arguments[0], arguments[1]]))
    for attribute in ("__supertype__", "__value__"):  # of a NewType, and of a `type` statement
        if hasattr(origin, attribute):
            return each([getattr(origin, attribute)])[0]
    if typing.is_typeddict(origin):
        fields = typing.get_type_hints(origin)
        return Form(Special.RECORD, each(fields.values()), tuple(fields))
    if origin is tuple and arguments and arguments[-1] is not Ellipsis:
        return Form(Special.FIELDS, each(arguments))
    if not isinstance(origin := _ABSTRACT.get(origin, origin), type):
        raise InputError(f"programs cannot use values of {hint}")
    if is_numpy(origin) and kind_of(origin) is Kind.LIST:  # as in NDArray[np.int64]
        dtype = typing.get_args(arguments[-1]) if arguments else ()
        return Form(origin, each(dtype[:1] or [Any]))
    if origin is bytes:
        return Form(bytes, each([int]))
    if (kind := kind_of(origin)) in _ARITIES:
        return Form(
            Just if kind is Kind.MAYBE else origin, each([*arguments, Any, Any][: _ARITIES[kind]])
        )
    if origin in (Left, Right):
        return Form(Left, (OPEN, OPEN))
    if kind not in (None, Kind.OBJECT):
        return Form(origin)
    if not (classes := _concrete(origin)):
        raise InputError(f"programs cannot use a {origin.__name__}: make it a dataclass")
    members = [*map(Form, classes)]
    return (
        members[0] if classes == [origin] else Form(Special.UNION, (*members,), (origin.__name__,))
    )


def _concrete(base: type) -> list[type]:
    """The classes of records at or below it. A base with no fields only groups the others."""
    # A class with slots is made twice, and the first is still listed among the subclasses.
    below = {(cls.__module__, cls.__qualname__): cls for cls in _descendants(base)}
    found = [cls for cls in below.values() if kind_of(cls) is Kind.OBJECT and not isabstract(cls)]
    is_record = kind_of(base) is Kind.OBJECT and (not found or get_annotations(base))
    return [base, *found] if is_record else found


def _descendants(base: type) -> Iterator[type]:
    cls: type
    for cls in type.__subclasses__(base):
        yield cls
        yield from _descendants(cls)


def field_hint(cls: type, name: str, nearby: Mapping[str, type]) -> Any:
    """The evaluated annotation of an attribute; Any if there is none, or it cannot be evaluated.

    `nearby` supplies classes that were defined inside a function.
    """
    for owner in cls.__mro__:
        if name in (written := get_annotations(owner)):
            holder = type("Holder", (), {"__annotations__": {name: written[name]}})
            module = getattr(sys.modules.get(owner.__module__), "__dict__", {})
            try:
                return typing.get_type_hints(holder, module, {**nearby, cls.__name__: cls})[name]
            except (NameError, TypeError, AttributeError):
                break
    return Any


def alias_of(classes: Sequence[type]) -> str | None:
    """The name that their module gives to the union of these classes, if it has one."""
    module = getattr(sys.modules.get(classes[0].__module__), "__dict__", {})
    for name, value in module.items():
        hint = value.__value__ if type(value).__name__ == "TypeAliasType" else value
        is_union = typing.get_origin(hint) in (typing.Union, UnionType)
        if is_union and {*classes} <= {*typing.get_args(hint)}:
            return str(name)
    return None
