"""`pytest benchmarks`: throughput through `synth.enumerate`, with the yardstick in the same run."""

import pytest

from benchmarks import enumeration
from benchmarks.reference import FOLDER

pytestmark = pytest.mark.skipif(not FOLDER.is_dir(), reason=f"no {FOLDER}: set SYNTH_DATA")


@pytest.fixture(scope="module")
def yardstick():
    return enumeration.yardstick()


@pytest.mark.parametrize("row", enumeration.ROWS, ids=lambda row: row.library)
def test_throughput(benchmark, row, yardstick, capsys):
    arguments = row.type, row.load(), row.cost
    found = benchmark.pedantic(enumeration.count_programs, arguments, rounds=5, warmup_rounds=1)
    assert found >= row.behaviours
    speed_up = row.yardsticks * yardstick / benchmark.stats["median"]
    benchmark.extra_info.update(behaviours=found, yardstick=yardstick, speed_up=speed_up)
    with capsys.disabled():
        print(f" {row.library}: {speed_up:.0f} times MagicHaskeller (yardstick {yardstick} s)")
