import json

import pytest

import synth
from synth.cli import main

SKILLS = r"""
0 topTwo = \xs -> take 2 (reverse (sort xs))
0 mapTwice = \f xs -> map f (map f xs)
0 domain = after "@"
0 never = \n -> head [] + n
"""


@pytest.fixture
def path(tmp_path):
    (tmp_path / "mine.lib").write_text(f"0 reverse{SKILLS}")
    return str(tmp_path / "mine.lib")


def test_skills_are_listed_alone_with_examples_that_hold(path, capsys):
    assert main(["library", "show", path, "--skills", "--json"]) == 0
    rows = {row["name"]: row for row in map(json.loads, capsys.readouterr().out.splitlines())}
    counts = {name: len(row["examples"]) for name, row in rows.items()}
    assert counts == {"topTwo": 2, "mapTwice": 2, "domain": 2, "never": 0}
    for example in (each for row in rows.values() for each in row["examples"]):
        assert synth.parse(example.replace(" = ", " == "), path)() is True
    assert all("@" in example for example in rows["domain"]["examples"])
    main(["library", "show", path, "--skills"])
    assert f"\n  -- {rows['topTwo']['examples'][0]}\n" in capsys.readouterr().out


def test_a_batch_that_learns_names_the_skills_of_an_answer(path, tmp_path, capsys):
    examples = [[[xs], sorted(xs)[-2:]] for xs in ([3, 9, 5], [8, 1, 2, 7], [4, 6, 0, 11, 2])]
    (tmp_path / "tasks.jsonl").write_text(json.dumps({"name": "best", "examples": examples}))
    command = ["batch", str(tmp_path / "tasks.jsonl"), "--library", path, "--jobs", "1"]
    main([*command, "--learn"])
    output = capsys.readouterr().out
    assert "best: \\xs -> reverse (topTwo xs)" in output
    assert "\n  where topTwo = \\xs -> take 2 (reverse (sort xs))\n" in output
    main(command)
    assert "topTwo" not in capsys.readouterr().out
