"""python -m benchmarks.fill: columns that come out wholly right from three typed rows."""

from functools import partial
from pathlib import Path

from attrs import evolve

import synth
from benchmarks import trials

FOLDER = Path(__file__).with_name("fill_tasks")


def read_tasks(path: Path) -> dict[str, list[list[str]]]:
    tasks = {}
    for block in path.read_text(encoding="utf-8").split("\n# ")[1:]:
        name, *lines = block.strip("\n").split("\n")
        pairs = (line.split(" => ") for line in lines)
        tasks[name] = [[*inputs.split(" | "), output] for inputs, output in pairs]
    return tasks


def main() -> None:
    parser = trials.parser(__doc__, timeout=5)
    parser.add_argument("--typed", type=int, default=3, help="rows typed (default 3)")
    parser.add_argument("files", nargs="*", type=Path, help="other files of tasks")
    options = parser.parse_args()
    synth.fill([["a b", "b"], ["c d", ""]], 1)  # loads the modules
    for path in options.files or sorted(FOLDER.glob("*.txt"), reverse=True):
        tasks, score, silent, alarms = read_tasks(path), trials.Score(options), 0, 0
        for name in trials.chosen(list(tasks), options):
            rows = tasks[name]
            given = [*rows[: options.typed], *([*row[:-1], ""] for row in rows[options.typed :])]
            trial = trials.attempt(partial(synth.fill, given, -1, options.timeout))
            passed = trial.answer is not None and trial.answer.rows == rows
            if trial.answer is not None:
                values, doubtful = trial.answer.values, trial.answer.doubtful
                wrong = [index for index, row in enumerate(rows) if values[index] != row[-1]]
                silent += any(values[index] and index not in doubtful for index in wrong)
                alarms += passed and bool(doubtful)
                notes = [f"{values[i]!r}{'?' * (i in doubtful)} for {rows[i]}" for i in wrong]
                trial = evolve(trial, remark="\n        ".join([str(trial.answer.program), *notes]))
            score.record(name, trial, passed)
        print(
            f"{path.stem}: {score} wholly right ({alarms} with doubts),"
            f" {silent} wrong with no doubt\n  {score.timing}"
        )


if __name__ == "__main__":
    main()
