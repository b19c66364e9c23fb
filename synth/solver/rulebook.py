"""Which inverses a library offers for a goal of a given type."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from copy import deepcopy
from functools import lru_cache
from itertools import product
from typing import Any

from attrs import evolve, frozen

from primitives.inverse import Allowed, Declaration, Except, Inverse
from primitives.inverses import inverses_of
from primitives.primitive import Primitive
from synth.errors import InputError
from synth.lang.terms import Ref, Term
from synth.lang.types import INT, Scheme, Type, is_function, parts, signature, variables
from synth.lang.unify import match, substitute
from synth.lang.values import Convert, checker
from synth.library import Component, Library


@frozen(eq=False)
class Use:
    """A component with an inverse, at one instance of its type."""

    head: Term
    cost: int
    parameters: tuple[Type, ...]
    result: Type
    inverse: Declaration
    is_users: bool


def _primitive_of(component: Component) -> Primitive | None:
    match component.term:
        case Ref(Primitive() as primitive):
            return primitive
    return None


def declarations(component: Component) -> tuple[Declaration, ...]:
    primitive = _primitive_of(component)
    return inverses_of(primitive) if primitive else ()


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
        arguments = inverse.function(*deepcopy(known))
        if arguments is None:
            return None
        try:
            if len(arguments) != len(checks):
                raise InputError(f"it must account for {len(checks)} arguments: see `given`")
            return tuple(map(conform, arguments, checks))
        except InputError as error:
            raise InputError(f"the inverse of {name}: {error}") from None

    return evolve(inverse, function=checked)


@lru_cache(maxsize=1024)
def uses_for(library: Library, goal: Type, universe: tuple[Type, ...]) -> tuple[Use, ...]:
    """Type variables that the goal leaves open range over `universe`."""
    uses: dict[Hashable, Use] = {}
    for component in sorted(library.components, key=lambda each: each.cost):
        primitive = _primitive_of(component)
        bindings = match(signature(component.scheme.type)[1], goal)
        if primitive is None or bindings is None or not inverses_of(primitive):
            continue
        for instance in instances(component.scheme, bindings, universe):
            types, _ = signature(instance)
            for declared in inverses_of(primitive):
                inverse, is_users = declared, declared in primitive.inverses
                if is_users and isinstance(declared, Inverse):
                    inverse = _checked(declared, types, primitive.name)
                use = Use(component.term, component.cost, types, goal, inverse, is_users)
                uses.setdefault((use.head, types, declared), use)
    return tuple(uses.values())


def universe_of(types: Iterable[Type]) -> tuple[Type, ...]:
    """The types that a type variable may stand for, among values of `types`."""
    data = (part for each in types for part in parts(each) if not is_function(part))
    return tuple(dict.fromkeys([*data, INT]))


def instances(
    scheme: Scheme, bindings: Mapping[str, Type], universe: Sequence[Type]
) -> Iterator[Type]:
    unbound = [name for name in variables(scheme.type) if name not in bindings]
    for choice in product(universe, repeat=len(unbound)):
        yield substitute(scheme.type, {**bindings, **dict(zip(unbound, choice, strict=True))})
