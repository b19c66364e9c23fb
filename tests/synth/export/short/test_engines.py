"""Each export, run by its real engine, gives what the rule gives."""

import codecs
import shutil
from datetime import date
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import pytest

import synth
from benchmarks.engines import ENGINES, Job, postgres_programs
from synth.export.short import Export

INSTALLED = {
    "python": True,
    "duckdb": True,
    "postgres": postgres_programs(),
    "spark": find_spec("pyspark"),
    "excel": shutil.which("soffice"),
}
AWKWARD_NAMES = [
    "item",
    "place",
    "select",
    "a\"b'c`d",
    "x\\",
    "{0} %s",
    "1; --",
    "line\nbreak",
    "_0",
]


def parse(rule, count):
    return synth.parse(f"({rule}) :: {'String -> ' * count}String")


def unescaped(cell):
    return codecs.decode(cell.encode("latin-1", "backslashreplace"), "unicode_escape")


@cache
def cases():
    """For each rule: its text, the targets that refuse it, its job, and the values wanted."""
    found = []
    for block in Path(__file__).with_name("rules.txt").read_text("utf-8").split("\n\n"):
        head, *lines = [line for line in block.splitlines() if not line.startswith("#")]
        rule, _, refusing = head.partition(" -- ")
        rows = [tuple(map(unescaped, line[4:].split(" | "))) for line in lines]
        marked = list(zip([line[2] for line in lines], rows, strict=True))
        program, columns = parse(rule, len(rows[0])), ["Item", "place"][: len(rows[0])]
        known = [cells for mark, cells in marked if mark == " "]
        export = Export(program.term, program.type, columns, [(rows[0], program(*rows[0]))], known)
        wanted = [None if mark == "!" else program(*cells) for mark, cells in marked]
        found.append((rule, refusing.split(), Job(export, columns, rows), wanted))
    return found


def with_awkward_names():
    rows = [("a a",)]
    program = parse('\\s -> intercalate "-" (map (\\t -> t ++ s) (words s))', 1)
    for name in AWKWARD_NAMES:
        export = Export(program.term, program.type, [name], [], rows)
        yield name, [], Job(export, [name], rows), ["aa a-aa a"]


@pytest.mark.parametrize("target", ENGINES)
def test_an_export_agrees_with_its_rule(target):
    if not INSTALLED[target]:
        pytest.skip(f"{target} is not installed")
    chosen = [each for each in [*cases(), *with_awkward_names()] if target not in each[1]]
    results = ENGINES[target]([job for _, _, job, _ in chosen])
    wrong = {
        rule: values
        for (rule, _, _, wanted), values in zip(chosen, results, strict=True)
        if values != wanted
    }
    assert not wrong


def test_python_needs_no_general_helper():
    assert [rule for rule, _, job, _ in cases() if "_general_" in job.export.to_python()] == []


def test_what_a_target_cannot_do_is_refused():
    for _, refusing, job, _ in cases():
        for target in refusing:
            with pytest.raises(synth.InputError, match="the step `"):
                job.export.to_excel() if target == "excel" else job.export.to_sql(target)


@pytest.mark.skipif(not INSTALLED["excel"], reason="LibreOffice is not installed")
def test_a_formula_is_right_or_fails_on_cells_that_became_numbers():
    def job(rule, text, number):
        program = parse(rule, 1)
        return Job(Export(program.term, program.type, ["x"], [], [(text,)]), ["x"], [(number,)])

    jobs = [
        job('\\s -> showDate "%d %b" (readDate "mdy" s)', "03/14/2024", date(2024, 3, 14)),
        job("\\s -> showNumber \"0.0\" (readNumber '.' 1 s)", "1,200", 1200),
        job("\\s -> take 2 s", "1234", 1234),
        job("\\s -> take 2 s", "00123", 123),
        job("\\s -> take 4 s", "2024-03-14", date(2024, 3, 14)),
    ]
    assert ENGINES["excel"](jobs) == [["14 Mar"], ["1200.0"], ["12"], [None], [None]]
