from datetime import date, datetime, timedelta
from decimal import Decimal
from zoneinfo import ZoneInfo

import narwhals as nw
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import synth

NAMES = {"name": ["Al Ek", "Bob Lind", "Cy Ng", None], "last": ["Ek", "Lind", None, None]}
PARIS = ZoneInfo("Europe/Paris")
frames = pytest.mark.parametrize(
    "make", [pd.DataFrame, pl.DataFrame, pa.table], ids=["pandas", "polars", "pyarrow"]
)


@pytest.fixture(scope="module")
def rule():
    return synth.fill(pl.DataFrame(NAMES), "last").rule


def column(frame, name):
    return nw.from_native(frame)[name].to_arrow().to_pylist()


@frames
def test_the_same_kind_of_frame_comes_back(make):
    frame = make({**NAMES, "id": [4, 3, 2, 1]})
    result = synth.fill(frame, "last")
    assert type(result.rows) is type(frame)
    assert nw.from_native(result.rows).schema == nw.from_native(frame).schema
    assert column(result.rows, "last") == ["Ek", "Lind", "Ng", None]
    assert column(frame, "last") == NAMES["last"]
    assert (result.filled, result.failed, result.columns) == ([2], [3], ["name"])


@frames
def test_a_rule_adds_its_column(make, rule):
    result = rule.apply(make({"id": [1, 2], "Name ": ["Di Worth", None]}))
    assert nw.from_native(result.rows).columns == ["id", "Name ", "last"]
    assert (column(result.rows, "last"), result.failed) == (["Worth", None], [1])
    assert result.rule.references == ["B2"]


KINDS = {
    "integer": (["a:12", "bc:7", "d:300"], [12, 7, 300]),
    "float": (["$1.50", "$22.25", "$3.10"], [1.5, 22.25, 3.1]),
    "decimal": (["$1.50", "$22.25", "$3.10"], [*map(Decimal, ["1.50", "22.25", "3.10"])]),
    "date": (
        ["3 May 2020", "14 Jun 2021", "9 Jan 1999"],
        [date(2020, 5, 3), date(2021, 6, 14), date(1999, 1, 9)],
    ),
    "midnight": (
        ["3 May 2020", "14 Jun 2021", "9 Jan 1999"],
        [datetime(2020, 5, 3), datetime(2021, 6, 14), datetime(1999, 1, 9)],
    ),
    "zoned": (
        ["3 May 2020 10:30", "14 Jun 2021 21:45", "9 Jan 1999 09:05"],
        [
            datetime(*fields, tzinfo=PARIS)
            for fields in [(2020, 5, 3, 10, 30), (2021, 6, 14, 21, 45), (1999, 1, 9, 9, 5)]
        ],
    ),
    "duration": (["30 h", "127 h", "52 h"], [timedelta(hours=n) for n in (30, 127, 52)]),
    "boolean": (["a True", "bc False", "d True"], [True, False, True]),
}


@pytest.mark.parametrize("kind", KINDS)
def test_filled_values_have_the_type_of_the_typed_ones(kind):
    given, wanted = KINDS[kind]
    typed = [*wanted[:2], None]
    result = synth.fill([{"a": a, "b": b} for a, b in zip(given, typed, strict=True)], "b")
    assert repr(result.rows[2]["b"]) == repr(wanted[2])
    rule = synth.Rule.loads(result.rule.dumps())
    for make in (pd.DataFrame, pl.DataFrame, pa.table):
        frame = make({"a": given, "b": typed})
        applied = rule.apply(frame)
        assert (column(applied.rows, "b"), applied.odd) == (wanted, [])
        assert nw.from_native(applied.rows).schema == nw.from_native(frame).schema
        assert column(rule.apply(make({"a": given})).rows, "b") == wanted


@pytest.mark.parametrize("null", [None, np.nan, pd.NA, pd.NaT, np.float32("nan"), Decimal("nan")])
def test_nulls_of_every_kind_are_empty(rule, null):
    result = rule.apply([{"name": "Di Worth", "last": null}, {"name": null}])
    assert (result.values[0], result.failed) == ("Worth", [1])


@pytest.mark.parametrize("dtype", [object, "string", "string[pyarrow]", "category"])
def test_pandas_keeps_its_index_and_dtypes(rule, dtype):
    frame = pd.DataFrame(NAMES, index=[7, 3, 7, 1], dtype=dtype)
    rows = rule.apply(frame).rows
    assert (rows.index.tolist(), rows["last"].iloc[2]) == ([7, 3, 7, 1], "Ng")
    assert [each.name for each in rows.dtypes] == [each.name for each in frame.dtypes]


def test_a_named_index_is_read_but_not_filled(rule):
    frame = pd.DataFrame(NAMES).set_index("name")
    assert synth.fill(frame, -1).rows["last"].iloc[2] == "Ng"
    with pytest.raises(synth.InputError, match="is the index"):
        rule.apply(pd.DataFrame(NAMES).set_index("last"))


def test_a_row_of_totals_is_known_by_its_index():
    frame = pd.DataFrame({"qty": [2, 3, 4, 5], "price": [3, 5, 11, 9], "sum": [6, 15, 44, None]})
    frame.loc["Total"] = [14, 28, None]
    result = synth.fill(frame, "sum")
    assert (result.values[3:], list(result.skipped)) == ([45, None], [4])


def test_a_column_widens_to_hold_what_is_filled():
    frame = pd.DataFrame({"a": KINDS["integer"][0], "b": pd.array([12, 7, None], "Int8")})
    filled = synth.fill(frame, "b").rows["b"]
    assert (filled.tolist(), filled.dtype) == ([12, 7, 300], "Int64")


@frames
def test_a_short_float_is_read_as_it_is_shown(make):
    rule = synth.Rule(synth.parse(r'\s -> s ++ " kg"'), ["a"], "b", {("1.5",): "1.5 kg"})
    assert rule.apply(make({"a": np.array([1.1, np.nan], "float32")})).values == ["1.1 kg", None]


def test_dask_is_filled_lazily_a_partition_at_a_time():
    import dask.dataframe as dd

    seen = []

    def partition(number):
        seen.append(number)
        return pd.DataFrame(NAMES if number == 1 else {**NAMES, "last": None}, dtype="string")

    frame = dd.from_map(partition, range(3), meta=pd.DataFrame(NAMES, dtype="string")[:0])
    result = synth.fill(frame, "last")
    seen.clear()
    again = result.rule.apply(frame[["name"]])
    assert (isinstance(result.rows, dd.DataFrame), again.rows.npartitions, seen) == (True, 3, [])
    for each in (result, again):
        assert column(each.rows.compute(), "last") == ["Ek", "Lind", "Ng", None] * 3
    assert (result.filled, result.failed) == ([0, 1, 2, 6, 8, 9, 10], [3, 7, 11])


def test_what_is_no_table_is_refused(rule):
    for table, message in [
        (pl.DataFrame(NAMES).lazy(), "collect it"),
        (pd.Series(["a"]), "pass a DataFrame"),
        (pd.DataFrame([["a", "b"]], columns=["name", "name"]), "the same name"),
        ("staff.csv", "not a str"),
    ]:
        with pytest.raises(synth.InputError, match=message):
            rule.apply(table)


def test_a_notebook_shows_cells_as_text(rule):
    result = rule.apply([{"name": "Al <b>Ek</b>"}, {"name": "a $5$"}, {"name": None}])
    html = result._repr_html_()
    assert "<b>&lt;b&gt;Ek&lt;/b&gt;</b>" in html
    assert "$5$" not in html
    assert "the rule fails" in html
    assert "Bob Lind" in rule._repr_html_()
    assert "String -&gt; String" in result.program._repr_html_()
