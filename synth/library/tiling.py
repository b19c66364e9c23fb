"""The cheapest way to build a term from components: its cost, and its form with skills."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from attrs import frozen

from primitives.primitive import Primitive
from synth.lang.terms import (
    App,
    Lam,
    Ref,
    Term,
    Var,
    eta_reduce,
    expand,
    mentions,
    shift,
)
from synth.lang.typed import Typed, annotate
from synth.lang.types import Type, arrow, is_function, signature
from synth.lang.unify import match
from synth.library.component import Component


class Cover(NamedTuple):
    term: Term
    cost: int
    used: tuple[Component, ...] = ()
    foreign: int = 0
    """Leaves that no component supplies. They are avoided at any price."""


@frozen
class _Tile:
    """A component's body, whose `arity` outermost free variables stand for its arguments."""

    component: Component
    arity: int
    body: Term


_Shape = tuple[Term, int]
"""The constant at the head of a term, and how many arguments it is given."""
_Filling = dict[int, tuple[Typed, int]]
"""For each parameter: the part that it matched, and how many of the tile's lambdas are over it."""


class Tiling:
    """With `fold`, a skill also covers any instance of its definition."""

    def __init__(self, components: Iterable[Component], fold: bool = False) -> None:
        self._tiles: dict[_Shape | None, list[_Tile]] = defaultdict(list)
        self._fold = fold
        for component in components:
            self.add(component)

    def add(self, component: Component) -> None:
        skill = component.skill if self._fold else None
        unfolded = [skill.term, expand(skill.term)] if skill else []
        for body in dict.fromkeys([component.term, *unfolded]):
            body, arity = eta_reduce(body), 0
            while isinstance(body, Lam):
                body, arity = body.body, arity + 1
            if not isinstance(body, Var) and all(mentions(body, i) for i in range(arity)):
                self._tiles[_shape(body)].append(_Tile(component, arity, body))

    def cover(self, term: Term, type: Type | None = None) -> Cover:
        # Reducing exposes partial applications, but can take a line's last argument away.
        forms = [term] if (reduced := eta_reduce(term)) is term else [reduced, term]
        return min((self.cover_typed(annotate(form, type)) for form in forms), key=_price)

    def cover_typed(self, root: Typed) -> Cover:
        covers: dict[Typed, Cover] = {}

        def argument(node: Typed) -> Cover:
            term, cost, used, foreign = cover = covers[node]
            if not is_function(node.type) or isinstance(node.term, Lam):
                return cover
            return Cover(term, cost + eta_cost(node.type), used, foreign)

        def best(node: Typed) -> Cover:
            options = []
            for component, filling in self._matches(node):
                head = Cover(component.term, component.cost, (component,))
                options.append(_applied(head, [(argument(part), depth) for part, depth in filling]))
            if isinstance(node.term, App):
                options.append(_applied(covers[node.parts[0]], [(argument(node.parts[1]), 0)]))
            elif isinstance(node.term, Lam):
                body = argument(node.parts[0])
                options.append(body._replace(term=Lam(body.term)))
            elif not options:
                options.append(_bare(node.term))
            return min(options, key=_price) if len(options) > 1 else options[0]

        leaves: dict[tuple[Term, Type], Cover] = {}
        for node in reversed(root.walk()):  # each part before the whole
            if node.parts:
                covers[node] = best(node)
            else:
                key = node.term, node.type
                covers[node] = leaves.get(key) or leaves.setdefault(key, best(node))
        return argument(root)

    def _matches(self, node: Typed) -> Iterator[tuple[Component, list[tuple[Typed, int]]]]:
        shape = _shape(node.term)
        for tile in (self._tiles.get(shape, []) if shape else []) + self._tiles[None]:
            filling: _Filling = {}
            if _fits(tile.body, node, 0, filling):
                parts = [filling[index] for index in reversed(range(tile.arity))]
                instance = arrow(*[part.type for part, _ in parts], node.type)
                if _is_instance(tile.component.scheme.type, instance):
                    yield tile.component, parts


@lru_cache(maxsize=4096)
def _is_instance(general: Type, type: Type) -> bool:
    return match(general, type) is not None


def _bare(leaf: Term) -> Cover:
    """A leaf that no component supplies."""
    if isinstance(leaf, Ref) and isinstance(leaf.definition, Primitive):
        return Cover(leaf, leaf.definition.cost, foreign=1)
    return Cover(leaf, 1, foreign=not isinstance(leaf, Var))


@lru_cache(maxsize=4096)
def eta_cost(type: Type) -> int:
    """The variables that passing a function of this type by name leaves unwritten."""
    return sum(1 + eta_cost(parameter) for parameter in signature(type)[0])


def _price(cover: Cover) -> tuple[int, int]:
    return cover.foreign, cover.cost


def _shape(term: Term) -> _Shape | None:
    count = 0
    while isinstance(term, App):
        term, count = term.function, count + 1
    return None if isinstance(term, (Var, Lam)) else (term, count)


def _applied(head: Cover, arguments: list[tuple[Cover, int]]) -> Cover:
    term, cost, used, foreign = head
    for argument, depth in arguments:
        term = App(term, shift(argument.term, -depth) if depth else argument.term)
        cost, used, foreign = cost + argument.cost, used + argument.used, foreign + argument.foreign
    return Cover(term, cost, used, foreign)


def _fits(pattern: Term, node: Typed, depth: int, filling: _Filling) -> bool:
    term = node.term
    if isinstance(pattern, App) and isinstance(term, App):
        function, argument = node.parts
        return _fits(pattern.function, function, depth, filling) and _fits(
            pattern.argument, argument, depth, filling
        )
    if isinstance(pattern, Lam) and isinstance(term, Lam):
        return _fits(pattern.body, node.parts[0], depth + 1, filling)
    if not isinstance(pattern, Var) or pattern.index < depth:
        return pattern == term
    if depth and min(node.free, default=depth) < depth:
        return False
    first, above = filling.setdefault(pattern.index - depth, (node, depth))
    return first is node or (
        shift(first.term, -above) == shift(term, -depth) and first.type == node.type
    )
