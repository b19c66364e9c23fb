import math

import pytest

import synth
from synth.cost.model import FILE, MODEL, CostModel
from synth.cost.prior import Prior, Slot, choices, count, root
from synth.cost.values import NATS_PER_COST, evidence


def cost(text, prior=MODEL.prior):
    program = synth.parse(text)
    return prior.total(choices(program.term, root(program.type)))


def counted(*texts):
    return Prior(count((each.term, each.type) for each in map(synth.parse, texts)))


def test_a_primitive_is_likelier_under_the_parent_that_it_was_seen_with():
    prior = counted(*[r"\s -> upper (strip s)"] * 5, *[r"\s -> lower (reverse s)"] * 5)
    assert cost(r"\s -> upper (strip s)", prior) < cost(r"\s -> lower (strip s)", prior)


def test_the_position_of_an_argument_counts():
    prior = counted(*[r"\n -> n `div` 2"] * 5)
    assert cost(r"\n -> n `div` 2", prior) < cost(r"\n -> 2 `div` n", prior)


def test_a_subterm_that_comes_again_is_paid_for_once():
    twice = cost(r"\s -> last (words (lower s)) ++ last (words (lower s))")
    assert twice < 1.5 * cost(r"\s -> last (words (lower s))") + 1


def test_the_choices_in_a_slot_have_a_probability_of_at_most_one():
    slot, symbols = Slot("map", 1, "[]"), MODEL.prior.counts[""]
    total = sum(math.exp(-NATS_PER_COST * MODEL.prior.of(slot.holding(s))) for s in symbols)
    assert 0.9 < total <= 1


def test_ten_booleans_are_about_ten_bits():
    bits = evidence([True, False] * 5) * NATS_PER_COST / math.log(2)
    assert bits == pytest.approx(12, abs=4)
    assert evidence(["Lovelace, A."]) > evidence([True, False] * 5)


def test_the_weights_are_saved_as_they_were_read(tmp_path):
    CostModel.load(FILE).save(tmp_path / "weights.json")
    assert (tmp_path / "weights.json").read_text() == FILE.read_text()
