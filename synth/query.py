"""What a typed line asks for. The prompt and the web page read lines in the same way."""

import re
from contextlib import suppress
from itertools import accumulate

from attrs import frozen

from synth.errors import InputError
from synth.formats.examples import (
    check_length,
    has_arrow,
    has_code,
    mentions_f,
    read_examples,
    unquoted,
)
from synth.lang.names import Names
from synth.lang.parse import parse_scheme, parse_term, parse_type
from synth.lang.show import show_value
from synth.lang.types import Scheme, signature, variables
from synth.library import Library
from synth.program import Program
from synth.solver.api import solve
from synth.solver.outcome import NotFound
from synth.spec.spec import Spec
from synth.spec.specify import specify


@frozen
class Expression:
    program: Program
    scheme: Scheme


Query = Spec | Scheme | Expression
"""Programs that meet a specification, the programs of a type, or an expression's value."""

MAX_SHOWN = 10_000

_TYPE_NAME = re.compile(r"\b(Int|Integer|Double|Float|Char|Bool|String|Maybe|Either|Eq|Ord)\b")
_LOWER_CASE_TYPE = re.compile(r"\b(int|integer|double|float|char|bool|str|string)\b")
_CONTEXT = re.compile(r"\s*\(?[A-Z]\w* [a-z]\b[\w\s,)]*=>")
_LINE_BREAK = re.compile(r"""(?<=\n)(?=[\w"(\[])(?!(?:then|else|in)\b)""")
_RUNS_ON = re.compile(r"(?:[^\w\s\"')\]]|\b(?:if|then|else|in))\s*\Z")


def read_query(text: str, library: Library, names: Names | None = None) -> Query:
    """`names`, if given, are those that an expression may use."""
    check_length(text)
    if _is_type(unquoted(text).replace("→", "->"), library.names):
        return parse_scheme(text.replace("→", "->"), library.names)
    if has_arrow(text) and not _LOWER_CASE_TYPE.sub("", text).strip(" \n[](),->→"):
        raise InputError("a type's name starts with a capital, as in Int; text goes in quotes")
    if has_arrow(text) and not has_code(text):
        return specify(read_examples(text, library), library=library)
    try:
        term, scheme = parse_term(text, names or library.names)
    except InputError as error:
        if mentions_f(text):
            return _predicate(text, library)
        if error.message.startswith("unknown name") and re.search("[=~]=|&&", unquoted(text)):
            message = f"{error.message} (the function to be found must be called f)"
            raise InputError(message, error.text, error.position) from None
        raise
    return Expression(Program(term, scheme.type, library.cost(term, scheme.type)), scheme)


def claims(text: str) -> list[str]:
    """A predicate in pieces, one for each line that no bracket, operator or indent carries on.

    It stays whole unless every piece is about f.
    """
    groups, depth = list[list[str]](), 0
    for line in _LINE_BREAK.split(text):
        if groups and (depth or _RUNS_ON.search(groups[-1][-1]) or groups[-1][-1].isspace()):
            groups[-1].append(line)
        else:
            groups.append([line])
        depth += sum(map(unquoted(line).count, "([")) - sum(map(unquoted(line).count, ")]"))
    pieces = list(map("".join, groups))
    return pieces if all(map(mentions_f, pieces)) else [text]


def _predicate(text: str, library: Library) -> Spec:
    if len(pieces := claims(text)) == 1:
        return specify(text, library=library)
    try:
        return specify("&& ".join(f"({piece}\n)" for piece in pieces), library=library)
    except InputError as error:
        if error.position is None:
            raise
        position = error.position - len("(")
        for end in accumulate(map(len, pieces[:-1])):
            position -= len("\n)&& (") * (position > end)
        raise InputError(error.message, text, min(position, len(text))) from None


def _is_type(text: str, names: Names) -> bool:
    """Also true of a misspelt type, so that the complaint is about that."""
    if text.strip().isalpha() and text.strip().islower():
        return False
    if _CONTEXT.match(text):
        return True
    with suppress(InputError):  # `abc -> cba` would pass for a type, but is an example
        written = variables(parse_type(text, names))
        is_constructor = text.strip().isalnum() and text.strip() in names
        return not is_constructor and all(len(name.rstrip("0123456789'")) == 1 for name in written)
    return bool(_TYPE_NAME.search(text) and re.fullmatch(r"(?:[\w\s()\[\],.']|[-=]>)*", text))


def show_result(program: Program, *arguments: object) -> str:
    """What the program gives, cut short if it is very long. Raises Failure."""
    value, (_, result) = program(*arguments), signature(program.type)
    start = value[:MAX_SHOWN] if isinstance(value, list | str) else value
    text = show_value(start, None if variables(result) else result)
    return text if len(text) <= MAX_SHOWN else f"{text[:MAX_SHOWN]} ... (cut short)"


def warm_up(library: Library) -> None:
    """Load the machine code that most searches use, compiling it on a first run."""
    for examples in [("ab cd", "dc"), ("efg h", "h")], [([1, 2], [2, 1]), ([7, 5], [5, 7])]:
        with suppress(NotFound):
            solve(examples, library=library, effort=100_000)
