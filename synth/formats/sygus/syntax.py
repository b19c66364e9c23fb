"""S-expressions and SMT-LIB's literals. An atom keeps the spelling that it had in the file."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import Any

from lark import Lark, Token, Transformer, UnexpectedInput
from lark.lark import PostLex

from primitives.values import INT_LIMIT
from synth.errors import InputError
from synth.files import MIB

Expression = str | tuple["Expression", ...]
Constant = str | int | bool
Row = tuple[Constant, ...]
"""An example: the arguments, then the output."""

MAX_DEPTH = 100
MAX_LENGTH = 4 * MIB

_GRAMMAR = r"""
start: (ATOM | list)*
list: "(" (ATOM | list)* ")"
ATOM: /"[^"]*(""[^"]*)*"/ | /\|[^|]*\|/ | /[^\s()";|]+/
%ignore /\s+|;[^\n]*/
"""
_ESCAPE = re.compile(r'""|\\u\{([0-2]?[0-9a-fA-F]{1,4})\}|\\u([0-9a-fA-F]{4})')
_CHARACTER = re.compile(r"\(_ char #x([0-2]?[0-9a-fA-F]{1,4})\)")


class _Tuples(Transformer[Token, Any]):
    def start(self, children: list[Expression]) -> Expression:
        return tuple(children)

    def list(self, children: list[Expression]) -> Expression:
        """`(_ char #x41)` is one atom, as every other string literal is."""
        match children:
            case ["_", Token(value="char") as word, str(code)]:
                return word.update(value=f"(_ char {code})")
        return tuple(children)


class _Depth(PostLex):
    def process(self, stream: Iterator[Token]) -> Iterator[Token]:
        depth = 0
        for token in stream:
            depth += (token.type == "LPAR") - (token.type == "RPAR")
            if depth > MAX_DEPTH:
                raise complaint(token, f"parentheses are nested more than {MAX_DEPTH} deep")
            yield token


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr", lexer="basic", transformer=_Tuples(), postlex=_Depth())


def read(text: str) -> tuple[Expression, ...]:
    if len(text) > MAX_LENGTH:
        raise InputError(f"the problem is over the limit of {MAX_LENGTH:,} characters")
    try:
        expressions: Any = _parser().parse(text)
    except UnexpectedInput as error:
        token = getattr(error, "token", None)
        cause = {None: "a quote is not closed", "$END": "a parenthesis is not closed"}.get(
            getattr(token, "type", None), "this parenthesis closes nothing"
        )
        raise InputError(f"line {error.line}: {cause}", text, error.pos_in_stream) from None
    return tuple(expressions)


def write(expression: Expression) -> str:
    if isinstance(expression, str):
        return str(expression)
    return f"({' '.join(map(write, expression))})"


def atoms(expression: Expression) -> list[str]:
    if isinstance(expression, str):
        return [expression]
    return [atom for child in expression for atom in atoms(child)]


def unannotated(expression: Expression, names: dict[str, Expression] | None = None) -> Expression:
    """With each `(! term ...)` replaced by its term. `names` gets those that are `:named`."""
    match expression:
        case ("!", term, *attributes):
            term = unannotated(term, names)
            for keyword, name in pairwise(attributes):
                if keyword == ":named" and names is not None:
                    names[write(name)] = term
            return term
        case tuple():
            return tuple(unannotated(child, names) for child in expression)
    return expression


def complaint(expression: Expression, message: str) -> InputError:
    """An error that gives the line on which `expression` starts."""
    lines = [atom.line for atom in atoms(expression) if isinstance(atom, Token)]
    return InputError(f"line {lines[0]}: {message}" if lines else message)


def constant(expression: Expression) -> Constant | None:
    """The value, if the expression is a literal."""
    match expression:
        case "true" | "false":
            return expression == "true"
        case str() if expression.startswith('"'):
            return _ESCAPE.sub(_unescape, expression[1:-1])
        case str() if found := _CHARACTER.fullmatch(expression):
            return chr(int(found[1], 16))
        case str() if re.fullmatch(r"-?[0-9]+", expression):
            if len(expression) > len(str(-INT_LIMIT)) or abs(int(expression)) >= INT_LIMIT:
                raise complaint(expression, "integers must be smaller than 2^62")
            return int(expression)
        case ("-", str(digits)) if type(number := constant(digits)) is int:
            return -number
    return None


def literal(value: Constant) -> Expression:
    """The inverse of `constant`."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int):
        return str(value) if value >= 0 else ("-", str(-value))
    escaped = re.sub(r"[^ -~]|\\", lambda found: f"\\u{{{ord(found[0]):x}}}", value)
    return '"' + escaped.replace('"', '""') + '"'


def _unescape(found: re.Match[str]) -> str:
    code = found[1] or found[2]
    return chr(int(code, 16)) if code else '"'
