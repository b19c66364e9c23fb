import doctest
import types

import pytest
import sqlglot
from hypothesis import given
from hypothesis import strategies as st
from sqlglot import exp

import synth
from synth.export.short import DIALECTS, Export
from synth.lang.show import show_value
from synth.lang.types import STRING


def export(rule, rows, columns=("Cell",)):
    program = synth.parse(f"({rule}) :: {'String -> ' * len(columns)}String")
    rows = [(row,) if isinstance(row, str) else row for row in rows]
    return Export(program.term, program.type, columns, [(rows[0], program(*rows[0]))], rows)


def imported(source):
    module = types.ModuleType("exported")
    exec(source, vars(module))
    assert doctest.testmod(module) == (0, 1)
    return module


def test_a_field_is_one_line_under_its_columns_name():
    source = export('\\s -> field "," (-2) s', ["1 Elm St, Troy, NY"], ["Postal address"])
    assert source.to_python("city") == (
        "def city(postal_address):\n"
        '    """\n'
        "    >>> assert city('1 Elm St, Troy, NY') == 'Troy'\n"
        '    """\n'
        "    return postal_address.split(',')[-2].strip()\n"
    )


@pytest.mark.parametrize(
    ("columns", "parameters"),
    [
        (["class", "re"], "class_, re_"),
        (["A b", "a-b"], "a_b, a_b2"),
        (["2024", "Größe (m²)"], "column_2024, größe_m2"),
        (["", "): import os #"], "column, import_os"),
    ],
)
def test_any_column_names_an_argument(columns, parameters):
    source = export('\\s t -> token "<digits>" 1 s ++ t', [("a1", "b")], columns).to_python()
    assert f"def f({parameters}):" in source
    assert imported(source).f("x22", "y") == "22y"


@pytest.mark.parametrize("name", ["", "2x", "class", "re", "f(): pass\ndef g"])
def test_a_function_needs_a_usable_name(name):
    with pytest.raises(synth.InputError, match="cannot be the name"):
        export("\\s -> upper s", ["a"]).to_python(name)


TEXTS = st.text("\\'\"`{}%$;->\n\r\t a0é\u2028", min_size=1)


@given(TEXTS, TEXTS, TEXTS)
def test_text_stays_text_in_python(constant, cell, column):
    rule = f"\\s -> {show_value(constant, STRING)} ++ upper s"
    assert imported(export(rule, [cell], [column]).to_python()).f("x") == constant + "X"


@given(TEXTS, TEXTS, st.sampled_from(DIALECTS))
def test_text_stays_text_in_sql(constant, column, dialect):
    exported = export(f"\\s -> {show_value(constant, STRING)} ++ s", ["x"], [column])
    if dialect == "spark" and "${" in column:
        with pytest.raises(synth.InputError, match="rename it"):
            exported.to_sql(dialect)
        return
    [tree] = sqlglot.parse(exported.to_sql(dialect), dialect)
    assert [each.name for each in tree.find_all(exp.Column)] == [column]
    assert "".join(each.name for each in tree.find_all(exp.Literal, bfs=False)) == constant


def test_a_form_far_down_the_table_is_kept():
    rows = [f"{day % 12 + 1}/{day % 28 + 1}/{1700 + day}" for day in range(300)] + ["2 May 2020"]
    source = export('\\s -> showDate "%Y-%m-%d" (readDate "mdy" s)', rows).to_python()
    assert "_general_" not in source
    assert imported(source).f("9 June 1999") == "1999-06-09"


def test_a_cell_of_another_form_is_named():
    source = export("\\s -> showNumber \"0.0\" (readNumber '.' 1 s)", ["5 kg"]).to_python()
    with pytest.raises(ValueError, match=r"unexpected form: '\(5 kg\)'"):
        imported(source).f("(5 kg)")


def test_without_a_short_form_python_falls_back_and_the_others_name_the_step():
    exported = export("\\s -> upper (concat (inits s))", ["ab"])
    assert imported(exported.to_python()).f("xyz") == "XXYXYZ"
    for refused in (exported.to_sql, exported.to_excel):
        with pytest.raises(synth.InputError, match="the step `inits`"):
            refused()


def test_a_refusal_names_the_row_that_causes_it():
    rows = [f"{year}-01-02" for year in range(1901, 2100)] + ["1850-01-02"]
    exported = export('\\s -> showDate "%B %Y" (readDate "ymd" s)', rows)
    with pytest.raises(synth.InputError, match=r"`readDate \"ymd\"`.*'1850-01-02'"):
        exported.to_excel()


def test_a_formula_refers_to_the_given_cells():
    exported = export('\\s t -> s ++ "{0}" ++ t', [("a", "b")], ["x", "y"])
    assert exported.to_excel() == '=A2&"{0}"&B2'
    assert exported.to_excel(["D7", "AB7"]) == '=D7&"{0}"&AB7'


def test_an_unknown_dialect_is_refused():
    with pytest.raises(synth.InputError, match="duckdb, postgres, spark"):
        export("\\s -> upper s", ["a"]).to_sql("oracle")
