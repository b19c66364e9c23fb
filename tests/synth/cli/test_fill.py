import json
import subprocess
import sys

import pytest

from synth.cli import main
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


@pytest.mark.parametrize("options", [(), ("--encoding", "UTF-16")])
@pytest.mark.parametrize("encoding", ["utf-16-be", "utf-16-le"])
def test_utf_16_keeps_its_byte_order(fill, encoding, options):
    out = fill(("\ufeff" + CLEAN.format("")).encode(encoding), *options)[1]
    assert out == ("\ufeff" + CLEAN.format("J. Lí")).encode(encoding)


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1251", ["Иван Петров", "Анна Смирнова", "Юрий Яковлев"]),
        ("cp1253", ["Νίκος Παππάς", "Μαρία Οικονόμου", "Γιώργος Βλάχος"]),
        ("cp1252", ["Élodie Marchand", "José Muñoz", "François Müller"]),
        ("cp1252", ["Al Ek", "Bo Lind", "Niccolò Forlì"]),
    ],
)
def test_code_pages(fill, encoding, names):
    rows = [f"{name},{name.split()[1].upper()}\n" for name in names]
    typed = "".join(["a,short\n", *rows[:2], names[2], ",\n"])
    assert fill(typed.encode(encoding))[1].decode(encoding) == "".join(["a,short\n", *rows])


def test_a_cell_that_depends_on_an_unclear_code_page_is_refused(fill):
    table = "a,short\nJan Nowak,NOWAK\nAnna Kowalska,KOWALSKA\nLech Wałęsa,{}\n"
    status, out, err = fill(table.format("").encode("cp1250"))
    assert (status, out) == (2, b"")
    assert "row 4" in err
    assert "cp1250: say which with --encoding" in err
    out = fill(table.format("").encode("cp1250"), "--encoding", "cp1250")[1]
    assert out.decode("cp1250") == table.format("WAŁĘSA")


@pytest.mark.parametrize(
    ("table", "cell"),
    [
        ("a,short,x\nb c,c\nd ef,ef\ng h,{}," + "long " * 50_000 + "\n", "h"),
        ('a\tshort\nb c\tB C\nd ef\tD EF\n"Weird Al" Yank\t{}\n', '"""WEIRD AL"" YANK"'),
        ('x\ta\tshort\n\tb c\tc\n"5 in\td ef\tef\n\tg h\t{}\n', "h"),
        ('a,short\n"b, c" ,c\n"d, ef" ,ef\n"g, h" ,{}\n', "h"),
        ("sep=^\na^short\nb,c^c\nd,ef^ef\ng,h^{}\n", "h"),
        ('"sep=:"\r\na:short\r\nb;c:c\r\nd;ef:ef\r\ng;h:{}\r\n', "h"),
    ],
    ids=["long", "quotes", "lone quote", "space after quote", "caret", "colon"],
)
def test_ordinary_files_are_read(fill, table, cell):
    assert fill(table.format(""))[1].decode() == table.format(cell)


SALES = (
    "Item,Qty,Price,Short\n{}Pen,2,1.50,3.00\nInk,3,2.25,6.75\nPad,4,3.10,12.40\nCap,5,1.00,{}\n{}"
)


@pytest.mark.parametrize(
    ("above", "below", "named"),
    [
        ("", "Total,14,7.85,\n", "row 6, which totals"),
        ("", "Total,14,7.85,27.15\n", "row 6, which totals"),
        ("", "Yhteensä,14,7.85,\n", "row 6, which totals"),
        (",pcs,EUR,EUR\n", "", "row 2, which gives units"),
        ("", ",,,9.99\n", "row 6, which is typed, but is blank elsewhere"),
        ("", "Total,14,,\n\nSource: 2 shops\n", "row 8, which is a note"),
    ],
)
def test_rows_that_are_no_records_are_named_and_left(fill, above, below, named):
    _, out, err = fill(SALES.format(above, "", below))
    assert out.decode() == SALES.format(above, "5.00", below)
    assert named in err


@pytest.mark.parametrize("cell", ["", "n/a"])
def test_a_typed_row_that_lacks_its_input_is_named(fill, cell):
    text = f"id,a,short\nx,2.5,5.0\ny,{cell},7.4\nz,4.1,\n"
    status, out, err = fill(text, "--effort", "3000000")
    assert status == 1 or out.endswith(b"8.2\n")
    assert "row 3" in err


def test_python_agrees_on_cells_that_start_with_spaces(fill):
    text, scope = "a,short\nab,ab!\ncd,cd!\n   ef,\n", {}
    exec(fill(text, "--python")[1], scope)
    assert fill(text)[1].endswith(b",ef!\n")
    assert scope["f"]("   ef") == "ef!"


def test_several_columns_split_one(fill):
    text = "Name,First,Short\nAl Ek,Al,Ek\nBob Lind,Bob,Lind\nCy Ng{}\n"
    _, out, err = fill(text.format(""), "-c", "First")
    assert out.decode() == text.format(",Cy,Ng")
    assert err.count("filled 1 row from 'Name'") == 2


def test_output_is_added_to_what_standard_output_holds(tmp_path):
    (table := tmp_path / "t.csv").write_text(CLEAN.format(""), "utf-8")
    (log := tmp_path / "log.txt").write_text("earlier\n")
    command = [sys.executable, "-m", "synth", "fill", table, "-c", "short", "-o", "/dev/stdout"]
    with log.open("a") as file:
        subprocess.run(command, stdout=file, check=True)
    assert log.read_text("utf-8") == "earlier\n" + CLEAN.format("J. Lí")


def test_only_an_earlier_table_is_replaced(fill, tmp_path):
    (out := tmp_path / "out.txt").write_text("Dear Ann,\n")
    assert "is no table" in fill(CLEAN.format(""), "-o", out)[2]
    assert out.read_text() == "Dear Ann,\n"
    out.write_text(CLEAN.format("old"), "utf-8")
    fill(CLEAN.format(""), "-o", out)
    assert out.read_text("utf-8") == CLEAN.format("J. Lí")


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
    assert [each is None for each in report["confidences"]] == [True, False, True]
    confidence = f"(confidence {report['confidences'][1]:.2f})"
    assert f"row 5: '4 February', or '2 April' {confidence}" in fill(text)[2]
    assert fill(text, "--min-confidence", "1", "--effort", "10000000")[:2] == (1, b"")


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


def test_the_output_never_replaces_the_library(fill, tmp_path):
    (library := tmp_path / "mine.lib").write_text("0 reverse\n")
    assert fill(CLEAN.format(""), "--library", library, "-o", library)[0] == 2
    assert library.read_text() == "0 reverse\n"
