"""python -m benchmarks.ablation: the right answers that each rule, witness and feature earns.

Every task is scored once, noting which parts its answer owes something to. Then each part is
switched off, and its own tasks are scored again, quickest first, until it has clearly earned its
place. Other tasks could change only by the effort that the part used to take.
"""

import json
import os
from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from unittest.mock import patch

from attrs import asdict, evolve

from benchmarks import fit, suites
from benchmarks.suites import Outcome
from benchmarks.tasks import NEVER_FITTED, Task, read_suite
from synth.cost.model import MODEL
from synth.lang.terms import subterms
from synth.solver import scheduler
from synth.solver.derivation import Derivation
from synth.solver.ranking import Ranking
from synth.solver.rule import Attempt, Rule
from synth.solver.verifier import Verifier
from synth.solver.witnesses import pieces
from synth.solver.witnesses.family import Family, Sources
from synth.solver.witnesses.proposal import Proposal

EARNED = 3
"""More tasks lost than gained."""
_FIRST_BATCH = 8


class Credit:
    """Watches one task's search, to learn what its best fit was made of."""

    def __init__(self) -> None:
        self._made: list[tuple[str, Derivation | Proposal]] = []
        self._winner: Derivation | None = None
        self._rankings: dict[Ranking, None] = {}

    def watching(self) -> ExitStack:
        rules = [*map(self._rule, scheduler.all_rules())]
        families = [*map(self._family, pieces.all_families())]
        improve, add = Verifier.improve, Ranking.add

        def improving(verifier: Verifier, found: Derivation) -> None:
            before = [each.best for each in self._rankings]
            try:
                improve(verifier, found)
            finally:
                if before != [each.best for each in self._rankings]:
                    self._winner = found

        def adding(ranking: Ranking, *arguments, **options) -> None:
            self._rankings[ranking] = None
            add(ranking, *arguments, **options)

        stack = ExitStack()
        stack.enter_context(patch.object(scheduler, "all_rules", lambda: rules))
        stack.enter_context(patch.object(pieces, "all_families", lambda: families))
        stack.enter_context(patch.object(Verifier, "improve", improving))
        stack.enter_context(patch.object(Ranking, "add", adding))
        return stack

    def parts(self) -> list[str]:
        """Those that made a subterm of the answer, and the features that decide the ranking."""
        used = {*subterms(self._winner.term())} if self._winner else set()
        names = {name for name, made in self._made if used and made.term() in used}
        for ranking in (each for each in self._rankings if each.best):
            for name, weight in MODEL.features.items():
                scores = {
                    each: each.score - weight * each.features.get(name, 0)
                    for each in ranking.fits.values()
                }
                names |= {name} if min(scores.values()) < scores[ranking.best] else set()
        return sorted(names - {"length", "prior"})

    def _rule(self, rule: Rule) -> Rule:
        def attempting(name: str, attempt: Attempt, *limits: float) -> Derivation | None:
            if found := attempt(*limits):
                self._made.append((name, found))
            return found

        def expand(*arguments):
            for each in rule.expand(*arguments):
                name = each.kind or rule.name
                yield each._replace(attempt=partial(attempting, name, each.attempt))

        return evolve(rule, expand=expand)

    def _family(self, family: Family) -> Family:
        def propose(sources: Sources) -> Iterator[Proposal]:
            for each in family.propose(sources):
                self._made.append((family.name, each))
                yield each

        return evolve(family, propose=propose)


def credited(options: Namespace, task: Task) -> tuple[Outcome, list[str]]:
    credit = Credit()
    with credit.watching():
        return suites.score(options, task), credit.parts()


def without(part: str, tasks: Sequence[tuple[Task, Outcome]], options: Namespace) -> str:
    os.environ["MAGICSYNTH_WITHOUT"] = part
    lost, gained, start = [], [], 0
    while start < len(tasks) and len(lost) - len(gained) < EARNED:
        batch = dict(enumerate(tasks[start : 3 * start + _FIRST_BATCH]))
        again = suites.run(
            partial(suites.score, options), [task for task, _ in batch.values()], options.jobs, None
        )
        for (task, before), after in zip(batch.values(), again, strict=True):
            if (before.verdict == "right") != (after.verdict == "right"):
                (lost if before.verdict == "right" else gained).append(task.label)
        start += len(batch)
    names = f": {'; '.join(lost)} | {'; '.join(gained)}" if options.verbose else ""
    counts = f"in {len(tasks):3}, rerun {start:3}, lost {len(lost):2}, gained {len(gained):2}"
    return f"{part:24} {counts}{names}"


def main() -> None:
    parser = suites.options_for(__doc__)
    parser.add_argument("parts", nargs="*", help="only these")
    parser.add_argument("--keep", type=Path, metavar="FILE", help="the first scoring, to reuse")
    options = parser.parse_args()
    named = [suite for suite in fit.SUITES if suite not in NEVER_FITTED]
    tasks = [task for suite in named for task in read_suite(suite)]
    if options.keep and options.keep.exists():
        first = [(Outcome(**each), parts) for each, parts in json.loads(options.keep.read_text())]
    else:
        first = [*suites.run(partial(credited, options), tasks, options.jobs, None)]
    if options.keep:
        options.keep.write_text(json.dumps([(asdict(each), parts) for each, parts in first]))
    scored = sorted(zip(tasks, first, strict=True), key=lambda pair: pair[1][0].seconds)
    declared = [each.name for each in [*scheduler.all_rules(), *pieces.all_families()]]
    for part in options.parts or sorted({*declared, *MODEL.shares, *MODEL.features}):
        own = [(task, outcome) for task, (outcome, parts) in scored if part in parts]
        print(without(part, own, options), flush=True)


if __name__ == "__main__":
    main()
