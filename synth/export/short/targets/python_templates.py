"""Each operation in Python, with only the standard library. Numbers are Decimals."""

import ast
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from synth.export.short.patterns import has_cases
from synth.export.short.targets import DATE_CODE, Templates, chained
from synth.export.short.tree import is_a, nodes

IMPORTS = {
    **dict.fromkeys(["base64", "html", "ipaddress", "json", "math", "statistics"], ""),
    "re": "",
    "unicodedata": "",
    "monthrange": "calendar",
    "UTC": "datetime",
    "datetime": "datetime",
    "timedelta": "datetime",
    "ROUND_HALF_UP": "decimal",
    "Context": "decimal",
    "Decimal": "decimal",
    **dict.fromkeys(["quote", "quote_plus", "unquote", "unquote_plus", "urlsplit"], "urllib.parse"),
    "ZoneInfo": "zoneinfo",
}
"""The module that each name comes from, unless it is a module."""
HELPERS = {
    "add_months": """
def add_months(date, months):
    year, month = divmod(date.year * 12 + date.month - 1 + months, 12)
    return date.replace(year, month + 1, min(date.day, monthrange(year, month + 1)[1]))
""",
    "drop_accents": """
def drop_accents(text):
    parts = unicodedata.normalize('NFD', text)
    return unicodedata.normalize('NFC', ''.join(c for c in parts if not unicodedata.combining(c)))
""",
}
_ALL_DECIMALS = 15
_PARTS = {
    **{name: f"{{1}}.{name}" for name in ("year", "month", "day", "hour", "minute", "second")},
    "weekday": "{1}.isoweekday()",
    "yearday": "{1}.timetuple().tm_yday",
    "week": "{1}.isocalendar().week",
}


_RADIXES = {2: "b", 8: "o", 16: "x"}
_URL_PARTS = {
    "host": "urlsplit({1}).hostname.lower()",
    **{part: f"urlsplit({{1}}).{part}" for part in ("query", "fragment")},
}
_IP_PARTS = {
    "address": "ip",
    "exploded": "ip.exploded",
    "hex": "packed.hex()",
    "network": "network.network_address",
    "broadcast": "network.broadcast_address",
    "netmask": "netmask",
    "prefix": "network.prefixlen",
    "size": "network.num_addresses",
}
_ENCODERS = {
    "percent": "quote({1}, safe='')",
    "form": "quote_plus({1})",
    "html": "html.escape({1})",
    "xml": "html.escape({1}, quote=False)",
    "json": "json.dumps({1})[1:-1]",
    "base64": "base64.b64encode({1}.encode()).decode()",
    "hex": "{1}.encode().hex()",
}
_DECODERS = {
    **dict.fromkeys(["percent", "url"], "unquote({1}, errors='strict')"),
    "form": "unquote_plus({1}, errors='strict')",
    **dict.fromkeys(["html", "xml"], "html.unescape({1})"),
    "base64": "base64.b64decode({1}, validate=True).decode()",
    "hex": "bytes.fromhex({1}).decode()",
}


def _json_value(path: tuple[str | int, ...], text: Any) -> Any:
    keys = "".join(f"[{{{at + 1}}}]" for at in range(len(path)))
    return "json.loads({0}, parse_int=str, parse_float=str)" + keys, text, *path


def _regex(text: str) -> Callable[..., str | None]:
    return lambda pattern, *_: None if has_cases(pattern) else text


def _strftime(layout: str, _: Any) -> str | None:
    """Windows lacks the codes without padding."""
    return None if "%-" in {code[:2] for code in DATE_CODE.findall(layout)} else "format({1}, {0})"


def _duration(seconds: Any) -> str:
    if isinstance(seconds, Fraction):
        return f"timedelta(seconds={float(seconds)})"
    if not isinstance(seconds, int):
        return "timedelta(seconds=float({0}))"
    units = {"days": 86400, "hours": 3600, "minutes": 60, "seconds": 1}
    unit = next(name for name, size in units.items() if seconds % size == 0)
    return f"timedelta({unit}={seconds // units[unit]})"


def _round(number: Any, places: int) -> str:
    """Only a quotient has more decimals than a pattern that shows them all."""
    if places >= _ALL_DECIMALS and not any(
        is_a(each, "/", "real", "statistic") for each in nodes(number)
    ):
        return "{0}"
    return f"{{0}}.quantize(Decimal('{10.0**-places:.{places}f}'), ROUND_HALF_UP)"


def _whole(number: Any) -> Any:
    if is_a(number, "round_down", "round_up"):
        return "math.floor({0})" if is_a(
            number, "round_down"
        ) else "math.ceil({0})", *number.arguments
    return "int({0})"


def _edge(side: str) -> Callable[..., str | None]:
    def entry(pattern: str, index: int, _: Any) -> str | None:
        found = "list(re.finditer({0}, {2}))[{1}]" if index else "re.search({0}, {2})"
        return None if has_cases(pattern) else f"{found}.{side}()"

    return entry


TEMPLATES: Templates = {
    **{name: f"{{0}} {name} {{1}}" for name in ("+", "-", "/", "<", "<=", "==")},
    **{name: f"{{0}}.{name}()" for name in ("upper", "lower", "strip", "capitalize", "title")},
    **dict.fromkeys(["length", "length[]"], "len({0})"),
    **dict.fromkeys(["reverse", "reverse[]"], "{0}[::-1]"),
    **dict.fromkeys(["guard", "iF", "each", "select"], "printed as statements"),
    "not": "not {0}",
    "concatenate": chained(" + "),
    "show": "str({0})",
    "slice_to": "{1}[:{0}]",
    "slice_to[]": "{1}[:{0}]",
    "slice_from": "{1}[{0}:]",
    "slice_from[]": "{1}[{0}:]",
    "item": "{1}[{0}]",
    "words": "{0}.split()",
    "splitOn": "{1}.split({0})",
    "join": "{0}.join({1})",
    "characters": "list({0})",
    "sort[]": "sorted({0})",
    "nub[]": "list(dict.fromkeys({0}))",
    "sum": "sum({0}, Decimal(0))",
    "maximum[]": "max({0})",
    "minimum[]": "min({0})",
    "replace": "{2}.replace({0}, {1})",
    "replaceFirst": "{2}.replace({0}, {1}, 1)",
    "occurrences": "{1}.count({0})",
    "indexOf": "{1}.index({0})",
    "last_index": "{1}.rindex({0})",
    "before": "{1}.partition({0})[0]",
    "after": "{1}.partition({0})[2]",
    "beforeLast": "{1}.rpartition({0})[0]",
    "afterLast": "{1}.rpartition({0})[2]",
    "isInfixOf": "{0} in {1}",
    "isPrefixOf": "{1}.startswith({0})",
    "isSuffixOf": "{1}.endswith({0})",
    "trimStart": "{1}.lstrip({0})",
    "trimEnd": "{1}.rstrip({0})",
    "strip_left": "{0}.lstrip()",
    "strip_right": "{0}.rstrip()",
    "padLeft": "{2}.rjust({0}, {1})",
    "padRight": "{2}.ljust({0}, {1})",
    "dropAccents": "drop_accents({0})",
    "translate": "{2}.translate(str.maketrans({0}, {1}))",
    "choose": lambda pairs, key: ("{0}[{1}]", dict(pairs), key),
    "choose_or": lambda pairs, default, key: ("{0}.get({2}, {1})", dict(pairs), default, key),
    "is_ascii": "{0}.isascii()",
    "search": _regex("re.search({0}, {1})"),
    "avoids": _regex("not re.search({0}, {1})"),
    "fits": _regex("re.fullmatch({0}, {1})"),
    "find_all": _regex("re.findall({0}, {1})"),
    "split_at": _regex("re.split({0}, {1})"),
    "substitute": _regex("re.sub({0}, {1}, {2})"),
    "token_start": _edge("start"),
    "token_end": _edge("end"),
    "capitalize_each": "re.sub({0}, lambda word: word[0].capitalize(), {1})",
    "matched": "{1}[{0}]",
    "all_matched": "' '.join({0}.groups())",
    "number": "Decimal({0})",
    "fromIntegral": "Decimal({0})",
    "whole": _whole,
    "multiply": "{0} * {1}",
    "div": "{0} // {1}",
    "mod": "{0} % {1}",
    "abs": "abs({0})",
    "negate": "-{0}",
    "round_down": "Decimal(math.floor({0}))",
    "round_up": "Decimal(math.ceil({0}))",
    "round_to": _round,
    "roundSignificant": "Context({0}, ROUND_HALF_UP).plus({1})",
    "fixed": lambda number, places, grouped: (
        "format({0}, {1})",
        number,
        f"z{',' * grouped}.{places}f",
    ),
    "trimmed": lambda number, _, grouped: (
        "format({0}.normalize(), {1})",
        number,
        "z,f" if grouped else "zf",
    ),
    "real": lambda name, _: f"Decimal(math.{'log' if name == 'ln' else name}({{1}}))",
    "statistic": lambda name, _: f"statistics.{name}({{1}})",
    "to_radix": lambda base, count: (
        base in _RADIXES and ("format({0}, {1})", count, _RADIXES[base])
    ),
    "from_radix": "int({1}, {0})",
    "json_value": _json_value,
    "is_string": "isinstance({0}, str)",
    "url_part": lambda part, _: part in _URL_PARTS and _URL_PARTS[part],
    "ip_part": lambda part, _: (
        part in _IP_PARTS and f"str(ipaddress.ip_interface({{1}}).{_IP_PARTS[part]})"
    ),
    "encoded": lambda scheme, _: _ENCODERS.get(scheme),
    "decoded": lambda scheme, _: _DECODERS.get(scheme),
    "strptime": "datetime.strptime({1}, {0})",
    "strftime": _strftime,
    "part": lambda name, _: _PARTS[name],
    "first_of_month": "datetime({0}, {1}, 1)",
    "in_century": "{1}.replace(year={0} + ({1}.year - {0}) % 100)",
    "to_zone": "{1}.replace(tzinfo=UTC).astimezone(ZoneInfo({0})).replace(tzinfo=None)",
    "from_zone": "{1}.replace(tzinfo=ZoneInfo({0})).astimezone(UTC).replace(tzinfo=None)",
    "showZone": lambda code, *_: (
        code in ("%Z", "%z") and "format({2}.replace(tzinfo=UTC).astimezone(ZoneInfo({1})), {0})"
    ),
    "add_seconds": lambda seconds, _: "{1} + " + _duration(seconds),
    "addMonths": "add_months({1}, {0})",
    "floor_time": lambda seconds, _: "{1} - ({1} - datetime.min) % " + _duration(seconds),
    "from_unix": "datetime(1970, 1, 1) + timedelta(seconds=float({0}))",
    "to_unix": "Decimal(str(({0} - datetime(1970, 1, 1)).total_seconds()))",
}


def preamble(code: str) -> str:
    """The imports and helpers that the code needs."""
    helpers = [source for name, source in HELPERS.items() if name in names_in(code)]
    used = names_in("\n".join([*helpers, code]))
    modules: dict[str, list[str]] = {}
    for name in filter(used.__contains__, IMPORTS):
        modules.setdefault(IMPORTS[name], []).append(name)
    lines = [f"import {name}" for name in sorted(modules.pop("", []))]
    lines += [f"from {module} import {', '.join(names)}" for module, names in modules.items()]
    return "\n\n\n".join(filter(None, ["\n".join(lines), *map(str.strip, helpers)]))


def names_in(code: str) -> set[str]:
    return {node.id for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Name)}


def defined(source: str, name: str) -> Callable[..., Any]:
    """Runs a module that this package wrote, in which users' text stands only in literals."""
    namespace: dict[str, Any] = {}
    exec(source, namespace)
    function: Callable[..., Any] = namespace[name]
    return function


def function(operation: str) -> Callable[..., Any]:
    """What the operation's template computes."""
    functions: dict[str, Callable[..., Any]] = {}

    def apply(*arguments: Any) -> Any:
        entry = TEMPLATES[operation]
        found = entry(*arguments) if callable(entry) else entry
        text, *values = found if isinstance(found, tuple) else (found, *arguments)
        if text not in functions:
            code = f"def f(*_): return {text.format(*[f'_[{at}]' for at in range(len(values))])}"
            functions[text] = defined(f"{preamble(code)}\n{code}", "f")
        return functions[text](*values)

    return apply
