"""The cheapest way to build a term from components: its cost, and its form with skills."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache

from attrs import frozen

from primitives.primitive import Primitive
from synth.component import Component
from synth.lang.terms import (
    App,
    Lam,
    Ref,
    Term,
    Var,
    apply,
    eta_reduce,
    expand,
    mentions,
    shift,
    spine,
)
from synth.lang.typed import Typed, annotate
from synth.lang.types import Type, arrow, signature
from synth.lang.unify import match


@frozen
class Cover:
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


_Filling = dict[int, tuple[Typed, int]]
"""For each parameter: the part that it matched, and how many of the tile's lambdas are over it."""


class Tiling:
    """With `fold`, a skill also covers any instance of its definition."""

    def __init__(self, components: Iterable[Component], fold: bool = False) -> None:
        self._tiles: dict[Term | None, list[_Tile]] = defaultdict(list)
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
                self._tiles[_head(body)].append(_Tile(component, arity, body))

    def cover(self, term: Term, type: Type | None = None) -> Cover:
        # Reducing exposes partial applications, but can take a line's last argument away.
        forms = dict.fromkeys([eta_reduce(term), term])
        return min((self.cover_typed(annotate(form, type)) for form in forms), key=_price)

    def cover_typed(self, root: Typed) -> Cover:
        @cache
        def best(node: Typed) -> Cover:
            return min(options(node), key=_price)

        def argument(node: Typed) -> Cover:
            cover = best(node)
            implicit = 0 if isinstance(node.term, Lam) else eta_cost(node.type)
            return Cover(cover.term, cover.cost + implicit, cover.used, cover.foreign)

        def options(node: Typed) -> Iterator[Cover]:
            for component, filling in self._matches(node):
                head = Cover(component.term, component.cost, (component,))
                yield _applied(head, [(argument(part), depth) for part, depth in filling])
            match node.term:
                case App():
                    yield _applied(best(node.parts[0]), [(argument(node.parts[1]), 0)])
                case Lam():
                    body = argument(node.parts[0])
                    yield Cover(Lam(body.term), body.cost, body.used, body.foreign)
                case Var():
                    yield Cover(node.term, 1)
                case Ref(Primitive(cost=cost)):
                    yield Cover(node.term, cost, foreign=1)
                case _:
                    yield Cover(node.term, 1, foreign=1)

        return argument(root)

    def _matches(self, node: Typed) -> Iterator[tuple[Component, list[tuple[Typed, int]]]]:
        for head in dict.fromkeys([_head(node.term), None]):
            for tile in self._tiles.get(head, ()):
                filling: _Filling = {}
                if _fits(tile.body, node, 0, filling):
                    parts = [filling[index] for index in reversed(range(tile.arity))]
                    instance = arrow(*(part.type for part, _ in parts), node.type)
                    if match(tile.component.scheme.type, instance) is not None:
                        yield tile.component, parts


def eta_cost(type: Type) -> int:
    """The variables that passing a function of this type by name leaves unwritten."""
    return sum(1 + eta_cost(parameter) for parameter in signature(type)[0])


def _price(cover: Cover) -> tuple[int, int]:
    return cover.foreign, cover.cost


def _head(term: Term) -> Term | None:
    head, _ = spine(term)
    return None if isinstance(head, Var | Lam) else head


def _applied(head: Cover, arguments: list[tuple[Cover, int]]) -> Cover:
    return Cover(
        apply(head.term, *(shift(c.term, -depth) if depth else c.term for c, depth in arguments)),
        head.cost + sum(cover.cost for cover, _ in arguments),
        head.used + tuple(each for cover, _ in arguments for each in cover.used),
        head.foreign + sum(cover.foreign for cover, _ in arguments),
    )


def _fits(pattern: Term, node: Typed, depth: int, filling: _Filling) -> bool:
    match pattern, node.term:
        case Var(index), term if index >= depth:
            if any(mentions(term, bound) for bound in range(depth)):
                return False
            first, above = filling.setdefault(index - depth, (node, depth))
            return first is node or (
                shift(first.term, -above) == shift(term, -depth) and first.type == node.type
            )
        case Lam(body), Lam():
            return _fits(body, node.parts[0], depth + 1, filling)
        case App(function, argument), App():
            left, right = node.parts
            return _fits(function, left, depth, filling) and _fits(argument, right, depth, filling)
    return pattern == node.term
