"""From text to syntax: the lark parser, and what each rule of the grammar builds."""

from collections.abc import Iterator, Sequence
from functools import cache, partial, reduce
from pathlib import Path
from typing import Any

import lark
from lark import Token

from synth.errors import InputError, brief
from synth.files import private_cache
from synth.lang.escapes import unquote
from synth.lang.fixity import Link, resolve
from synth.lang.syntax import (
    MAX_DEPTH,
    MAX_LENGTH,
    Annotated,
    Apply,
    Constant,
    Expression,
    Items,
    Lambda,
    Name,
    Number,
    error_at,
    too_deep,
    tuple_name,
)
from synth.lang.terms import Lit
from synth.lang.type_syntax import TypeRules, start
from synth.lang.types import CHAR, STRING, Scheme

_Pattern = Token | tuple[Token, "_Pattern", "_Pattern"]
_Binding = tuple[Token, Expression]


def _call(position: int, name: str, *arguments: Expression) -> Expression:
    head: Expression = Name(position, name, builtin=True)
    return reduce(partial(Apply, position), arguments, head)


def _bind(patterns: Sequence[_Pattern], body: Expression, depth: int = 0) -> Expression:
    for pattern in reversed(patterns):
        if isinstance(pattern, Token):
            body = Lambda(start(pattern), str(pattern), body)
        elif depth > MAX_DEPTH:
            raise too_deep(start(pattern[0]))
        else:
            body = _call(start(pattern[0]), "uncurry", _bind(pattern[1:], body, depth + 1))
    return body


@lark.v_args(inline=True)
class _Rules(TypeRules):
    """Runs as the parser reduces, so no tree is built and nothing recurses."""

    def name(self, token: Token) -> Name:
        return Name(start(token), str(token))

    def number(self, token: Token) -> Expression:
        return Number(start(token), str(token))

    def character(self, token: Token) -> Expression:
        if len(text := unquote(token, start(token))) != 1:
            raise error_at(start(token), "a string is written in double quotes")
        return Constant(start(token), Lit(text, CHAR))

    def string(self, token: Token) -> Expression:
        position = start(token)
        if text := unquote(token, position):
            return Constant(position, Lit(text, STRING))
        return Annotated(position, _call(position, "[]"), Scheme(STRING))

    def application(self, function: Expression, argument: Expression) -> Expression:
        return Apply(function.position, function, argument)

    def annotated(self, expression: Expression, scheme: Scheme) -> Expression:
        return Annotated(expression.position, expression, scheme)

    def links(
        self, links: list[Link] | None, minus: Token | None, operand: Expression, op: Token | None
    ) -> list[Link]:
        links = links or []
        links.append(Link(start(minus) if minus else None, operand, self.name(op) if op else None))
        return links

    def chain(self, links: list[Link] | None, minus: Token | None, last: Expression) -> Expression:
        return resolve(self.links(links, minus, last, None)) if links or minus else last

    def bare_operator(self, _: Token, operator: Token) -> Expression:
        return self.name(operator)

    def left_section(self, bracket: Token, links: list[Link]) -> Expression:
        missing = Name(start(bracket), "")
        section = resolve([*links, Link(None, missing, None)])
        if not (isinstance(section, Apply) and section.argument is missing):
            raise error_at(start(bracket), "the operand of this section needs parentheses")
        return section.function

    def right_section(self, bracket: Token, operator: Token, operand: Expression) -> Expression:
        missing = Name(start(bracket), "")
        body = resolve([Link(None, missing, self.name(operator)), Link(None, operand, None)])
        return Lambda(start(bracket), missing.text, body)

    def function(self, _: Token, *parts: Any) -> Expression:
        return _bind(parts[:-1], parts[-1])

    def pair_pattern(self, bracket: Token, first: _Pattern, second: _Pattern) -> _Pattern:
        return bracket, first, second

    def conditional(self, keyword: Token, *parts: Expression) -> Expression:
        return _call(start(keyword), "iF", *parts)

    def binding(self, name: Token, *parts: Any) -> _Binding:
        return name, _bind(parts[:-1], parts[-1])

    def let(self, *parts: Any) -> Expression:
        body: Expression = parts[-1]
        for name, value in reversed(parts[:-1]):
            body = Apply(start(name), _bind([name], body), value)
        return body

    def terms(self, *terms: Expression) -> Sequence[Expression]:
        return terms

    def commas(self, *commas: Token) -> str:
        return "".join(commas)

    def tuple_constructor(self, bracket: Token, commas: str) -> Expression:
        return _call(start(bracket), commas)

    def parenthesised(self, bracket: Token, fields: Sequence[Expression] | None) -> Expression:
        if fields and len(fields) == 1:
            return fields[0]
        return _call(start(bracket), tuple_name(len(fields or ())), *fields or ())

    def list(self, bracket: Token, items: Sequence[Expression] | None) -> Expression:
        return Items(start(bracket), items or ())

    def range(self, bracket: Token, first: Sequence[Expression], last: Expression) -> Expression:
        if len(first) > 2:
            raise error_at(start(bracket), "a range is [first .. last] or [first, next .. last]")
        name = "enumFromTo" if len(first) == 1 else "enumFromThenTo"
        return _call(start(bracket), name, *first, last)


class _Brackets(lark.lark.PostLex):
    """Refuses deep nesting as soon as it is seen, and names a bracket that is left open."""

    def process(self, stream: Iterator[Token]) -> Iterator[Token]:
        opened = []
        for token in stream:
            if token.type in ("LPAR", "LSQB"):
                opened.append(token)
                if len(opened) > MAX_DEPTH:
                    raise too_deep(start(token))
            elif token.type in ("RPAR", "RSQB") and opened:
                opened.pop()
            yield token
        if opened:
            raise error_at(start(opened[-1]), f"this {str(opened[-1])!r} is never closed")


@cache
def _parser() -> lark.Lark:
    folder = private_cache("grammar")  # lark keeps its tables as a pickle
    return lark.Lark(
        Path(__file__).with_name("grammar.lark").read_text(encoding="utf-8"),
        parser="lalr",
        lexer="basic",
        start=["term", "scheme"],
        transformer=_Rules(),
        postlex=_Brackets(),
        cache=str(folder / "tables") if folder else False,
    )


def read(text: str, rule: str) -> Any:
    """The Expression (`rule` is "term") or Scheme ("scheme") that the text spells."""
    if len(text) > MAX_LENGTH:
        raise InputError(f"the text is over the limit of {MAX_LENGTH:,} characters")
    try:
        return _parser().parse(text, rule)
    except lark.UnexpectedCharacters as error:
        problem = _STRAY.get(error.char, f"unexpected character {error.char!r}")
        raise error_at(error.pos_in_stream, problem) from None
    except lark.UnexpectedToken as error:
        if error.token.type == "$END":
            what = "type" if rule == "scheme" else "expression"
            raise error_at(len(text.rstrip()), f"the {what} ends too soon") from None
        if error.token == "]" and text[: start(error.token)].rstrip().endswith(".."):
            raise error_at(start(error.token), "lists are finite: a range needs its end") from None
        hint = _HINTS.get(error.token, "") if rule == "term" or error.token == "=>" else ""
        problem = f"unexpected {brief(error.token)!r}{hint}"
        raise error_at(start(error.token), problem) from None


_STRAY = {
    '"': "this string is never closed",
    "'": "single quotes hold one character; a string is written in double quotes",
    "→": "an arrow is written ->",
    **dict.fromkeys("“”‘’", "quotes must be straight: \" or '"),
}
_HINTS = {
    "=": "; did you mean '=='?",
    "=>": "; did you mean '->'?",
    ":": "; a pattern is a name or a pair",
    "->": "; a function is written \\x -> x, and there is no case",
}
