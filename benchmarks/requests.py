"""python -m benchmarks.requests: everyday problems on short inputs, and on far longer ones.

The problems are model-written. Each is learned from 5 random examples, and tried on 30 others.
"""

from collections.abc import Callable
from functools import partial
from itertools import accumulate, groupby, pairwise
from random import Random
from typing import Any

import synth
from benchmarks import trials
from synth.spec.specify import specify

SHOWN, HIDDEN = 5, 30
WORDS = "ox red fig tree lamp stone river orange window harbour mountain telescope".split()  # noqa: SIM905


class Draw(Random):
    """Arguments. Those without a fixed form are `scale` times their usual length."""

    scale = 1

    def several(self, item: Callable[[], Any]) -> list[Any]:
        return [item() for _ in range(self.randint(3, 7) * self.scale)]

    def small(self) -> int:
        return self.randint(1, 4)

    def number(self) -> int:
        return self.randint(-30, 99)

    def numbers(self) -> list[int]:
        """The range grows too, or all long lists would have the same least and greatest."""
        return self.several(lambda: self.randint(-30 * self.scale, 99 * self.scale))

    def digits(self) -> list[int]:
        return self.several(self.small)

    def grid(self) -> list[list[int]]:
        return self.several(lambda: [self.number() for _ in range(3)])

    def word(self) -> str:
        return self.choice(WORDS)

    def words(self) -> list[str]:
        return self.several(self.word)

    def sentence(self) -> str:
        return " ".join(self.words())

    def snake(self) -> str:
        return "_".join(self.words())

    def name(self) -> str:
        return f"{self.word()} {self.word()}".title()

    def path(self) -> str:
        return f"/{'/'.join(self.words())}.{self.choice(['py', 'txt', 'json'])}"

    def address(self) -> str:
        return f"{self.word()}.{self.word()}@{self.word()}.{self.choice(['org', 'io'])}"

    def log(self) -> str:
        level = self.choice(["INFO", "ERROR", "DEBUG"])
        return f"{self.randint(10, 23)}:{self.randint(10, 59)} [{level}] {self.sentence()}"

    def phone(self) -> str:
        return str(self.randrange(10**9, 10**10))

    def listing(self) -> str:
        return ",".join(map(str, self.numbers()))

    def scores(self) -> list[tuple[str, int]]:
        return self.several(lambda: (self.word(), self.randrange(1000)))

    def pairs(self) -> list[tuple[int, int]]:
        return self.several(lambda: (self.number(), self.number()))

    def record(self) -> tuple[str, int]:
        return self.name(), self.randint(1, 90)

    def price(self) -> float:
        return self.randrange(10_000) / 100

    def prices(self) -> list[float]:
        return self.several(self.price)


# The kinds of the arguments, and the rule.
PROBLEMS: dict[str, tuple[str, Callable[..., Any]]] = {
    "camel case": ("snake", lambda s: s.split("_")[0] + "".join(s.title().split("_")[1:])),
    "dotted initials": ("sentence", lambda s: "".join(f"{w[0].upper()}." for w in s.split())),
    "stem of a file": ("path", lambda s: s.rpartition("/")[2].partition(".")[0]),
    "name from address": ("address", lambda s: s.partition("@")[0].replace(".", " ").title()),
    "masked address": ("address", lambda s: f"{s[0]}***@{s.partition('@')[2]}"),
    "level and time": ("log", lambda s: f"{s.split()[1][1:-1].lower()} at {s[:5]}"),
    "phone": ("phone", lambda s: f"({s[:3]}) {s[3:6]}-{s[6:]}"),
    "quoted list": ("words", lambda ws: ", ".join(f"'{w}'" for w in ws)),
    "hashtags": ("sentence", lambda s: " ".join(f"#{w}" for w in s.split())),
    "long words": ("sentence", lambda s: " ".join(w for w in s.split() if len(w) > 4)),
    "first words": ("sentence small", lambda s, n: " ".join(s.split()[:n]) + "..."),
    "largest listed": ("listing", lambda s: max(map(int, s.split(",")))),
    "link": ("word path", lambda w, p: f'<a href="{p}">{w.title()}</a>'),
    "login": ("name small", lambda s, n: f"{s[0]}{s.split()[1]}{n}".lower()),
    "numbered": ("words", lambda ws: [f"{i}. {w}" for i, w in enumerate(ws, 1)]),
    "affine": ("numbers", lambda xs: [3 * x + 7 for x in xs]),
    "no negatives": ("numbers", lambda xs: [max(x, 0) for x in xs]),
    "differences": ("numbers", lambda xs: [b - a for a, b in pairwise(xs)]),
    "above a limit": ("numbers number", lambda xs, n: [x for x in xs if x > n]),
    "less the least": ("numbers", lambda xs: (lambda low: [x - low for x in xs])(min(xs))),
    "top three": ("numbers", lambda xs: sorted(xs, reverse=True)[:3]),
    "running maximum": ("numbers", lambda xs: list(accumulate(xs, max))),
    "sum of even squares": ("numbers", lambda xs: sum(x * x for x in xs if x % 2 == 0)),
    "place of the largest": ("numbers", lambda xs: xs.index(max(xs))),
    "run lengths": ("digits", lambda xs: [(x, len([*run])) for x, run in groupby(xs)]),
    "row sums": ("grid", lambda rows: list(map(sum, rows))),
    "column sums": ("grid", lambda rows: list(map(sum, zip(*rows, strict=True)))),
    "scale and shift": ("numbers small number", lambda xs, a, b: [a * x + b for x in xs]),
    "ends": ("numbers", lambda xs: (min(xs), max(xs))),
    "winner": ("scores", lambda rows: max(rows, key=lambda row: row[1])[0]),
    "by score": ("scores", lambda rows: [w for w, _ in sorted(rows, key=lambda row: row[1])]),
    "passed": ("scores", lambda rows: [w for w, n in rows if n >= 500]),
    "query string": ("scores", lambda rows: "&".join(f"{w}={n}" for w, n in rows)),
    "bill": ("pairs", lambda rows: sum(a * b for a, b in rows)),
    "caption": ("record", lambda row: f"{row[0].split()[1]} ({row[1]})"),
    "pages": ("number small", lambda n, size: (n + size - 1) // size),
    "distance": ("number number", lambda a, b: abs(a - b)),
    "perimeter": ("number number", lambda a, b: 2 * (a + b)),
    "with tax": ("price", lambda x: x * 1.19),
    "inches": ("prices", lambda xs: [x * 2.54 for x in xs]),
    "Fahrenheit": ("price", lambda x: x * 1.8 + 32),
    "shares": ("prices", lambda xs: (lambda total: [x / total for x in xs])(sum(xs))),
    "has a word": ("sentence word", lambda s, w: w in s.split()),
}  # fmt: skip


def main() -> None:
    parser = trials.parser(__doc__, timeout=5)
    parser.add_argument("--scales", type=int, nargs="+", default=[1, 10, 1000])
    parser.add_argument("--short", type=int, default=0, help="examples left at the usual length")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    trials.warm_up()
    for scale in options.scales:
        score = trials.Score(options)
        for name in trials.chosen(list(PROBLEMS), options):
            kinds, rule = PROBLEMS[name]
            draw, rows = Draw(f"{name} {options.seed}"), []
            for index in range(SHOWN + HIDDEN):
                draw.scale = scale if options.short <= index < SHOWN else 1
                arguments = [getattr(draw, kind)() for kind in kinds.split()]
                rows.append((*arguments, rule(*arguments)))
            trial = trials.attempt(partial(synth.solve, rows[:SHOWN], timeout=options.timeout))
            passed = trial.answer is not None and not specify(rows).misses(trial.answer)
            score.record(name, trial, passed)
        print(f"{scale:,} times as long: right on {score}; {score.timing}")


if __name__ == "__main__":
    main()
