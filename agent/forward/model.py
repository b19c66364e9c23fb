"""The variational forward model.

An encoder reads past actions and observations into a Gaussian belief about a latent z. A decoder
takes z and a proposed action, and predicts the observation that would follow. The weights hold
what is lasting; z holds which problem is at hand.
"""

from typing import NamedTuple

import equinox as eqx
import jax
import jax.numpy as jnp

Memory = tuple[jax.Array, jax.Array]


class Belief(NamedTuple):
    """A diagonal Gaussian over z, in the last axis."""

    mean: jax.Array
    log_variance: jax.Array

    def sample(self, key: jax.Array) -> jax.Array:
        return self.mean + jnp.exp(self.log_variance / 2) * jax.random.normal(key, self.mean.shape)

    def divergence(self) -> jax.Array:
        """Kullback-Leibler divergence from the standard normal prior, in nats."""
        return (self.mean**2 + jnp.expm1(self.log_variance) - self.log_variance).sum(axis=-1) / 2


class ForwardModel(eqx.Module):
    observed: int = eqx.field(static=True)
    action: int = eqx.field(static=True)
    predicted: int = eqx.field(static=True)
    width: int = eqx.field(static=True)
    latent: int = eqx.field(static=True)

    encoder: eqx.nn.MLP
    cell: eqx.nn.LSTMCell
    posterior: eqx.nn.Linear
    decoder: eqx.nn.MLP

    def __init__(
        self, key: jax.Array, observed: int, action: int, predicted: int, width: int, latent: int
    ) -> None:
        self.observed, self.action, self.predicted = observed, action, predicted
        self.width, self.latent = width, latent
        keys = jax.random.split(key, 5)
        self.encoder = eqx.nn.MLP(
            observed + action, width, width, depth=1, final_activation=jax.nn.relu, key=keys[0]
        )
        # Forget and input gates start on time scales from 1 to 100 steps ("chrono" initialisation).
        scales = jax.random.uniform(keys[4], (width,), maxval=jnp.log(100))
        gates = jnp.concatenate([-scales, scales, jnp.zeros(2 * width)])
        cell = eqx.nn.LSTMCell(width, width, key=keys[1])
        self.cell = eqx.tree_at(lambda cell: cell.bias, cell, gates)
        self.posterior = eqx.nn.Linear(width, 2 * latent, key=keys[2])
        self.decoder = eqx.nn.MLP(latent + action, predicted, width, depth=2, key=keys[3])

    def encode(self, actions: jax.Array, observations: jax.Array) -> Belief:
        """The belief after each step of one history; arguments and result are [step, ...]."""

        def remember(memory: Memory, step: jax.Array) -> tuple[Memory, jax.Array]:
            memory = self.cell(step, memory)
            return memory, memory[0]

        steps = jax.vmap(self.encoder)(jnp.concatenate([observations, actions], axis=-1))
        blank = jnp.zeros(self.width)
        _, outputs = jax.lax.scan(remember, (blank, blank), steps)
        mean, log_variance = jnp.split(jax.vmap(self.posterior)(outputs), 2, axis=-1)
        # Starting narrow keeps the decoder from learning to ignore z.
        return Belief(mean, log_variance - 6)

    def decode(self, z: jax.Array, action: jax.Array) -> jax.Array:
        """Logits of the observation that `action` would bring. Leading axes broadcast."""

        def predict(z: jax.Array, action: jax.Array) -> jax.Array:
            return self.decoder(jnp.concatenate([z, action]))

        logits: jax.Array = jnp.vectorize(predict, signature="(z),(a)->(o)")(z, action)
        return logits
