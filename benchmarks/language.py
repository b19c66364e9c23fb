"""What users do with one program or library, on a usual input and on one ten times its size."""

import argparse
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from functools import partial
from pathlib import Path
from random import Random

import polars

import synth
from synth.formats import sygus
from synth.formats.examples import read_specification
from synth.lang.types import Scheme
from synth.library.component import Component

Job = Callable[[], object]
RUNS = 5
STEPS = ("map toUpper", "drop 1", "filter (/= ' ')", "reverse", "(++ show (length s + 1))")


def chain(scale: int) -> str:
    """Five steps on a string, `scale` times over."""
    body = "(" + "".join(f"{step} (" for step in STEPS) + "s" + ")" * (len(STEPS) + 1)
    return "\\s -> " + " ++ ".join([body] * scale)


def fresh(program: synth.Program) -> synth.Program:
    return synth.Program(program.term, program.type, program.cost)


def problem(examples: int) -> str:
    constraints = (f'(constraint (= (f "{n}-x") "{n}"))' for n in range(examples))
    grammar = '((S String (x "-" (str.++ S S) (str.at S I))) (I Int (0 1 (str.len S))))'
    return "\n".join([f"(synth-fun f ((x String)) String {grammar})", *constraints])


def jobs(scale: int, folder: Path) -> Iterator[tuple[str, Job]]:
    program = synth.parse(text := chain(scale))
    yield "parse", partial(synth.parse, text)
    yield "str", partial(str, program)
    yield "first call", lambda: fresh(program)("hello world")
    yield "later call", partial(program, "hello world")
    numbers = list(range(1000 * scale))
    yield "call on a list", partial(synth.parse(r"\xs -> sum (map (* 2) xs)"), numbers)
    yield "to_python", program.to_python
    yield "list literal", lambda: str(synth.parse(str(numbers)))
    typed = [f"{numbers[n : n + 5]} -> {n}" for n in numbers]
    yield "typed examples", partial(read_specification, typed)

    programs = synth.enumerate("[Int] -> [Int]", "lists")[1000 : 1000 + 1000 * scale : 5]
    components = [Component(p.term, Scheme(p.type), 1) for p in programs]
    library, path = synth.Library(components), folder / "lines.lib"
    library.save(path)
    with path.open("a") as file:
        file.write(f"# {time.time()}")  # so that the cache does not hold it yet
    yield "Library.save", partial(library.save, folder / "saved.lib")
    yield "Library.load", partial(synth.Library.load, path)
    yield "learn", partial(synth.Library.load("lists").learn, programs[::10])
    yield "sygus.loads", partial(sygus.loads, problem(100 * scale))
    yield from value_jobs(scale)
    yield from table_jobs(scale)


@dataclass
class Node:
    left: "Node | None"
    key: int
    right: "Node | None"


def tree(size: int) -> Node | None:
    return Node(tree(size // 2), size, tree((size - 1) // 2)) if size else None


def value_jobs(scale: int) -> Iterator[tuple[str, Job]]:
    """Calls on Python's own values, of 1,000 parts at the usual size."""
    library, size = synth.Library.load("default").with_types(Node), 1000 * scale
    mirror = "let go NoNode = NoNode; go (Node l k r) = Node (go r) k (go l) in go"
    for name, text, value in [
        ("a dict", "mapValues (+ 1)", {str(n): n for n in range(size)}),
        ("a set", "toSet . filter odd . members", set(range(size))),
        ("JSON", "\\j -> (j :: Json)", [[n, [str(n), None]] for n in range(size // 5)]),
        ("a tree", mirror, tree(size)),
    ]:
        yield f"call on {name}", partial(synth.parse(text, library), value)


def table_jobs(scale: int) -> Iterator[tuple[str, Job]]:
    """On a frame of 1,000 dates at the usual size, three of them typed."""
    random = Random(scale)
    days = [date(1990, 1, 1) + timedelta(random.randrange(15_000)) for _ in range(1000 * scale)]
    typed = [f"{day.day} {day:%b %Y}" if n < 3 else None for n, day in enumerate(days)]
    frame = polars.DataFrame({"in": [f"{day:%m/%d/%Y}" for day in days], "out": typed})
    yield "fill", partial(synth.fill, frame, "out")
    rule = synth.fill(frame, "out").rule
    yield "Rule.dumps", rule.dumps
    yield "Rule.loads", partial(synth.Rule.loads, rule.dumps())
    for export in (rule.to_python, rule.to_sql, rule.to_excel):
        yield f"Rule.{export.__name__}", export


def milliseconds(job: Job) -> float:
    start = time.process_time()
    job()
    return 1000 * (time.process_time() - start)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", help="the jobs whose names hold this")
    only = parser.parse_args().only
    print(f"{'CPU ms':<16}{'first':>9}{'best':>9}{'10x first':>11}{'10x best':>9}")
    with tempfile.TemporaryDirectory() as small, tempfile.TemporaryDirectory() as large:
        for (name, usual), (_, tenfold) in zip(
            jobs(1, Path(small)), jobs(10, Path(large)), strict=True
        ):
            if only in name:
                a, b = ([milliseconds(job) for _ in range(RUNS)] for job in (usual, tenfold))
                print(f"{name:<16}{a[0]:>9.3f}{min(a):>9.3f}{b[0]:>11.3f}{min(b):>9.3f}")


if __name__ == "__main__":
    main()
