import os
import signal
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from synth.cores import CORES
from synth.enumerator import budget

settings.register_profile(
    "quick",
    max_examples=50,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("quick")
# A shell starts a background job with Ctrl-C ignored, and its children would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)
# Networks run so briefly here that optimising them, or waking threads for them, would not pay.
os.environ.setdefault("XLA_FLAGS", "--xla_backend_optimization_level=1")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


@pytest.hookimpl(tryfirst=True)
def pytest_cmdline_main(config):
    """The whole suite is shared among the cores, unless `-n 0` is given. Named tests are not."""
    is_whole = config.args_source != config.ArgsSource.ARGS and not hasattr(config, "workerinput")
    if is_whole and config.option.numprocesses is None and not config.option.usepdb:
        config.option.numprocesses, config.option.dist = min(CORES, 4), "worksteal"
        config.option.benchmark_disable = True


@pytest.fixture(scope="session", autouse=True)
def slow_clock():
    """Time limits last ten times as long, so that no slow or busy machine reaches one."""
    with pytest.MonkeyPatch.context() as patch:
        real = budget.clock
        patch.setattr(budget, "clock", lambda: real() / 10)
        yield real


@pytest.fixture
def real_clock(slow_clock, monkeypatch):
    """For a test that waits for a time limit."""
    monkeypatch.setattr(budget, "clock", slow_clock)


@pytest.fixture
def spawn():
    """Runs a module in a pseudo-terminal. `pexpect.spawn` would fork a process that has threads."""
    if os.name != "posix":
        pytest.skip("needs a pseudo-terminal")
    from pexpect.fdpexpect import fdspawn

    login = "import os, sys; os.login_tty(0); os.execv(sys.executable, sys.argv[1:])"
    settings = {"TERM": "xterm", "NO_COLOR": "1", "PROMPT_TOOLKIT_NO_CPR": "1"}

    def spawn(*words):
        ours, theirs = os.openpty()
        command = [sys.executable, "-c", login, sys.executable, "-m", *words]
        process = subprocess.Popen(command, stdin=theirs, env=os.environ | settings)
        os.close(theirs)
        terminal = stack.enter_context(fdspawn(ours, encoding="utf-8", timeout=300))
        terminal.wait = stack.enter_context(process).wait
        stack.callback(process.kill)
        return terminal

    with ExitStack() as stack:
        yield spawn


@pytest.fixture(scope="session")
def shared():
    """The folder of reference data, which is not part of the project."""
    folder = Path(os.environ.get("SYNTH_DATA", Path(__file__).parents[2] / "shared"))
    if not (folder / "libraries").is_dir():
        pytest.skip(f"no reference data in {folder}: set SYNTH_DATA")
    return folder
