"""The reference folder of data and libraries, which is not part of the project."""

import os
from pathlib import Path

FOLDER = Path(os.environ.get("SYNTH_DATA", Path(__file__).parents[2] / "shared"))


def find(name: str) -> Path:
    if not (FOLDER / name).exists():
        raise SystemExit(f"skipped: {FOLDER / name} is absent; set SYNTH_DATA to its folder")
    return FOLDER / name
