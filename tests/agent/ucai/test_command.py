import json

import pytest

from agent.run import main
from agent.ucai import Agent, play
from agent.views.world import curve


def record(capsys, arguments, status=0):
    assert main([*arguments.split(), "--json"]) == status
    return json.loads(capsys.readouterr().out)


def test_it_reports_rewards_and_models(capsys):
    found = record(capsys, "--agent ucai --env rps-counter --cycles 20 --learning-period 12")
    assert found["finished"]
    assert found["rewards"] == play("rps-counter", 20, seed=0, learning_period=12)
    assert found["rewards"] != play("rps-counter", 20, seed=0)
    assert found["beliefs"]["observation"][0][1].startswith("a2 -> {0: 1, 1: 2, 2: 0}")


def test_arguments_reach_the_environment(capsys):
    pytest.importorskip("gymnasium")
    lake = "--env FrozenLake-v1 --env-arg is_slippery=false --env-arg desc=['SG']"
    found = record(capsys, f"{lake} --cycles 20 --learning-period 10")
    assert found["rewards"] == [action == 2 for action in found["actions"]]
    assert found["rewards"][-5:] == [1] * 5
    assert main(["--env", "FrozenLake-v1", "--env-arg", "slipery=1"]) == 2
    assert "refuses slipery=1" in capsys.readouterr().err


def test_a_shipped_world_takes_no_arguments(capsys):
    assert main(["--env", "maze", "--env-arg", "size=3"]) == 2
    assert "takes no arguments" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--env maze --env-arg size", "expected KEY=VALUE"),
        ("--env maze --env-arg desc=[SG]", "no Python literal"),
        ("--env maze --disguise", "do not go together"),
        ("--env maze --agent policy", "only --agent ucai"),
        ("--micro 1 --learning-period 5", "need --env"),
    ],
)
def test_bad_options_are_explained(capsys, arguments, message):
    with pytest.raises(SystemExit):
        main(arguments.split())
    assert message in capsys.readouterr().err


def test_an_interrupted_run_keeps_its_results(capsys, monkeypatch, tmp_path):
    choose, calls = Agent.choose, iter(range(12))

    def choose_until_interrupted(agent):
        if next(calls, None) is None:
            raise KeyboardInterrupt
        return choose(agent)

    monkeypatch.setattr(Agent, "choose", choose_until_interrupted)
    found = record(capsys, f"--env rps-counter --report {tmp_path / 'run.html'}", status=130)
    assert (len(found["rewards"]), found["finished"]) == (12, False)
    page = (tmp_path / "run.html").read_text(encoding="utf-8")
    assert "cycle 12 of 200" in page
    assert "a2 -&gt; {0: 1" in page
    assert "$" not in page  # nothing of the template is left unfilled


def test_progress_goes_to_standard_error(capsys, monkeypatch):
    monkeypatch.setattr("agent.views.world.SECONDS_PER_LINE", 0)
    assert main(["--env", "maze", "--cycles", "3"]) == 0
    out, err = capsys.readouterr()
    assert "maze, cycle 2 of 3" in err
    assert out.startswith("maze, cycle 3: average reward")


def test_the_curve_rises_with_the_rewards():
    top, *_, bottom = curve([0] * 30 + [1] * 30, span=120, width=13)
    assert (top, bottom) == ("      1 │ █", "      0 │▁█")
