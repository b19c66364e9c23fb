# mypy: allow-untyped-defs, allow-untyped-calls, disable-error-code="var-annotated"
"""Nested plain values. One arrives as a tag and then what it holds; null holds nothing."""

from primitives.primitive import primitive

LIST, OBJECT = 5, 7
"""The tags from the first to the last are those of lists, tuples and dicts."""


@primitive("Json -> [Json]", name="subvalues")
def subvalues(value):
    if value[0] == OBJECT:
        return [held for _, held in value[1]]
    return value[1] if value[0] >= LIST else []


@primitive("Json -> [Json]")
def leaves(value):
    found = [value]
    while any(each[0] >= LIST for each in found):
        found = [x for each in found for x in (subvalues(each) if each[0] >= LIST else [each])]
    return found


@primitive("String -> Json -> Json", name="atKey")
def at_key(wanted, value):
    for key, held in value[1] if value[0] == OBJECT else []:
        if key == wanted:
            return held
    raise KeyError(wanted)
