"""The training loop of every network."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, Generic, TypeVar

import equinox as eqx
import jax
import numpy as np
import optax
from attrs import asdict, frozen
from jax.typing import ArrayLike

from synth.files import StrPath
from synth.neural import weights
from synth.neural.resuming import Checkpoint, repeat
from synth.neural.weights import Network

Batch = TypeVar("Batch")


@frozen
class Schedule:
    steps: int
    rate: float
    seed: int = 0
    weight_decay: float = 0.0

    def optimiser(self) -> Any:
        warm_up = self.steps // 20
        rates = optax.warmup_cosine_decay_schedule(0, self.rate, warm_up, self.steps)
        adam = optax.adamw(rates, b2=0.99, weight_decay=self.weight_decay)
        return optax.chain(optax.clip_by_global_norm(1.0), adam)


@frozen
class Trained(Generic[Network]):
    network: Network
    losses: list[float]  # one for each step of this run


def train(
    network: Network,
    loss: Callable[[Network, Batch, jax.Array], jax.Array],
    draw: Callable[[np.random.Generator], Batch],
    schedule: Schedule,
    out: StrPath | None = None,
) -> Trained[Network]:
    """Minimise `loss(network, draw(generator), key)`, and write the weights to `out`.

    Until then a checkpoint stands beside `out`. Each step's randomness depends only on the seed
    and the step's number, so a resumed run ends with the weights of an uninterrupted one.
    """
    optimiser = schedule.optimiser()

    @eqx.filter_jit
    def improve(state: Any, batch: Batch, step: ArrayLike) -> tuple[Any, jax.Array]:
        network, moments = state
        key = jax.random.fold_in(jax.random.key(schedule.seed), step)
        value, gradient = eqx.filter_value_and_grad(loss)(network, batch, key)
        updates, moments = optimiser.update(gradient, moments, eqx.filter(network, eqx.is_array))
        return (eqx.apply_updates(network, updates), moments), value

    losses: list[float] = []

    def advance(step: int, state: Any) -> tuple[Any, str]:
        batch = draw(np.random.default_rng([schedule.seed, step]))
        state, value = improve(state, batch, np.asarray(step, np.uint32))
        losses.append(float(value))
        if not np.isfinite(losses[-1]):
            raise FloatingPointError(f"the loss is {losses[-1]} at step {step}")
        return state, f"loss {np.mean(losses[-100:]):.4f}"

    checkpoint = Checkpoint(beside(out, "partial"), weights.describe(network) | asdict(schedule))
    start = network, optimiser.init(eqx.filter(network, eqx.is_array))
    title = f"training on {jax.devices()[0].device_kind}"
    trained, _ = repeat(title, advance, start, schedule.steps, checkpoint)
    if out is not None:
        weights.save(trained, out)
    checkpoint.discard()
    return Trained(trained, losses)


def beside(out: StrPath | None, suffix: str) -> Path | None:
    return None if out is None else Path(f"{out}.{suffix}")
