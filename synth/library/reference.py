"""What each primitive means. `:doc` and docs/primitives.md are both written from this.

`primitives/reference.tsv` has a heading for each family, and a line for each name: the name, an
example and its meaning, between tabs. An example's value is computed when it is shown.
"""

import inspect
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import primitives
from synth.errors import InputError, nearest
from synth.lang.declarations import show_data
from synth.lang.evaluate import evaluate
from synth.lang.names import BUILTIN_NAMES, Names, builtin, type_named
from synth.lang.parse import parse_term, scheme_of
from synth.lang.show import show_term, show_value
from synth.lang.structure import Role, Structural
from synth.lang.terms import Definition, Skill
from synth.lang.types import show_scheme
from synth.lang.unify import ground

_INTRODUCTION = """# Primitives

Any program or library line may name any of these. At the prompt, `:doc NAME` shows an entry with
every type that the name has. `synth library doc` writes this page.

Those with Haskell's names mean what they do in Haskell, with these differences:

- Lists are finite, and their items are computed at once.
- NaN and infinity are failures, like `head []`.
- Letters, case and white space follow Python's `str` methods.
- Overloads stand in for type classes. Arithmetic exists on `Int`, `Double` and `Ratio Int`, and the
  tables give the default type.

[Data types](values.md#what-a-type-brings) bring primitives of their own. Those for tokens, numerals
and dates in text are in [Reading a column's rule](cells.md).
"""
_ROLES = {
    Role.CONSTRUCTOR: "A constructor of {}",
    Role.FIELD: "A field of {}; fails for a constructor that lacks it",
    Role.TEST: "Whether a value of {} is made by this constructor",
    Role.CASE: "Takes a value of {} apart, with a branch for each constructor",
    Role.FOLD: "Recursion over {}: a branch gets the fields, then the recursive results",
}


class Entry(NamedTuple):
    family: str
    example: str
    meaning: str

    @property
    def value(self) -> str:
        term, scheme = parse_term(self.example, BUILTIN_NAMES)
        type = ground(scheme.type)
        return show_value(evaluate(term, type), type)


@cache
def entries() -> dict[str, Entry]:
    found, family = {}, ""
    for line in (
        Path(primitives.__file__).with_name("reference.tsv").read_text("utf-8").splitlines()
    ):
        if line.startswith("# "):
            family = line[2:]
        else:
            name, example, meaning = line.split("\t")
            found[name] = Entry(family, example, meaning)
    return found


def describe(name: str, names: Names) -> list[str]:
    """Lines about a primitive, skill or data type: its types, its meaning and an example."""
    name = name[1:-1].strip() if len(name) > 2 and name[0] + name[-1] in ("()", "``") else name
    overloads = names.get(name) or builtin(name)
    data = type_named(name, names)
    if not overloads and data is None:
        raise InputError(f"nothing is called {name!r}{nearest(name, names)}")
    lines = [show_data(data)] if data is not None else []
    lines += [f"{_prefix(name)} :: {show_scheme(scheme_of(each))}" for each in overloads]
    if (
        overloads
        and overloads == builtin(name)
        and (entry := entries().get("," if name[0] == "," else name))
    ):
        return [*lines, f"  {entry.meaning}.", f"  {entry.example}  gives  {entry.value}"]
    return lines + [f"  {line}" for each in overloads[:1] for line in _meaning(each).splitlines()]


def _meaning(definition: Definition) -> str:
    if isinstance(definition, Skill):
        return f"{definition.name} = {show_term(definition.term, definition.scheme.type)}"
    if isinstance(definition, Structural):
        return _ROLES[definition.role].format(definition.subject) + "."
    return inspect.getdoc(definition.function) or ""


def _prefix(name: str) -> str:
    return name if name[0].isalpha() or name[0] in "_[(" else f"({name})"


def manual() -> str:
    """The text of docs/primitives.md."""
    sections = [_INTRODUCTION]
    for family, members in groupby(entries().items(), lambda pair: pair[1].family):
        rows = ["| Primitive | Meaning | Example | Value |", "|---|---|---|---|"]
        for name, entry in members:
            typed = f"{_prefix(name)} :: {show_scheme(scheme_of(builtin(name)[0]))}"
            cells = f"`{typed}`", entry.meaning, f"`{entry.example}`", f"`{entry.value}`"
            rows.append("| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |")
        sections.append(f"## {family}\n\n" + "\n".join(rows) + "\n")
    return "\n".join(sections)
