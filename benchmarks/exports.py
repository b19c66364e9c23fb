"""python -m benchmarks.exports: export each rule that is right on its column, and run it.

The rules are the solver's answers in the corpus, or those of `benchmarks.suites --save FILE`. A
rule counts for a target if its short export, run by the real engine, gives every cell of its table.
Each export is also run on altered rows, which it has not seen: there it may fail, but should not
differ from the rule.
"""

import ast
import json
import random
import statistics
import time
from argparse import Namespace
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import permutations
from pathlib import Path

from attrs import frozen
from rich.console import Console
from rich.table import Table

import synth
from benchmarks import corpus, trials
from benchmarks.engines import ENGINES, Job
from benchmarks.tasks import COLUMNS, read_suite
from primitives.values import FAIL
from synth.export.short import Export
from synth.program import Program

USUAL_TARGETS = [target for target in ENGINES if target != "spark"]  # which needs pyspark
ALTERED_ROWS = 8
INSERTED = [" ", "  ", "-", ".", ",", "/", "'", "(", "\t", "\xa0", "é", "x", "Q", "7", "0", " pm"]


@frozen
class Case:
    name: str
    program: Program
    job: Job
    known: int
    """So many of the job's rows are the table's. The rest are altered."""


def altered(cells: Sequence[str], chance: random.Random) -> tuple[str, ...]:
    """With a character inserted, dropped or replaced in one cell."""
    column = chance.randrange(len(cells))
    text, at = cells[column], chance.randint(0, len(cells[column]))
    new, gone = chance.choice([(chance.choice(INSERTED), 0), ("", 1), (chance.choice(INSERTED), 1)])
    return (*cells[:column], text[:at] + new + text[at + gone :], *cells[column + 1 :])


def right_rules(file: Path | None) -> dict[str, str]:
    """The text of each, by `suite: task`."""
    if file is None:
        lines = corpus.ANSWERS.read_text("utf-8").splitlines()[1:]
        return dict(line.split(" | ", 1) for line in lines)
    outcomes = map(json.loads, file.read_text().splitlines())
    return {
        f"{each['suite']}: {each['name']}": each["remark"]
        for each in outcomes
        if each["verdict"] == "right"
    }


def cases(options: Namespace) -> Iterator[Case]:
    rules = right_rules(options.outcomes)
    named = {task.label: task for suite in options.suites for task in read_suite(suite)}
    for name in trials.chosen([name for name in named if name in rules], options):
        task, text = named[name], rules[name]
        count = len(text.partition("->")[0].split())
        program = synth.parse(f"({text}) :: {'String -> ' * count}String")
        table = [*task.shown, *task.held]
        # The outcome does not say which columns the program takes.
        columns = max(
            permutations(range(len(table[0]) - 1), count),
            key=lambda at: sum(program.attempt(*[x[i] for i in at]) == x[-1] for x in table),
        )
        rows = [tuple(row[at] for at in columns) for row in table]
        examples = [(cells, row[-1]) for cells, row in zip(rows, task.shown, strict=False)]
        names, chance = [f"Column {at + 1}" for at in columns], random.Random(name)
        export = Export(program.term, program.type, names, examples, rows)
        rows = [cells for cells in rows if "".join(cells).strip()]
        others = [altered(chance.choice(rows), chance) for _ in range(ALTERED_ROWS)]
        yield Case(name, program, Job(export, names, [*rows, *others]), len(rows))


def source(export: Export, target: str) -> str:
    if target == "python":
        return export.to_python()
    return export.to_excel() if target == "excel" else export.to_sql(target)


def code_lines(module: str) -> int:
    """Without blank lines and the doctest."""
    doctest = ast.get_docstring(ast.parse(module).body[-1]) or ""
    return sum(map(bool, module.splitlines())) - len(doctest.splitlines()) - 2


def measure(target: str, chosen: Sequence[Case], options: Namespace) -> list[str]:
    exported, sources, seconds = [], [], []
    for case in chosen:
        started = time.process_time()
        try:
            text = source(case.job.export, target)
            refusal = "no short form" if "_general_" in text else ""
        except synth.InputError as error:
            text, refusal = "", error.message
        seconds.append(time.process_time() - started)
        sources += filter(None, [text])
        if options.verbose or (options.failures and refusal):
            print(f"{target} {case.name}: {case.program}\n{refusal or text}\n")
        if not refusal:
            exported.append(case)
    counts = Counter[str]()
    for case, values in zip(exported, ENGINES[target]([x.job for x in exported]), strict=True):
        verdicts = []
        for at, (cells, value) in enumerate(zip(case.job.rows, values, strict=True)):
            wanted = case.program.attempt(*cells)
            is_same = (value or "") == ("" if wanted is FAIL else wanted)
            verdicts.append("same" if is_same else "wrong" if value else "failed")
            if options.failures and not is_same and (value or at < case.known):
                kind = "altered" if at >= case.known else "KNOWN"
                print(
                    f"{target} {kind} {case.name}: {case.program} {cells}: {value!r} for {wanted!r}"
                )
        counts["right"] += set(verdicts[: case.known]) == {"same"}
        counts.update(verdicts[case.known :])
    altered_rows = ALTERED_ROWS * len(exported)
    size = f"{statistics.median(map(len, sources)):.0f} characters"
    if target == "python":
        lines = statistics.median(each.count("\n") for each in sources)
        size = (
            f"{statistics.median(map(code_lines, sources)):.0f} lines of code, {lines:.0f} in all"
        )
    return [
        f"{len(exported)} of {len(chosen)}",
        f"{counts['right'] / len(chosen):.1%}",
        *(f"{counts[verdict] / altered_rows:.2%}" for verdict in ("failed", "wrong")),
        size,
        f"{statistics.median(seconds) * 1000:.0f}",
    ]


def main() -> None:
    parser = trials.parser(__doc__, timeout=0)
    parser.add_argument("suites", nargs="*", default=COLUMNS)
    parser.add_argument("--outcomes", type=Path, metavar="FILE")
    parser.add_argument("--targets", nargs="+", choices=ENGINES, default=USUAL_TARGETS)
    options = parser.parse_args()
    chosen = list(cases(options))
    heads = ("exported", "right", "altered: failed", "wrong", "median size", "median ms")
    table = Table("target", *heads, box=None)
    for target in options.targets:
        table.add_row(target, *measure(target, chosen, options))
    Console(width=120).print(table)


if __name__ == "__main__":
    main()
