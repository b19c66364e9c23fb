import json

import numpy as np

from agent.forward.__main__ import main
from agent.forward.glimpses import train_glimpses


def test_the_shipped_model_reaches_its_figures_and_draws_them(tmp_path, capsys):
    assert main(["glimpses", "--json", "--figure", str(tmp_path / "figure.svg")]) == 0
    losses, accuracies = json.loads(capsys.readouterr().out).values()
    assert losses[0] > losses[1] > losses[2] > losses[4] > losses[9]
    assert losses[9] < 50
    assert accuracies[0] < accuracies[2] < accuracies[9]
    assert accuracies[9] > 0.92
    assert "predicted next" in (tmp_path / "figure.svg").read_text()


def test_training_lowers_the_loss():
    bars = np.zeros((28, 28, 28), np.float32)
    bars[range(28), range(28)] = 1
    losses = train_glimpses(bars, None, steps=20).losses
    assert losses[-1] < losses[0] / 2
