"""What one search found: every fit, and whether each is right on the held examples."""

from argparse import Namespace
from collections.abc import Sequence
from contextlib import suppress

from attrs import evolve, frozen

import synth
from benchmarks.suites import COLUMN_EFFORT
from benchmarks.tasks import Task
from synth.cost.model import MODEL
from synth.cost.prior import Prior, choices, root
from synth.filler.column import specification
from synth.filler.steps import on_its_columns
from synth.program import Program
from synth.solver.confidence import Assessment
from synth.solver.features import Behaviour, chosen_share
from synth.solver.ranking import Candidate
from synth.solver.search import Search
from synth.spec.spec import Spec
from synth.spec.specify import specify

_MOST_FITS = 40


@frozen
class Trace:
    task: Task
    spec: Spec | None = None
    fits: Sequence[tuple[Candidate, bool]] = ()
    """Each with whether it is right."""

    def ranked(self) -> list[tuple[Candidate, bool]]:
        return sorted(self.fits, key=lambda pair: pair[0].score)

    def answer(self) -> Program | None:
        """The best fit that is right, as a person would be shown it."""
        best = next((each.program for each, right in self.ranked() if right), None)
        return on_its_columns(best)[0] if best and self.task.is_column else best

    def under(self, prior: Prior) -> "Trace":
        """With its fits' costs under another prior."""

        def again(each: Candidate) -> Candidate:
            cost = prior.total(choices(each.program.term, root(each.program.type)))
            cost *= chosen_share(each.program.term, each.features)
            return evolve(each, features={**each.features, "prior": cost})

        return evolve(self, fits=[(again(each), right) for each, right in self.fits])

    def assessment(self, prior: Prior) -> Assessment:
        assert self.spec is not None
        leader, *others = (each for each, _ in self.ranked())
        return Assessment(leader, others, self.spec, Behaviour(self.spec).similar, prior)


def search(options: Namespace, task: Task) -> Trace:
    try:
        spec = specification(*task.rows()) if task.is_column else specify(task.shown, task.type)
    except synth.InputError:
        return Trace(task)
    library = synth.Library.of("cells" if task.is_column else None)
    effort = options.effort * (COLUMN_EFFORT if task.is_column else 1)
    least = MODEL.thresholds["column"] if task.is_column else None
    searching = Search(spec, library, timeout=options.timeout, effort=effort, min_confidence=least)
    with suppress(synth.NotFound):
        searching.best()
    fits = sorted(searching.ranking.fits.values(), key=lambda each: each.score)[:_MOST_FITS]
    return Trace(task, spec, [(each, task.is_met_by(spec.answer(each.program))) for each in fits])
