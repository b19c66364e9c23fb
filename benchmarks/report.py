"""Regenerate docs/performance.md: rerun each command on that page, and put its output below it."""

import argparse
import re
import shlex
import subprocess
import sys
from pathlib import Path

from synth.files import write_text

ROOT = Path(__file__).parents[1]
PAGE = ROOT / "docs" / "performance.md"
BLOCK = re.compile(r"^```console\n\$ python (-m benchmarks\.(\w+).*)\n(?s:.*?)^```", re.MULTILINE)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="only these benchmarks")
    names = parser.parse_args().names
    for command, name in BLOCK.findall(PAGE.read_text("utf-8")):
        if names and name not in names:
            continue
        print(f"python {command}", file=sys.stderr)
        arguments = [sys.executable, *shlex.split(command)]
        run = subprocess.run(arguments, cwd=ROOT, stdout=subprocess.PIPE, text=True, check=False)
        print(run.stdout, flush=True)
        if run.returncode:
            print("it failed, so its figures stay as they were", file=sys.stderr)
            continue
        page = PAGE.read_text("utf-8")
        old = next(block[0] for block in BLOCK.finditer(page) if block[1] == command)
        write_text(PAGE, page.replace(old, f"```console\n$ python {command}\n{run.stdout}```"))


if __name__ == "__main__":
    main()
