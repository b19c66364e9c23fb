"""python -m benchmarks.challenge_questions CHECKOUT: our tasks' questions beside the official ones.

CHECKOUT is a copy of general-ai-challenge/Round1, whose generators need six, deprecation and fado.
Both sides draw many instances from the official words. Each feature of an instance, such as the
length of its first question, is put to a chi-squared test of homogeneity. A task differs if a
p-value is below 1% divided by the number of tests.
"""

import re
import runpy
import sys
from argparse import ArgumentParser
from collections import Counter
from collections.abc import Hashable, Iterator
from functools import cache
from itertools import islice
from pathlib import Path
from random import seed
from string import printable
from typing import Any, NamedTuple

from scipy.stats import chi2_contingency

from agent.challenge import Draw, Task
from agent.challenge.catalogue import MICRO, MINI
from agent.challenge.draw import load_words
from benchmarks.reference import find

QUESTIONS = 12
"""Of each instance of a micro task."""
RARE = 20
"""Values that occur less often, on both sides together, are pooled."""


class Turn(NamedTuple):
    question: str
    right: str
    """The feedback to a right answer. In a mini task, or if there is none, the answer."""
    wrong: str


def ours(task: Task, words: tuple[str, ...], count: int) -> Iterator[list[Turn]]:
    for instance in islice(task.instances(Draw(0, words)), count):
        yield [
            Turn(
                q.text,
                q.answer if task.mini or not q.right else q.feedback(True),
                q.feedback(False),
            )
            for q in islice(instance.questions, QUESTIONS)
        ]


def official(task: Any, count: int) -> Iterator[list[Turn]]:
    said: list[str] = []
    task.set_message = said.append
    starts = [each.event_handler for each in task.get_triggers() if each.type.__name__ == "Start"]

    def turn() -> Turn:
        question, judge = said[-1], task.tasker
        right, wrong = (judge.get_feedback_text(verdict, question) for verdict in (True, False))
        right = right or next(each for each in printable if judge.check_answer(each, question)[1])
        task.give_instructions()
        return Turn(question, right, wrong)

    for _ in range(count):
        for start in starts:
            start(task, None)
        if hasattr(task, "tasker"):
            yield [turn() for _ in range(QUESTIONS)]
        else:
            yield [Turn(said[-1], f"{task.answer}.", task.give_away_message)]


def features(turns: list[Turn], common: set[str]) -> Iterator[tuple[str, Hashable]]:
    """Each is taken once from an instance, so that its values are independent."""

    def shape(text: str) -> str:
        return re.sub(r"\w+", lambda word: word[0] if word[0] in common else "W", text)

    if found := re.fullmatch(r"description: (.*); verify: (.*)\.", turns[0].question):
        # The official terms are in the order of a set, which is uniform only across processes.
        terms = " ".join(sorted(re.split(" (and|or) ", found[1])))
        turns = [turns[0]._replace(question=f"{terms}; {found[2]}.")]
    for part, texts in zip(Turn._fields, zip(*turns, strict=True), strict=True):
        yield f"{part}: distinct", len(set(texts))
        yield f"{part}: longest", max(map(len, texts))
        yield f"{part}: repeats", texts[0] == texts[-1]
        yield f"{part}: text", texts[0]
        yield f"{part}: shape", shape(texts[0])
        yield f"{part}: length", len(texts[0])
        yield f"{part}: letters", len(set(texts[0]))
        yield f"{part}: middle", texts[0][len(texts[0]) // 2 :][:1]
        yield f"{part}: end", texts[0][-3:-2]
    yield "echoes", sum(turn.question.strip(".") in turn.wrong for turn in turns)
    if found:
        description, text = found.groups()
        groups, truth = re.findall("[A-Z]+", description), turns[0].right
        yield "string: length", (truth, len(text))
        yield "string: foreign letters", (truth, sum(each not in description for each in text))
        yield "string: groups missing", (truth, sum(group not in text for group in groups))
        yield "string: occurrences", (truth, sum(map(text.count, groups)))
        yield (
            "string: starts, ends",
            (truth, *(f(tuple(groups)) for f in (text.startswith, text.endswith))),
        )
        yield "description: letters", len(set("".join(groups)))


def p_values(*sides: list[list[Turn]]) -> dict[str, float]:
    firsts = [turns[0] for side in sides for turns in side]
    words = Counter(word for turn in firsts for word in {*re.findall(r"\w\w+", " ".join(turn))})
    common = {word for word, count in words.items() if count > len(firsts) / 50}
    counts = [Counter(each for turns in side for each in features(turns, common)) for side in sides]
    tables: dict[str, dict[Hashable, list[int]]] = {}
    for (name, value), total in sum(counts, Counter()).items():
        row = tables.setdefault(name, {}).setdefault(value if total >= RARE else None, [0, 0])
        row[:] = (old + side[name, value] for old, side in zip(row, counts, strict=True))
    return {name: chi2_contingency([*table.values()]).pvalue for name, table in tables.items()}


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("--instances", type=int, default=1000, help="ten times as many if mini")
    parser.add_argument("--only", default="", help="a regular expression for the tasks' names")
    options = parser.parse_args()
    checkout = runpy.run_path(str(find("round1/official.py")))["Checkout"](options.checkout)
    originals = dict(checkout.select("all"))
    _read_words_once(sys.modules[type(originals["6"]).__module__])
    words = load_words(options.checkout / "src/res/dict_gsl.txt")
    seed(0)
    results = {}
    for task in (each for each in MICRO + MINI if re.match(options.only, each.name)):
        count = options.instances * (10 if task.mini else 1)
        step = 10 if task.name == "mini0" else 1  # ten instances in a row share a description
        sides = ours(task, words, count), official(originals[task.name], count)
        results[task.name] = p_values(*([*side][::step] for side in sides))
    tests = sum(map(len, results.values()))
    differing = 0
    for name, values in results.items():
        if unlike := [f"{key} (p = {p:.0e})" for key, p in values.items() if p < 0.01 / tests]:
            differing += 1
            print(f"{name} differs: {', '.join(unlike)}")
    print(f"{differing} of {len(results)} tasks differ, in {tests:,} tests")


def _read_words_once(module: Any) -> None:
    """The official tasks read and filter their word list anew for each question."""
    load = module.load_dictionary

    @cache
    def without(name: str, forbidden: tuple[str, ...]) -> list[str]:
        return load(name)

    module.load_dictionary = lambda name: [
        *without(name, (*module.load_dictionary.forbidden_strings,))
    ]
    module.load_dictionary.forbidden_strings = []


if __name__ == "__main__":
    main()
