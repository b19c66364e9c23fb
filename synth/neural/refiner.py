"""The network that reads a linear problem and writes its weights.

Rows are seen only through means over them, so their order cannot matter. The network keeps an
estimate and a basis, that is, a mixture of the columns. In each layer one small perceptron, shared
by all columns and layers, looks at how a column correlates with the others and with the residuals.
It decides how far the estimate moves along that column, and how much of the others to take out of
it. Nothing is inverted or factorised.
"""

from typing import NamedTuple

import equinox as eqx
import jax
import jax.numpy as jnp
import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

# Keeps the rounding noise of dependent columns from being mistaken for a direction of the data.
RIDGE = 1e-13
_TINY = 1e-60
_CLUES = 4


class Pooled(NamedTuple):
    """A problem's means over rows, with every column and the target scaled to unit size."""

    products: Floats  # [column, column]
    targets: Floats  # [column]
    units: Floats  # [column]: from a weight of the scaled problem to one of the original


def pool(columns: Floats, target: Floats) -> Pooled:
    """Takes [..., row, column] and [..., row]."""
    table = np.concatenate([columns, target[..., None]], axis=-1)
    peaks = np.abs(table).max(axis=-2, keepdims=True)
    peaks[peaks == 0] = 1
    table = table / peaks  # first, so that squares neither overflow nor vanish
    products = table.mT @ table
    norms = np.sqrt(np.einsum("...ii->...i", products))
    norms[norms == 0] = 1
    products = products / norms[..., None] / norms[..., None, :]
    diagonal = np.arange(columns.shape[-1])
    products[..., diagonal, diagonal] = 1 + RIDGE
    sizes = peaks[..., 0, :] * norms
    return Pooled(
        products[..., :-1, :-1], products[..., :-1, -1], sizes[..., -1:] / sizes[..., :-1]
    )


class Refiner(eqx.Module):
    """Call it under `jax.enable_x64()`: nearly parallel columns need double precision."""

    width: int = eqx.field(static=True)
    perceptron: eqx.nn.MLP

    def __init__(self, key: jax.Array, width: int = 32) -> None:
        self.width = width
        self.perceptron = eqx.nn.MLP(
            2 * _CLUES, 2, width, depth=2, activation=jnp.tanh, dtype=jnp.float32, key=key
        )

    def __call__(self, problem: Pooled, layers: int) -> tuple[jax.Array, jax.Array]:
        """The scaled problem's weights after each layer, and the last basis."""
        identity = jnp.eye(len(problem.targets))

        def layer(
            state: tuple[jax.Array, jax.Array], _: None
        ) -> tuple[tuple[jax.Array, jax.Array], jax.Array]:
            estimate, basis = state
            products = basis.T @ problem.products @ basis
            scales = jax.lax.rsqrt(jnp.diag(products))
            basis, correlations = basis * scales, products * scales * scales[:, None]
            residuals = basis.T @ (problem.targets - problem.products @ estimate)
            step, mixing = self._decide(correlations - identity, residuals)
            # In units of Gershgorin's bound, no decision can make the basis singular.
            bound = jnp.abs(correlations).sum(axis=0)
            estimate += basis @ (2 * step * residuals / bound)
            basis -= basis @ (correlations * mixing / bound)
            return (estimate, basis), estimate

        start = jnp.zeros_like(problem.targets), identity
        (_, basis), estimates = jax.lax.scan(layer, start, length=layers)
        return estimates, basis

    def _decide(self, overlaps: jax.Array, residuals: jax.Array) -> jax.Array:
        """Two numbers in (0, 1) for each column."""
        sizes = jnp.abs(overlaps)
        share = residuals**2 / (jnp.sum(residuals**2) + _TINY)
        clues = jnp.stack([sizes.sum(0), (sizes**2).sum(0), sizes.max(0), share], axis=1)
        clues = jnp.tanh(jax.lax.stop_gradient(clues).astype(jnp.float32) / 2) * 4
        context = jnp.broadcast_to(clues.max(axis=0), clues.shape)
        logits = jax.vmap(self.perceptron)(jnp.concatenate([clues, context], axis=1))
        return jax.nn.sigmoid(logits).T
