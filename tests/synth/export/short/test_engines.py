"""Each export, run by its real engine, gives what the rule gives."""

import shutil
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


def read_rules():
    text = Path(__file__).with_name("rules.txt").read_text("utf-8")
    for block in text.split("\n\n"):
        rule, *lines = [line for line in block.splitlines() if not line.startswith("#")]
        rows = [tuple(line[4:].split(" | ")) for line in lines]
        yield synth.parse(f"({rule}) :: {'String -> ' * len(rows[0])}String"), rows


def job(program, rows):
    columns = [f"Column {at}" for at in range(len(rows[0]))]
    examples = [(rows[0], program(*rows[0]))]
    return Job(Export(program.term, program.type, columns, examples, rows), columns, rows)


@pytest.mark.parametrize("target", ENGINES)
def test_an_export_agrees_with_its_rule(target):
    if not INSTALLED[target]:
        pytest.skip(f"{target} is not installed")
    rules = list(read_rules())
    results = ENGINES[target]([job(*each) for each in rules])
    for (program, rows), values in zip(rules, results, strict=True):
        assert values == [program(*cells) for cells in rows], program
