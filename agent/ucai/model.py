"""A model predicts the next symbol from its context. It is deterministic or stochastic."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from functools import reduce
from math import inf, log2
from operator import or_
from typing import NamedTuple

from attrs import Factory, define

from agent.ucai.experience import Experience
from agent.ucai.feature import Feature
from agent.ucai.history import Situation, Window
from agent.ucai.likelihood import CONSTANT, FAILING, LEAF, at_leaf, urn, weigh
from primitives.values import FAIL
from synth.lang.show import show_value

Context = tuple[Hashable, ...]

SETS = 1 / 3
"""Scales the prior. All sets of features weigh the product of (1 + weight), which is below 3."""
STOCHASTIC = 1 / 16
"""The share of a set's weight that goes to its stochastic models."""
_FEW_RECUR = 1 / 16  # of the contexts
_SPLIT = 1.5  # parts to a context on average: a feature that makes fewer is all but redundant
_SHOWN_CONTEXTS, _SHOWN_SYMBOLS = 6, 3


def kind_bits(size: int, stochastic: bool) -> float:
    """The prior bits of a model of `size` features, besides those of the features themselves."""
    return -log2(SETS * (STOCHASTIC / max(1, size) if stochastic else 1 - STOCHASTIC))


@define
class Counts:
    """How often each symbol came."""

    hits: dict[int, float] = Factory(dict)
    total: float = 0

    def add(self, symbol: int) -> None:
        self.hits[symbol] = self.hits.get(symbol, 0) + 1
        self.total += 1


@define
class _Node(Counts):
    """A context of a tree, with the probability that it is a leaf, and then that it is constant."""

    leaf: float = LEAF
    constant: float = CONSTANT


class _Path(NamedTuple):
    """What the nodes from the root to a context predict. Each list has an item for each symbol.

    `as_leaf` is the last node's own prediction. `chances` and `doubt` sum over the nodes, each
    weighted by the probability that it is the leaf. `rest` is the probability that none is.
    """

    overall: list[float]
    as_leaf: list[float]
    chances: list[float]
    doubt: float
    rest: float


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
        self._recurred: set[Context] = set()
        self._alphabet = alphabet
        self._urn = Counts()

    @property
    def refuted(self) -> bool:
        return self.bits == inf

    @property
    def memorises(self) -> bool:
        """Whether hardly any context has come twice, so that a new one is not worth trying."""
        return len(self._recurred) <= _FEW_RECUR * len(self.table)

    @property
    def varies(self) -> bool:
        """Whether some context has had two different symbols."""
        return any(len(counts.hits) > 1 for counts in self.table.values())

    def splits_noise_of(self, coarser: "Model") -> bool:
        """Whether its last feature divides the contexts in which the model without it varies."""
        noisy = {context for context, counts in coarser.table.items() if len(counts.hits) > 1}
        return sum(context[:-1] in noisy for context in self.table) > _SPLIT * len(noisy)

    def context(self, situation: Situation) -> Context:
        return tuple([feature.value(situation) for feature in self.features])

    def update(self, experience: Experience, symbols: Sequence[int]) -> None:
        """Read the cycles that it has not yet read, given the symbol of every cycle."""
        if self.refuted or self._cycles == len(symbols):
            return
        for context in experience.contexts(self.features, self._cycles):
            symbol = symbols[self._cycles]
            self._cycles += 1
            if context in self.table:
                self._recurred.add(context)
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
        return urn(self._urn.hits.get(symbol, 0), self._urn.total, 1 / self._alphabet)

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
    """A context tree: the first feature splits the root, the second its children, and so on.

    It mixes every pruning of the tree, so a feature costs little where it does not matter.
    """

    stochastic = True

    def __init__(self, features: tuple[Feature, ...], alphabet: int) -> None:
        super().__init__(features, alphabet)
        self._nodes: dict[Context, _Node] = defaultdict(_Node)
        self._paths: dict[Context, _Path] = {}  # they hold until the next symbol

    def predict(self, context: Context) -> dict[int, float]:
        return dict(zip(self._urn.hits, self._path(context).chances, strict=True))

    def uncertainty(self, context: Context) -> float:
        return self._path(context).doubt

    def _path(self, context: Context) -> _Path:
        if path := self._paths.get(context):
            return path
        if context:
            above = self._path(context[:-1])
        else:
            overall = [*map(self._overall, self._urn.hits)]
            above = _Path(overall, overall, [0.0] * len(overall), 0.0, 1.0)
        node = self._nodes.get(context, _UNVISITED)
        weight = above.rest * (node.leaf if len(context) < len(self.features) else 1)
        as_leaf = [
            at_leaf(node.hits.get(symbol, 0), node.total, node.constant, overall, parent)[0]
            for symbol, overall, parent in zip(
                self._urn.hits, above.overall, above.as_leaf, strict=True
            )
        ]
        chances = [old + weight * new for old, new in zip(above.chances, as_leaf, strict=True)]
        doubt = above.doubt + weight * ((1 - node.constant) / (1 + node.total) if node.total else 1)
        self._paths[context] = _Path(above.overall, as_leaf, chances, doubt, above.rest - weight)
        return self._paths[context]

    def _learn(self, context: Context, symbol: int) -> float:
        overall = chance = self._overall(symbol)
        if symbol not in self._urn.hits:
            self._urn.add(symbol)
        self._paths.clear()
        path = []
        for depth in range(len(context) + 1):
            node = self._nodes[context[:depth]]
            hits = node.hits.get(symbol, 0)
            chance, node.constant = at_leaf(hits, node.total, node.constant, overall, chance)
            node.add(symbol)
            path.append((node, chance))
        if not hits:
            self.table[context], self.changed = node, self._cycles
        for node, as_leaf in reversed(path[:-1]):
            chance, node.leaf = weigh(node.leaf, as_leaf, chance)
        return chance


_UNVISITED = _Node()


def _together(parts: Sequence[str]) -> str:
    return parts[0] if len(parts) == 1 else f"({', '.join(parts)})"
