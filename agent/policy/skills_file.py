"""All that the agent keeps between runs, as JSON with one item to a line."""

import json
import reprlib
from collections.abc import Iterable
from typing import Any, TypeVar

from attrs import astuple, frozen

from agent.learner import is_sayable
from agent.policy.chopper import Before, Chopper, Cut, Length, Through
from agent.policy.dialogue import MOST_CHOPPERS
from agent.policy.picker import MOST_PICKERS, Picker
from agent.policy.repertoire import MOST_PROVEN, PROVEN, Habit, Record, Repertoire
from agent.policy.rule import QUESTION_TO_ANSWER, Rule
from synth.errors import InputError
from synth.files import MIB, SKILLS, StrPath, read_json, read_text, write_text
from synth.lang.parse import parse_term
from synth.library import Library
from synth.library.file import read_library, write_library
from synth.program import Program

FORMAT = "magicsynth skills"
VERSION = 1
MAX_BYTES = 16 * MIB
MAX_SOURCE = 200_000  # characters of rules and library together: parsing them is the slow part

_MOST_ITEMS = {
    "choppers": MOST_CHOPPERS,
    "pickers": MOST_PICKERS,
    "rules": 2 * MOST_PROVEN,  # room is made only when the next rule is adopted
    "library": 2_000,
}
_CUTS = ("praise", "correction", "question")
_T = TypeVar("_T")


@frozen
class Skills:
    terminator: str
    choppers: list[Chopper]
    pickers: list[Picker]
    repertoire: Repertoire
    library: Library


def write_skills(path: StrPath, skills: Skills) -> None:
    repertoire = skills.repertoire
    sections: dict[str, Iterable[Any]] = {
        "choppers": (
            dict(zip(_CUTS, map(_write_cut, chopper.cuts), strict=True))
            for chopper in skills.choppers
        ),
        "pickers": map(astuple, skills.pickers),
        "rules": (
            {"program": str(rule), "skills": rule.skills, "cues": _write_cues(habit)}
            for rule, habit in repertoire.rules.items()
            if habit.proven
        ),
        "memories": (
            {"kind": str(memory), "entries": memory.entries, "cues": _write_cues(habit)}
            for memory, habit in zip(repertoire.memories, repertoire.recalls, strict=True)
        ),
        "library": write_library(skills.library.components).splitlines(),
    }
    header = {"format": FORMAT, "version": VERSION, "terminator": skills.terminator}
    lines = [f'"{name}": {json.dumps(value)}' for name, value in header.items()]
    for name, items in sections.items():
        body = ",".join(f"\n    {json.dumps(item)}" for item in items)
        lines.append(f'"{name}": [{body}\n  ]')
    write_text(path, "{\n  " + ",\n  ".join(lines) + "\n}\n", SKILLS)


def read_skills(path: StrPath) -> Skills | None:
    """None if the file is empty."""
    text = read_text(path, MAX_BYTES)
    if not text.strip():
        return None
    document = read_json(text, path)
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise InputError(f'{path} is not a skills file: it lacks "format": "{FORMAT}"')
    if (version := document.get("version")) != VERSION:
        raise InputError(f"{path} has version {version!r:.20}, and this release reads {VERSION}")
    try:
        _check_sizes(document)
        return _read(document)
    except KeyError as error:
        raise InputError(f"{path} is damaged: {error} is missing") from None
    except (AttributeError, TypeError, ValueError) as error:
        raise InputError(f"{path} is damaged: {error}") from None


def _check_sizes(document: dict[str, Any]) -> None:
    """No agent keeps more, and each item is consulted at every answer."""
    for name, most in _MOST_ITEMS.items():
        if len(_a(list, document[name])) > most:
            raise ValueError(f'"{name}" is over the limit of {most:,} items')
    sources = [*document["library"], *(entry["program"] for entry in document["rules"])]
    if sum(map(len, sources)) > MAX_SOURCE:
        raise ValueError(f"its programs are over the limit of {MAX_SOURCE:,} characters")


def _read(document: dict[str, Any]) -> Skills:
    library = Library(read_library("\n".join(document["library"]), "its library"))
    if not library:
        raise ValueError("its library lists nothing to search")
    repertoire = Repertoire()
    for entry in document["rules"]:
        term, _ = parse_term(_a(str, entry["program"]), library.names, QUESTION_TO_ANSWER)
        used = tuple(_a(str, skill) for skill in entry["skills"])
        rule = Rule(Program(term, QUESTION_TO_ANSWER, library.cost(term)), skills=used)
        repertoire.rules[rule] = Habit(rule, _read_cues(entry["cues"]), PROVEN)
    entries = {entry["kind"]: entry for entry in document["memories"]}
    for memory, habit in zip(repertoire.memories, repertoire.recalls, strict=True):
        if entry := entries.get(str(memory)):
            memory.entries = {key: _a(str, answer) for key, answer in entry["entries"].items()}
            habit.records = _read_cues(entry["cues"])
    terminator = _a(str, document["terminator"])
    if len(terminator) > 1 or not is_sayable(terminator):
        raise ValueError(f"the terminator {reprlib.repr(terminator)} is no character below U+0100")
    choppers = [
        Chopper(*(_read_cut(entry[part]) for part in _CUTS)) for entry in document["choppers"]
    ]
    pickers = [
        Picker(_a(str, left), _a(str, right), _a(bool, backwards), width and _count(width))
        for left, right, backwards, width in document["pickers"]
    ]
    return Skills(terminator, choppers, pickers, repertoire, library)


def _write_cues(habit: Habit) -> dict[str, tuple[Any, ...]]:
    return {cue: astuple(record) for cue, record in habit.records.items() if record.is_telling}


def _read_cues(cues: dict[str, Any]) -> dict[str, Record]:
    return {cue: Record(*map(_count, counts)) for cue, counts in cues.items()}


def _write_cut(cut: Cut) -> dict[str, Any]:
    match cut:
        case Length(count):
            return {"length": count}
        case Through(marks, count):
            return {"through": marks, "count": count}
        case Before(opening):
            return {"before": opening}


def _read_cut(entry: object) -> Cut:
    match entry:
        case {"length": count}:
            return Length(_count(count))
        case {"through": [*marks], "count": int(count)} if count > 0 and all(marks):
            return Through(tuple(_a(str, mark) for mark in marks), count)
        case {"before": str(opening)}:
            return Before(opening)
    raise ValueError(f"{reprlib.repr(entry)} is no way to cut the stream")


def _count(value: object) -> int:
    if not isinstance(value, int) or not 0 <= value < 2**63:
        raise ValueError(f"expected a count, not {reprlib.repr(value)}")
    return value


def _a(kind: type[_T], value: object) -> _T:
    if not isinstance(value, kind):
        raise TypeError(f"expected a {kind.__name__}, not {reprlib.repr(value)}")
    return value
