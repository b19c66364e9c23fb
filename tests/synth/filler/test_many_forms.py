"""Columns whose rows come in five or six forms, each of which needs a rule of its own."""

import random

import pytest

import synth

FIRST = ["Ada", "Grace", "Kurt", "Emmy", "Alan", "Sofia", "Niels", "Lise", "Paul", "Marie"]
LAST = ["Okafor", "Hopper", "Lindqvist", "Noether", "Tanaka", "Bohr", "Meitner", "Dirac", "Curie"]
FORMS = {
    "names": [
        ("{first} {last}", "{last}, {first}"),
        ("{last}, {first}", "{last}, {first}"),
        ("{low}.{lower}@example.org", "{last}, {first}"),
        ("{upper}/{first}", "{last}, {first}"),
        ("{first} {last} (id {a})", "{last}, {first}"),
        ("{last}", "{last}, ?"),
    ],
    "references": [
        ("INV-{a}/{b}", "invoice {a}"),
        ("PO {b} #{a}", "order {a}"),
        ("{a} (refund)", "refund {a}"),
        ("{last}: ticket {a}", "{last} {a}"),
        ("{b}.{a}", "batch {b}-{a}"),
    ],
    "sizes": [
        ("{b} x {c} cm", "{b}x{c}"),
        ("W{b} H{c}", "{b}x{c}"),
        ("height {c}, width {b}", "{b}x{c}"),
        ("{b} square", "{b}x{b}"),
        ("diameter: {c}", "D{c}"),
        ("{a}-{b}-{c}", "{b}x{c}"),
    ],
}


def rows_of(forms, count, chance):
    for at in range(count):
        first, last = chance.choice(FIRST), chance.choice(LAST)
        parts = {"first": first, "last": last, "low": first.lower(), "lower": last.lower()}
        parts |= {"upper": last.upper(), "a": chance.randint(100, 99999)}
        parts |= {"b": chance.randint(5, 300), "c": chance.randint(5, 300)}
        yield [each.format(**parts) for each in forms[at % len(forms)]]


@pytest.mark.parametrize("name", FORMS)
def test_twenty_typed_rows_give_every_form(name):
    chance = random.Random(0)
    typed, others = ([*rows_of(FORMS[name], 20, chance)] for _ in range(2))
    chance.shuffle(typed)
    result = synth.fill(
        [*typed, *([cell, ""] for cell, _ in others)], 1, timeout=60, effort=6_000_000
    )
    assert result.rows[20:] == others, str(result.program)
