"""The view of a run in progress."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console, Group
from rich.live import Live
from rich.panel import Panel
from rich.progress_bar import ProgressBar
from rich.text import Text

from agent.challenge import Result, Step
from agent.challenge.teacher import INSTANCES_TO_PASS
from agent.learner import Insight
from agent.views.controls import HELP, Controls, has_keyboard
from agent.views.tape import LABEL_WIDTH, Tape

FRAMES_PER_SECOND = 10


class LiveView:
    """`watch` draws in the learner's thread, so the learner is never inspected in mid-step."""

    def __init__(
        self, live: Live, tasks: int, insight: Callable[[], Insight], controls: Controls
    ) -> None:
        self._controls = controls
        self._live = live
        self._tasks = tasks
        self._insight = insight
        self._tape = Tape()
        self._begun = 0
        self._next_frame = 0.0

    def watch(self, step: Step, result: Result) -> None:
        self._tape.add(step)
        self._begun += result.steps == 1
        held = self._controls.shows_each_step(result.judged_at[-1:] == [result.steps])
        due = time.monotonic() >= self._next_frame
        if due or (held and self._controls.paused):
            self._draw(result)
        if due or held:
            self._controls.hold(lambda: self._draw(result))

    def _draw(self, result: Result) -> None:
        self._live.update(self.frame(result), refresh=True)
        self._next_frame = time.monotonic() + 1 / FRAMES_PER_SECOND

    def frame(self, result: Result) -> Panel:
        teacher, agent, rewards = map(Text, self._tape.rows(self._live.console.width - 4))
        agent.stylize("cyan")
        rewards.highlight_regex(r"\+", "green")
        rewards.highlight_regex("-", "red")
        program = Text("program".ljust(LABEL_WIDTH) + (self._insight().program or "none yet"))
        for row in (teacher, agent, rewards, program):
            row.stylize("dim default", 0, LABEL_WIDTH)
        standing = (
            f"{result.right_once_learned:.0%} right of late"
            if result.passed is None
            else f"{result.instances_in_a_row} of {INSTANCES_TO_PASS} in a row"
        )
        bar = ProgressBar(total=self._tasks, completed=self._begun - 1)
        keys = Text(f"{self._controls} · {HELP}" if has_keyboard() else "", "dim")
        return Panel(
            Group(teacher, agent, rewards, Text(), program, bar, keys),
            title=Text(f"Task {result.task} ({self._begun} of {self._tasks})"),
            subtitle=f"step {result.steps:,} · instance {result.instances} · {standing}",
            title_align="left",
            subtitle_align="left",
        )


@contextmanager
def showing(console: Console) -> Iterator[Live]:
    """An area of the terminal that is redrawn on request, and cleared at the end."""
    with Live(console=console, auto_refresh=False, transient=True, redirect_stdout=False) as live:
        yield live
