"""A model predicts the next symbol from its context. It is deterministic or stochastic."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from functools import reduce
from math import inf, log2
from operator import or_

from attrs import Factory, define

from agent.ucai.experience import Experience
from agent.ucai.feature import Feature
from agent.ucai.history import Situation, Window
from agent.ucai.likelihood import CONSTANT, FAILING, PARENT_STRENGTH, SHARED, mix, urn
from primitives.values import FAIL
from synth.lang.show import show_value

Context = tuple[Hashable, ...]

SETS = 1 / 3
"""Scales the prior. All sets of features weigh the product of (1 + weight), which is below 3."""
STOCHASTIC = 1 / 16
"""The share of a set's weight that goes to its stochastic models."""
_SHOWN_CONTEXTS, _SHOWN_SYMBOLS = 6, 3


def kind_bits(size: int, stochastic: bool) -> float:
    """The prior bits of a model of `size` features, besides those of the features themselves."""
    return -log2(SETS * (STOCHASTIC / max(1, size) if stochastic else 1 - STOCHASTIC))


@define
class Counts:
    """How often each symbol came. `constant` and `shared` are as in `likelihood.mix`."""

    hits: dict[int, float] = Factory(dict)
    total: float = 0
    constant: float = CONSTANT
    shared: float = SHARED

    def add(self, symbol: int, amount: float = 1) -> None:
        self.hits[symbol] = self.hits.get(symbol, 0) + amount
        self.total += amount


class Model(ABC):
    """Predicts one of `alphabet` symbols. `table` holds the symbols that each context has had."""

    stochastic: bool

    def __init__(self, features: tuple[Feature, ...], alphabet: int) -> None:
        self.features = features
        self.window = reduce(or_, (feature.window for feature in features), Window())
        self.bits = kind_bits(len(features), self.stochastic) + sum(f.bits for f in features)
        self.table: dict[Context, Counts] = {}
        self.changed = 0
        """How many cycles it had read when a context last had a symbol for the first time."""
        self._cycles = 0
        self._alphabet = alphabet
        self._urn = Counts()

    @property
    def refuted(self) -> bool:
        return self.bits == inf

    @property
    def memorises(self) -> bool:
        """Whether no context has come twice, so that the model has predicted nothing."""
        return len(self.table) == self._cycles

    @property
    def varies(self) -> bool:
        """Whether some context has had two different symbols."""
        return any(len(counts.hits) > 1 for counts in self.table.values())

    def context(self, situation: Situation) -> Context:
        return tuple([feature.value(situation) for feature in self.features])

    def update(self, experience: Experience, symbols: Sequence[int]) -> None:
        """Read the cycles that it has not yet read, given the symbol of every cycle."""
        if self.refuted or self._cycles == len(symbols):
            return
        for context in experience.contexts(self.features, self._cycles):
            symbol = symbols[self._cycles]
            self._cycles += 1
            if symbol not in self._urn.hits:
                self.bits -= log2(self._alphabet * (len(self._urn.hits) + 1))
            if not (chance := self._learn(context, symbol)):
                self.bits = inf
                return
            self.bits -= log2(chance)

    @abstractmethod
    def predict(self, context: Context) -> dict[int, float]:
        """The probability of each symbol that has ever come. Unseen symbols have the rest."""

    @abstractmethod
    def uncertainty(self, context: Context) -> float:
        """What one more visit would teach: 1 for a new context, down to 0 for a known one."""

    @abstractmethod
    def _learn(self, context: Context, symbol: int) -> float:
        """Count the symbol, and return the probability that it had."""

    def _overall(self, symbol: int) -> float:
        return urn(self._urn.hits.get(symbol, 0), self._urn.total, 1 / self._alphabet, 1)

    def describe(self, show: Callable[[int], str]) -> str:
        """The model as `features -> {context: symbols, ...}`. `show` names a symbol."""

        def entry(context: Context) -> str:
            counts = self.table[context]
            likeliest = sorted(counts.hits.items(), key=lambda pair: -pair[1])
            parts = [f"{show(symbol)} {hits / counts.total:.0%}" for symbol, hits in likeliest]
            parts[_SHOWN_SYMBOLS:] = ["..."] * (len(parts) > _SHOWN_SYMBOLS)
            symbols = " | ".join(parts) if len(parts) > 1 else show(likeliest[0][0])
            values = [show_value(list(v) if type(v) is tuple else v) for v in context]
            return f"{_together(values)}: {symbols}" if context else symbols

        contexts = sorted(c for c, counts in self.table.items() if counts.total and FAIL not in c)
        entries = [entry(context) for context in contexts[:_SHOWN_CONTEXTS]]
        entries += [f"{len(contexts) - len(entries)} more"] * (len(contexts) > len(entries))
        text = "".join(entries) or "unknown"
        if self.features:
            text = f"{_together([f.text for f in self.features])} -> {{{', '.join(entries)}}}"
        return f"by chance, {text}" if self.stochastic else text


class DeterministicModel(Model):
    """Each context has one symbol, drawn from an urn at its first visit. Another refutes it.

    Where a feature fails there is no context, and the symbol is a fresh draw.
    """

    stochastic = False

    def predict(self, context: Context) -> dict[int, float]:
        if counts := self.table.get(context):
            return counts.hits
        return {symbol: self._overall(symbol) for symbol in self._urn.hits}

    def uncertainty(self, context: Context) -> float:
        return context not in self.table and FAIL not in context

    def _learn(self, context: Context, symbol: int) -> float:
        if counts := self.table.get(context):
            return symbol in counts.hits
        chance = self._overall(symbol)
        self._urn.add(symbol)
        if FAIL in context:
            return chance * FAILING
        self.table[context] = Counts({symbol: 1}, 1)
        self.changed = self._cycles
        return chance


class StochasticModel(Model):
    """Each context has a distribution, under a hierarchical Dirichlet prior: see `likelihood.mix`.

    A context's parent is the context less its last feature. It lends its counts to rare contexts.
    """

    stochastic = True

    def __init__(self, features: tuple[Feature, ...], alphabet: int) -> None:
        super().__init__(features, alphabet)
        self._parents: dict[Context, Counts] = defaultdict(Counts)
        self._backoffs: dict[Context, dict[int, float]] = {}  # by parent, until the next symbol

    def predict(self, context: Context) -> dict[int, float]:
        if (parent := context[:-1]) not in self._backoffs:
            counts = self._parents.get(parent, _EMPTY)
            self._backoffs[parent] = {each: self._backoff(counts, each) for each in self._urn.hits}
        counts = self.table.get(context, _EMPTY)
        # `mix` is linear in the hits and the backoff, so two calls serve for every symbol.
        per_hit = mix(1, counts.total, counts.constant, counts.shared, 0)[0]
        inherited = mix(0, counts.total, counts.constant, counts.shared, 1)[0]
        return {
            symbol: per_hit * counts.hits.get(symbol, 0) + inherited * backoff
            for symbol, backoff in self._backoffs[parent].items()
        }

    def uncertainty(self, context: Context) -> float:
        if counts := self.table.get(context):
            return (1 - counts.constant) / (1 + counts.total)
        return 1 / (1 + self._parents.get(context[:-1], _EMPTY).total)

    def _learn(self, context: Context, symbol: int) -> float:
        counts = self.table.get(context) or self.table.setdefault(context, Counts())
        parent = self._parents[context[:-1]]
        hits, backoff = counts.hits.get(symbol, 0), self._backoff(parent, symbol)
        chance, counts.constant, counts.shared = mix(
            hits, counts.total, counts.constant, counts.shared, backoff
        )
        self._backoffs.clear()
        if symbol not in parent.hits:
            self._urn.add(symbol)
        if symbol not in counts.hits:
            self.changed = self._cycles
        # A repeat tells of the parent's distribution only as far as the context shares it.
        parent.add(symbol, counts.shared if symbol in counts.hits else 1)
        counts.add(symbol)
        return chance

    def _backoff(self, parent: Counts, symbol: int) -> float:
        """The symbol's probability in a new context of this parent."""
        return urn(parent.hits.get(symbol, 0), parent.total, self._overall(symbol), PARENT_STRENGTH)


_EMPTY = Counts()


def _together(parts: Sequence[str]) -> str:
    return parts[0] if len(parts) == 1 else f"({', '.join(parts)})"
