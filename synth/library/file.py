"""Library files: MagicHaskeller's `PRIORITY EXPRESSION [:: TYPE]`, with three more kinds of line.

`[PRIORITY] NAME [PARAMETER...] = EXPRESSION` defines a skill, searched if it has a priority.
`python NAME :: TYPE` says that the file needs a user's primitive.
`data NAME = CONSTRUCTOR FIELD... | ...` declares a type, and lists its constructors and fields.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial

from primitives import BUILTINS
from primitives.primitive import Primitive
from synth.cache import digest, remembered
from synth.errors import InputError, within
from synth.files import MIB
from synth.lang.data import JSON, data_types
from synth.lang.declarations import parse_data, show_data
from synth.lang.escapes import QUOTED
from synth.lang.extent import check_extent
from synth.lang.names import Names, is_builtin, names_of_types, names_with, type_named
from synth.lang.parse import parse_scheme, parse_schemes, parse_term, scheme_of
from synth.lang.show import show_term
from synth.lang.structure import Structural
from synth.lang.syntax import is_name
from synth.lang.terms import Definition, Ref, Skill, Term, constants_in, eta_reduce
from synth.lang.types import Scheme
from synth.library.component import Component, definitions
from synth.library.types import lines_for

VERSION = 1
MAX_COST = 1000
MAX_BYTES = 4 * MIB
MAX_LINES = 20_000
_FEWEST_CACHED_LINES = 50

_VERSION = re.compile(r"#\s*magicsynth library, version (\d{1,9})", re.IGNORECASE)
# All before the comment. A quoted # starts none.
_CODE = re.compile(rf"(?:{QUOTED}|[^#])*+")
_USES = re.compile(r"# used (\d{1,18})(?:, weight (\d{1,18}(?:\.\d+)?))?")
_NEED = re.compile(r"\s*python\s+(?P<name>\S+?)\s*::(?P<type>.*)")
_DATA = re.compile(r"\s*data\s+(?=[A-Z])")
_CONTINUES = re.compile(r"\s*(?:[=|{},]|deriving\b|$)")
_HASKELL_ONLY = {
    r"\s*--": "a comment starts with #",
    r"\s*newtype\s+[A-Z]": "write data for newtype",
    r"\s*type\s+[A-Z]": "there are no type synonyms: write the type out, or declare it with data",
    r"\s*[^\W\d][\w']*\s*::": "a type follows its definition, as in '0 two = 2 :: Int'",
}
_NUMERIC = re.compile(r"(.*)::(?=[^:]*\b(?:Num|Real|RealFrac|Fractional)\b[^:]*=>[^:]*$)")
_NAME = r"(?!(?:let|if|case)\s++[^=])[^\W\d][\w']*+"
_DEFINES = rf"(?P<name>{_NAME})(?P<parameters>(?:\s++{_NAME})*+)\s*=(?!=)"
_ENTRY = re.compile(rf"\s*(?:(?P<priority>[0-9]+)\s+)?(?:{_DEFINES})?")


def read_library(
    text: str, source: str, primitives: Iterable[Primitive] = (), slot: str = ""
) -> list[Component]:
    """A long text that needs none of the user's Python is parsed once, and kept in the cache.

    There it takes its own `slot`, or else one of 16 that all such texts share.
    """
    parsed = partial(_parsed, text, source, given := list(primitives))
    if given or (not slot and text.count("\n") < _FEWEST_CACHED_LINES):
        return parsed()
    shared = {f"{each.name} :: {each.type}": each for each in BUILTINS}
    return remembered(slot or f"library-{digest(text)[0]}", parsed, text, shared)


def _parsed(text: str, source: str, primitives: Iterable[Primitive] = ()) -> list[Component]:
    names = names_with(primitives)
    components: list[Component] = []
    if text.count("\n") > MAX_LINES:
        raise InputError(f"{source} is over the limit of {MAX_LINES:,} lines")
    for number, line in _joined(text.split("\n")):
        try:
            components += _read_line(line, names, components)
        except InputError as error:
            number += line.count("\n", 0, error.position or 0)
            message = f"{source}, line {number}: {error.message}"
            raise InputError(message, error.text, error.position) from None
    return components


def write_library(components: Sequence[Component]) -> str:
    lines = [f"# magicsynth library, version {VERSION}"]
    used = definitions(each.term for each in components)
    types = data_types(
        *(scheme_of(each).type for each in used), *(c.scheme.type for c in components)
    )
    lines += [show_data(each) for each in types if each.type != JSON]
    defined = {each for each in used if is_builtin(each) or isinstance(each, Structural)}
    for component in components:
        entry = _typed(component.term, component.scheme)
        for needed in definitions([component.term]):
            if needed in defined:
                continue
            defined.add(needed)
            if isinstance(needed, Primitive):
                lines.append(f"python {needed.name} :: {scheme_of(needed)}")
            elif (needed, needed.scheme) == (component.skill, component.scheme):
                entry = _definition(needed)
            else:
                lines.append(_definition(needed))
        lines.append(f"{component.cost - 1} {entry}{_remark(component)}")
    return "\n".join(lines) + "\n"


def is_saved_library(text: str) -> bool:
    return bool(_VERSION.match(text))


def show_expression(term: Term) -> str:
    """For a line that also gives the type, so an overloaded name needs none of its own."""
    text = show_term(term)
    return text.partition(" :: ")[0] if isinstance(term, Ref) else text


def _remark(component: Component) -> str:
    if component.weight is not None:
        return f"  # used {component.uses}, weight {component.weight:.4f}"
    return f"  # used {component.uses}" if component.uses else ""


def _definition(skill: Skill) -> str:
    return f"{skill.name} = {_typed(skill.term, skill.scheme)}"


def _typed(term: Term, scheme: Scheme) -> str:
    text = show_expression(term)
    enclosed = text.startswith(("\\", "let ", "if ", "case ")) or " :: " in text
    return f"{f'({text})' if enclosed else text} :: {scheme}"


def _joined(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Each line with its number. A `data` line takes in those over which it runs on."""
    first, held, last = 0, list[str](), ""
    for number, line in enumerate(lines, 1):
        code = _code(line)
        if held and (last.endswith(tuple("=|{,")) or _CONTINUES.match(code)):
            held.append(code)
            last = code.strip() or last
            continue
        if held:
            yield first, "\n".join(held)
        first, held, last = number, [code] if _DATA.match(code) else [], code.strip()
        if not held:
            yield number, line
    if held:
        yield first, "\n".join(held)


def _code(line: str) -> str:
    return _CODE.match(line)[0]  # type: ignore[index]  # the pattern matches any text


def _read_line(
    line: str, names: dict[str, list[Definition]], earlier: Sequence[Component]
) -> Iterable[Component]:
    """The line's components. What it defines is added to `names`."""
    code = _code(line)
    remark = line[len(code) :]
    if (version := _VERSION.match(remark)) and int(version[1]) > VERSION:
        raise InputError(f"the file has version {version[1]}, and this release reads {VERSION}")
    if not code.strip():
        return ()
    if declared := _DATA.match(code):
        with within(line, declared.end()):
            return _declare(code[declared.end() :], names)
    if need := _NEED.match(code):
        with within(line, need.start("type")):
            _require(need["name"], parse_scheme(need["type"], names), names)
        return ()
    for form, advice in _HASKELL_ONLY.items():
        if not code[0].isdigit() and re.match(form, code):
            raise InputError(advice, line, 0)
    entry = _ENTRY.match(code)
    if entry is None or not (entry["priority"] or entry["name"]):
        raise InputError("expected a priority, then an expression, as in '0 reverse'", line, 0)
    with within(line, entry.end()):
        parameters = (entry["parameters"] or "").split()
        term, scheme = parse_term(code[entry.end() :], names, free=parameters)
        others = [] if entry["name"] else _other_instances(code[entry.end() :], names)
        check_extent(term)
    term = eta_reduce(term)
    if name := entry["name"]:
        if not is_name(name):
            raise InputError(f"{name!r} cannot be a name", line, entry.start("name"))
        if name in names and isinstance(names[name][0], Skill):
            raise InputError(f"{name!r} is already defined", line, entry.start("name"))
        hidden = set(map(Ref, names.get(name, ())))
        if hidden and any(hidden.intersection(constants_in(each.term)) for each in earlier):
            message = f"an earlier line uses the primitive {name!r}: give the skill another name"
            raise InputError(message, line, entry.start("name"))
        names[name] = [skill := Skill(name, term, scheme)]
        term = Ref(skill)
    if not entry["priority"]:
        return ()
    if float(entry["priority"]) >= MAX_COST:
        raise InputError(f"a priority must be under {MAX_COST}", line, entry.start("priority"))
    uses, weight = found.groups() if (found := _USES.match(remark)) else (0, None)
    cost = int(entry["priority"]) + 1
    return [
        Component(*typed, cost, int(uses), float(weight) if weight else None)
        for typed in [(term, scheme), *others]
    ]


def _other_instances(text: str, names: Names) -> list[tuple[Term, Scheme]]:
    """A line whose type has `Num a =>` stands for each type of number at which it is well typed."""
    found = []
    if split := _NUMERIC.match(text):
        with suppress(InputError):
            for scheme in parse_schemes(text[split.end() :], names)[1:]:
                with suppress(InputError):
                    found.append((eta_reduce(parse_term(split[1], names, scheme.type)[0]), scheme))
    return found


def _declare(text: str, names: dict[str, list[Definition]]) -> list[Component]:
    """A Python class of the same name, if one was given, takes the place of the declaration."""
    data = parse_data(text, names)
    if (given := type_named(str(data), names)) is None:
        for name, overloads in names_of_types([data]).items():
            names[name] = [
                *overloads,
                *(o for o in names.get(name, ()) if isinstance(o, Structural)),
            ]
    elif show_data(given) != show_data(data):
        raise InputError(f"{data} is already declared, as {show_data(given)}")
    return [*lines_for((given or data).type)]


def _require(name: str, scheme: Scheme, names: Names) -> None:
    wanted = f"this needs the Python primitive {name} :: {scheme}"
    given = names.get(name, (None,))[0]
    if given is None or is_builtin(given):
        raise InputError(f"{wanted}; pass it in primitives=[...], or with --primitives FILE.py")
    if scheme_of(given) != scheme:
        raise InputError(f"{wanted}, but the one given is {scheme_of(given)}")
