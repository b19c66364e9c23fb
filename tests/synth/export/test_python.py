import ast
import functools
import math
import random
import re
from datetime import UTC, date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import synth
from primitives import BUILTINS, guard
from primitives.primitive import Primitive
from primitives.values import FAIL
from synth import Failure, InputError, Program, parse
from synth.lang.names import BUILTIN_NAMES
from synth.lang.parse import parse_term
from synth.lang.terms import Lam, Lit, Skill, Var
from synth.lang.types import STRING, arrow, holds_function
from synth.lang.values import call_builtin
from tests.synth.lang.random_programs import cases, random_call, random_value

WORD = re.compile(r"[a-z]+", re.IGNORECASE)
EPOCH = date(2000, 1, 1)
LOUDER = {"!": str.upper}


@functools.cache
def factorial(n: int) -> int:
    return n * factorial(n - 1) if n else 1


@synth.primitive("String -> Int")
def score(text: str) -> int:
    total: int = factorial(len(WORD.findall(LOUDER["!"](text))))
    return guard.bounded(total) + EPOCH.year + math.floor(0.5) + len(str(UTC))


@synth.primitive("[Int] -> Int", name="pop")
def sum(xs):
    return xs.pop()


def suffixer(suffix, twice=2):
    return lambda text, times=twice: text + suffix * times


def or_else(first, second):
    return second if first is FAIL else first


OWN = [
    score,
    sum,
    Primitive("shout", "String -> String", suffixer("!")),
    *[Primitive("a", "Int", lambda: 1), Primitive("b", "Int", lambda: 2)],
    Primitive("swapCase", "String -> String", str.swapcase),
    Primitive("root", "Double -> Double", math.sqrt),
    Primitive("binary", "String -> Int", functools.partial(int, base=2)),
    Primitive("backwards", "[a] -> [a]", lambda xs: list(reversed(xs))),
    Primitive("orElse", "a -> a -> a", or_else, lazy=(0, 1)),
]


def program_of(text, *definitions):
    term, scheme = parse_term(text, BUILTIN_NAMES | {d.name: [d] for d in (*OWN, *definitions)})
    return Program(term, scheme.type, 1)


def assert_agrees(program, inputs, name="f"):
    source, namespace = program.to_python(name), {}
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import | ast.ImportFrom):
            imported = getattr(node, "module", node.names[0].name)
            assert imported.partition(".")[0] not in ("synth", "primitives")
    exec(source.encode(), namespace)
    for arguments in inputs:
        try:
            expected = program(*arguments)
        except Failure as failure:
            if re.search(
                "too large|overflow|exponent is out|: out of range|fuel|too long", str(failure)
            ):
                continue  # exported code has Python's own limits on size
            expected = FAIL
        try:
            result = namespace[name](*arguments)
        except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
            result = FAIL
        has_set = re.search(r"\{[^:{}]+\}", repr(expected))  # whose order varies from run to run
        assert result == expected if has_set else repr(result) == repr(expected), source


@pytest.mark.parametrize(
    ("text", "line"),
    [
        (r"\x -> reverse (drop 1 x)", "xs[1:][::-1]"),
        (r"\x -> map (* 2) (filter even x)", "[n * 2 for n in xs if n % 2 == 0]"),
        (r"\n -> [0 .. n]", "list(range(n + 1))"),
        (r"\n -> sum [1 .. n - 1]", "sum(range(1, n))"),
        (r"\d -> sum (elems (d :: Map String Int))", "sum(d.values())"),
        (r"\xs -> foldl (+) 0 xs", "n"),
        (r"\s -> counter (words s)", "dict(Counter(s.split()))"),
        (r"\d -> mapValues (+ 1) d", "{key: n + 1 for key, n in d.items()}"),
        (r'intercalate "-" . sortOn length . words', "'-'.join(sorted(s.split(), key=len))"),
        (r"\x -> if null x then x else '-' : x", "s if len(s) == 0 else '-' + s"),
        (r"\x -> map (\n -> filter (> n + 1) x) x", "[[m for m in xs if m > n + 1] for n in xs]"),
        (r"\x -> concat (words x)", "''.join(s.split())"),
        (r"\x -> filter isAlpha x", "''.join([c for c in s if c.isalpha()])"),
    ],
)
def test_it_reads_as_python(text, line):
    assert parse(text).to_python().splitlines()[-1] == f"    return {line}"


@settings(max_examples=80)
@given(cases)
def test_exported_python_agrees_with_the_program(case):
    assert_agrees(*case)


def test_every_builtin_exports():
    dice = random.Random(0)
    for builtin in BUILTINS:
        term, result = random_call(dice, builtin, {}, [STRING], depth=1)
        if not holds_function(result):
            inputs = [(random_value(dice, STRING),) for _ in range(3)]
            assert_agrees(Program(Lam(term), arrow(STRING, result), 1), inputs)


@given(st.text(st.characters() | st.sampled_from("\\'\"\n\r{}#")) | st.just("coding: utf-7 +AAo-"))
def test_literals_stay_text(text):
    term = Lam(call_builtin("++", Lit(text, STRING), Var(0)))
    assert_agrees(Program(term, arrow(STRING, STRING), 1), [("!",)])


@pytest.mark.parametrize(
    ("text", "inputs"),
    [
        (r"\xs -> sort xs ++ xs", [("ba",), ([2, 1],)]),
        (r"\xs ys -> (sort xs, nub ys)", [("ba", "cc"), ("ba", [1]), ([1], "cc"), ([1], [1])]),
        (r"\p -> concat (fst p)", [((["ab", "c"], 1),), (([[1], [2]], 1),)]),
        (r"\m -> maybe [] sort m", [(synth.Just("ba"),), (synth.Nothing,)]),
        (r"\f xs -> map f xs", [(abs, [-1])]),
        (r"\xs -> let h = head xs in if null xs then 0 else h * h", [([],), ([3],)]),
        (r"\n -> let f p q = if p then q else 0 in f (n > 0) (1 `div` n) + f True 1", [(0,), (1,)]),
        (r"\s -> (score s, shout s, a, b, swapCase s, root 4, binary s)", [("10",), ("x",)]),
        (r"\s -> score s + score (shout s)", [("one two three",)]),
        (r"\xs -> (pop xs, pop xs, sum xs)", [([1, 2],)]),
        (r'\s -> replaceWord "a\n" s s', [("a",)]),  # whose source has an f-string
        (r"\xs -> backwards xs", [("ab",), ([1, 2],)]),
        (r"\xs -> head xs `orElse` (1 `div` length xs)", [([],), ([5],)]),
        (r"\n -> 1 `div` n `orElse` 2", [(0,)]),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_polymorphism_laziness_and_users_primitives(text, inputs):
    assert_agrees(program_of(text), inputs)


def test_a_skill_becomes_a_helper_that_stays_lazy():
    skill = Skill("when'", *parse_term(r"\p n -> if p then n else 0", BUILTIN_NAMES))
    program = program_of(r"\n -> when' (n > 0) (6 `div` n)", skill)
    assert "def when_(" in program.to_python()
    assert_agrees(program, [(0,), (2,)])


@pytest.mark.parametrize("name", ["max", "len", "tail", "s", "x", "math", "isinstance"])
def test_the_function_may_have_any_name(name):
    text = r"\s -> (take (length s - 2) (tail s), map id s, floor (sqrt 5))"
    assert_agrees(parse(text), [("abcd",), ([1, 2, 3],)], name)


@pytest.mark.parametrize("name", ["", "class", "a b", "f(): pass\n#"])
def test_a_bad_name_is_refused(name):
    with pytest.raises(InputError, match="cannot be the name"):
        parse("1").to_python(name)


def test_a_primitive_without_source_is_named():
    namespace = {}
    exec("def hidden(): return 1", namespace)
    with pytest.raises(InputError, match="cannot export hidden"):
        program_of("hidden", Primitive("hidden", "Int", namespace["hidden"])).to_python()


@pytest.mark.parametrize(
    ("text", "head"),
    [
        (r"(\s n -> take n s) :: String -> Int -> String", "# \\xs n -> take n xs\ndef f(xs, n):"),
        (r"(\_ t -> reverse t) :: [a] -> [a] -> [a]", "# \\_ xs -> reverse xs\ndef f(ys, xs):"),
    ],
)
def test_the_comment_and_the_def_name_parameters_alike(text, head):
    assert head in parse(text).to_python()
