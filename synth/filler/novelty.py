"""Whether a filled row looks unlike those that its program was learned from."""

import re
from collections.abc import Callable, Mapping
from functools import lru_cache

from synth.program import Program

_CODE = re.compile(r"[A-Z]+|\W?\d+(?:\W{1,2}\d+){2,}")
"""Such cells are of one width by design, not by chance."""


@lru_cache(maxsize=8192)
def shape(text: str) -> str:
    """Each number is a 9 and each word an a, so "O'Hara: -1.5" is "a: 9"."""
    words = re.sub(r"[^\W\d_]+(?:['’-][^\W\d_]+)*", "a", text)
    return re.sub(r"(?:(?<!\w)-)?\d+(?:[.,]\d+)*", "9", words)


def unlike_typed(
    program: Program, typed: Mapping[tuple[str, ...], str]
) -> Callable[[tuple[str, ...], str], bool]:
    """A test of a row and its result. Rows, here and in `typed`, are the program's arguments.

    It holds if the result lacks a trait that two or more typed ones all share.
    """
    outputs = list(typed.values())
    traits: list[Callable[[str], object]] = [
        lambda text: re.findall(r"^\W+|\W+$", shape(text)),
        lambda text: "9" in shape(text),
        lambda text: "a" in shape(text),
    ]
    if all(re.fullmatch(_CODE, text) for text in outputs):
        traits.append(len)
    shared = [(each, each(outputs[0])) for each in traits if len(outputs) > 1]
    shared = [(each, usual) for each, usual in shared if all(each(t) == usual for t in outputs)]
    return lambda row, result: any(each(result) != usual for each, usual in shared)
