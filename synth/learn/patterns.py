"""The pattern whose naming shortens a corpus most.

Branch and bound over patterns grown from the top, after Bowers et al., "Top-Down Synthesis for
Library Learning" (POPL 2023). Here a parameter stands only for parts of one type at each site, so
every pattern is well typed and so is every use of it.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from attrs import define, field

from synth.lang.terms import App, Lam, Term, Var, abstract, mentions, shift
from synth.lang.typed import Typed

EFFORT = 200
"""Visits for each site in the corpus, after which the best pattern so far is taken."""


@define(eq=False)
class _Node:
    typed: Typed
    program: int
    parts: tuple[_Node, ...]
    size: int
    free: frozenset[int]
    span: range
    """The numbers of this node and of all inside it."""
    identities: dict[int, Hashable] = field(factory=dict)

    def as_argument(self, depth: int) -> Hashable:
        """What it is once lifted out of `depth` lambdas."""
        if depth not in self.identities:
            self.identities[depth] = (shift(self.typed.term, -depth), self.typed.type)
        return self.identities[depth]


class _Site(NamedTuple):
    """A place where a pattern matches so far."""

    root: _Node
    holes: tuple[_Node, ...]
    arguments: tuple[tuple[_Node, int], ...]
    saving: int
    """If all the holes end up in the body."""


_Token = Term | type[App] | type[Lam] | int
"""A leaf, a branch, or the number of a parameter."""


class _Pattern(NamedTuple):
    tokens: tuple[_Token, ...]
    """In prefix order. The holes come after them."""
    depths: tuple[int, ...]
    """The lambdas over each hole."""
    sites: list[_Site]
    bound: int
    """No completion gains more."""
    size: int


def best_pattern(corpus: Sequence[Typed], max_arity: int, may_call: bool) -> Term | None:
    """A closed term that two or more programs can use, if one saves more leaves than it has.

    With `may_call`, its body may apply a parameter to arguments.
    """
    nodes: list[_Node] = []
    for program, typed in enumerate(corpus):
        _index(typed, program, nodes)
    nodes.sort(key=lambda node: node.span.start)
    sites = [_Site(node, (node,), (), node.size - 1) for node in nodes if node.size > 1]
    stack = [_Pattern((), (0,), sites, sum(site.saving for site in sites), 0)]
    best, best_gain, effort = None, 0, EFFORT * len(sites)
    while stack and effort > 0:
        pattern = stack.pop()
        if pattern.bound <= best_gain:
            continue
        effort -= len(pattern.sites)
        if pattern.depths:
            stack += sorted(_grown(pattern, max_arity, may_call), key=lambda grown: grown.bound)
        elif (gain := _gain(pattern)) > best_gain and _is_nameable(pattern):
            best, best_gain = pattern, gain
    return None if best is None else _term(best)


def _index(typed: Typed, program: int, nodes: list[_Node]) -> _Node:
    start = len(nodes)
    nodes.append(node := _Node(typed, program, (), 1, frozenset(), range(0)))
    node.parts = tuple(_index(part, program, nodes) for part in typed.parts)
    node.span = range(start, len(nodes))
    node.size = sum(part.size for part in node.parts) or 1
    binds = isinstance(typed.term, Lam)
    inside = {index - binds for part in node.parts for index in part.free if index >= binds}
    node.free = frozenset([typed.term.index] if isinstance(typed.term, Var) else inside)
    return node


def _grown(pattern: _Pattern, max_arity: int, may_call: bool) -> Iterator[_Pattern]:
    """Every way to fill the first hole that is still worth pursuing."""
    depth, *others = pattern.depths
    stays_in_body = not may_call and pattern.tokens[-1:] == (App,)
    groups: dict[_Token, list[_Site]] = defaultdict(list)
    for root, (node, *rest), arguments, saving in pattern.sites:
        term, holes = node.typed.term, tuple(rest)
        if not isinstance(term, Var) or term.index < depth:
            token: _Token = type(term) if isinstance(term, App | Lam) else term
            groups[token].append(_Site(root, node.parts + holes, arguments, saving))
        if min(node.free, default=depth) < depth or stays_in_body:
            continue
        for number, (argument, above) in enumerate(arguments):
            if argument.size == node.size and argument.as_argument(above) == node.as_argument(
                depth
            ):
                groups[number].append(_Site(root, holes, arguments, saving))
        if len(arguments) < max_arity and saving > node.size:
            longer = (*arguments, (node, depth))
            groups[len(arguments)].append(_Site(root, holes, longer, saving - node.size))
    for token, sites in groups.items():
        if sites[0].root.program != sites[-1].root.program and not _has_idle_parameter(sites):
            opened = (depth, depth) if token is App else (depth + 1,) if token is Lam else ()
            size = pattern.size + (not opened and not isinstance(token, int))
            bound = sum(site.saving for site in sites) - size
            yield _Pattern((*pattern.tokens, token), (*opened, *others), sites, bound, size)


def _has_idle_parameter(sites: list[_Site]) -> bool:
    """Whether one always gets the same closed term, which had better be in the body."""
    for number, (first, _) in enumerate(sites[0].arguments):
        given = (site.arguments[number][0].typed.term for site in sites)
        if not first.free and all(term == first.typed.term for term in given):
            return True
    return False


def _gain(pattern: _Pattern) -> int:
    """The bound, less the sites that an outer site swallows."""
    swallowed: set[int] = set()
    saved = 0
    for site in pattern.sites:
        if site.root.span.start not in swallowed:
            saved += site.saving
            swallowed |= set(site.root.span).difference(*(node.span for node, _ in site.arguments))
    return saved - pattern.size


def _is_nameable(pattern: _Pattern) -> bool:
    """Leading lambdas become parameters, and a skill must use all of those."""
    term = _term(pattern)
    while isinstance(term, Lam):
        if not mentions(term := term.body, 0):
            return False
    return not isinstance(term, Var)


def _term(pattern: _Pattern) -> Term:
    arity, tokens = len(pattern.sites[0].arguments), iter(pattern.tokens)

    def read(depth: int) -> Term:
        token = next(tokens)
        if isinstance(token, type):
            return Lam(read(depth + 1)) if token is Lam else App(read(depth), read(depth))
        return Var(depth + arity - 1 - token) if isinstance(token, int) else token

    return abstract(read(0), arity)
