"""What the agent keeps, and what that brings within reach."""

import pytest

from agent.challenge import Question, select, task
from agent.challenge.catalogue import GRADUAL, load
from agent.policy import PolicyAgent, induction
from agent.policy.hypotheses import Hypotheses
from agent.policy.policy import ProgramPolicy, inlined
from synth import Library, parse
from synth.enumerator.probes import sample_inputs
from synth.lang.terms import subterms
from synth.lang.types import signature
from synth.library.file import read_library
from synth.program import Program
from synth.solver.simplify import shorter_forms


def test_skills_bring_longer_programs_within_reach(teach, monkeypatch):
    monkeypatch.setattr(induction, "_MOST_EFFORT", 400_000)
    tasks = select("descend-lock", GRADUAL)
    results = teach(PolicyAgent(), *tasks)
    assert all(result.passed for result in results)
    sources = {
        skill.split()[0]: {part.split()[0] for part in parts}
        for result in results
        for skill, parts in result.built_from.items()
    }
    assert sources["weave"] == {"descend"}
    assert "cipher" in sources["lock"]
    first, last = teach(PolicyAgent(learning=False), tasks[0], tasks[-1], max_steps=2200)
    assert (first.passed, first.skills_gained, last.passed) == (True, (), False)


def test_no_skill_holds_a_step_that_does_nothing(teach):
    results = teach(PolicyAgent(), "7.2,9,14", *select("descend-thin", GRADUAL))
    lines = [skill for result in results for skill in result.skills_gained]
    library = Library(read_library("\n".join(f"0 {line}" for line in lines), "the skills"))
    assert len(library.skills) >= 5
    for skill in library.skills:
        program = Program(skill.term, skill.scheme.type, 0)
        inputs = sample_inputs(signature(program.type)[0], 40)
        for term in shorter_forms(program, literals=False):
            shorter = Program(term, program.type, 0)
            assert any(shorter.attempt(*each) != program.attempt(*each) for each in inputs)


@pytest.mark.parametrize(("answers", "needed"), [("abcdefg", 5), (["yes", "no"] * 9, 12)])
def test_a_policy_is_proven_only_by_answers_that_tell_enough(answers, needed):
    hypotheses, policy = Hypotheses(), ProgramPolicy(parse("reverse :: String -> String"))
    hypotheses.adopt(policy, ())
    assert [hypotheses.credit(policy, each, True) for each in answers].index(True) == needed - 1


def test_known_commands_are_nested_to_any_depth_almost_at_once(teach, word_task):
    @task("nested")
    def nested(draw):
        while True:
            names = [draw.one(["flip", "loud"]) for _ in range(draw.number(2, 9))]
            word = draw.word()
            answer = word[:: (-1) ** names.count("flip")]
            answer = answer.upper() if "loud" in names else answer
            yield Question(f"{' '.join(names)} {word}.", f"{answer}.")

    lessons = word_task("flip {}.", lambda word: word[::-1]), word_task("loud {}.", str.upper)
    *_, result = teach(PolicyAgent(), *lessons, nested, max_steps=9000)
    assert result.passed
    assert result.wasted <= 3


@pytest.mark.parametrize("name", ["composed:recipe", "structured:lookup"])
def test_harder_tasks(teach, name):
    assert teach(PolicyAgent(), "7.2", *load(f"agent.challenge.tasks.{name}"))[-1].passed


def test_each_hypothesis_is_logged_with_what_refuted_it(teach):
    (result,) = teach(PolicyAgent(), "12")
    refuted = [trial for trial in result.trials if trial.refutation]
    assert 0 < len(refuted) < len(result.trials)
    for trial in refuted:
        refutation = trial.refutation
        assert refutation.guess != refutation.answer
        if refutation.guess is not None and "means" not in trial.program:
            assert parse(trial.program)(refutation.question) == refutation.guess


def test_inlining_shares_an_argument_that_is_used_twice():
    lines = ["0 f0 = \\s -> reverse s ++ take 1 s"]
    lines += [f"0 f{n + 1} = \\s -> f{n} (f0 s)" for n in range(8)]
    program = parse("f8 :: String -> String", Library(read_library("\n".join(lines), "skills")))
    term = inlined(program.term)
    assert len(list(subterms(term))) < 200
    assert parse(str(Program(term, program.type, 0)))("abc") == program("abc")
