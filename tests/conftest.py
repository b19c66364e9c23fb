import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "quick",
    max_examples=50,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def shared():
    """The folder of reference data, which is not part of the project."""
    folder = Path(os.environ.get("SYNTH_DATA", Path(__file__).parents[2] / "shared"))
    if not (folder / "libraries").is_dir():
        pytest.skip(f"no reference data in {folder}: set SYNTH_DATA")
    return folder
