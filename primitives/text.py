# mypy: allow-untyped-defs, allow-untyped-calls
"""Strings: words, lines, separators, padding and numerals."""

import re
from decimal import Decimal

from primitives.chars import digit_to_int
from primitives.guard import bounded
from primitives.primitive import primitive


@primitive("String -> [String]")
def words(text):
    return text.split()


@primitive("[String] -> String")
def unwords(parts):
    return " ".join(parts)


@primitive("String -> [String]")
def lines(text):
    parts = text.split("\n")
    return parts if parts[-1] != "" else parts[:-1]


@primitive("[String] -> String")
def unlines(parts):
    return "".join([part + "\n" for part in parts])


@primitive("String -> String -> [String]", name="splitOn")
def split_on(separator, text):
    return text.split(separator)


@primitive("String -> String -> String -> String")
def replace(old, new, text):
    if old == "":
        raise ValueError("nothing to replace")
    bounded(text.count(old) * (len(new) - len(old)))
    return text.replace(old, new)


@primitive("String -> String -> String -> String", name="replaceFirst")
def replace_first(old, new, text):
    at = text.find(old)
    return text if at < 0 else text[:at] + new + text[at + len(old) :]


@primitive("String -> String -> String", name="before")
def text_before(marker, text):
    """Up to the first marker; everything if there is none."""
    return text[: text.find(marker)] if text.find(marker) >= 0 else text


@primitive("String -> String -> String", name="after")
def text_after(marker, text):
    """From the first marker on, without it; nothing if there is none."""
    return text[text.find(marker) + len(marker) :] if text.find(marker) >= 0 else ""


@primitive("String -> String -> String", name="beforeLast")
def before_last(marker, text):
    """Up to the last marker; nothing if there is none."""
    return text[: max(text.rfind(marker), 0)]


@primitive("String -> String -> String", name="afterLast")
def after_last(marker, text):
    """From the last marker on, without it; everything if there is none."""
    return text[text.rfind(marker) + len(marker) :] if text.rfind(marker) >= 0 else text


@primitive("String -> String -> Int", name="indexOf")
def index_of(part, text):
    if text.find(part) < 0:
        raise ValueError("no such part")
    return text.find(part)


@primitive("String -> String -> Int")
def occurrences(part, text):
    return text.count(part)


@primitive("String -> String")
def strip(text):
    return text.strip()


@primitive("String -> String")
def upper(text):
    return text.upper()


@primitive("String -> String")
def lower(text):
    return text.lower()


@primitive("String -> String")
def capitalize(text):
    return text.capitalize()


@primitive("String -> String")
def title(text):
    return text.title()


@primitive("Int -> Char -> String -> String", name="padLeft")
def pad_left(width, filler, text):
    return "".join([filler] * bounded(width - len(text))) + text


@primitive("Int -> Char -> String -> String", name="padRight")
def pad_right(width, filler, text):
    return text + "".join([filler] * bounded(width - len(text)))


@primitive("Int -> String")
def show(n):
    return str(n)


@primitive("Double -> String", name="show")
def show_double(x):
    if x == 0 or 0.1 <= abs(x) < 1e7:
        return repr(x)
    mantissa, _, scale = f"{Decimal(repr(x)).normalize():e}".partition("e")
    return f"{float(mantissa) if '.' not in mantissa else mantissa}e{int(scale)}"


@primitive("Bool -> String", name="show")
def show_bool(p):
    return "True" if p else "False"


@primitive("Char -> String -> String")
def quoted(mark, text):
    escaped = text.replace("\\", "\\\\").replace(mark, "\\" + mark)
    return mark + escaped.replace("\n", "\\n").replace("\t", "\\t") + mark


def signed(text):
    """The sign and the numeral of a number, without the brackets and spaces that `read` allows."""
    text = text.strip()
    while text[0] == "(" and text[-1] == ")":
        text = text[1:-1].strip()
    return (-1, text[1:].lstrip()) if text[0] == "-" else (1, text)


@primitive("String -> Int")
def read(text):
    sign, numeral = signed(text)
    base = 16 if numeral[:2] in ("0x", "0X") else 8 if numeral[:2] in ("0o", "0O") else 10
    number = 0
    for c in numeral[2:] if base != 10 and len(numeral) > 2 else numeral:
        if digit_to_int(c) >= base:
            raise ValueError("not a whole number")
        number = base * number + digit_to_int(c)
    if len(numeral) == 0:
        raise ValueError("not a whole number")
    return sign * number


@primitive("String -> Double", name="read")
def read_double(text):
    sign, numeral = signed(text)
    is_decimal = re.fullmatch(r"[0-9]+(\.[0-9]+)?([eE][-+]?[0-9]+)?", numeral)
    return sign * float(numeral) if is_decimal else float(read(text))
