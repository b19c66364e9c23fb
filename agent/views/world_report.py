"""A run in a world as one self-contained HTML page."""

from collections.abc import Iterable, Iterator
from html import escape
from pathlib import Path

from agent.views.report import HEIGHT, WIDTH
from agent.views.world import Run, moving_average, window


def report(run: Run) -> str:
    """The page. It has the head and the style of the challenge's report."""
    template = Path(__file__).with_name("report.html").read_text(encoding="utf-8")
    head = template[: template.index("</style>")].replace("$headline", escape(run.title))
    periods = [(cycles, f"{reward:.3f}") for cycles, reward in run.periods()]
    return f"""{head}  .short {{ width: auto; min-width: 0; }}
</style>
<h1>UCAI in {escape(run.title)}</h1>
<p>{escape(run.standing())}; seed {run.seed}</p>
<h2>Average reward over the last {window(len(run.cycles))} cycles</h2>
<svg viewBox="-56 -22 {WIDTH + 66} {HEIGHT + 44}" role="img" aria-label="Reward against cycles">
{"".join(_curve(run))}
</svg>
<h2>Leading models</h2>
<section><table>{_rows(["Model of", "Weight", "Features -> table"], run.models())}</table></section>
<h2>Rewards</h2>
<table class="short">{_rows(["Cycles", "Average reward"], periods)}</table>
</html>
"""


def _curve(run: Run) -> Iterator[str]:
    """The moving average, with lines at zero and at the optimum."""
    count = len(run.cycles)
    ends = [*range(1, count, count // WIDTH + 1), count]
    means = moving_average(run.rewards, ends).tolist()
    optimum = run.life.optimum
    low, high = min(0, *means, optimum or 0), max(0, *means, optimum or 0)

    def y(reward: float) -> float:
        return round(HEIGHT * (high - reward) / (high - low or 1), 1)

    yield f'<line x2="{WIDTH}" y1="{y(0)}" y2="{y(0)}"/>'
    if optimum is not None:
        yield f'<line x2="{WIDTH}" y1="{y(optimum)}" y2="{y(optimum)}" stroke-dasharray="6"/>'
        yield f'<text class="end" x="{WIDTH}" y="{y(optimum) - 6}">optimum {optimum:.3g}</text>'
    for reward in sorted({low, high}):
        yield f'<text class="end" x="-6" y="{y(reward) + 4}">{reward:.3g}</text>'
    yield f'<text class="end" x="{WIDTH}" y="{HEIGHT + 16}">{count:,} cycles</text>'
    points = (f"{WIDTH * end / count:.1f},{y(mean)}" for end, mean in zip(ends, means, strict=True))
    yield f'<polyline points="{" ".join(points)}"/>'


def _rows(header: list[str], rows: Iterable[Iterable[str]]) -> str:
    def row(tag: str, cells: Iterable[str]) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>\n"

    return f"<thead>{row('th', header)}</thead>" + "".join(row("td", each) for each in rows)
