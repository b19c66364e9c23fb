"""python -m benchmarks.guide: candidates tried on the list tasks, with and without the guide."""

import json
import statistics
from typing import Any, NamedTuple

from benchmarks import trials
from benchmarks.list_tasks import SHOWN
from synth.library import Library
from synth.neural import guide
from synth.solver.api import Guide
from synth.solver.search import Search
from synth.spec.specify import specify

HARD = 10_000


class Attempt(NamedTuple):
    trial: trials.Trial
    tried: int
    right: bool


def attempt(task: dict[str, Any], steer: Guide | None, effort: int, timeout: float) -> Attempt:
    rows = [(*inputs, output) for inputs, output in task["examples"]]
    library = Library.of(None)
    spec = specify(rows[:SHOWN], task["type"], library)
    searches = []

    def search() -> Any:
        steered = steer(spec, library) if steer else library
        searches.append(Search(spec, steered, timeout=timeout, effort=effort))
        return searches[0].best()

    trial = trials.attempt(search)
    right = trial.answer is not None and all(
        trial.answer.attempt(*inputs) == output for *inputs, output in rows[SHOWN:]
    )
    return Attempt(trial, searches[0].tried, right)


def main() -> None:
    parser = trials.parser(__doc__, timeout=120)
    parser.add_argument("--effort", type=int, default=5_000_000, help="candidates for each task")
    parser.add_argument("--guide", default="default", help="a file from `synth guide train`")
    options = parser.parse_args()
    lines = trials.data("list_tasks.jsonl").read_text().splitlines()
    tasks = {task["name"]: task for task in map(json.loads, lines)}
    steers = {"unguided": None, "guided": guide.load(options.guide)}
    trials.warm_up()
    done: dict[str, list[Attempt]] = {label: [] for label in steers}
    for name in trials.chosen(list(tasks), options):
        for label, steer in steers.items():
            found = attempt(tasks[name], steer, options.effort, options.timeout)
            trials.log(f"{label:8} {found.tried:9,} {name}", found.trial, found.right, options)
            done[label].append(found)
    hard = [index for index, each in enumerate(done["unguided"]) if each.tried > HARD]
    for label, attempts in done.items():
        right = sum(each.right for each in attempts)
        timing = trials.timing([each.trial for each in attempts])
        print(f"{label}: right on {right} of {len(attempts)}; {timing}")
    if hard:
        before, after = (statistics.median(done[label][i].tried for i in hard) for label in steers)
        print(
            f"on the {len(hard)} tasks that take over {HARD:,} candidates unguided, the median is "
            f"{before:,.0f} unguided and {after:,.0f} guided: {before / after:.2f} times fewer"
        )


if __name__ == "__main__":
    main()
