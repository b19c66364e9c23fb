import pytest

from synth.enumerator.native import build, loader


@pytest.mark.parametrize("damage", [lambda _: b"", lambda code: code[:-9], bytes.swapcase])
def test_a_damaged_file_is_compiled_again(damage, tmp_path, monkeypatch):
    built = []

    def compile(jobs):
        built.extend(jobs)
        return [(symbol, b"some object code") for symbol in jobs]

    monkeypatch.setattr(loader, "_folder", lambda: tmp_path)
    monkeypatch.setattr(build, "build", compile)
    for spoil in bytes, damage, bytes, bytes:
        assert loader._object_code({"f": "source"}) == {"f": b"some object code"}
        (tmp_path / "f").write_bytes(spoil((tmp_path / "f").read_bytes()))
    assert built == ["f", "f"]


def test_the_cache_is_for_one_version_of_numba(monkeypatch, tmp_path):
    from importlib.metadata import version

    assert version("numba").encode() in loader._numba_version()
    monkeypatch.setenv("MAGICSYNTH_CACHE", str(tmp_path))
    before = loader._folder.__wrapped__()
    monkeypatch.setattr(loader, "_numba_version", lambda: b"another")
    assert loader._folder.__wrapped__() != before
