"""The terminal's view of an agent in a world: its progress, reward curve and leading models."""

import json
import sys
import time
from collections.abc import Sequence
from itertools import islice
from statistics import fmean

import numpy as np
from attrs import Factory, asdict, define
from numpy.typing import NDArray
from rich.console import Console, Group
from rich.progress_bar import ProgressBar
from rich.table import Column, Table
from rich.text import Text

from agent.ucai import Cycle, Life
from agent.views.live import FRAMES_PER_SECOND, showing

BLOCKS = " ▁▂▃▄▅▆▇█"
CURVE_HEIGHT = 6
LEAST_WINDOW = 30
SECONDS_PER_LINE = 2  # of progress, where there is no terminal


@define
class Run:
    """A life that is to last `length` cycles, and the `cycles` that it has had."""

    life: Life
    title: str
    seed: int
    length: int
    cycles: list[Cycle] = Factory(list)

    @property
    def rewards(self) -> list[float]:
        return [cycle.reward for cycle in self.cycles]

    def standing(self) -> str:
        """One line: how far it is, and what it has earned of late."""
        late = self.rewards[-window(len(self.cycles)) :]
        optimum = "" if self.life.optimum is None else f" (optimum {self.life.optimum:.3f})"
        of = f" of {self.length}" * (len(self.cycles) < self.length)
        certified = sum(cycle.certified for cycle in self.cycles)
        return (
            f"{self.title}, cycle {len(self.cycles)}{of}: average reward {fmean(late):.3f}{optimum}"
            f" over the last {len(late)}; {certified} choices certified"
        )

    def periods(self) -> list[tuple[str, float]]:
        """About twenty ranges of cycles at most, each with its average reward."""
        rewards, stride = self.rewards, window(len(self.cycles))
        parts = {start: rewards[start : start + stride] for start in range(0, len(rewards), stride)}
        return [(f"{at + 1}-{at + len(part)}", fmean(part)) for at, part in parts.items()]

    def models(self) -> list[tuple[str, str, str]]:
        """Rows of the leading models: what they predict (once), share of the weight, and text."""
        return [
            ("" if rank else half, f"{share:.0%}", model)
            for half, models in asdict(self.life.agent.beliefs()).items()
            for rank, (share, model) in enumerate(models)
        ]


def follow(run: Run) -> None:
    """Live out the run, and show its progress on standard error."""
    console = Console(stderr=True)
    pause = 1 / FRAMES_PER_SECOND if console.is_terminal else SECONDS_PER_LINE
    due = 0 if console.is_terminal else time.monotonic() + pause
    with showing(console) as live:
        for cycle in islice(run.life, run.length):
            run.cycles.append(cycle)
            if time.monotonic() >= due:
                if console.is_terminal:
                    bar = ProgressBar(total=run.length, completed=len(run.cycles))
                    live.update(Group(_frame(run, console.width), bar), refresh=True)
                else:
                    print(run.standing(), file=sys.stderr)
                due = time.monotonic() + pause


def present(run: Run, as_json: bool) -> None:
    """Print how the run went on standard output."""
    console = Console()
    if as_json:
        print(json.dumps(_record(run), indent=1))
    elif console.is_terminal:
        console.print(_frame(run, console.width))
    else:
        print(run.standing())
        for cycles, reward in run.periods():
            print(f"cycles {cycles}: average reward {reward:.3f}")
        for row in run.models():
            print("{:11} {:>4}  {}".format(*row))


def window(cycles: int) -> int:
    """How many cycles to average over, in a run of this length."""
    return max(LEAST_WINDOW, cycles // 20)


def moving_average(rewards: Sequence[float], ends: Sequence[int]) -> NDArray[np.float64]:
    """The average reward in the window before each of these numbers of cycles."""
    size = window(len(rewards))
    return np.array([fmean(rewards[max(0, end - size) : end]) for end in ends])


def curve(rewards: Sequence[float], span: int, width: int) -> list[str]:
    """The moving average of the rewards as rows of blocks. `span` cycles fill the width."""
    width = max(1, min(width - 9, span))
    ends = [end for column in range(width) if (end := (column + 1) * span // width) <= len(rewards)]
    means = moving_average(rewards, ends)
    low, high = means.min(initial=0), means.max(initial=0)
    eighths = np.rint((means - low) / (high - low or 1) * (8 * CURVE_HEIGHT - 1)).astype(int) + 1
    labels = {0: f"{low:.3g}", CURVE_HEIGHT - 1: f"{high:.3g}"}
    return [
        f"{labels.get(row, ''):>7} │"
        + "".join(BLOCKS[at] for at in np.clip(eighths - 8 * row, 0, 8))
        for row in reversed(range(CURVE_HEIGHT))
    ]


def _frame(run: Run, width: int) -> Group:
    models = Table(
        Column("model of", no_wrap=True),
        Column("weight", justify="right", no_wrap=True),
        Column("features -> table", overflow="fold"),
        box=None,
    )
    for row in run.models():
        models.add_row(*map(Text, row))
    rows = curve(run.rewards, run.length, width)
    return Group(Text(run.standing(), "bold"), Text("\n".join(rows), "cyan"), "", models)


def _record(run: Run) -> dict[str, object]:
    return {
        "optimum": run.life.optimum,
        "finished": len(run.cycles) == run.length,
        "actions": [cycle.action for cycle in run.cycles],
        "observations": [cycle.observation for cycle in run.cycles],
        "rewards": run.rewards,
        "certified": [cycle.certified for cycle in run.cycles],
        "beliefs": asdict(run.life.agent.beliefs()),
    }
