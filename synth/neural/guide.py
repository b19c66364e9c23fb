"""The guide: a network that reads a task's examples and writes the library's costs for it."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import equinox as eqx
import jax
import jax.numpy as jnp
import numpy as np
from numpy.typing import NDArray

from synth.errors import InputError, nearest
from synth.files import StrPath
from synth.lang.types import Type, signature
from synth.library import Component, Library
from synth.library.file import MAX_COST, show_expression
from synth.neural import clues, weights
from synth.spec.spec import Spec

SHIPPED = {"default": Path(__file__).parent / "trained" / "guide.npz"}

# A line costs 1 while its chance is over _LIKELY, and 1 more each time that falls by _FALL.
_LIKELY = 0.3
_FALL = 3.0
_MAX_RISE = 4


class Guide(eqx.Module):
    """Outputs are keyed by the text of lines, so a guide survives edits of its library."""

    lines: tuple[str, ...] = eqx.field(static=True)
    kinds: tuple[str, ...] = eqx.field(static=True)
    width: int = eqx.field(static=True)
    perceptron: eqx.nn.MLP

    def __init__(
        self, key: jax.Array, lines: tuple[str, ...], kinds: tuple[str, ...], width: int = 256
    ) -> None:
        self.lines, self.kinds, self.width = lines, kinds, width
        self.perceptron = eqx.nn.MLP(clues.SIZE + len(kinds), len(lines), width, depth=2, key=key)

    def __call__(self, spec: Spec, library: Library) -> Library:
        """The same lines at other costs. What the guide was not trained on stays as it is."""
        if not spec.examples or kind_of(spec.type) not in self.kinds:
            return library
        examples = [(each.inputs, each.output) for each in spec.examples[: clues.MAX_EXAMPLES]]
        chances = self.chances(spec.type, examples)
        return library.with_costs(
            [_cost(each, chances.get(line_of(each))) for each in library.components]
        )

    def chances(self, type: Type, examples: Sequence[clues.Example]) -> dict[str, float]:
        """For each line, the chance that the program behind the examples uses it."""
        found = _chances(self.perceptron, self.read(type, examples))
        return dict(zip(self.lines, found.tolist(), strict=True))

    def read(self, type: Type, examples: Sequence[clues.Example]) -> NDArray[np.float16]:
        kind = np.array(self.kinds) == kind_of(type)
        return np.concatenate([clues.clues(examples), kind], dtype=np.float16)


def load(source: StrPath = "default") -> Guide:
    """A shipped guide by name, or a file from `synth guide train`."""
    path = SHIPPED.get(source, source) if isinstance(source, str) else source
    if not Path(path).exists():
        hint = nearest(str(source), SHIPPED) or "; the shipped one is 'default'"
        raise InputError(f"no guide or file is called {str(source)!r}{hint}")
    return weights.load(Guide, path)


@lru_cache(maxsize=4096)
def line_of(component: Component) -> str:
    return f"{show_expression(component.term)} :: {component.scheme}"


def kind_of(type: Type) -> str:
    """A task's type, without the order of its arguments."""
    arguments, result = signature(type)
    return f"{', '.join(sorted(map(str, arguments)))} -> {result}"


@eqx.filter_jit
def _chances(perceptron: eqx.nn.MLP, seen: NDArray[np.float16]) -> jax.Array:
    return jax.nn.sigmoid(perceptron(jnp.asarray(seen, jnp.float32)))


def _cost(component: Component, chance: float | None) -> int:
    if chance is None:
        return component.cost
    falls = np.log(_LIKELY / max(chance, 1e-30)) / np.log(_FALL)
    return int(np.clip(1 + np.ceil(falls), 1, min(component.cost + _MAX_RISE, MAX_COST)))
