"""What each operation computes, so that a tree can be checked on rows before it is printed.

A primitive means what it always does. A core operation means what its Python template says. The
rest are those that Python exports never need: they state what an idiom of SQL or Excel computes.
"""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import cache, reduce
from itertools import compress, islice
from operator import getitem
from typing import Any

from primitives import BUILTINS
from primitives.cells.dates import MONTHS, as_datetime, show_date
from primitives.values import FAIL
from synth.export.short import places
from synth.export.short.patterns import compiled
from synth.export.short.targets import python_templates
from synth.export.short.tree import Node, Tree, op

Arithmetic = Callable[[Node, Decimal], Any]

_PRIMITIVES = {each.name: each for each in reversed(BUILTINS) if "Double" not in each.type}
_NUMERAL = r" *[-+]?(?:(?:\d{1,3}(?:,\d{3})+|\d+)\.?\d*|\.\d+) *"
_FIRST_EXCEL_DAY = datetime(1900, 3, 1)


def _squeeze(text: str) -> str:
    return " ".join(filter(None, text.split(" ")))


def _window(separator: str, position: int, width: int, text: str) -> str:
    spread = text.replace(separator, " " * width)
    rest = spread[(position - 1) * width :] if position > 0 else spread[position * width :]
    return _squeeze(rest[:width])


def _replace_nth(old: str, new: str, occurrence: int, text: str) -> str:
    if occurrence < 1:
        raise ValueError(occurrence)
    *first, last = text.split(old, occurrence)
    return old.join(first) + new + last if len(first) == occurrence else text


def _value(text: str) -> Decimal:
    if not re.fullmatch(_NUMERAL, text, re.ASCII):
        raise ValueError(text)
    return Decimal(text.replace(",", ""))


def _leading_value(text: str) -> Decimal:
    return _value(next(text[:n] for n in range(20, 0, -1) if re.fullmatch(_NUMERAL, text[:n])))


def _excel_date(at: datetime) -> datetime:
    if at < _FIRST_EXCEL_DAY:
        raise ValueError(at)
    return at


def _clock(layout: str, text: str) -> datetime:
    at = datetime.strptime(text, layout)
    return at if "%Y" in layout else at.replace(year=2000)


def _json_text(path: tuple[str | int, ...], text: str) -> Any:
    """Only of values that every engine spells as the cell does."""
    value = reduce(getitem, path, json.loads(text, parse_float=Decimal))
    if isinstance(value, Decimal) and str(value) == repr(float(value)):
        return str(value)
    return (
        value if isinstance(value, str) else json.dumps(value) if isinstance(value, int) else FAIL
    )


_IDIOMS: dict[str, Callable[..., Any]] = {
    "guard": lambda condition, value: value if condition else FAIL,
    "concatenate": lambda *pieces: "".join(pieces),
    "unless_date": lambda _, value: value,
    "spare": lambda count: count,
    "complete": lambda items: True,
    "search": lambda pattern, text: bool(compiled(pattern).search(text)),
    "fits": lambda pattern, text: compiled(pattern).fullmatch(text),
    "avoids": lambda pattern, text: not compiled(pattern).search(text),
    "find_all": lambda pattern, text: compiled(pattern).findall(text),
    "split_at": lambda pattern, text: compiled(pattern).split(text),
    "substitute": lambda pattern, new, text: compiled(pattern).sub(new, text),
    "capture": lambda pattern, index, text: compiled(pattern).fullmatch(text)[index],  # type: ignore[index]
    "captures": lambda pattern, text: " ".join(compiled(pattern).fullmatch(text).groups()),  # type: ignore[union-attr]
    "token_start": lambda pattern, at, text: [*compiled(pattern).finditer(text)][at].start(),
    "token_end": lambda pattern, at, text: [*compiled(pattern).finditer(text)][at].end(),
    "strftime": lambda layout, at: show_date(layout, _for_primitive(at)),
    "to_timestamp": lambda layout, text: datetime.strptime(text, layout),
    "json_text": _json_text,
    "to_radix": _PRIMITIVES["showRadix"],
    "to_short_radix": lambda base, count: (
        _PRIMITIVES["showRadix"](base, count) if count < base**9 else FAIL
    ),
    "roman": lambda count: _PRIMITIVES["showRoman"](Fraction(count)),
    "squeeze": _squeeze,
    "window": _window,
    "replace_nth": _replace_nth,
    "place": places.nth,
    "count_places": lambda windows, text: len(places.find(windows, text)),
    "round_to": lambda number, places: Decimal(number).quantize(
        Decimal(10) ** -places, ROUND_HALF_UP, Context(60)
    ),
    "timestamp_in_range": lambda layout, text: datetime.strptime(text, layout),
    "first_digit": lambda text: [c in "0123456789" for c in text + "0"].index(True),
    "only": lambda characters, text: bool(text) and set(text) <= set(characters),
    "lacks": lambda parts, text: not any(part in text for part in parts),
    "alike": lambda left, right: left.lower() == right.lower(),
    "value": _value,
    "leading_value": _leading_value,
    "month_number": lambda name: [each[:3] for each in MONTHS].index(name[:3].title()) + 1,
    "date_value": lambda layout, text: _excel_date(_clock(layout, text)),
    "serial": lambda *parts: _excel_date(datetime(*map(int, parts))),  # type: ignore[arg-type]
}


def _for_core(value: Any) -> Any:
    """Primitives hold numbers as fractions and moments as lists. The core uses Python's types."""
    if isinstance(value, Fraction):
        return Decimal(value.numerator) / value.denominator
    if isinstance(value, list) and value and isinstance(value[0], int):
        return as_datetime(value)
    return [*map(_for_core, value)] if isinstance(value, list) else value


def _for_primitive(value: Any) -> Any:
    if isinstance(value, datetime):
        return [*value.timetuple()[:6], value.microsecond]
    return Fraction(value) if isinstance(value, Decimal) else value


@cache
def _meaning(operation: str) -> Callable[..., Any]:
    primitive = _PRIMITIVES.get(operation.removesuffix("[]"))
    function = _IDIOMS.get(operation) or primitive or python_templates.function(operation)
    convert = _for_primitive if primitive else _for_core
    gives_text = primitive is not None and not operation.endswith("[]")
    gives_text = gives_text and primitive.type.endswith(("> String", "> [a]"))  # type: ignore[union-attr]

    def apply(*arguments: Any) -> Any:
        if any(each is FAIL for each in arguments):
            return FAIL
        try:
            value = function(*map(convert, arguments))
            return "".join(value) if gives_text else value
        except Exception:  # which is how an operation fails
            return FAIL

    return apply


def agree(wanted: Any, found: Any) -> bool:
    """Whether a tree's value stands for a step's. A moment's missing parts may be anything."""
    if isinstance(wanted, list) and isinstance(found, datetime | list):
        found = _for_primitive(found)
        pairs = zip(wanted, found, strict=False)
        return len(wanted) == len(found) and all(a == -1 or agree(a, b) for a, b in pairs)
    if isinstance(wanted, Fraction | Decimal) and isinstance(found, Fraction | Decimal):
        return abs(Fraction(wanted) - Fraction(found)) * 10**24 <= abs(Fraction(wanted))
    if isinstance(wanted, bool):  # a match is true
        return found is not FAIL and wanted == bool(found)
    return bool(wanted == found)


class Rows:
    """The values of trees on some rows, with FAIL where they have none.

    `arithmetic` is what a target makes of a node's exact result, if it is not exact.
    """

    def __init__(
        self,
        leaves: dict[Node, list[Any]],
        count: int,
        arithmetic: Arithmetic | None,
        parent: "Rows | None",
    ) -> None:
        self._leaves, self._count, self._arithmetic, self._parent = (
            leaves,
            count,
            arithmetic,
            parent,
        )
        self._known = dict(leaves)

    @classmethod
    def of_cells(
        cls, rows: Sequence[Sequence[str]], arithmetic: Arithmetic | None = None
    ) -> "Rows":
        columns = enumerate(zip(*rows, strict=True))
        leaves = {op.column(index): list(cells) for index, cells in columns}
        return cls(leaves, len(rows), arithmetic, None)

    def __getitem__(self, tree: Tree) -> list[Any]:
        if not isinstance(tree, Node) or not self._count:
            return [tree] * self._count
        if tree not in self._known:
            self._known[tree] = self._evaluate(tree)
        return self._known[tree]

    def lineage(self) -> Iterator["Rows"]:
        """These rows, and all that they were taken from."""
        yield self
        yield from self._parent.lineage() if self._parent else ()

    def where(self, condition: Tree, outcome: bool) -> "Rows":
        return self._kept([x is not FAIL and bool(x) == outcome for x in self[condition]])

    def defining(self, tree: Tree, defined: bool = True) -> "Rows":
        return self._kept([(value is not FAIL) == defined for value in self[tree]])

    def for_each(self, variable: Node, items: Tree) -> "Rows":
        """A row for each item of each row's list."""
        lists = [() if each is FAIL else each for each in self[items]]
        leaves = {
            leaf: [value for value, each in zip(values, lists, strict=True) for _ in each]
            for leaf, values in self._leaves.items()
        }
        flat = [item for each in lists for item in each]
        return Rows(leaves | {variable: flat}, len(flat), self._arithmetic, self)

    def _kept(self, mask: list[bool]) -> "Rows":
        leaves = {leaf: list(compress(values, mask)) for leaf, values in self._leaves.items()}
        return Rows(leaves, sum(mask), self._arithmetic, self)

    def _evaluate(self, node: Node) -> list[Any]:
        if node.operation in ("each", "select"):
            variable, body, items = node.arguments
            results = iter(self.for_each(variable, items)[body])
            lists = [x if x is FAIL else list(islice(results, len(x))) for x in self[items]]
            return [
                FAIL
                if new is FAIL or FAIL in new
                else new
                if node.operation == "each"
                else list(compress(old, new))
                for old, new in zip(self[items], lists, strict=True)
            ]
        rows = zip(*[self[each] for each in node.arguments], strict=True)
        if node.operation == "iF":
            return [test if test is FAIL else yes if test else no for test, yes, no in rows]
        if node.operation == "otherwise":
            return [second if first is FAIL else first for first, second in rows]
        meaning = _meaning(node.operation)
        values = [meaning(*row) for row in rows]
        if self._arithmetic and node.operation in ("+", "-", "multiply", "/", "number", "value"):
            exact = map(_for_core, values)
            return [self._arithmetic(node, x) if isinstance(x, Decimal) else x for x in exact]
        return values
