"""python -m benchmarks.fuzz TARGET: feed one parser with mutated input (needs atheris).

A fault is any exception but InputError, an answer that takes over two CPU seconds, or text that
does not read back as it was written. The first input of each kind of fault is printed.
"""

import json
import os
import re
import sys
import time
import traceback
from argparse import ArgumentParser
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import atheris

with atheris.instrument_imports(include=["synth", "agent"]):
    from agent.policy.skills_file import read_skills
    from synth import InputError, Library, Rule
    from synth.formats import sygus
    from synth.formats.examples import read_specification
    from synth.formats.tasks import read_tasks
    from synth.lang import reader  # noqa: F401  # it loads late, and would not be instrumented
    from synth.lang.parse import parse_scheme
    from synth.lang.types import show_scheme
    from synth.library import parse
    from synth.library.file import read_library, write_library
    from synth.spec.specify import specify

SLOW = 2.0


def terms(file: Path) -> None:
    text = file.read_text(encoding="utf-8")
    if text.startswith("::"):
        shown = show_scheme(parse_scheme(text[2:]))
        assert show_scheme(parse_scheme(shown)) == shown
    else:
        program = parse(text)
        try:
            again = parse(str(program))
        except InputError as error:
            raise AssertionError(f"{program} does not parse") from error
        assert again == program, f"{program} reads back as {again}"


def specifications(file: Path) -> None:
    specify(read_specification([str(file)])).contradiction()


def libraries(file: Path) -> None:
    library = Library.load(file)
    try:
        again = Library(read_library(write_library(library.components), "saved"))
    except InputError as error:
        raise AssertionError("the saved library does not load") from error
    assert write_library(again.components) == write_library(library.components)


def rules(file: Path) -> None:
    rule = Rule.load(file)
    assert Rule.loads(rule.dumps()).dumps() == rule.dumps()
    rule.apply([dict.fromkeys(rule.columns, cell) for cell in ("Di Wu", "", "3.5.2020")])


def tasks(file: Path) -> None:
    for task in read_tasks(file)[0]:
        specify(task.examples, task.type)


_LIBRARY = [
    "# magicsynth library, version 1",
    "0 (+) :: Double -> Double -> Double",
    "1 drop 1  # used 3, weight 1.5",
    "twice = \\f x -> f (f x)",
    "0 dropTwo = twice tail :: forall a . [a] -> [a]",
    "2 (== '#')",
]
_SKILLS = {
    "format": "magicsynth skills",
    "version": 1,
    "terminator": ".",
    "choppers": [
        {
            "praise": {"length": 0},
            "correction": {"through": [";"], "count": 1},
            "question": {"before": "say"},
        }
    ],
    "pickers": [["", ".", False, 2]],
    "rules": [{"program": "dropTwo", "skills": ["dropTwo"], "cues": {"say": [1, 0]}}],
    "memories": [{"kind": "recall by the question", "entries": {"a": "b"}, "cues": {}}],
    "library": _LIBRARY[3:5],
}
_GRAMMAR = """((S String) (I Int)) ((S String (x " " (twice S) (str.substr S I I)
  (ite (<= I 1) S "\\u{e9}") (Constant String))) (I Int (0 (- 1) (Variable Int) (+ I I))))"""
_PROBLEM = """(set-logic SLIA) (define-fun twice ((s String)) String (str.++ s s))
(synth-fun f ((x String) (n Int)) String {}) (declare-var x String)
(constraint (= (f "a""b" (- 2)) "ab")) (constraint (and (= "" (f "c" 1)))) (check-synth)"""

_RULE = """format = "magicsynth rule"
version = 1
[[rule]]
column = "Last"
from = ["Name"]
"""
_RULES = [
    r"""program = '\s -> token "<word>" (-1) s'
examples = [["Al Ek", "Ek"]]
samples = [["J. K. Lo"]]
references = ["A2"]""",
    r"""type = "datetime Europe/Paris"
number_format = "yyyy-mm-dd"
program = 'showDate "%Y-%m-%d" . readDate "dmy"'
examples = [["1.2.2003", "2003-02-01"]]""",
    """type = "decimal"
program = 'lookupAByB'
examples = [["k", "1.5"]]
[rule.lookups.lookupAByB]
k = "1.5"
"Di Wu" = "x" """,
]

TARGETS: dict[str, tuple[Callable[[Path], object], list[str]]] = {
    "terms": (
        terms,
        [
            "::forall a b . (Eq a, Ord b) => (a -> b) -> [(a, Maybe b)] -> Either () (Ratio Int)",
            "::(->) ([] Char) ((,) Double Bool)",
            r"\(a, b) _ -> if a `elem` ['a', 'c' .. 'z'] then (b - 1, 2.5e-3) else (-0x1F, 1 / 3)",
            r'let n = length "a\n\1234\&5"; twice x = x + x in (twice n :: Int) : [1 .. 9]',
            r"map (subtract 1) . filter (> 0) . (1 :) $ [fst (1, Just (3 % 4)), 2 ^ 3]",
            r"\x -> show (succ x :: Double) ++ [succ 'a'] ++ show (read [] == negate 1.0)",
        ],
    ),
    "specifications": (
        specifications,
        [
            'f "abcde" 2 == "de" && not (null (f "x" 1)) || length (f [] 0) > 3',
            "f [(+ 3), (4 -)] 5 == [8, -1]\nmap (f []) [1 .. 2] == [[], []]",
            "f (Just 1.5, Left 'a') ~= (2 :: Double)",
            '"abc", 2 -> ["c"]\n# remark\n"x", -1 -> []',
            '{"a": [1, null]}, {1, 2} -> {"k": (1, "b")}\n{"a": []}, {3} -> None',
            "(1, 2.5), True -> [(1e3, 'a')]",
            "Ada Lovelace -> A. L\n1,234 → 007",
        ],
    ),
    "libraries": (libraries, ["\n".join(_LIBRARY), *_LIBRARY, "python rot13 :: String -> String"]),
    "declarations": (
        libraries,
        [
            "data Tree a = Leaf | Node (Tree a) a (Tree a) deriving (Eq, Show)\n"
            "0 size = let go Leaf = 0; go (Node l _ r) = 1 + go l + go r in go",
            "data Rose = Rose\n { label, mark :: Maybe Int # both\n , kids :: [(String, Rose)] }\n"
            "1 let go (Rose n ts) = 1 + sum (map snd (map (second go) ts)) in go",
            "data Suit = Red | Black\ndata Card = Card Suit (Map Int Json) | Joker (Set Char)\n"
            '2 \\c -> case c of { Card s _ -> show s; _ -> "" }\n0 (+) :: Num a => a -> a -> a',
        ],
    ),
    "rules": (rules, [_RULE + each for each in _RULES]),
    "sygus": (sygus.load, [_PROBLEM.format(_GRAMMAR), _PROBLEM.format("")]),
    "skills": (read_skills, [json.dumps(_SKILLS)]),
    "tasks": (
        tasks,
        [
            '{"name": "a", "type": "[a] -> [a]", "examples": [[[[1, 2]], [2]], [[[]], []]]}',
            '{"type": "(Int, Char) -> Maybe Double", "examples": [[[[1, "a"]], null]]}',
            '{"examples": [[["\\u00e9", true], 1.5], [["", false], 2]]}',
        ],
    ),
}


def words(seeds: list[str]) -> str:
    """A dictionary for libFuzzer: the seeds' tokens, and the values at which parsers break."""
    edges = ["1e999", "NaN", "9" * 20, "\\ud800", "\\1114112", "{}", "[]", "()", "None", "²", "٣"]
    tokens = {*edges, *re.findall(r"\w+ ?|[^\w\s]+", " ".join(seeds))}
    return "\n".join('"' + "".join(f"\\x{b:02x}" for b in each.encode()) + '"' for each in tokens)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("target", choices=TARGETS)
    parser.add_argument("--seconds", type=float, default=120, help="of the clock (default 120)")
    options = parser.parse_args()
    target, seeds = TARGETS[options.target]
    folder = TemporaryDirectory()
    file, corpus, dictionary = (Path(folder.name, name) for name in ("in", "corpus", "words"))
    corpus.mkdir()
    for number, seed in enumerate(seeds):
        (corpus / str(number)).write_text(seed, encoding="utf-8")
    dictionary.write_text(words(seeds))
    faults, runs, end = set(), 0, time.monotonic() + options.seconds

    def report(kind: str, text: str, detail: object) -> None:
        if kind not in faults:
            faults.add(kind)
            print(f"{kind}: {detail!r:.300}\n  {text!r}", flush=True)

    def run(data: bytes) -> None:
        nonlocal runs
        text, start = data.decode(errors="ignore"), time.process_time()
        file.write_text(text, encoding="utf-8")
        try:
            target(file)
        except InputError as error:
            str(error)
        except Exception as error:
            place = traceback.extract_tb(error.__traceback__)[-1]
            report(f"{type(error).__name__} at {place.filename}:{place.lineno}", text, error)
        if (seconds := time.process_time() - start) > SLOW:
            report("slow", text, seconds)
        runs += 1
        if time.monotonic() > end:
            cpu = time.process_time()
            print(f"{options.target}: {len(faults)} faults, {runs} inputs, {cpu:.0f} CPU s")
            sys.stdout.flush()
            folder.cleanup()
            os._exit(bool(faults))  # libFuzzer never returns, and takes SystemExit for a crash

    flags = [f"-dict={dictionary}", f"-artifact_prefix={folder.name}/", "-verbosity=0"]
    atheris.Setup([sys.argv[0], *flags, "-max_len=1000", "-timeout=60", str(corpus)], run)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
