"""What a whole program asks of the way in which its exported code holds values."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from primitives import SHIPPED, logic
from primitives.primitive import Primitive
from synth.export.python.representation import is_optional
from synth.lang.core import Call, Core, children, lower
from synth.lang.data import DataType, compared_types, constructors_of, data_types, reachable
from synth.lang.parse import scheme_of
from synth.lang.python.forms import OPEN, Form
from synth.lang.python.present import parts_of
from synth.lang.python.spellings import Constant, Record
from synth.lang.structure import Structural
from synth.lang.terms import Declared, Skill, Term
from synth.lang.types import TVar, Type, signature


class Needs(NamedTuple):
    data_types: Sequence[DataType]
    tagged: bool
    """It compares values of data types, which Python would do otherwise or not at all."""
    maps_compared: bool
    maybe_as_none: bool
    """No caller sees a Just, and None cannot be mistaken for a value."""


def needs_of(term: Term, type: Type, forms: Sequence[Form]) -> Needs:
    calls = list(_calls(lower(term, type), set()))
    compared = [(head, p) for head, at in calls for p in compared_types(scheme_of(head), at)]
    types = {type, *(at for _, at in calls)}
    declared = data_types(*types)
    edges = [(type, forms)] + [
        (at, forms_of(head, len(signature(at)[0]) + 1))
        for head, at in calls
        if head not in SHIPPED and not isinstance(head, Structural)
    ]
    seen = [
        pair
        for at, written in edges
        for pair in zip([*signature(at)[0], signature(at)[1]], written, strict=False)
    ]
    for each in (each for data in declared for each in data.constructors):
        seen += zip(each.fields, each.forms or [OPEN] * len(each.fields), strict=True)
    held = [p.arguments[0] for at in types for p in reachable(at) if p.name == "Maybe"]  # type: ignore[union-attr]
    return Needs(
        declared,
        tagged=any(not _compares_alike(head, part) for head, part in compared),
        maps_compared=any(part.name == "Map" for _, part in compared),
        maybe_as_none=not (
            any(part.name == "Maybe" for _, part in compared)
            or any(map(_may_be_none, held))
            or any(_shows_just(*pair) for pair in seen)
        ),
    )


def forms_of(primitive: Primitive, count: int) -> Sequence[Form]:
    """Those of a user's function: of each argument, and of its result."""
    return primitive.forms if isinstance(primitive, Declared) else [OPEN] * count


def _calls(core: Core, entered: set[tuple[Skill, Type]]) -> Iterator[tuple[Primitive, Type]]:
    """Each use of a primitive, those inside skills included."""
    match core:
        case Call(Primitive() as primitive, type):
            yield primitive, type
        case Call(Skill() as skill, type) if (skill, type) not in entered:
            entered.add((skill, type))
            yield from _calls(lower(skill.term, type), entered)
    for child in children(core):
        yield from _calls(child, entered)


def _compares_alike(primitive: Primitive, type: Type) -> bool:
    """Python's own `==` will do for enums and dicts."""
    return not isinstance(type.name, DataType) or (
        primitive in (logic.equal, logic.unequal)
        and all(isinstance(each.spelling, Constant | Record) for each in constructors_of(type))
    )


def _may_be_none(type: Type) -> bool:
    if isinstance(type, TVar) or type.name == "Maybe":
        return True
    return any(each.spelling == Constant(None) for each in constructors_of(type))


def _shows_just(type: Type, form: Form) -> bool:
    if isinstance(type, TVar):
        return False
    inner = map(_shows_just, type.arguments, parts_of(form, len(type.arguments)))
    return (type.name == "Maybe" and not is_optional(form)) or any(inner)
