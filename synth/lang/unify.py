"""Matching, substitution and unification of types."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import count
from string import ascii_lowercase

from synth.errors import InputError
from synth.lang.types import INT, TCon, TVar, Type, variables

MAX_TYPE_DEPTH = 50
MAX_TYPE_SIZE = 2_000


def substitute(type: Type, bindings: Mapping[str, Type]) -> Type:
    if isinstance(type, TVar):
        return bindings.get(type.name, type)
    if not type.arguments:
        return type
    return TCon(type.name, tuple([substitute(part, bindings) for part in type.arguments]))


def ground(type: Type) -> Type:
    """With Int for each variable: the instance at which a polymorphic type is tested."""
    return substitute(type, dict.fromkeys(variables(type), INT))


def match(
    pattern: Type, type: Type, bindings: Mapping[str, Type] | None = None
) -> dict[str, Type] | None:
    """`bindings` extended so that `pattern` becomes `type`, whose own variables are rigid."""
    found = dict(bindings or {})
    return found if _match(pattern, type, found) else None


def _match(pattern: Type, type: Type, found: dict[str, Type]) -> bool:
    if isinstance(pattern, TVar):
        return found.setdefault(pattern.name, type) == type
    if not (isinstance(type, TCon) and _same_constructor(pattern, type)):
        return False
    for inner, part in zip(pattern.arguments, type.arguments, strict=True):
        if not _match(inner, part, found):
            return False
    return True


def _same_constructor(left: TCon, right: TCon) -> bool:
    return left.name == right.name and len(left.arguments) == len(right.arguments)


def is_unknown(type: Type) -> bool:
    """Whether the type is a variable that a Unifier made, and so may bind."""
    return isinstance(type, TVar) and type.name[0] == "?"


def unknowns(types: Iterable[Type]) -> list[str]:
    """In order of first appearance."""
    return list({name: None for type in types for name in variables(type) if name[0] == "?"})


def name_unknowns(types: Sequence[Type]) -> dict[str, Type]:
    """Bindings that call the unknowns a, b, c..., avoiding the names already in use."""
    used = {name for type in types for name in variables(type)}
    unused = (TVar(letter) for letter in _letters() if letter not in used)
    return dict(zip(unknowns(types), unused, strict=False))


def rigid(type: Type) -> Type:
    """The type with names for any unknowns that an inference left in it."""
    names = name_unknowns([type])
    return substitute(type, names) if names else type


def _letters() -> Iterator[str]:
    return (f"{letter}{round or ''}" for round in count() for letter in ascii_lowercase)


class Unifier:
    """Solves for the unknowns that it hands out. Any other type variable is rigid."""

    def __init__(self) -> None:
        self.bindings: dict[str, Type] = {}
        self.trail: list[str] = []
        """The unknowns in the order in which they were bound."""
        self._names = count()
        self._visits = 0

    def fresh(self) -> TVar:
        return TVar(f"?{next(self._names)}")

    def instantiate(self, type: Type) -> Type:
        """The type with an unknown for each variable."""
        unknowns = {name: self.fresh() for name in variables(type)}
        return substitute(type, unknowns) if unknowns else type

    def head(self, type: Type) -> Type:
        """The type with what is known of its outermost constructor."""
        while isinstance(type, TVar) and type.name in self.bindings:
            type = self.bindings[type.name]
        return type

    def resolve(self, type: Type) -> Type:
        """The type with all that is known filled in."""
        self._visits = 0
        return self._resolve(type, 0)

    def unify(self, expected: Type, actual: Type) -> bool:
        """Make the types equal, or else change nothing."""
        mark, self._visits = len(self.trail), 0
        if self._unify(expected, actual, 0):
            return True
        self.undo(mark)
        return False

    def fits(self, expected: Type, actual: Type) -> bool:
        """Whether the types could be made equal."""
        mark = len(self.trail)
        possible = self.unify(expected, actual)
        self.undo(mark)
        return possible

    def undo(self, mark: int) -> None:
        """Go back to when the trail had this length."""
        while len(self.trail) > mark:
            del self.bindings[self.trail.pop()]

    def _visit(self, type: Type, depth: int) -> Type:
        # A short term can have an exponentially large type, so every walk is bounded.
        self._visits += 1
        if depth > MAX_TYPE_DEPTH or self._visits > MAX_TYPE_SIZE:
            raise InputError(
                f"a type is over the limit of {MAX_TYPE_DEPTH} levels or {MAX_TYPE_SIZE:,} parts"
            )
        return self.head(type)

    def _resolve(self, type: Type, depth: int) -> Type:
        type = self._visit(type, depth)
        if isinstance(type, TVar) or not type.arguments:
            return type
        return TCon(type.name, tuple([self._resolve(part, depth + 1) for part in type.arguments]))

    def _unify(self, left: Type, right: Type, depth: int) -> bool:
        left, right = self._visit(left, depth), self.head(right)
        if left is right:
            return True
        if isinstance(left, TCon) and isinstance(right, TCon):
            if not _same_constructor(left, right):
                return False
            for one, other in zip(left.arguments, right.arguments, strict=True):
                if not self._unify(one, other, depth + 1):
                    return False
            return True
        if left == right:
            return True
        # `right` is usually the younger unknown: binding it first keeps chains short.
        for unknown, value in (right, left), (left, right):
            if is_unknown(unknown):
                if self._occurs(unknown.name, value, depth):
                    return False
                self.bindings[unknown.name] = value
                self.trail.append(unknown.name)
                return True
        return False

    def _occurs(self, name: str, type: Type, depth: int) -> bool:
        type = self._visit(type, depth)
        if isinstance(type, TVar):
            return type.name == name
        return any(self._occurs(name, part, depth + 1) for part in type.arguments)
