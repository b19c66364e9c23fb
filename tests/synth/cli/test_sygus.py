import json

import pytest

from synth.cli import main

DOUBLED = '((S String (x "-" (str.++ S S))))'


@pytest.fixture
def run(capsys, tmp_path):
    def run(problem, *words):
        path = tmp_path / "p.sl"
        path.write_text(problem)
        return main([*words, str(path)]), capsys.readouterr().out

    return run


def problem(grammar, *outputs):
    constraints = "".join(f'(constraint (= (f "a") "{output}"))' for output in outputs)
    return f"(synth-fun f ((x String)) String {grammar}) {constraints} (check-synth)"


def test_each_version_gets_its_own_response(run):
    one, two = problem(DOUBLED, "a-"), problem(f"((S String)) {DOUBLED}", "a-")
    definition = '(define-fun f ((x String)) String (str.++ x "-"))'
    assert run(one, "solve") == (0, f"{definition}\n")
    assert run(two, "solve") == (0, f"(\n{definition}\n)\n")
    assert json.loads(run(two, "solve", "--json")[1])["answers"][0]["program"] == definition
    assert run(two, "check", run(two, "solve")[1]) == (0, "passed\n")
    assert run(one, "check", '"a-"') == (1, "the program is not in the grammar\nfailed\n")
    assert run(one, "solve", "--library", "lists")[0] == 2


@pytest.mark.parametrize(
    ("grammar", "outputs", "response"),
    [
        (f"((S String)) {DOUBLED}", "ab", "infeasible\n"),
        ('((S String)) ((S String (x "-")))', "b", "infeasible\n"),
        (f"((S String)) {DOUBLED}", "b", "fail\n"),
        (DOUBLED, "ab", ""),
    ],
)
def test_infeasible_is_said_only_when_it_is_certain(run, grammar, outputs, response):
    assert run(problem(grammar, *outputs), "solve", "--timeout", "0.1") == (1, response)


def test_check_names_the_logic(run):
    linear = "(set-logic LIA) (synth-fun f ((x Int)) Int) (constraint (= (f 2) 4))"
    assert run(linear, "check", "(* 2 x)") == (0, "passed\n")
    assert run(linear, "check", "(* x x)") == (1, "the program is not in the logic LIA\nfailed\n")
    assert run(linear, "check", "fail")[0] == 2
