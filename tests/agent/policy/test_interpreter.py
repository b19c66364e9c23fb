import pytest

from agent.policy.composition import Composition
from agent.policy.episode import Episode, Past
from agent.policy.interpreter import Grammar, Interpreter
from agent.policy.skills import Skills
from agent.policy.synthesis import Synthesis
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


def test_meanings_beyond_the_simple_ones_come_from_a_fold():
    answers = {"grow 4.": 13, "grow 9.": 28, "grow grow 2.": 22, "grow bump 1.": 55}
    answers |= {"bump 5.": 22, "bump grow 10.": 48, "bump bump 6.": 40}
    episodes = [Episode(text, "", False, answer=str(value)) for text, value in answers.items()]
    assert Composition(episodes, {}).best(None) is None
    found = Composition(episodes, {}).best(Synthesis(Skills(), 0).evaluator)
    assert found("bump grow grow bump grow 0.", Past()) == "183"
