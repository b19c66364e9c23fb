"""Rule files: TOML that holds, for each column, its program as text and its examples."""

import json
import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from attrs import field, frozen

from primitives.primitive import Primitive
from primitives.values import FAIL
from synth.errors import InputError, brief, nearest
from synth.files import MIB
from synth.filler.compose import type_of_rule
from synth.filler.kinds import TEXT, reader
from synth.filler.layouts import Cells, novel, representatives
from synth.filler.mappings import mapping, mappings_in
from synth.lang.extent import check_extent
from synth.lang.names import names_with
from synth.lang.parse import parse_term
from synth.lang.terms import constants_in
from synth.program import Program

FORMAT, VERSION = "magicsynth rule", 1
MAX_BYTES = 64 * MIB
MAX_COLUMNS = 100
_MOST_EXAMPLES, _MOST_SAMPLES = 200, 30
_KEYS = (
    *("column", "type", "number_format", "from", "references"),
    *("program", "examples", "samples", "lookups"),
)
_LONGEST_FORMAT = 255
_UNQUOTABLE = re.compile(r"[\x00-\x1f\x7f]|'''|'$")


@frozen
class Fields:
    """What a rule consists of."""

    program: Program
    columns: Sequence[Any] = field(converter=list, hash=False)
    """The names of the columns that the program takes, in order."""
    column: Any
    """The name of the column that it fills."""
    examples: Mapping[Cells, str] = field(hash=False)
    """The typed cells, by the cells that the program takes."""
    kind: str = TEXT
    """The type of the typed cells, and so of the filled ones."""
    references: Sequence[str] = field(default=(), eq=False)
    """How a spreadsheet formula reads each column in the first row."""
    samples: Sequence[Cells] = field(default=(), eq=False)
    """Other rows. An export must agree with the program on them."""
    number_format: str = ""
    """That of the typed cells, if they were in a workbook."""


def write_rules(rules: Iterable[Fields]) -> str:
    lines = [f'format = "{FORMAT}"', f"version = {VERSION}"]
    for rule in rules:
        lines += ["", "[[rule]]", *_lines(rule)]
    return "\n".join(lines) + "\n"


def read_rules(text: str, source: object, primitives: Sequence[Primitive] = ()) -> list[Fields]:
    try:
        document = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{source} is not a rule file: {error}") from None
    if document.get("format") != FORMAT:
        raise InputError(f'{source} is not a rule file: it lacks format = "{FORMAT}"')
    if (version := document.get("version")) != VERSION:
        raise InputError(f"{source} has version {version!r:.20}, and this release reads {VERSION}")
    try:
        entries = _listed(document, "rule", dict)
        if not 0 < len(entries) <= MAX_COLUMNS:
            raise InputError(f"it must hold from 1 to {MAX_COLUMNS} rules")
        return [_rule(entry, primitives) for entry in entries]
    except InputError as error:
        raise InputError(f"{source}: {error.message}", error.text, error.position) from None


def _lines(rule: Fields) -> Iterator[str]:
    program = rule.program.expanded()
    text = str(program)
    yield f"column = {_value(rule.column)}"
    yield f"type = {_value(rule.kind)}"
    if rule.number_format:
        yield f"number_format = {_value(rule.number_format)}"
    yield f"from = {_value(list(rule.columns))}"
    yield f"references = {_value(list(rule.references))}"
    yield "program = " + (_value(text) if _UNQUOTABLE.search(text) else f"'''{text}'''")
    shown = representatives(list(rule.examples), _MOST_EXAMPLES)
    for name, rows in [
        ("examples", [[*row, rule.examples[row]] for row in shown]),
        ("samples", [*map(list, novel(rule.samples, shown)[:_MOST_SAMPLES])]),
    ]:
        yield from [f"{name} = [", *(f"    {_value(row)}," for row in rows), "]"]
    for name, entries in mappings_in(program.term).items():
        yield from ["", f"[rule.lookups.{_value(name)}]"]
        yield from (f"{_value(key)} = {_value(value)}" for key, value in entries.items())


def _value(value: Any) -> str:
    """TOML writes strings, integers and lists as JSON does, but for two kinds of character."""
    text = json.dumps(value, ensure_ascii=False, default=str).replace("\x7f", r"\u007f")
    return text.encode(errors="replace").decode()


def _rule(entry: Mapping[str, Any], primitives: Sequence[Primitive]) -> Fields:
    if unknown := next((key for key in entry if key not in _KEYS), None):
        raise InputError(f"a rule has no {brief(unknown)!r}{nearest(unknown, _KEYS)}")
    columns = _listed(entry, "from", str | int)
    if not 0 < len(columns) <= MAX_COLUMNS:
        raise InputError(f"from must name from 1 to {MAX_COLUMNS} columns")
    try:
        reader(kind := _one(entry, "type", str, TEXT))
    except KeyError:
        raise InputError(f"there is no type {brief(entry['type'])!r}") from None
    lookups = _one(entry, "lookups", dict, {})
    for name in lookups:
        _listed({name: [*_one(lookups, name, dict).values()]}, name, str)
    names = names_with([*primitives, *(mapping(*each) for each in lookups.items())])
    type = type_of_rule(len(columns))
    term, _ = parse_term(_one(entry, "program", str), names, type)
    check_extent(term)
    program = Program(term, type, len(constants_in(term)) + len(columns))
    examples = {row[:-1]: row[-1] for row in _rows(entry, "examples", len(columns) + 1)}
    if not examples:
        raise InputError("examples is empty")
    for row, output in examples.items():
        if (result := program.attempt(*row)) != output:
            got = "nothing" if result is FAIL else repr(brief(result))
            raise InputError(f"the program gives {got} where an example has {brief(output)!r}")
    references = _listed(entry, "references", str, [])
    if len(references) not in (0, len(columns)) or not all(map(_REFERENCE.fullmatch, references)):
        raise InputError("references must name a cell, such as A2, for each column in from")
    samples = _rows(entry, "samples", len(columns))
    column = _one(entry, "column", str | int)
    code = _one(entry, "number_format", str, "")
    if len(code) > _LONGEST_FORMAT or re.search(r"[\x00-\x1f\ufffe\uffff]", code):
        raise InputError("number_format is not one that a workbook can have")
    return Fields(program, columns, column, examples, kind, references, samples, code)


_ADDRESS = r"[A-Z]{1,3}[0-9]{1,7}"
_REFERENCE = re.compile(rf'{_ADDRESS}|\({_ADDRESS}&""\)|TRIM\(TEXT\({_ADDRESS},"(?:[^"]|"")*+"\)\)')
"""They are put into a formula as they stand, so nothing else may pass."""


def _one(entry: Mapping[str, Any], key: str, kind: Any, default: Any = None) -> Any:
    if not isinstance(value := entry.get(key, default), kind):
        raise InputError(f"{brief(key)} is missing, or holds the wrong kind of value")
    return value


def _listed(entry: Mapping[str, Any], key: str, kind: Any, default: Any = None) -> list[Any]:
    return [_one({key: item}, key, kind) for item in _one(entry, key, list, default)]


def _rows(entry: Mapping[str, Any], key: str, width: int) -> list[Cells]:
    rows = [tuple(_listed({key: row}, key, str)) for row in _listed(entry, key, list, [])]
    if any(len(row) != width for row in rows):
        raise InputError(f"each row of {key} must have {width} cells")
    return rows
