"""Running an answer on arguments that the user types."""

import re
from typing import Any

from synth.errors import InputError
from synth.formats.literals import read_column
from synth.lang.declarations import parse_data
from synth.lang.escapes import IN_DOUBLE_QUOTES, quote
from synth.lang.names import Names, names_of_types, type_named
from synth.lang.parse import parse_scheme, parse_term
from synth.lang.show import show_value
from synth.lang.types import CHAR, STRING, Type, signature, variables
from synth.program import Program
from synth.query import show_result
from synth.web.jobs import Try


def result_of(job: Try, names: Names) -> str:
    """The call is read as one expression, so that its arguments settle the type of its result."""
    for declaration in job.declarations:
        if type_named(declaration.removeprefix("data ").partition(" ")[0], names) is None:
            data = parse_data(declaration.removeprefix("data "), names)
            names = {**names, **names_of_types([data])}
    type = parse_scheme(job.type, names).type
    parameters, _ = signature(type)
    if len(job.arguments) != len(parameters):
        raise InputError(f"it takes {len(parameters)} argument(s), not {len(job.arguments)}")
    head = job.program if variables(type) else f"({job.program}) :: {job.type}"
    arguments = [_source(*each, names) for each in zip(job.arguments, parameters, strict=True)]
    term, scheme = parse_term(" ".join(f"({each}\n)" for each in [head, *arguments]), names)
    return show_result(Program(term, scheme.type, 0))


def sample_of(value: Any, type: Type) -> str:
    """What to type for an argument, or nothing if it cannot be typed."""
    text = show_value(value, type)
    if type == STRING and value and value.isprintable() and not value.startswith(('"', "'")):
        return str(value)
    return "" if "<function>" in text else text


def _source(text: str, type: Type, names: Names) -> str:
    """Text needs no quotes. In double quotes it is the language's literal, as a result is shown."""
    if type == CHAR and len(bare := text.strip('"') or text) == 1:
        return quote(bare, "'")
    if type == STRING and not re.fullmatch(IN_DOUBLE_QUOTES, text):
        return quote(read_column([text], text=True)[0])
    parse_term(text, names, None if variables(type) else type)  # so that a mistake is its own
    return text
