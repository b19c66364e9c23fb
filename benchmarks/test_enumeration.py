"""`pytest benchmarks`: programs a second through `synth.enumerate`, beside the yardstick."""

import pytest

from benchmarks import enumeration, yardstick


@pytest.fixture(scope="module")
def unit():
    return yardstick.seconds()


@pytest.mark.parametrize("workload", enumeration.WORKLOADS, ids=lambda workload: workload.name)
def test_throughput(benchmark, workload, unit, capsys):
    found = benchmark.pedantic(workload.run, [workload.library()], rounds=5, warmup_rounds=1)
    assert found == workload.programs
    if benchmark.stats:  # there are none with --benchmark-disable
        seconds = benchmark.stats["median"]
        benchmark.extra_info.update(programs=found, rate=found / seconds, yardstick=unit)
        with capsys.disabled():
            print(
                f" {workload.name}: {found / seconds:,.0f} programs a second,"
                f" in {seconds / unit:.3f} yardsticks of {unit:.2f} s"
            )
