import json
import re
from html.parser import HTMLParser
from io import StringIO

from rich.console import Console
from rich.live import Live

from agent.challenge import Result, Step
from agent.learner import Insight, Refutation, Trial
from agent.views.controls import Controls
from agent.views.live import LiveView
from agent.views.report import report
from agent.views.summary import as_json, print_table
from agent.views.tape import Tape

MARKUP = "<script>[/red]$x"
RESULTS = [
    Result("7.1", True, 3, marks=[False, True], rewards=[-1, 0, 1], skills_gained=("init x",)),
    Result(MARKUP, False, 1, rewards=[0], program=MARKUP, skills_used=("init x", MARKUP)),
    Result("mini0", None, 1, marks=[False, False, True, False], rewards=[1]),
]


def test_the_tape_keeps_its_rows_aligned():
    tape = Tape()
    for step in [Step("x", "x", 0), Step("a", " ", 0), Step("\n", "\x1b", -1), Step("語", "é", 1)]:
        tape.add(step)
    assert tape.rows(12) == ("teacher  a¤¤", "agent     ¤é", "reward    -+")


def test_the_live_view_shows_the_rows_the_progress_and_the_program():
    console = Console(file=StringIO(), width=80)
    view = LiveView(Live(console=console), 3, lambda: Insight(MARKUP), Controls(lambda _: ""))
    result = Result("7.2", steps=1, instances=1)
    view.watch(Step("s", "t", -1), result)
    console.print(view.frame(result))
    for part in ("Task 7.2 (1 of 3)", "teacher  s", "agent    t", "reward   -", MARKUP, "0 of 5"):
        assert part in console.file.getvalue()


def test_the_report_keeps_text_as_text_and_needs_no_other_file():
    tags, texts, parser = [], [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    parser.handle_data = texts.append
    parser.feed(report(RESULTS, MARKUP))
    assert not [
        tag for tag, attributes in tags if tag == "script" or {"src", "href"} & {*attributes}
    ]
    assert texts.count(MARKUP) == 5  # setting, band, task, program, skill
    assert " from task 7.1" in texts
    assert dict(tags)["polyline"]["points"].startswith(
        "0.0,110.0 200.0,220.0 400.0,220.0 600.0,110.0"
    )


def test_the_report_shows_mistakes_hypotheses_and_lineage():
    result = Result(
        "flip",
        steps=9,
        marks=[True, False, True],
        judged_at=[2, 6, 9],
        characters=[*"a?y<b?n;c"],
        replies=[*" a   x  c"],
        rewards=[0, 1, 0, 0, 0, -1, 0, 0, 1],
        skills_gained=("one = id", "two = one . one"),
        built_from={"two = one . one": ("one = id",)},
        trials=(Trial(1, "tail", "flip", Refutation("<b?", "b?", "?b<")), Trial(2, "reverse")),
    )
    page = report([result], "")
    assert page.count("<pre>") == 1
    assert "step 6\nteacher  y&lt;b?n;c\nagent       x  c\nreward      -  +" in page
    text = re.sub("</?code>", "", page)
    assert "tail for questions with flip<p>Refuted by &lt;b?: it gives b?, not ?b&lt;." in text
    assert "reverse<p>Not refuted." in text
    assert "<td>one = id</td><td>flip</td><td></td><td>two</td>" in text
    assert "<td>two = one . one</td><td>flip</td><td>one</td><td></td>" in text


def test_keys_pause_step_and_change_the_pace():
    pressed = iter(" .n-+ ")
    controls, seen = Controls(lambda _: next(pressed)), []
    assert not controls.shows_each_step(judged=False)
    controls.hold(lambda: seen.append(str(controls)))  # pause, then one step
    assert controls.shows_each_step(judged=False)
    controls.hold(lambda: None)  # on to the next answer
    assert not controls.shows_each_step(judged=False)
    assert controls.shows_each_step(judged=True)
    controls.hold(lambda: seen.append(str(controls)))
    assert seen == ["paused", "paused", "paused", "80 steps a second"]


def test_the_table_is_plain_in_a_pipe_and_literal_on_a_terminal(capsys, monkeypatch):
    print_table(RESULTS)
    plain = capsys.readouterr().out
    assert plain.isascii()
    assert "\x1b" not in plain
    assert "50% right" in plain
    assert "1 of 2 passed, 5 steps, 4 wrong answers" in plain
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("COLUMNS", "120")
    print_table(RESULTS)
    assert capsys.readouterr().out.count(MARKUP) == 2


def test_json_fails_the_run_only_for_a_failed_task():
    assert json.loads(json.dumps(as_json(RESULTS)))["passed"] is False
    assert as_json(RESULTS[::2])["passed"] is True
