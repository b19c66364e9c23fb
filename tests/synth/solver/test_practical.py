"""Thresholds, rounding, keywords and keys, as people's own tasks have them."""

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
