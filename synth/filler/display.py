"""Rules and results as HTML, for notebooks."""

from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence
from html import escape
from itertools import islice
from typing import Any

from synth.errors import brief
from synth.filler.kinds import text_of
from synth.filler.rule_file import Fields

ROWS = 8


def doubt(other: str | None) -> str:
    return "unlike the typed rows" if other is None else f"or {other!r}"


def rule_html(rule: Fields) -> str:
    examples = ([*row, output] for row, output in islice(rule.examples.items(), ROWS))
    table = _table([*rule.columns, rule.column], ([*map(_text, row)] for row in examples))
    return f"<div>{_heading(rule, '')}{table}</div>"


def result_html(
    rule: Fields,
    counts: str,
    values: Sequence[Any],
    filled: Sequence[int],
    notes: Mapping[int, str],
) -> str:
    """The first rows, and the first that have a note. `filled` is sorted; its cells are bold."""

    def line(index: int) -> list[str]:
        is_new = filled[(at := bisect_left(filled, index)) : at + 1] == [index]
        value = _text(values[index])
        return [str(index), f"<b>{value}</b>" if is_new else value, _text(notes.get(index))]

    shown = sorted({*range(min(ROWS, len(values))), *sorted(notes)[:ROWS]})
    table = _table(["", rule.column, ""], map(line, shown))
    return f"<div>{_heading(rule, f': {counts}')}{table}</div>"


def _heading(rule: Fields, remark: str) -> str:
    read = ", ".join(map(_text, rule.columns))
    return f"<p><b>{_text(rule.column)}</b> from {read}{remark}</p>{rule.program._repr_html_()}"


def _table(names: Sequence[Any], rows: Iterable[Sequence[str]]) -> str:
    def line(tag: str, cells: Iterable[str]) -> str:
        return (
            "<tr>" + "".join(f'<{tag} style="text-align:left">{c}</{tag}>' for c in cells) + "</tr>"
        )

    body = "".join(line("td", row) for row in rows)
    return f"<table><thead>{line('th', map(_text, names))}</thead><tbody>{body}</tbody></table>"


def _text(value: Any) -> str:
    """A notebook would take text between dollar signs for mathematics."""
    return escape(brief(text_of(value))).replace("$", "<span>$</span>")
