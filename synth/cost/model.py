"""The cost model's weights, and the file that holds them.

`MAGICSYNTH_WEIGHTS` names another file, as cross-validation needs. `MAGICSYNTH_WITHOUT` lists
rules, witnesses and features to switch off, between commas, as an ablation needs.
"""

import json
import math
import os
from collections.abc import Mapping
from pathlib import Path
from types import MappingProxyType

from attrs import asdict, field, frozen

from synth.cost.prior import Counts, Prior
from synth.files import StrPath, read_json, read_text, write_text

FILE = Path(__file__).with_name("weights.json")
SWITCHED_OFF = frozenset(filter(None, os.environ.get("MAGICSYNTH_WITHOUT", "").split(",")))

AMPLE = 6
"""Examples. With so many, a doubtful answer is more likely wrong than merely one of several."""
_RULE_IN_A_ROW = 0.3
"""A wrong rule is often right on most rows, so this root of its confidence bounds a row's."""

Features = Mapping[str, float]
NO_FEATURES: Features = MappingProxyType({})


def weighed(weights: Features, features: Features) -> float:
    return sum(weights.get(name, 0) * features[name] for name in features.keys() - SWITCHED_OFF)


def chance(weights: Features, features: Features) -> float:
    """A logistic regression's probability."""
    return (1 + math.tanh((weights["bias"] + weighed(weights, features)) / 2)) / 2


def log_odds(probability: float) -> float:
    kept = min(max(probability, 1e-3), 1 - 1e-3)
    return math.log(kept / (1 - kept))


@frozen
class CostModel:
    features: Features
    """The cost of a unit of each feature. The candidate of the least total is the answer."""
    confidence: Features
    """Log-odds that an answer is right, for each of its figures."""
    column_confidence: Features
    """The same for a rule that gives text, and was found with unlabelled inputs at hand."""
    row_confidence: Features
    """The same for its value on one row."""
    thresholds: Features
    """The least confidence for an answer to be given, a row to pass, or an example to be blamed."""
    shares: Features
    """Of a goal's effort, for each kind of subproblem. Only the ratios matter."""
    least_effort: Features
    """With less, a rule is not tried."""
    counts: Counts
    prior: Prior = field(init=False, eq=False)

    @prior.default
    def _counted(self) -> Prior:
        return Prior(self.counts)

    def cost(self, features: Features) -> float:
        return weighed(self.features, features) if features else 0

    def odds(self, dearer: float) -> float:
        """Of a fit whose score is so much higher than another's, against that one."""
        return math.exp(-max(self.features["nats per cost"] * dearer, -20))

    def least_confidence(self, examples: int) -> float:
        """Of an answer, by default. Few examples leave the best of answers in doubt."""
        return self.thresholds["answer"] * min(max(examples - 1, 0) / (AMPLE - 1), 1)

    def of_a_row(self, features: Features) -> float:
        """Its confidence. However usual the row, a doubtful rule leaves some doubt on it."""
        rule = chance({"bias": features["answer"]}, NO_FEATURES)
        return min(chance(self.row_confidence, features), math.pow(rule, _RULE_IN_A_ROW))

    def share(self, kind: str) -> float:
        return 0 if kind in SWITCHED_OFF else self.shares.get(kind, 1)

    @classmethod
    def load(cls, path: StrPath) -> "CostModel":
        return cls(**read_json(read_text(path), path))

    def save(self, path: StrPath) -> None:
        """A line for each weight and each context, so that a refit reads as a diff."""
        sections = []
        for name, table in asdict(self, filter=lambda each, _: each.init).items():
            lines = (f"  {json.dumps(key)}: {json.dumps(value)}" for key, value in table.items())
            sections.append(f' "{name}": {{\n' + ",\n".join(lines) + "\n }")
        write_text(path, "{\n" + ",\n".join(sections) + "\n}\n")


MODEL = CostModel.load(os.environ.get("MAGICSYNTH_WEIGHTS", FILE))
