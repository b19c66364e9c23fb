"""What the prior is counted from: model-written programs, and the solver's right answers."""

from collections.abc import Iterator
from pathlib import Path
from zlib import crc32

import synth
from synth.program import Program

FOLDER = Path(__file__).parent
ANSWERS = FOLDER / "answers.txt"
FOLDS = 5


def fold_of(name: str) -> int:
    """The part of a cross-validation in which a task, named `suite: task`, is held out."""
    return crc32(name.encode()) % FOLDS


def read(path: Path) -> Iterator[tuple[str, Program]]:
    """Each line after the first is `name | program`."""
    for line in path.read_text("utf-8").splitlines()[1:]:
        name, _, text = line.partition(" | ")
        yield name, synth.parse(text)
