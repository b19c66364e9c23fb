"""An answer says how likely it is to be right, and a coincidence or a slip is no answer."""

import json
from itertools import islice

import pytest

import synth
from synth.cli import main
from synth.cost.model import MODEL
from synth.solver.confidence import SURE

LIMITS = {"effort": 1_000_000, "timeout": 60}
COIN_TOSSES = [(3, True), (8, True), (14, False), (21, True), (29, False), (34, False), (47, True),
               (52, True), (66, False), (70, True), (85, False), (93, False)]  # fmt: skip
NAMES = ["Ada Lovelace", "Alan Turing", "Grace Hopper", "Kurt Gödel", "Emmy Noether"]


def test_more_examples_make_an_answer_surer():
    examples = [(name, f"Dear {name.upper()},") for name in NAMES]
    one, five = (synth.solve(examples[:count], **LIMITS) for count in (1, 5))
    assert 0 < one.confidence < five.confidence < 1
    assert five.confidence >= SURE


def test_every_answer_of_a_stream_has_a_confidence_and_a_parsed_program_has_none():
    first, *others = islice(synth.solutions([("ab cd", "cd"), ("x yz", "yz")]), 4)
    assert all(0 < each.confidence < 1 for each in others)
    assert first.confidence > others[-1].confidence
    assert synth.parse(str(first)).confidence is None


def test_a_fit_to_coin_tosses_is_a_coincidence():
    with pytest.raises(synth.NotFound, match=r"add an example for f -?\d+") as caught:
        synth.solve(COIN_TOSSES[:8], **LIMITS)
    failure = caught.value
    assert failure.reason == "coincidence"
    assert str(failure.nearest) in str(failure)
    assert all(failure.nearest(n) == toss for n, toss in COIN_TOSSES[:8])
    assert failure.question[0] not in dict(COIN_TOSSES[:8])


def test_a_constant_grows_credible_with_its_examples():
    few, many = ([(n, [11, 19, 24]) for n in range(count)] for count in (2, 20))
    assert synth.solve(few, **LIMITS).confidence < 0.5 < synth.solve(many, **LIMITS).confidence


def test_the_best_fit_can_be_asked_for_all_the_same():
    program = synth.solve(COIN_TOSSES[:8], min_confidence=0, **LIMITS)
    assert all(program(n) == toss for n, toss in COIN_TOSSES[:8])
    assert program.confidence < MODEL.thresholds["answer"]


@pytest.mark.parametrize("least", [-0.1, 1.5, "high", float("nan")])
def test_a_least_confidence_is_a_probability(least):
    with pytest.raises(synth.InputError, match="min_confidence"):
        synth.solve([(1, 2)], min_confidence=least)


@pytest.mark.parametrize(
    ("examples", "number", "implied"),
    [
        ([(n, n.split()[1].upper().replace("HOPPER", "HOPER")) for n in NAMES], 3, '"HOPPER"'),
        ([(1, 3), (4, 12), (7, 21), (10, 31), (12, 36), (25, 75)], 4, "30"),
        (
            [([3, 1, 2], [1, 2, 3]), ([9, 7], [7, 9]), ([5, 8, 4, 6], [4, 5, 6, 8]),
             ([2, 0, 11], [0, 2, 1]), ([30, 10, 20], [10, 20, 30])],
            4,
            "[0, 2, 11]",
        ),
    ],
)  # fmt: skip
def test_a_slip_is_named_with_what_the_others_imply(examples, number, implied):
    with pytest.raises(synth.NotFound) as caught:
        synth.solve(examples, **LIMITS)
    assert caught.value.reason == "slip"
    assert [each.number for each in caught.value.misses] == [number]
    assert f"the others imply {implied}" in str(caught.value)


def test_nothing_is_blamed_where_the_others_follow_no_rule():
    noise = [("qwhv", "Zx81k"), ("ploe", "7tRm"), ("mnas", "Ju0pq2"), ("ciwd", "Wy5")]
    with pytest.raises(synth.NotFound) as caught:
        synth.solve(noise, effort=300_000, timeout=60)
    assert caught.value.reason != "slip"


def test_the_command_shows_the_confidence_and_asks_when_it_is_low(capsys):
    assert main(["solve", "--min-confidence", "0", "f 2 == 4"]) == 0
    assert "add an example for f " in (notes := capsys.readouterr().err)
    assert "confidence 0." in notes
    assert main(["solve", "--json", "--min-confidence", "0", "f 2 == 4"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert report["answers"][0]["confidence"] < SURE
    assert report["question"].startswith("f ")
