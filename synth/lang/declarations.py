"""`data` declarations, read and written."""

from synth.lang.data import Constructor, DataType
from synth.lang.names import BUILTIN_NAMES, Names, type_named
from synth.lang.parse import read
from synth.lang.python.spellings import Generated
from synth.lang.structure import field_names
from synth.lang.syntax import Written, error_at, pointing_into
from synth.lang.type_syntax import TYPE_NAMES, Declaration, checked_type
from synth.lang.types import Type, holds_function, parts, show_type, variables


def parse_data(text: str, names: Names) -> DataType:
    """As in `Tree a = Leaf | Node (Tree a) a (Tree a)`, or with `{ label :: Type, ... }`."""
    with pointing_into(text):
        return _declared(read(text, "declaration"), names)


def _declared(declaration: Declaration, names: Names) -> DataType:
    (position, name, written_parameters), alternatives = declaration
    parameters = [each.name for each in written_parameters]
    if not name[0].isupper() or name in TYPE_NAMES:
        raise error_at(position, f"{name!r} cannot be the name of a new type")
    if len({*parameters}) < len(parameters) or not all(each[0].islower() for each in parameters):
        raise error_at(position, "a type's parameters are distinct names in lower case")
    data = DataType(name, None, parameters)

    def field(written: Written) -> Type:
        type = checked_type(written, lambda each: data if each == name else type_named(each, names))
        if unbound := {*variables(type)} - {*parameters}:
            raise error_at(written.position, f"{min(unbound)} is no parameter of {name}")
        if holds_function(type):
            raise error_at(written.position, "a field cannot hold a function")
        if any(part.name is data and part != data.type for part in parts(type)):
            raise error_at(written.position, f"within itself, the type is written {data.type}")
        return type

    constructors: dict[str, Constructor] = {}
    for tag, ((position, title, written), labels) in enumerate(alternatives):
        if not title[0].isupper() or title in BUILTIN_NAMES or title in constructors:
            raise error_at(position, f"{title!r} cannot be the name of a new constructor")
        if len({*labels}) < len(labels):
            raise error_at(position, f"two fields of {title} have the same name")
        attributes = labels or [f"field{number + 1}" for number in range(len(written))]
        spelling = Generated.named(title, attributes)
        constructors[title] = Constructor(title, tag, (*map(field, written),), labels, spelling)
    data.constructors = tuple(constructors.values())
    if all(data.type in each.fields for each in data.constructors):
        raise error_at(declaration.head.position, f"{name} has no finite value: add a base case")
    others = (part.name for each in data.constructors for f in each.fields for part in parts(f))
    data.origin = show_data(data), *(n for n in others if isinstance(n, DataType) and n is not data)
    return data


def show_data(data: DataType) -> str:
    names, alternatives = iter(field_names(data.type, data.constructors)), []
    for each in data.constructors:
        fields = [(next(names), field) for field in each.fields]
        if any(each.labels):
            labelled = ", ".join(f"{name} :: {field}" for name, field in fields)
            alternatives.append(f"{each.name} {{ {labelled} }}")
        else:
            alternatives.append(
                " ".join([each.name, *(show_type(field, 2) for _, field in fields)])
            )
    return f"data {data.type} = {' | '.join(alternatives)}"
