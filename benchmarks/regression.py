"""python -m benchmarks.regression: `fit` beside least squares and a flat perceptron."""

import os
import time
from argparse import ArgumentParser
from collections.abc import Callable
from functools import partial

import equinox as eqx
import jax
import numpy as np

from synth.neural import fit, weights
from synth.neural.problems import Problems, reference_problems, train_refiner, varied_problems
from synth.neural.refiner import Floats, Refiner, pool
from synth.neural.regression import LAYERS, SHIPPED
from synth.neural.training import Schedule, train

Method = Callable[[Floats, Floats], Floats]


def least_squares(columns: Floats, target: Floats) -> Floats:
    return np.linalg.lstsq(columns, target)[0]


def error(method: Method, problems: Problems) -> float:
    found = [method(*problem) for problem in zip(problems.columns, problems.targets, strict=True)]
    return float(np.abs(found - problems.weights).mean())


def flattened(problems: Problems) -> Floats:
    rows = np.concatenate([problems.columns, problems.targets[..., None]], axis=-1)
    return rows.reshape(len(rows), -1)


def flat_perceptron(steps: int) -> eqx.nn.MLP:
    """Ten layers on the flattened problem, as in the reference experiment."""

    def draw(random: np.random.Generator) -> tuple[Floats, Floats]:
        problems = reference_problems(random, 128)
        return flattened(problems), problems.weights

    def loss(network: eqx.nn.MLP, batch: tuple[Floats, Floats], _: jax.Array) -> jax.Array:
        return abs(jax.vmap(network)(batch[0]) - batch[1]).mean()

    plain = eqx.nn.MLP(400, 3, 128, depth=9, key=jax.random.key(0))
    # He's scale, without which a signal fades on its way through ten layers.
    scaled = jax.tree.map(lambda w: w * 6**0.5 if getattr(w, "ndim", 0) == 2 else w, plain)
    return train(scaled, loss, draw, Schedule(steps, 2e-3)).network


def race(problems: Problems) -> None:
    """Train both networks afresh, the flat one for about as many seconds as the refiner took."""
    started, cpu = time.perf_counter(), time.process_time()
    refiner = train_refiner(None).network
    allowed = time.perf_counter() - started
    found = error(partial(fit, network=refiner), problems)
    print(f"refiner, trained {allowed:.0f} s ({time.process_time() - cpu:.0f} s CPU): {found:.1e}")
    seconds = []
    # The first run warms up; the others tell a step's time from compilation's.
    for steps in 1, 100, 600:
        started = time.perf_counter()
        flat_perceptron(steps)
        seconds.append(time.perf_counter() - started)
    steps = max(600, round(600 + 500 * (allowed - seconds[2]) / (seconds[2] - seconds[1])))
    started, cpu = time.perf_counter(), time.process_time()
    flat = flat_perceptron(steps)
    spent = f"{time.perf_counter() - started:.0f} s ({time.process_time() - cpu:.0f} s CPU)"
    found = np.abs(jax.vmap(flat)(flattened(problems)) - problems.weights).mean()
    print(f"flat perceptron, trained {spent} on {128 * steps:,} problems: {found:.1e}")


def by_depth(network: Refiner, problems: Problems) -> str:
    pooled = pool(problems.columns, problems.targets)
    with jax.enable_x64():
        estimates = np.asarray(jax.vmap(lambda problem: network(problem, LAYERS)[0])(pooled))
    errors = np.abs(estimates * pooled.units[:, None] - problems.weights[:, None]).mean((0, 2))
    return ", ".join(f"{errors[depth - 1]:.1e} at {depth}" for depth in (4, 6, 8, 16, LAYERS))


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--problems", type=int, default=2000)
    parser.add_argument("--train", action="store_true", help="also race the two networks (2 min)")
    options = parser.parse_args()
    random = np.random.default_rng(2**40)
    reference = reference_problems(random, options.problems)
    print("mean absolute error of the weights, on the reference distribution")
    print(f"shipped: {error(fit, reference):.1e}")
    print(f"least squares: {error(least_squares, reference):.1e}")
    print(f"shipped, by layers: {by_depth(weights.load(Refiner, SHIPPED), reference)}")
    print(f"untrained, by layers: {by_depth(Refiner(jax.random.key(0)), reference)}")
    for name, method in ("fit", fit), ("least squares", least_squares):
        started = time.perf_counter()
        error(method, reference)
        print(f"{name}: {1e6 * (time.perf_counter() - started) / options.problems:.0f} µs a call")
    if options.train:
        race(reference)
    print("with noise, the error as a multiple of that of least squares")
    for rows, features, noise in (10, 1, 0.1), (10, 8, 0.1), (100, 3, 0.01), (1000, 8, 1.0):
        noisy = varied_problems(random, max(1, options.problems // 10), rows, features, noise)
        ratio = error(fit, noisy) / error(least_squares, noisy)
        print(f"{rows} rows, {features} features, noise {noise}: {ratio:.4f}")
    print(f"load {os.getloadavg()[0]:.1f}")


if __name__ == "__main__":
    main()
