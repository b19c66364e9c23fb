"""How the commands' own processes use the machine. Importing the library changes nothing."""

import gc
import os

from synth.ranges import read_number, whole

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def threads(processes: int = 1) -> int:
    """For each of so many searching processes."""
    wanted = os.environ.get("MAGICSYNTH_THREADS") or str(min(max(CORES // processes, 1), 8))
    return whole(read_number(wanted), 1, 256, name="MAGICSYNTH_THREADS")


def sharing_cores(processes: int) -> dict[str, str]:
    """Environment variables that give each of so many searching processes its share."""
    return {"MAGICSYNTH_THREADS": str(threads(processes))}


def tune_process() -> None:
    """Saves about a tenth of a search's time."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # for this process or its children
    gc.set_threshold(200_000)  # starting makes fewer objects, so a small job never collects
