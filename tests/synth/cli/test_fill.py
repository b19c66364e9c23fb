import json
import re
import subprocess
import sys
from datetime import date, datetime, timedelta
from zipfile import ZipFile

import openpyxl
import pytest

from synth.cli import main
from synth.errors import InputError
from synth.formats.numeric import looks_numeric, read_numbers
from synth.formats.table import read_table

CLEAN = 'id,Name,Short,note\n007,Zoë Bär,Z. Bär,"a, ""b"""\n008,"Al Ek",A. Ek,\n009,Jo Lí,{},x\n'


@pytest.fixture
def fill(tmp_path, capsysbinary):
    def run(data, *options, column="short"):
        table = tmp_path / "table.csv"
        table.write_bytes(data if isinstance(data, bytes) else data.encode())
        before = table.read_bytes()
        status = main(["fill", str(table), "--column", column, *map(str, options)])
        assert table.read_bytes() == before
        out, err = capsysbinary.readouterr()
        return status, out, err.decode()

    return run


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode(),
        lambda text: text.replace(",", ";").encode("utf-8-sig"),
        lambda text: text.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
        lambda text: text.replace("\n", "\r\n").encode("cp1252"),
        lambda text: text.replace("\n", "\r").rstrip().encode(),
        lambda text: ("Short\nStaff, May\n\n" + text.replace("\n009", "\n,,,\n\n009")).encode(),
        lambda text: ("sep=|\n" + text.replace(",", "|").replace("Short", " SHORT ")).encode(),
        lambda text: text.replace("a, ", "a\n").encode(),
    ],
)
def test_only_the_empty_cell_changes(fill, save):
    status, out, err = fill(save(CLEAN.format("")))
    assert (status, out) == (0, save(CLEAN.format("J. Lí")))
    assert "filled 1 row from 'Name'" in err


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_encoding_is_told_by_a_few_late_characters(fill, encoding):
    table = "a,short,x\nbo,BO\nal ek,AL EK\n" + f",,{' ' * 999}\n" * 300 + "±2 é ½,{}\n"
    assert fill(table.format("").encode(encoding))[1] == table.format("±2 É ½").encode(encoding)


@pytest.mark.parametrize(
    ("note", "encoding"),
    [
        ("1\x1d2", "utf-8"),
        ("\x1b[31mé\x1a", "utf-8"),
        ("Привет" * 99, "utf-16"),
        ("\xa0" * 999, "utf-16"),
    ],
    ids=["barcode", "colour", "cyrillic", "spaces"],
)
def test_unusual_characters_do_not_hide_the_encoding(fill, note, encoding):
    table = f"a,short,x\nbo,BO\nal ek,AL EK\ncy,{{}},{note}\n"
    assert fill(table.format("").encode(encoding))[1] == table.format("CY").encode(encoding)


def test_big_endian_text_is_read(fill):
    out = fill(("\ufeff" + CLEAN.format("")).encode("utf-16-be"))[1]
    assert out.decode("utf-16") == CLEAN.format("J. Lí")


def test_short_rows_are_lengthened_and_separators_quoted(fill):
    out = fill('Name,x,Short\nAl Ek,,"Ek, Al"\nBo Li,,"Li, Bo"\nCy Ng')[1]
    assert out.endswith(b'\nCy Ng,,"Ng, Cy"')


@pytest.mark.parametrize(
    ("cell", "written"),
    [
        ("=1+2", "'=1+2"), ("@SUM(A1)", "'@SUM(A1)"), ("-2+3", "'-2+3"), ("+A1", "'+A1"),
        ("-5160.65", "-5160.65"), ("-$5.20", "-$5.20"), ("-1 250.5 kg", "-1 250.5 kg"), ("-", "-"),
        ("+1 555-0100", "'+1 555-0100"), ("+44 20 7946 0958", "'+44 20 7946 0958"),
        ("-1.2.3", "'-1.2.3"), ("'=1", "''=1"), ("'tis", "'tis"),
    ],
)  # fmt: skip
def test_a_filled_cell_is_never_a_formula(fill, cell, written):
    out = fill(f"a,short\nx:k9,k9\ny:(m),(m)\nw:7 q,7 q\nz:{cell},\n")[1]
    assert out.decode().splitlines()[-1] == f"z:{cell},{written}"


def test_phone_numbers_stay_text_and_can_be_read_back(fill):
    text = "a,short\n555 0100,+1-555-0100\n312 9876,+1-312-9876\n208 4455,{}\n"
    _, out, err = fill(text.format(""))
    assert out.decode() == text.format("'+1-208-4455")
    assert "apostrophe in front in 1 row" in err
    assert fill(out + b"777 1234,\n")[1] == out + b"777 1234,'+1-777-1234\n"
    assert fill(text.format(""), "--verbatim")[1].decode() == text.format("+1-208-4455")


def test_reports_use_the_rows_of_the_file(fill):
    text = "Title\nday,short\n6/6/2001,6 June\n\n2/4/1953,\nsoon,\n"
    report = json.loads(fill(text, "--json")[1])
    assert (report["failed"], report["doubtful"]) == ([6], [5])
    assert "row 5: '4 February', or '2 April'" in fill(text)[2]


def test_python_and_the_table_together(fill, tmp_path):
    scope = {}
    exec(fill(CLEAN.format(""), "--python", "-o", tmp_path / "out.csv")[1], scope)
    assert scope["f"]("Max Born") == "M. Born"
    assert (tmp_path / "out.csv").read_text("utf-8") == CLEAN.format("J. Lí")


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("", "holds no table"),
        ("a,shrot\n1,2\n", "did you mean 'shrot'"),
        ("a,Short,SHORT\n1,2,3\n", "2 columns are called"),
        ("a,short\n1,2\n1,5,3\n", "row 3 has 3 cells"),
        ('a,short\n1,2\n"3,\n4,\n', "row 3: a quote"),
        (b"a,short\n\x81\x8d\xe9,1\n", "name the encoding"),
        (b"PK\x03\x04junk", "not an xlsx workbook"),
        (b"\xd0\xcf\x11\xe0", "save it as .xlsx"),
    ],
)
def test_bad_files(fill, data, message):
    status, out, err = fill(data)
    assert (status, out) == (2, b"")
    assert message in err


def test_the_output_is_never_the_input_nor_of_another_kind(fill, tmp_path):
    assert "never changed" in fill(CLEAN.format(""), "-o", tmp_path / "table.csv")[2]
    assert "wrong name" in fill(CLEAN.format(""), "-o", tmp_path / "out.xlsx")[2]


def test_a_table_on_standard_input_is_read_and_never_replaced(tmp_path):
    (table := tmp_path / "t.csv").write_text(CLEAN.format(""), "utf-8")
    command = [sys.executable, "-m", "synth", "fill", "-", "-c", "short"]
    done = subprocess.run(command, input=table.read_bytes(), capture_output=True, check=True)
    assert done.stdout.decode() == CLEAN.format("J. Lí")
    with table.open() as file:
        assert subprocess.run([*command, "-o", table], stdin=file, check=False).returncode == 2


def test_the_header_is_found_without_a_name(tmp_path):
    (tmp_path / "t.csv").write_text("Results\n\nx;y\n1,5;2\n3;4,25\n")
    table = read_table(tmp_path / "t.csv")
    assert (table.header, table.rows, table.numbers) == (
        ["x", "y"],
        [["1,5", "2"], ["3", "4,25"]],
        [4, 5],
    )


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
    assert "kept the formula in 1 row, where it shows nothing: row 5" in summary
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
        tmp_path, [["$1,200.50", 1200.5], ["$3.00", 3], ["-$5,160.65"]], [("B3", "0.00")]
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


def test_the_output_never_replaces_the_library(fill, tmp_path):
    (library := tmp_path / "mine.lib").write_text("0 reverse\n")
    assert fill(CLEAN.format(""), "--library", library, "-o", library)[0] == 2
    assert library.read_text() == "0 reverse\n"
