import os

import pytest

from synth import InputError
from synth.files import private_cache, write_text


@pytest.fixture
def root(tmp_path, monkeypatch):
    monkeypatch.setenv("MAGICSYNTH_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.mark.skipif(os.name != "posix", reason="permissions are POSIX's")
def test_a_cache_that_others_can_write_is_not_used(root):
    assert private_cache("code") == root / "code"
    (root / "code").chmod(0o777)
    assert private_cache("code") is None


def test_a_cache_that_cannot_be_made_is_done_without(root):
    root.touch()
    assert private_cache("code") is None


def test_a_folder_cannot_be_written_over(tmp_path):
    with pytest.raises(InputError, match="folder"):
        write_text(tmp_path, "")
