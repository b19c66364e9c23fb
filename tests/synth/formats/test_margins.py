import pytest

from synth.formats.margins import margins

BODY = "Pen,2,1.50,;Ink,3,2.25,;Pad,4,3.10,;Cap,5,1.00,"


def found(text):
    rows = [row.split(",") for row in text.split(";")]
    return list(margins(rows, len(rows[0]) - 1))


@pytest.mark.parametrize(
    ("text", "indices"),
    [
        (BODY + ";TOTAL:,,,", [4]),
        (BODY + ";,14,7.85,", [4]),
        (BODY + ";Total,14,7.85,;Average,3.5,1.96,", [4, 5]),
        ("a,2,;b,3,;East total,5,;c,4,;d,5,;West total,9,;Grand total,14,", [2, 5, 6]),
        (BODY + ";Total,14,7.85,;Average,3.5,1.96,;Max,5,3.10,", [4, 5, 6]),
        (BODY + ";Subtotal,,7.85,;Tax,,0.79,;Total,,8.64,", [4, 5, 6]),
        (BODY + ";```,,,", [4]),
        (",(kg),,;" + BODY, [0]),
        (BODY + ";All prices include tax and delivery,,,;Page 1 of 1,,,", [4, 5]),
    ],
)
def test_rows_that_are_no_records(text, indices):
    assert found(text) == indices


@pytest.mark.parametrize(
    "text",
    [
        BODY,
        "Shell,2,1.5,;BP,3,2,;Total,4,3,;Eni,5,1,",
        BODY + ";Total Recall,6,2.10,",
        BODY + ";Max,5,3.10,",
        "1,;2,;3,;4,;10,",
        "a,1,;b,2,;c,3,;d,4,;e,10,",
        "Net,;Gross,;Total,",
        "Box,n/a,n/a,;" + BODY,
        "none,0;2,4;3,;5,",
        "Note: call Ann,;Note: pay Bob,;Note: see Cy,",
        "Al Ek,1,;Bo Li,2,;Cy de la Ng,,",
    ],
)
def test_records_that_look_a_little_like_them(text):
    assert found(text) == []
