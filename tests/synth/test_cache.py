import os
import subprocess
import sys
from pathlib import Path

import pytest

import primitives
from synth import Library, cache, library
from synth.cache import private_cache, remembered
from synth.library.file import _parsed


@pytest.fixture
def root(tmp_path, monkeypatch):
    monkeypatch.setenv("MAGICSYNTH_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.mark.skipif(os.name != "posix", reason="permissions are POSIX's")
def test_a_cache_that_others_can_write_is_not_used(root):
    assert private_cache("code") == root / "code"
    (root / "code").chmod(0o777)
    assert private_cache("code") is None


@pytest.mark.skipif(os.name != "posix", reason="permissions are POSIX's")
@pytest.mark.parametrize(("mode", "is_used"), [(0o777, False), (0o1777, True), (0o755, True)])
def test_a_folder_that_others_could_swap_is_not_used(root, mode, is_used):
    assert private_cache("code")
    assert root.stat().st_mode & 0o077 == 0
    root.chmod(mode)
    assert bool(private_cache("code")) == is_used


@pytest.mark.skipif(sys.platform != "linux", reason="links have no fixed permissions elsewhere")
def test_a_link_in_the_place_of_a_folder_is_not_followed(root):
    (root / "code").symlink_to(private_cache("other"))
    assert private_cache("code") is None


def test_a_cache_that_cannot_be_made_is_done_without(root):
    root.touch()
    assert private_cache("code") is None


@pytest.mark.parametrize("damage", [lambda _: b"", lambda code: code[:-9], bytes.swapcase])
def test_a_damaged_file_is_not_loaded(damage, tmp_path):
    cache.write(path := tmp_path / "f", b"some object code")
    assert cache.read(path) == b"some object code"
    path.write_bytes(damage(path.read_bytes()))
    assert cache.read(path) is None


def test_a_new_release_clears_out_only_the_idle_folders_of_its_kind(root):
    idle = [private_cache(name) for name in ("native-0a", "native-0b", "derived-0a", "native-my")]
    for folder in idle:
        os.utime(folder, (0, 0))
    cache.release_cache("native", "0b")
    cache.release_cache("native", "0c")
    assert sorted(os.listdir(root)) == ["derived-0a", "native-0b", "native-0c", "native-my"]


def test_what_is_remembered_is_derived_once_for_each_release(root, monkeypatch):
    values = iter([1, 2])
    assert [remembered("value", values.__next__) for _ in range(2)] == [1, 1]
    monkeypatch.setattr(cache, "_RELEASE", "next")
    assert remembered("value", values.__next__) == 2


@pytest.mark.parametrize("name", [*library.shipped_names(), "families/Json"])
def test_a_remembered_library_is_the_one_in_its_file(name):
    path = Path(primitives.__file__).with_name("libraries") / f"{name}.lib"
    read = Library(_parsed(path.read_text(encoding="utf-8"), name))
    *_, stored = (library._shipped.__wrapped__(name) for _ in range(2))
    assert stored == read
    for ours, theirs in zip(stored.definitions, read.definitions, strict=True):
        assert ours is theirs or ours not in primitives.SHIPPED


def test_a_long_library_of_ones_own_is_read_anew_when_it_changes(root, tmp_path):
    path = tmp_path / "mine.lib"
    for count in range(40):  # more than the cache holds
        text = "#\n" * 50 + f"data T = L | N T\n0 deep = N (N L)  # used {count}\n0 (+ {count})"
        path.write_text(text)
        for loaded in Library.load(path), Library.load(path):
            assert loaded == Library(_parsed(text, "mine"))
            assert loaded.components[-2].uses == count
    assert 1 < len([*root.glob("derived-*/library-*")]) <= 16


def test_a_warm_solve_from_examples_loads_no_parser():
    script = "import sys, synth; synth.solve([('ab', 'ba'), ('xyz', 'zyx')]); print(*sys.modules)"
    for _ in range(2):
        loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"lark", "numba", "rich"} & {*loaded}
