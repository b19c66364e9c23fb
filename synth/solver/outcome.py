"""Why a search ended without an answer."""

from collections.abc import Sequence
from typing import Literal

from attrs import evolve

from synth.library import Library
from synth.program import Program
from synth.spec.spec import Example, Inputs, Spec

Reason = Literal["timeout", "effort", "memory", "exhausted", "contradiction", "coincidence", "slip"]

_HEADLINES: dict[Reason, str] = {
    "timeout": "no program found before the timeout",
    "effort": "no program found with the effort allowed",
    "memory": "no program found within the memory budget",
    "exhausted": "the library holds no such program: the search is exhausted",
    "contradiction": "contradiction",
    "coincidence": "no credible program found",
    "slip": "one example looks mistyped",
}
_MOST_MISSED = 0.9
"""Of the examples. A program that misses more is not near."""
_SHOWN_MISSES = 3
_SAMPLE = 200
"""The nearest program is chosen on this many examples."""


class NotFound(Exception):
    """`reach` is the cost up to which every program was tried; `nearest` fails on `misses`.

    For a coincidence, `nearest` is the best fit, and `question` the inputs of the example to add.
    """

    def __init__(
        self,
        reason: Reason,
        detail: str = "",
        *,
        tried: int = 0,
        reach: int = 0,
        nearest: Program | None = None,
        misses: Sequence[Example] = (),
    ) -> None:
        super().__init__(reason, detail)
        self.reason = reason
        self.detail = detail
        self.tried = tried
        self.reach = reach
        self.nearest = nearest
        self.misses = tuple(misses)
        self.question: Inputs | None = None

    def __str__(self) -> str:
        headline = _HEADLINES[self.reason]
        if self.reason in ("contradiction", "coincidence", "slip"):
            return f"{headline}: {self.detail}"
        progress = f"{self.tried:,} candidates tried, enumerated up to cost {self.reach}"
        return f"{headline} ({progress})\n{self.detail}".rstrip()


def no_fit(
    failure: NotFound, spec: Spec, partly_right: Sequence[Program], library: Library
) -> NotFound:
    """The failure, with whichever program misses fewest examples."""
    sample = evolve(spec, examples=spec.examples[:_SAMPLE])
    missed, at = min(
        ((len(sample.misses(p)), at) for at, p in enumerate(partly_right)), default=(0, 0)
    )
    if 0 < missed <= _MOST_MISSED * len(sample.examples):
        term = partly_right[at].term
        failure.nearest = spec.answer(Program(term, spec.type, library.cost(term, spec.type)))
        failure.misses = tuple(spec.misses(failure.nearest))
        share = f"{len(failure.misses)} of {len(spec.examples)}"
        lines = [f"the nearest is {failure.nearest}", f"which misses {share} examples:"]
        lines += [f"  {spec.show(each)}" for each in failure.misses[:_SHOWN_MISSES]]
        failure.detail = "\n".join(lines)
    return failure


def coincidence(progress: NotFound, spec: Spec, best: Program, question: Inputs | None) -> NotFound:
    advice = "more examples" if question is None else f"an example for {spec.show_call(question)}"
    detail = (
        f"the best fit may be a coincidence (confidence {best.confidence:.2f})\n"
        f"the nearest is {best}\nadd {advice}"
    )
    failure = NotFound(
        "coincidence", detail, tried=progress.tried, reach=progress.reach, nearest=best
    )
    failure.question = question
    return failure


def slip(progress: NotFound, spec: Spec, rest: Program, odd: Example) -> NotFound:
    """`rest` fits every example but the `odd` one."""
    implied = spec.show_output(rest.run(*odd.inputs))
    detail = (
        f"example {odd.number} has {spec.show(odd)}, but the others imply {implied}\n"
        f"they follow {rest}\ncorrect it, or add another like it"
    )
    return NotFound(
        "slip", detail, tried=progress.tried, reach=progress.reach, nearest=rest, misses=[odd]
    )
