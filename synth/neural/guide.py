"""The guide: a network that reads a task's examples and writes the library's costs for it."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from pathlib import Path

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from synth.errors import InputError, nearest
from synth.files import StrPath
from synth.lang.types import Type, signature
from synth.library import Component, Library
from synth.library.file import MAX_COST, show_expression
from synth.neural import archive, clues
from synth.spec.spec import Spec

SHIPPED = {"default": Path(__file__).parent / "trained" / "guide.npz"}
DEPTH = 2
"""Hidden layers."""

# A line costs 1 while its chance is over _LIKELY, and 1 more each time that falls by _FALL.
_LIKELY = 0.3
_FALL = 3.0
_MAX_RISE = 4


@frozen(eq=False)
class Guide:
    """Outputs are keyed by the text of lines, so a guide survives edits of its library."""

    lines: tuple[str, ...]
    kinds: tuple[str, ...]
    layers: Sequence[tuple[NDArray[np.float32], NDArray[np.float32]]]
    """The weights and the biases of a perceptron, with ReLU between its layers."""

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
        signal = inputs_for(self.kinds, type, examples).astype(np.float32)
        for depth, (weights, biases) in enumerate(self.layers):
            signal = weights @ (np.maximum(signal, 0) if depth else signal) + biases
        return dict(zip(self.lines, ((1 + np.tanh(signal / 2.0)) / 2).tolist(), strict=True))


def inputs_for(
    kinds: Sequence[str], type: Type, examples: Sequence[clues.Example]
) -> NDArray[np.float16]:
    """What the perceptron sees: the clues, and which of the kinds of task this is."""
    kind = np.array(kinds) == kind_of(type)
    return np.concatenate([clues.clues(examples), kind], dtype=np.float16)


def load(source: StrPath = "default") -> Guide:
    """A shipped guide by name, or a file from `synth guide train`."""
    path = SHIPPED.get(source, source) if isinstance(source, str) else source
    if not Path(path).exists():
        hint = nearest(str(source), SHIPPED) or "; the shipped one is 'default'"
        raise InputError(f"no guide or file is called {str(source)!r}{hint}")
    settings, arrays = archive.read_network("Guide", path)
    with archive.understanding(path):
        lines, kinds = settings["lines"], settings["kinds"]
        sizes = [clues.SIZE + len(kinds), *[settings["width"]] * DEPTH, len(lines)]
        layers = [
            (
                archive.checked(arrays[f".perceptron.layers[{at}].weight"], (after, before)),
                archive.checked(arrays[f".perceptron.layers[{at}].bias"], (after,)),
            )
            for at, (before, after) in enumerate(pairwise(sizes))
        ]
    return Guide(lines, kinds, layers)


@lru_cache(maxsize=4096)
def line_of(component: Component) -> str:
    return f"{show_expression(component.term)} :: {component.scheme}"


def kind_of(type: Type) -> str:
    """A task's type, without the order of its arguments."""
    arguments, result = signature(type)
    return f"{', '.join(sorted(map(str, arguments)))} -> {result}"


def _cost(component: Component, chance: float | None) -> int:
    if chance is None:
        return component.cost
    falls = np.log(_LIKELY / max(chance, 1e-30)) / np.log(_FALL)
    return int(np.clip(1 + np.ceil(falls), 1, min(component.cost + _MAX_RISE, MAX_COST)))
