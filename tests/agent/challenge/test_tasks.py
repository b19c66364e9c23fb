"""What the tasks ask, against the recordings and against rules written out a second time."""

import json
import re
from itertools import islice

import pytest

from agent.challenge import Draw, Question, select
from agent.challenge.catalogue import MICRO, MINI, load
from agent.challenge.description import Description, fitting, near_miss
from agent.challenge.draw import load_words
from agent.challenge.tasks import descriptions
from synth.errors import InputError

WORDS = load_words()
W = "[A-Za-z-]+"
SHAPES = {
    "1": (r"[\w ,.!;?-]", r"[\w ,.!;?-]", ""),
    "2": (r'[a-z !":?.,;]', r'[a-z !":?.,;]', ""),
    "5.1": (r"\d", r"\d", r"\d"),
    "5.4": (r"\d\.", r"\d\d", r"\d\d;"),
    "5.6": (r"\d\.", r"\d\.", r"\d\.?;"),
    "5.11": (r"\d\.", r"\d\.", r"\d{1,2}\.;"),
    "5.14": (r"\d\.", r"\d\.", r"\d{3,5}\.;"),
    "5.18": (r"\d{1,10}\.", r"\d{1,10}\.", r"\d{1,10}\.;"),
    "6": (rf"random_map: {W}\.", rf"{W}\.", rf"good job! ;|wrong! {W}\.;"),
    "7.3": (rf"say: {W} {W}\.", rf"{W} {W}\.", rf"(correct|false)! {W} {W}\.;"),
    "8": (r"say: ( {0,6}\w){2} {0,6}\.", r"(\w ?){2}\.", r"(correct|false)! (\w ?){2}\.;"),
    "9.2": (rf"spell: {W}\.", r"(. )+\.", r"(good job|wrong)! (. )+\.;"),
    "9.3": (rf"interleave: {W} by [-#,]\.", r"(.[-#,])*.\.", r"(good job|wrong)! .+\.;"),
    "13.1": (r" say: (. (and|or) .|anything and not .|. or . but not .)\.", r"..?\.", ".+;"),
    "15": (rf"say next after: {W}\.", rf"{W}\.", rf"good job! ;|wrong! {W}\.;"),
    "19": (
        rf"((say|print|write): {W} ?)+((reverse|concatenate|interleave|union|consolidate|joint"
        r"|exclude|prohibit|ignore|remove):)?\.|(after|behind|next) . comes what:\.",
        r".+\.",
        ".+;",
    ),
    "20": (rf"({W}) is as (say|after|union|exclude) - .*\1.*\.", r".+\.", ".+;"),
}


def sample(task, instances=8, questions=30):
    drawn = islice(task.instances(Draw(1, WORDS)), instances)
    return [question for each in drawn for question in islice(each.questions, questions)]


@pytest.fixture(scope="module")
def recorded(shared):
    lines = (shared / "round1" / "transcripts.jsonl").read_text(encoding="utf-8").splitlines()
    questions = {}
    for recording in map(json.loads, lines):
        questions.setdefault(recording["task"], []).extend(recording["questions"])
    return questions


def test_the_curriculum_has_forty_micro_tasks_and_six_mini_tasks():
    assert (len(MICRO), len(MINI)) == (40, 6)


@pytest.mark.parametrize("name", SHAPES)
def test_questions_answers_and_feedback_have_their_shape(name):
    for question in sample(select(name)[0]):
        for right in (False, True):
            parts = question.text, question.answer, question.feedback(right)
            assert all(map(re.fullmatch, SHAPES[name], parts)), parts


@pytest.mark.parametrize("name", ["7.1", "9.1", "11", "12", "13.1", "14"])
def test_recorded_questions_are_asked_and_judged_alike(name, recorded):
    ours = {question.text: question for question in sample(select(name)[0], 1, 5000)}
    for record in recorded[name]:
        question = ours[record["question"]]
        assert all(map(question.judge, record["answers"]))
        assert "without" in record or question.answer in record["answers"]
        assert not question.judge(question.answer[0] * 3 + "abcde.")


def described(text):
    phrase, string = re.fullmatch(r"description: (.*); verify: (.*)\.", text).groups()
    joint = "or" if " or " in phrase else "and"
    terms = phrase.split(f" {joint} ")
    groups = tuple(term for term in terms if term.isupper())
    forbidden = tuple(term[4:] for term in terms if term.startswith("not "))
    return Description(groups, joint, "anything" in terms, forbidden).fits(string)


@pytest.mark.parametrize("task", MINI, ids=lambda task: task.name)
def test_descriptions_mean_what_they_mean_in_the_recordings(task, recorded):
    for record in recorded[task.name]:
        assert described(record["question"]) == (record["answers"] == ["true."])


@pytest.mark.parametrize("task", MINI, ids=lambda task: task.name)
def test_mini_questions_are_true_half_of_the_time(task):
    questions = sample(task, instances=300)
    truths = [question.answer == "true." for question in questions]
    assert truths == [described(question.text) for question in questions]
    assert 120 < sum(truths) < 180


@pytest.mark.parametrize("kind", ["one_group", "any_of", "all_of", "all_and_none_of"])
def test_strings_fit_or_miss_as_they_are_meant_to(kind):
    draw = Draw(0, WORDS)
    for length in [*range(1, 31)] * 20:
        description = getattr(descriptions, kind)(draw)
        text = fitting(draw, description, length)
        assert description.fits(text)
        assert len(text) > length
        assert not description.fits(near_miss(draw, description, length))


@pytest.mark.parametrize(
    ("selection", "names"),
    [
        ("7", "7.1 7.2 7.3"),
        ("7.2", "7.2"),
        ("1", "1"),
        ("5.1", "5.1"),
        ("1, 4,Micro5.3", "1 4 5.3"),
        ("5.17-7", "5.17 5.18 6 7.1 7.2 7.3"),
    ],
)
def test_selections(selection, names):
    assert [task.name for task in select(selection)] == names.split()


@pytest.mark.parametrize(
    ("selection", "message"),
    [("17", "no task is called '17'"), ("7-1", "backwards"), ("", "no task"), ("3-", "no task")],
)
def test_bad_selections_are_explained(selection, message):
    with pytest.raises(InputError, match=message):
        select(selection)


def test_tasks_load_by_module_file_and_name(tmp_path):
    assert len(load("agent.challenge.tasks.novel") + load("agent.challenge.tasks.held_out")) >= 15
    assert [task.name for task in load("agent.challenge.tasks.novel:add")] == ["add"]
    with pytest.raises(InputError, match="did you mean 'backwards'"):
        load("agent.challenge.tasks.novel:backward")
    (tmp_path / "broken.py").write_text("1 / 0")
    with pytest.raises(InputError, match="ZeroDivisionError"):
        load(f"{tmp_path}/broken.py:anything")


def test_a_question_names_its_bad_field():
    with pytest.raises(InputError, match="answer must be a string, not 4"):
        Question("2+2=", 4)


def test_words_are_read_however_they_were_saved(tmp_path):
    path = tmp_path / "words.txt"
    path.write_bytes(b'\xef\xbb\xbfa\r\n\r\n b \r\nc,d;e\t"f"\r\ng h a\r\n')
    assert load_words(path) == tuple("abcdefgh")
    path.write_text("a b c d e f g etc.")
    with pytest.raises(InputError, match=r"'etc\.' cannot be an answer"):
        load_words(path)


@pytest.mark.parametrize(
    ("name", "message"),
    [("novel:longer", "words of different lengths"), ("held_out:owners", "10 distinct items")],
)
def test_words_that_do_not_suit_a_task_are_refused(name, message):
    (task,) = load(f"agent.challenge.tasks.{name}")
    with pytest.raises(InputError, match=message):
        next(next(task.instances(Draw(0, tuple("abcdefgh")))).questions)
