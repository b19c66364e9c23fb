import json
import pickle

import pytest

import synth
from synth import InputError, Library
from synth.cli import main
from synth.library import shipped_names

PRIMITIVES = """
import synth

@synth.primitive("String -> String", cost=2)
def shout(text):
    return text + "!"
"""


@synth.primitive("String -> String", cost=2)
def shout(text):
    return text + "!"


@pytest.fixture
def file(tmp_path):
    def write(text, name="mine.lib"):
        (path := tmp_path / name).write_bytes(text.encode())
        return path

    return write


def reloaded(library, folder, primitives=()):
    library.save(folder / "saved.lib")
    return Library.load(folder / "saved.lib", primitives)


@pytest.mark.parametrize("name", shipped_names())
def test_shipped_libraries_are_cached_and_survive_saving(name, tmp_path):
    library = Library.load(name)
    assert Library.of(name) is library
    assert reloaded(library, tmp_path) == library == pickle.loads(pickle.dumps(library))


@pytest.mark.parametrize(
    ("name", "lines"),
    [("strings.lib", 15), ("higher_order.lib", 29), ("polymorphic.lib", 15)],
)
def test_reference_libraries_load(shared, name, lines):
    assert len(Library.load(shared / "libraries" / name)) == lines


def test_magichaskellers_own_library_loads_unchanged(shared, tmp_path):
    path = shared / "libraries" / "magichaskeller_primitives.txt"
    library = Library.load(path)
    assert len(library) == sum(line[:1].isdigit() for line in path.read_text().splitlines())
    assert reloaded(library, tmp_path) == library
    assert synth.parse(r"\n -> iterate (\x -> x + x) 1 !! n", library).cost == 6


def test_layout_and_comments_do_not_matter(file):
    plain = Library.load(file("0 '#'\n1 \"a#b\"\n0 reverse :: String -> String\n"))
    text = "\ufeff# Mine\r\n\r\n 0\t'#' # hash\r\n1  \"a#b\"\r\n0 reverse::String->String"
    assert Library.load(file(text)) == plain
    assert [line.cost for line in plain.components] == [1, 2, 1]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("0 head\n1 revrse", r"line 2: unknown name 'revrse'; did you mean 'reverse'\? \(column 3"),
        ("0 not :: Int -> Int", "line 1: expected Int -> Int"),
        ("reverse", "line 1: expected a priority"),
        ("-1 reverse", "line 1: expected a priority"),
        ("5000 reverse", "under 1000"),
        ("0 f = 1\n0 f = 2", "line 2: 'f' is already defined"),
        ("0 reverse\n0 reverse = tail", "line 2: an earlier line uses the primitive"),
        ("0 if = 1", "line 1: 'if' cannot be a name"),
        ("# magicsynth library, version 2\n0 head", "has version 2"),
        ("# nothing", "lists nothing"),
    ],
)
def test_a_bad_file_is_explained(file, text, message):
    with pytest.raises(InputError, match=message):
        Library.load(file(text))


def test_a_misspelt_name_gets_the_nearest():
    with pytest.raises(InputError, match="did you mean 'strings'"):
        Library.load("string")


@pytest.mark.parametrize(
    ("text", "cost"),
    [
        ("reverse :: String -> String", 2),
        ("reverse :: [Int] -> [Int]", 6),
        (r"\s -> map toUpper s", 5),
        ("map toUpper", 5),
        (r"\s -> drop 1 s", 4),
    ],
)
def test_cost_follows_the_lines_and_their_types(file, text, cost):
    path = file("0 reverse :: String -> String\n4 reverse\n0 map\n1 toUpper\n2 drop 1")
    assert synth.parse(text, path).cost == cost


def test_skills_written_by_hand(file, tmp_path):
    library = Library.load(file("twice = \\f x -> f (f x)\n1 dropTwo = twice tail\n"))
    assert [skill.name for skill in library.skills] == ["dropTwo"]
    assert synth.parse("dropTwo", library)("abc") == "c"
    assert reloaded(library, tmp_path) == library


def test_a_file_says_which_python_primitive_it_needs(tmp_path):
    library = Library.load("strings") | shout
    assert synth.parse("shout", library).cost == 3
    assert reloaded(library, tmp_path, [shout]) == library
    with pytest.raises(InputError, match="needs the Python primitive shout :: String -> String"):
        reloaded(library, tmp_path)
    other = synth.primitive("Int -> Int", name="shout")(abs)
    with pytest.raises(InputError, match="the one given is Int -> Int"):
        reloaded(library, tmp_path, [other])


def test_a_users_primitive_replaces_its_namesake(tmp_path):
    mine = synth.primitive("String -> String", name="upper")(str.swapcase)
    library = Library.load("strings") | mine
    assert len(library) == len(Library.load("strings"))
    assert synth.parse("upper", reloaded(library, tmp_path, [mine]))("aB") == "Ab"


def test_a_users_primitive_may_not_change_a_skill(file):
    mine = synth.primitive("String -> String", name="upper")(str.swapcase)
    with pytest.raises(InputError, match="the skill loud needs the library's own 'upper'"):
        Library.load(file("0 loud = upper . reverse")) | mine


def test_joined_libraries_keep_both_skills_of_one_name(file, tmp_path):
    one, other = Library.load(file("0 f = drop 2")), Library.load(file("0 f = take 2\n0 g = f . f"))
    joined = reloaded(one | other, tmp_path)
    assert synth.parse(r"\s -> [f s, f2 s, g s]", joined)("abc") == ["c", "ab", "ab"]
    assert one | one == one


@pytest.mark.parametrize(
    ("declare", "message"),
    [
        (lambda: synth.primitive("Strng -> Int"), "did you mean 'String'"),
        (lambda: synth.primitive("Int -> Int", name="f")(lambda x, y: x), "must take 1 argument"),
        (lambda: synth.primitive("Int -> Int")(lambda x: x), "no name for a primitive"),
        (lambda: synth.primitive("Int -> Int", cost=0)(abs), "cost: expected a whole number"),
        (lambda: synth.primitive(abs), "needs its type"),
        (lambda: Library() | abs, "a function under @synth.primitive"),
    ],
)
def test_a_bad_primitive_is_refused_at_once(declare, message):
    with pytest.raises(InputError, match=message):
        declare()


def test_show_lists_skills_and_python_primitives(file, capsys):
    library, source = file("1 f = drop 2  # used 7"), file(PRIMITIVES, "mine.py")
    assert main(["library", "show", str(library), "--primitives", str(source), "--json"]) == 0
    assert [list(json.loads(line).values()) for line in capsys.readouterr().out.splitlines()] == [
        ["f", "[a] -> [a]", 2, 7, "drop 2"],
        ["shout", "String -> String", 2, 0, None],
    ]
    assert main(["library", "show", str(library)]) == 0
    assert capsys.readouterr().out.split()[5:] == ["f", "[a]", "->", "[a]", "2", "7", "drop", "2"]


def test_an_error_in_a_python_file_names_its_line(file, capsys):
    assert main(["library", "show", "--primitives", str(file("\n1 / 0", "bad.py"))]) == 2
    assert "bad.py, line 2: ZeroDivisionError" in capsys.readouterr().err


def test_a_skill_may_name_its_parameters(file):
    library = Library.load(file("0 twice f x = f (f x)\n0 let n = 2 in n * n"))
    assert synth.parse("twice tail", library)("abc") == "c"
    assert [skill.name for skill in library.skills] == ["twice"]


def test_a_skill_gives_way_to_a_primitive_that_joins_its_library(file, tmp_path):
    library = Library.load(file("0 reverse = tail")) | Library.load(file("0 reverse"))
    assert synth.parse("reverse . reverse2", library)("abc") == "cb"
    assert reloaded(library, tmp_path) == library


def test_declarations_and_equations_are_saved_as_they_were_read(tmp_path):
    (path := tmp_path / "mine.lib").write_text(
        "data Tree a = Leaf | Node (Tree a) a (Tree a) deriving Show\n"
        "data Card = Card Json\n"
        "0 size = let go Leaf = 0; go (Node l _ r) = 1 + go l + go r in go\n"
        "2 \\t -> case t of { Node _ x _ -> x; _ -> 0 }\n"
        "0 (+) :: Num a => a -> a -> a\n"
    )
    library = Library.load(path)
    library.save(path)
    assert Library.load(path) == library


@pytest.mark.parametrize(
    "text",
    [
        "data T = L\n       | N { a, b :: T }  # two\n\n  deriving (Eq, Show)\n0 isL",
        "data T =\n  L |\n  # a node\n  N\n  { a :: T\n  , b :: T\n  }\n0 isL",
        "data T = L | N {\n  a :: T,\n  b :: T\n}\n0 isL",
    ],
)
def test_a_declaration_runs_on_over_lines(file, text):
    assert Library.load(file(text)) == Library.load(file("data T = L | N {a::T, b::T}\n0 isL"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("0 id\ndata T = L\n  | N U\n  | M", "line 3: unknown type 'U'; a data line must declare"),
        ("data T = L\n\n0 oops", "line 3: unknown name"),
        ("data P = P !Int", "every field is strict"),
        ("data P = P -- points", "a comment starts with #"),
        ("-- points", "a comment starts with #"),
        ("newtype Age = Age Int", "write data for newtype"),
        ("type Name = String", "no type synonyms"),
        ("two :: Int\ntwo = 2", "a type follows its definition"),
    ],
)
def test_a_mistake_in_haskell_style_is_named(file, text, message):
    with pytest.raises(InputError, match=message):
        Library.load(file(text))
