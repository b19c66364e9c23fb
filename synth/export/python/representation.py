"""How exported code holds values: it builds them, takes them apart, and converts them at its edge.

A map is the list of its pairs and a set its sorted members, as the primitives expect. Users'
objects and None stay as they are, unless the program needs the language's own order on them.
"""

import ast
from collections.abc import Callable, Iterable, Sequence
from datetime import date, datetime
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from importlib import import_module

from primitives.values import Just, Left, Map, Nothing, Right
from synth.errors import InputError
from synth.export.python import trees
from synth.export.python.blocks import statements
from synth.export.python.module import Module
from synth.export.python.scope import Scope
from synth.export.python.tidying import tidy
from synth.export.python.trees import call, constant, fill, variable
from synth.lang.data import DataType, constructors_of, reachable
from synth.lang.python.forms import OPEN, Form, Special
from synth.lang.python.objects import Kind, is_numpy
from synth.lang.python.present import class_of, dtype_of, parts_of, to_decimal
from synth.lang.python.spellings import Bare, Constant, Generated, Instance, Record
from synth.lang.types import RATIO, STRING, TCon, TVar, Type

_Change = Callable[[ast.expr], ast.expr]
_CLASSES: dict[Kind, type] = {
    Kind.BOOL: bool,
    Kind.INT: int,
    Kind.RATIO: Fraction,
    Kind.REAL: float,
    Kind.TEXT: str,
    Kind.MOMENT: date,
    Kind.LIST: list,
    Kind.TUPLE: tuple,
    Kind.DICT: dict,
    Kind.SET: set,
}


def is_optional(form: Form) -> bool:
    """Whether a Maybe in this form is None or its value."""
    return form.cls is Special.UNION or form.kind is Kind.NONE


class Representation:
    def __init__(self, module: Module, scope: Scope, *, tagged: bool, maps_compared: bool) -> None:
        """With `tagged`, a data type's value is a tuple of its tag and its fields."""
        self.tagged, self.maps_compared = tagged, maps_compared
        self._module, self._scope, self._refer = module, scope, module.refer
        self._converters: dict[tuple[Type, bool], str] = {}

    def test(self, value: ast.expr, type: Type, position: int) -> ast.expr:
        """Whether the value is made by that one of `constructors_of(type)`."""
        match type.name:
            case DataType() if not self.tagged:
                return self._is_spelt(value, type, position)
            case "[]":
                return fill("len(v) > 0" if position else "len(v) == 0", v=value)
            case "Int":
                return fill("v > 0" if position else "v <= 0", v=value)
            case "Maybe" if self._module.maybe_as_none:
                return fill("v is not None" if position else "v is None", v=value)
        return fill("v[0] == tag", v=value, tag=constant(constructors_of(type)[position].tag))

    def fields(self, value: ast.expr, type: Type, position: int) -> list[ast.expr]:
        """Of a value that passes `test`."""
        constructor = constructors_of(type)[position]
        count, first = len(constructor.fields), int(constructor.tag is not None)
        match type.name:
            case DataType() if not self.tagged:
                return self._read(value, type, position)
            case "[]" if count:
                return [fill("v[0]", v=value), fill("v[1:]", v=value)]
            case "Int" if count:
                return [fill("v - 1", v=value)]
            case "Maybe" if self._module.maybe_as_none:
                return [value] * count
        return [fill("v[i]", v=value, i=constant(first + index)) for index in range(count)]

    def field(self, value: ast.expr, type: Type, position: int, index: int) -> ast.expr:
        """Fails for a value of another constructor."""
        if len(constructors_of(type)) == 1:
            return self.fields(value, type, position)[index]
        whole = variable(self._scope.fresh(type))
        read = ast.IfExp(
            self.test(whole, type, position),
            self.fields(whole, type, position)[index],
            call(self._refer(no_such_field)),
        )
        if not self.tagged and _has_own_attribute(type, position, index):
            read = read.body  # type: ignore[assignment]  # Python's AttributeError does as well
        return self._scope.apply(trees.function([whole.id], read), [value])

    def make(self, type: Type, position: int, fields: Sequence[ast.expr]) -> ast.expr:
        """For a data type, a tuple, Maybe or Either."""
        match type.name:
            case DataType() if self.tagged:
                return ast.Tuple([constant(position), *fields])
            case DataType():
                return self._spell(type, position, fields)
            case "Maybe" if self._module.maybe_as_none:
                return fields[0] if fields else constant(None)
            case "Maybe" | "Either":
                return self._constructed(type, position, fields)
        return ast.Tuple(list(fields))

    def dispatch(
        self,
        value: ast.expr,
        type: Type,
        branches: Sequence[ast.expr],
        test: Callable[[ast.expr, Type, int], ast.expr] | None = None,
    ) -> ast.expr:
        """The branch for the value's constructor. Those that equal the last need no test."""
        chosen, last = branches[-1], ast.dump(branches[-1])
        for position in reversed(range(len(branches) - 1)):
            if ast.dump(branches[position]) != last:
                is_it = (test or self.test)(value, type, position)
                chosen = ast.IfExp(is_it, branches[position], chosen)
        return chosen

    def mapped(self, value: ast.expr, container: TCon, change: _Change) -> ast.expr:
        """A list, map, pair or Maybe, with a change to what stands for its last type argument."""
        *others, last = container.arguments
        item = variable(self._scope.fresh(last))
        match container.name:
            case "[]":
                return fill("[y for x in xs]", y=change(item), x=item, xs=value)
            case "Map":
                key = variable(self._scope.fresh(hint="key"))
                pairs = fill("[(k, y) for k, x in xs]", k=key, y=change(item), x=item, xs=value)
                return self.map_of(pairs)
        return self.rebuilt(value, container, [*[_same] * len(others), change])

    def map_of(self, pairs: ast.expr) -> ast.expr:
        return call(self._refer(Map), pairs) if self.maps_compared else pairs

    def inward(self, value: ast.expr, type: Type, form: Form, hashed: bool = False) -> ast.expr:
        """A caller's value, as the code holds it. It is `hashed` as a key or a member of a set."""
        if isinstance(type, TVar) or type == STRING:
            return value
        changes = self._inner(self.inward, type, form, hashed)
        match type.name:
            case DataType():
                return self._converted(value, type, inward=True)
            case "->":
                return _function(value, type)
            case "[]" if form.kind is Kind.MOMENT:
                is_timed = issubclass(form.cls, datetime)
                return call(self._refer(parts_of_datetime if is_timed else parts_of_date), value)
            case "[]" if is_numpy(form.cls):
                return fill("v.tolist()", v=value)
            case "[]":
                items = self._each(value, type.arguments[0], changes[0])
                is_list = items is not value or (form.cls in (list, Special.OPEN) and not hashed)
                return items if is_list else call(self._refer(list), value)
            case "Set":
                return call(self._refer(sorted), self._each(value, type.arguments[0], changes[0]))
            case "Map":
                pairs = call(self._refer(list), fill("v.items()", v=value))
                return self.map_of(self._pairs(pairs, type, changes))
            case "Maybe" if is_optional(form):
                held = self._held(value, type.arguments[0], changes[0], "Maybe")
                return held if held is not None else value
            case "()" if form.kind not in (Special.FIELDS, Special.OPEN):
                return self.rebuilt(call(self._refer(tuple), value), type, changes)
            case "()" | "Maybe" | "Either":
                return self.rebuilt(value, type, changes)
        if type == RATIO and form.cls is Decimal:
            return call(self._refer(Fraction), value)
        return fill("v.item()", v=value) if is_numpy(form.cls) else value

    def outward(self, value: ast.expr, type: Type, form: Form, hashed: bool = False) -> ast.expr:
        """The inverse of `inward`."""
        if isinstance(type, TVar) or type == STRING:
            return value
        changes, cls = self._inner(self.outward, type, form, hashed), class_of(type, form)
        match type.name:
            case DataType():
                return self._converted(value, type, inward=False)
            case "->":
                return _function(value, type)
            case "[]" if form.kind is Kind.MOMENT:
                maker = datetime_of if issubclass(cls, datetime) else date_of
                return call(self._refer(maker), value)
            case "[]" if is_numpy(cls):
                dtype = [self._refer(dtype_of(form))] if dtype_of(form) else []
                return call(self._refer(import_module("numpy").array), value, *dtype)
            case "[]" | "Set":
                value = self._each(value, type.arguments[0], changes[0])
                cls = cls if not hashed else frozenset if type.name == "Set" else tuple
            case "Map":
                table = call(self._refer(dict), self._pairs(value, type, changes))
                return table if cls is dict else call(self._refer(cls), table)
            case "Maybe" if is_optional(form):
                held = self._held(value, type.arguments[0], changes[0], "None")
                return held if held is not None else value
            case "()" | "Maybe" | "Either":
                return self.rebuilt(value, type, changes)
        return call(self._refer(to_decimal if cls is Decimal else cls), value) if cls else value

    @staticmethod
    def _inner(
        convert: Callable[[ast.expr, Type, Form, bool], ast.expr],
        type: TCon,
        form: Form,
        hashed: bool,
    ) -> list[_Change]:
        """The conversion for each of the type's arguments."""

        def change(index: int, part: Form) -> _Change:
            is_key = hashed or (index == 0 and type.name in ("Map", "Set"))
            return lambda value: convert(value, type.arguments[index], part, is_key)

        return [change(*each) for each in enumerate(parts_of(form, len(type.arguments)))]

    def _each(self, items: ast.expr, element: Type, change: _Change) -> ast.expr:
        changed = change(item := variable(self._scope.fresh(element)))
        return items if changed is item else fill("[y for x in xs]", y=changed, x=item, xs=items)

    def _pairs(self, pairs: ast.expr, type: TCon, changes: Sequence[_Change]) -> ast.expr:
        key, value = (variable(self._scope.fresh(hint=hint)) for hint in ("key", "value"))
        k, v = changes[0](key), changes[1](value)
        if k is key and v is value:
            return pairs
        return fill("[(k, v) for key, value in xs]", k=k, v=v, key=key, value=value, xs=pairs)

    def rebuilt(self, value: ast.expr, type: TCon, changes: Sequence[_Change]) -> ast.expr:
        """A tuple, Maybe or Either, with a change for each of its type arguments."""
        whole, pending = variable(self._scope.fresh(type)), iter(changes)
        old = [self.fields(whole, type, at) for at in range(len(constructors_of(type)))]
        new = [[next(pending)(field) for field in fields] for fields in old]
        if new == old:
            return value
        branches = [self.make(type, at, fields) for at, fields in enumerate(new)]
        body = self.dispatch(whole, type, branches)
        return self._scope.apply(trees.function([whole.id], body), [value])

    def _held(self, value: ast.expr, held: Type, change: _Change, into: str) -> ast.expr | None:
        """Converts between None and Maybe. The result is None if there is nothing to do."""
        type, whole = TCon("Maybe", (held,)), variable(self._scope.fresh(held))
        if self._module.maybe_as_none and change(whole) is whole:
            return None
        if into == "Maybe":
            absent, missing = fill("v is None", v=whole), self.make(type, 0, [])
            present = self.make(type, 1, [change(whole)])
        else:
            absent, missing = self.test(whole, type, 0), constant(None)
            present = change(self.fields(whole, type, 1)[0])
        body = ast.IfExp(absent, missing, present)
        return self._scope.apply(trees.function([whole.id], body), [value])

    def _constructed(self, type: Type, position: int, fields: Sequence[ast.expr]) -> ast.expr:
        if not fields:
            return self._refer(Nothing, "Nothing", vars(import_module(Just.__module__)))
        return call(self._refer(Just if type.name == "Maybe" else (Left, Right)[position]), *fields)

    def _converted(self, value: ast.expr, type: Type, *, inward: bool) -> ast.expr:
        """Between Python's spelling of a data type and its tagged tuples, where those are used."""
        if not self.tagged:
            return value
        if (type, inward) not in self._converters:
            wanted = f"{'from' if inward else 'to'}_{type.name.lower()}"
            name = self._converters[type, inward] = self._module.claim(wanted)
            whole, positions = variable(self._scope.fresh(type)), range(len(constructors_of(type)))
            if inward:
                branches = [self.make(type, at, self._read(whole, type, at)) for at in positions]
            else:
                branches = [self._spell(type, at, self.fields(whole, type, at)) for at in positions]
            body = self.dispatch(whole, type, branches, self._is_spelt if inward else self.test)
            block = statements(trees.rewrite(body, tidy), split=True)
            self._module.add(name, self._scope.finish(name, [whole.id], block))
        return call(variable(self._converters[type, inward]), value)

    def _is_spelt(self, value: ast.expr, type: Type, position: int) -> ast.expr:
        constructors = constructors_of(type)
        match constructors[position].spelling:
            case Constant():
                return fill("v is c", v=value, c=self._spell(type, position, []))
            case Instance(cls):
                kind = self._module.import_class(cls)
                others = (each.spelling for each in constructors if each.tag != position)
                exact = any(isinstance(o, Instance) and issubclass(o.cls, cls) for o in others)
            case Generated() as spelling:
                kind, exact = self._module.declare_class(spelling), False
            case Bare(held):  # a bool is an int, and a named tuple is a tuple
                kind, exact = self._refer(_CLASSES[held]), held in (Kind.INT, Kind.TUPLE)
            case _:
                kind, exact = self._refer(dict), False
        if exact:
            return fill("t(v) is k", t=self._refer(object.__class__), v=value, k=kind)
        return call(self._refer(isinstance), value, kind)

    def _read(self, value: ast.expr, type: Type, position: int) -> list[ast.expr]:
        constructor = constructors_of(type)[position]
        written: Iterable[ast.expr]
        match constructor.spelling:
            case Instance(keywords=attributes) | Generated(attributes=attributes):
                written = [ast.Attribute(value, name) for name in attributes]
            case Record(keys):
                written = [fill("v[k]", v=value, k=constant(key)) for key in keys]
            case _:
                written = [value] * len(constructor.fields)
        forms = constructor.forms or [OPEN] * len(constructor.fields)
        return list(map(self.inward, written, constructor.fields, forms))

    def _spell(self, type: Type, position: int, fields: Sequence[ast.expr]) -> ast.expr:
        constructor = constructors_of(type)[position]
        forms = constructor.forms or [OPEN] * len(fields)
        given = list(map(self.outward, fields, constructor.fields, forms))
        match constructor.spelling:
            case Instance(cls) as spelling:
                named = list(map(ast.keyword, spelling.keywords.values(), given))
                return ast.Call(self._module.import_class(cls), [], named)
            case Generated() as spelling:
                return call(self._module.declare_class(spelling), *given)
            case Record(keys):
                return ast.Dict(list(map(constant, keys)), given)
            case Constant(Enum() as member):
                enum = self._module.import_class(member.__class__)
                if trees.is_identifier(member.name):
                    return ast.Attribute(enum, member.name)
                return fill("e[name]", e=enum, name=constant(member.name))
        return given[0] if given else constant(None)


def _same(value: ast.expr) -> ast.expr:
    return value


def _function(value: ast.expr, type: Type) -> ast.expr:
    if any(part.name in ("Map", "Set") for part in reachable(type)):
        raise InputError(f"cannot export a program that passes on a function of type {type}")
    return value


def _has_own_attribute(type: Type, position: int, index: int) -> bool:
    """Whether the field is an attribute that the values of no other constructor have."""
    spellings = [each.spelling for each in constructors_of(type)]
    names = [
        [*each.keywords] if isinstance(each, Instance) else getattr(each, "attributes", None)
        for each in spellings
        if each != Constant(None)
    ]
    own = spellings[position]
    if None in names or not isinstance(own, Instance | Generated):
        return False
    name = ([*own.keywords] if isinstance(own, Instance) else own.attributes)[index]
    return sum(name in (each or ()) for each in names) == 1


# Exported code calls copies of these.


def no_such_field() -> None:
    raise ValueError("its constructor has no such field")


def parts_of_date(day: date) -> list[int]:
    return [day.year, day.month, day.day, -1, -1, -1, -1]


def parts_of_datetime(moment: datetime) -> list[int]:
    return [*moment.timetuple()[:6], moment.microsecond]


def date_of(parts: list[int]) -> date:
    year, month, day, *_ = parts
    return date(year, month, day)


def datetime_of(parts: list[int]) -> datetime:
    year, month, day, *time = parts
    return datetime(year, month, day, *[max(part, 0) for part in time])  # type: ignore[arg-type]
