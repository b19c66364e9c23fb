"""The outcome of a run, as a table and as JSON."""

from collections.abc import Sequence
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from agent.challenge import Result

STYLES = {True: "green", False: "bold red", None: "none"}


def outcome(result: Result) -> str:
    if result.passed is None:
        return f"{result.right_once_learned:.0%} right"
    return "passed" if result.passed else "FAILED"


def headline(results: Sequence[Result]) -> str:
    judged = [result.passed for result in results if result.passed is not None]
    steps = sum(result.steps for result in results)
    wasted = sum(result.wasted for result in results)
    seconds = sum(result.seconds for result in results)
    score = f"{sum(judged)} of {len(judged)} passed, " if judged else ""
    return f"{score}{steps:,} steps, {wasted:,} wrong answers, {seconds:.1f} s"


def print_table(results: Sequence[Result]) -> None:
    console = Console()
    if not console.is_terminal:
        _print_plainly(results)
        return
    table = Table(
        Column("task", no_wrap=True),
        Column("outcome", no_wrap=True),
        Column("steps", justify="right", no_wrap=True),
        Column("wrong", justify="right", no_wrap=True),
        Column("program", overflow="fold"),
        Column("skills gained", overflow="fold"),
        box=box.SIMPLE_HEAD,
        pad_edge=False,
    )
    for result in results:
        table.add_row(
            Text(result.task),
            Text(outcome(result), STYLES[result.passed]),
            f"{result.steps:,}",
            f"{result.wasted:,}",
            Text(result.program),
            Text("\n".join(result.skills_gained), "dim"),
        )
    console.print(table, Text(headline(results)))


def _print_plainly(results: Sequence[Result]) -> None:
    width = max((len(result.task) for result in results), default=0)
    row = f"{{:{max(4, width)}}}  {{:10}} {{:>7}} {{:>6}}  {{}}".format
    print(row("task", "outcome", "steps", "wrong", "program"))
    for result in results:
        print(row(result.task, outcome(result), result.steps, result.wasted, result.program))
        for skill in result.skills_gained:
            print(row("", "", "", "", f"gained {skill}"))
    print(headline(results))


def as_json(results: Sequence[Result]) -> dict[str, Any]:
    return {
        "passed": all(result.passed is not False for result in results),
        "steps": sum(result.steps for result in results),
        "tasks": [
            {
                "task": result.task,
                "passed": result.passed,
                "steps": result.steps,
                "instances": result.instances,
                "instances_failed": result.instances_failed,
                "answers": len(result.marks),
                "wasted": result.wasted,
                "right_once_learned": round(result.right_once_learned, 4),
                "candidates": result.candidates,
                "seconds": round(result.seconds, 3),
                "slowest_reply": round(result.slowest_reply, 3),
                "program": result.program,
                "skills_gained": result.skills_gained,
                "skills_used": result.skills_used,
                "built_from": result.built_from,
            }
            for result in results
        ],
    }
