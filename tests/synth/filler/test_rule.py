import csv
import re
import tomllib
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import synth
from synth.cli import main
from synth.filler.rule import rules_in
from synth.filler.rule_file import write_rules

STORED = Path(__file__).parents[2] / "stored" / "rule-format-1"
LAST = """format = "magicsynth rule"
version = 1

[[rule]]
column = "last"
from = ["name"]
program = '\\s -> token "<word>" (-1) s'
examples = [["Al Ek", "Ek"], ["Bob Lind", "Lind"], ["Cy Ng", "Ng"]]
"""


def test_a_saved_rule_fills_another_table_and_lists_what_to_check(tmp_path):
    rows = [["name", "last"], ["Al Ek", "Ek"], ["Bob Lind", "Lind"], ["Cy Ng", "Ng"], ["Di Wu"]]
    learned = synth.fill(rows, "last").rule
    learned.save(tmp_path / "last.rule")
    rule = synth.Rule.load(tmp_path / "last.rule")
    assert {rule} == {learned}
    other = [["Ed Ray"], [""], ["Fay (42)"], ["Gil Oz", "Gil"], ["Hal Yu", "Yu"]]
    result = rule.apply([["name", "last"], *other])
    assert result.values == ["Ray", None, "(42)", "Gil", "Yu"]
    assert (result.filled, result.failed, result.odd) == ([0, 2], [1], [3])
    assert list(result.doubtful) == [2]


@pytest.mark.parametrize(
    ("name", "is_doubted"),
    [("Madonna", True), ("Ed 4711", True), ("7 Ed Ray", True), ("Zoë Maximilienne", False)],
)
def test_a_row_of_another_kind_is_doubted(name, is_doubted):
    assert bool(synth.Rule.loads(LAST).apply([{"name": name}]).doubtful) == is_doubted


def test_the_file_holds_an_untyped_row_only_for_a_new_layout():
    rows = [{"name": name} for name in ["Di Worth", "Edwin Ray", "J. K. Lo", "A. B. Cole"]]
    saved = tomllib.loads(synth.Rule.loads(LAST).apply(rows).rule.dumps())
    assert saved["rule"][0]["samples"] == [["J. K. Lo"]]


def test_format_1_opens_whole_and_fills_as_it_did(tmp_path):
    text = (STORED / "orders.rule").read_text("utf-8")
    assert tomllib.loads(write_rules(rules_in(text, ""))) == tomllib.loads(text)
    with (STORED / "filled.csv").open(encoding="utf-8") as file:
        rows = list(csv.reader(file))
    with (tmp_path / "in.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows(row[:4] for row in rows)
    options = ["--rule", STORED / "orders.rule", "-o", tmp_path / "out.csv"]
    assert main(["fill", *map(str, [tmp_path / "in.csv", *options])]) == 0
    assert (tmp_path / "out.csv").read_text("utf-8") == (STORED / "filled.csv").read_text("utf-8")
    assert synth.Rule.load(STORED / "orders.rule", "Due").kind == "date"
    with pytest.raises(synth.InputError, match="name one of these columns"):
        synth.Rule.load(STORED / "orders.rule")


@given(st.text(), st.text(), st.text(min_size=1))
def test_any_text_survives_saving(name, cell, constant):
    escaped = "".join(f"\\{ord(each)}\\&" for each in constant)
    program = synth.parse(f'\\s -> s ++ "{escaped}"')
    rule = synth.Rule(program, [name], name + "!", {(cell,): cell + constant})
    assert synth.Rule.loads(rule.dumps()) == rule


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("version = 1", "version = 2", "has version 2, and this release reads 1"),
        ("magicsynth rule", "other", "is not a rule file"),
        ("[[rule]]", "[[rule]", "line 4"),
        ("(-1)", "1", "gives 'Al' where an example has 'Ek'"),
        ("token", "__import__", "__import__"),
        ('["name"]', '["name", "more"]', "String"),
        ('["name"]', "[]", "from must name"),
        ('"Ng"]', '"Ng", "x"]', "must have 2 cells"),
        ("column =", 'type = "datetime ../x"\ncolumn =', "there is no type"),
        ("column =", 'references = ["A1&B1"]\ncolumn =', "references must name a cell"),
        ("column =", "colunm = 1\ncolumn =", "did you mean 'column'"),
    ],
)
def test_a_damaged_file_is_refused_with_the_cause(old, new, message):
    with pytest.raises(synth.InputError, match=message):
        synth.Rule.loads(LAST.replace(old, new))


values = st.sampled_from(
    ["1", "-1", "true", "1.5", "nan", "2024-01-01", '""', '"id"', '"A2"', "[]", "[1]", "[[]]", "{}",
     '[""]', '[["", ""]]', '["Name", "Name"]', "{a = {b = 1}}", '{"" = {}}', '{token = {a = "b"}}',
     "'\\s -> concat (repeat s)'", "'\\s -> let go x = go x in go s'", '"float"', '"duration"'],
)  # fmt: skip


@given(st.data())
def test_no_damage_gives_anything_but_a_rule_or_a_message(data):
    lines = (STORED / "orders.rule").read_text("utf-8").splitlines()
    for _ in range(data.draw(st.integers(1, 2))):
        at = data.draw(st.integers(0, len(lines) - 1))
        line, cut = lines[at], data.draw(st.integers(0, len(lines[at])))
        lines[at] = data.draw(
            values.map(f"{line.partition(' =')[0]} = ".__add__)
            | st.text(max_size=3).map(lambda new: line[:cut] + new + line[cut + 1 :])  # noqa: B023
            | st.sampled_from(["", *lines])
        )
    row = {"Name": "Di Wu", "Order": "SE-1", "Date": "3 May 2020", "Amount": "$5"}
    with suppress(synth.InputError):
        for rule in rules_in("\n".join(lines), ""):
            assert synth.Rule.loads(rule.dumps()).dumps() == rule.dumps()
            assert len(rule.apply([row]).values) == 1


def test_a_rule_that_calls_your_primitive_needs_it_again():
    @synth.primitive("String -> String")
    def shout(text):
        return text.upper() + "!"

    library = synth.Library.load("cells") | shout
    text = synth.Rule(synth.parse("shout", library), ["a"], "b", {("x",): "X!"}).dumps()
    with pytest.raises(synth.InputError, match="shout"):
        synth.Rule.loads(text)
    assert synth.Rule.loads(text, library=library).apply([{"a": "y"}]).values == ["Y!"]


def test_saving_replaces_only_a_rule(tmp_path):
    rule, path = synth.Rule.loads(LAST), tmp_path / "notes.txt"
    path.write_text("Dear Ann,\n")
    with pytest.raises(synth.InputError, match="is no rule file"):
        rule.save(path)
    path.write_text("# Mine\n" + LAST)
    rule.save(path)
    assert path.read_text() == rule.dumps()


def test_the_manual_shows_a_file_that_opens():
    manual = (Path(__file__).parents[3] / "docs" / "rules.md").read_text("utf-8")
    [text] = re.findall(r"```toml\n(.*?)```", manual, re.DOTALL)
    assert synth.Rule.loads(text).dumps() == text
