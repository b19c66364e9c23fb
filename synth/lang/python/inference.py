"""From forms to types. Users' classes that share a union become one data type."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from enum import Enum
from typing import Any

from synth.lang.data import JSON as JSON_TYPE
from synth.lang.data import Constructor, DataType
from synth.lang.names import BUILTIN_NAMES, unused_name
from synth.lang.python.forms import NONE, Form, Special, form_of, union
from synth.lang.python.hints import alias_of, field_hint, form_of_hint
from synth.lang.python.objects import Kind, contents, keywords_of, kind_of
from synth.lang.python.spellings import Bare, Constant, Instance, Record, Spelling
from synth.lang.type_syntax import TYPE_NAMES
from synth.lang.types import BOOL, DOUBLE, INT, RATIO, STRING, TCon, TVar, Type, arrow, list_of
from synth.lang.unify import ground

_SIMPLE: dict[Kind | Special | None, Type] = {
    Kind.BOOL: BOOL,
    Kind.INT: INT,
    Kind.RATIO: RATIO,
    Kind.REAL: DOUBLE,
    Kind.TEXT: STRING,
    Kind.MOMENT: list_of(INT),
    Special.JSON: JSON_TYPE,
}
_COMPOUND: dict[Kind | Special | None, str] = {
    Kind.LIST: "[]",
    Kind.TUPLE: "[]",
    Kind.SET: "Set",
    Kind.DICT: "Map",
    Kind.MAYBE: "Maybe",
    Kind.EITHER: "Either",
    Special.FIELDS: "()",
}
_KEYS_IN_A_NAME = 3

Member = type | frozenset[str]
"""A class, or the keys of dicts that nest as its objects would."""


def types_of(
    forms: Sequence[Form], values: Iterable[Any], unknown: Callable[[], Type]
) -> list[Type]:
    """The type of each form, with `unknown()` for each open part.

    `values` are all that have these forms: they stand in for annotations that are missing.
    """
    inference = _Inference(unknown)
    if any(part.kind in (Kind.OBJECT, Special.RECORD) for form in forms for part in form.walk()):
        for value in values:
            inference.observe(value, frozenset())
        for form in forms:
            inference.explore(form)
    return list(map(inference.type, forms))


class _Inference:
    def __init__(self, unknown: Callable[[], Type]) -> None:
        self._unknown = unknown
        self._seen: defaultdict[Member, list[Any]] = defaultdict(list)
        self._nesting: set[Member] = set()
        self._fields: dict[Member, dict[str, Form]] = {}
        self._unions: dict[Form, None] = {}
        self._types: dict[Hashable, TCon] = {}
        self._taken = {*TYPE_NAMES}

    def observe(self, value: Any, above: frozenset[Member]) -> None:
        if type(value) is dict:
            self._seen[keys := frozenset(value)].append(value)
            self._nesting |= above & {keys}
            above |= {keys}
        elif kind_of(value.__class__) is Kind.OBJECT:
            self._seen[type(value)].append(value)
        for part in contents(value):
            self.observe(part, above)

    def explore(self, form: Form) -> None:
        """Finds the classes that the form leads to, their fields, and the unions among them."""
        if form.cls is Special.UNION and self._members(form):
            self._unions[form] = None
        if (member := self._member(form)) is None:
            for part in form.parts:
                self.explore(part)
        elif member not in self._fields:
            self._fields[member] = self._fields_of(member)
            for field in self._fields[member].values():
                self.explore(field)

    def type(self, form: Form) -> Type:
        if members := self._members(form):
            type = self._sum(members[0])
            is_optional = NONE in form.parts and not self._is_nullable(self._family(members[0]))
            return TCon("Maybe", (type,)) if is_optional and form.cls is Special.UNION else type
        parts = [
            self.type(part) for part in form.parts if part != NONE or form.cls is not Special.UNION
        ]
        match form.kind:
            case Special.OPEN:
                return TVar(form.labels[0].lower().strip("_")) if form.labels else self._unknown()
            case Special.UNION:
                return TCon("Maybe", (parts[0],))
            case Kind.NONE:
                return TCon("Maybe", (self._unknown(),))
            case Special.FUNCTION:
                return arrow(*parts)
            case Special.RECORD:
                return self._record(form, [ground(part) for part in parts])
        return _SIMPLE.get(form.kind) or TCon(_COMPOUND[form.kind], tuple(parts))

    def _member(self, form: Form) -> Member | None:
        if form.cls is Special.RECORD and frozenset(form.labels) in self._nesting:
            return frozenset(form.labels)
        return form.cls if form.kind is Kind.OBJECT else None

    def _members(self, form: Form) -> list[Member]:
        options = form.parts if form.cls is Special.UNION else [form]
        return [member for option in options if (member := self._member(option))]

    def _fields_of(self, member: Member) -> dict[str, Form]:
        seen = self._seen[member]
        if isinstance(member, frozenset):
            return {key: form_of([row[key] for row in seen]) for key in seen[0]}
        nearby = {c.__name__: c for c in [*self._fields, *self._seen] if isinstance(c, type)}
        fields = {}
        for name in keywords_of(member) or ():
            form = form_of_hint(field_hint(member, name, nearby))
            values = [getattr(each, name) for each in seen]
            if any(part.cls is Special.OPEN for part in form.walk()) and values:
                form = form_of(values)
            elif any(value is None for value in values):  # as after `next: "Link" = None`
                form = union(form, NONE)
            fields[name] = form
        return fields

    def _family(self, first: Member) -> frozenset[Member]:
        """The members that share a union with it, directly or not."""
        family, groups = {first}, [self._members(each) for each in self._unions]
        while more := {m for group in groups if family.intersection(group) for m in group} - family:
            family |= more
        return frozenset(family)

    def _held(self, member: Member, family: frozenset[Member]) -> list[Form]:
        """The places in a member's fields where the family recurs."""
        parts = (part for field in self._fields[member].values() for part in field.walk())
        return [part for part in parts if family.intersection(self._members(part))]

    def _is_nullable(self, family: frozenset[Member]) -> bool:
        """None is a constructor of a type whose recursion ends in it."""
        places = (place for member in family for place in self._held(member, family))
        return any(place.cls is Special.UNION and NONE in place.parts for place in places)

    def _sum(self, first: Member) -> TCon:
        if (family := self._family(first)) in self._types:
            return self._types[family]
        # In an order that does not depend on the examples, with the base cases first.
        members = sorted(family, key=lambda m: (bool(self._held(m, family)), self._title(m)))
        unions = [each for each in self._unions if family.intersection(self._members(each))]
        others = (part for each in unions for part in each.parts if not self._member(part))
        bare = {part.kind: part for part in others if part != NONE}
        title = self._name(self._sum_title(members, unions))
        cases: list[tuple[str, Spelling, dict[str, Form]]] = []
        if self._is_nullable(family):
            cases.append((f"No{title}", Constant(None), {}))
        for kind, form in sorted(bare.items(), key=str):
            kind = {Special.FIELDS: Kind.TUPLE, Special.RECORD: Kind.DICT}.get(form.cls, kind)
            if isinstance(kind, Kind):
                cases.append((f"{title}{kind.name.title()}", Bare(kind), {"": form}))
        for member in members:
            fields = self._fields[member]
            if isinstance(member, frozenset):
                cases.append((title, Record(tuple(fields)), fields))
            elif issubclass(member, Enum):
                cases += [(each.name, Constant(each), {}) for each in member]
            else:
                cases.append((member.__name__, Instance(member), fields))
        data = DataType(
            title, tuple([(spelling, *fields.items()) for _, spelling, fields in cases])
        )
        self._types[family] = TCon(data)
        data.constructors = tuple(self._constructor(tag, *case) for tag, case in enumerate(cases))
        return self._types[family]

    def _record(self, form: Form, fields: Sequence[Type]) -> TCon:
        if (key := frozenset(zip(form.labels, fields, strict=True))) not in self._types:
            title, spelling = self._name(_camel_case(form.labels)), Record(form.labels)
            data = DataType(title, (spelling, *fields))
            data.constructors = (
                Constructor(_spelt(title), 0, tuple(fields), form.labels, spelling, form.parts),
            )
            self._types[key] = TCon(data)
        return self._types[key]

    def _constructor(
        self, tag: int, name: str, spelling: Spelling, fields: dict[str, Form]
    ) -> Constructor:
        types = tuple([ground(self.type(form)) for form in fields.values()])
        return Constructor(_spelt(name), tag, types, tuple(fields), spelling, (*fields.values(),))

    def _title(self, member: Member) -> str:
        return member.__name__ if isinstance(member, type) else _camel_case(self._fields[member])

    def _sum_title(self, members: Sequence[Member], unions: Sequence[Form]) -> str:
        classes = [member for member in members if isinstance(member, type)]
        if len(classes) < 2:
            return self._title(members[0])
        bases = [label for each in unions for label in each.labels]
        return alias_of(classes) or min(bases, default="Or".join(map(self._title, classes)))

    def _name(self, title: str) -> str:
        self._taken.add(name := unused_name(_capitalised(title), self._taken))
        return name


def _camel_case(keys: Iterable[str]) -> str:
    return "".join(map(_capitalised, [*keys][:_KEYS_IN_A_NAME]))


def _capitalised(text: str) -> str:
    name = "".join(word[0].upper() + word[1:] for word in re.findall(r"[^\W_]+", text))
    return name if name[:1].isupper() else f"Data{name}"


def _spelt(name: str) -> str:
    """As a constructor's name, which hides no builtin."""
    name = name if name[0].isupper() else _capitalised(name)
    return f"{name}'" if name in BUILTIN_NAMES else name
