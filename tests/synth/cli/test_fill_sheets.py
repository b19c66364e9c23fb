"""What a workbook shows, and which of its cells are ours to write."""

import json
import re
from datetime import datetime
from pathlib import Path
from zipfile import ZipFile

import openpyxl
import pytest
from openpyxl.worksheet.formula import ArrayFormula
from openpyxl.worksheet.table import Table

from synth.cli import main
from synth.formats.table import read_table


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def sheet_of(rows, **formats):
    sheet = openpyxl.Workbook().active
    for row in rows:
        sheet.append(row)
    for letter, code in formats.items():
        for cell in sheet[letter][1:]:
            cell.number_format = code
    return sheet


def save(sheet, *substitutions, name="in.xlsx"):
    """Each substitution is a pattern and its replacement, for the XML of every part."""
    sheet.parent.save("plain.xlsx")
    with ZipFile("plain.xlsx") as plain, ZipFile(name, "w") as edited:
        for part in plain.namelist():
            text = plain.read(part).decode()
            for pattern, replacement in substitutions:
                text = re.sub(pattern, replacement, text)
            edited.writestr(part, text)


def result(formula, value):
    return rf"<f>{re.escape(formula)}</f><v ?/?>(</v>)?", f"<f>{formula}</f><v>{value}</v>"


def fill(*options, name="in.xlsx", out="out.xlsx"):
    assert main(["fill", name, "-o", out, *(options or ["-c", "out"])]) == 0
    return openpyxl.load_workbook(out).active


def column(sheet, letter):
    return [cell.value for cell in sheet[letter][1:]]


@pytest.mark.parametrize(
    ("code", "number", "shown"),
    [(r"00000\-0000", 21391234, "02139-1234"), ('"INV-"0000', 42, "INV-0042"),
     ("[$-407]00000", 2139, "02139"), ("0.0%", 0.256, "25.6%"), (";;;", 7, "7")],
)  # fmt: skip
def test_a_cell_is_read_as_it_is_shown(code, number, shown):
    save(sheet_of([["a", "out"], [number]], A=code))
    assert read_table("in.xlsx", "out").rows == [[shown, ""]]


@pytest.mark.parametrize(
    ("code", "stored"), [("General", "02139"), ("00000", 2139), ("0", "02139")]
)
def test_what_is_stored_shows_as_what_is_reported(capsys, code, stored):
    rows = [["a", "out"], ["Austin TX 73301", 73301], ["Reno NV 89501", 89501], ["Lynn MA 02139"]]
    save(sheet_of(rows, B=code))
    assert fill("-c", "out", "--json")["B4"].value == stored
    assert json.loads(capsys.readouterr().out)["values"][2] == "02139"
    assert read_table("out.xlsx", "out").rows[2][1] == "02139"


def test_a_formatted_column_stays_one_of_numbers():
    rows = [["a", "out"], [1000, 2000], [1.25, 2.5], [-3000.5]]
    save(sheet_of(rows, B='"$"#,##0.00'))
    assert fill()["B4"].value == -6001


def order():
    rows = [["Code", "Qty", "Price", "Sum", "Label", "Tax"]]
    rows += [["a-2", 2, 3, "=B2*C2", "Due 6", "=C2/10"], ["b-14", 14, 5, "=B3*C3", "Due 70"]]
    rows += [["c-5", None, 9, "=B4*C4", None, "=C4/10"]]
    sheet = sheet_of(rows)
    sheet.parent.create_sheet("Other")["A1"] = "=SUM(Sheet!D:D)"
    results = {"B2*C2": 6, "B3*C3": 70, "B4*C4": 0, "C2/10": 0.3, "C4/10": 0.9}
    pairs = [*results.items(), ("SUM(Sheet!D:D)", 76)]
    save(sheet, ("<calcPr[^>]*>", ""), *(result(*pair) for pair in pairs))


def test_results_that_the_fill_puts_out_of_date_are_dropped(capsys):
    order()
    assert column(fill("-c", "Qty"), "D") == ["=B2*C2", "=B3*C3", "=B4*C4"]
    book = openpyxl.load_workbook("out.xlsx", data_only=True)
    assert column(book.active, "D") == [6, 70, None]
    assert (book.active["F4"].value, book["Other"]["A1"].value) == (0.9, None)
    assert b'<calcPr fullCalcOnLoad="1"/>' in ZipFile("out.xlsx").read("xl/workbook.xml")
    assert fill("-c", "Label", name="out.xlsx", out="again.xlsx")["E4"].value in (None, "Due 45")
    assert "row 4 of 'Sum' holds a formula without its result" in capsys.readouterr().err


def test_nor_are_they_read_for_a_later_column():
    order()
    assert fill("-c", "Qty", "-c", "Label")["E4"].value is None


def test_merged_cells(capsys):
    rows = [["a", "b", "out"], ["N", "x", "N-x"], [None, "yy", "N-yy"], ["S", "z"], [None, "w"]]
    sheet = sheet_of([*rows, ["E", "v"], ["W", "u"]])
    for cells in ("A2:A3", "A4:A5", "B7:C7"):
        sheet.merge_cells(cells)
    save(sheet)
    fill()
    assert [row[2] for row in read_table("out.xlsx").rows][2:] == ["S-z", "S-w", "E-v", ""]
    assert "row 7, which has a cell that is merged" in capsys.readouterr().err


def test_the_totals_row_of_a_table_and_the_range_of_an_array_formula_are_kept():
    sheet = sheet_of(
        [["a", "out"], ["a:x", "x"], ["b:yy", "yy"], ["c:z"], ["d:w"], ["e:v"], ["f:u"]]
    )
    sheet["B4"] = ArrayFormula("B4:B5", '=IF(A4:A5="","","")')
    sheet.add_table(Table(displayName="T", ref="A1:B7", totalsRowCount=1))
    save(sheet)
    assert column(fill(), "B")[3:] == [None, "v", None]


def test_strict_workbooks_are_read():
    strict = "http://purl.oclc.org/ooxml/"
    save(
        sheet_of([["a", "out"], [7, "#007"], [42, "#042"], [5]], A="000"),
        (
            r"http://schemas.openxmlformats.org/(spreadsheetml|officeDocument)/2006/",
            strict + r"\1/",
        ),
    )
    assert main(["fill", "in.xlsx", "-c", "out", "-o", "out.xlsx"]) == 0
    assert read_table("out.xlsx", "out").rows[2] == ["005", "#005"]


def test_a_workbook_may_be_written_as_xlsm():
    save(sheet_of([["a", "out"], ["a:x", "x"], ["b:yy", "yy"], ["c:z"]]))
    assert fill(out="out.xlsm")["B4"].value == "z"
    assert b"macroEnabled" in ZipFile("out.xlsm").read("[Content_Types].xml")


def test_a_regression_reads_every_digit(capsys):
    rows = [[x / 8, 3 * x / 8 + 1] for x in range(1, 9)]
    save(sheet_of([["x", "y"], *rows], A="0%", B='0" kg"'))
    assert main(["meta", "fit", "in.xlsx", "--target", "y", "--json"]) == 0
    weights = [each["weight"] for each in json.loads(capsys.readouterr().out)["weights"]]
    assert weights == pytest.approx([1, 3])


def test_a_saved_rule_adds_its_column():
    save(sheet_of([["a", "out"], ["x:15", 15], ["y:207", 207]]))
    fill("-c", "out", "--save-rule", "r.rule")
    save(sheet_of([["A title"], ["id", "a"], [1, "z:9"], [2, "none"], [3, "w:31"]]))
    assert column(fill("--rule", "r.rule"), "C") == ["out", 9, None, 31]


@pytest.mark.parametrize(
    ("given", "typed", "code", "stored"),
    [
        (["3 May 2020", "14 Jun 2021", "9 Jan 1999"], [datetime(2020, 5, 3), datetime(2021, 6, 14)],
         "mm-dd-yy", datetime(1999, 1, 9)),
        (["x 1204.5", "yy 3", "z 17.25"], [1204.5, 3], '"€"#,##0.00', 17.25),
        (["x 1.25", "yy 3.5", "z 1.10"], [1.25, 3.5], "General", 1.1),
        (["v 1.25", "ww 3.5", "z 1.10"], ["1.25", "3.5"], "General", "1.10"),
        (["x 02139", "yy 10001", "z 73301"], ["02139", "10001"], "General", "73301"),
    ],
    ids=["date", "amount", "number", "version", "code"],
)  # fmt: skip
def test_a_new_column_is_stored_as_the_typed_cells_were(given, typed, code, stored):
    save(sheet_of([["a", "out"], *zip(given, typed, strict=False)], B=code))
    fill("-c", "out", "--save-rule", "r.rule")
    save(sheet_of([["id", "a"], [1, given[2]]], A="000"))
    sheet = fill("--rule", "r.rule")
    assert (sheet["C2"].value, sheet["C2"].number_format) == (stored, code)
    assert (sheet["C1"].value, sheet["A2"].number_format) == ("out", "000")


def test_a_rule_from_csv_loses_no_zero_in_a_workbook():
    Path("t.csv").write_text("a,out\nx 1.25,1.25\nyy 3.50,3.50\n")
    assert main(["fill", "t.csv", "-c", "out", "--save-rule", "r.rule"]) == 0
    save(sheet_of([["id", "a"], [1, "z 1.10"]]))
    assert fill("--rule", "r.rule")["C2"].value == "1.10"
