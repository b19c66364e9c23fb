"""How the commands' own processes use the machine. Importing the library changes nothing."""

import gc
import os

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def sharing_cores(processes: int) -> dict[str, str]:
    """Environment variables that give each of so many searching processes its share."""
    threads = os.environ.get("MAGICSYNTH_THREADS", str(min(max(CORES // processes, 1), 8)))
    return {"MAGICSYNTH_THREADS": threads}


def tune_process() -> None:
    """Saves about a tenth of a search's time."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # for this process or its children
    gc.set_threshold(50_000)
