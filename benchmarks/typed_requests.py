"""python -m benchmarks.typed_requests: a few examples each, as a person would type them.

The requests are model-written. A batch is written whole, and scored once before the solver is
tuned on it: see docs/solving.md.
"""

from functools import partial
from pathlib import Path

import synth
from benchmarks import trials
from synth.spec.specify import specify

BATCHES = Path(__file__).with_name("request_batches")


def read(batch: str) -> dict[str, tuple[str, str]]:
    """By name, the predicate that is shown and the one that is held back."""
    lines = (BATCHES / f"{batch}.txt").read_text(encoding="utf-8").splitlines()
    fields = (line.split(" ;; ") for line in lines if not line.startswith("#"))
    return {name: (shown, hidden) for name, shown, hidden in fields}


def main() -> None:
    parser = trials.parser(__doc__, timeout=5)
    batches = sorted(path.stem for path in BATCHES.glob("*.txt"))
    parser.add_argument("--batches", nargs="+", choices=batches, default=batches)
    options = parser.parse_args()
    trials.warm_up()
    for batch in options.batches:
        requests, score = read(batch), trials.Score(options)
        for name in trials.chosen(list(requests), options):
            shown, hidden = requests[name]
            whole = specify(f"{shown} && {hidden}")
            trial = trials.attempt(partial(synth.solve, shown, timeout=options.timeout))
            passed = trial.answer is not None and whole.accepts(trial.answer)
            score.record(name, trial, passed)
        print(f"{batch}: right on {score}; {score.timing}")


if __name__ == "__main__":
    main()
