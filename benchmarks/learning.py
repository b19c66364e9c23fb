"""python -m benchmarks.learning: learn on half of the list tasks, and test on the other half."""

import random
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence

from attrs import evolve

import synth
from benchmarks import trials
from synth.batch.rounds import Batch
from synth.batch.workers import Workers
from synth.formats.tasks import Task, read_tasks
from synth.library import Library
from synth.library.file import read_library

SHOWN = 10
EXTRAS = """
0 (==) :: Int -> Int -> Bool
0 (<) :: Int -> Int -> Bool
0 (-)
0 (*)
0 div
0 mod
0 iF
"""
STEPS = [
    r"map (\x -> x * x + 1)",
    r"foldr (\x sums -> x : map (+ x) sums) []",
    r"\xs -> filter (\x -> not (even x)) xs ++ filter even xs",
    r"\xs -> map (\x -> x * length xs) (reverse xs)",
]


def small_library() -> Library:
    polymorphic = Library.load(trials.data("../libraries/polymorphic.lib"))
    return polymorphic | Library(read_library(EXTRAS, "extras"))


def list_tasks() -> list[Task]:
    return read_tasks(trials.data("list_tasks.jsonl"))[0]


def right(tasks: Sequence[Task], library: Library, workers: Workers, timeout: float) -> int:
    """Tasks whose answer, found from the first examples, also fits the others."""
    whole = {evolve(task, examples=task.examples[:SHOWN]): task for task in tasks}
    count = 0
    for task, result, _ in Batch(list(whole), library, workers, timeout).round(1, library):
        if result.program:
            program = synth.parse(f"({result.program}) :: {result.type}")
            count += all(program.attempt(*row[:-1]) == row[-1] for row in whole[task].examples)
    return count


def transfer(name: str, base: Library, workers: Workers, options: Namespace) -> None:
    tasks = list_tasks()[:: options.every]
    random.Random(options.seed).shuffle(tasks)
    train, test = tasks[::2], tasks[1::2]
    batch, learned = Batch(train, base, workers, options.timeout), base
    for number in range(1, options.rounds + 1):
        list(batch.round(number, learned))
        start = time.process_time()
        learned = batch.learned()
        print(
            f"{name}, round {number}: {len(train) - len(batch.waiting())} of {len(train)} training"
            f" tasks; {len(learned.skills)} skills in {time.process_time() - start:.1f} CPU s",
            flush=True,
        )
    before, after = (right(test, each, workers, options.timeout) for each in (base, learned))
    print(f"{name}: right on {before} of {len(test)} test tasks before learning, {after} after")
    print(f"{name}: {after / before:.2f} times as many; {after / len(test):.0%} of all", flush=True)


def composition() -> None:
    base = small_library()
    learned = base.learn(synth.parse(f"({step}) :: [Int] -> [Int]", base) for step in STEPS)
    target = synth.parse(" . ".join(f"({step})" for step in reversed(STEPS)))
    draw = random.Random(0)
    inputs = [draw.choices(range(10), k=length) for length in (3, 4, 5, 6, 7)]
    examples = [(xs, target(xs)) for xs in inputs]
    for name, library, timeout in (("base", base, 10), ("learned", learned, 10)):
        start = time.monotonic()
        try:
            found = synth.solve(examples, library=library, timeout=timeout)
            answer = f"{found}, which costs {base.cost(found.expanded().term)} without skills"
        except synth.NotFound as error:
            answer = error.reason
        print(f"four skills composed, {name}: {answer}; {time.monotonic() - start:.2f} s")


def main() -> None:
    parts = ("small", "default", "composition")
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    parser.add_argument("--every", type=int, default=1, help="take every Nth task")
    parser.add_argument("--timeout", type=float, default=1.0)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--seed", type=int, default=0, help="of the split")
    parser.add_argument("--jobs", type=int, default=1)
    options = parser.parse_args()
    with Workers(options.jobs) as workers:
        for name, base in (("small", small_library()), ("default", Library.load("default"))):
            if name in options.only:
                transfer(name, base, workers, options)
    if "composition" in options.only:
        composition()


if __name__ == "__main__":
    main()
