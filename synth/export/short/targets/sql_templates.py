"""Each operation in DuckDB, PostgreSQL and Spark. An operation that fails gives NULL.

Names in lower case are the engine's own functions, which sqlglot must not translate.
"""

import re
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any

from synth.export.short import patterns
from synth.export.short.patterns import ALPHANUMERIC, BOUNDARY, LETTER, LOWER, UPPER
from synth.export.short.targets import Templates, chained, date_layout, numeral
from synth.export.short.tree import Node, Tree, is_a, nodes

_UNICODE_CLASSES = {
    LETTER: r"\pL",
    ALPHANUMERIC: r"\pL\pN",
    UPPER: r"\p{Lu}",
    LOWER: r"\p{Ll}",
    BOUNDARY: r"\b",
    r"\w": r"\pL\pN_",
    r"\s": r"\s\pZ",
}
_POSIX_CLASSES = {
    LETTER: "[:alpha:]",
    ALPHANUMERIC: "[:alnum:]",
    UPPER: UPPER,
    LOWER: LOWER,
    BOUNDARY: r"\y",
    r"\w": r"\w",
    r"\s": r"\s\u00a0\u202f",
}
_CODES = "%Y %y %m %-m %d %-d %B %b %A %a %H %-H %I %-I %M %S %p %j %f"
_DUCKDB_CODES = {code: code for code in [*_CODES.split(), "%G", "%V"]}
_POSTGRES = "YYYY YY MM FMMM DD FMDD FMMonth Mon FMDay Dy HH24 FMHH24 HH12 FMHH12 MI SS AM DDD US"
_POSTGRES_CODES = dict(zip(_DUCKDB_CODES, [*_POSTGRES.split(), "IYYY", "IW"], strict=True))
_SPARK = "yyyy yy MM M dd d MMMM MMM EEEE EEE HH H hh h mm ss a DDD SSSSSS"
_SPARK_CODES = dict(zip(_CODES.split(), _SPARK.split(), strict=True))
_DECIMAL = "DECIMAL(30, 15)"
_SIGNIFICANT = "{0} - 1 - CAST(floor(log10(coalesce(nullif(abs({1}), 0), 1))) AS INT)"
_UNNESTED = "UNNEST({0}) WITH ORDINALITY AS items(item, place)"
_CHAIN = "printed by `sql.py`"


def _regexes(classes: Mapping[str, str], group: str, **texts: str) -> dict[str, Callable[..., Any]]:
    """Entries whose first argument is a pattern. `group` is how a replacement refers to one."""

    def entry(operation: str, text: str) -> Callable[..., Any]:
        def apply(pattern: str, *others: Tree) -> Any:
            groups, spelling = patterns.compiled(pattern).groups, patterns.spelled(pattern, classes)
            if spelling is None:
                return None
            if operation == "captures":
                others = (" ".join(f"{group}{at + 1}" for at in range(groups)), *others)
            elif operation == "substitute":
                others = (re.sub(r"\\(.)|\$", replacement, others[0]), others[1])
            elif operation == "find_all":
                others = (*others, groups)
            is_whole = operation in ("fits", "capture", "captures")
            return text, f"^{spelling}$" if is_whole else spelling, *others

        return apply

    def replacement(found: re.Match[str]) -> str:
        if found[0] == "$":
            return r"\$" if group == "$" else "$"
        return group + found[1] if found[1].isdigit() else found[0]

    texts["fits"], texts["captures"] = texts["search"], texts["substitute"]
    return {operation: entry(operation, text) for operation, text in texts.items()}


def _strips(space: str, text: str) -> dict[str, Callable[..., Any]]:
    ends = {"strip": "^{0}+|{0}+$", "strip_left": "^{0}+", "strip_right": "{0}+$"}
    return {
        operation: lambda cell, pattern=pattern: (text, cell, pattern.format(f"[{space}]"))
        for operation, pattern in ends.items()
    }


def _dates(text: str, codes: Mapping[str, str], quote: Callable[[str], str]) -> Callable[..., Any]:
    def entry(layout: str, argument: Tree) -> Any:
        spelling = date_layout(layout, codes, quote)
        return spelling and (text, spelling, argument)

    return entry


def _quoted(mark: str) -> Callable[[str], str]:
    """For the text between a layout's codes."""
    return lambda text: text if re.fullmatch("[-/.,: ]*", text) else mark + text + mark


def _by_sign(forward: str, backward: str) -> Callable[..., Any]:
    """The entry of a slice or an index, which counts from the end if it is a negative constant."""

    def entry(index: Tree, items: Tree) -> Any:
        if not isinstance(index, int):
            is_wide = any(is_a(each, "whole", "div", "from_radix") for each in nodes(index))
            return forward.replace("{0}", "CAST({0} AS INT)") if is_wide else forward
        if index < 0:
            return backward, -index, items
        return (
            (forward.replace("{0} + 1", "{0}"), index + 1, items)
            if "{0} + 1" in forward
            else forward
        )

    return entry


def _snapped(printf: str, text: str) -> str:
    """Computed in floating point, and kept to the 15 digits that are sure."""
    return f"CAST({printf}('%.15g', {text}) AS {_DECIMAL})"


def _quotient(text: str) -> Callable[..., str]:
    """A constant divisor is not zero."""
    plain = text.replace("nullif({1}, 0)", "{1}")
    return lambda _, divisor: text if isinstance(divisor, Node) else plain


def _decimals(text: str, number: Tree, places: int) -> tuple[str, Tree]:
    """`text` has @ for the digits. DuckDB's cast rounds as ROUND does, so it needs none inside."""
    is_rounded = is_a(number, "round_to") and number.arguments[1] == places
    cast = f"CAST(CAST({{0}} AS DECIMAL(38, {places})) AS TEXT)"
    return text.replace("@", cast), number.arguments[0] if is_rounded else number


def _product(printf: str) -> Callable[..., str]:
    """A product of two wide decimals overflows in DuckDB, and loses digits in Spark."""

    def entry(*factors: Tree) -> str:
        short = any(isinstance(x, int | Fraction) and len(numeral(x)) < 7 for x in factors)
        return "{0} * {1}" if short else _snapped(printf, "CAST({0} AS DOUBLE) * {1}")

    return entry


def _parts(**others: str) -> Callable[..., str]:
    names = {
        name: f"{name}({{1}})" for name in ("year", "month", "day", "hour", "minute", "second")
    }
    return lambda name, _: (names | others)[name]


def _each(text: str) -> Callable[..., str | None]:
    """The item's name would hide the item of an outer list."""

    def entry(item: Tree, body: Tree, _: Tree) -> str | None:
        leaves = {each for each in nodes(body) if is_a(each, "variable")}
        return text if leaves <= {item} else None

    return entry


def _array(source: str, query: str) -> str:
    """PostgreSQL would make an empty array of NULL."""
    return f"CASE WHEN {source} IS NOT NULL THEN ARRAY(SELECT {query}) END"


def _selected(value: str, items: str, order: str) -> str:
    return _array(items, f"{value} FROM {_UNNESTED.format(items)} ORDER BY {order}")


def _extreme(function: str) -> Callable[..., str | None]:
    """Of numbers only: text would be ordered by the database's collation."""
    text = f"(SELECT {function}(item) FROM {_UNNESTED})"
    return lambda items: (
        text if any(is_a(x, "readNumbers", "number") for x in nodes(items)) else None
    )


def _in_century(first: int, _: Tree) -> str:
    """Each engine reads two digits as a year from 1969 to 2099."""
    late = f"WHEN {{1}} >= '{first + 100}-01-01' THEN {{1}} - INTERVAL '100' YEAR"
    early = f"WHEN {{1}} < '{first}-01-01' THEN {{1}} + INTERVAL '100' YEAR" * (first > 1969)
    return f"CASE {late} {early} ELSE {{1}} END"


def _real(snapped: Callable[[str], str]) -> Callable[..., str]:
    def entry(name: str, _: Tree) -> str:
        number = "CAST({1} AS DOUBLE)"
        return snapped(f"ln({number}) / ln(2)" if name == "log2" else f"{name}({number})")

    return entry


def _json_path(text: str) -> Callable[..., Any]:
    """`text` takes a path such as $.a[0], in which only plain names are safe."""

    def entry(path: tuple[str | int, ...], cell: Tree) -> Any:
        steps = [f"[{each}]" if isinstance(each, int) else f".{each}" for each in path]
        is_plain = all(re.fullmatch(r"\.\w+|\[\d+\]", each, re.ASCII) for each in steps)
        return is_plain and (text, "$" + "".join(steps), cell)

    return entry


def _json_keys(path: tuple[str | int, ...], cell: Tree) -> Any:
    keys = "".join(f", {{{at + 1}}}" for at in range(len(path)))
    return path and (f"json_extract_path_text(CAST({{0}} AS JSON){keys})", cell, *map(str, path))


def _by_first(templates: Mapping[Any, str]) -> Callable[..., str | None]:
    """The entry of an operation whose first argument chooses the template."""
    return lambda first, *_: templates.get(first)


def _grouping(places: int, digit: str = "0") -> str:
    return "FM999,999,999,999,999,990" + ("." + digit * places if places else "")


_ZONES = {
    "to_zone": "timezone({0}, timezone('UTC', {1}))",
    "from_zone": "timezone('UTC', timezone({0}, {1}))",
}
_COMMON: Templates = {
    **{name: f"{{0}} {name} {{1}}" for name in ("+", "-", "<", "<=")},
    **{name: f"{name}({{0}})" for name in ("upper", "lower", "length", "reverse", "abs")},
    **dict.fromkeys(["guard", "iF", "choose", "choose_or"], _CHAIN),
    "==": "{0} = {1}",
    "not": "NOT {0}",
    "negate": "-{0}",
    "concatenate": chained(" || "),
    "show": lambda number: (
        "CAST(CAST({0} AS BIGINT) AS TEXT)"
        if any(is_a(each, "multiply") for each in nodes(number))
        else "CAST({0} AS TEXT)"
    ),
    "slice_to": _by_sign("left({1}, {0})", "left({1}, -{0})"),
    "slice_from": _by_sign("substr({1}, {0} + 1)", "right({1}, {0})"),
    "replace": "replace({2}, {0}, {1})",
    "translate": "translate({2}, {0}, {1})",
    "indexOf": "nullif(strpos({1}, {0}), 0) - 1",
    "isInfixOf": "strpos({1}, {0}) > 0",
    "isPrefixOf": "starts_with({1}, {0})",
    "trimStart": "ltrim({1}, {0})",
    "trimEnd": "rtrim({1}, {0})",
    "padLeft": "lpad({2}, CAST(greatest({0}, length({2})) AS INT), {1})",
    "padRight": "rpad({2}, CAST(greatest({0}, length({2})) AS INT), {1})",
    "join": "array_to_string({1}, {0})",
    "number": f"TRY_CAST({{0}} AS {_DECIMAL})",
    "fromIntegral": f"CAST({{0}} AS {_DECIMAL})",
    "whole": "CAST({0} AS BIGINT)",
    "div": _quotient("CAST(floor({0} * 1.0 / nullif({1}, 0)) AS BIGINT)"),
    "mod": "({0} % {1} + {1}) % {1}",
    "round_down": "floor({0})",
    "round_up": "ceil({0})",
    "round_to": "round({0}, {1})",
    "in_century": _in_century,
    "first_of_month": "make_timestamp(CAST({0} AS INT), CAST({1} AS INT), 1, 0, 0, 0)",
}

_DUCKDB: Templates = {
    **_COMMON,
    **_strips(_UNICODE_CLASSES[r"\s"], "regexp_replace({0}, {1}, '', 'g')"),
    **_regexes(
        _UNICODE_CLASSES,
        "\\",
        search="regexp_matches({1}, {0})",
        capture="regexp_extract({2}, {0}, {1})",
        find_all="regexp_extract_all({1}, {0}, {2})",
        split_at="regexp_split_to_array({1}, {0})",
        substitute="regexp_replace({2}, {0}, {1}, 'g')",
    ),
    "dropAccents": "strip_accents({0})",
    "splitOn": "string_split({1}, {0})",
    "length[]": "len({0})",
    "item": _by_sign("list_extract({1}, {0} + 1)", "list_extract({1}, -{0})"),
    "slice_to[]": _by_sign("list_slice({1}, 1, {0})", "list_slice({1}, 1, -{0} - 1)"),
    "reverse[]": "list_reverse({0})",
    "sort[]": "list_sort({0})",
    "nub[]": "list_filter({0}, LAMBDA item, place: list_position({0}, item) = place)",
    "slice_from[]": _by_sign("list_slice({1}, {0} + 1, -1)", "list_slice({1}, -{0}, -1)"),
    "sum": "coalesce(list_sum({0}), 0 * len({0}))",
    "maximum[]": "list_max({0})",
    "minimum[]": "list_min({0})",
    "each": _each("list_transform({2}, LAMBDA item: {1})"),
    "select": _each("list_filter({2}, LAMBDA item: {1})"),
    "real": _real(lambda text: _snapped("printf", text)),
    "to_radix": "lower(to_base({1}, {0}))",
    "from_radix": _by_first(
        {2: "TRY_CAST('0b' || {1} AS BIGINT)", 16: "TRY_CAST('0x' || {1} AS BIGINT)"}
    ),
    "json_text": _json_path("try(json_extract_string({1}, {0}))"),
    "encoded": _by_first(
        {"percent": "url_encode({1})", "base64": "to_base64(encode({1}))", "hex": "lower(hex({1}))"}
    ),
    "decoded": _by_first(
        {
            "percent": "try(url_decode({1}))",
            "form": "try(url_decode(replace({1}, '+', ' ')))",
            "base64": "try(decode(from_base64({1})))",
            "hex": "try(decode(unhex({1})))",
        }
    ),
    **_ZONES,
    "complete": "list_count({0}) = len({0})",
    "multiply": _product("printf"),
    "/": _quotient(_snapped("printf", "{0} / nullif({1}, 0)")),
    "roundSignificant": _snapped("printf", f"round(CAST({{1}} AS DOUBLE), {_SIGNIFICANT})"),
    "fixed": lambda number, places, grouped: (
        f"printf('%,.{places}f', CAST({{0}} AS DOUBLE))"
        if grouped
        else _decimals("@", number, places)
    ),
    "trimmed": lambda number, places, grouped: (
        "regexp_replace(printf('%,.15g', CAST({0} AS DOUBLE)), '^-0$', '0')"
        if grouped
        else _decimals("rtrim(rtrim(@, '0'), '.')", number, places)
    ),
    "to_timestamp": "try_strptime({1}, {0})",
    "strftime": _dates("strftime({1}, {0})", _DUCKDB_CODES, str),
    "part": _parts(weekday="isodow({1})", yearday="dayofyear({1})", week="week({1})"),
    "add_seconds": "{1} + to_seconds({0})",
    "addMonths": "{1} + to_months({0})",
    "floor_time": "time_bucket(to_seconds({0}), {1}, TIMESTAMP '0001-01-01')",
    "from_unix": "make_timestamp(CAST({0} * 1000000 AS BIGINT))",
    "to_unix": f"CAST(epoch_us({{0}}) * 0.000001 AS {_DECIMAL})",
}

_POSTGRES_PARTS = {"weekday": "ISODOW", "yearday": "DOY"}
_POSTGRESQL: Templates = {
    **_COMMON,
    **_strips(_POSIX_CLASSES[r"\s"], "regexp_replace({0}, {1}, '', 'g')"),
    **_regexes(
        _POSIX_CLASSES,
        "\\",
        search="{1} ~ {0}",
        capture="(regexp_match({2}, {0}))[{1}]",
        find_all=_array("{1}", "(regexp_matches({1}, {0}, 'g'))[1]"),
        split_at="regexp_split_to_array({1}, {0})",
        substitute="regexp_replace({2}, {0}, {1}, 'g')",
    ),
    "dropAccents": r"normalize(regexp_replace(normalize({0}, NFD), '[\u0300-\u036f]', '', 'g'))",
    "length[]": "cardinality({0})",
    "item": _by_sign("({1})[{0} + 1]", "({1})[cardinality({1}) + 1 - {0}]"),
    "slice_to[]": _by_sign("({1})[1:{0}]", "({1})[1:cardinality({1}) - {0}]"),
    "reverse[]": _selected("item", "{0}", "place DESC"),
    "sort[]": _selected("item", "{0}", 'item COLLATE "C"'),
    "nub[]": _array("{0}", f"item FROM {_UNNESTED} GROUP BY item ORDER BY min(place)"),
    "slice_from[]": _by_sign("({1})[{0} + 1:]", "({1})[cardinality({1}) + 1 - {0}:]"),
    "sum": f"(SELECT coalesce(sum(item), 0 * cardinality({{0}})) FROM {_UNNESTED})",
    "maximum[]": _extreme("max"),
    "minimum[]": _extreme("min"),
    "roundSignificant": f"round({{1}}, {_SIGNIFICANT})",
    "each": _each(_selected("{1}", "{2}", "place")),
    "select": _each(
        _array("{2}", f"item FROM {_UNNESTED.format('{2}')} WHERE {{1}} ORDER BY place")
    ),
    "real": _real(lambda text: f"CAST({text} AS DECIMAL)"),
    "roman": "to_char({0}, 'FMRN')",
    "to_radix": _by_first(
        {
            2: "substring(CAST(CAST(CAST({1} AS BIGINT) AS BIT(64)) AS TEXT), '1.*|0$')",
            16: "to_hex(CAST({1} AS BIGINT))",
        }
    ),
    "from_radix": _by_first(
        {
            2: "CAST(CAST(lpad({1}, 64, '0') AS BIT(64)) AS BIGINT)",
            16: "CAST(CAST('x' || lpad({1}, 16, '0') AS BIT(64)) AS BIGINT)",
        }
    ),
    "json_text": _json_keys,
    "encoded": _by_first(
        {
            "base64": "replace(encode(convert_to({1}, 'UTF8'), 'base64'), chr(10), '')",
            "hex": "encode(convert_to({1}, 'UTF8'), 'hex')",
        }
    ),
    "decoded": _by_first(
        dict.fromkeys(["base64", "hex"], "convert_from(decode({1}, {0}), 'UTF8')")
    ),
    **_ZONES,
    "complete": "array_position({0}, NULL) IS NULL",
    "number": "CAST({0} AS DECIMAL)",
    "fromIntegral": "CAST({0} AS DECIMAL)",
    "multiply": "{0} * {1}",
    "/": _quotient("CAST({0} AS DECIMAL(60, 24)) / nullif({1}, 0)"),
    "fixed": lambda number, places, grouped: (
        ("to_char({0}, {1})", number, _grouping(places)) if grouped else "CAST({0} AS TEXT)"
    ),
    "trimmed": lambda number, places, grouped: (
        ("rtrim(to_char({0}, {1}), '.')", number, _grouping(places, "9"))
        if grouped
        else "CAST(trim_scale({0}) AS TEXT)"
    ),
    "timestamp_in_range": _dates(
        "CAST(to_timestamp({1}, {0}) AS TIMESTAMP)", _POSTGRES_CODES, _quoted('"')
    ),
    "strftime": _dates("to_char({1}, {0})", _POSTGRES_CODES, _quoted('"')),
    "part": lambda name, _: (
        f"CAST(floor(EXTRACT({_POSTGRES_PARTS.get(name, name.upper())} FROM {{1}})) AS INT)"
    ),
    "add_seconds": "{1} + {0} * INTERVAL '1 second'",
    "addMonths": "{1} + {0} * INTERVAL '1 month'",
    "floor_time": "date_bin({0} * INTERVAL '1 second', {1}, TIMESTAMP '0001-01-01')",
    "from_unix": "TIMESTAMP '1970-01-01' + {0} * INTERVAL '1 second'",
    "to_unix": "EXTRACT(EPOCH FROM {0})",
}

_SPARK_READING = _SPARK_CODES | {"%m": "M", "%d": "d", "%H": "H", "%I": "h", "%M": "m", "%S": "s"}
_SPARK_SQL: Templates = {
    **_COMMON,
    **_strips(_UNICODE_CLASSES[r"\s"], "regexp_replace({0}, {1}, '')"),
    **_regexes(
        _UNICODE_CLASSES,
        "$",
        search="regexp_like({1}, {0})",
        capture="regexp_extract({2}, {0}, {1})",
        find_all="regexp_extract_all({1}, {0}, {2})",
        split_at="split({1}, {0})",
        substitute="regexp_replace({2}, {0}, {1})",
    ),
    "slice_to": _by_sign("left({1}, {0})", "left({1}, length({1}) - {0})"),
    "indexOf": "nullif(instr({1}, {0}), 0) - 1",
    "isInfixOf": "contains({1}, {0})",
    "isPrefixOf": "startswith({1}, {0})",
    "trimStart": "ltrim({0}, {1})",
    "trimEnd": "rtrim({0}, {1})",
    "length[]": "array_size({0})",
    "item": _by_sign("try_element_at({1}, {0} + 1)", "try_element_at({1}, -{0})"),
    "slice_to[]": _by_sign("slice({1}, 1, {0})", "slice({1}, 1, greatest(size({1}) - {0}, 0))"),
    "reverse[]": "reverse({0})",
    "sort[]": "array_sort({0})",
    "nub[]": "array_distinct({0})",
    "sum": f"aggregate({{0}}, CAST(0 AS {_DECIMAL}), (a, b) -> CAST(a + b AS {_DECIMAL}))",
    "roundSignificant": lambda digits, _: (
        isinstance(digits, int)
        and f"CAST(format_string('%.{digits}g', CAST({{1}} AS DOUBLE)) AS {_DECIMAL})"
    ),
    "slice_from[]": lambda count, _: (
        isinstance(count, int) and count >= 0 and "slice({1}, {0} + 1, size({1}))"
    ),
    "maximum[]": "array_max({0})",
    "minimum[]": "array_min({0})",
    "join": "array_join({1}, {0})",
    "each": _each("transform({2}, item -> {1})"),
    "select": _each("filter({2}, item -> {1})"),
    "real": _real(lambda text: _snapped("format_string", text)),
    "to_radix": "lower(conv({1}, 10, {0}))",
    "from_radix": "CAST(conv({1}, {0}, 10) AS BIGINT)",
    "json_text": _json_path("get_json_object({1}, {0})"),
    "encoded": _by_first(
        {"base64": r"regexp_replace(base64({1}), '\\s', '')", "hex": "lower(hex({1}))"}
    ),
    "decoded": _by_first(
        {
            "form": "try_url_decode({1})",
            "percent": "try_url_decode(replace({1}, '+', '%2B'))",
            **dict.fromkeys(["base64", "hex"], "CAST(try_to_binary({1}, {0}) AS STRING)"),
        }
    ),
    "to_zone": "from_utc_timestamp({1}, {0})",
    "from_zone": "to_utc_timestamp({1}, {0})",
    "complete": "array_size(array_compact({0})) = array_size({0})",
    "multiply": _product("format_string"),
    "/": _quotient(_snapped("format_string", "CAST({0} AS DOUBLE) / nullif({1}, 0)")),
    "fixed": lambda number, places, grouped: (
        "format_number({0}, {1})",
        number,
        "#,##" * grouped + "0" + "." * bool(places) + "0" * places,
    ),
    "trimmed": lambda number, places, grouped: (
        "format_number({0}, {1})",
        number,
        "#,##" * grouped + "0." + "#" * places,
    ),
    "to_timestamp": lambda layout, text: _dates(
        "try_to_timestamp({1}, {0})",
        _SPARK_CODES if re.search("%[YymdHIMS]%[YymdHIMS]", layout) else _SPARK_READING,
        _quoted("'"),
    )(layout, text),
    "strftime": _dates("date_format({1}, {0})", _SPARK_CODES, _quoted("'")),
    "part": _parts(weekday="weekday({1}) + 1", yearday="dayofyear({1})", week="weekofyear({1})"),
    "add_seconds": "{1} + make_dt_interval(0, 0, 0, {0})",
    "addMonths": "{1} + make_ym_interval(0, {0})",
    "from_unix": "timestamp_micros(CAST(round({0} * 1000000) AS BIGINT))",
    "to_unix": f"CAST(unix_micros({{0}}) * 0.000001 AS {_DECIMAL})",
}

TEMPLATES = {"duckdb": _DUCKDB, "postgres": _POSTGRESQL, "spark": _SPARK_SQL}
