import io
import re

import pytest

import synth
from synth.cli import main
from synth.repl.listing import Listing
from synth.repl.session import COMMANDS, Session

MIRROR = r"\s -> unwords (map reverse (words s))"


@pytest.fixture
def enter(capsys):
    session = Session(synth.Library.of(None), timeout=60)

    def enter(line, status=0):
        assert session.enter(line) == status
        return "".join(capsys.readouterr())

    return enter


def programs(output):
    return re.findall(r"^ *(\d+)  (.*)", output, re.M)


def test_a_predicate_lists_programs_that_meet_it(enter):
    output = enter('f "abcde" 2 == "de"') + enter(":more 1")
    assert output.startswith("f :: String -> Int -> String\n")
    assert [number for number, _ in programs(output)] == ["1", "2", "3", "4"]
    assert all(synth.parse(text)("abcde", 2) == "de" for _, text in programs(output))
    assert enter('it4 "abcde" 2') == '"de" :: String\n'
    outputs = programs(enter(":exemplify"))[:4]
    assert len({shown for _, shown in outputs}) > 1


def test_a_type_lists_its_stream_to_the_end(enter):
    listed = programs(enter("[a] -> [a]") + enter(":m"))
    assert [text for _, text in listed] == list(map(str, synth.enumerate("[a] -> [a]")[:20]))
    assert "no more were found" in enter("Bool")


def test_constraints_count(enter):
    assert enter("sort") == "sort :: Ord a => [a] -> [a]\n"
    assert "sort" in enter("Ord a => [a] -> a")
    assert "sort" not in enter("[a] -> a")


def test_python_runs_and_holds_no_name_of_the_prompt(enter):
    enter(MIRROR)
    assert "it" not in enter("reverse . it").split()
    exec(enter(":python"), module := {})
    assert module["f"]("ab cd") == "cd ab"


def test_markup_stays_text(enter):
    assert enter('"[bold]x[/] :smile:"') == '"[bold]x[/] :smile:" :: String\n'


def test_a_learned_skill_can_be_used_and_saved(enter, tmp_path):
    enter(MIRROR)
    name = re.search(rf"(\w+) = {re.escape(MIRROR)}", enter(":learn"))[1]
    assert enter(f'{name} "ab cd"') == '"ba dc" :: String\n'
    for _ in range(2):
        enter(f":save {tmp_path / 'my skills.lib'}")
    assert synth.parse(name, tmp_path / "my skills.lib")("xy") == "yx"


def test_save_replaces_no_other_file(enter, tmp_path):
    (notes := tmp_path / "notes.txt").write_text("precious")
    assert "exists" in enter(f":save {notes}", 2)
    assert notes.read_text() == "precious"


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        (":pyhton", 2, "did you mean ':python'"),
        (":python", 2, "no program yet"),
        (":more -1", 2, "whole number"),
        (":timeout nan", 2, "positive number"),
        (":exemplify", 2, "two answers"),
        (":save", 2, "name of a file"),
        ("it", 2, "unknown name"),
        ("head []", 1, "undefined"),
        ("f 1 == 2 && f 1 == 3", 1, "contradict"),
    ],
)
def test_mistakes(enter, line, status, message):
    assert message in enter(line, status)


def test_help_names_every_command(enter):
    assert set(COMMANDS) <= set(enter(":help").split())


def test_an_interrupted_listing_goes_on_without_repeats():
    interruptions = [KeyboardInterrupt]

    def source():
        yield from "ab"
        if interruptions:
            raise interruptions.pop()
        yield from "cd"

    listing = Listing(source, 3)
    with pytest.raises(KeyboardInterrupt):
        list(listing.more(3))
    assert list(listing.more(3)) == ["c", "d"]
    assert listing.programs == list("abcd")


def test_piped_lines_with_any_line_ends(monkeypatch, capsys):
    lines = "\ufeff1 + 1\r\n\r\nnope\r2 * 3\r\n:quit\r\n4\r\n"
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(lines.encode())))
    assert main(["repl"]) == 2
    assert capsys.readouterr().out == "2 :: Int\n6 :: Int\n"


def test_a_type_is_shown_without_running_anything(enter):
    assert enter(":t head []") == "head [] :: a\n"


def test_an_unknown_home_folder_is_an_error(enter):
    assert "cannot write" in enter(":save ~no-such-user/mine.lib", 2)
