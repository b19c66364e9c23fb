import os
import shutil
from pathlib import Path

import pytest

from synth import InputError
from synth.files import LIBRARY, REPORT, RULE, SKILLS, WEIGHTS, write_text, writing


def test_a_folder_cannot_be_written_over(tmp_path):
    with pytest.raises(InputError, match="folder"):
        write_text(tmp_path, "")


@pytest.mark.skipif(os.name != "posix", reason="needs /dev/fd")
def test_an_open_descriptor_is_written_through(tmp_path):
    (log := tmp_path / "log").write_text("old ")
    with log.open("a") as file:
        write_text(f"/dev/fd/{file.fileno()}", "new", REPORT)
    assert log.read_text() == "old new"
    ours, theirs = os.pipe()
    write_text(f"/dev/fd/{theirs}", "piped")
    os.close(theirs)
    with open(ours) as pipe:
        assert pipe.read() == "piped"


@pytest.mark.parametrize("kind", [LIBRARY, REPORT, RULE, SKILLS, WEIGHTS], ids=lambda k: k.name)
def test_a_file_of_another_kind_is_not_replaced(tmp_path, kind):
    (notes := tmp_path / "notes.txt").write_text("# To do\n1 buy milk\n")
    with pytest.raises(InputError, match=f"is no {kind.name}"):
        write_text(notes, "", kind)
    assert notes.read_text() == "# To do\n1 buy milk\n"


@pytest.mark.parametrize(
    ("name", "kind"), [("learned.lib", LIBRARY), ("agent.skills", SKILLS), ("refiner.npz", WEIGHTS)]
)
def test_a_file_of_the_same_kind_is_replaced_whatever_its_name(tmp_path, name, kind):
    shutil.copy(Path(__file__).parents[1] / "stored" / "0.1.0" / name, tmp_path / "old")
    write_text(tmp_path / "old", "new", kind)
    assert (tmp_path / "old").read_text() == "new"


def test_a_loop_of_links_gets_a_message(tmp_path):
    (tmp_path / "a").symlink_to("a")
    with pytest.raises(InputError, match=r"cannot write .* symbolic links"):
        write_text(tmp_path / "a", "")


def test_the_new_file_is_on_disk_before_it_takes_the_name(tmp_path, monkeypatch):
    (path := tmp_path / "a").write_text("old")
    seen = []
    monkeypatch.setattr(os, "fsync", lambda _: seen.append(path.read_text()))
    write_text(path, "new")
    assert seen == ["old", "new"]


def test_a_failure_leaves_the_old_file_and_no_other(tmp_path):
    (path := tmp_path / "a").write_text("old")
    with pytest.raises(ZeroDivisionError), writing(path) as file:
        file.write(b"new" * (1 // 0))
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]
