"""The examples in the README and the docs run as they are written."""

import doctest
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def examples(page):
    return "\n".join(re.findall(r"^```pycon\n(.*?)^```", page.read_text("utf-8"), re.M | re.S))


@pytest.mark.parametrize("page", [*filter(examples, PAGES)], ids=lambda page: page.name)
def test_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    test = doctest.DocTestParser().get_doctest(examples(page), {}, page.name, str(page), 0)
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    assert runner.run(test).failed == 0


@pytest.mark.skipif(os.name != "posix", reason="needs a POSIX shell")
def test_the_tutorials_commands(tmp_path):
    """`cat FILE` shows a file that the reader is to make. Confidences move with each refit."""
    text = (ROOT / "docs" / "tutorial.md").read_text("utf-8")
    session = "".join(re.findall(r"^```console\n(.*?)^```", text, re.M | re.S))
    prelude = f'synth() {{ {shlex.quote(sys.executable)} -m synth "$@"; }}; exec 2>&1; '
    environment = os.environ | {"PYTHONPATH": str(ROOT), "PYTHONUNBUFFERED": "1"}
    steps = re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", session, re.M)
    assert steps
    for command, shown in steps:
        if command.startswith("cat "):
            (tmp_path / command.removeprefix("cat ")).write_text(shown, "utf-8")
            continue
        run = subprocess.run(
            prelude + command, shell=True, cwd=tmp_path, env=environment, stdout=subprocess.PIPE
        )
        expected, output = re.sub(r"\b0\.\d\d\b", "...", shown), run.stdout.decode()
        assert run.returncode == 0, output
        assert doctest.OutputChecker().check_output(expected, output, doctest.ELLIPSIS), output


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    prose = re.sub(r"```.*?```|`.*?`", "", page.read_text("utf-8"), flags=re.S)
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)", prose):
        assert (target := page.parent / (name or page.name)).exists()
        assert not anchor or anchor in anchors(target)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.M)
    return [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]
