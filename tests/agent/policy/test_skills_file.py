import json

import pytest

from agent.challenge import Teacher, select
from agent.challenge.catalogue import load
from agent.policy import PolicyAgent
from synth import InputError


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    agent, teacher = PolicyAgent(), Teacher(seed=1)
    for each in select("9.2,14"):
        teacher.teach(agent, each)
    path = tmp_path_factory.mktemp("skills") / "skills.json"
    agent.save(path)
    return path


def loaded(path):
    agent = PolicyAgent()
    agent.load(path)
    return agent


def test_a_second_life_needs_no_search(teach, saved):
    results = teach(loaded(saved), "9.2,14", seed=2)
    assert [(result.wasted, result.candidates) for result in results] == [(0, 0), (0, 0)]


@pytest.mark.parametrize("name", ["composed:formula", "stateful:counter"])
def test_each_kind_of_policy_is_kept(teach, tmp_path, name):
    agent, tasks = PolicyAgent(), load(f"agent.challenge.tasks.{name}")
    first = teach(agent, "7.2", *tasks)[-1]
    assert first.passed
    agent.save(tmp_path / "first")
    loaded(tmp_path / "first").save(tmp_path / "second")
    assert (tmp_path / "second").read_text() == (tmp_path / "first").read_text()
    (again,) = teach(loaded(tmp_path / "first"), *tasks, seed=2)
    assert (again.passed, again.program) == (True, first.program)
    # A counter's first answer in each instance cannot be known, and starts a short search.
    assert again.candidates <= first.candidates / 2 * (name == "stateful:counter")


def test_loading_and_saving_change_nothing(saved, tmp_path):
    loaded(saved).save(tmp_path / "copy.json")
    assert (tmp_path / "copy.json").read_text() == saved.read_text()


def test_an_editor_may_add_a_byte_order_mark_and_crlf(saved, tmp_path):
    path = tmp_path / "edited.json"
    path.write_bytes(b"\xef\xbb\xbf" + saved.read_bytes().replace(b"\n", b"\r\n"))
    loaded(path).save(path)
    assert path.read_text() == saved.read_text()


def test_an_empty_file_holds_no_skills(teach, tmp_path):
    (tmp_path / "empty").touch()
    assert teach(loaded(tmp_path / "empty"), "4")[0].passed


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": "other"}, "not a skills file"),
        ({"version": 4}, "version 4"),
        ({"terminator": "€"}, "terminator"),
        ({"choppers": [{"praise": {"length": 0}}]}, "'correction' is missing"),
        ({"pickers": [[1, 2, 3, 4]]}, "expected a str"),
        ({"rules": [{"program": "length", "skills": [], "cues": {}}]}, "damaged"),
        ({"rules": [{"program": "id", "skills": [], "cues": {"a": [3, -1]}}]}, "a weight"),
        ({"lexicon": [{"word": "a", "program": "(+ 1) :: Int -> Int"}]}, "meaning of a word"),
        ({"tests": [{"program": "reverse :: String -> String"}]}, "a test has the type"),
        ({"rules": [{"notation": "runes"}]}, "no notation"),
        ({"library": ["0 revers"]}, "reverse"),
        ({"library": []}, "nothing to search"),
        ({"library": "0 id"}, "expected a list"),
        ({"library": ["0 id"] * 2001}, "limit of 2,000 items"),
        ({"library": ["0 " + "id . " * 99 + "id"] * 500}, "limit of 200,000 characters"),
        ({"pickers": [["", ";", False, None]] * 13}, "limit of 12 items"),
        ({"rules": [{"program": "(" * 5000 + "id" + ")" * 5000}]}, "limit|deep"),
    ],
)
def test_damage_is_named(saved, tmp_path, change, message):
    path = tmp_path / "damaged.json"
    path.write_text(json.dumps(json.loads(saved.read_text()) | change))
    with pytest.raises(InputError, match=message):
        loaded(path)


def test_half_a_file_is_refused(saved, tmp_path):
    (tmp_path / "half.json").write_text(saved.read_text()[:300])
    with pytest.raises(InputError, match="line"):
        loaded(tmp_path / "half.json")


def test_deep_nesting_is_refused(tmp_path):
    (tmp_path / "deep.json").write_text("[" * 100_000)
    with pytest.raises(InputError, match="nested too deeply"):
        loaded(tmp_path / "deep.json")
