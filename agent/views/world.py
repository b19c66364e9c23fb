"""The view of an agent in a world: its reward curve and its leading models."""

import json
import time
from collections.abc import Sequence
from itertools import islice
from statistics import fmean

import numpy as np
from attrs import asdict
from rich.console import Console, Group
from rich.table import Column, Table
from rich.text import Text

from agent.ucai import Cycle, Life
from agent.views.live import FRAMES_PER_SECOND, showing

BLOCKS = " ▁▂▃▄▅▆▇█"
CURVE_HEIGHT = 6
WINDOW = 30


def watch(life: Life, cycles: int, title: str, as_json: bool) -> None:
    """Live out the cycles, on view if there is a terminal, and print how they went."""
    lived: list[Cycle] = []
    progress, next_frame = Console(stderr=True), 0.0
    with showing(progress) as live:
        for cycle in islice(life, cycles):
            lived.append(cycle)
            if progress.is_terminal and time.monotonic() >= next_frame:
                live.update(_frame(life, lived, cycles, title, progress.width), refresh=True)
                next_frame = time.monotonic() + 1 / FRAMES_PER_SECOND
    console = Console()
    if as_json:
        print(json.dumps(_record(life, lived), indent=1))
    elif console.is_terminal:
        console.print(_frame(life, lived, cycles, title, console.width))
    else:
        print(_standing(life, lived, title))
        for start in range(0, cycles, stride := max(WINDOW, cycles // 20)):
            part = [cycle.reward for cycle in lived[start : start + stride]]
            print(f"cycles {start + 1}-{start + len(part)}: average reward {fmean(part):.3f}")
        for row in _models(life):
            print("{:11} {:>4}  {}".format(*row))


def curve(rewards: Sequence[float], span: int, width: int) -> list[str]:
    """The moving average of the rewards as rows of blocks. `span` cycles fill the width."""
    width = max(1, min(width - 9, span))
    ends = [end for column in range(width) if (end := (column + 1) * span // width) <= len(rewards)]
    means = np.array([fmean(rewards[max(0, end - WINDOW) : end]) for end in ends])
    low, high = means.min(initial=0), means.max(initial=0)
    eighths = np.rint((means - low) / (high - low or 1) * (8 * CURVE_HEIGHT - 1)).astype(int) + 1
    labels = {0: f"{low:.3g}", CURVE_HEIGHT - 1: f"{high:.3g}"}
    return [
        f"{labels.get(row, ''):>7} │"
        + "".join(BLOCKS[at] for at in np.clip(eighths - 8 * row, 0, 8))
        for row in reversed(range(CURVE_HEIGHT))
    ]


def _frame(life: Life, lived: Sequence[Cycle], cycles: int, title: str, width: int) -> Group:
    models = Table(
        Column("model of", no_wrap=True),
        Column("weight", justify="right", no_wrap=True),
        Column("keys -> table", overflow="fold"),
        box=None,
    )
    for row in _models(life):
        models.add_row(*map(Text, row))
    rows = curve([cycle.reward for cycle in lived], cycles, width)
    return Group(
        Text(_standing(life, lived, title), "bold"), Text("\n".join(rows), "cyan"), "", models
    )


def _standing(life: Life, lived: Sequence[Cycle], title: str) -> str:
    late = [cycle.reward for cycle in lived[-WINDOW:]]
    optimum = "" if life.optimum is None else f" (optimum {life.optimum:.3f})"
    certified = sum(cycle.certified for cycle in lived)
    return (
        f"{title}, cycle {len(lived)}: average reward {fmean(late):.3f}{optimum}"
        f" over the last {len(late)}; {certified} choices certified"
    )


def _models(life: Life) -> list[tuple[str, str, str]]:
    return [
        ("" if rank else half, f"{share:.0%}", model)
        for half, models in asdict(life.agent.beliefs()).items()
        for rank, (share, model) in enumerate(models)
    ]


def _record(life: Life, lived: Sequence[Cycle]) -> dict[str, object]:
    return {
        "optimum": life.optimum,
        "actions": [cycle.action for cycle in lived],
        "rewards": [cycle.reward for cycle in lived],
        "certified": [cycle.certified for cycle in lived],
        "beliefs": asdict(life.agent.beliefs()),
    }
