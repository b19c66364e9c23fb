"""Places and counts are one kind of number, and a list's items another. People seldom mix them.

The types tell them apart: a primitive that works on any list names `Int` only for the first kind.
"""

from functools import cache

from primitives.primitive import Primitive
from synth.lang.parse import scheme_of
from synth.lang.terms import App, Lam, Ref, Term, spine
from synth.lang.types import INT, Type, is_list, list_of, signature, variables

PLACE, ITEM = "place", "item"


def mixtures(term: Term) -> int:
    """How often an item serves as a place, or a place as an item, as in `xs !! minimum xs`."""
    return _units(term)[1]


def _units(term: Term) -> tuple[set[str], int]:
    """The kinds of number that its value is made of, and the mixtures within it."""
    if isinstance(term, Lam):
        return set(), mixtures(term.body)
    if not isinstance(term, App):
        return set(), 0
    head, arguments = spine(term)
    kinds, counts = zip(*map(_units, arguments), strict=True)
    if not isinstance(head, Ref) or not isinstance(head.definition, Primitive):
        return set(), sum(counts)
    wanted, made = _roles(head.definition)
    clashes = sum(bool(role and own - {role}) for role, own in zip(wanted, kinds, strict=False))
    inherited = set() if any(wanted) else set().union(*kinds)  # as through arithmetic
    return {made} if made else inherited, sum(counts) + clashes


@cache
def _roles(primitive: Primitive) -> tuple[list[str | None], str | None]:
    """Of each parameter, and of the result."""
    parameters, result = signature(scheme_of(primitive).type)
    lists = [each for each in (*parameters, result) if is_list(each) and variables(each)]

    def role(type: Type) -> str | None:
        return PLACE if type == INT and lists else ITEM if list_of(type) in lists else None

    return list(map(role, parameters)), role(result)
