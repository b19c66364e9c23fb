"""Pre-training the dialogue model on recorded steps, wherever they came from."""

from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from numpy.typing import NDArray

from agent.forward import dialogue
from agent.forward.dialogue import NOTHING, SILENCE, WINDOW, History
from agent.forward.model import ForwardModel
from agent.forward.record import Codes, Experience
from synth.files import StrPath
from synth.neural.training import Schedule, Trained, train

STEPS = 16_000
_BATCH = 96
_SYMBOLS = 256
_DIVERGENCE_WEIGHT = 2e-4
# Most replies are wrong, and teach little. Outcomes are drawn at these rates, and the loss adds
# the rates' logarithms to the logits, so that the model still learns the true probabilities.
_RATES = np.array([1 / 8, 1 / 8, 1, 1])


class Trials(NamedTuple):
    history: History
    symbol: Codes
    reply: Codes
    outcome: Codes
    follows: Codes  # whether `symbol` is the next character


def pretrain(
    experience: Experience, out: StrPath | None, steps: int = STEPS, seed: int = 0
) -> Trained[ForwardModel]:
    model = dialogue.new_model(jax.random.key(seed))
    schedule = Schedule(steps, 8e-3, seed, weight_decay=0.01)
    return train(model, _free_energy, lambda random: _draw(experience, random), schedule, out)


def _draw(experience: Experience, random: np.random.Generator) -> Trials:
    moments = random.integers(WINDOW, len(experience.characters) - 1, 2 * _BATCH)
    history = _histories(experience, moments, random)
    heard = np.zeros((len(moments), _SYMBOLS + 1))
    np.put_along_axis(heard, history.characters, 1, axis=1)
    heard = heard[:, :_SYMBOLS]  # NOTHING fell into the extra column
    heard[:, SILENCE] = 0.3  # usually right, and soon learned
    outcomes = np.where(
        np.arange(_SYMBOLS) == experience.wanted[moments, None],
        experience.if_wanted[moments, None],
        experience.otherwise[moments, None],
    )
    odds = (heard * _RATES[outcomes]).ravel()
    rows, replies = np.divmod(random.choice(len(odds), _BATCH, p=odds / odds.sum()), _SYMBOLS)
    bystanders = np.argmax((heard[rows] > 0) * random.random((_BATCH, _SYMBOLS)), axis=1)
    symbols = np.where(random.random(_BATCH) < 0.1, bystanders, replies)
    follows = experience.characters[moments[rows] + 1] == symbols
    return Trials(
        History(*(series[rows] for series in history)),
        *(part.astype(np.int32) for part in (symbols, replies, outcomes[rows, replies], follows)),
    )


def _histories(
    experience: Experience, moments: NDArray[np.int64], random: np.random.Generator
) -> History:
    """What led up to each moment. Some are cut short, as they are after a surprise."""
    ages = np.arange(WINDOW)[::-1]
    steps = moments[:, None] - ages
    cut = random.random((len(moments), 1)) < 0.25
    known = ages < np.where(cut, 1 + WINDOW * random.random(cut.shape) ** 2, WINDOW)
    answered = known & (ages > 0)
    return History(
        np.where(known, experience.characters[steps], NOTHING),
        np.where(answered, experience.replies[steps], NOTHING),
        np.where(answered, experience.rewards[steps], 0),
    )


def _free_energy(model: ForwardModel, trials: Trials, key: jax.Array) -> jax.Array:
    def of_one(trial: Trials, key: jax.Array) -> jax.Array:
        symbol, reply = jnp.asarray(trial.symbol), jnp.asarray(trial.reply)
        belief = dialogue.believe(model, trial.history, symbol)
        logits = dialogue.predict(model, belief.sample(key), trial.history, symbol, reply)
        chances = jax.nn.log_softmax(logits + np.log(_RATES)[:, None], axis=(0, 1))
        return _DIVERGENCE_WEIGHT * belief.divergence() - chances[trial.outcome, trial.follows]

    return jax.vmap(of_one)(trials, jax.random.split(key, _BATCH)).mean()
