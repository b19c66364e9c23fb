"""Cells that hold an encoding or a structure: escapes, JSON, URLs, paths and IP addresses."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from primitives.cells import escapes, structures, tokens
from primitives.text import lower, upper
from primitives.values import FAIL
from synth.solver.witnesses.amounts import amounts
from synth.solver.witnesses.cuts import cuts
from synth.solver.witnesses.family import Sources, family, likeliest
from synth.solver.witnesses.moments import fields
from synth.solver.witnesses.proposal import Proposal, attempt
from synth.solver.witnesses.unlabelled import undefined

_SIGNS = {
    "percent": r"%[0-9A-Fa-f]{2}",
    "form": r"%[0-9A-Fa-f]{2}|\w\+\w",
    "url": r"%[0-9A-F]{2}",
    "html": r"&#?\w+;",
    "xml": r"&[a-z]+;",
    "json": r'\\["\\nrtu]',
    "base64": r"^[\w+/-]{4,}=?=?$",
    "hex": r"^(?:[0-9A-Fa-f]{2} ?){2,}$",
}
"""What encoded text shows."""
_DECODED_ALIKE = ("url", "xml")
_URL = re.compile(r"(?:[\w+.-]*://\S+|[\w-]+(?:\.[\w-]+)*\.[A-Za-z]{2,}(?:[:/?#]\S*)?)")
_MOST_FIELDS, _MOST_ITEMS, _DEEPEST = 200, 8, 8
_READ_FURTHER = 3


@family("encodings", tokens.token)
def encodings(sources: Sources) -> Iterator[Proposal]:
    outputs = sources.outputs
    for text in filter(sources.is_likely, sources.texts):
        sources.spend(2)
        named = [each for each in _fields(text) if each.is_defined]
        # A cut of the decoded text is no better than the same cut of the cell, so it is made anew.
        inner = [*_decoded(text), *named]
        whole = [
            *map(Proposal.parsing, _decoded(text)),
            *named,
            *_parts(text),
            *_encoded(text, outputs),
        ]
        for piece in whole:
            piece.piece_traits = undefined(piece)
        yield from whole
        if inner and not any(list(each.values) == outputs for each in whole):
            chosen = likeliest([each.values for each in inner], outputs, _READ_FURTHER)
            within = sources.of([inner[at] for at in chosen])
            yield from (piece for each in (cuts, amounts, fields) for piece in each.propose(within))


def _decoded(text: Proposal) -> Iterator[Proposal]:
    """A word may pass for base64, but then it seldom decodes to anything printable."""
    for scheme, sign in _SIGNS.items():
        cells = text.values if sign[0] == "^" else (*text.values, *text.trial)
        if scheme not in _DECODED_ALIKE and any(re.search(sign, cell) for cell in cells):
            plain = text.then(escapes.decode_as, scheme)
            is_text = plain.is_defined and " ".join("".join(plain.values).split()).isprintable()
            if is_text and plain.values != text.values:
                yield plain


def _encoded(text: Proposal, outputs: Sequence[str]) -> Iterator[Proposal]:
    for scheme, sign in _SIGNS.items():
        coded = text.then(escapes.encode_as, scheme)
        shows = sign[0] == "^" or any(re.search(sign, output) for output in outputs)
        if shows and coded.values != text.values:
            yield coded.parsing()
            yield from [coded.then(upper)] * (scheme == "hex")


def _fields(text: Proposal) -> Iterator[Proposal]:
    """Of JSON, or of a query. They are found by name, wherever they stand."""
    first = text.values[0]
    if first[:1] in "[{" and (value := attempt(structures.parsed, first)) is not FAIL:
        for pointer, _ in zip(_pointers(value, ""), range(_MOST_FIELDS), strict=False):
            field = text.then(structures.json_field, pointer)
            yield field.parsing() if first[0] == "{" else field
    elif re.fullmatch(r"(?:\S*\?|[\w.-]+=[^\s&]*&)\S+", first):
        for name in dict.fromkeys(re.findall(r"(?:^|[?&])([\w.-]+)=", first)[:_MOST_FIELDS]):
            yield text.then(structures.url_parameter, name).parsing()


def _pointers(value: Any, path: str) -> Iterator[str]:
    if not isinstance(value, dict):
        yield path
    if isinstance(value, dict | list) and value and path.count("/") < _DEEPEST:
        keys = value if isinstance(value, dict) else [*range(len(value))[:_MOST_ITEMS], -1]
        for key in keys:
            step = str(key).replace("~", "~0").replace("/", "~1")
            yield from _pointers(value[key], f"{path}/{step}")


def _parts(text: Proposal) -> Iterator[Proposal]:
    if all(map(_URL.fullmatch, text.values)):
        yield from (text.then(structures.url_part, part) for part in structures.URL_PARTS)
        path = text.then(structures.url_part, "path")
        yield from (path.then(structures.path_part, part) for part in structures.PATH_PARTS)
    if any(re.search(r"[/\\]|\.[A-Za-z]\w*$", cell) for cell in text.values):
        for name in structures.PATH_PARTS:
            part = text.then(structures.path_part, name)
            yield from (part, part.then(lower), part.then(upper))
    if all(
        re.fullmatch(r"[\d.]{7,}(?:/[\d.]+)?|[\da-fA-F.]*:[\da-fA-F:./]+", c) for c in text.values
    ):
        yield from (text.then(structures.ip_part, part) for part in structures.IP_PARTS)
        yield text.then(structures.ip_part, "hex").then(upper)
