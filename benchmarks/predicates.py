"""python -m benchmarks.predicates: the queries of MagicHaskeller's distribution.

A problem's name is its line number. An answer counts if its printed form, put in the place of f,
makes the predicate True; that does not go through the solver's reading of the predicate.
"""

from functools import partial

import synth
from benchmarks import trials


def holds(predicate: str, program: synth.Program) -> bool:
    return synth.parse(rf"(\f -> {predicate}) ({program})").attempt() is True


def main() -> None:
    parser = trials.parser(__doc__, timeout=7)
    parser.add_argument("--library", help="a library other than the default")
    options = parser.parse_args()
    lines = trials.data("predicates.txt").read_text().splitlines()
    trials.warm_up()
    score = trials.Score(options)
    for name in trials.chosen([str(number + 1) for number in range(len(lines))], options):
        predicate = lines[int(name) - 1]
        trial = trials.attempt(
            partial(synth.solve, predicate, library=options.library, timeout=options.timeout)
        )
        passed = trial.answer is not None and holds(predicate, trial.answer)
        score.record(f"{name} {predicate[:70]}", trial, passed)
    print(f"solved {score}; {score.timing}")


if __name__ == "__main__":
    main()
