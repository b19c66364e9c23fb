import json
import sys
from types import SimpleNamespace

import pexpect
import pytest

from agent.learner import Insight
from agent.run import main


@pytest.fixture
def parrots(monkeypatch):
    """Stands in for the policy agent, and logs what the command line does with it."""
    log = []

    class Parrot:
        def __init__(self, seed, learning):
            log.append("born" if learning else "born unable to learn")

        def step(self, reward, character):
            if character == "\a":
                raise KeyboardInterrupt
            return character

        def insight(self):
            return Insight("id")

        def load(self, path):
            log.append("loaded")

        def save(self, path):
            log.append("saved")

    monkeypatch.setitem(sys.modules, "agent.policy", SimpleNamespace(PolicyAgent=Parrot))
    return log


def test_the_status_says_whether_every_task_passed(parrots, capsys):
    assert main(["--micro", "4", "--disguise"]) == 0
    assert "1 of 1 passed, 50 steps" in capsys.readouterr().out
    assert main(["--micro", "4,7.1", "--mini", "0", "--max-steps", "300", "--json"]) == 1
    tasks = json.loads(capsys.readouterr().out)["tasks"]
    assert [(task["task"], task["passed"], task["steps"]) for task in tasks] == [
        ("4", True, 50),
        ("7.1", False, 300),
        ("mini0", None, 300),
    ]


def test_wiping_gives_each_task_a_fresh_agent(parrots):
    main(["--micro", "4,4,4", "--wipe-skills"])
    assert parrots == ["born"] * 3


def test_the_gradual_curriculum_may_be_run_without_learning(parrots, capsys):
    main(["--gradual", "weave-shift", "--no-learning", "--max-steps", "9", "--json"])
    tasks = json.loads(capsys.readouterr().out)["tasks"]
    assert [task["task"] for task in tasks] == ["weave", "thin", "shift"]
    assert parrots == ["born unable to learn"]


def test_an_interrupted_run_keeps_its_skills_and_its_report(parrots, tmp_path, capsys):
    skills, page, mine = (tmp_path / name for name in ("skills", "run.html", "mine.py"))
    skills.touch()
    mine.write_text(
        "from agent.challenge import Question, task\n"
        "@task('bell')\n"
        "def bell(draw):\n"
        "    yield Question('\\a', 'a.')\n"
    )
    words = f"--micro 4 --task {mine}:bell --skills {skills} --report {page}"
    assert main(words.split()) == 130
    assert parrots == ["born", "loaded", "saved"]
    assert "1 of 1 passed" in page.read_text(encoding="utf-8")
    assert "1 of 1 passed" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("", "try --micro 7"),
        ("--micro 1 4", "written 1,4,5.3"),
        ("--micro 1 --max-steps 0", "from 1 to"),
        ("--micro 1 --connect 5556", "do not go together"),
        ("--micro 1 --skills s --wipe-skills", "do not go together"),
        ("--micro 1 --skills s --report ./s", "would overwrite"),
        ("--micro 1 --report no/such/folder.html", "cannot write"),
        ("--micro 1 --agent ucai", "need --env"),
        ("--micro 1 --pace 5", "needs a terminal"),
        ("--micro 1 --agent forward --no-learning", "only the policy agent"),
        ("--micro 1 --human", "needs a terminal"),
    ],
)
def test_bad_options_are_refused_before_anything_runs(words, message, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(words.split())
    assert message in capsys.readouterr().err


def test_a_report_does_not_replace_another_kind_of_file(tmp_path, capsys):
    (notes := tmp_path / "notes.txt").write_text("keep me")
    with pytest.raises(SystemExit, match="2"):
        main(["--micro", "1", "--report", str(notes)])
    assert ("is no web page" in capsys.readouterr().err, notes.read_text()) == (True, "keep me")


def test_a_person_can_pass_a_task(spawn, tmp_path):
    mine = tmp_path / "mine.py"
    mine.write_text(
        "from agent.challenge import Question, task\n"
        "@task('ping', terminator=None)\n"
        "def ping(draw):\n"
        "    while True:\n"
        "        yield Question('?', '!', right='', wrong='')\n"
    )
    terminal = spawn("agent.run", "--human", "--task", mine)
    terminal.expect("teacher +\\?")
    terminal.send("x" + "!" * 50)
    terminal.expect_exact("1 of 1 passed, 51 steps, 1 wrong answers")
    terminal.expect(pexpect.EOF)
    assert terminal.wait() == 0


def test_a_run_can_be_stepped_through(spawn):
    terminal = spawn("agent.run", "--micro", "7.1", "--pace", "0")
    terminal.expect("paused")
    terminal.expect("step 1 ")
    terminal.send(".")
    terminal.expect("step 2 ")
    terminal.send("+" * 6 + " ")
    terminal.expect_exact("1 of 1 passed")
    terminal.expect(pexpect.EOF)
    assert terminal.wait() == 0


OWN = """
from agent.challenge import Question, task
from agent.learner import Insight

class Parrot:
    def step(self, reward, character): return character
    def insight(self): return Insight()

class Mute(Parrot):
    def step(self, reward, character): pass

@task("once")
def once(draw): return Question("a?", "a.")
"""


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("--agent own.py:Parrot --micro 4", 0, "4: passed after 50 steps"),
        ("--agent own.py:Parot --micro 4", 2, "did you mean 'Parrot'"),
        ("--agent own.py:Mute --micro 4", 2, "one character"),
        ("--agent own.py:Parrot --task own.py:once", 2, "must yield its questions"),
    ],
)
def test_a_learner_of_ones_own(arguments, status, message, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "own.py").write_text(OWN)
    assert main(arguments.split()) == status
    assert message in capsys.readouterr().err
