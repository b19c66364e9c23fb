import pytest

from agent.policy.chopper import Before, Chopper, Length, Through
from agent.policy.encodings import encodings
from agent.policy.episode import Episode
from agent.policy.mastery import Mastery
from agent.policy.picker import AnchoredPicker, loss, proposals
from agent.policy.readings import readings
from agent.policy.skills import Skills
from agent.policy.synthesis import Synthesis
from agent.policy.training import TrainingSet
from agent.policy.turn import Turn
from synth.lang.terms import Lam
from synth.lang.types import STRING, arrow
from synth.program import Program


@pytest.mark.parametrize(
    ("cut", "end"),
    [
        (Length(3), 3),
        (Length(30), None),
        (Through((".",)), 3),
        (Through((".", "?"), 3), 14),
        (Through((";",)), None),
        (Before("ask"), 7),
    ],
)
def test_cuts(cut, end):
    assert cut.end("no. 12.ask 34?", 0) == end


def test_a_chopper_is_refuted_by_speech_after_its_question():
    chopper = Chopper(Through((";",)), Through((";",)), Through((".",)))
    assert chopper.span(Turn(heard="no;a b.  ")) == slice(3, 7)
    assert chopper.span(Turn(heard="no;a. b.  ")) is None


@pytest.mark.parametrize(
    "layout", ["no, {a};", "{a} is right|", "{q} gives {a}, sorry;", "not {said} but <{a}>\n"]
)
def test_the_picker_of_least_loss_finds_the_answer(layout):
    rows = [("cat", "tac", "xx"), ("horse", "esroh", "yy"), ("pig", "gip", "zz")]
    episodes = [
        Episode(f"flip {q}.", said, False, layout.format(q=q, a=a, said=said))
        for q, a, said in rows
    ]
    viable = [each for each in proposals(episodes) if each.answer(episodes[-1], ".") != "zz"]
    best = min(viable, key=lambda picker: loss(picker, episodes, "."))
    assert [best(episode.feedback) for episode in episodes] == ["tac", "esroh", "gip"]


def test_a_picker_drops_noise_by_counting_from_the_end():
    assert AnchoredPicker("", ";", backwards=True, width=2)("9314.;") == "4."


@pytest.mark.parametrize(
    ("questions", "wanted"),
    [
        (["say: ab say: cd go:.", "say: ac say: bd go:."], ["ab", "cd"]),
        (["add(3,14)", "add(13,5)"], [3, 14]),
        (["sum 1, 2, 3?", "sum 4, 5?"], [[1, 2, 3]]),
        (["count a in a b c.", "count c in c d."], ["a", "a b c"]),
        (["say:  a   b .", "say: cd."], ["a b "]),
        (["3+4=", "12*7="], [3, 4]),
        (["a=1, b=22; b?", "c=5, d=6, e=7; c?"], [["a", "b"], [1, 22], "b"]),
    ],
)
def test_fields_are_the_parts_that_vary(questions, wanted):
    found = [f for each in readings(questions, Synthesis(Skills(), 0).readers) for f in each]
    assert all(value in [field.values[0] for field in found] for value in wanted)
    for field in found:
        reader = Program(Lam(field.term), arrow(STRING, field.type), 0)
        assert tuple(map(reader, questions)) == field.values


@pytest.mark.parametrize(
    ("answers", "values"),
    [
        (["yes", "no"] * 3, (True, False) * 3),
        (["12", "-3"], (12, -3)),
        (["1,2", "3,4,5"], ([1, 2], [3, 4, 5])),
        (["007", "1"], ("007", "1")),
    ],
)
def test_encodings_spell_the_answers_back(answers, values):
    assert next(encodings(answers)).values == values
    for each in encodings(answers):
        decoder = Program(each.decoder, arrow(each.type, STRING), 0)
        assert list(map(decoder, each.values)) == answers


@pytest.mark.parametrize(
    ("streaks", "needed"),
    [([3, 3], 10), ([3, 4, 3, 3], 3), ([3, 3, 3, 1, 50], 3), ([3, 3, 3, 5, 7, 10], 10)],
)
def test_the_teachers_streak_is_learned_from_how_segments_end(streaks, needed):
    mastery = Mastery()
    for streak in streaks:
        for right in [True, False, *[True] * streak, False]:
            mastery.count(right)
        mastery.end_segment()
    assert mastery.needed == needed


@pytest.mark.parametrize("feedback", ["wrong! ab.;", "wrong! ab;"])
def test_a_correction_may_leave_out_the_terminator(feedback):
    assert AnchoredPicker("wrong! ", ".;").answer(Episode("?", "x", False, feedback), ".") == "ab"


def test_a_list_is_read_by_its_marks_and_outlasts_a_new_label():
    questions = ["say: cat say: dog.", "say: up say: on say: it."]
    items, *_ = next(readings(questions, Synthesis(Skills(), 0).readers))
    reader = Program(Lam(items.term), arrow(STRING, items.type), 0)
    assert reader("print: to print: be.") == ["to", "be"]


def test_the_searches_for_one_reply_share_one_effort(monkeypatch):
    monkeypatch.setattr("agent.policy.synthesis.REPLY_EFFORT", 20_000)
    synthesis = Synthesis(Skills(), 0)
    pairs = [("cat", "quiz"), ("horse", "mob"), ("pig", "wavy"), ("ox", "fjord")]
    episodes = [Episode(f"map {key}.", "", False, answer=value) for key, value in pairs]
    for _ in range(3):
        assert synthesis.stateless(TrainingSet("", episodes, episodes, []), 1_000_000) is None
    assert 20_000 <= synthesis.tried < 30_000
