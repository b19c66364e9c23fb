"""Where the text of a term needs annotations, for the parser to pick the term's own overloads.

No text is parsed. The term is typed as the parser would type it, with every overload left open,
and the parser's own rules then make the choices.
"""

from collections.abc import Iterator, Mapping
from functools import cache
from itertools import islice
from typing import NamedTuple

from primitives import SHIPPED
from synth.lang import typings
from synth.lang.names import BUILTIN_NAMES
from synth.lang.overloads import FRACTIONAL, WHOLE, Overloads
from synth.lang.parse import scheme_of
from synth.lang.terms import App, Definition, Lit, Ref, Term, Var
from synth.lang.typed import Typed
from synth.lang.types import DOUBLE, TVar, Type, signature, variables
from synth.lang.typings import Instance, Step, Typing
from synth.lang.unify import Unifier, match, substitute

Annotations = Mapping[Typed, Type]

_EFFORT = 20_000
"""Parts visited in search of neat places, after which every unusual overload is annotated."""
_OVERLOADED = {name for name, overloads in BUILTIN_NAMES.items() if len(overloads) > 1}


class _Overload(NamedTuple):
    """The types that a leaf's text could have, and the position of the one that is meant."""

    options: tuple[Type, ...]
    meant: int


def is_default(leaf: Term) -> bool:
    """Whether the parser, left to itself, reads this leaf's text as this leaf."""
    overload = overload_of(leaf)
    return not (overload and overload.meant)


def disambiguated(root: Typed, required: Annotations, type: Type) -> Annotations:
    """Annotates the first leaf that is misread until none is, then drops what proved needless.

    Annotations are at the program's own `type`: a variable in one could not be applied to a value.
    """
    known = match(root.type, type) or {}
    stated = {name: each for name, each in known.items() if root in required or not variables(each)}

    def at(*places: Typed) -> dict[Typed, Type]:
        return {place: _spellable(substitute(place.type, stated)) for place in places}

    added: dict[Typed, Type] = {}
    while misread := _misread(root, {**added, **required}):
        nodes = root.walk()
        if len(added) * len(nodes) > _EFFORT:
            return {**at(*(node for node in nodes if not is_default(node.term))), **required}
        places = _places(nodes, nodes.index(misread[0]))
        added |= at(next(place for place in places if place not in added))
    for place in list(added)[:-1]:
        fewer = {other: kind for other, kind in added.items() if other is not place}
        added = added if _misread(root, {**fewer, **required}) else fewer
    return {**added, **required}


def overload_of(leaf: Term) -> _Overload | None:
    """None if the leaf's text can mean nothing else."""
    if isinstance(leaf, Ref):
        shipped = leaf.definition.name in _OVERLOADED and leaf.definition in SHIPPED
        return _among_namesakes(leaf.definition) if shipped else None
    if isinstance(leaf, Lit) and leaf.type in WHOLE:
        options = FRACTIONAL if leaf.type == DOUBLE or leaf.value != int(leaf.value) else WHOLE
        return _Overload(options, options.index(leaf.type))
    return None


@cache
def _among_namesakes(primitive: Definition) -> _Overload:
    namesakes = BUILTIN_NAMES[primitive.name]
    return _Overload(tuple(scheme_of(each).type for each in namesakes), namesakes.index(primitive))


def _misread(root: Typed, annotations: Annotations) -> list[Typed]:
    leaves: list[tuple[Typed, _Overload, Typed]] = []

    def read(node: Typed) -> Typed:
        term, parts = node.term, node.parts
        if isinstance(term, App):
            parts = left, right = read(parts[0]), read(parts[1])
            loose = Typed(term, parts, typings.application(left.step.typing, right.step.typing))
        elif parts:
            body = read(parts[0])
            loose = Typed(term, (body,), typings.abstraction(body.step.typing))
        elif overload := overload_of(term):
            leaves.append((node, overload, loose := Typed(term, (), _left_open(overload))))
        else:
            loose = Typed(term, (), node.step)
        if node in annotations:
            return Typed(term, (loose,), typings.annotation(loose.step.typing, annotations[node]))
        return loose

    reading = read(root)
    if (instance := _wrong_choices(reading.step.typing)) is None:
        return []
    reading.specialise(instance)
    return [
        leaf
        for leaf, (options, meant), loose in leaves
        if match(options[meant], loose.type) is None
    ]


@cache
def _left_open(overload: _Overload) -> Step:
    unifier = Unifier()
    choice = Overloads(unifier).add(list(map(unifier.instantiate, overload.options)))
    return typings.constant(choice.type, overload)


@typings.remembered
def _wrong_choices(typing: Typing) -> Instance | None:
    """The instance that the parser would choose, unless that is the one meant."""
    unifier = Unifier()
    overloads, fresh = Overloads(unifier), {name: unifier.fresh() for name in typing.unknowns}
    meanings = {}
    for overload, type in typing.watched:
        assert isinstance(overload, _Overload)
        choice = overloads.add(list(map(unifier.instantiate, overload.options)))
        unifier.unify(choice.type, substitute(type, fresh))
        meanings[choice] = overload.meant
    if not overloads.settle() and meanings == {each: overloads.chosen(each) for each in meanings}:
        return None
    return tuple(map(unifier.resolve, fresh.values()))


def _places(nodes: list[Typed], index: int) -> Iterator[Typed]:
    """Where an annotation could settle the overload at `index`, the neatest first."""
    head = call = nodes[index]
    while index and isinstance(nodes[index - 1].term, App) and nodes[index - 1].parts[0] is call:
        call = nodes[index := index - 1]
    if call is not head and (overload := overload_of(head.term)):
        usual = signature(overload.options[0])[0]
        for argument, expected in zip(call.spine()[1], usual, strict=False):
            if not variables(argument.type) and match(expected, argument.type) is None:
                inside = (part for part in argument.walk() if isinstance(part.term, Var))
                yield from islice((part for part in inside if part.type == argument.type), 1)
                yield argument
        if not variables(call.type):
            yield call
    yield head


def _spellable(type: Type) -> Type:
    """Unknowns get the same name wherever they appear, since annotations share their variables."""
    return substitute(type, {name: TVar(name.replace("?", "t")) for name in variables(type)})
