"""What a typed line asks for. The prompt and the web page read lines in the same way."""

import re
from contextlib import suppress

from attrs import frozen

from synth.errors import InputError
from synth.formats.examples import Rows, read_examples
from synth.lang.infer import Names
from synth.lang.parse import parse_scheme, parse_term, parse_type
from synth.lang.program import Program
from synth.lang.show import show_value
from synth.lang.types import Scheme, signature, variables
from synth.library import Library
from synth.solver.api import solve
from synth.solver.outcome import NotFound
from synth.solver.spec import Spec
from synth.solver.specify import specify


@frozen
class Expression:
    program: Program
    scheme: Scheme


Query = Spec | Scheme | Expression
"""Programs that meet a specification, the programs of a type, or an expression's value."""

MAX_SHOWN = 10_000

_ARROW = re.compile("->|→")
_QUOTED = re.compile(r"""(?<!\\)"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.\w*)'""")
_EXAMPLE = re.compile(rf"(?:{_QUOTED.pattern}|[^;\n])+")
_TYPE_NAME = re.compile(r"\b(Int|Integer|Double|Float|Char|Bool|String|Maybe|Either|Eq|Ord)\b")


def read_query(text: str, library: Library, names: Names | None = None) -> Query:
    """`names`, if given, are those that an expression may use."""
    bare = _QUOTED.sub('""', text)
    if _is_type(bare):
        return parse_scheme(text)
    if _ARROW.search(bare) and not re.search(r"^(?>.*?\\\s*[\w(]).*->|::", bare, re.DOTALL):
        return specify(_examples(text), library=library)
    try:
        term, scheme = parse_term(text, names or library.names)
    except InputError:
        if re.search(r"\bf\b", bare):
            return specify(text, library=library)
        raise
    return Expression(Program(term, scheme.type, library.cost(term, scheme.type)), scheme)


def _examples(text: str) -> Rows:
    lines = [line for line in _EXAMPLE.finditer(text) if line[0].strip()]
    for line in lines:
        if not _ARROW.search(line[0]):
            message = "an example is INPUTS -> OUTPUT; put text that holds a ; in double quotes"
            raise InputError(message, text, line.end() - len(line[0].lstrip()))
    return read_examples([line[0] for line in lines])


def _is_type(text: str) -> bool:
    """Also true of a misspelt type, so that the complaint is about that."""
    if text.strip().isalpha() and text.strip().islower():
        return False
    with suppress(InputError):  # `abc -> cba` would pass for a type, but is an example
        return all(len(name.rstrip("0123456789'")) == 1 for name in variables(parse_type(text)))
    return bool(_TYPE_NAME.search(text) and re.fullmatch(r"(?:[\w\s()\[\],.']|[-=]>)*", text))


def show_result(program: Program, *arguments: object) -> str:
    """What the program gives, cut short if it is very long. Raises Failure."""
    value, (_, result) = program(*arguments), signature(program.type)
    start = value[:MAX_SHOWN] if isinstance(value, list | str) else value
    text = show_value(start, None if variables(result) else result)
    return text if len(text) <= MAX_SHOWN else f"{text[:MAX_SHOWN]} ... (cut short)"


def warm_up(library: Library) -> None:
    """Load the machine code, compiling it on a first run, so that no search waits for that."""
    for examples in [("ab cd", "dc"), ("efg h", "h")], [([1, 2], [2, 1]), ([7, 5], [5, 7])]:
        with suppress(NotFound):
            solve(examples, library=library, effort=100_000)
