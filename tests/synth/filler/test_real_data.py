import subprocess
import sys
from pathlib import Path

import pytest

import synth

BLOCKS = Path(__file__).with_name("real_data.txt").read_text("utf-8").split("\n\n")[1:]
COLUMNS = {name: lines for name, *lines in map(str.splitlines, BLOCKS)}


@pytest.mark.parametrize("name", COLUMNS)
def test_columns(name):
    typed = COLUMNS[name].index("-")
    rows = [line.split(" → ") for line in COLUMNS[name] if line != "-"]
    result = synth.fill(
        [*rows[:typed], *([cell, ""] for cell, _ in rows[typed:])], 1, timeout=60, effort=2_000_000
    )
    assert result.rows == rows, str(result.program)
    reread, exported = synth.parse(str(result.program)), {}
    exec(result.program.to_python(), exported)
    for cell, output in rows:
        assert reread(cell) == exported["f"](cell) == output


def test_a_part_that_some_rows_lack():
    rows = [["Ann (sales, north)", "sales"], ["Bo Ek, temp", "<empty>"], ["Cy (legal)", "legal"]]
    rows += [["Di", "<empty>"], ["Ed, Jr (field work, west)", "field work"]]
    result = synth.fill([*rows, ["Fay (IT, east)", ""], ["Gus, new", ""]], 1, timeout=60)
    assert [value or "" for value in result.values[5:]] == ["IT", ""]


def test_ordinary_columns_load_no_library_of_data():
    script = """if True:
        import sys, synth
        for row in [["Ada Lovelace", "A. L."], ["3 March 2024", "2024-03-03"], ["2 in", "5.08 cm"]]:
            synth.fill([row, [row[0].replace("2", "4"), ""]], 1)
        print(*{"babel", "pint", "publicsuffixlist", "roman", "webcolors"} & {*sys.modules})
    """
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == ""
