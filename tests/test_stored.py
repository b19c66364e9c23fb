"""What a release stored opens whole. Each numbered folder of `stored` is by that release."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import synth
from agent.policy import PolicyAgent
from synth.cli import main

RELEASES = sorted(Path(__file__).with_name("stored").glob("[0-9]*"))
pytestmark = pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)


def lines_of(path):
    return [line for line in path.read_text().splitlines() if line and not line.startswith("#")]


def test_a_library_keeps_every_line(release, tmp_path):
    library = synth.Library.load(release / "learned.lib")
    assert synth.parse("mapAddTake2", library)([3, 9, 5]) == [10, 6]
    library.save(tmp_path / "again.lib")
    assert lines_of(tmp_path / "again.lib") == lines_of(release / "learned.lib")


def test_skills_keep_all_that_was_learned(release, tmp_path):
    agent = PolicyAgent()
    agent.load(release / "agent.skills")
    agent.save(tmp_path / "again.skills")
    stored = json.loads((release / "agent.skills").read_text())
    again = json.loads((tmp_path / "again.skills").read_text())
    for entry in (*stored["rules"], *stored["memories"], *again["rules"], *again["memories"]):
        # A weight has replaced the counts that follow each run, and only long runs are saved.
        entry["cues"] = {cue: run for cue, (run, *_) in entry["cues"].items() if run > 2}
    assert any(entry["cues"] for entry in again["rules"])
    assert again == {"lexicon": [], "tests": [], **stored, "version": again["version"]}


def test_results_are_resumed_and_not_solved_again(release, tmp_path, capsys):
    results = Path(shutil.copy(release / "results.jsonl", tmp_path))
    stored = [*map(json.loads, lines_of(results))]
    options = ["--library", "lists", "--timeout", "3", "--jobs", "1", "--out", str(results)]
    main(["batch", str(release / "tasks.jsonl"), *options])
    output = capsys.readouterr().out
    assert all(f"{each['name']}: {each['program']}" in output for each in stored[:4])
    now = [*map(json.loads, lines_of(results))]
    assert now[: len(stored)] == stored
    assert all(each["status"] != "solved" for each in now[len(stored) :])


def test_weights_still_regress(release):
    from synth.neural import fit

    rows = np.random.default_rng(0).normal(size=(50, 2))
    assert fit(rows, rows @ [3, -2], network=release / "refiner.npz") == pytest.approx([3, -2])
