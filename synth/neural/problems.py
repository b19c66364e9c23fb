"""Random linear problems, and training the refiner on them."""

from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np

from synth.files import StrPath
from synth.neural.refiner import Floats, Pooled, Refiner, pool
from synth.neural.training import Schedule, Trained, train

STEPS = 2000
_COLUMNS = 8
_LAYERS = 12
_BATCH = 128


class Problems(NamedTuple):
    columns: Floats  # [problem, row, column]
    targets: Floats  # [problem, row]
    weights: Floats  # [problem, column]


def reference_problems(
    random: np.random.Generator, count: int, rows: int = 100, features: int = 3
) -> Problems:
    """Weights, and each feature's mean and standard deviation, are uniform in [0, 1]."""
    means, deviations = random.random((2, count, 1, features))
    columns = means + deviations * random.standard_normal((count, rows, features))
    return _with_targets(columns, random.random((count, features)))


def varied_problems(
    random: np.random.Generator, count: int, rows: int, features: int, noise: float = 0.0
) -> Problems:
    """Correlated features of either sign. `noise` is relative to the size of the target."""
    mixing = random.standard_normal((count, features, features)) * random.random((count, 1, 1)) ** 2
    columns = random.standard_normal((count, rows, features)) @ (np.eye(features) + mixing)
    columns *= 10 ** random.uniform(-1.5, 0, (count, 1, features))
    columns += random.standard_normal((count, 1, features)) * random.random((count, 1, 1))
    clean = _with_targets(columns, random.standard_normal((count, features)))
    sizes = np.sqrt(np.mean(clean.targets**2, axis=1, keepdims=True))
    errors = noise * sizes * random.standard_normal((count, rows))
    return clean._replace(targets=clean.targets + errors)


def _with_targets(columns: Floats, weights: Floats) -> Problems:
    return Problems(columns, np.einsum("prc,pc->pr", columns, weights), weights)


def train_refiner(out: StrPath | None, steps: int = STEPS, seed: int = 0) -> Trained[Refiner]:
    with jax.enable_x64():
        return train(Refiner(jax.random.key(seed)), _loss, _draw, Schedule(steps, 1e-2, seed), out)


def _draw(random: np.random.Generator) -> tuple[Pooled, Floats]:
    rows = round(10 ** random.uniform(1, 3))
    noise = random.choice([0, 10 ** random.uniform(-4, 0)], p=[0.75, 0.25])
    columns, targets, weights = varied_problems(random, _BATCH, rows, _COLUMNS, noise)
    # A column of zeros is the same as no column, so one shape serves every number of features.
    present = np.arange(_COLUMNS) < random.integers(1, _COLUMNS + 1, (_BATCH, 1))
    targets = targets - _with_targets(columns, weights * ~present).targets
    problems = pool(columns * present[:, None], targets)
    return problems, weights * present / problems.units


def _loss(network: Refiner, batch: tuple[Pooled, Floats], _: jax.Array) -> jax.Array:
    """The error's order of magnitude, over all layers: early digits count as much as late ones."""
    problems, weights = batch
    estimates = jax.vmap(lambda problem: network(problem, _LAYERS)[0])(problems)
    return jnp.log10(jnp.sum((estimates - weights[:, None]) ** 2, axis=-1) + 1e-18).mean() / 2
