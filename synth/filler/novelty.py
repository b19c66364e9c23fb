"""How far a filled row is unlike the typed rows that its program was learned from."""

import re
from collections.abc import Callable, Hashable, Mapping

from synth.cost.layouts import form
from synth.cost.model import MODEL, Features, chance
from synth.program import Program

Cells = tuple[str, ...]

_CODE = re.compile(r"[A-Z]+|\W?\d+(?:\W{1,2}\d+){2,}")
"""Such cells are of one width by design, not by chance."""
_PART = re.compile(r"[^\W\d_]+|\d+")
_TRAITS: dict[str, Callable[[str, str], Hashable]] = {
    "input form": lambda given, _: form(given),
    "input marks": lambda given, _: frozenset(form(given)),
    "input numbers": lambda given, _: form(given).count("9"),
    "input case": lambda given, _: (given.islower(), given.isupper()),
    "parts left over": lambda given, out: sum(
        p not in out.lower() for p in _PART.findall(given.lower())
    ),
    "output form": lambda _, out: form(out),
    "output ends": lambda _, out: tuple(re.findall(r"^\W+|\W+$", form(out))),
    "output kinds": lambda _, out: ("9" in form(out), "a" in form(out)),
    "output case": lambda _, out: (out[:1].isupper(), out.isupper()),
    "output width": lambda _, out: len(out),
    "code's width": lambda _, out: len(out) if _CODE.fullmatch(out) else None,
}
"""Each is a trait of the cells that the program reads, joined, and of its output."""


def novelty(typed: Mapping[Cells, str]) -> Callable[[Cells, str], Features]:
    """For a row and its output: each trait of which no typed row has its value.

    The amount is how surprising a new value is: 1 if many typed rows all had the same, and 0 if
    each had its own.
    """
    seen = {
        name: {trait("\t".join(row), output) for row, output in typed.items()}
        for name, trait in _TRAITS.items()
    }
    surprises = {name: 1 - len(values) / len(typed) for name, values in seen.items()}

    def features(row: Cells, output: str) -> Features:
        given = "\t".join(row)
        return {
            f"new {name}": surprise
            for name, surprise in surprises.items()
            if surprise and _TRAITS[name](given, output) not in seen[name]
        }

    return features


def unlike_typed(program: Program, typed: Mapping[Cells, str]) -> Callable[[Cells, str], bool]:
    """Whether a row and its result would be doubted, though all credible programs agreed on it.

    Rows, here and in `typed`, are the program's arguments.
    """
    features, sure = novelty(typed), {"answer": 2, "dissent": 0}
    least = MODEL.thresholds["row"]
    return lambda row, result: (
        chance(MODEL.row_confidence, {**features(row, result), **sure}) < least
    )
