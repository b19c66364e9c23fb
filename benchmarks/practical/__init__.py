"""Model-written functions of the kind that people write at work, with random examples of each.

A task is its function and a maker for each argument. Those in `unseen` are kept out of tuning.
"""

from collections.abc import Iterator
from itertools import cycle
from typing import Any

from benchmarks.practical import inputs, tuned, unseen
from synth.cost.layouts import varied

SUITES = {"practical": tuned.TASKS, "practical_unseen": unseen.TASKS}
SHOWN, HELD = (10, 6, 10, 4), 12
"""The tasks take turns in how many examples they show."""


def split(suite: str) -> Iterator[tuple[str, list[Any], list[Any]]]:
    """Each task's name, its shown examples and its held ones. People show each outcome."""
    for (name, (function, *makers)), count in zip(SUITES[suite].items(), cycle(SHOWN)):
        inputs.chance.seed(name)
        drawn = ([make() for make in makers] for _ in range(2 * (count + HELD)))
        examples = [*{repr(each): (*each, function(*each)) for each in drawn}.values()]
        shown = varied(examples[:-HELD] or examples, lambda each: repr(each[-1]), count)
        yield name, shown, examples[-HELD:]
