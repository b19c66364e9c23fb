"""python -m benchmarks.scaling: `synth batch` on the list tasks, with one job and with two."""

import subprocess
import sys
import time
from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import trials


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--every", type=int, default=1, help="take every Nth task")
    parser.add_argument("--timeout", default="1")
    options = parser.parse_args()
    lines = trials.data("list_tasks.jsonl").read_text().splitlines()[:: options.every]
    with TemporaryDirectory() as folder:
        (tasks := Path(folder, "tasks.jsonl")).write_text("\n".join(lines))

        def seconds(label: str, jobs: int) -> float:
            command = [sys.executable, "-m", "synth", "batch", str(tasks), f"--jobs={jobs}"]
            start = time.monotonic()
            run = subprocess.run([*command, "--timeout", options.timeout], stdout=subprocess.PIPE)
            elapsed = time.monotonic() - start
            print(f"{label}: {run.stdout.decode().splitlines()[-1]}; {elapsed:.1f} s", flush=True)
            return elapsed

        seconds("filling the compiler's cache", 2)
        print(f"two jobs are {seconds('one job', 1) / seconds('two jobs', 2):.2f} times as fast")


if __name__ == "__main__":
    main()
