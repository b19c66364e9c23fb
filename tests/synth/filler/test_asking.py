"""Several columns, cells that should be empty, and a second table."""

import pandas as pd
import pytest

import synth
from synth.filler.column import Typed, specification
from synth.filler.doubts import WEIGHED, Doubts
from synth.solver.confidence import Assessment
from synth.solver.ranking import Candidate

COUNTRIES = [
    ["Code", "Country", "Currency"],
    ["DE", "Germany", "EUR"],
    ["FR", "France", "EUR"],
    ["SE", "Sweden", "SEK"],
    ["NO", "Norway", "NOK"],
    ["NO", "Norge", "NOK"],
]


def test_several_columns_split_one():
    rows = [["Al Ek", "Al", "Ek"], ["Bob Lind", "Bob", "Lind"], ["Cy Ng"]]
    first, last = synth.fill(rows, [1, 2])
    assert first.rows[2] == last.rows[2] == ["Cy Ng", "Cy", "Ng"]
    assert first.columns == last.columns == [0]


@pytest.mark.parametrize(
    ("rows", "wanted"),
    [
        ([["DE", "EUR"], ["SE", "SEK"], ["FR"], ["NO"], ["XX"]], ["EUR", "NOK", None]),
        ([["de", "Germany"], ["fr", "France"], ["se"], ["no"]], ["Sweden", None]),
        ([["DE-001", "Germany"], ["FR-17", "France"], ["SE-3"], ["XX-4"]], ["Sweden", None]),
        (
            [["Bonn", "DE", "Bonn, GERMANY"], ["Nice", "FR", "Nice, FRANCE"], ["Lund", "SE"]],
            ["Lund, SWEDEN"],
        ),
        (
            [["de-001", "Germany #001"], ["fr-17", "France #17"], ["se-3"], ["xx-4"]],
            ["Sweden #3", None],
        ),
    ],
    ids=["key", "computed key", "part", "with another cell", "part, with the rest"],
)
def test_a_lookup(rows, wanted):
    result = synth.fill(rows, -1, lookup=COUNTRIES)
    assert result.values[2:] == wanted
    assert synth.Rule.loads(result.rule.dumps()).apply(rows).values[2:] == wanted
    scope = {}
    exec(result.rule.to_python(), scope)
    assert scope["f"](*(rows[2][at] for at in result.columns)) == wanted[0]


@pytest.mark.parametrize(
    "lookup",
    [{7: "Ann", 8: "Bo", 9: "Cy"}, pd.DataFrame({"id": [7, 8, 9], "who": ["Ann", "Bo", "Cy"]})],
)
def test_a_lookup_in_a_dict_or_a_frame(lookup):
    assert synth.fill([[7, "Ann"], [8, "Bo"], [9, None]], 1, lookup=lookup).values[2] == "Cy"


def test_a_lookup_that_lacks_a_typed_cell_is_refused():
    with pytest.raises(synth.NotFound, match="lookup table"):
        synth.fill([["IT", "Italy"], ["ES", "Spain"], ["SE"]], 1, lookup=COUNTRIES)


@pytest.mark.parametrize("blank", [None, ""])
def test_a_cell_may_be_typed_as_empty(blank):
    typed = {"Al Jo Ek": "Jo", "Bob Lind": "<empty>", "Cy Van Ng": "Van", "Di Wu": " <empty>"}
    rows = [*map(list, typed.items()), ["Ed Ray", blank], ["Fay Ann Lee", blank]]
    result = synth.fill(rows, 1)
    assert result.values == ["Jo", None, "Van", None, None, "Ann"]
    assert (result.filled, result.failed) == ([4, 5], [])
    assert synth.Rule.loads(result.rule.dumps()).apply(rows).values == result.values


def test_a_rival_that_leaves_a_cell_empty_disputes_it_however_long_the_table():
    typed = {("ab",): "ab", ("",): ""}
    rows = [(f"{count}",) for count in range(3 * WEIGHED)]
    spec = specification({row: Typed(row, each, 1) for row, each in typed.items()}, rows)
    leader, rival = (
        Candidate(synth.parse(f"({text}) :: String -> String"), {"length": 1, "prior": 1}, 0)
        for text in ("\\s -> s", '\\s -> if isSuffixOf "7" s then "" else s')
    )
    doubts = Doubts(Assessment(leader, [rival], spec, rows[:10]), typed)
    _, doubted = doubts.of({row: row[0] for row in rows}, [])
    assert {row for row, other in doubted.items() if other == "<empty>"} == {*rows[7::10]}


def test_each_filled_cell_has_a_confidence():
    rows = [["06/06/2001", "6 June"], ["02/04/1953"], ["05/05/1970"], ["soon"]]
    result = synth.fill(rows, 1, effort=10**7)
    assert list(result.confidences) == result.filled == [1, 2]
    assert 0 < result.confidences[1] < result.confidences[2] <= 1
    with pytest.raises(synth.NotFound) as refusal:
        synth.fill(rows, 1, effort=10**7, min_confidence=1)
    assert refusal.value.reason == "coincidence"


@pytest.mark.parametrize("option", [{"effort": 0}, {"min_confidence": 2}, {"timeout": -1}])
def test_settings_are_checked(option):
    with pytest.raises(synth.InputError, match=next(iter(option))):
        synth.fill([["a", "A"], ["b"]], 1, **option)
