"""The traversals that a recursive data type brings, as Haskell derives `Foldable`. Each is a fold.

    itemsTree, preorderTree, postorderTree :: Tree -> [Int]   -- items: in the order of the fields
    levelsTree :: Tree -> [[Int]]
    partsTree  :: Tree -> [Tree]                              -- itself, and every tree inside it
    heightTree :: Tree -> Int

A *chain*, such as a linked list or a Peano number, also has `toLink :: [Int] -> Link` or
`toNat :: Int -> Nat`. With these, all that is known of lists and numbers serves the type too.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from synth.lang.data import constructors_of, general, recursive_fields
from synth.lang.names import names_with
from synth.lang.parse import parse_term
from synth.lang.structure import operations_of
from synth.lang.terms import Skill, Term, eta_reduce
from synth.lang.types import STRING, TVar, Type


class _Field(NamedTuple):
    """Of a constructor, in a branch of the fold: its name, and its result's if it recurs."""

    name: str
    type: Type
    result: str | None
    route: Sequence[str]


@lru_cache(maxsize=256)
def traversals(type: Type) -> list[tuple[Skill, int]]:
    """Each with its cost. None unless the type is recursive."""
    type = general(type)
    names = names_with(operations_of(type))
    texts = _definitions(type) if any(recursive_fields(type)) else ()
    found: dict[Term, tuple[Skill, int]] = {}
    for name, text, cost in texts:
        term, scheme = parse_term(text, names)
        term = eta_reduce(term)  # as it is when read back from a saved library
        found.setdefault(term, (Skill(name, term, scheme), cost))
    return [*found.values()]


def chain_of(type: Type) -> tuple[int, int, Sequence[int]] | None:
    """For a chain: the position of its link constructor, of its rest, and of its item, if any."""
    constructors, routes = constructors_of(type), recursive_fields(type)
    for link, end in [(0, 1), (1, 0)] if len(constructors) == 2 else ():
        fields = constructors[link].fields
        if not constructors[end].fields and [*routes[link].values()] == [()] and len(fields) <= 2:
            [rest] = routes[link]
            return link, rest, [at for at in range(len(fields)) if at != rest]
    return None


def _definitions(type: Type) -> Iterator[tuple[str, str, int]]:
    constructors = constructors_of(type)
    shapes = [
        [
            _Field(f"x{at}", field, f"r{at}" if at in routes else None, routes.get(at, ()))
            for at, field in enumerate(each.fields)
        ]
        for each, routes in zip(constructors, recursive_fields(type), strict=True)
    ]

    def fold(body: Callable[[str, Sequence[_Field]], str]) -> str:
        branches = []
        for each, fields in zip(constructors, shapes, strict=True):
            bound = [f.name for f in fields] + [f.result for f in fields if f.result]
            branches.append(f"\\{' '.join(bound)} -> " * bool(bound) + body(each.name, fields))
        return f"fold{type.name} " + " ".join(f"({each})" for each in branches)

    items = dict.fromkeys(f.type for fields in shapes for f in fields if not f.result)
    for item in items:
        title = "String" if item == STRING else "" if isinstance(item, TVar) else item.name
        kind = title if len(items) > 1 and title.isidentifier() else ""
        for name, cost, body in _collections(item) if kind or item == next(iter(items)) else ():
            yield f"{name}{kind}{type.name}", fold(body), cost
    yield f"parts{type.name}", fold(_parts), 2
    yield f"height{type.name}", fold(_height), 1 + bool(items)
    if chain := chain_of(type):
        link, rest, held = chain
        fields = ["r" if at == rest else "x" for at in range(1 + len(held))]
        step = f"(\\x r -> {constructors[link].name} {' '.join(fields)})"
        end = constructors[1 - link].name
        yield f"to{type.name}", f"foldr {step} {end}" if held else f"foldNat {end} {step}", 1


def _collections(item: Type) -> Iterator[tuple[str, int, Callable[[str, Sequence[_Field]], str]]]:
    """The ways to list the fields of one type: a name, a cost, and the body of a branch."""

    def in_order(fields: Sequence[_Field]) -> str:
        kept = (each for each in fields if each.result or each.type == item)
        return _joined([_gathered(each) if each.result else f"[{each.name}]" for each in kept])

    def levels(_: str, fields: Sequence[_Field]) -> str:
        own = ", ".join(each.name for each in fields if each.type == item and not each.result)
        below = _results(fields)
        deeper = f"map concat (transpose ({below}))" if below != "[]" else "[]"
        return f"[{own}] : {deeper}" if fields else "[]"

    yield "items", 1, lambda _, fields: in_order(fields)
    yield "preorder", 2, lambda _, fields: in_order(sorted(fields, key=lambda f: bool(f.result)))
    yield "postorder", 2, lambda _, fields: in_order(sorted(fields, key=lambda f: not f.result))
    yield "levels", 2, levels


def _parts(constructor: str, fields: Sequence[_Field]) -> str:
    whole = " ".join([constructor, *(each.name for each in fields)])
    return f"{whole} : {_joined([_gathered(each) for each in fields if each.result])}"


def _height(_: str, fields: Sequence[_Field]) -> str:
    below = [each for each in fields if each.result]
    if not below:
        return "0"
    if len(below) == 1 and not below[0].route:
        return f"1 + {below[0].result}"
    return f"1 + maximum (0 : {_results(fields)})"


def _joined(lists: Sequence[str]) -> str:
    return " ++ ".join(lists) or "[]"


def _gathered(field: _Field) -> str:
    """Its results, which are lists, as one list."""
    assert field.result is not None
    return f"concat ({_listed(field.result, field.route)})" if field.route else field.result


def _results(fields: Sequence[_Field]) -> str:
    """A list of the results for all the parts."""
    return _joined([_listed(each.result, each.route) for each in fields if each.result])


def _listed(name: str, route: Sequence[str]) -> str:
    """A list of what the variable holds within these containers."""
    if not route:
        return f"[{name}]"
    opened = {"[]": "{}", "Maybe": "catMaybes [{}]", "Map": "elems {}", "()": "[snd {}]"}
    outer = opened[route[0]].format(name)
    return f"concatMap (\\y -> {_listed('y', route[1:])}) ({outer})" if route[1:] else outer
