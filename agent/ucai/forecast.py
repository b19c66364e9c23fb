"""What a few weighted models together predict for one half of the percept."""

from collections.abc import Hashable, Sequence
from functools import cache, partial
from math import sqrt
from operator import itemgetter
from typing import NamedTuple

from agent.ucai.history import Situation
from agent.ucai.mixture import Posterior
from agent.ucai.model import Context, Model

MAX_BRANCHES = 8
UNINFORMED = 1 / 16  # of its weight is left to a deterministic model in a new context
PLAUSIBLE = 1 / 6  # a symbol this likely is planned for, even if its context has never had it


class Forecast(NamedTuple):
    branches: list[tuple[int, float]]
    """The symbols to plan for, with probabilities that sum to 1. Empty if the models only guess."""
    uncertainty: float
    """The weighted mean of `Model.uncertainty`."""
    novelty: float
    """The share of the weight whose models have never been in this context."""
    mean: float
    """The expected value of the symbol."""
    error: float
    """The posterior standard deviation of `mean`."""


class _Prediction(NamedTuple):
    """One model's part in a Forecast. `vote` is its weight, less in a context that it only guesses.

    `uncertainty` and `novelty` are multiplied by its weight, and the rest by its vote. `square` is
    the expected square of the mean.
    """

    branches: list[tuple[int, float]]
    vote: float
    uncertainty: float
    novelty: float
    mean: float
    square: float


class Forecaster:
    """Holds while the models learn nothing new. `values[symbol]` is what each symbol is worth."""

    def __init__(self, posterior: Posterior, values: Sequence[float] | None = None) -> None:
        self.features = list(dict.fromkeys(f for _, model in posterior for f in model.features))
        self._lookups = [feature.value for feature in self.features]
        total = sum(weight for weight, _ in posterior)
        self._models = [
            (
                cache(partial(_predict, weight / total, model, values)),
                [*map(self.features.index, model.features)],
            )
            for weight, model in posterior
        ]
        self._known: dict[Hashable, Forecast] = {}

    def __call__(self, situation: Situation) -> Forecast:
        found = tuple([lookup(situation) for lookup in self._lookups])
        return self._known.get(found) or self._known.setdefault(found, self._forecast(found))

    def _forecast(self, found: tuple[Hashable, ...]) -> Forecast:
        chances: dict[int, float] = {}
        votes = uncertainty = novelty = mean = square = 0.0
        for predict, places in self._models:
            part = predict(tuple([found[place] for place in places]))
            for symbol, chance in part.branches:
                chances[symbol] = chances.get(symbol, 0) + chance
            votes += part.vote
            uncertainty += part.uncertainty
            novelty += part.novelty
            mean += part.mean
            square += part.square
        likeliest = sorted(chances.items(), key=itemgetter(1), reverse=True)[:MAX_BRANCHES]
        total, mean = sum([chance for _, chance in likeliest]), mean / votes
        branches = [(symbol, chance / total) for symbol, chance in likeliest]
        return Forecast(
            branches, uncertainty, novelty, mean, sqrt(max(0, square / votes - mean**2))
        )


def _predict(
    weight: float, model: Model, values: Sequence[float] | None, context: Context
) -> _Prediction:
    predicted, counts = model.predict(context), model.table.get(context)
    doubt, seen = model.uncertainty(context), counts.hits if counts else ()
    vote = weight if seen or model.stochastic else weight * UNINFORMED
    branches = []
    if seen or (model.stochastic and doubt < 1):
        branches = [(s, vote * p) for s, p in predicted.items() if p >= PLAUSIBLE or s in seen]
    mean = square = 0.0
    if values:
        for symbol, chance in predicted.items():
            mean += chance * values[symbol]
            square += chance * values[symbol] ** 2
        total = sum(predicted.values())
        mean, square = mean / total, square / total
        square = mean**2 + (square - mean**2) * doubt
    uncertainty = weight * doubt
    novelty = 0 if seen else uncertainty
    return _Prediction(branches, vote, uncertainty, novelty, vote * mean, vote * square)
