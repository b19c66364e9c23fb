"""`let` and `data` at the prompt, which add to the session's library."""

import re
from collections.abc import Callable

from synth.errors import InputError
from synth.formats.examples import has_arrow, has_code, unquoted
from synth.lang.data import DataType, data_types
from synth.lang.names import is_builtin
from synth.lang.terms import Ref, Skill
from synth.library import Component, Library
from synth.library.component import definitions

_RESERVED = re.compile(r"f|it\d*")


def keyword_of(line: str) -> re.Match[str] | None:
    """The line's `let` or `data`, if it is a definition: not `let ... in`, nor an example."""
    found, code = re.match(r"\s*(let|data)\s", line), unquoted(line)
    is_example = has_arrow(line) and not has_code(line) and not re.search(r"\bcase\b", code)
    words = re.findall(r"\b(?:let|in)\b", code)
    is_expression = found and found[1] == "let" and words.count("in") >= words.count("let")
    return None if is_example or is_expression else found


def with_skill(library: Library, skill: Skill) -> Library:
    """It replaces an earlier skill of its name."""
    if _RESERVED.fullmatch(skill.name):
        raise InputError(f"{skill.name} has its own meaning at the prompt: choose another name")
    for known in library.names.get(skill.name, ()):
        if not isinstance(known, Skill) and (known in library.definitions or not is_builtin(known)):
            raise InputError(
                f"the library has a primitive called {skill.name}: choose another name"
            )
    line = Component(Ref(skill), skill.scheme, 1)
    if any(each.name == skill.name for each in definitions([skill.term])):
        raise InputError(f"{skill.name} cannot be defined by an earlier {skill.name}")
    return (
        _without(
            library,
            skill.name,
            lambda each: any(used.name == skill.name for used in definitions([each.term])),
        )
        | line
    )


def with_type(library: Library, data: DataType) -> Library:
    """It replaces an earlier type of its name."""
    name = str(data)

    def mentions(each: Component) -> bool:
        return any(str(old) == name and old != data for old in data_types(each.scheme.type))

    return _without(library, name, mentions).with_types(data.type)


def _without(library: Library, name: str, needs: Callable[[Component], bool]) -> Library:
    """Less the lines that need the old meaning of a name, unless one is another skill."""
    for each in filter(needs, library.components):
        if each.skill and each.skill.name != name:
            raise InputError(f"{each.skill.name} uses the earlier {name}: choose another name")
    return Library(each for each in library.components if not needs(each))
