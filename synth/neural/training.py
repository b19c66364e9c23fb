"""The one training loop: it shows progress, and resumes where it was interrupted."""

import json
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Generic, TypeVar

import equinox as eqx
import jax
import numpy as np
import optax
from attrs import asdict, frozen
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress, TextColumn

from synth.errors import InputError
from synth.files import StrPath
from synth.neural import weights
from synth.neural.weights import Network

CHECKPOINT_SECONDS = 15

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
    def improve(state: Any, batch: Batch, step: jax.Array) -> tuple[Any, jax.Array]:
        network, moments = state
        key = jax.random.fold_in(jax.random.key(schedule.seed), step)
        value, gradient = eqx.filter_value_and_grad(loss)(network, batch, key)
        updates, moments = optimiser.update(gradient, moments, eqx.filter(network, eqx.is_array))
        return (eqx.apply_updates(network, updates), moments), value

    checkpoint = _Checkpoint(out, weights.describe(network) | asdict(schedule))
    done, state = checkpoint.resume((network, optimiser.init(eqx.filter(network, eqx.is_array))))
    losses: list[float] = []
    saved = time.monotonic()
    try:
        with _progress(done, schedule.steps) as show:
            while done < schedule.steps:
                batch = draw(np.random.default_rng([schedule.seed, done]))
                improved, value = improve(state, batch, np.asarray(done, np.uint32))
                losses.append(float(value))
                if not np.isfinite(losses[-1]):
                    raise FloatingPointError(f"the loss is {losses[-1]} at step {done}")
                done, state = done + 1, improved
                show(done, float(np.mean(losses[-100:])))
                if time.monotonic() > saved + CHECKPOINT_SECONDS:
                    checkpoint.save(done, state)
                    saved = time.monotonic()
    except KeyboardInterrupt:
        checkpoint.save(done, state)
        raise
    checkpoint.finish(state[0])
    return Trained(state[0], losses)


@frozen
class _Checkpoint:
    out: StrPath | None
    run: dict[str, Any]

    @property
    def path(self) -> Path:
        return Path(f"{self.out}.partial")

    def resume(self, state: Any) -> tuple[int, Any]:
        if self.out is None or not self.path.exists():
            self.save(0, state)  # a folder that cannot be written is found now, not at the end
            return 0, state
        header, arrays = weights.read(self.path)
        if header.get("run") != json.loads(json.dumps(self.run)):
            raise InputError(
                f"{self.path} is an unfinished run with other settings: "
                "repeat those to resume it, or delete it to start afresh"
            )
        return header["done"], weights.fill(state, arrays, self.path)

    def save(self, done: int, state: Any) -> None:
        if self.out is not None:
            weights.write(self.path, {"run": self.run, "done": done}, state)

    def finish(self, network: eqx.Module) -> None:
        if self.out is not None:
            weights.save(network, self.out)
            self.path.unlink()


@contextmanager
def _progress(done: int, steps: int) -> Iterator[Callable[[int, float], None]]:
    """A bar on a terminal; ten plain lines in a log."""
    console = Console(stderr=True, highlight=False)
    verb = f"resuming at step {done}" if done else "training"
    console.print(f"{verb} on {jax.devices()[0].device_kind}")
    columns = *Progress.get_default_columns(), MofNCompleteColumn(), TextColumn("steps")
    with Progress(*columns, console=console, disable=not console.is_terminal) as progress:
        bar = progress.add_task("compiling", total=steps, completed=done)

        def show(step: int, loss: float) -> None:
            progress.update(bar, completed=step, description=f"loss {loss:.4f}")
            if progress.disable and 10 * step % steps < 10:
                console.print(f"step {step}/{steps}: loss {loss:.4f}")

        yield show
