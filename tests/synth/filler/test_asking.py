"""Several columns, cells that should be empty, and a second table."""

import pandas as pd
import pytest

import synth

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
