import numpy as np

from synth.enumerator.native import loops


def test_a_loop_that_cannot_be_compiled_runs_in_python(monkeypatch):
    @loops.loop
    def double(numbers):
        for place in range(len(numbers)):
            numbers[place] *= np.uint64(2)
        return len(numbers)

    monkeypatch.setattr(loops, "provide", lambda *_: None)
    numbers = np.array([1, 2**63 + 2], np.uint64)
    assert double(numbers) == 2
    assert numbers.tolist() == [2, 4]


def test_the_cache_is_for_one_version_of_numba():
    from importlib.metadata import version

    assert version("numba").encode() in loops._numba_version()
