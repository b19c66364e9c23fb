"""The pattern whose naming shortens a corpus most.

Branch and bound over patterns grown from the top, after Bowers et al., "Top-Down Synthesis for
Library Learning" (POPL 2023). Here a parameter stands only for parts of one type at each site, so
every pattern is well typed and so is every use of it.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Container, Hashable, Iterable, Iterator
from math import inf
from typing import NamedTuple

from attrs import define, field

from synth.lang.terms import App, Lam, Term, Var, abstract, mentions, shift
from synth.lang.typed import Typed

EFFORT = 200
"""Visits for each site in the corpus, after which the best pattern so far is taken."""


@define(eq=False)
class _Symbol:
    """A leaf or a branch. There is one object for each, so that grouping by it is quick."""

    leaf: Term | None = None


_APP, _LAM = _Symbol(), _Symbol()


@define(eq=False)
class _Node:
    typed: Typed
    program: int
    symbol: _Symbol
    parts: tuple[_Node, ...]
    size: int
    innermost: float
    """The least index of a free variable, if it has any."""
    identities: dict[int, Hashable] = field(factory=dict)

    def inside(self, apart: Container[_Node] = ()) -> Iterator[_Node]:
        """Itself and its parts, outermost first, less those `apart` and their parts."""
        stack = [self]
        while stack:
            if (node := stack.pop()) not in apart:
                yield node
                stack += node.parts[::-1]

    def as_argument(self, depth: int) -> Hashable:
        """What it is once lifted out of `depth` lambdas."""
        if depth not in self.identities:
            self.identities[depth] = (shift(self.typed.term, -depth), self.typed.type)
        return self.identities[depth]


_Site = tuple[_Node, tuple[_Node, ...], tuple[tuple[_Node, int], ...], int]
"""A place where a pattern matches so far.

It has a root, the holes, the arguments with the lambdas over each, and the leaves that it saves
if all the holes end up in the body. A search makes millions, so they are plain tuples.
"""
_Token = _Symbol | int
"""A number stands for that parameter."""


class _Pattern(NamedTuple):
    tokens: tuple[_Token, ...]
    """In prefix order. The holes come after them."""
    depths: tuple[int, ...]
    """The lambdas over each hole."""
    sites: list[_Site]
    bound: int
    """No completion gains more."""
    size: int


class Corpus:
    """Programs, indexed for the search. Each is indexed again only when it changes."""

    def __init__(self, programs: Iterable[Typed]) -> None:
        self._symbols: dict[Term, _Symbol] = {}
        self._sites: dict[int, list[_Site]] = {}
        for number, program in enumerate(programs):
            self[number] = program

    def __setitem__(self, number: int, program: Typed) -> None:
        nodes = self._index(program, number).inside()
        self._sites[number] = [
            (node, (node,), (), node.size - 1) for node in nodes if node.size > 1
        ]

    def best_pattern(self, max_arity: int, may_call: bool) -> Term | None:
        """A closed term that two or more programs can use, if one saves more leaves than it has.

        With `may_call`, its body may apply a parameter to arguments.
        """
        sites = [site for each in self._sites.values() for site in each]
        stack = [_Pattern((), (0,), sites, _saving(sites), 0)]
        best, best_gain, effort = None, 0, EFFORT * len(sites)
        while stack and effort > 0:
            pattern = stack.pop()
            if pattern.bound <= best_gain:
                continue
            effort -= len(pattern.sites)
            if pattern.depths:
                grown = _grown(pattern, max_arity, may_call, best_gain)
                stack += sorted(grown, key=lambda each: each.bound)
            elif (gain := _gain(pattern)) > best_gain and _is_nameable(pattern):
                best, best_gain = pattern, gain
        return None if best is None else _term(best)

    def _index(self, typed: Typed, program: int) -> _Node:
        parts = tuple([self._index(part, program) for part in typed.parts])
        if parts:
            symbol = _LAM if isinstance(typed.term, Lam) else _APP
        else:
            symbol = self._symbols.setdefault(typed.term, _Symbol(typed.term))
        size = sum(part.size for part in parts) or 1
        return _Node(typed, program, symbol, parts, size, min(typed.free, default=inf))


def _saving(sites: list[_Site]) -> int:
    return sum([saving for _, _, _, saving in sites])


def _grown(pattern: _Pattern, max_arity: int, may_call: bool, floor: int) -> Iterator[_Pattern]:
    """Every way to fill the first hole that could still gain more than `floor`."""
    depth, *others = pattern.depths
    stays_in_body = not may_call and pattern.tokens[-1:] == (_APP,)
    groups: dict[_Token, list[_Site]] = defaultdict(list)
    for root, holes, arguments, saving in pattern.sites:
        node, holes = holes[0], holes[1:]
        if node.parts or not depth <= node.innermost < inf:  # no variable from outside
            groups[node.symbol].append((root, node.parts + holes, arguments, saving))
        if node.innermost < depth or stays_in_body:
            continue
        for number, (other, above) in enumerate(arguments):
            if other.size == node.size and other.as_argument(above) == node.as_argument(depth):
                groups[number].append((root, holes, arguments, saving))
        if len(arguments) < max_arity and saving > node.size:
            longer = (*arguments, (node, depth))
            groups[len(arguments)].append((root, holes, longer, saving - node.size))
    for token, sites in groups.items():
        if sites[0][0].program == sites[-1][0].program:
            continue
        opened = (depth, depth) if token is _APP else (depth + 1,) if token is _LAM else ()
        size = pattern.size + (not opened and not isinstance(token, int))
        if (bound := _saving(sites) - size) > floor and not _has_idle_parameter(sites):
            yield _Pattern((*pattern.tokens, token), (*opened, *others), sites, bound, size)


def _has_idle_parameter(sites: list[_Site]) -> bool:
    """Whether one always gets the same closed term, which had better be in the body."""
    for number, (first, _) in enumerate(sites[0][2]):
        given = (arguments[number][0].typed.term for _, _, arguments, _ in sites)
        if first.innermost == inf and all(term == first.typed.term for term in given):
            return True
    return False


def _gain(pattern: _Pattern) -> int:
    """The bound, less the sites that an outer site swallows."""
    swallowed: set[_Node] = set()
    saved = 0
    for root, _, arguments, saving in pattern.sites:
        if root not in swallowed:
            saved += saving
            swallowed.update(root.inside(apart=dict(arguments)))
    return saved - pattern.size


def _is_nameable(pattern: _Pattern) -> bool:
    """Leading lambdas become parameters, and a skill must use all of those."""
    term = _term(pattern)
    while isinstance(term, Lam):
        if not mentions(term := term.body, 0):
            return False
    return not isinstance(term, Var)


def _term(pattern: _Pattern) -> Term:
    arity, tokens = len(pattern.sites[0][2]), iter(pattern.tokens)

    def read(depth: int) -> Term:
        token = next(tokens)
        if isinstance(token, int):
            return Var(depth + arity - 1 - token)
        if token.leaf:
            return token.leaf
        return Lam(read(depth + 1)) if token is _LAM else App(read(depth), read(depth))

    return abstract(read(0), arity)
