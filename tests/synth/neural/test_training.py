import json
import pickle
import subprocess
import sys
from pathlib import Path

import equinox as eqx
import jax
import numpy as np
import pytest

import synth
from synth.errors import InputError
from synth.neural import weights
from synth.neural.refiner import Refiner
from synth.neural.training import Schedule, train

ROOT = Path(synth.__file__).parents[1]


class Slope(eqx.Module):
    size: int = eqx.field(static=True)
    slope: jax.Array

    def __init__(self, key, size=2):
        self.size, self.slope = size, jax.random.normal(key, (size,))


def run(out, steps=20, interrupt_at=None):
    batches = []

    def draw(random):
        if len(batches) == interrupt_at:
            raise KeyboardInterrupt
        batches.append(random.normal(3, 1, 2))
        return batches[-1]

    def loss(network, batch, key):
        return ((network.slope - batch - jax.random.normal(key)) ** 2).sum()

    return train(Slope(jax.random.key(0)), loss, draw, Schedule(steps, 0.3), out)


def test_an_interrupted_run_resumes_and_ends_with_the_same_weights(tmp_path, capsys):
    out = tmp_path / "slope.npz"
    with pytest.raises(KeyboardInterrupt):
        run(out, interrupt_at=7)
    assert not out.exists()
    with pytest.raises(InputError, match="other settings"):
        run(out, steps=21)
    assert len(run(out).losses) == 13
    assert "resuming at step 7" in capsys.readouterr().err
    assert np.array_equal(weights.load(Slope, out).slope, run(None).network.slope)
    assert list(tmp_path.iterdir()) == [out]


def test_a_missing_folder_is_found_before_training(tmp_path):
    with pytest.raises(InputError, match="cannot write"):
        run(tmp_path / "absent" / "slope.npz", interrupt_at=0)


def header(**changes):
    return json.dumps({"format": 1, "kind": "Slope", "settings": {"size": 2}} | changes)


@pytest.mark.parametrize(
    ("members", "complaint"),
    [
        ({"header": header(format=2), ".slope": np.ones(2)}, "format 2"),
        ({"header": header(kind="Guide"), ".slope": np.ones(2)}, "holds a Guide"),
        ({"header": header(), ".slope": np.ones(3)}, "damaged"),
        ({"header": header(), ".slope": np.array([1, np.nan])}, "damaged"),
        ({"header": header(), ".slope": np.array([1, print])}, "damaged"),
        ({"header": header(settings={"size": 10**12}), ".slope": np.ones(2)}, "damaged"),
        ({"header": header()}, "damaged"),
        ({".slope": np.ones(2)}, "not a weights file"),
    ],
)
def test_bad_weights_are_refused(tmp_path, members, complaint):
    np.savez(tmp_path / "bad.npz", **members)
    with pytest.raises(InputError, match=complaint):
        weights.load(Slope, tmp_path / "bad.npz")


def test_a_pickle_is_not_weights(tmp_path):
    (tmp_path / "bad.npz").write_bytes(pickle.dumps([1]))
    with pytest.raises(InputError, match="not a weights file"):
        weights.load(Refiner, tmp_path / "bad.npz")


def test_shipped_weights_are_small():
    shipped = list(ROOT.glob("*/*/trained/*.npz"))
    assert len(shipped) == 4
    assert all(path.stat().st_size <= 2_000_000 for path in shipped)


@pytest.mark.parametrize(
    "command",
    ["synth meta train", "synth guide train", "agent.forward glimpses", "agent.pretrain"],
)
def test_without_the_extra_a_command_says_how_to_install_it(command):
    script = (
        "import runpy, sys; sys.modules.update(jax=None, equinox=None, optax=None);"
        "runpy.run_module(sys.argv.pop(1), run_name='__main__')"
    )
    done = subprocess.run(
        [sys.executable, "-c", script, *command.split()], capture_output=True, cwd=ROOT
    )
    assert done.returncode == 2
    assert b'pip install ".[neural]"' in done.stderr
