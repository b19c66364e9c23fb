"""The learner that acts on the forward model's predictions. Its weights never change."""

from pathlib import Path
from typing import NamedTuple

import equinox as eqx
import jax
import jax.numpy as jnp
import numpy as np
from jax.typing import ArrayLike
from numpy.typing import NDArray

from agent.forward import dialogue
from agent.forward.dialogue import NOTHING, SILENCE, WINDOW, History
from agent.forward.model import ForwardModel
from agent.forward.record import REWARD_OF, Codes, Outcome
from agent.learner import Insight
from synth.errors import InputError
from synth.files import StrPath
from synth.neural import weights

SHIPPED = Path(__file__).parent / "trained" / "dialogue.npz"

PREFERRED = np.array([0.01, 0.01, 0.49, 0.49])  # by Outcome
SWITCH_NATS = 6.0
_KEPT_AT_A_SWITCH = 8  # enough to keep the rhythm of question and feedback
_BLANKS = NOTHING, NOTHING, 0  # of each series of a History
_SAMPLES = 8
_ROWS = 16  # candidates go in batches of one size, so that one compilation serves


class Forecast(NamedTuple):
    """For each candidate reply, the chances of each Outcome, and that it is the next character."""

    replies: Codes
    outcomes: NDArray[np.float32]
    follows: NDArray[np.float32]


class ForwardAgent:
    """Says the reply whose predicted outcome is most probable under `PREFERRED`.

    A refuted reply predicts punishment, so the agent moves on to untried ones while it is unsure,
    and stays with a reply once it knows. A reward that it did not expect marks a switch of
    instance, and it forgets what came before.
    """

    def __init__(self, seed: int = 0, network: ForwardModel | StrPath = SHIPPED) -> None:
        model = (
            network if isinstance(network, ForwardModel) else weights.load(ForwardModel, network)
        )
        if model.observed != dialogue.OBSERVED:
            raise InputError("these weights are not those of a dialogue model")
        self.switches = 0
        self._model = model
        self._random = np.random.default_rng(abs(seed))
        self._history = History(*(np.full(WINDOW, blank, np.int32) for blank in _BLANKS))
        self._expected = np.full(len(Outcome), 1 / len(Outcome))
        self._insight = Insight()

    def step(self, reward: int, character: str) -> str:
        self._observe(int(np.sign(reward)), ord(character))
        forecast = self.forecast()
        choice = np.argmax(forecast.outcomes @ np.log(PREFERRED))
        self._history.replies[-1] = forecast.replies[choice]
        self._expected = forecast.outcomes[choice]
        reply = chr(forecast.replies[choice])
        following = chr(forecast.replies[forecast.follows.argmax()])
        self._insight = Insight(
            f"says {reply!r}, {self._expected[Outcome.ON_COURSE :].sum():.0%} sure; "
            f"expects {following!r}; {self.switches} switches",
            candidates=self._insight.candidates + len(forecast.replies),
        )
        return reply

    def insight(self) -> Insight:
        return self._insight

    def forecast(self) -> Forecast:
        """The candidates are silence and the symbols in the history that a reply may be."""
        heard = np.union1d(self._history.characters, [SILENCE]).astype(np.int32)
        replies = heard[(heard != NOTHING) & (heard < 256)]
        batches = np.pad(replies, (0, -len(replies) % _ROWS), mode="edge").reshape(-1, _ROWS)
        seed = self._random.integers(2**32, size=(), dtype=np.uint32)
        imagined = [_imagine(self._model, self._history, batch, seed) for batch in batches]
        chances = np.concatenate(imagined)[: len(replies)]
        return Forecast(replies, chances.sum(axis=2), chances[..., 1].sum(axis=1))

    def _observe(self, reward: int, character: int) -> None:
        self._history.rewards[-1] = reward
        if self._expected[reward == REWARD_OF].sum() < np.exp(-SWITCH_NATS):
            self.switches += 1
            for series, blank in zip(self._history, _BLANKS, strict=True):
                series[:-_KEPT_AT_A_SWITCH] = blank
        for series, latest in zip(self._history, (character, NOTHING, 0), strict=True):
            series[:-1], series[-1] = series[1:], latest


@eqx.filter_jit
def _imagine(model: ForwardModel, history: History, replies: Codes, seed: ArrayLike) -> jax.Array:
    """[reply, outcome, whether that symbol follows], averaged over samples of z."""

    def chances(reply: jax.Array, key: jax.Array) -> jax.Array:
        belief = dialogue.believe(model, history, reply)
        z = jax.vmap(belief.sample)(jax.random.split(key, _SAMPLES))
        logits = dialogue.predict(model, z, history, reply, reply)
        return jax.nn.softmax(logits, axis=(1, 2)).mean(axis=0)

    keys = jax.random.split(jax.random.key(seed), len(replies))
    return jax.vmap(chances)(jnp.asarray(replies), keys)
