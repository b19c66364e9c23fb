"""A run as one self-contained HTML page."""

from collections.abc import Iterable, Iterator, Sequence
from html import escape
from itertools import accumulate, chain, islice
from pathlib import Path
from string import Template

from agent.challenge import Result, Step
from agent.learner import Trial
from agent.views.summary import headline, outcome
from agent.views.tape import Tape

WIDTH, HEIGHT = 1000, 220
MOST_MISTAKES = 300
"""Shown for one task."""
_BEFORE, _AFTER = 160, 60  # the most steps shown on each side of a judgement


def report(results: Sequence[Result], setting: str) -> str:
    template = Template(Path(__file__).with_name("report.html").read_text(encoding="utf-8"))
    return template.substitute(
        headline=escape(headline(results)),
        setting=escape(setting),
        curve="\n".join(_curve(results)),
        rows="\n".join(_rows(results)),
        skills="\n".join(_skills(results)),
        details="\n".join(map(_details, results)),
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
        return f"<li>{kind} {_code(skill)}{escape(remark)}</li>"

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
            f"<td>{_code(result.program)}<ul>{''.join(notes)}</ul></td></tr>"
        )


def _skills(results: Sequence[Result]) -> Iterator[str]:
    """A row for each skill: where it was gained, what it calls, and what calls it."""
    sources = {skill: parts for each in results for skill, parts in each.built_from.items()}

    def names(skills: Iterable[str]) -> str:
        return ", ".join(_code(skill.partition(" = ")[0]) for skill in skills)

    for result in results:
        for skill in result.skills_gained:
            users = (other for other, parts in sources.items() if skill in parts)
            yield (
                f"<tr><td>{_code(skill)}</td><td>{escape(result.task)}</td>"
                f"<td>{names(sources.get(skill, ()))}</td><td>{names(users)}</td></tr>"
            )


def _details(result: Result) -> str:
    trials = "".join(map(_trial, result.trials))
    excerpts = [f"<pre>{escape(each)}</pre>" for each in islice(_mistakes(result), MOST_MISTAKES)]
    if result.wasted > MOST_MISTAKES:
        excerpts.append(f"<p>and {result.wasted - MOST_MISTAKES:,} more</p>")
    return (
        f"<details><summary>Task {escape(result.task)}: hypotheses {len(result.trials)},"
        f" mistakes {result.wasted:,}</summary><ol>{trials}</ol>{''.join(excerpts)}</details>"
    )


def _trial(trial: Trial) -> str:
    scope = f" for questions with {_code(trial.cue)}" if trial.cue else ""
    verdict = "Not refuted."
    if refuted := trial.refutation:
        guess = "nothing" if refuted.guess is None else _code(refuted.guess)
        truth = "which is wrong" if refuted.answer is None else f"not {_code(refuted.answer)}"
        verdict = f"Refuted by {_code(refuted.question)}: it gives {guess}, {truth}."
    return f"<li>{_code(trial.program)}{scope}<p>{verdict}</p></li>"


def _mistakes(result: Result) -> Iterator[str]:
    """For each wrong answer, the dialogue from the judgement before it to the one after."""
    ends = [0, *result.judged_at, result.steps]
    for before, at, after, right in zip(ends, ends[1:], ends[2:], result.marks, strict=False):
        if not right:
            span, tape = slice(max(before, at - _BEFORE), min(after, at + _AFTER)), Tape()
            for step in map(
                Step, result.characters[span], result.replies[span], result.rewards[span]
            ):
                tape.add(step)
            yield "\n".join([f"step {at:,}", *map(str.rstrip, tape.rows(2 * _BEFORE))])


def _code(text: str) -> str:
    return f"<code>{escape(text)}</code>"
