"""python -m benchmarks.many_examples: what 1,000 examples cost, against 100."""

from functools import partial
from random import Random
from string import ascii_lowercase

import synth
from benchmarks import trials


def name(random: Random) -> str:
    lengths = random.randint(3, 9), random.randint(3, 9)
    return " ".join("".join(random.choices(ascii_lowercase, k=n)).title() for n in lengths)


def phone(random: Random) -> str:
    return "-".join(str(random.randrange(10**n, 10 ** (n + 1))) for n in (2, 2, 3))


def numbers(random: Random) -> list[int]:
    return [random.randrange(100) for _ in range(random.randint(1, 9))]


PROBLEMS = {
    "initial and surname": (name, lambda text: f"{text[0]}. {text.split()[1]}"),
    "area code": (phone, lambda text: f"({text[:3]}) {text[4:]}"),
    "sort downwards": (numbers, lambda items: sorted(items, reverse=True)),
    "double the evens": (numbers, lambda items: [2 * n for n in items if n % 2 == 0]),
}


def main() -> None:
    parser = trials.parser(__doc__, timeout=20)
    parser.add_argument("--repeats", type=int, default=3, help="the quickest run counts")
    options = parser.parse_args()
    trials.warm_up()
    for title in trials.chosen(list(PROBLEMS), options):
        draw, rule = PROBLEMS[title]
        best = {}
        for count in (100, 1000):
            runs = []
            for seed in range(options.repeats):  # new examples, so that no memo answers
                random = Random(f"{count} {seed}")
                rows = [(given := draw(random), rule(given)) for _ in range(count)]
                runs.append(trials.attempt(partial(synth.solve, rows, timeout=options.timeout)))
                trials.log(f"{title}, {count}", runs[-1], runs[-1].answer is not None, options)
            best[count] = min((run.seconds for run in runs if run.answer is not None), default=None)
        few, many = best.values()
        if few is None or many is None:
            print(f"{title}: not solved")
        else:
            print(f"{title}: {few:.3f} s for 100, {many:.3f} s for 1,000, {many / few:.1f} times")


if __name__ == "__main__":
    main()
