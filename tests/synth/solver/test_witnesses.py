"""Plain `solve` knows dates and amounts, and brings them in only where the examples call."""

import pytest

import synth
from synth.solver.witnesses.pieces import families_of
from synth.spec.specify import specify

REQUESTS = {
    "a date": [
        ("2024-03-05", "5 Mar 2024"), ("1999-12-31", "31 Dec 1999"), ("2010-07-14", "14 Jul 2010"),
        ("2031-01-09", "9 Jan 2031"),
    ],
    "a time": [
        ("14:30", "2:30 PM"), ("09:05", "9:05 AM"), ("23:59", "11:59 PM"), ("00:15", "12:15 AM"),
    ],
    "an amount": [
        ("1204.5", "$1,204.50"), ("-35", "-$35.00"), ("98000.25", "$98,000.25"),
        ("-5160.6", "-$5,160.60"),
    ],
    "a number": [(1204, "1,204"), (35, "35"), (9800025, "9,800,025"), (516060, "516,060")],
    "a bare amount": [
        ("$1,204.50", "1204.50"), ("$35.00", "35.00"), ("$7.25", "7.25"),
        ("-$5,160.65", "-5160.65"),
    ],
}  # fmt: skip


@pytest.mark.parametrize("name", REQUESTS)
def test_three_examples_suffice(name):
    *shown, (given, wanted) = REQUESTS[name]
    program = synth.solve(shown, effort=1_500_000, timeout=60)
    assert program.attempt(given) == wanted, str(program)


@pytest.mark.parametrize("examples", [[([1, 2], [2, 1])], [("ab cd", "cd ab")], [(3, 9)]])
def test_other_problems_get_no_witnesses(examples):
    assert families_of(synth.Library.of(None), specify(examples)) == []


def test_a_column_gets_the_general_rules():
    rows = [["3-6", "3,4,5,6"], ["10-12", "10,11,12"], ["7-11", "7,8,9,10,11"], ["19-22", ""]]
    assert synth.fill(rows, 1).values[3] == "19,20,21,22"
