"""The lines of a library that can give a goal's type, by primitive or by kind of witness."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from copy import deepcopy
from functools import lru_cache
from itertools import product
from typing import Any

from attrs import evolve, frozen

from primitives.inverse import Allowed, Declaration, Except, Inverse
from primitives.inverses import inverses_of
from primitives.primitive import Primitive
from synth.deadlines import interruptible
from synth.errors import InputError
from synth.lang.data import reachable
from synth.lang.terms import Ref, Term
from synth.lang.types import (
    INT,
    Scheme,
    TCon,
    Type,
    is_function,
    signature,
    tuple_of,
    variables,
)
from synth.lang.unify import match, substitute
from synth.lang.values import Convert, checker
from synth.library import Component, Library

Need = Primitive | type
"""A primitive, with its overloads; or every primitive that declares this kind of witness."""


@frozen(eq=False)
class Use:
    """A line of the library, at one instance of its type."""

    head: Term
    cost: int
    parameters: tuple[Type, ...]
    result: Type
    witness: Any = None
    """The declaration, of the kind that was asked for."""
    is_users: bool = False

    def fits_under(self, bound: float) -> bool:
        return self.cost + len(self.parameters) < bound


def primitive_of(component: Component) -> Primitive | None:
    match component.term:
        case Ref(Primitive() as primitive):
            return primitive
    return None


def declarations(component: Component) -> tuple[Declaration, ...]:
    primitive = primitive_of(component)
    return inverses_of(primitive) if primitive else ()


@lru_cache(maxsize=64)
def _lines(library: Library) -> dict[object, list[tuple[Component, Primitive, Any]]]:
    """Cheapest first, under the Python function, which overloads share, and under each witness."""
    lines: dict[object, list[tuple[Component, Primitive, Any]]] = {}
    for component in sorted(library.components, key=lambda each: each.cost):
        if primitive := primitive_of(component):
            lines.setdefault(primitive.function, []).append((component, primitive, None))
            for witness in inverses_of(primitive):
                lines.setdefault(type(witness), []).append((component, primitive, witness))
    return lines


def lists(library: Library, primitive: Primitive) -> bool:
    return primitive.function in _lines(library)


@lru_cache(maxsize=8192)
def uses_for(library: Library, need: Need, goal: Type, universe: tuple[Type, ...]) -> list[Use]:
    """Type variables that the goal leaves open range over `universe`."""
    uses: dict[Hashable, Use] = {}
    key = need.function if isinstance(need, Primitive) else need
    for component, primitive, declared in _lines(library).get(key, ()):
        bindings = match(signature(component.scheme.type)[1], goal)
        for instance in () if bindings is None else instances(component.scheme, bindings, universe):
            types, witness = signature(instance)[0], declared
            if (is_users := declared in primitive.inverses) and isinstance(declared, Inverse):
                witness = _checked(declared, types, primitive.name)
            use = Use(component.term, component.cost, types, goal, witness, is_users)
            uses.setdefault((use.head, types, declared), use)
    return list(uses.values())


def _checked(inverse: Inverse, parameters: Sequence[Type], name: str) -> Inverse:
    """A user's inverse is held to its primitive's types, since compiled code relies on them."""
    checks = [checker(each) for at, each in enumerate(parameters) if at not in inverse.given]

    def conform(allowed: Allowed | None, check: Convert) -> Allowed:
        if isinstance(allowed, range | Except):
            return allowed
        if not isinstance(allowed, list | None):
            raise InputError(f"expected a list of possible arguments, not {allowed!r}")
        return [check(value) for value in allowed or ()]

    def checked(*known: Any) -> tuple[Allowed, ...] | None:
        arguments = interruptible(f"the inverse of {name}", inverse.function, *deepcopy(known))
        if arguments is None:
            return None
        try:
            if len(arguments) != len(checks):
                raise InputError(f"it must account for {len(checks)} arguments: see `given`")
            return tuple(map(conform, arguments, checks))
        except InputError as error:
            raise InputError(f"the inverse of {name}: {error}") from None

    return evolve(inverse, function=checked)


def universe_of(types: Iterable[Type]) -> tuple[Type, ...]:
    """The types that a type variable may stand for, among values of `types` and their entries."""
    data = [part for each in types for part in reachable(each) if not is_function(part)]
    maps = (each for each in data if isinstance(each, TCon) and each.name == "Map")
    return tuple(dict.fromkeys([*data, *(tuple_of(*each.arguments) for each in maps), INT]))


def instances(
    scheme: Scheme, bindings: Mapping[str, Type], universe: Sequence[Type]
) -> Iterator[Type]:
    unbound = [name for name in variables(scheme.type) if name not in bindings]
    for choice in product(universe, repeat=len(unbound)):
        yield substitute(scheme.type, {**bindings, **dict(zip(unbound, choice, strict=True))})
