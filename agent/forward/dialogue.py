"""A dialogue, as the forward model sees it.

Symbols have no identity: the model sees only which are equal, and which is silence. So z has one
row for each symbol, all encoded by the same weights, each from the history as it looks from that
symbol. What is learned about one alphabet then holds for every other.
"""

from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from numpy.typing import NDArray

from agent import learner
from agent.forward.model import Belief, ForwardModel
from agent.forward.record import Codes, Outcome

SILENCE = ord(learner.SILENCE)
NOTHING = -1  # before the history began, and the reply that is still to be chosen
WINDOW = 160
_CONTEXT = 6
_AHEAD = 8
_PAIRED = 3
OBSERVED = 4 + 3 * _CONTEXT + _AHEAD + (1 + _PAIRED) * (_AHEAD + 1)


class History(NamedTuple):
    """The last `WINDOW` steps. The last one has its character, but no reply or reward yet."""

    characters: Codes
    replies: Codes
    rewards: Codes


def new_model(key: jax.Array, width: int = 32) -> ForwardModel:
    return ForwardModel(key, OBSERVED, 3, predicted=2 * len(Outcome), width=width, latent=8)


def believe(model: ForwardModel, history: History, symbol: jax.Array) -> Belief:
    """The row of z that belongs to `symbol`."""
    actions = _action(history.replies, history.characters, symbol)
    beliefs = model.encode(actions, _observations(history, symbol))
    return Belief(beliefs.mean[-1], beliefs.log_variance[-1])


def predict(
    model: ForwardModel, z: jax.Array, history: History, symbol: jax.Array, reply: jax.Array
) -> jax.Array:
    """Logits of [..., the reply's outcome, whether the next character is `symbol`]."""
    logits = model.decode(z, _action(reply, history.characters[-1], symbol))
    return logits.reshape(*logits.shape[:-1], len(Outcome), 2)


def _action(reply: Codes | jax.Array, character: Codes, symbol: jax.Array) -> jax.Array:
    kinds = [reply == symbol, reply == character, reply == SILENCE]
    return (jnp.stack(kinds, axis=-1) & (reply != NOTHING)[..., None]).astype(jnp.float32)


def _observations(history: History, symbol: jax.Array) -> jax.Array:
    """[step, feature]: each step with its neighbours, compared with `symbol` and the present."""
    characters, _, rewards = history
    before = _shifted(characters, -np.arange(_CONTEXT), NOTHING)
    as_now = (before == before[-1]) & (before != NOTHING)
    matched = jnp.cumprod(as_now, axis=1)
    ahead = _shifted(characters, np.arange(_AHEAD + 1), NOTHING) == symbol
    features = [
        jnp.stack([characters != NOTHING, characters == SILENCE, rewards > 0, rewards < 0], axis=1),
        as_now,
        matched,
        jnp.broadcast_to(before[-1] == SILENCE, before.shape),
        ahead,
        *(matched[:, [length]] * ahead for length in range(_PAIRED)),
        _shifted(rewards, np.arange(1, _AHEAD + 1), 0) != 0,
    ]
    return jnp.concatenate(features, axis=1, dtype=jnp.float32)


def _shifted(series: Codes, offsets: NDArray[np.int64], blank: int) -> jax.Array:
    """[step, k] holds series[step + offsets[k]]."""
    margin = int(np.abs(offsets).max())
    padded = jnp.pad(series, margin, constant_values=blank)
    return jnp.stack([padded[margin + by : margin + by + len(series)] for by in offsets], axis=1)
