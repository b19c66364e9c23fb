from itertools import islice
from random import Random

import pytest

from agent.challenge import Draw
from agent.challenge.catalogue import MINI
from agent.challenge.draw import load_words
from agent.policy.episode import Episode
from agent.policy.refinement import Refinement
from agent.policy.skills import Skills
from agent.policy.synthesis import Synthesis


def learned(pairs):
    episodes = [Episode(question, "", False, answer=answer) for question, answer in pairs]
    fit = Refinement(Synthesis(Skills(), 0)).refit(episodes, len(episodes))
    return fit and (lambda question: fit.policy(question, episodes[0].past))


def test_overlapping_groups_are_learned_exactly():
    instances = MINI[2].instances(Draw("test", load_words()))
    questions = [next(each.questions) for each in islice(instances, 200)]
    verdict = learned((each.text, each.answer[:-1]) for each in questions)
    for text, wanted in {"ABABA": "true", "ABACA": "true", "ABABAB": "false"}.items():
        assert verdict(f"description: ABA or AC or CA; verify: {text}.") == wanted


@pytest.mark.parametrize(
    "holds",
    [lambda word: any(map(str.__eq__, word, word[1:])), lambda word: word[0] in word[1:]],
    ids=["a doubled letter", "the first letter recurs"],
)
def test_other_properties_of_text_are_learned(holds):
    random = Random(0)
    words = ["".join(random.choices("abcdefg", k=random.randint(3, 8))) for _ in range(300)]
    verdict = learned((f"is {word} good?", str(holds(word))) for word in words[:100])
    assert [verdict(f"is {word} good?") for word in words] == [str(holds(word)) for word in words]


def test_random_answers_have_no_credible_classifier():
    random = Random(0)
    assert not learned((f"is {n} good?", random.choice("yn")) for n in range(100, 200))
