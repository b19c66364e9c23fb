"""Fitting the weights of the ranking and of the confidences, with and without each fold."""

from argparse import Namespace
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from attrs import evolve
from scipy.optimize import minimize
from scipy.special import expit, softmax

from benchmarks.fitting import report
from benchmarks.fitting.traces import Trace
from primitives.values import FAIL
from synth.cost.model import MODEL, CostModel, Features
from synth.filler.doubts import Doubts
from synth.solver.confidence import Assessment
from synth.solver.features import SCAFFOLDING

STIFFNESS = 1.0
"""Of the pull of each ranking weight towards its present value, which stands where data are few."""
LEAST_LENGTH = 0.25
"""The weight of a program's cost in its library. Users and guides set those costs to be heard."""
COLUMN_WEIGHT = 20
"""The most that all the rows of one column weigh, or long columns would decide everything."""
ASSURING = {"unanimity", "compression", "probability", "plenty", "gives text", "answer"}
"""The figures that may raise a confidence. All others may only lower it."""


class Sample(NamedTuple):
    trace: Trace
    features: Features
    right: bool
    weight: float = 1


def _matrix(rows: Sequence[Features], names: Sequence[str]) -> np.ndarray:
    return np.array([[each.get(name, 0) for name in names] for each in rows], float)


def ranking(traces: Sequence[Trace]) -> dict[str, float]:
    """The weights under which the right fits of each task are likeliest: a conditional logit."""
    mixed = [each.fits for each in traces if len({right for _, right in each.fits}) == 2]
    names = sorted(
        {name for fits in mixed for each, _ in fits for name in each.features} - {SCAFFOLDING}
    )
    tables = [
        (_matrix([each.features for each, _ in fits], names), np.array([r for _, r in fits]))
        for fits in mixed
    ]
    start = _matrix([MODEL.features], names)[0]
    length, prior = names.index("length"), names.index("prior")

    def tied(point: np.ndarray) -> np.ndarray:
        """Those of the length and the prior add up to 1, so scores stay on a library's scale."""
        weights = point[1:].copy()
        weights[prior] = 1 - weights[length]
        return weights

    def loss(point: np.ndarray) -> tuple[float, np.ndarray]:
        scale, weights = point[0], tied(point)
        total, pull = STIFFNESS * ((weights - start) ** 2).sum() / 2, STIFFNESS * (weights - start)
        surplus = np.zeros(len(names))
        for table, right in tables:
            chances = softmax(-scale * table @ weights) + 1e-12
            total -= np.log(chances[right].sum())
            surplus += chances[right] @ table[right] / chances[right].sum() - chances @ table
        slope = pull + scale * surplus
        slope[length], slope[prior] = slope[length] - slope[prior], 0
        return total, np.array([surplus @ weights, *slope])

    bounds = [(0, None)] * (1 + len(names))
    bounds[1 + length] = (LEAST_LENGTH, 1)
    point = minimize(loss, [1, *start], jac=True, bounds=bounds).x
    weights = {"nats per cost": point[0], **dict(zip(names, tied(point), strict=True))}
    return {**MODEL.features, **{name: round(float(each), 3) for name, each in weights.items()}}


def logistic(samples: Sequence[Sample]) -> dict[str, float]:
    """A logistic regression, in which no figure counts the other way from what it means."""
    names = sorted({name for each in samples for name in each.features})
    table = _matrix([{**each.features, "bias": 1} for each in samples], ["bias", *names])
    right, counts = np.array([(each.right, each.weight) for each in samples], float).T

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        logits, pull = table @ weights, np.array([0, *weights[1:]])
        total = counts @ (np.logaddexp(0, logits) - right * logits) + pull @ pull / 2
        return total, (counts * (expit(logits) - right)) @ table + pull

    bounds = [(None, None), *((0, None) if name in ASSURING else (None, 0) for name in names)]
    found = minimize(loss, np.zeros(len(bounds)), jac=True, bounds=bounds).x
    return {name: round(float(each), 3) for name, each in zip(["bias", *names], found, strict=True)}


def fitted(
    models: Mapping[int | None, CostModel], traces: Sequence[Trace], options: Namespace
) -> dict[int | None, CostModel]:
    """Each model, fitted to all but its fold. A task is judged by the one that has not seen it."""
    models = {
        fold: evolve(model, features=ranking([each for each in traces if each.task.fold != fold]))
        for fold, model in models.items()
    }
    assessed = []
    for trace in traces:
        MODEL.features.update(models[trace.task.fold].features)  # scores are the present model's
        assessment = trace.assessment(models[trace.task.fold].prior)
        assessed.append((assessment, Sample(trace, assessment.figures, trace.ranked()[0][1])))
    for section, is_column in [("confidence", False), ("column_confidence", True)]:
        models = _with(section, models, [s for a, s in assessed if a.is_column == is_column])
    answers, rows = [], []
    for assessment, (trace, _, right, _) in assessed:
        assessment.confidence = assessment.under(models[trace.task.fold])
        answers.append((trace, assessment.confidence, right))
        if trace.task.is_column and assessment.confidence >= MODEL.thresholds["column"]:
            rows += _rows(trace, assessment)
    models = _with("row_confidence", models, rows)
    report.answers(answers, options)
    report.rows([(s.trace, models[s.trace.task.fold].of_a_row(s.features), s.right) for s in rows])
    return models


def _rows(trace: Trace, assessment: Assessment) -> Iterator[Sample]:
    held, typed = trace.task.held, trace.task.rows()[0]
    doubts = Doubts(assessment, {row: each.output for row, each in typed.items()})
    for *cells, wanted in held:
        if (value := assessment.leader.program.attempt(*cells)) is not FAIL and value:
            features, _ = doubts.weigh(tuple(cells), value)
            yield Sample(trace, features, value == wanted, min(4, COLUMN_WEIGHT / len(held)))


def _with(
    section: str, models: Mapping[int | None, CostModel], samples: Sequence[Sample]
) -> dict[int | None, CostModel]:
    def without(fold: int | None) -> dict[str, float]:
        return logistic([each for each in samples if each.trace.task.fold != fold])

    return {fold: evolve(model, **{section: without(fold)}) for fold, model in models.items()}
