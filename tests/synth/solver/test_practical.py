"""Thresholds, rounding, keywords and keys, as people's own tasks have them."""

from datetime import date, datetime, timedelta
from decimal import Decimal
from fractions import Fraction
from random import Random

import pytest

import synth
from benchmarks.tasks import read_suite

TASKS = {task.name: task for task in read_suite("practical")}
LIMITS = {"effort": 4_000_000, "timeout": 120}


@pytest.mark.parametrize(
    ("name", "part"),
    [
        ("passed", "60 <= n"),
        ("dear prices", "50.0 <"),
        ("large payments", "(50 :: Ratio Int) <"),
        ("total of dear", "sum (filter (50.0 <)"),
        ("count from Lima", '== "Lima"'),
        ("cap at 75", "min n 75"),
        ("percent", "roundTo 1 (100.0 *"),
        ("vat all", "roundTo 2 (1.19 * x)"),
        ("errors", 'isPrefixOf "ERROR"'),
        ("csv files", 'isSuffixOf "csv"'),
        ("by surname", "sortOn"),
        ("ranking", "reverse (sortOn"),
        ("dearest name", "maximumOn snd"),
        ("latest name", "maximumOn snd"),
        ("domains", "sort (nub"),
        ("default name", 'fromMaybe "guest"'),
        ("merge add", "unionWith (+)"),
        ("order sum", "sum (map"),
        ("due date", "addDays 30"),
        ("week later", "addDays 7"),
        ("date text", 'showDate "%d.%m.%Y"'),
        ("read date", 'readDate "dmy"'),
        ("nights", "readDate"),
        ("price tag", 'showNumber "€#,##0.00" x'),
        ("whole percent", "divRound"),
        ("centimetres", "round (2.54 *"),
        ("tip", "0.15"),
    ],
)
def test_the_best_fit_is_the_function_meant_and_so_is_its_python(name, part):
    task = TASKS[name]
    program = synth.solve([*task.shown, *task.held[:6]], min_confidence=0, **LIMITS)
    assert part in str(program)
    assert task.is_met_by(program)
    exec(program.to_python(), module := {})
    assert task.is_met_by(module["f"])


def test_the_first_item_over_a_threshold():
    lists = [[40, 72, 90], [70, 12], [95, 71], [66, 69, 71, 88], [30, 50, 75], [8]]
    examples = [(xs, next((x for x in xs if x > 70), None)) for xs in lists]
    assert str(synth.solve(examples, **LIMITS)) == r"\xs -> find (70 <) xs"


def test_a_letter_that_many_words_start_with_stays_a_letter():
    assert "head s == 'p'" in str(synth.solve(TASKS["starts p"].shown, **LIMITS))


@pytest.mark.parametrize(
    "typed",
    [
        [["Al", "", "Al Ek"], ["Bob", "", "Bob Lindqvist"]],
        [["Al Ek", "", "Al Ek, x7"], ["Bob", "", "Bob, q22"]],
    ],
)
def test_two_cases_that_each_quote_their_row_are_no_rule(typed):
    with pytest.raises(synth.NotFound):
        synth.fill([*typed, ["Cy", "", ""], ["Di Oh", "", ""]], 2, 120, effort=300_000)


def test_a_slip_is_named_only_after_a_search_for_a_program_that_fits_all():
    chance = Random(0)
    pairs = [["".join(chance.sample("abcdef", k)) for k in (2, 4)] for _ in range(40)]
    pairs.append(["abb", "cab"])
    examples = [(s, t, all(s.count(c) <= t.count(c) for c in s)) for s, t in pairs]
    assert not synth.solve(examples, **LIMITS)("zzy", "zyx")


def test_a_sort_key_may_differ_only_late_in_a_text():
    names = [["kim", "al", "zoe"], ["bo", "ann"], ["cy", "uma", "di", "ed"], ["jo", "max", "ike"]]
    lists = [[(7 * at % 5, f"customer-{it}") for at, it in enumerate(each)] for each in names]
    examples = [(xs, sorted(xs, key=lambda pair: pair[1])) for xs in lists]
    assert str(synth.solve(examples, **LIMITS)) == r"\xs -> sortOn snd xs"


@pytest.mark.parametrize(("start", "step"), [(0.9e308, 0.2e308), (0.0, 3.7e-310)])
def test_a_line_through_extreme_doubles_does_not_overflow(start, step):
    examples = [(float(x), start + step * x) for x in (1, 2, 3, 4)]
    program = synth.solve(examples, min_confidence=0, **LIMITS)
    assert program(3.0) == pytest.approx(start + step * 3)


def test_a_column_counts_a_term_in_days():
    rows = [["2024-03-05", "2024-04-19"], ["2023-12-20", "2024-02-03"], ["2025-01-31", ""]]
    filled = synth.fill(rows, 1, 120, effort=300_000)
    assert filled.values[-1] == "2025-03-17"
    assert "addDays 45" in str(filled.program)


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_one_test_of_two_items_beats_a_tree_of_thresholds(seed):
    chance = Random(seed)
    lists = [chance.choices(range(5, 100, 10), k=chance.randint(5, 8)) for _ in range(30)]
    examples = [(xs, xs[::-1] if xs[0] < xs[1] else [*xs, 17]) for xs in lists]
    program = synth.solve(examples[:20], **LIMITS)
    assert [(xs, program(xs)) for xs in lists] == examples


def test_marks_fall_into_bands_with_round_bounds():
    marks = {"F": [12, 41, 59], "C": [60, 66, 74], "B": [75, 81, 89], "A": [90, 94, 100]}
    examples = [(n, grade) for grade, ns in marks.items() for n in ns]
    program = synth.solve(examples, min_confidence=0, **LIMITS)
    assert "".join(map(program, range(101))) == "F" * 60 + "C" * 15 + "B" * 15 + "A" * 11


def test_a_threshold_in_a_wide_gap_is_less_certain():
    def confidence(low, high):
        examples = [(n, n >= 50) for n in (3, 11, 17, low, high, 88, 93, 99)]
        return synth.solve(examples, min_confidence=0, **LIMITS).confidence

    assert confidence(20, 85) < confidence(49, 50)


@pytest.mark.parametrize(
    ("meant", "shown", "held"),
    [
        (lambda n: f"${n:,}", [5, 1200, 48_000, 1_250_000], 987_654),
        (lambda x: f"{x:.1%}", [0.25, 1 / 3, 1 / 202, 0.8761], 1 / 7),
        (
            lambda d: d.strftime("%d %b %Y, %H:%M"),
            [datetime(2024, 3, 5, 14, 30), datetime(1999, 12, 31, 9, 5)],
            datetime(2031, 7, 19, 23, 59),
        ),
        (
            lambda m: round(m * Decimal("1.19"), 2),
            [*map(Decimal, ["10.00", "4.99", "123.45", "0.37", "58.20"])],
            Decimal("77.77"),
        ),
    ],
    ids=["int", "float", "datetime", "decimal"],
)
def test_numbers_and_dates_are_read_as_they_are(meant, shown, held):
    program = synth.solve([(each, meant(each)) for each in shown], **LIMITS)
    assert program(held) == meant(held)
    assert "read" not in str(program)
    assert synth.parse(f"({program}) :: {program.type}").type == program.type


def test_a_slip_in_a_date_is_shown_as_a_date():
    days = [date(2024, 3, 5) + timedelta(97 * n) for n in range(6)]
    examples = [(day, day + timedelta(31 if day == days[3] else 30)) for day in days]
    with pytest.raises(synth.NotFound, match=r"date\(2024, 12, 21\).*date\(2025, 1, 20\)"):
        synth.solve(examples, **LIMITS)


@pytest.mark.parametrize(("above", "below"), [(7, 2), (5, 2), (-7, 2), (7, -2), (10, 3), (11, 3)])
def test_div_round_rounds_as_python_does(above, below):
    assert synth.parse("divRound")(above, below) == round(Fraction(above, below))


def test_a_ratio_may_grow_past_a_machine_word():
    assert synth.parse(r"\x -> x * x * x :: Ratio Int")(Fraction(1, 2**40)) == Fraction(1, 2**120)
