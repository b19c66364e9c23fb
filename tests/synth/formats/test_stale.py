import pytest

from synth.formats.sheet_xml import formulas
from synth.formats.stale import stale_cells


def stale_rows(*texts):
    """The formulas stand in column E, and B2 changes."""
    cells = (text if text.startswith("<") else f"<f>{text}</f>" for text in texts)
    xml = "".join(f'<row r="{n}"><c r="E{n}">{cell}</c></row>' for n, cell in enumerate(cells, 1))
    found = stale_cells({"It's": list(formulas(xml)), "Other": []}, "It's", [(1, 1)])
    return sorted(row + 1 for row in found["It's"])


@pytest.mark.parametrize(
    "formula",
    ["B2*2", "$B$2", "SUM(A1:C3)", "SUM(B:B)", "SUM(2:2)", "'it''s'!B2", "Rate*2", "T[Qty]",
     'INDIRECT("B"&amp;2)', "SUM(Jan:Mar!C1)", "SUM(A1:INDEX(C:C,3))"],
)  # fmt: skip
def test_formulas_that_may_read_the_cell(formula):
    assert stale_rows(formula) == [1]


@pytest.mark.parametrize(
    "formula",
    [
        "B3+B22+AB2",
        "SUM(C:D)",
        "Other!B2",
        '"B2"',
        "LOG10(1.5E+3)",
        "IF(TRUE,#N/A,_xlfn.DAYS(1,2))",
    ],
)
def test_formulas_that_do_not(formula):
    assert stale_rows(formula) == []


def test_chains_shared_formulas_and_arrays():
    assert stale_rows("E3", "SUM(E3:F3)", "B2", "C1") == [1, 2, 3]
    shared = '<f t="shared" si="0"/>'
    assert stale_rows('<f t="shared" ref="E1:E3" si="0">B1+$A$1</f>', shared, shared) == [2]
    assert stale_rows('<f t="array" ref="E1:E3">B1:B3</f>') == [1, 2, 3]
    assert len(stale_rows("B2", *(f"SUM(E{n}:F{n})" for n in range(1, 100)))) == 100
