"""python -m benchmarks.list_tasks: learn from 10 examples, and be right on the other 5."""

import json
from functools import partial

import synth
from benchmarks import trials

SHOWN = 10


def main() -> None:
    parser = trials.parser(__doc__, timeout=5)
    parser.add_argument("--library", help="a library other than the default")
    options = parser.parse_args()
    lines = trials.data("list_tasks.jsonl").read_text().splitlines()
    tasks = {task["name"]: task for task in map(json.loads, lines)}
    trials.warm_up()
    score = trials.Score(options)
    for name in trials.chosen(list(tasks), options):
        rows = [(*inputs, output) for inputs, output in tasks[name]["examples"]]
        trial = trials.attempt(
            partial(
                synth.solve, rows[:SHOWN], tasks[name]["type"], options.library, options.timeout
            )
        )
        passed = trial.answer is not None and all(
            trial.answer.attempt(*inputs) == output for *inputs, output in rows[SHOWN:]
        )
        score.record(name, trial, passed)
    answered = sum(trial.answer is not None for trial in score.done)
    print(f"right on {score} ({answered} answered); {score.timing}")


if __name__ == "__main__":
    main()
