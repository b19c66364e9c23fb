import pytest

from agent.policy.episode import Past
from agent.policy.interpreter import Grammar, Interpreter
from synth import parse

COMMANDS = tuple(
    (word, parse(f"({text}) :: {'String -> ' * arity}String"))
    for word, arity, text in [
        ("-", 2, r"\a b -> show (read a - read b)"),
        ("*", 2, r"\a b -> show (read a * read b)"),
        ("twice", 1, r"\a -> a ++ a"),
        ("chop", 1, "init"),
    ]
)


@pytest.mark.parametrize(
    ("notation", "question", "answer"),
    [
        ("prefix", "-(twice(1), *(2, 3)).", "5"),
        ("prefix", "- 1.", None),
        ("infix", "9 - 2 * 3 - 1.", "2"),
        ("infix", "(9 - 2) * 3.", "21"),
        ("infix", "ab then chop then twice.", "aa"),
        ("infix", "1 2.", None),
        ("postfix", "7 2 3 * -.", "1"),
        ("pipeline", "chop then twice ab.", "aa"),
        ("prefix", "twice " * 40 + "ab.", None),
        ("prefix", "- a b.", None),
    ],
)
def test_notations(notation, question, answer):
    grammar = Grammar(notation, frozenset([*"(),.", "then"]), tight=frozenset("*"))
    assert Interpreter(grammar, COMMANDS)(question, Past()) == answer
