"""All that the agent keeps between runs, as JSON with one item to a line."""

import json
import reprlib
from collections.abc import Iterable, Iterator
from typing import Any, TypeVar

from attrs import astuple, frozen

from agent.learner import is_sayable
from agent.policy.chopper import Before, Chopper, Cut, Length, Through
from agent.policy.dialogue import MOST_CHOPPERS
from agent.policy.hypotheses import MOST_PROVEN, Hypotheses, Hypothesis
from agent.policy.interpreter import NOTATIONS, Grammar, Interpreter
from agent.policy.picker import MOST_PICKERS, AnchoredPicker, Picker, ProgramPicker
from agent.policy.policy import STATEFUL, STATELESS, Policy, ProgramPolicy
from agent.policy.skills import MOST_MEANINGS, MOST_TESTS, MOST_WORDS, Skills
from agent.policy.trust import Expert, share
from synth.errors import InputError
from synth.files import MIB, SKILLS, StrPath, read_json, read_text, write_text
from synth.lang.parse import parse_term
from synth.lang.types import BOOL, STRING, Type, arrow, signature, variables
from synth.library import Library
from synth.library.file import read_library, write_library
from synth.program import Program

FORMAT = "magicsynth skills"
VERSION = 3
MAX_BYTES = 16 * MIB
MAX_SOURCE = 200_000  # characters of all programs together: parsing them is the slow part

_MOST_ITEMS = {
    "choppers": MOST_CHOPPERS,
    "pickers": MOST_PICKERS,
    "rules": 2 * MOST_PROVEN,  # room is made only when the next policy is adopted
    "library": 2_000,
    "lexicon": MOST_WORDS * MOST_MEANINGS,
    "tests": MOST_TESTS,
}
_CUTS = ("praise", "correction", "question")
_T = TypeVar("_T")


@frozen
class Saved:
    terminator: str
    choppers: list[Chopper]
    pickers: list[Picker]
    hypotheses: Hypotheses
    skills: Skills


def write_skills(path: StrPath, saved: Saved) -> None:
    hypotheses, skills = saved.hypotheses, saved.skills
    sections: dict[str, Iterable[Any]] = {
        "choppers": (
            dict(zip(_CUTS, map(_write_cut, chopper.cuts), strict=True))
            for chopper in saved.choppers
        ),
        "pickers": map(_write_picker, saved.pickers),
        "rules": (
            {**_write_policy(policy), "cues": _write_cues(hypothesis)}
            for policy, hypothesis in hypotheses.policies.items()
            if hypothesis.proven
        ),
        "memories": (
            {"kind": str(memory), "entries": memory.entries, "cues": _write_cues(recall)}
            for memory, recall in zip(hypotheses.memories, hypotheses.recalls, strict=True)
        ),
        "lexicon": (
            _write_command(word, meaning)
            for word, meanings in skills.lexicon.items()
            for meaning in meanings
        ),
        "tests": map(_write_program, skills.tests),
        "library": write_library(skills.library.components).splitlines(),
    }
    header = {"format": FORMAT, "version": VERSION, "terminator": saved.terminator}
    lines = [f'"{name}": {json.dumps(value)}' for name, value in header.items()]
    for name, items in sections.items():
        body = ",".join(f"\n    {json.dumps(item)}" for item in items)
        lines.append(f'"{name}": [{body}\n  ]')
    write_text(path, "{\n  " + ",\n  ".join(lines) + "\n}\n", SKILLS)


def read_skills(path: StrPath) -> Saved | None:
    """None if the file is empty."""
    text = read_text(path, MAX_BYTES)
    if not text.strip():
        return None
    document = read_json(text, path)
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise InputError(f'{path} is not a skills file: it lacks "format": "{FORMAT}"')
    if (version := document.get("version")) not in (1, 2, VERSION):
        raise InputError(f"{path} has version {version!r:.20}, and this release reads 1 to 3")
    if version == 1:  # version 2 only added to it
        document |= {"lexicon": [], "tests": []}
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
    sources = [*document["library"], *_programs_in([document[name] for name in _MOST_ITEMS])]
    if sum(map(len, sources)) > MAX_SOURCE:
        raise ValueError(f"its programs are over the limit of {MAX_SOURCE:,} characters")


def _programs_in(item: object) -> Iterator[str]:
    match item:
        case {"program": program}:
            yield _a(str, program)
        case {"commands": list(items)} | list(items):
            for each in items:
                yield from () if isinstance(each, str) else _programs_in(each)


def _read(document: dict[str, Any]) -> Saved:
    library = Library(read_library("\n".join(document["library"]), "its library"))
    if not library:
        raise ValueError("its library lists nothing to search")
    skills = Skills(library, tests=[_read_test(entry, library) for entry in document["tests"]])
    for word, meaning in (_read_command(entry, library) for entry in document["lexicon"]):
        skills.lexicon.setdefault(word, []).append(meaning)
    hypotheses = Hypotheses()
    for entry in document["rules"]:
        policy = _read_policy(entry, library)
        rule = hypotheses.policies[policy] = Hypothesis(policy, proven=True)
        rule.trust.experts = _read_cues(entry["cues"], document["version"])
    entries = {entry["kind"]: entry for entry in document["memories"]}
    for memory, recall in zip(hypotheses.memories, hypotheses.recalls, strict=True):
        if entry := entries.get(str(memory)):
            memory.entries = {key: _a(str, answer) for key, answer in entry["entries"].items()}
            recall.trust.experts = _read_cues(entry["cues"], document["version"])
    terminator = _a(str, document["terminator"])
    if len(terminator) > 1 or not is_sayable(terminator):
        raise ValueError(f"the terminator {reprlib.repr(terminator)} is no character below U+0100")
    choppers = [
        Chopper(*(_read_cut(entry[part]) for part in _CUTS)) for entry in document["choppers"]
    ]
    pickers = [_read_picker(entry, library) for entry in document["pickers"]]
    return Saved(terminator, choppers, pickers, hypotheses, skills)


def _write_program(program: Program) -> dict[str, Any]:
    return {"program": f"({program}) :: {program.type}", "cost": program.cost}


def _read_program(entry: dict[str, Any], library: Library, type: Type | None = None) -> Program:
    term, scheme = parse_term(_a(str, entry["program"]), library.names, type)
    cost = _count(entry["cost"]) if "cost" in entry else library.cost(term)
    return Program(term, scheme.type, cost)


def _read_test(entry: dict[str, Any], library: Library) -> Program:
    test = _read_program(entry, library)
    if signature(test.type)[1] != BOOL or variables(test.type):
        raise ValueError(f"a test has the type {test.type}")
    return test


def _write_command(word: str, meaning: Program) -> dict[str, Any]:
    return {"word": word, **_write_program(meaning)}


def _read_command(entry: dict[str, Any], library: Library) -> tuple[str, Program]:
    meaning = _read_program(entry, library)
    if meaning.type not in (STATELESS, arrow(STRING, STATELESS)):
        raise ValueError(f"the meaning of a word has the type {meaning.type}")
    return _a(str, entry["word"]), meaning


def _write_policy(policy: Policy) -> dict[str, Any]:
    if not isinstance(policy, Interpreter):
        state = {"stateful": True} if policy.is_stateful else {}
        return {"program": str(policy), **state, "skills": policy.skills}
    return {
        "notation": policy.grammar.notation,
        "fillers": sorted(policy.grammar.fillers),
        "tight": sorted(policy.grammar.tight),
        "commands": [_write_command(*command) for command in policy.commands],
    }


def _read_policy(entry: dict[str, Any], library: Library) -> Policy:
    if "notation" not in entry:
        program = _read_program(entry, library, STATEFUL if entry.get("stateful") else STATELESS)
        return ProgramPolicy(program, tuple(_a(str, skill) for skill in entry["skills"]))
    if entry["notation"] not in NOTATIONS:
        raise ValueError(f"{reprlib.repr(entry['notation'])} is no notation")
    words = (frozenset(_a(str, word) for word in entry[key]) for key in ("fillers", "tight"))
    commands = tuple(_read_command(each, library) for each in _a(list, entry["commands"]))
    return Interpreter(Grammar(entry["notation"], *words), commands)


def _write_picker(picker: Picker) -> object:
    if isinstance(picker, ProgramPicker):
        return _write_program(picker.program)
    assert isinstance(picker, AnchoredPicker)
    return astuple(picker)


def _read_picker(entry: Any, library: Library) -> Picker:
    if isinstance(entry, dict):
        return ProgramPicker(_read_program(entry, library, STATELESS))
    left, right, backwards, width = entry
    return AnchoredPicker(
        _a(str, left), _a(str, right), _a(bool, backwards), width and _count(width)
    )


def _write_cues(hypothesis: Hypothesis) -> dict[str, tuple[Any, ...]]:
    return {cue: astuple(each) for cue, each in hypothesis.trust.experts.items() if each.is_telling}


def _read_cues(cues: dict[str, Any], version: int) -> dict[str, Expert]:
    experts = {cue: _read_expert(cue, entry, version) for cue, entry in cues.items()}
    return {cue: each for cue, each in experts.items() if each.weight}  # 0 could never grow


def _read_expert(cue: str, entry: Any, version: int) -> Expert:
    if version < 3:  # the run, the runs that broke, and all right answers
        run, broken, *_ = map(_count, entry)
        return Expert(run, share(cue) * run / (1 + broken))
    run, weight = entry
    return Expert(_count(run), _weight(weight))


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


def _weight(value: object) -> float:
    if not isinstance(value, int | float) or not 0 <= value < 2**63:
        raise ValueError(f"expected a weight, not {reprlib.repr(value)}")
    return value


def _a(kind: type[_T], value: object) -> _T:
    if not isinstance(value, kind):
        raise TypeError(f"expected a {kind.__name__}, not {reprlib.repr(value)}")
    return value
