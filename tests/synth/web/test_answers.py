"""Replies to jobs, made in this process."""

import re
from base64 import b64decode, b64encode
from functools import partial

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import synth
from synth.cli import main
from synth.formats.examples import read_column
from synth.query import read_query
from synth.web.answers import Answerer
from synth.web.grid import read_grid, write_cell
from synth.web.jobs import Download, Exemplify, Limits, Open, Search, Try

LIBRARY, CELLS = synth.Library.of(None), synth.Library.of("cells")
WORDS = ["apple", "pear", "cherry", "plum", "lemon", "grape", "melon"]


def reply(job, seconds=10):
    return list(Answerer(LIBRARY, CELLS, Limits(seconds)).reply(job))


def plain(runs):
    return "".join(text for _, text in runs)


def events(job):
    """The last of each kind."""
    return {event["event"]: event for event in reply(job)}


@pytest.mark.parametrize(
    ("typed", "inputs", "values"),
    [
        ("$1,204.50|1204.50;$35.00|35.00", "-$5,160.65;$12,000.10", ["-5160.65", "12000.10"]),
        ("2|19.99|39.98;3|4.50|13.50", "6|0.70", ["4.20"]),
        ("Austin TX 73301|73301", "Newark NJ 07102", ["07102"]),
        ("3|6;5|10", "70;1,200", ["140", "2400"]),
        ("3|6;4|24;5|120", "6", ["720"]),
        ("[3, 1, 2]|[1, 2, 3];[5, 9, 7, 9]|[5, 7, 9, 9]", "[8, 4]", ["[4, 8]"]),
        ('(1, "a")|a;(2, "bc")|bc', '(3, "d")', ["d"]),
    ],
)
def test_cells_are_filled_as_a_person_would_write_them(typed, inputs, values):
    rows = [row.split("|") for row in f"{typed};{inputs.replace(';', '|;')}|".split(";")]
    assert list(events(Search(rows=rows, count=1))["filled"]["values"].values()) == values


def test_a_grid_of_values_is_read_column_by_column():
    rows = [["007", "2", "[1]", ""], ["", "", "", ""], ["12", "3", "", ""], ['" a"', "4", "[]", ""]]
    spec, blank = read_grid(rows, 2, LIBRARY)
    assert str(spec.type) == "String -> Int -> [Int]"
    assert [each.inputs for each in spec.examples] == [("007", 2), (" a", 4)]
    assert blank == {2: ("12", 3)}


@given(
    st.text()
    | st.sampled_from(["12", "True", '"a"', "'", "[1]", "1,234", "None"])
    | st.integers(-(10**9), 10**9)
    | st.floats(allow_nan=False, allow_infinity=False)
    | st.lists(st.tuples(st.text(), st.booleans(), st.integers(0, 9999)))
)
def test_a_written_cell_reads_back(value):
    assert read_column([write_cell(value)]) == [value]
    if isinstance(value, str):
        assert read_column([write_cell(value), "some text"])[0] == value


@pytest.mark.parametrize(
    ("rows", "cells", "named"),
    [
        ([["[1]", "1"], ["", ""], ["[25, 26", ""]], [(2, 0)], "row 3"),
        ([["[1]", "1"], ["[2, 3]", "5"], ["[4,, 5]", ""]], [(2, 0)], "row 3"),
        ([["[1]", "1"], ["[2]", ""], ["[3]", "3"], ['["a"]', ""]], [(3, 0)], "row 4"),
        ([["[1]", "1", "a"], ["[2]", "", "b"]], [(1, 1)], "row 2"),
        ([["[1]", "1"], ["[2]", ""], ["[1]", "2"]], [(0, 1), (2, 1)], "rows 1 and 3"),
        ([["", ""], ["a", "b"], ["a", "c"]], [(1, 1), (2, 1)], "rows 2 and 3"),
        ([[f"[{n}, 7, {n * n}]", str(n * n + (n == 6))] for n in range(1, 9)], [(5, 1)], "row 6"),
        ([[f"k{n} {w}", w + "x" * (n == 3)] for n, w in enumerate(WORDS)], [(3, 1)], "row 4"),
        ([["a", ""]], [], "at least one row"),
    ],
)
def test_a_mistake_in_the_grid_names_its_rows_and_cells(rows, cells, named):
    (error,) = reply(Search(rows=rows))
    assert sorted(error.get("cells", [])) == cells
    assert named in error["message"]


def test_questions_are_about_the_users_own_rows():
    rows = [["report.pdf", "report"], ["a.txt", ""], ["archive.tar.gz", ""]]
    (question,) = (each for each in reply(Search(rows=rows, count=1)) if "row" in each)
    assert question["row"] == 2
    assert {"archive", "archive.tar"} <= {*question["outputs"]}
    first = reply(Exemplify(rows=rows, programs=['before "."', 'beforeLast "."']))[0]
    assert (first["row"], first["cells"]) == (2, {0: "archive.tar.gz"})


def test_a_workbook_comes_back_as_the_command_writes_it(tmp_path):
    book = openpyxl.Workbook()
    for row in (
        ["Qty", "Price", "Sum"],
        [2, 19.99, 39.98],
        [3, 4.5, 13.5],
        [6, 0.7],
        ["Total", 25.19],
    ):
        book.active.append(row)
    book.create_sheet("Cover", 0).append(["Sales"])
    book.save(path := tmp_path / "sales.xlsx")
    file = {"name": path.name, "data": b64encode(path.read_bytes())}
    table = events(Open(file=file))["table"]
    assert (table["sheets"], table["numbers"]) == (["Cover", "Sheet"], [2, 3, 4, 5])
    asked = {"file": file | {"sheet": table["sheet"]}, "header": table["header"], "column": 2}
    filled = events(Search(**asked, count=1))["filled"]
    assert (filled["values"], filled["skipped"]) == ({2: "4.2"}, [3])
    written = events(Download(**asked, edits={2: filled["values"]}))["file"]["data"]
    assert main(["fill", str(path), "-c", "Sum", "-o", str(tmp_path / "out.xlsx")]) == 0
    assert b64decode(written) == (tmp_path / "out.xlsx").read_bytes()


def test_a_new_column_of_a_workbook_keeps_its_zeros(tmp_path):
    book = openpyxl.Workbook()
    for row in ["Price"], ["$1,204.50"], ["$35.00"], ["$12,000.10"]:
        book.active.append(row)
    book.save(path := tmp_path / "prices.xlsx")
    file = {"name": path.name, "data": b64encode(path.read_bytes())}
    asked, typed = {"file": file, "header": ["Price", "Plain"]}, {0: "1204.50", 1: "35.00"}
    values = events(Search(**asked, edits={1: typed}, count=1))["filled"]["values"]
    written = events(Download(**asked, edits={1: typed | values}))["file"]["data"]
    path.write_bytes(b64decode(written))
    column = [cell.value for cell in openpyxl.load_workbook(path).active["B"]]
    assert column == ["Plain", "1204.50", "35.00", "12000.10"]


@pytest.mark.parametrize(
    ("name", "data", "named"),
    [
        ("long.csv", b"a,b\n" + b"1,2\n" * 100_001, "limit of 100,000 rows"),
        ("empty.csv", b"", "holds no table"),
        ("cut.xlsx", b"PK\x03\x04 and no more", "not an xlsx workbook"),
        ("notes.rule", b"a,b", "not a rule file"),
    ],
    ids=["long", "empty", "cut", "no rule"],
)
def test_a_file_that_cannot_be_used_is_explained(name, data, named):
    (error,) = reply(Open(file={"name": name, "data": b64encode(data)}))
    assert name in error["message"]
    assert named in error["message"]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("Int → Int", "Int -> Int"),
        ("int -> int", "starts with a capital"),
        ("Num a => a -> a", "Int -> Int"),
        ('g "ab" == "ba"', "must be called f"),
    ],
)
def test_a_query_is_taken_as_it_was_meant_or_else_explained(text, said):
    first = reply(Search(text=text, count=1))[0]
    assert said in first.get("type", first.get("message"))


def test_text_that_looks_like_a_formula_stays_text_in_a_copy_and_a_download():
    rows = [["x #a1", "#a1"], ["yy (Bob)", "(Bob)"], ["z =A1", ""]]
    filled = events(Search(rows=rows, count=1))["filled"]
    assert filled["copied"] == {2: "'=A1"}
    written = events(Download(rows=rows, edits={1: filled["values"]}))["file"]["data"]
    assert b64decode(written).endswith(b"z =A1,'=A1\r\n")


@pytest.mark.usefixtures("real_clock")
def test_a_search_that_runs_out_of_time_says_how_far_it_came(hopeless):
    last = reply(Search(text=hopeless), seconds=0.1)[-1]
    assert last["reason"] == "timeout"
    assert "candidates tried" in last["message"]


def test_an_answer_has_python_that_runs_and_fills_the_open_rows():
    rows = [["ab cd", "cd"], ["x y", ""], ["e fgh", "fgh"]]
    found = events(Search(rows=rows, count=1))
    assert (found["query"]["type"], found["query"]["sample"]) == ("String -> String", ["x y"])
    assert found["filled"]["values"] == {1: "y"}
    exec(plain(found["answer"]["exports"]["Python"][0]["code"]), module := {})
    assert module["f"]("one two") == "two"


@pytest.mark.parametrize(
    ("program", "type", "arguments", "shown"),
    [
        ("reverse", "String -> String", ["120"], '"021"'),
        ("reverse", "[a] -> [a]", ['"ab"'], '"ba"'),
        ("reverse", "[a] -> [a]", ["[1 .. 3]"], "[3, 2, 1]"),
        ("sort", "Ord a => [a] -> [a]", ["[2, 1]"], "[1, 2]"),
        ("map", "(Int -> Int) -> [Int] -> [Int]", ["(+ 1)", "[1]"], "[2]"),
        (r"\x -> x + 1", "Double -> Double", ["2"], "3.0"),
        (r"\f xs -> map f xs", "(a -> b) -> [a] -> [b]", ["toUpper", '"abc"'], '"ABC"'),
        ("reverse", "[a] -> [a]", ["[LT, GT]"], "[GT, LT]"),
        ("id", "String -> String", [r'"a\160b"'], r'"a\160b"'),
        ("succ", "Char -> Char", ["a"], "'b'"),
    ],
)
def test_trying(program, type, arguments, shown):
    assert reply(Try(program=program, type=type, arguments=arguments))[0]["value"] == shown


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [(["[]"], "undefined"), (['"a"'], "input"), (["tail ["], "input"), ([], "input")],
)
def test_trying_what_cannot_work(arguments, reason):
    (error,) = reply(Try(program="head", type="[Int] -> Int", arguments=arguments))
    assert error["reason"] == reason


@pytest.mark.parametrize(
    "text",
    ['f "ba" == "ab"', "ba -> ab", 'f "ba" == "ab" || False', r'all (\s -> f s == "ab") ["ba"]'],
)
def test_a_chosen_output_keeps_just_the_answers_that_gave_it(text):
    programs = ["reverse", "sort", 'const "ab"']
    question = reply(Exemplify(text=text, programs=programs))[0]
    assert len(question["choices"]) > 1
    for choice in question["choices"]:
        spec = read_query(question["opening"] + choice["output"], LIBRARY)
        kept = [n for n, each in enumerate(programs, 1) if spec.accepts(synth.parse(each))]
        assert kept == choice["answers"]


def test_made_up_inputs_are_of_the_users_own_words_and_part_the_best_answers_first():
    programs = ['before "."', 'beforeLast "."', r'\s -> lower (before "." s)', "take 6"]
    *asked, _ = reply(Exemplify(text='f "report.pdf" == "report"', programs=programs))
    assert len(asked) == 3
    for question in asked:
        assert set(re.findall(r"\w+", plain(question["call"]).lower())) <= {"f", "report", "pdf"}
    assert 2 not in asked[0]["choices"][0]["answers"]


def test_a_row_of_values_that_rivals_dispute_is_doubtful():
    rows = [["[1, 2, 3]", "3"], ["[1, 2]", "2"], ["[1]", ""], ["[9, 4]", ""]]
    found = events(Search(rows=rows, count=1))
    assert list(found["filled"]["doubtful"]) == [3]
    assert found["difference"]["row"] == 3
    assert {*found["difference"]["outputs"]} <= {"2", "4", "9"}


def test_a_fit_by_luck_is_shown_as_such_with_an_example_to_add(monkeypatch):
    monkeypatch.setattr(synth, "solutions", partial(synth.solutions, effort=300_000))
    text = "1 -> True; 2 -> False; 3 -> False; 4 -> True; 5 -> True; 6 -> False; 7 -> True"
    found = events(Search(text=text))
    assert found["error"]["reason"] == "coincidence"
    assert found["answer"]["confidence"] < 0.5
    assert found["difference"]["opening"].endswith(" == ")


def test_answers_on_dicts_can_be_tried_and_told_apart():
    text = '{"name": "Al", "age": 3} -> 4; {"name": "Bo", "age": 7} -> 8'
    query, *answers, _ = reply(Search(text=text, count=2))
    programs = [plain(answer["program"]) for answer in answers]
    known = {name: query[name] for name in ("type", "declarations")}
    assert reply(Try(program=programs[0], arguments=query["sample"], **known))[0]["value"] == "4"
    assert reply(Exemplify(text=text, programs=programs))[0]["event"] == "difference"


def test_whole_numbers_that_filling_gives_up_on_are_solved_as_such(monkeypatch):
    def give_up(*_):
        raise synth.NotFound("timeout")

    monkeypatch.setattr("synth.web.filling.fill_grid", give_up)
    rows = [[str(n), str(n % 2 == 0)] for n in (2, 3, 4, 7, 10, 15, 18, 21)] + [["9", ""]]
    found = events(Search(rows=rows, count=1))
    assert (found["query"]["type"], found["filled"]["values"]) == ("Int -> Bool", {8: "False"})
