"""A long loop that shows its progress, and resumes where it was interrupted."""

import json
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from attrs import frozen
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from synth.errors import InputError
from synth.neural import archive, weights
from synth.neural.weights import Tree

CHECKPOINT_SECONDS = 15


@frozen
class Checkpoint:
    """`run` holds the settings: only a run with the same ones may resume. No path, no file."""

    path: Path | None
    run: dict[str, Any]

    def restore(self, state: Tree) -> tuple[int, Tree]:
        if self.path is None or not self.path.exists():
            self.save(0, state)  # a folder that cannot be written is found now, not at the end
            return 0, state
        header, arrays = archive.read(self.path)
        if header.get("run") != json.loads(json.dumps(self.run)):
            raise InputError(
                f"{self.path} is an unfinished run with other settings: "
                "repeat those to resume it, or delete it to start afresh"
            )
        return header["done"], weights.fill(state, arrays, self.path)

    def save(self, done: int, state: object) -> None:
        if self.path is not None:
            weights.write(self.path, {"run": self.run, "done": done}, state)

    def discard(self) -> None:
        if self.path is not None:
            self.path.unlink()


def repeat(
    title: str,
    advance: Callable[[int, Tree], tuple[Tree, str]],
    state: Tree,
    steps: int,
    checkpoint: Checkpoint,
) -> Tree:
    """`advance(step, state)` gives the next state, and a remark to show."""
    done, state = checkpoint.restore(state)
    saved = time.monotonic()
    try:
        with _progress(title, done, steps) as show:
            while done < steps:
                advanced, remark = advance(done, state)
                done, state = done + 1, advanced
                show(done, remark)
                if time.monotonic() > saved + CHECKPOINT_SECONDS:
                    checkpoint.save(done, state)
                    saved = time.monotonic()
    finally:
        checkpoint.save(done, state)
    return state


@contextmanager
def _progress(title: str, done: int, steps: int) -> Iterator[Callable[[int, str], None]]:
    """A bar on a terminal; ten plain lines in a log."""
    console = Console(stderr=True, highlight=False, markup=False)
    console.print(f"{title}, resuming at step {done}" if done else title)
    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    with Progress(*columns, console=console, disable=not console.is_terminal) as progress:
        bar = progress.add_task("starting", total=steps, completed=done)

        def show(step: int, remark: str) -> None:
            progress.update(bar, completed=step, description=remark)
            if progress.disable and 10 * step % steps < 10:
                console.print(f"step {step}/{steps}: {remark}")

        yield show
