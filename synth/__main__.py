"""The `synth` process, and `python -m synth`."""

import gc

from synth.cli import main
from synth.cores import tune_process


def run() -> int:
    tune_process()
    try:
        return main()
    finally:
        gc.freeze()  # so that leaving collects nothing


if __name__ == "__main__":
    raise SystemExit(run())
