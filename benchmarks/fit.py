"""python -m benchmarks.fit: fit the cost model, and write synth/cost/weights.json.

It searches every task, with a prior that was counted without the task's fold, and notes which fits
are right. From those it counts the prior, and fits the ranking and the two confidences. The same is
done without each fold, for `benchmarks.suites --folds`. Rerun it when primitives or rules change.
"""

import pickle
import tempfile
from argparse import Namespace
from collections.abc import Sequence
from functools import partial
from hashlib import sha256
from pathlib import Path

from attrs import evolve

from benchmarks import corpus, suites, trials
from benchmarks.fitting import regressions
from benchmarks.fitting.traces import Trace, search
from benchmarks.tasks import (
    COLUMNS,
    FUNCTIONS,
    NEVER_FITTED,
    OWN_COLUMNS,
    OWN_FUNCTIONS,
    RECURSIVE,
    SHUFFLED,
    Task,
    read_suite,
)
from synth.cost.model import FILE, MODEL, CostModel
from synth.cost.prior import count
from synth.lang.data import data_types
from synth.program import Program

SUITES = [*FUNCTIONS, "list_tasks", "practical", *OWN_FUNCTIONS, *RECURSIVE]
SUITES += [*COLUMNS, *OWN_COLUMNS, SHUFFLED]
FOLDS = range(corpus.FOLDS)
_MOST_ANSWER = 400
"""Characters."""


def counted(written: Sequence[Program], answers: dict[str, Program], fold: int | None) -> CostModel:
    """The present model, with a prior that has not seen the fold's answers."""
    others = [program for label, program in answers.items() if corpus.fold_of(label) != fold]
    return evolve(MODEL, counts=count((each.term, each.type) for each in [*written, *others]))


def _teaches(answer: Program) -> bool:
    """A long answer is a listing of cases, and one on a task's own types says nothing of others."""
    return len(str(answer)) < _MOST_ANSWER and not data_types(answer.type)


def searched(tasks: Sequence[Task], folder: Path, options: Namespace) -> list[Trace]:
    """Each search is kept in a scratch file in the folder, so that a run can be resumed."""

    def path(task: Task) -> Path:
        return folder / f"{task.suite}-{sha256(task.label.encode()).hexdigest()[:12]}.pickle"

    missing = [each for each in tasks if each.suite in options.again or not path(each).exists()]
    for trace in suites.run(partial(search, options), missing, options.jobs, folder):
        path(trace.task).write_bytes(pickle.dumps(trace))
    return [pickle.loads(path(each).read_bytes()) for each in tasks]


def main() -> None:
    parser = trials.parser(__doc__, timeout=60)
    parser.add_argument("--effort", type=int, default=2_000_000, help="for each task")
    parser.add_argument("--jobs", type=int, default=1, help="processes")
    parser.add_argument("--folds", type=Path, metavar="FOLDER", help="keep folds and searches here")
    parser.add_argument("--again", nargs="*", default=[], metavar="SUITE", help="search afresh")
    options = parser.parse_args()
    folder = options.folds or Path(tempfile.mkdtemp())
    folder.mkdir(exist_ok=True)
    files = sorted(set(corpus.FOLDER.glob("*.txt")) - {corpus.ANSWERS})
    written = [program for path in files for _, program in corpus.read(path)]
    answers = dict(corpus.read(corpus.ANSWERS))
    for fold in FOLDS:
        counted(written, answers, fold).save(folder / f"{fold}.json")
    tasks = [task for suite in SUITES if suite not in NEVER_FITTED for task in read_suite(suite)]
    traces = searched(tasks, folder, options)
    answers = {each.task.label: answer for each in traces if (answer := each.answer())}
    answers = {label: each for label, each in answers.items() if _teaches(each)}
    header = corpus.ANSWERS.read_text("utf-8").partition("\n")[0]
    lines = [header, *(f"{label} | {answers[label]}" for label in sorted(answers))]
    corpus.ANSWERS.write_text("\n".join(lines) + "\n", "utf-8")
    models = {fold: counted(written, answers, fold) for fold in [*FOLDS, None]}
    traces = [each.under(models[each.task.fold].prior) for each in traces if each.fits]
    for fold, model in regressions.fitted(models, traces, options).items():
        model.save(FILE if fold is None else folder / f"{fold}.json")


if __name__ == "__main__":
    main()
