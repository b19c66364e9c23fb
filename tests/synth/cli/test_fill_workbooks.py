import json
import re
from datetime import date, datetime, timedelta
from zipfile import ZipFile

import openpyxl
import pytest

from synth.cli import main
from synth.errors import InputError
from synth.formats.numeric import looks_numeric, read_numbers
from synth.formats.table import read_table


def filled_workbook(tmp_path, rows, formats=()):
    book = openpyxl.Workbook()
    book.active["A1"] = "notes"
    sheet = book.create_sheet("data")
    for row in [["A title"], ["given", "out", "other"], *rows]:
        sheet.append(row)
    for place, number_format in formats:
        sheet[place].number_format = number_format
    book.save(tmp_path / "in.xlsx")
    assert (
        main(["fill", str(tmp_path / "in.xlsx"), "-c", "Out", "-o", str(tmp_path / "o.xlsx")]) == 0
    )
    book = openpyxl.load_workbook(tmp_path / "o.xlsx")
    assert book.worksheets[0]["A1"].value == "notes"
    return book["data"]


def test_workbooks_keep_formulas_and_gain_none(tmp_path):
    sheet = filled_workbook(tmp_path, [["a:x", "x", "=1+1"], ["b:(y)", "(y)"], ["c:=2+2"]])
    assert [(sheet[at].value, sheet[at].data_type) for at in ("C3", "B5")] == [
        ("=1+1", "f"),
        ("=2+2", "s"),
    ]


def test_a_formula_that_shows_nothing_is_kept_and_not_counted(tmp_path, capsys):
    rows = [["a:x", "x"], ["b:yy", "yy"], ["c:z", '=""'], ["d:w", None, "=1+1"]]
    sheet = filled_workbook(tmp_path, rows)
    assert [sheet[at].value for at in ("B5", "B6", "C6")] == ['=""', "w", "=1+1"]
    summary = capsys.readouterr().err
    assert "filled 1 row from" in summary
    assert "passed over row 5, which has a formula that shows nothing" in summary
    assert main(["fill", str(tmp_path / "in.xlsx"), "-c", "out", "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert (report["values"], report["filled"], report["failed"]) == (["x", "yy", "", "w"], 1, [])


def report_on_formulas(tmp_path, capsys, rows, result):
    """`result` is the XML that each formula has for its saved value."""
    book = openpyxl.Workbook()
    for row in [["first", "last", "out"], *rows]:
        book.active.append(row)
    book.save(tmp_path / "plain.xlsx")
    with ZipFile(tmp_path / "plain.xlsx") as plain, ZipFile(tmp_path / "in.xlsx", "w") as edited:
        for name in plain.namelist():
            edited.writestr(
                name, re.sub(rb"</f><v ?/?>(</v>)?", b"</f>" + result, plain.read(name))
            )
    status = main(["fill", str(tmp_path / "in.xlsx"), "-c", "out", "--json", "--timeout", "1"])
    out, err = capsys.readouterr()
    return status, out and json.loads(out), err


@pytest.mark.parametrize("result", [b"", b"<v/>", b"<v>0</v>"])
def test_nothing_is_filled_from_a_formula_without_its_result(tmp_path, capsys, result):
    rows = [["Al", "Ek", "Al Ek"], ["Bob", "Li", "Bob Li"], ["Cy", "=B2"], ["Di", "Ng"]]
    _, report, err = report_on_formulas(tmp_path, capsys, rows, result)
    assert (report["values"][2:], report["failed"]) == (["", "Di Ng"], [4])
    assert "row 4 of 'last' holds a formula without its result" in err


@pytest.mark.usefixtures("real_clock")
@pytest.mark.parametrize("typed", [["Al Ek", None], ["Al Ek", "Bob Lindqvist"]])
def test_nothing_is_learned_from_a_formula_without_its_result(tmp_path, capsys, typed):
    rows = [["Al", "=Z1", typed[0]], ["Bob", "=Z2", typed[1]], ["Cy", "=Z3"]]
    status, _, err = report_on_formulas(tmp_path, capsys, rows, b"<v/>")
    assert status == 2
    assert "row 2 of 'last' holds a formula without its result" in err


def test_a_formula_without_its_result_is_no_number(tmp_path, capsys):
    report_on_formulas(tmp_path, capsys, [[1, "=2*A2", 3], [2, "=2*A3", 6]], b"<v>0</v>")
    table = read_table(tmp_path / "in.xlsx")
    assert looks_numeric(table, 1)
    with pytest.raises(InputError, match="row 2 of 'last' holds a formula"):
        read_numbers(table, [0, 1])


def test_a_saved_result_is_read(tmp_path, capsys):
    rows = [["Al", 12, "Al-12"], ["Bob", 345, "Bob-345"], ["Cy", "=3+4"]]
    _, report, err = report_on_formulas(tmp_path, capsys, rows, b"<v>7</v>")
    assert (report["values"][2], "formula" in err) == ("Cy-7", False)


def test_workbook_cells_take_after_the_typed_ones(tmp_path):
    money = filled_workbook(
        tmp_path,
        [["$1,200.50", 1200.5], ["$3.00", 3], ["-$5,160.65"]],
        [("B3", "0.00"), ("B4", "0.00")],
    )
    assert (money["B5"].value, money["B5"].number_format) == (-5160.65, "0.00")
    days = filled_workbook(tmp_path, [["3 May 2020", date(2020, 5, 3)], ["14 Jun 2021"]])
    assert days["B4"].value == datetime(2021, 6, 14)
    zeros = filled_workbook(tmp_path, [[7, "#007"], [42]], [("A3", "000"), ("A4", "000")])
    assert zeros["B4"].value == "#042"


def test_errors_and_midnights_are_read_as_they_show(tmp_path):
    rows = [[datetime(2020, 5, 3, 9, 15), "at 09:15"], [datetime(2021, 6, 4, 17, 5), "at 17:05"]]
    sheet = filled_workbook(tmp_path, [*rows, [datetime(2022, 1, 2)]])
    assert sheet["B5"].value == "at 00:00"
    filled_workbook(
        tmp_path,
        [
            ["a:x", "x", "#N/A"],
            ["b:yy", "yy", 1e-7],
            ["c:z", None, True],
            ["d:w", None, timedelta(hours=36, seconds=5)],
        ],
    )
    others = [row[2] for row in read_table(tmp_path / "in.xlsx", "out").rows]
    assert others == ["#N/A", "0.0000001", "TRUE", "36:00:05"]


def test_durations_and_early_dates_keep_their_kind(tmp_path):
    hours = [[f"{n} h", timedelta(hours=n)] for n in (30, 41, 127)]
    assert filled_workbook(tmp_path, [*hours, ["52 h"]])["B6"].value == timedelta(hours=52)
    years = [[date(2020, 5, 3), "y2020"], [date(1987, 6, 4), "y1987"], [date(1851, 1, 2)]]
    assert filled_workbook(tmp_path, years)["B5"].value == "y1851"


def test_a_far_cell_on_another_sheet_does_no_harm(tmp_path):
    book = openpyxl.Workbook()
    book.active["XFD1048576"] = 1
    book.create_sheet().append(["given", "out"])
    book.worksheets[1].append(["a", "b"])
    book.save(tmp_path / "far.xlsx")
    assert read_table(tmp_path / "far.xlsx", "out").rows == [["a", "b"]]


def test_a_far_cell_is_refused_but_a_far_style_is_not(tmp_path):
    filled_workbook(tmp_path, [["a:x", "x"], ["b:y"]], [("XFD1048576", "000")])
    book = openpyxl.Workbook()
    book.active["XFD1048576"] = 1
    book.save(tmp_path / "far.xlsx")
    with pytest.raises(InputError, match="over the limit"):
        read_table(tmp_path / "far.xlsx")


def test_nothing_else_in_a_workbook_changes(tmp_path):
    filled_workbook(
        tmp_path,
        [["a:x (y)", "x (y)", "=1+1"], ["b:<y> & z", None, 5], ["c:w", '=""'], ["d:v", "v"]],
    )
    with ZipFile(tmp_path / "in.xlsx") as plain, ZipFile(tmp_path / "rich.xlsx", "w") as rich:
        for name in plain.namelist():
            result = rb"<f>1+1</f><v>2</v>"
            rich.writestr(name, re.sub(rb"<f>1\+1</f><v ?/?>(</v>)?", result, plain.read(name)))
        rich.writestr("xl/media/image1.png", b"picture")
    assert (
        main(["fill", str(tmp_path / "rich.xlsx"), "-c", "out", "-o", str(tmp_path / "o.xlsx")])
        == 0
    )
    assert ZipFile(tmp_path / "o.xlsx").read("xl/media/image1.png") == b"picture"
    results = openpyxl.load_workbook(tmp_path / "o.xlsx", data_only=True)["data"]
    assert [results[at].value for at in ("C3", "B4", "C4")] == [2, "<y> & z", 5]
    assert openpyxl.load_workbook(tmp_path / "o.xlsx")["data"]["B5"].value == '=""'
