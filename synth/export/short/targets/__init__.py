"""Each target is a table of templates, and a printer that fills them in.

A template has {0}, {1} and so on for an operation's arguments. An entry may instead be a function
of the arguments, which returns a template, a tuple of a template and other arguments, or None to
decline. What a target lacks or declines is rewritten by `steps`.
"""

import re
from collections.abc import Callable, Mapping
from decimal import Context, Decimal
from fractions import Fraction
from typing import Any

from primitives.values import FAIL
from synth.export.short.tree import Node, Tree

Templates = Mapping[str, str | Callable[..., Any]]
DATE_CODE = re.compile(r"(%[-^#*]?.)", re.DOTALL)


def template(templates: Templates, node: Node) -> tuple[str, tuple[Tree, ...]] | None:
    """The node's template and what goes into it, or None if the target cannot print the node."""
    entry = templates.get(node.operation)
    found = entry(*node.arguments) if callable(entry) else entry
    if isinstance(found, tuple):
        return found[0], found[1:]
    return (found, node.arguments) if found else None


def chained(operator: str) -> Callable[..., str]:
    """The entry of an operator that takes any number of operands."""
    return lambda *operands: operator.join(f"{{{index}}}" for index in range(len(operands)))


def numeral(number: int | Fraction) -> str:
    """Of a number whose decimals end."""
    return f"{Decimal(number.numerator) / number.denominator:f}"


def in_doubles(node: Node, value: Decimal) -> Any:
    """What is left of an exact result, where no more than 15 digits are sure."""
    if node.operation == "number":  # a decimal with as many digits on each side of the point
        return (
            Context(15 + max(0, value.adjusted() + 1)).plus(value) if abs(value) < 10**15 else FAIL
        )
    return Context(15).plus(value) if node.operation in ("multiply", "/", "value") else value


def date_layout(layout: str, codes: Mapping[str, str], quote: Callable[[str], str]) -> str | None:
    """A layout of strftime in other codes, or None if one is missing."""
    pieces = DATE_CODE.split(layout)
    if not set(pieces[1::2]) <= set(codes):
        return None
    return "".join(codes[each] if at % 2 else quote(each) for at, each in enumerate(pieces))
