"""The lessons against recordings of the official environment."""

import json

import pytest

from agent.challenge import Instance, Question
from agent.challenge.catalogue import MICRO, MINI
from agent.challenge.lesson import MicroLesson, MiniLesson
from agent.challenge.task import each_answered
from agent.challenge.tasks.symbols import MARKS, each_hit_or_missed, hit_or_missed

PHRASES = {"5.1": "{}", "5.2": "{}", "6": "random_map: {}.", "15": "say next after: {}."}


@pytest.fixture(scope="module")
def recordings(shared):
    lines = (shared / "round1" / "transcripts.jsonl").read_text(encoding="utf-8").splitlines()
    return [json.loads(line) for line in lines]


def question_of(record):
    def accepts(answer):
        if "contains_any" in record:
            return any(part in answer for part in record["contains_any"])
        if "without" in record:
            return len(answer) >= 2 and record["without"] not in answer
        return answer in record["answers"]

    right = wrong = record.get("feedback", "")
    if ".Wrong" in right:  # a full stop said over the praise of a mini task
        right, wrong = right[: right.index("Wrong")], right[right.index("Wrong") :]
    return Question(record["question"], record["answers"][0], right, wrong, accepts)


def clock_of(name, keys, texts):
    if name == "1":
        return hit_or_missed(texts, 69)
    if name == "2":
        return hit_or_missed(texts - set(MARKS), 26)
    if name == "3":
        return each_hit_or_missed(set(keys) - set(MARKS), 25)
    return each_answered([PHRASES.get(name, "{}.").format(key) for key in keys])


def replay(task, recording):
    """What the teacher says and pays for the recorded replies, and where instances start."""
    replies = recording["agent"]
    said, rewards, instances = "", "0", []
    for index, recorded in enumerate(recording["instances"]):
        questions = [question_of(q) for q in recording["questions"] if q["instance"] == index]
        clock = clock_of(task.name, recorded.get("keys", []), {q.text for q in questions})
        spare = Question("?", ".")  # queued by the last reply, after the recording stops
        lesson = (MiniLesson if task.mini else MicroLesson)(
            task, Instance(iter([*questions, spare]), clock)
        )
        start = len(said)
        while not lesson.over and len(said) < len(replies):
            said += lesson.speak()
            rewards += "0+-"[lesson.hear(replies[len(said) - 1])]
        instances.append((start, lesson.solved if "solved" in recorded else None))
    return said, rewards[:-1], instances


@pytest.mark.parametrize("task", MICRO + MINI, ids=lambda task: task.name)
def test_recordings_are_reproduced_byte_for_byte(task, recordings):
    own = [recording for recording in recordings if recording["task"] == task.name]
    assert len(own) == 2
    for recording in own:
        instances = [(each["start"], each.get("solved")) for each in recording["instances"]]
        assert replay(task, recording) == (recording["env"], recording["rewards"], instances)
