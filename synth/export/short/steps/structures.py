"""The parts of JSON, URLs, paths and IP addresses, and escaped text."""

import re
import string
from collections.abc import Iterator
from functools import reduce

from primitives.cells.escapes import decode_as, encode_as
from primitives.values import FAIL
from synth.export.short.meaning import Rows
from synth.export.short.patterns import escape
from synth.export.short.steps.common import (
    Steps,
    at_most,
    avoiding,
    constant,
    equal,
    guarded,
    length,
    less,
    minus,
    plus,
    replaced,
    seen,
)
from synth.export.short.steps.forms import MOST_FORMS, by_pattern
from synth.export.short.tree import Tree, concatenation, op
from synth.lang.convert import total

_MOST_ESCAPES = 30
_PERCENT = r"%[0-7][\dA-Fa-f]|%[C-Fc-f][\dA-Fa-f](?:%[89ABab][\dA-Fa-f])+"
_ESCAPES = {
    **dict.fromkeys(["percent", "url", "form"], ("%", _PERCENT)),
    **dict.fromkeys(["html", "xml"], ("&", r"&#?\w+;")),
}
"""The character that starts an escape, and the pattern of one."""


def _json_field(rows: Rows, pointer: str, text: Tree) -> Iterator[Tree]:
    names = [each.replace("~1", "/").replace("~0", "~") for each in pointer.split("/")[1:]]
    path = tuple(int(name) if re.fullmatch(r"-?\d+", name) else name for name in names)
    value = op.json_value(path, text)
    yield op.guard(op.is_string(value), value)
    yield op.json_text(path, text)
    if path and isinstance(path[-1], str):  # by its name alone, if no other has that
        name = f'"{path[-1]}"'
        rest = op.slice_from(plus(op.indexOf(name, text), len(name)), text)
        guards = [equal(op.occurrences(name, text), 1), *avoiding(rows, text, [r"\\"])]
        opening = op.replace(" ", "", rest)
        yield guarded(op.item(1, op.splitOn('"', rest)), *guards, op.isPrefixOf(':"', opening))
        bare = op.slice_from(1, op.before(",", op.replace("}", ",", opening)))
        yield guarded(bare, *guards, op.avoids(r'["\[{]|null', bare))


def _until(marks: str, rows: Rows, text: Tree, whole: Tree) -> Tree:
    """The text before any of the marks. Those that no row's `whole` has are guarded against."""
    present = [mark for mark in marks if any(mark in each for each in seen(rows, whole))]
    cut = op.before(present[0], replaced(text, present[1:], present[0])) if present else text
    return guarded(cut, *avoiding(rows, whole, map(escape, marks)))


def _without_scheme(rows: Rows, url: Tree) -> Tree:
    has_scheme, rest = op.isInfixOf("://", url), op.after("://", url)
    if False not in seen(rows, has_scheme):
        return op.slice_from(plus(op.indexOf("://", url), 3), url)
    return op.iF(has_scheme, rest, url)


def _url_part(rows: Rows, part: str, url: Tree) -> Iterator[Tree]:
    yield op.url_part(part, url)
    rest = _without_scheme(rows, url)
    if part == "host":
        host = op.before("/", replaced(rest, "?#:", "/"))
        yield guarded(op.lower(host), *avoiding(rows, url, ["@", r"\[", " "]))
    elif part == "path":
        path = _until("?#", rows, rest, url)
        yield op.slice_from(op.indexOf("/", concatenation(path, "/")), path)
    elif part == "query":
        yield op.after("?", _until("#", rows, url, url))
    elif part == "fragment":
        yield op.after("#", url)
    elif part == "scheme":
        yield op.lower(op.slice_to(op.indexOf("://", url), url))
    elif part == "port":
        port = op.after(":", op.before("/", replaced(rest, "?#", "/")))
        yield guarded(port, *avoiding(rows, url, ["@", r"\["]))
    else:
        yield from _registered(rows, part, url)


def _registered(rows: Rows, part: str, url: Tree) -> Iterator[Tree]:
    """For the public suffixes that the rows have."""
    host = op.urlPart("host", url)
    suffixes = sorted(seen(rows, op.urlPart("suffix", url)), key=lambda each: (-len(each), each))
    if 0 < len(suffixes) <= 2 * MOST_FORMS:
        suffix = by_pattern([(op.isSuffixOf(f".{each}", host), each) for each in suffixes])
        site = op.field(".", -1, op.slice_to(minus(minus(length(host), 1), length(suffix)), host))
        yield {"suffix": suffix, "site": site, "domain": concatenation(site, ".", suffix)}[part]


def _url_parameter(rows: Rows, name: str, url: Tree) -> Tree:
    query = concatenation("&", op.replace("?", "&", _until("#", rows, url, url)))
    rest = op.slice_from(plus(op.indexOf(f"&{name}=", query), len(name) + 2), query)
    return op.decodeAs("form", op.before("&", rest))


def _path_part(rows: Rows, part: str, path: Tree) -> Tree:
    slashes = [c for c in "/\\" if any(c in each for each in seen(rows, path))] or ["/"]
    name = op.afterLast(slashes[0], replaced(path, slashes[1:], slashes[0]))
    guards = [less(0, length(name)), *avoiding(rows, path, ["/", r"\\"])]
    if part == "folder":
        end = minus(minus(length(path), 1), length(name))
        return guarded(op.slice_to(end, path), *guards, less(0, end))
    cut = op.beforeLast(".", name) if part == "stem" else op.afterLast(".", name)
    has_extension = op.isInfixOf(".", op.slice_from(1, name))
    value = op.iF(has_extension, cut, name if part == "stem" else "")
    return guarded(name if part == "name" else value, *guards)


def _ip_part(_: Rows, part: str, text: Tree) -> Iterator[Tree]:
    """Of version 4."""
    if part == "number":
        octets = [op.read(op.field(".", at + 1, text)) for at in range(4)]
        number = reduce(lambda high, low: plus(op.multiply(high, 256), low), octets)
        guards = [equal(op.occurrences(".", text), 3), *[at_most(x, 255) for x in octets]]
        yield guarded(op.show(number), *guards)
    if part == "address":
        number = op.read(text)
        octets = [op.show(op.mod(op.div(number, 256**at), 256)) for at in (3, 2, 1, 0)]
        dotted = concatenation(*[each for octet in octets for each in (".", octet)][1:])
        yield guarded(dotted, at_most(0, number), less(number, 256**4))
    yield op.ip_part(part, text)


def _decode(rows: Rows, scheme: str, text: Tree) -> Iterator[Tree]:
    """Without a function for it, each escape that the rows have is replaced by itself."""
    yield op.decoded(scheme, text)
    if scheme in _ESCAPES:
        mark, pattern = _ESCAPES[scheme]
        found = {
            x: total(decode_as)(scheme, x) for x in re.findall(pattern, " ".join(seen(rows, text)))
        }
        escapes = sorted(
            (x for x in found if found[x] is not FAIL), key=lambda x: (found[x] == mark, x)
        )
        plain = op.replace("+", " ", text) if scheme == "form" else text
        for each in escapes:
            plain = op.replace(each, found[each], plain)
        others = replaced(text, [*escapes, f"{mark} "], "")
        if len(escapes) <= _MOST_ESCAPES:
            yield op.guard(op.avoids(mark, others), plain)


def _encode(rows: Rows, scheme: str, text: Tree) -> Iterator[Tree]:
    yield op.encoded(scheme, text)
    if scheme in _ESCAPES:
        mark, _ = _ESCAPES[scheme]
        characters = {*string.ascii_letters, *string.digits, *"".join(seen(rows, text))}
        changed = [c for c in characters if encode_as(scheme, c) != c]
        escaped = text
        for each in sorted(changed, key=lambda c: (c != mark, c == " ", c)):
            escaped = op.replace(each, encode_as(scheme, each), escaped)
        if len(changed) <= _MOST_ESCAPES:
            yield op.guard(op.only("".join(sorted(characters)), text), escaped)


STEPS: Steps = {
    "jsonField": constant(1, _json_field),
    "urlPart": constant(1, _url_part),
    "urlParameter": constant(1, _url_parameter),
    "pathPart": constant(1, _path_part),
    "ipPart": constant(1, _ip_part),
    "decodeAs": constant(1, _decode),
    "encodeAs": constant(1, _encode),
}
