"""Printing a tree as a formula. An operation that fails gives an error value.

Only functions of Excel 2007 are used, and none needs array entry, so that a formula works as it is
typed, in any later Excel and in LibreOffice. A moment is a serial number of days.
"""

import re
from collections.abc import Callable, Sequence
from decimal import Context, Decimal
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate
from string import ascii_uppercase
from typing import Any

from primitives.cells.dates import MONTHS
from synth.errors import InputError
from synth.export.short.places import HERE, Alphabet, Windows
from synth.export.short.targets import (
    DATE_CODE,
    Templates,
    chained,
    date_layout,
    in_doubles,
    numeral,
    template,
)
from synth.export.short.tree import Node, Tree, call, hoisted, is_a, nodes, op

_LONGEST_FORMULA, _LONGEST_LITERAL = 8192, 255
_DEEPEST = 62
"""Of Excel's 64 levels, a reference to a formatted cell may take two."""
_ROW_DIGITS = 4
"""A reference grows as its formula is copied down."""
_TOO_LONG = "cannot export this rule to Excel: its formula would be too long"
_DAY, _DECIMALS = 86400, 10
_REGIONAL = ("value", "leading_value", "fixed", "trimmed", "strftime")
_CONVERTED = re.compile(
    r"0\d+|\d{12,}|\+\d+|-?\d*\.\d*0|-?\d+(,\d{3})+(\.\d+)?|-?[$€£][\d,.]+|-?[\d,.]+%"
    r"|\d{1,4}[-/]\d\d?([-/]\d{1,4})?( .*)?|\d\d?:\d\d.*"
    rf"|(\d\d?[ -])?({'|'.join(name[:3] for name in MONTHS)})[a-z]*[ -][\d, ]+"
)
"""Cells of a CSV file that Excel makes numbers of, which then read as other text."""
_PRECEDENCE = {"<": 0, ">": 0, "=": 0, "&": 1, "+": 2, "-": 2, "*": 3, "/": 3}
_ATOM = 4
_CODES = dict(
    zip(
        ["%Y", "%y", "%m", "%-m", "%d", "%-d", "%B", "%b", "%A", "%a", "%p"],
        ["yyyy", "yy", "mm", "m", "dd", "d", "mmmm", "mmm", "dddd", "ddd", "AM/PM"],
        strict=True,
    )
) | {"%H": "hh", "%-H": "h", "%I": "hh", "%-I": "h", "%M": "mm", "%-M": "m", "%S": "ss"}
_PARTS = {
    **{name: f"{name.upper()}(@)" for name in ("year", "month", "day", "hour", "minute", "second")},
    "weekday": "WEEKDAY(@,2)",
    "yearday": "INT(@)-DATE(YEAR(@),1,0)",
    "week": "WEEKNUM(@,21)",
}
_IN_CASE = {
    "upper": "1-EXACT(@,LOWER(@))",
    "lower": "1-EXACT(@,UPPER(@))",
    "letter": "1-EXACT(UPPER(@),LOWER(@))",
}


def _whole_seconds(moment: Tree) -> str:
    """A rule rounds a moment down. Excel rounds to the nearest second and LibreOffice down, so a
    tenth past the whole second serves both.
    """
    shifts = [
        each.arguments[0] for each in nodes(moment) if is_a(each, "add_seconds", "floor_time")
    ]
    in_days = all(isinstance(each, int) and each % _DAY == 0 for each in shifts)
    is_exact = in_days and not any(is_a(each, "from_unix") for each in nodes(moment))
    return "{1}" if is_exact else "(INT(ROUND({1}*86400,3))+0.1)/86400"


def _round_to(number: Tree, places: int) -> str:
    """In floating point, 9.95/10*100 is just short of 99.5."""
    is_inexact = places < _DECIMALS and any(is_a(each, "/", "multiply") for each in nodes(number))
    return f"ROUND(ROUND({{0}},{_DECIMALS}),{{1}})" if is_inexact else "ROUND({0},{1})"


def _strftime(layout: str, moment: Tree) -> Any:
    """An m is a minute only after an hour or before a second, and AM/PM decides what h is."""
    codes = "".join(code[-1] for code in DATE_CODE.findall(layout))
    if re.search("(?<![HI])M(?!S)|[HI]m|mS", codes) or ("I" in codes) != ("p" in codes):
        return None
    if "H" in codes and "p" in codes:
        return None
    spelling = date_layout(layout, _CODES, lambda text: re.sub(r"([^-/: ])", r"\\\1", text))
    return spelling and (f"TEXT({_whole_seconds(moment)},{{0}})", spelling, moment)


def _window(separator: Tree, position: int, width: Tree, text: Tree) -> str:
    spread = 'SUBSTITUTE({3},{0},REPT(" ",{2}))'
    before = {0: "", 1: "{2}"}.get(abs(position) - 1, f"{abs(position) - 1}*{{2}}")
    if abs(position) == 1:
        return f"TRIM({'LEFT' if position > 0 else 'RIGHT'}({spread},{{2}}))"
    if position > 0:
        return f"TRIM(MID({spread},{before}+1,{{2}}))"
    return f"TRIM(LEFT(RIGHT({spread},{-position}*{{2}}),{{2}}))"


_PLACES = 'ROW(INDIRECT("1:"&LEN({0})+1))'
"""One for each character of {0}, and one for its end."""


def _fits(windows: Windows, constants: list[Tree]) -> str:
    """An array with 1 for each place that fits. It adds what it refers to to `constants`."""

    def test(item: str, offset: int) -> str:
        alphabet = Alphabet.of(item)
        spaces = '"' + " " * (-offset if offset < 0 else offset + 1) + '"'
        padded = f"{spaces}&{{0}}" if offset < 0 else f"{{0}}&{spaces}"
        character = f"MID({padded},{_PLACES}{f'+{offset}' * (offset > 0)},1)"
        terms = [_IN_CASE[alphabet.case]] if alphabet.case else []
        if alphabet.listed:
            terms.append(f"ISNUMBER(FIND(@,{{{len(constants)}}}))")
            constants.append(alphabet.listed)
        return f"({'+'.join(terms)}{'=0' * alphabet.negated})".replace("@", character)

    products = [
        "*".join(
            test(item, at - window.index(HERE)) for at, item in enumerate(filter(None, window))
        )
        for window in windows
    ]
    return products[0] if len(products) == 1 else f"({'+'.join(products)}>0)"


def _place(windows: Windows, occurrence: int, limit: Tree, text: Tree) -> Any:
    """A place that is missing is a division by zero."""
    arguments = [text] if limit is None else [text, limit]
    fits = _fits(windows, arguments)
    if limit is not None:
        fits += f"*({_PLACES}-1{'>=' if occurrence > 0 else '<='}{{1}})"
    if occurrence < 0:
        return f"ROUND(1/(1/SUMPRODUCT(LARGE({fits}*{_PLACES},{-occurrence}))),0)-1", *arguments
    return f"ROUND(1/SUMPRODUCT(LARGE({fits}/{_PLACES},{occurrence})),0)-1", *arguments


def _count_places(windows: Windows, text: Tree) -> Any:
    arguments = [text]
    return f"SUMPRODUCT(1*{_fits(windows, arguments)})", *arguments


def _lacks(parts: tuple[str, ...], text: Tree) -> Any:
    """An array constant cannot hold CHAR(9), so such parts get a FIND each."""
    controls = [part for part in parts if not _is_literal(part)]
    plain = tuple(part for part in parts if part not in controls)
    sought = [*([plain if len(plain) > 1 else plain[0]] if plain else []), *controls]
    finds = ",".join(f"FIND({{{index}}},{{0}})" for index in range(1, len(sought) + 1))
    return f"COUNT({finds})=0", text, *sought


def _choose(pairs: tuple[tuple[Any, Any], ...], key: Tree) -> Any:
    keys, values = zip(*pairs, strict=True)
    if not all(isinstance(each, int | str) and _is_literal(str(each)) for each in (*keys, *values)):
        return None
    same = "({0}={1})" if isinstance(keys[0], int) else "EXACT({0},{1})"
    return f"LOOKUP(2,1/{same},{{2}})", key, keys, values


def _slice_from(at: Tree, text: Tree) -> Any:
    if is_a(at, "+") and isinstance(at.arguments[1], int):
        return "MID({1},{0}+{2},32767)", at.arguments[0], text, at.arguments[1] + 1
    if not isinstance(at, int):
        return "MID({1},{0}+1,32767)"
    return ("RIGHT({1},{0})", -at, text) if at < 0 else ("MID({1},{0},32767)", at + 1, text)


def _slice_to(at: Tree, text: Tree) -> Any:
    if isinstance(at, int) and at < 0:
        return "LEFT({1},MAX(LEN({1})-{0},0))", -at, text
    if is_a(text, "slice_from") and isinstance(start := text.arguments[0], int) and start >= 0:
        return "MID({1},{2},{0})", at, text.arguments[1], start + 1
    return "LEFT({1},{0})"


def _has_few_decimals(number: Tree) -> bool:
    """Whether it is made of numbers as they were written, without a division."""
    operations = {each.operation for each in nodes(number)}
    is_read = not operations.isdisjoint(["value", "leading_value"])
    return is_read and operations.isdisjoint(["/", "whole", "real"])


def _sum(sign: str) -> Callable[..., str]:
    """In floating point, 32.9-32 is off in its later decimals."""
    plain = f"{{0}}{sign}{{1}}"
    return lambda *terms: (
        f"ROUND({plain},{_DECIMALS})" if _has_few_decimals(call(sign, *terms)) else plain
    )


def arithmetic(node: Node, value: Decimal) -> Any:
    """What is left of an exact result."""
    if is_a(node, "+", "-") and _has_few_decimals(node):
        value = value.quantize(Decimal(10) ** -_DECIMALS, context=Context(60))
    return in_doubles(node, value)


def _add_seconds(seconds: Tree, moment: Tree) -> Any:
    if isinstance(seconds, int) and seconds % _DAY == 0:
        return "{1}-{0}" if seconds < 0 else "{1}+{0}", abs(seconds) // _DAY, moment
    return "{1}+{0}/86400"


def _shown(text: str, digit: str) -> Any:
    return lambda number, places, grouped: (
        text,
        number,
        "#,##" * grouped + "0" + "." * bool(places) + digit * places,
    )


TEMPLATES: Templates = {
    **{sign: _sum(sign) for sign in "+-"},
    "/": "{0}/{1}",
    **{name: f"{name.upper()}({{0}})" for name in ("upper", "lower", "not", "abs")},
    **dict.fromkeys(["whole", "fromIntegral", "spare"], "{0}"),
    "guard": "printed by `_guarded`",
    "iF": "IF({0},{1},{2})",
    "otherwise": "IFERROR({0},{1})",
    "unless_date": "IF(ISNUMBER({0}),{0},{1})",
    "<": "{0}<{1}",
    "<=": "{0}<={1}",
    "==": lambda *sides: "{0}={1}" if int in map(type, sides) else "EXACT({0},{1})",
    "min": "MIN({0},{1})",
    "max": "MAX({0},{1})",
    "is_text": "NOT(ISNUMBER({0}))",
    "alike": "{0}={1}",
    "concatenate": chained("&"),
    "show": '{0}&""',
    "length": "LEN({0})",
    "title": "PROPER({0})",
    "squeeze": "TRIM({0})",
    "slice_to": _slice_to,
    "slice_from": _slice_from,
    "replace": "SUBSTITUTE({2},{0},{1})",
    "replace_nth": "SUBSTITUTE({3},{0},{1},{2})",
    "indexOf": "FIND({0},{1})-1",
    "isInfixOf": lambda _, text: (
        "ISNUMBER(FIND({0},{1}))" if is_a(text, "column") else "FIND({0},{1}&{0})<=LEN({1})"
    ),
    "padLeft": "REPT({1},MAX({0}-LEN({2}),0))&{2}",
    "padRight": "{2}&REPT({1},MAX({0}-LEN({2}),0))",
    "window": _window,
    "place": _place,
    "count_places": _count_places,
    "first_digit": 'MIN(FIND({{0,1,2,3,4,5,6,7,8,9}},{0}&"0123456789"))-1',
    "only": 'SUMPRODUCT(--ISERROR(FIND(MID({1},ROW(INDIRECT("1:"&LEN({1}))),1),{0})))=0',
    "lacks": _lacks,
    "choose": _choose,
    # An exponent stops VALUE from reading a date, a time or a percentage.
    "value": 'VALUE({0}&"e0")',
    "leading_value": 'LOOKUP(9E+99,--(LEFT({0},ROW(INDIRECT("1:20")))&"e0"))',
    "multiply": "{0}*{1}",
    "negate": "-{0}",
    "div": "INT({0}/{1})",
    "mod": "MOD({0},{1})",
    "round_down": "INT(ROUND({0},9))",
    "round_up": "-INT(-ROUND({0},9))",
    "round_to": _round_to,
    "roundSignificant": "ROUND({1},{0}-1-INT(LOG10(ABS({1})+({1}=0))))",
    "fixed": _shown("TEXT({0},{1})", "0"),
    "trimmed": _shown('TRIM(SUBSTITUTE(TEXT({0},{1})&" ",". ",""))', "#"),
    "real": lambda name, _: "LOG({1},2)" if name == "log2" else f"{name.upper()}({{1}})",
    "roman": "ROMAN({0})",
    "to_short_radix": lambda base, _: {
        2: "DEC2BIN({1})",
        8: "DEC2OCT({1})",
        16: "LOWER(DEC2HEX({1}))",
    }.get(base),
    "from_radix": (
        'SUMPRODUCT((FIND(LOWER(MID({1},ROW(INDIRECT("1:"&LEN({1}))),1)),"0123456789abcdef")-1)'
        '*POWER({0},LEN({1})-ROW(INDIRECT("1:"&LEN({1})))))'
    ),
    "month_number": '(FIND(UPPER(LEFT({0},3)),"JANFEBMARAPRMAYJUNJULAUGSEPOCTNOVDEC")+2)/3',
    "date_value": lambda layout, _: "VALUE({1})" + "+DATE(2000,1,1)" * ("%Y" not in layout),
    "serial": lambda *parts: "DATE({0},{1},{2})" + "+TIME({3},{4},{5})" * (len(parts) > 3),
    "strftime": _strftime,
    "part": lambda name, moment: _PARTS[name].replace("@", _whole_seconds(moment)),
    "first_of_month": "DATE({0},{1},1)",
    "add_seconds": _add_seconds,
    "addMonths": "EDATE({1},{0})+MOD({1},1)",
    # Day 2 is a Monday, as the day is from which a rule counts its steps.
    "floor_time": lambda step, _: (
        7 * _DAY % step == 0 and "INT(ROUND(({1}-2)*86400,3)/{0})*{0}/86400+2"
    ),
    "from_unix": "{0}/86400+DATE(1970,1,1)",
    "to_unix": "ROUND(({0}-DATE(1970,1,1))*86400,3)",
}
TIGHT_TEMPLATES = {name: entry for name, entry in TEMPLATES.items() if name != "spare"}


def first_row(count: int) -> list[str]:
    letters = [first + second for first in ["", *ascii_uppercase] for second in ascii_uppercase]
    return [f"{letter}2" for letter in letters[:count]]


def with_checks(tree: Tree, rows: Sequence[Sequence[str]]) -> Tree:
    """Guarded against what Excel may do to the cells, and against its regional settings."""
    if any(is_a(each, *_REGIONAL) for each in nodes(tree)):
        tree = op.guard(Node("==", (op.show(Fraction(1, 2)), "0.5")), tree)
    if not any(is_a(each, "value", "unless_date") for each in nodes(tree)):
        for index, cells in enumerate(zip(*rows, strict=True)):
            if any(map(_CONVERTED.fullmatch, cells)):
                tree = op.guard(op.is_text(op.column(index)), tree)
    return tree


def formula(tree: Tree, cells: Sequence[str]) -> str:
    text, mentions = _formula(tree)
    filled = "=" + text.format(*cells)
    if len(filled) + _ROW_DIGITS * mentions > _LONGEST_FORMULA:
        raise InputError(_TOO_LONG)
    return filled


@lru_cache(maxsize=16)  # a sheet asks once for each row
def _formula(tree: Tree) -> tuple[str, int]:
    """With {0}, {1} and so on for the cells, and how often it names one."""
    text, _ = _guarded(op.show(tree) if is_a(tree, "column") else tree, ())
    marks = re.findall("[()]", re.sub('"[^"]*"', "", text))
    if max(accumulate(1 if mark == "(" else -1 for mark in marks), default=0) > _DEEPEST:
        raise InputError(_TOO_LONG)
    return text, len(re.findall(r"\{\d+\}", text))


def _guarded(tree: Tree, passed: Sequence[Tree]) -> tuple[str, int]:
    conditions, value = hoisted(tree, passed)
    if not conditions:
        return _text(value, passed)
    tests = ",".join(_text(each, passed)[0] for each in conditions)
    source, _ = _text(value, [*passed, *conditions])
    return f"IF({tests if len(conditions) == 1 else f'AND({tests})'},{source},NA())", _ATOM


def _text(tree: Tree, passed: Sequence[Tree]) -> tuple[str, int]:
    """The source, and how tightly its loosest operator binds. `passed` are guards that hold."""
    if not isinstance(tree, Node):
        source = _constant(tree)
        return source.replace("{", "{{").replace("}", "}}"), _loosest(source)
    if tree.operation == "column":
        return f"{{{tree.arguments[0]}}}", _ATOM
    text, arguments = template(TEMPLATES, tree) or ("", ())
    if text == "{0}":
        return _text(arguments[0], passed)
    sources = [_guarded(each, passed) for each in arguments]

    def filled(slot: re.Match[str]) -> str:
        source, level = sources[int(slot[1])]
        if len(source) > _LONGEST_FORMULA:
            raise InputError(_TOO_LONG)
        left, right = text[: slot.start()][-1:], text[slot.end(1) + 1 :][:1]
        needed = max(_PRECEDENCE.get(left, -1) + (left not in "&+"), _PRECEDENCE.get(right, 0))
        if slot[2] and left == "," and level == _PRECEDENCE["-"] and source.endswith(")-1"):
            return source.removesuffix("-1")  # a position that FIND counted from 1 all along
        return (source if level >= needed else f"({source})") + (slot[2] or "")

    return re.sub(r"\{(\d+)\}(\+1(?=,))?", filled, text), _loosest(text)


def _loosest(source: str) -> int:
    outside, count = re.sub('"[^"]*"', "", source), 1
    while count:
        outside, count = re.subn(r"\([^()]*\)", "", outside)
    return min((_PRECEDENCE[each] for each in outside if each in _PRECEDENCE), default=_ATOM)


def _is_literal(text: str) -> bool:
    return len(text) <= _LONGEST_LITERAL and not re.search(r"[\0-\x1f]", text)


def _constant(value: Tree) -> str:
    if isinstance(value, tuple):
        return "{" + ",".join(map(_constant, value)) + "}"
    if not isinstance(value, str):
        return str(value).upper() if isinstance(value, bool) else numeral(value)
    pieces = re.findall(rf"[\0-\x1f]|[^\0-\x1f]{{1,{_LONGEST_LITERAL // 2}}}", value) or [""]
    quoted = [
        '"' + each.replace('"', '""') + '"' if _is_literal(each) else f"CHAR({ord(each)})"
        for each in pieces
    ]
    return "&".join(quoted)
