"""Replies to jobs, made in this process."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import synth
from synth.formats.examples import read_column
from synth.query import read_query
from synth.web.answers import Answerer
from synth.web.grid import read_grid, write_cell
from synth.web.jobs import Exemplify, Limits, Search, Try

LIBRARY = synth.Library.of(None)


def reply(job, seconds=10):
    return list(Answerer(LIBRARY, Limits(seconds)).reply(job))


def plain(runs):
    return "".join(text for _, text in runs)


def test_a_grid_is_read_column_by_column():
    rows = [["007", "2", "[1]"], ["", "", ""], ["12", "3", ""], ['" a"', "4", "[]"]]
    spec, blank = read_grid(rows, LIBRARY)
    assert str(spec.type) == "String -> Int -> [Int]"
    assert [each.inputs for each in spec.examples] == [("007", 2), (" a", 4)]
    assert blank == {2: ("12", 3)}


@pytest.mark.parametrize(
    ("rows", "inputs"),
    [
        ([["1,2,3", "1-2-3"], ["4,5", "4-5"]], ["1,2,3", "4,5"]),
        ([["(1, 2)", "3"]], [(1, 2)]),
        ([["None", "4"], ["{1}", "3"]], ["None", "{1}"]),
        ([['"12"', "2"], ["345", "3"]], ["12", "345"]),
        ([["5550199", "555-0199"], ["12", "12"]], ["5550199", "12"]),
        ([["5550199", "7"]], [5550199]),
        ([["3", "aaa"]], [3]),
    ],
)
def test_cells_are_text_where_a_person_would_think_so(rows, inputs):
    spec, _ = read_grid(rows, LIBRARY)
    assert [each.inputs[0] for each in spec.examples] == inputs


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
    ("rows", "cell"),
    [
        ([["", ""], ["1", "2"], ["5", ""], ["2", "3"], ["3", "[4]"]], (4, 1)),
        ([["1", "2"], ["2", "3"], ["[5]", ""]], (2, 0)),
        ([["a", "1", "b"], ["c", "", "d"]], (1, 1)),
        ([["a", "1", "b"], ["c", "", ""]], (1, 1)),
        ([["a", ""]], None),
        ([["a", "b"], ["c"]], None),
    ],
)
def test_a_mistake_in_the_grid_names_its_cell(rows, cell):
    (error,) = reply(Search(rows=rows))
    assert (error["reason"], error["cell"]) == ("input", cell)


@pytest.mark.usefixtures("real_clock")
def test_a_search_that_runs_out_of_time_says_how_far_it_came(hopeless):
    last = reply(Search(text=hopeless), seconds=0.1)[-1]
    assert last["reason"] == "timeout"
    assert "candidates tried" in last["message"]


def test_an_answer_has_python_that_runs_and_fills_the_open_rows():
    rows = [["ab cd", "cd"], ["x y", ""], ["e fgh", "fgh"]]
    query, answer, _ = reply(Search(rows=rows, count=1))
    assert (query["type"], query["sample"]) == ("String -> String", ["x y"])
    assert answer["fills"] == {1: "y"}
    exec(plain(answer["python"]), module := {})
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
        spec = read_query(f"{question['predicate']} && {choice['adds']['clause']}", LIBRARY)
        kept = [n for n, each in enumerate(programs, 1) if spec.accepts(synth.parse(each))]
        assert kept == choice["answers"]
