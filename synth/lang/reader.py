"""From text to syntax: the lark parser, and what each rule of the grammar builds."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any

import lark
from lark import Token

from synth.cache import private_cache
from synth.errors import InputError, brief
from synth.lang.escapes import unquote
from synth.lang.fixity import Link, resolve
from synth.lang.patterns import Equation, Pattern, bind, call, clause, functions, let
from synth.lang.syntax import (
    MAX_DEPTH,
    MAX_LENGTH,
    Annotated,
    Apply,
    Clause,
    Constant,
    Expression,
    Items,
    Lambda,
    Match,
    Name,
    Number,
    Written,
    WrittenScheme,
    error_at,
    too_deep,
    tuple_name,
)
from synth.lang.terms import Lit
from synth.lang.type_syntax import Declaration
from synth.lang.types import CHAR, STRING
from synth.lang.unify import MAX_TYPE_DEPTH


def start(token: Token) -> int:
    return token.start_pos or 0


@lark.v_args(inline=True)
class _TypeRules(lark.Transformer[Token, object]):
    """One method for each rule of the grammar that reads a type."""

    def type_name(self, name: Token) -> Written:
        return Written(start(name), str(name))

    def applied_type(self, head: Written, argument: Written) -> Written:
        if len(head.arguments) > MAX_TYPE_DEPTH:
            raise error_at(head.position, f"{head.name} has too many arguments")
        return head._replace(arguments=(*head.arguments, argument))

    def function_type(self, parameter: Written, result: Written) -> Written:
        return Written(parameter.position, "->", (parameter, result))

    def function_type_constructor(self, bracket: Token) -> Written:
        return Written(start(bracket), "->")

    def list_type(self, bracket: Token, element: Written | None) -> Written:
        return Written(start(bracket), "[]", (element,) if element else ())

    def types(self, *types: Written) -> Sequence[Written]:
        return types

    def tuple_type(self, bracket: Token, fields: Sequence[Written] | None) -> Written:
        if fields and len(fields) == 1:
            return fields[0]
        return Written(start(bracket), tuple_name(len(fields or ())), tuple(fields or ()))

    def tuple_type_constructor(self, bracket: Token, commas: str) -> Written:
        return Written(start(bracket), commas)

    def qualified(self, context: Written | None, type: Written) -> WrittenScheme:
        return WrittenScheme(context, type)

    def quantified(self, *parts: Token | WrittenScheme) -> Token | WrittenScheme:
        return parts[-1]

    def field(self, *parts: Any) -> Sequence[tuple[str, Written]]:
        return [(str(label), parts[-1]) for label in parts[:-1]]

    def record(
        self, name: Token, *fields: Sequence[tuple[str, Written]]
    ) -> tuple[Written, tuple[str, ...]]:
        labels, types = zip(*chain.from_iterable(fields), strict=True)
        return Written(start(name), str(name), types), labels

    def constructor(self, applied: Written) -> tuple[Written, tuple[str, ...]]:
        return applied, ()

    def declaration(self, head: Written, *parts: tuple[Written, tuple[str, ...]]) -> Declaration:
        return Declaration(head, parts[:-1])  # every type derives what it can


@lark.v_args(inline=True)
class _Rules(_TypeRules):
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
        return Annotated(
            position, call(position, "[]"), WrittenScheme(None, Written(position, "String"))
        )

    def application(self, function: Expression, argument: Expression) -> Expression:
        return Apply(function.position, function, argument)

    def annotated(self, expression: Expression, scheme: WrittenScheme) -> Expression:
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
        return bind(parts[:-1], parts[-1])

    def variable_pattern(self, name: Token) -> Pattern:
        return Pattern(start(name), str(name))

    def number_pattern(self, number: Token) -> Pattern:
        return Pattern(start(number), str(number), ())

    def empty_pattern(self, bracket: Token) -> Pattern:
        return Pattern(start(bracket), "[]", ())

    def tuple_pattern(self, bracket: Token, *fields: Pattern) -> Pattern:
        return Pattern(start(bracket), tuple_name(len(fields)), fields) if fields[1:] else fields[0]

    def constructor_pattern(self, name: Token, *fields: Pattern) -> Pattern:
        return Pattern(start(name), str(name), fields)

    def operator_pattern(self, left: Pattern, operator: Token, right: Pattern) -> Pattern:
        if operator == ":":
            return Pattern(left.position, ":", (left, right))
        if (operator, right.name) == ("+", "1"):
            return Pattern(left.position, "succ", (left,))
        raise error_at(start(operator), "the only patterns with operators are x : xs and n + 1")

    def conditional(self, keyword: Token, *parts: Expression) -> Expression:
        return call(start(keyword), "iF", *parts)

    def alternative(self, pattern: Pattern, body: Expression) -> Clause:
        return clause(pattern, body)

    def case(self, keyword: Token, subject: Expression, *clauses: Clause) -> Expression:
        return Apply(start(keyword), Match(start(keyword), "", clauses), subject)

    def binding(self, name: Token, *parts: Any) -> Equation:
        return Equation(self.name(name), parts[:-1], parts[-1])

    def bindings(self, *equations: Equation) -> Sequence[tuple[Name, Expression]]:
        return functions(equations)

    def let(self, bindings: Sequence[tuple[Name, Expression]], body: Expression) -> Expression:
        for name, value in reversed(bindings):
            body = let(name, value, body)
        return body

    def terms(self, *terms: Expression) -> Sequence[Expression]:
        return terms

    def commas(self, *commas: Token) -> str:
        return "".join(commas)

    def tuple_constructor(self, bracket: Token, commas: str) -> Expression:
        return call(start(bracket), commas)

    def parenthesised(self, bracket: Token, fields: Sequence[Expression] | None) -> Expression:
        if fields and len(fields) == 1:
            return fields[0]
        return call(start(bracket), tuple_name(len(fields or ())), *fields or ())

    def list(self, bracket: Token, items: Sequence[Expression] | None) -> Expression:
        return Items(start(bracket), items or ())

    def range(self, bracket: Token, first: Sequence[Expression], last: Expression) -> Expression:
        if len(first) > 2:
            raise error_at(start(bracket), "a range is [first .. last] or [first, next .. last]")
        name = "enumFromTo" if len(first) == 1 else "enumFromThenTo"
        return call(start(bracket), name, *first, last)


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
        start=["term", "scheme", "bindings", "declaration"],
        transformer=_Rules(),
        postlex=_Brackets(),
        cache=str(folder / "tables") if folder else False,
    )


def parsed(text: str, rule: str) -> Any:
    if len(text) > MAX_LENGTH:
        raise InputError(f"the text is over the limit of {MAX_LENGTH:,} characters")
    try:
        return _parser().parse(text, rule)
    except lark.UnexpectedCharacters as error:
        problem = _STRAY.get(error.char, f"unexpected character {error.char!r}")
        raise error_at(error.pos_in_stream, problem) from None
    except lark.UnexpectedToken as error:
        if error.token.type == "$END":
            what = "type" if rule in ("scheme", "declaration") else "expression"
            raise error_at(len(text.rstrip()), f"the {what} ends too soon") from None
        if error.token == "]" and text[: start(error.token)].rstrip().endswith(".."):
            raise error_at(start(error.token), "lists are finite: a range needs its end") from None
        hint = _HINTS.get(error.token, "") if rule == "term" or error.token == "=>" else ""
        if rule == "declaration":
            hint = _DECLARATION_HINTS.get(error.token, "")
        if error.expected == {"LBRACE"}:
            hint = "; write case x of { A -> 1; B -> 2 }"
        problem = f"unexpected {brief(error.token)!r}{hint}"
        raise error_at(start(error.token), problem) from None


_STRAY = {
    '"': "this string is never closed",
    "'": "single quotes hold one character; a string is written in double quotes",
    "→": "an arrow is written ->",
    **dict.fromkeys("“”‘’", "quotes must be straight: \" or '"),
}
_DECLARATION_HINTS = {
    "!": "; every field is strict, so leave it out",
    "--": "; a comment starts with #",
}
_HINTS = {
    "{": "; in an expression, a map is fromList [(k, v)] and a set is toSet [x]",
    "|": "; there are no comprehensions or guards: use map, filter and if",
    "=": "; did you mean '=='?",
    "=>": "; did you mean '->'?",
    ":": "; a pattern with an operator needs parentheses",
    "->": "; a function is written \\x -> x",
}
