"""A run as one self-contained HTML page."""

from collections.abc import Iterator, Sequence
from html import escape
from itertools import accumulate, chain
from pathlib import Path
from string import Template

from agent.challenge import Result
from agent.views.summary import headline, outcome

WIDTH, HEIGHT = 1000, 220


def report(results: Sequence[Result], setting: str) -> str:
    template = Template(Path(__file__).with_name("report.html").read_text(encoding="utf-8"))
    return template.substitute(
        headline=escape(headline(results)),
        setting=escape(setting),
        curve="\n".join(_curve(results)),
        rows="\n".join(_rows(results)),
    )


def _curve(results: Sequence[Result]) -> Iterator[str]:
    """Total reward against steps, over one band for each task."""
    totals = [0, *accumulate(chain.from_iterable(result.rewards for result in results))]
    steps, low, high = max(1, len(totals) - 1), min(totals), max(1, *totals)

    def x(step: int) -> float:
        return round(WIDTH * step / steps, 1)

    def y(total: int) -> float:
        return round(HEIGHT * (high - total) / (high - low), 1)

    start = 0
    for index, result in enumerate(results):
        name, width = escape(result.task), x(result.steps)
        yield (
            f'<rect class="band{index % 2}" x="{x(start)}" width="{width}" height="{HEIGHT}">'
            f"<title>{name}: {result.steps:,} steps</title></rect>"
        )
        if width > 7 * len(result.task):
            yield f'<text class="band" x="{x(start) + width / 2}" y="-6">{name}</text>'
        start += result.steps
    yield f'<line x2="{WIDTH}" y1="{y(0)}" y2="{y(0)}"/>'
    for total in {low, high} | ({0} if 12 < y(0) < HEIGHT - 12 else set()):
        yield f'<text class="end" x="-6" y="{y(total) + 4}">{total:,}</text>'
    yield f'<text y="{HEIGHT + 16}">0</text>'
    yield f'<text class="end" x="{WIDTH}" y="{HEIGHT + 16}">{start:,} steps</text>'
    sampled = [*range(0, len(totals), steps // WIDTH + 1), len(totals) - 1]
    yield f'<polyline points="{" ".join(f"{x(at)},{y(totals[at])}" for at in sampled)}"/>'


def _rows(results: Sequence[Result]) -> Iterator[str]:
    longest = max((result.steps for result in results), default=1)
    origins = {skill: result.task for result in results for skill in result.skills_gained}

    def note(kind: str, skill: str, remark: str = "") -> str:
        return f"<li>{kind} <code>{escape(skill)}</code>{escape(remark)}</li>"

    for result in results:
        notes = [
            note("reused", skill, f" from task {origins[skill]}" if skill in origins else "")
            for skill in result.skills_used
            if skill not in result.skills_gained
        ]
        notes += [note("gained", skill) for skill in result.skills_gained]
        yield (
            f'<tr class="{"failed" if result.passed is False else ""}">'
            f'<th scope="row">{escape(result.task)}</th><td class="outcome">{outcome(result)}</td>'
            f'<td class="number">{result.steps:,}</td>'
            f'<td><div class="bar" style="width:{result.steps / longest:.1%}"></div></td>'
            f'<td class="number">{result.wasted:,}</td>'
            f'<td class="number">{result.candidates:,}</td>'
            f"<td><code>{escape(result.program)}</code><ul>{''.join(notes)}</ul></td></tr>"
        )
