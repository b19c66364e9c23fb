from copy import deepcopy

import pytest

import synth
from benchmarks.tasks import read_tables

TASKS = {
    name: rows for file in ("tuning", "fresh", "messy") for name, rows in read_tables(file).items()
}
LEFT_OPEN = "code: in brackets"
"""Its first three rows fit another rule as well."""
TRIED = [
    *(name for name in read_tables("tuning") if name != LEFT_OPEN),
    *("url: host without www", "list: sum", "size: volume", "money: discount"),
    *("money: line total with shipping", "number: average of three", "number: Celsius"),
    *("number: miles", "time: decimal hours", "date: German month", "date: French"),
    *("text: tags dropped", "name: aside dropped", "flag: yes or no"),
    *("plural", "gender title", "to dr", "weekend", "number: list round", "duration minutes"),
    *("weight units", "fraction", "inches to feet", "nights", "tz offset"),
    *("quarter start", "quarter words", "first name titles", "street abbrev", "iban", "indian"),
    *("list: count", "pct band", "interval notation", "time or nothing", "date: missing day"),
]
NAMES = [["Ada Lovelace", "A. Lovelace"], ["Grace Hopper", "G. Hopper"], ["Kurt Gödel", "K. Gödel"]]


def blanked(rows, typed=3):
    return [*rows[:typed], *([*row[:-1], ""] for row in rows[typed:])]


@pytest.mark.parametrize("name", TRIED)
def test_everyday_columns(name):
    rows = TASKS[name]
    result = synth.fill(blanked(rows), -1, timeout=60)
    assert result.rows == rows
    reread, exported = synth.parse(str(result.program)), {}
    exec(result.program.to_python(), exported)
    for row in rows:
        inputs = [row[column] for column in result.columns]
        assert reread(*inputs) == exported["f"](*inputs) == row[-1]


def test_rows_may_be_dicts_or_lists_under_a_header_and_are_not_changed():
    records = [{"n": 7, "Code": "007"}, {"n": 42, "Code": "042"}, {"n": 5, "Code": None}, {"n": 1}]
    before = deepcopy(records)
    result = synth.fill(records, "code")
    assert result.rows[2:] == [{"n": 5, "Code": "005"}, {"n": 1, "Code": "001"}]
    assert (records, result.columns, result.filled) == (before, ["n"], [2, 3])
    table = [["name", "short"], *NAMES, ["Emmy Noether"]]
    assert synth.fill(table, "short").rows[-1] == ["Emmy Noether", "E. Noether"]


def test_one_row_far_down_settles_the_order_of_day_and_month():
    vague = [[f"{1 + n % 12:02}/{1 + n // 12 % 12:02}/{1900 + n // 144}", ""] for n in range(9000)]
    rows = [["05/05/2001", "5 May"], ["02/04/1953", ""], *vague]
    undecided = synth.fill(rows, 1)
    assert {undecided.values[1], undecided.doubtful[1]} == {"4 February", "4 Feb"}
    rows[0] = ["06/06/2001", "6 June"]
    doubtful = synth.fill(rows, 1).doubtful
    assert doubtful[1] == "2 April"
    assert all(at in doubtful for at, (date, _) in enumerate(rows) if date[:2] != date[3:5])
    assert synth.fill([*rows, ["27/08/1998", ""]], 1).values[1] == "2 April"


def test_a_cell_unlike_the_typed_ones_is_doubtful():
    typed = [["(415) 555-0132", "+14155550132"], ["212.555.0188", "+12125550188"]]
    rows = [*typed, ["+1 646 555 0111", "+16465550111"], ["303-555-0111"], ["415-555-0177 x204"]]
    result = synth.fill(rows, 1)
    assert result.values[3] == "+13035550111"
    assert list(result.doubtful) == [4]


def test_a_label_that_one_row_bears_out_names_it():
    rows = [["M", "Li", "Mr. Li"], ["F", "Jones", "Ms. Jones"], ["M", "Ek", "Mr. Ek"], ["f", "Ng"]]
    result = synth.fill(rows, 2)
    assert (result.values[3], result.odd) == ("Ms. Ng", [1])


@pytest.mark.parametrize("sizes", ["S M L XL S M", "S S L S S L"])
def test_a_slip_is_not_explained_by_another_column(sizes):
    names = ["Al Ek", "Bo Stone", "Cy Young", "Di Ross", "Ed Li", "Jo Ng"]
    typed = ["EK", "STONE", "YOUNGG", "ROSS", "", ""]
    with pytest.raises(synth.NotFound, match="row 3 is at odds"):
        synth.fill(list(zip(names, sizes.split(), typed, strict=True)), 2)


def test_a_copied_cell_keeps_its_case():
    rows = [["Docs", "<Docs>"], ["Our Blog", "<Our Blog>"], ["Q and A", ""]]
    assert synth.fill(rows, 1).values[2] == "<Q and A>"


def test_a_blank_cell_is_filled_from_if_such_a_row_was_typed():
    rows = [["Lena", 1, "Hi Lena"], ["", 2, "Hi there"], ["Raj", 3, "Hi Raj"], ["", 4, ""]]
    assert synth.fill(rows, 2).values[3] == "Hi there"


def test_a_row_that_fails_stays_empty_and_a_blank_one_is_not_counted():
    result = synth.fill([["1.25", "1.3"], ["7", "7.0"], ["n/a", ""], ["", ""], ["2", ""]], 1)
    assert (result.values[2:], result.failed) == (["", "", "2.0"], [2])


@pytest.mark.parametrize("count", [3, 300])
def test_the_typed_row_at_odds_is_named(count):
    rows = [[f"{first} x{n}", f"x{n}/{first}"] for n, first in enumerate(["Al", "Bo", "Cy"] * 100)]
    rows = [*rows[:count], ["Emmy x77", "x77/Emym"], ["Jo x1", ""]]
    with pytest.raises(synth.NotFound, match=f"row {count + 1} is at odds.*'x77/Emmy'"):
        synth.fill(rows, 1, timeout=60)


def test_equal_rows_with_different_cells_are_named():
    with pytest.raises(synth.NotFound, match="rows 1 and 4"):
        synth.fill([*NAMES, ["Ada Lovelace", "Ada"]], 1)


def test_a_lookup_does_not_guess_at_new_values():
    given = ["red", "green", "red", "green", "blue"]
    result = synth.fill(list(zip(given, ["stop", "go", "", "", ""], strict=True)), 1)
    assert result.values[2:] == ["stop", "go", ""]


def test_cases_by_a_threshold():
    ages = [[15, "minor"], [42, "adult"], [9, "minor"], [21, "adult"], [3, ""], [70, ""]]
    doubtful = synth.fill([*ages, [17, ""]], 1).doubtful
    assert {row: other for row, other in doubtful.items() if other} == {6: "adult"}
    assert synth.fill(ages, 1, timeout=60).values[4:] == ["minor", "adult"]


def test_the_solver_finds_loops():
    rows = [
        [text, " ".join(text.split()[::-1])] for text in ("a bc d", "ef g", "h i jk l", "m n o p q")
    ]
    assert synth.fill(blanked(rows), 1, timeout=60).rows == rows


def test_stray_spaces_and_decomposed_accents_change_nothing():
    rows = [NAMES[0], ["Grace Hopper", "G. Hopper "], [" Emmy  No\u0308ther ", ""]]
    assert synth.fill(rows, 1).values == ["A. Lovelace", "G. Hopper ", "E. Nöther"]


@pytest.mark.parametrize(
    ("rows", "column", "message"),
    [
        ([["a", "b"], ["x", ""]], "b", "type its first few cells"),
        ([["name", "short"]], "shrot", "did you mean 'short'"),
        ([["a"], ["b"]], 0, "no column but"),
        ([["a", "b"]], 2, "no column 2"),
        (["ab"], 0, "all dicts, or all lists"),
        ([], "a", "no rows"),
    ],
)
def test_bad_input(rows, column, message):
    with pytest.raises(synth.InputError, match=message):
        synth.fill(rows, column)


@pytest.mark.usefixtures("real_clock")
def test_a_rule_far_longer_than_the_typed_cells_fills_nothing():
    with pytest.raises(synth.NotFound):
        synth.fill([["3", "6"], ["4", "24"], ["5", "120"], ["6", ""]], 1, 60, effort=2_500_000)


def test_small_numbers_get_no_cases_that_fit_by_luck():
    rows = [["3 4 10", "17"], ["100 25", "12"], ["1 1 1 1 7", "11"], ["40 2 8", ""]]
    with pytest.raises(synth.NotFound):
        synth.fill(rows, 1, timeout=60, effort=1_500_000)


def test_full_width_marks_are_read():
    rows = [
        ["88.10", "2020/03/25 9:05", "88.1 Mar 25 9h05"],
        ["5.75", "2021/11/14 17:30", "5.75 Nov 14 17h30"],
    ]
    rows += [["－１２０４．５０", "２０１９／０２／２７ ８：１５", ""]]
    assert synth.fill(rows, 2).values[2] == "-1204.5 Feb 27 8h15"


def test_a_name_is_no_foreign_month():
    rows = [["Ann 25/12/2020", "Dec"], ["Bo 14/02/2021", "Feb"], ["Julio 13/03/2020", ""]]
    assert synth.fill(rows, 1).values[2] == "Mar"


def test_two_times_in_one_cell():
    rows = [
        ["9:00-17:30", "9:00am to 5:30pm"],
        ["13:15-14:05", "1:15pm to 2:05pm"],
        ["0:10-12:00", ""],
    ]
    assert synth.fill(rows, 1).values[2] == "12:10am to 12:00pm"


def test_a_time_rounded_past_midnight_moves_the_date():
    rows = [
        ["2011-03-20T22:08:00", "2011-03-20 22:00:00"],
        ["2012-04-02T09:45:10", "2012-04-02 10:00:00"],
        ["2013-12-11T14:29:59", "2013-12-11 14:00:00"],
        ["2014-12-31T23:31:00", "2015-01-01 00:00:00"],
    ]
    assert synth.fill(blanked(rows), 1).rows == rows


def test_rounding_away_from_zero():
    rows = [["-7.6", "-8"], ["2.4", "3"], ["0.1", "1"], ["-0.2", "-1"]]
    assert synth.fill(blanked(rows), 1).rows == rows


def test_decimals_are_not_taken_for_times():
    rows = [["2.3", "2.0-2.5"], ["7.9", "7.5-8.0"], ["11.01", "11.0-11.5"], ["4.5", "4.5-5.0"]]
    assert synth.fill(blanked(rows), 1).rows == rows


def test_a_shifted_clock_takes_its_date_past_midnight():
    days = ["2020-01-02 03:04:00", "2021-05-28 13:15:00", "1999-12-30 08:00:00"]
    later = ["2020-01-02 05:04:00", "2021-05-28 15:15:00", "1999-12-30 10:00:00"]
    rows = [*map(list, zip(days, later, strict=True)), ["2010-07-07 23:00:00", ""]]
    assert synth.fill(rows, 1).values[-1] == "2010-07-08 01:00:00"
