"""The Bayesian mixture over the models of one half of the percept."""

from collections import defaultdict, deque
from collections.abc import Hashable, Iterable, Sequence
from functools import lru_cache
from math import inf

import numpy as np

from agent.ucai.constants import change_point
from agent.ucai.experience import MAX_SEARCHED, Experience
from agent.ucai.feature import Feature
from agent.ucai.history import Window
from agent.ucai.model import DeterministicModel, Model, StochasticModel
from agent.ucai.search import Candidate, ModelSearch
from synth.lang.terms import Var

Posterior = tuple[tuple[float, Model], ...]
"""Models with their relative weights, the leader first."""

MARGIN = 4.0  # bits behind the leader within which models are sought
WIDTH = 8  # models that are kept up to date
LUCK = 14.0  # bits by which the best of many thousand features can lead by chance
STANDING = 8  # cycles for which a model must lead before its features are built on
_REFINED_MARGIN = 4.0  # bits of likelihood: an idle feature costs about one for each branch
_PLANNED = 3  # each further model multiplies the states of a plan
_PLANNED_WEIGHT, _SIMPLE_WEIGHT = 1 / 4, 1 / 6  # relative to the leader's


class Mixture:
    """`models` are the heaviest known, in order. `skills` are features of models that led long."""

    def __init__(self, search: ModelSearch, experience: Experience, alphabet: int) -> None:
        self._search, self._experience = search, experience
        self._symbols: list[int] = []
        self._numbers: dict[int, int] = {}
        self._numbered = np.zeros(MAX_SEARCHED, np.int64)
        # Models come and go among the leaders, and a new one has the whole history to read.
        self._model = lru_cache(64)(
            lambda features, stochastic: (StochasticModel if stochastic else DeterministicModel)(
                features, alphabet
            )
        )
        self._featureless: list[Model] = [self._model((), False), self._model((), True)]
        self._plainest, self._best_stochastic = self._featureless
        present = [each for each in search.basic if each.text in ("action", "o1")]
        self._markov = self._model(tuple(present), True)
        self._changes: deque[Model] = deque(maxlen=4)
        self._leaders: deque[Model] = deque(maxlen=STANDING)
        self.models = [self._best_stochastic]
        self.skills: dict[Feature, None] = {}

    @property
    def leader(self) -> Model:
        return self.models[0]

    def observe(self, symbol: int, is_noisy: bool) -> None:
        """Weigh the models by the symbol of the latest cycle, and search for better ones.

        In a world that `is_noisy`, a broken rule is put down to chance and not to a change.
        """
        self._symbols.append(symbol)
        self._rank()
        self._build_on_standing_model(is_noisy)
        if (cycles := len(self._symbols)) <= MAX_SEARCHED:
            self._numbered[cycles - 1] = self._numbers.setdefault(symbol, len(self._numbers))
            self._search.advance(self._numbered[:cycles])
            self._search_deterministic(MARGIN, WIDTH)
            # Before the search ends for good, find a model to fall back on if the leader fails.
            best = self._best_stochastic
            limit = (self.leader if cycles < MAX_SEARCHED / 2 else best).bits + MARGIN
            self._admit(self._search.stochastic(best.features, limit)[:_PLANNED])
        self._leaders.append(self.leader)

    def search_deeper(self, depth: int) -> None:
        """Search `depth` times as widely as a cycle does, so that `log_weight` is tighter."""
        if 0 < len(self._symbols) <= MAX_SEARCHED:
            self._search.tighten(self.leader.bits + MARGIN * depth)
            self._search_deterministic(MARGIN * depth, WIDTH * depth)

    def posterior(self) -> Posterior:
        """The `models` that have predicted something, with their shares of the weight."""
        models = [model for model in self.models if not (model.memorises or model.refuted)]
        models = models or [self._best_stochastic]
        weights = [2 ** (models[0].bits - model.bits) for model in models]
        return tuple((w / sum(weights), model) for w, model in zip(weights, models, strict=True))

    def for_planning(self) -> Posterior:
        """The few heaviest models, and two simple ones at a small weight.

        A feature can fit by chance, and then steer the agent away from all that would refute it:
        the best model of basic features guards against that. A stochastic model can track what an
        action goes with and not what it causes: the first-order Markov model guards against that.
        """
        heaviest = self.posterior()[:_PLANNED]
        top, leader = heaviest[0]
        window = leader.window | Window(observations=1)
        weights: dict[Model, float] = defaultdict(float)
        for weight, model in heaviest:
            # Stochastic models branch, so one that reads more than the leader costs many states.
            is_costly = model.varies and model.window | window != window
            if weight >= _PLANNED_WEIGHT * top and not is_costly:
                weights[self._without_unseen_noise(model)] += weight / top
        if self._plainest.bits < leader.bits + LUCK:
            weights.setdefault(self._plainest, _SIMPLE_WEIGHT)
        if leader.varies:
            self._markov.update(self._experience, self._symbols)
            weights.setdefault(self._markov, _SIMPLE_WEIGHT)
        return tuple((weight, model) for model, weight in weights.items())

    def refined(self, relevant: Sequence[Feature]) -> Posterior:
        """`for_planning`, with a leader that varies split by the likeliest feature of the past.

        What looks like chance may depend on the past. The evidence for that comes only to an
        agent that acts on it, and a tree loses little by a feature that does not matter. The
        features tried are the variables, and others known to be `relevant`.
        """
        (weight, leader), *others = self.for_planning()
        behind: dict[Model, float] = {leader: _REFINED_MARGIN}
        for feature in (*self._search.basic, *relevant) if leader.varies else ():
            reads_past = any(feature.window) and not feature.window.step
            if reads_past and feature not in leader.features:
                tree = self._model((*leader.features, feature), True)
                tree.update(self._experience, self._symbols)
                if tree.splits_noise_of(leader):
                    behind[tree] = tree.bits - feature.bits - leader.bits
        return (weight, min(behind, key=behind.__getitem__)), *others

    def certain(self) -> tuple[Model, ...]:
        """The deterministic `models` that the certified prior contains."""
        models = (model for model in self.models if not model.stochastic)
        return tuple(model for model in models if all(each.enumerated for each in model.features))

    def unsearched_share(self) -> float:
        """An estimate of the share of the weight that is not searched; 1 if nothing is certain."""
        known = sum(2**-model.bits for model in self.certain())
        rest = self._search.unsearched()
        return float(rest / (known + rest)) if known else 1.0

    def log_weight(self) -> float:
        """log2 of an upper bound on the weight of all models."""
        parts = [self._search.log_weight(), *(-model.bits for model in self._featureless)]
        return float(np.logaddexp2.reduce(parts))

    def _without_unseen_noise(self, model: Model) -> Model:
        """The deterministic model of the same features, if no context has varied."""
        if model.stochastic and not model.varies:
            model = self._model(model.features, False)
            model.update(self._experience, self._symbols)
        return model

    def _search_deterministic(self, margin: float, width: int) -> None:
        found = self._search.deterministic(self.leader.bits + margin, margin)
        leader = self.leader
        if self._plainest is not leader and (plainest := self._search.plainest(leader.bits + LUCK)):
            self._plainest = self._model(plainest, False)
            self._plainest.update(self._experience, self._symbols)
        self._admit(found, width)

    def _admit(self, found: list[Candidate], width: int = WIDTH) -> None:
        """Rank with `models` the candidates that are heavy enough to join them."""
        last = self.models[-1].bits if len(self.models) >= width else inf
        if heavy := [each for each in found if each.bits < last]:
            self._rank([self._model(each.features, each.stochastic) for each in heavy], width)

    def _rank(self, found: Iterable[Model] = (), width: int = WIDTH) -> None:
        kept = (*self._featureless, *self._changes, self._plainest, self._best_stochastic)
        known = dict.fromkeys((*self.models, *kept, *found))
        for model in known:
            model.update(self._experience, self._symbols)
        distinct: dict[Hashable, Model] = {}
        for model in sorted(known, key=lambda model: model.bits):
            names = [feature.text for feature in model.features]
            if not model.refuted:
                distinct.setdefault((frozenset(names), model.stochastic), model)
        self._best_stochastic = next(model for model in distinct.values() if model.stochastic)
        self.models = list(distinct.values())[:width]

    def _build_on_standing_model(self, is_noisy: bool) -> None:
        """Search near a deterministic model that has led for STANDING cycles."""
        if len(self._leaders) < STANDING or len(set(self._leaders)) > 1:
            return
        if (model := self._leaders[0]).stochastic:
            return
        for feature in model.features:
            if not isinstance(feature.term, Var) and feature not in self.skills:
                self.skills[feature] = None
                self._search.extend((feature,))
                self._search.extend(model.features)
        if not model.refuted:
            return
        # Perhaps it held until now and the world has changed. The step tells time in one episode.
        if self._experience.episodes == 1 and not is_noisy:
            change = change_point(self._experience.situation(-1))
            self._changes.append(self._model((*model.features, change), False))
        self._rank([self._model(model.features, True)])
