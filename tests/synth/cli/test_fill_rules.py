"""Saved rules, exports, lookups and questions, through the command."""

import doctest
import shutil
import subprocess
from datetime import datetime
from pathlib import Path
from types import ModuleType

import duckdb
import openpyxl
import pytest

from synth.cli import main

STAFF = "Name,First,Last\nAl Ek,Al,Ek\nBob Lind,Bob,Lind\nCy Ng,,\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def fill(capsys):
    def run(text, *options, name="t.csv", status=0):
        Path(name).write_text(text, "utf-8")
        assert main(["fill", name, *options]) == status
        return capsys.readouterr()

    return run


@pytest.fixture
def saved(fill):
    fill(STAFF, "-c", "First", "-c", "Last", "--save-rule", "r.rule")
    return ["--rule", "r.rule"]


def test_saved_rules_add_their_columns(fill, saved):
    assert fill("id;name\n1;Di Wu\n", *saved).out == "id;name;First;Last\n1;Di Wu;Di;Wu\n"
    assert fill("Name\nDi Wu\n", *saved, "-c", "last").out == "Name,Last\nDi Wu,Wu\n"
    assert fill("Name\nDi Wu\n", *saved, name="t.tsv").out == "Name\tFirst\tLast\nDi Wu\tDi\tWu\n"
    assert fill("id,Name\n", *saved).out == "id,Name,First,Last\n"
    assert "no column is called 'Name'" in fill("id,Nom\n1,Di Wu\n", *saved, status=2).err


def test_a_table_is_filled_in_batches_as_it_is_whole(fill, saved, monkeypatch):
    rows = [f'{n},"Al\nB{"o" * n}"' for n in range(1, 31)]
    rows[13], rows[20] = "14,", "21,Cy (7)"
    text = "\ufeffStaff\n\nQty,Name\n" + "\n".join(rows) + "\n465,Total\n"
    whole = fill(text, *saved)
    assert "where it fails: row 17" in whole.err
    assert "passed over row 34, which totals" in whole.err
    monkeypatch.setattr("synth.cli.fill._STREAMED", 7)
    assert fill(text, *saved) == whole


def test_a_fault_in_a_late_batch_leaves_the_output_as_it_was(fill, saved, monkeypatch):
    monkeypatch.setattr("synth.cli.fill._STREAMED", 5)
    Path("out.csv").write_text("last month")
    text = "id,Name\n" + "1,Di Wu\n" * 20 + "2,Wu, Di\n"
    assert "row 22 has 3 cells" in fill(text, *saved, "-o", "out.csv", status=2).err
    assert Path("out.csv").read_text() == "last month"
    assert {path.name for path in Path().iterdir()} == {"out.csv", "r.rule", "t.csv"}


def test_exports_of_several_columns(fill, saved):
    module = ModuleType("exported")
    exec(fill(STAFF, *saved, "--python").out, vars(module))
    assert (module.f1("Di Wu"), module.f2("Di Wu")) == ("Di", "Wu")
    assert doctest.testmod(module, verbose=False) == (0, 4)
    query = f"SELECT {fill(STAFF, *saved, '--sql').out} FROM (VALUES ('Di Wu')) t(Name)"
    assert duckdb.sql(query).df().to_dict("records") == [{"First": "Di", "Last": "Wu"}]
    formulas = fill("Staff\nid,Name\n1,Di Wu\n", *saved, "--excel").out.splitlines()
    assert [(each[0], "B3" in each, "A2" in each) for each in formulas] == [("=", True, False)] * 2


def test_a_saved_rule_exports_for_cells_that_start_with_spaces(fill):
    fill("a,b\nab,ab!\ncd,cd!\n", "-c", "b", "--save-rule", "r.rule")
    scope = {}
    exec(fill("x,a\n1,   ef\n", "--rule", "r.rule", "--python").out, scope)
    assert scope["f"]("   ef") == "ef!"


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
def test_formulas_give_the_filled_cells_when_recalculated(tmp_path):
    book = openpyxl.Workbook()
    for row in [
        ["Name", "Id", "Day", "Label", "Twice", "Date"],
        ["Al Ek", 7, "20200513", "EK-007", 14, datetime(2020, 5, 13)],
        ["Bob Lind", 42, "20211104", "LIND-042", 84, datetime(2021, 11, 4)],
        ["Cy Ng", 930, "19990228", "NG-930", 1860, datetime(1999, 2, 28)],
        ["Di Worth", 5, "20010317"],
        ['Ed "O=1"', 611, "19871201"],
    ]:
        book.active.append(row)
        book.active.cell(book.active.max_row, 2).number_format = "000"
        book.active.cell(book.active.max_row, 5).number_format = '"£"#,##0.00'
    book.save("in.xlsx")
    assert (
        main(["fill", "in.xlsx", "-cLabel", "-cTwice", "-cDate", "--formulas", "-oout.xlsx"]) == 0
    )
    wanted = [("WORTH-005", 10, datetime(2001, 3, 17)), ('"O=1"-611', 1222, datetime(1987, 12, 1))]

    def cells(name, **options):
        sheet = openpyxl.load_workbook(name, **options).active
        return list(sheet.iter_rows(min_row=5, min_col=4, values_only=True))

    assert cells("out.xlsx", data_only=True) == wanted
    assert {cell[0] for row in cells("out.xlsx") for cell in row} == {"="}
    openpyxl.load_workbook("out.xlsx").save("bare.xlsx")  # without the saved results
    profile = f"-env:UserInstallation={tmp_path.as_uri()}/profile"
    command = ["soffice", profile, "--headless", "--convert-to", "xlsx", "--outdir", "again"]
    subprocess.run([*command, "bare.xlsx"], check=True, capture_output=True)
    assert cells("again/bare.xlsx", data_only=True) == wanted


def test_a_saved_rule_keeps_its_lookup_table(fill):
    Path("codes.csv").write_text("Code,Country\nDE,Germany\nFR,France\nSE,Sweden\n")
    text = "Order,Where\nDE-001,Germany\nFR-017,France\n"
    fill(text, "-c", "Where", "--lookup", "codes.csv", "--save-rule", "r.rule")
    Path("codes.csv").unlink()
    assert (
        fill("Order\nSE-3\nXX-4\n", "--rule", "r.rule").out == "Order,Where\nSE-3,Sweden\nXX-4,\n"
    )


def test_a_lookup_table_is_not_misread(fill):
    text, options = "id,who\n1,Jan Nowak\n2,Anna Kowalska\n3,\n", ["-cwho", "--lookup", "ids.csv"]
    names = text.replace("3,", "3,Lech Wałęsa")
    Path("ids.csv").write_text(names, "cp1250")
    assert "ids.csv: the file may be in" in fill(text, *options, status=2).err
    for encoding in ("cp1250", "utf-8"):
        Path("ids.csv").write_text(names, encoding)
        fill(text, *options, "--encoding", "cp1250", "-o", "out.csv")
        assert Path("out.csv").read_text("cp1250") == names


def test_a_lookup_in_another_sheet():
    book = openpyxl.Workbook()
    book.create_sheet("Staff")
    tables = (
        [["id", "out"], [7, "Ann"], [8, "Bo"], [9]],
        [["id", "who"], [9, "Cy"], [8, "Bo"], [7, "Ann"]],
    )
    for sheet, rows in zip(book, tables, strict=True):
        for row in rows:
            sheet.append(row)
    book.save("in.xlsx")
    assert main(["fill", "in.xlsx", "-cout", "--lookup-sheet", "staff", "-oout.xlsx"]) == 0
    assert openpyxl.load_workbook("out.xlsx").active["B4"].value == "Cy"


def test_a_question_settles_the_doubtful_rows(spawn):
    Path("t.csv").write_text("Day,Short\n06/06/2001,6 June\n02/04/1953,\n03/05/1970,\n")
    terminal = spawn("synth", "fill", "t.csv", "-c", "Short", "--ask", "-o", "out.csv")
    terminal.expect(r"row (\d): Day .*Short\? ")
    terminal.sendline({"3": "2 April", "4": "3 May"}[terminal.match[1]])
    if terminal.expect([r"Short\? ", "filled 1 row"]) == 0:
        terminal.send("\x04")
    assert terminal.wait() == 0
    assert Path("out.csv").read_text().endswith("1953,2 April\n03/05/1970,3 May\n")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ([], "name the column to fill"),
        (["-c", "Last", "-c", "last"], "'Last' is named twice"),
        (["-c", "Last", "--ask"], "needs a terminal"),
        (["-c", "Last", "--formulas"], "needs a workbook"),
        (["-c", "Last", "--save-rule", "t.csv"], "the table itself"),
        (["-c", "Last", "--save-rule", "x", "-o", "x"], "named twice"),
        (["--rule", "t.csv"], "is not a rule file"),
        (["--rule", "r.rule", "--lookup", "t.csv"], "does not go with --rule"),
    ],
)
def test_options_that_make_no_sense(fill, options, message):
    assert message in fill(STAFF, *options, status=2).err
