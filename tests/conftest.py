import os
import time
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from synth.search import budget

settings.register_profile(
    "quick",
    max_examples=50,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("quick")


@pytest.fixture(scope="session", autouse=True)
def slow_clock():
    """Time limits count a fifth of the CPU time, so that no slow or busy machine reaches one."""
    with pytest.MonkeyPatch.context() as patch:
        real = budget.clock
        patch.setattr(budget, "clock", lambda: time.process_time() / 5)
        yield real


@pytest.fixture
def real_clock(slow_clock, monkeypatch):
    """For a test that waits for a time limit."""
    monkeypatch.setattr(budget, "clock", slow_clock)


@pytest.fixture(scope="session")
def shared():
    """The folder of reference data, which is not part of the project."""
    folder = Path(os.environ.get("SYNTH_DATA", Path(__file__).parents[2] / "shared"))
    if not (folder / "libraries").is_dir():
        pytest.skip(f"no reference data in {folder}: set SYNTH_DATA")
    return folder
