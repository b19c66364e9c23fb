"""Users' functions run in Python, and give the stream that shipped ones would."""

import pytest

import synth
from primitives.primitive import primitive
from primitives.values import FAIL
from synth.enumerator.bank import Bank
from synth.enumerator.budget import Budget
from synth.enumerator.native import machine
from synth.lang.types import INT, STRING

PAIRS = [
    ("reverse", "String -> String", lambda text: text[::-1]),
    ("(++)", "String -> String -> String", lambda left, right: left + right),
    ("head", "String -> Char", lambda text: text[0]),
    ("(:)", "Char -> String -> String", lambda character, text: character + text),
    ("words", "String -> [String]", str.split),
    ("concat", "[String] -> String", "".join),
    ("map", "(a -> b) -> [a] -> [b]", lambda f, xs: [f(x) for x in xs]),
    ("succ", "Char -> Char", lambda character: chr(ord(character) + 1)),
]


def library_with(*functions):
    library = synth.Library()
    for number, (type, function) in enumerate(functions):
        library |= synth.primitive(type, name=f"p{number}")(function)
    return library


def behaviours(library):
    programs = synth.enumerate("String -> String", library, max_cost=6)
    return [(each.cost, [each.attempt(text) for text in ("", "ab c", " x")]) for each in programs]


def test_the_stream_is_that_of_the_same_functions_compiled(tmp_path):
    path = tmp_path / "shipped.lib"
    path.write_text("".join(f"0 {name} :: {type}\n" for name, type, _ in PAIRS))
    expected = behaviours(path)
    assert len(expected) > 30
    assert behaviours(library_with(*[pair[1:] for pair in PAIRS])) == expected


def test_declaring_associativity_skips_calls_and_keeps_the_stream():
    def search(associative):
        calls = []

        @primitive("Int -> Int -> Int", associative=associative)
        def glue(left, right):
            calls.append(left)
            return int(f"{left}{right}")

        bank = Bank(synth.Library() | glue, [INT] * 2, [(1, 2), (34, 5)], [INT])
        return [bank.level(INT, cost).values() for cost in range(8)], len(calls)

    (declared, fewer), (plain, more) = search(True), search(False)
    assert declared == plain
    assert len(plain[7]) == 16
    assert fewer < more


@pytest.mark.parametrize("result", [7, None, ["a"], "x" * 1000])
def test_a_wrong_or_oversized_result_is_failure(result):
    library = library_with(("String -> String", lambda text: result if text else "!"))
    bank = Bank(library, [STRING], [("a",), ("",)], [STRING])
    assert bank.level(STRING, 2).values() == [[FAIL, "!"]]


@pytest.mark.parametrize("error", [StopIteration, IndexError, RecursionError])
def test_an_exception_fails_for_that_input_alone(error):
    def tail(text):
        if not text:
            raise error
        return text[1:]

    library = library_with(("String -> String", tail))
    bank = Bank(library, [STRING], [("ab",), ("",), ("xyz",)], [STRING])
    assert bank.level(STRING, 2).values() == [["b", FAIL, "yz"]]


def test_each_distinct_call_is_made_once():
    calls = []

    def measure(text):
        calls.append(text)
        return len(text)

    library = library_with(("String -> Int", measure))
    bank = Bank(library, [STRING] * 2, [("a", "bc"), ("bc", "a"), ("a", "a")], [INT])
    assert bank.level(INT, 2).values() == [[1, 2, 1], [2, 1, 1]]
    assert calls == ["a", "bc"]


@pytest.mark.parametrize("type", [INT, STRING])
def test_an_interrupted_search_resumes_with_nothing_lost(type):
    calls = []

    def double(value):
        calls.append(value)
        if len(calls) == 4:
            raise KeyboardInterrupt
        return value * 2

    one, three = (1, 3) if type == INT else ("a", "bcd")
    bank = Bank(library_with((f"{type} -> {type}", double)), [type], [(one,), (three,)], [type])
    with pytest.raises(KeyboardInterrupt):
        bank.level(type, 4)
    assert bank.level(type, 4).values() == [[one * 8, three * 8]]


@pytest.mark.parametrize("status", [0, 1])
def test_an_interrupt_on_the_way_into_python_is_not_taken_for_failure(monkeypatch, status):
    """ctypes then drops the exception, and returns any status."""
    bank = Bank(library_with(("Int -> Int", lambda n: n + 1)), [INT], [(1,)], [INT])
    with monkeypatch.context() as patch:
        patch.setattr(machine, "_answer", lambda *_: status)
        with pytest.raises(KeyboardInterrupt):
            bank.level(INT, 2)
    assert bank.level(INT, 2).values() == [[2]]


def test_a_result_too_long_for_one_search_is_there_for_the_next():
    library = library_with(("Int -> String", lambda n: "x" * n))
    for text, rows in ("", []), ("y" * 10_000, [["x" * 40_000]]):
        bank = Bank(library, [INT, STRING], [(40_000, text)], [STRING])
        assert bank.level(STRING, 2).values() == rows


def test_the_deadline_is_checked_between_calls(monkeypatch):
    calls = []
    monkeypatch.setattr("synth.enumerator.budget.clock", lambda: len(calls))

    def slow(number):
        calls.append(number)
        return number + 1

    bank = Bank(library_with(("Int -> Int", slow)), [INT], [(n,) for n in range(500)], [INT])
    bank.budget = Budget(2.5)
    with pytest.raises(synth.Stopped, match="timeout"):
        bank.level(INT, 2)
    assert 0 < len(calls) < 500
