import csv
import shutil
import subprocess
from itertools import product

import openpyxl
import pytest

from synth.formats.number_format import read, show

CODES = [
    *(r"00000\-0000", '"INV-"0000', "[$-407]00000", "0.00", "#,##0", "0,000", "0.0%", "0.00E+00"),
    *("##0.0E+0", r'"$"#,##0.00_);\("$"#,##0.00\)', r"#,##0.00\ [$€-407]", "# ?/?", "# ??/16"),
    r'_("$"* #,##0.00_);_("$"* \(#,##0.00\);_("$"* "-"??_);_(@_)',
    r"[<=9999999]###\-####;\(###\)\ ###\-####",
    *('0.0,,"M"', "0.0#", "#,##0;[Red]-#,##0", 'General" pcs"', "+0;-0;0", '"No. "0', '0#" "##'),
]
NUMBERS = [21391234, 42, 0, -1234.565, 0.75, 1.005, 4155550100]


@pytest.mark.parametrize(
    ("value", "code", "text"),
    [
        (1.005, "0.00", "1.01"), (-0.001, "0.00", "0.00"), (-5, "0;(0)", "(5)"),
        (42, "0.##", "42."),
        (9.999, "0.00E+00", "1.00E+01"), (2.5, "# ?/?", "2 1/2"), (0, '0;-0;"-"', "-"),
        ("x", '"ID-"@', "ID-x"), ("x", "0.00", "x"), (" x", "0;0;0;_(@_)", " x"),
    ],
)  # fmt: skip
def test_show(value, code, text):
    assert show(value, code) == text


@pytest.mark.parametrize("code", CODES)
def test_what_is_shown_reads_back(code):
    for text in (show(abs(number), code) for number in NUMBERS):
        assert show(read(text, code), code) == text


@pytest.mark.parametrize("text", ["007", "1.50", "1e3", "nan", "1_0", "12345678901234567", "x"])
def test_text_that_no_number_shows_as(text):
    assert read(text, "General") is None


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
def test_libreoffice_shows_the_same(tmp_path):
    book, cases = openpyxl.Workbook(), list(product(NUMBERS, CODES))
    cases.remove((0, '0#" "##'))  # we show "0 0", and LibreOffice 7 just "0"
    for row, (number, code) in enumerate(cases, 1):
        book.active.cell(row, 1, number).number_format = code
    book.save(tmp_path / "a.xlsx")
    profile = f"-env:UserInstallation={tmp_path.as_uri()}/user"
    to = "csv:Text - txt - csv (StarCalc):44,34,76"
    command = ["soffice", profile, "--headless", "--convert-to", to, "a.xlsx"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True, timeout=300)
    with (tmp_path / "a.csv").open(encoding="utf-8") as file:
        theirs = {case: row[0].split() for case, row in zip(cases, csv.reader(file), strict=True)}
    assert {case: show(*case).split() for case in cases} == theirs
