"""What each threshold would give, by cross-validation; and the calibration plot."""

from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from rich.console import Console
from rich.table import Table

from benchmarks.fitting.traces import Trace
from benchmarks.tasks import COLUMNS, FUNCTIONS

Judged = tuple[Trace, float, bool]
"""A search, the confidence of its answer or of one cell, and whether that is right."""

PLOT = Path(__file__).parents[2] / "docs" / "images" / "calibration.png"
_THRESHOLDS = (0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)


def answers(judged: Sequence[Judged], options: Namespace) -> None:
    table = Table("right/given from", *map(str, _THRESHOLDS), box=None)
    for suite in dict.fromkeys(trace.task.suite for trace, _, _ in judged):
        own = [(sure, right) for trace, sure, right in judged if trace.task.suite == suite]
        given = [[right for sure, right in own if sure >= least] for least in _THRESHOLDS]
        table.add_row(suite, *(f"{sum(each)}/{len(each)}" for each in given))
    Console(width=120).print(table)
    for trace, sure, right in judged:
        if options.verbose or (options.failures and not right):
            program = trace.ranked()[0][0].program
            print(f"{'ok' if right else 'WRONG':5} {sure:.2f} {trace.task.label}: {program}")
    _plot(judged)


def rows(judged: Sequence[Judged]) -> None:
    table = Table("doubted below", *map(str, _THRESHOLDS[3:]), box=None)
    outside = [each for each in judged if each[0].task.suite in COLUMNS]
    silent, alarms = [], []
    for least in _THRESHOLDS[3:]:
        silent.append(
            len({id(trace) for trace, sure, right in outside if sure >= least and not right})
        )
        alarms.append(np.mean([sure < least for _, sure, right in outside if right]))
    table.add_row("silent columns", *map(str, silent))
    table.add_row("right cells doubted", *(f"{each:.1%}" for each in alarms))
    Console(width=120).print(table)


def _plot(judged: Sequence[Judged]) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(4.6, 4), layout="constrained")
    axes = figure.subplots()
    axes.plot([0, 1], [0, 1], color="grey", linewidth=1, label="perfect")
    for label, suites in [("functions", FUNCTIONS), ("columns", COLUMNS)]:
        own = np.array(
            [(sure, right) for trace, sure, right in judged if trace.task.suite in suites]
        )
        bins = np.digitize(own[:, 0], [0.1, 0.3, 0.5, 0.7, 0.9])
        means = np.array([own[bins == each].mean(axis=0) for each in np.unique(bins)])
        axes.plot(*means.T, marker="o", label=f"{label} ({len(own)})")
    axes.set(xlabel="confidence", ylabel="share of answers that are right")
    axes.legend()
    figure.savefig(PLOT, dpi=110)
