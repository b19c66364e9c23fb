"""Draws the glimpse experiment: both curves, and strips of seen, predicted and true patches."""

from pathlib import Path

import jax
import numpy as np
from matplotlib.figure import Figure, SubFigure

from agent.forward.glimpses import GLIMPSES, PATCH, Curves, Digits, Images, believe, look
from agent.forward.model import ForwardModel
from synth.files import StrPath, writing

_SHOWN = (2, 3, 5, 8)


def draw(model: ForwardModel, curves: Curves, held: Digits, path: StrPath, seed: int = 0) -> None:
    figure = Figure(figsize=(11, 7), layout="constrained")
    halves = figure.add_gridspec(2)
    top, bottom = figure.add_subfigure(halves[0]), figure.add_subfigure(halves[1])
    labels = "loss on the next patch (nats)", "accuracy of a logistic regression on z"
    for axes, curve, label in zip(top.subplots(1, 2), curves, labels, strict=True):
        axes.plot(range(1, GLIMPSES + 1), curve, marker="o")
        axes.set(xlabel="glimpses", title=label, xticks=range(1, GLIMPSES + 1))
        axes.grid(alpha=0.3)
    firsts = [np.argmax(held.labels == label) for label in _SHOWN]
    _strips(bottom, model, held.images[firsts], seed)
    with writing(path) as file:
        figure.savefig(file, format=Path(path).suffix[1:], dpi=90)


def _strips(figure: SubFigure, model: ForwardModel, images: Images, seed: int) -> None:
    """Column k: the k-th glimpse, then the prediction and the truth at the next gaze."""
    glimpses = look(images, jax.random.key(seed), GLIMPSES + 1)
    z = believe(model, glimpses).mean[:, :-1]
    predicted = jax.nn.sigmoid(model.decode(z, glimpses.gazes[:, 1:]))
    rows = np.stack([glimpses.patches[:, :-1], predicted, glimpses.patches[:, 1:]], axis=1)
    framed = np.pad(
        rows.reshape(*rows.shape[:3], PATCH, PATCH),
        [(0, 0)] * 3 + [(1, 1)] * 2,
        constant_values=np.nan,
    )
    for axes, digit in zip(figure.subplots(2, 2).flat, framed, strict=True):
        strip = np.block([list(row) for row in digit])
        axes.imshow(strip, cmap="gray", vmin=0, vmax=1, extent=(0.5, GLIMPSES + 0.5, 2.5, -0.5))
        axes.set_yticks(range(3), ["seen", "predicted next", "true next"])
        axes.set(xticks=range(1, GLIMPSES + 1), frame_on=False)
