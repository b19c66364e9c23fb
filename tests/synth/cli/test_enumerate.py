import json

from synth.cli import main


def test_it_lists_programs_with_their_costs(capsys):
    assert main(["enumerate", "Bool -> Bool", "-n", "2", "--json"]) == 0
    lines = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert [line["cost"] for line in lines] == [1, 2]
    assert lines[0]["program"] == r"\x -> x"


def test_exit_statuses(capsys):
    assert main(["enumerate", "a -> b", "--max-cost", "3"]) == 1
    assert "found no program of type a -> b" in capsys.readouterr().err
    assert main(["enumerate", "Strng"]) == 2
    assert "did you mean 'String'" in capsys.readouterr().err
    assert main(["enumerate", "[Int] -> [Int]", "--count", "--max-cost", "9", "--memory", "1"]) == 1
    assert "memory budget" in capsys.readouterr().err
