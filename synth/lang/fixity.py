"""Haskell's operator precedences, and the shape that they give to a chain of operators."""

from collections.abc import Sequence
from typing import NamedTuple

from synth.lang.syntax import LONGEST_RUN, Apply, Expression, Name, Number, balanced, error_at


class Fixity(NamedTuple):
    precedence: int
    side: str
    """Where a repeated operator groups: "left", "right" or "neither"."""


_DECLARED = {
    Fixity(9, "right"): ".",
    Fixity(8, "right"): "^ ^^ **",
    Fixity(8, "left"): "shiftL shiftR",
    Fixity(7, "left"): "* / % div mod quot rem .&.",
    Fixity(6, "left"): "+ - xor",
    Fixity(5, "left"): ".|.",
    Fixity(5, "right"): ": ++",
    Fixity(5, "neither"): "\\\\",
    Fixity(4, "neither"): "== /= ~= < <= > >= elem notElem",
    Fixity(3, "right"): "&&",
    Fixity(2, "right"): "||",
    Fixity(0, "left"): "on",
    Fixity(0, "right"): "$",
}
_FIXITIES = {name: fixity for fixity, names in _DECLARED.items() for name in names.split()}
_ASSOCIATIVE = ("&&", "||", "++")
NEGATION = Fixity(6, "left")


def fixity_of(name: str) -> Fixity:
    return _FIXITIES.get(name, Fixity(9, "left"))


class Link(NamedTuple):
    """An operand, the position of any minus sign before it, and any operator after it."""

    minus: int | None
    operand: Expression
    operator: Name | None


class _Waiting(NamedTuple):
    """An operator that still lacks its last operand. Negation has no others."""

    operator: Name
    fixity: Fixity
    operands: list[Expression]


def resolve(links: Sequence[Link]) -> Expression:
    """The expression that a chain stands for; only its last link has no operator."""
    stack: list[_Waiting] = []
    for minus, operand, operator in links:
        if minus is not None:
            # In `a ^ -b * c`, the sign reaches no further than the operator before it.
            before = stack[-1].fixity.precedence if stack else 0
            reach = Fixity(max(before, NEGATION.precedence), "left")
            stack.append(_Waiting(Name(minus, "negate", builtin=True), reach, []))
        if operator is None:
            break
        fixity = fixity_of(operator.text)
        while stack and _binds_first(stack[-1], operator):
            operand = _complete(stack.pop(), operand)
        if stack and operator.text in _ASSOCIATIVE and stack[-1].operator.text == operator.text:
            stack[-1].operands.append(operand)
        else:
            stack.append(_Waiting(operator, fixity, [operand]))
    while stack:
        operand = _complete(stack.pop(), operand)
    return operand


def _binds_first(earlier: _Waiting, later: Name) -> bool:
    left, right = earlier.fixity, fixity_of(later.text)
    if left.precedence != right.precedence:
        return left.precedence > right.precedence
    if left.side != right.side or left.side == "neither":
        message = f"{later.text!r} cannot follow {earlier.operator.text!r} without parentheses"
        raise error_at(later.position, message)
    return left.side == "left"


def _complete(waiting: _Waiting, last: Expression) -> Expression:
    operator, _, operands = waiting

    def join(left: Expression, right: Expression) -> Expression:
        if operator.text == "$":
            return Apply(left.position, left, right)
        return Apply(left.position, Apply(left.position, operator, left), right)

    if not operands:
        if isinstance(last, Number) and not last.text.startswith("-"):
            return Number(operator.position, f"-{last.text}")
        return Apply(operator.position, operator, last)
    if len(operands) >= LONGEST_RUN:
        return balanced([*operands, last], join)
    for operand in reversed(operands):
        last = join(operand, last)
    return last
