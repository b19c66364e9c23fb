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
    return re.findall(r"^ *(\d+)  (.*?)(?:  -- [\d.]+)?$", output, re.M)


def test_a_predicate_lists_programs_that_meet_it(enter):
    output = enter('f "abcde" 2 == "de"') + enter(":more 1")
    assert output.startswith("f :: String -> Int -> String\n")
    assert [number for number, _ in programs(output)] == ["1", "2", "3", "4"]
    assert all(synth.parse(text)("abcde", 2) == "de" for _, text in programs(output))
    assert len(re.findall(r"  -- 0\.\d\d$", output, re.M)) == 4
    assert enter('it4 "abcde" 2') == '"de" :: String\n'
    outputs = programs(enter(":exemplify"))[:4]
    assert len({shown for _, shown in outputs}) > 1


def test_a_first_page_stops_short_and_more_goes_on(enter, monkeypatch):
    monkeypatch.setattr("synth.repl.session.SHARE_FOR_OTHERS", -1)
    output = enter('f "abcde" 2 == "de"')
    assert len(programs(output)) == 1
    assert ":more looks for longer" in output
    assert [number for number, _ in programs(enter(":more 2"))] == ["2", "3"]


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


def test_a_definition_joins_the_library_and_can_be_replaced(enter):
    assert enter("let double x = x + x; four = double 2") == "double :: Int -> Int\nfour :: Int\n"
    assert enter("double four") == "8 :: Int\n"
    assert "four uses the earlier double" in enter("let double x = 3 * x", 2)
    enter("let four = 5")
    enter("let double x = 3 * x")
    assert enter("double four") == "15 :: Int\n"
    assert enter("let x = 2 in x") == "2 :: Int\n"
    enter('let shout s = upper s ++ "!?"')
    assert "shout" in programs(enter("let me -> LET ME!?; data x -> DATA X!?"))[0][1]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("let f x = x", "own meaning"),
        ("let sum x = x", "has a primitive called sum"),
        ("let g x = g x", "unknown name 'g'.*column 11"),
        ("data Loop = Loop Loop", "no finite value"),
        (":doc", "needs a name"),
    ],
)
def test_a_bad_definition_changes_nothing(enter, line, message):
    assert re.search(message, enter(line, 2))


def test_a_declared_type_is_searched_saved_and_explained(enter, tmp_path):
    enter("data Tree = Tip")
    enter("data Tree = Leaf | Node Tree Int Tree")
    enter("let size Leaf = 0; size (Node l _ r) = 1 + size l + size r")
    assert enter("size (Node Leaf 4 Leaf)") == "1 :: Int\n"
    assert enter("Leaf") == "Leaf :: Tree\n"
    assert programs(enter("Tree -> Int"))
    assert "Node" in programs(enter("f 3 == Node Leaf 3 Leaf && f 17 == Node Leaf 17 Leaf"))[0][1]
    assert enter(":doc Tree") == "data Tree = Leaf | Node Tree Int Tree\n"
    enter(f":save {tmp_path / 'mine.lib'}")
    assert synth.parse("size Leaf", tmp_path / "mine.lib")() == 0


def test_doc_gives_types_meaning_and_example(enter):
    assert enter(":doc take") == (
        'take :: Int -> [a] -> [a]\n  So many from the start.\n  take 2 "abc"  gives  "ab"\n'
    )
