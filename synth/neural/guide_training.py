"""Training a guide for a library: dream up tasks, then learn which lines their programs use."""

from collections.abc import Sequence
from itertools import islice
from random import Random

import equinox as eqx
import jax
import jax.numpy as jnp
import numpy as np
import optax
from numpy.typing import NDArray

from synth.errors import InputError
from synth.files import StrPath
from synth.lang.parse import parse_type
from synth.lang.types import Type, is_function, variables
from synth.library import Library
from synth.neural import clues, weights
from synth.neural.dreams import dreams
from synth.neural.guide import DEPTH, inputs_for, kind_of, line_of
from synth.neural.resuming import Checkpoint, repeat
from synth.neural.training import Schedule, Trained, beside, train

STEPS = 4000
# A type that is listed twice is dreamt of twice as often.
TYPES = (
    *["[Int] -> [Int]"] * 4,
    *["String -> String"] * 2,
    "[Int] -> Int",
    "[Int] -> Bool",
    "[Int] -> [Bool]",
    "Int -> [Int] -> [Int]",
    "Int -> [Int]",
    "Int -> Int",
    "String -> Int",
    "String -> Bool",
    "Int -> String -> String",
)
_STEPS_PER_NIGHT = 2
_DREAMS_PER_NIGHT = 64
_BATCH = 256

Table = tuple[NDArray[np.float16], NDArray[np.bool_]]
"""What the guide sees of each dream, and which lines it used."""


class Guide(eqx.Module):
    """The form of `guide.Guide` that JAX can differentiate. A weights file goes by its name."""

    lines: tuple[str, ...] = eqx.field(static=True)
    kinds: tuple[str, ...] = eqx.field(static=True)
    width: int = eqx.field(static=True)
    perceptron: eqx.nn.MLP

    def __init__(
        self, key: jax.Array, lines: tuple[str, ...], kinds: tuple[str, ...], width: int = 256
    ) -> None:
        self.lines, self.kinds, self.width = lines, kinds, width
        self.perceptron = eqx.nn.MLP(clues.SIZE + len(kinds), len(lines), width, DEPTH, key=key)


def train_guide(
    library: Library,
    out: StrPath | None,
    types: Sequence[str] = TYPES,
    steps: int = STEPS,
    seed: int = 0,
) -> Trained[Guide]:
    parsed = [_task_type(text) for text in types]
    lines = tuple(map(line_of, library.components))
    guide = Guide(jax.random.key(seed), lines, tuple(dict.fromkeys(map(kind_of, parsed))))
    nights = max(len(parsed), steps // _STEPS_PER_NIGHT)
    run = weights.describe(guide) | {"types": types, "nights": nights, "seed": seed}
    checkpoint = Checkpoint(beside(out, "dreams"), run)
    seen, used = _dream(guide, library, parsed, nights, seed, checkpoint)
    if not len(seen):
        checkpoint.discard()
        raise InputError(f"the library has no programs of the types {', '.join(types)}")

    def draw(random: np.random.Generator) -> Table:
        rows = random.integers(len(seen), size=_BATCH)
        return seen[rows], used[rows]

    trained = train(guide, _loss, draw, Schedule(steps, 3e-3, seed, weight_decay=0.1), out)
    checkpoint.discard()
    return trained


def _task_type(text: str) -> Type:
    type = parse_type(text)
    if variables(type) or not is_function(type):
        raise InputError(f"a guide needs a function's type without variables, not {text!r}")
    return type


def _dream(
    guide: Guide,
    library: Library,
    types: Sequence[Type],
    nights: int,
    seed: int,
    checkpoint: Checkpoint,
) -> Table:
    """Each night has one type and one bank, and fills its own rows of the table."""
    column = {line: index for index, line in enumerate(guide.lines)}

    def night(step: int, table: Table) -> tuple[Table, str]:
        seen, used = table
        type = types[step % len(types)]
        found = dreams(library, type, Random(f"{seed}/{step}"))
        for row, dream in enumerate(islice(found, _DREAMS_PER_NIGHT)):
            seen[step, row] = inputs_for(guide.kinds, type, dream.examples)
            used[step, row, [column[line_of(each)] for each in dream.used]] = True
        return table, f"{np.count_nonzero(seen[..., clues.SIZE - 1]):,} programs"

    shape = nights, _DREAMS_PER_NIGHT
    blank = (
        np.zeros((*shape, clues.SIZE + len(guide.kinds)), np.float16),
        np.zeros((*shape, len(guide.lines)), bool),
    )
    seen, used = repeat("sampling programs", night, blank, nights, checkpoint)
    filled = seen.any(axis=-1)
    return seen[filled], used[filled]


def _loss(guide: Guide, batch: Table, _: jax.Array) -> jax.Array:
    seen, used = (jnp.asarray(part, jnp.float32) for part in batch)
    nats: jax.Array = optax.sigmoid_binary_cross_entropy(jax.vmap(guide.perceptron)(seen), used)
    return nats.sum(axis=1).mean()
