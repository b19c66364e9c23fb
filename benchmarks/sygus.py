"""python -m benchmarks.sygus: SyGuS PBE-Strings problems, beside cvc5.

cvc5 checks every answer against the file's own constraints. Our time is that of reading and
solving in a warm process; with --cold it is that of a whole `synth solve` process, as cvc5's is.
"""

import re
import resource
import shutil
import statistics
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

from benchmarks import trials
from synth.formats import sygus
from synth.formats.sygus.syntax import Expression, constant, read, write


def fits(definition: str, path: Path) -> bool:
    """Whether cvc5 proves that the definition meets the constraints of a version 2 file."""
    formulas = [write(each[1]) for each in read(path.read_text()) if each[0] == "constraint"]
    query = (
        f"(set-logic ALL) {definition} (assert (not (and true {' '.join(formulas)}))) (check-sat)"
    )
    done = subprocess.run(["cvc5", "--lang=smt2"], input=query, capture_output=True, text=True)
    return done.stdout.strip() == "unsat"


def size(expression: Expression, bound: dict[str, int]) -> int:
    """Nodes, with cvc5's `let` written out."""
    if isinstance(expression, str) or constant(expression) is not None:
        return bound.get(expression, 1)
    if expression[0] == "let":
        named = {name: size(value, bound) for name, value in expression[1]}
        return size(expression[2], bound | named)
    return sum(size(child, bound) for child in expression)


def in_process(path: Path, timeout: float) -> str:
    return sygus.load(path).solve(timeout).definition


def as_process(command: list[str], timeout: float) -> trials.Trial:
    started, before = time.perf_counter(), resource.getrusage(resource.RUSAGE_CHILDREN)
    try:
        printed = subprocess.run(command, capture_output=True, text=True, timeout=timeout).stdout
    except subprocess.TimeoutExpired:
        printed = ""
    seconds, after = time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN)
    found = re.search(r"^\(define-fun .*", printed, re.MULTILINE)
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return trials.Trial(found and found[0], found[0] if found else "no answer", seconds, cpu)


def main() -> None:
    parser = trials.parser(__doc__, timeout=3)
    parser.add_argument("--no-peer", action="store_true", help="do not time cvc5")
    parser.add_argument("--cold", action="store_true", help="start a process for each problem")
    options = parser.parse_args()
    if shutil.which("cvc5") is None:
        raise SystemExit("skipped: cvc5 checks the answers, and it is not installed")
    folder = trials.data("sygus/v2")
    names = trials.chosen(sorted(path.stem for path in folder.glob("*.sl")), options)
    trials.attempt(partial(in_process, folder / f"{names[0]}.sl", options.timeout))  # warms up

    def ours(path: Path) -> trials.Trial:
        if not options.cold:
            return trials.attempt(partial(in_process, path, options.timeout))
        return as_process([sys.executable, "-m", "synth", "solve", str(path)], options.timeout)

    def peers(path: Path) -> trials.Trial:
        return as_process(["cvc5", "--lang=sygus2", str(path)], options.timeout)

    sizes: dict[str, dict[str, int]] = {}
    totals = []
    for solver, run in [("synth", ours), ("cvc5", peers)][: 1 if options.no_peer else 2]:
        done, siblings, sizes[solver] = [], [], {}
        for name in names:
            path = folder / f"{name}.sl"
            trial = run(path)
            body = trial.answer and read(trial.answer)[0][-1]
            passed = trial.answer is not None and fits(trial.answer, path)
            passed = passed and (solver == "cvc5" or sygus.load(path).allows(body))
            trials.log(f"{solver} {name}", trial, passed, options)
            done.append(trial)
            if passed:
                sizes[solver][name] = size(body, {})
            if passed and (long := folder / f"{name}-long.sl").exists():
                siblings.append(fits(trial.answer, long))
                trials.log(f"{solver} {name} on {long.stem}", trial, siblings[-1], options)
        totals.append(sum(trial.seconds for trial in done))
        print(f"{solver}: solved {len(sizes[solver])} of {len(names)}; {trials.timing(done)}")
        print(f"{solver}: {sum(siblings)} of {len(siblings)} answers fit their -long sibling")
    both = [name for name in names if all(name in solved for solved in sizes.values())]
    for solver, solved in sizes.items() if both else ():
        median = statistics.median(solved[name] for name in both)
        print(f"{solver}: median size {median} nodes on the {len(both)} that all solve")
    if not options.no_peer:
        print(f"time against cvc5's: {totals[0] / totals[1]:.2f}")


if __name__ == "__main__":
    main()
