import pytest

import synth

STAMPS = ["2024-03-01T10:00:00Z", "2024-03-05T08:15:00Z", "2024-03-02T11:30:00+05:00"]


def filled(cells, typed):
    rows = [[*(cell if isinstance(cell, tuple) else [cell]), ""] for cell in cells]
    for row, output in zip(rows, typed, strict=False):
        row[-1] = output
    return synth.fill(rows, -1, timeout=60, effort=2_000_000)


@pytest.mark.parametrize(
    "outputs",
    [
        ["1709287200", "1709626500", "1709361000"],
        ["1709287200000", "1709626500000", "1709361000000"],
        ["2024-03-01 10:00 UTC", "2024-03-05 08:15 UTC", "2024-03-02 06:30 UTC"],
        ["20240301T100000Z", "20240305T081500Z", "20240302T063000Z"],
        ["2024-03-01 11:00 +01:00", "2024-03-05 09:15 +01:00", "2024-03-02 07:30 +01:00"],
    ],
)
def test_an_offset_counts_where_the_output_names_an_instant(outputs):
    assert filled(STAMPS, outputs[:2]).values == outputs


def test_an_offset_counts_though_no_typed_row_has_one():
    cells = ["2024-03-01 10:00:00", "2024-03-02 11:30:00 +0500", "2024-03-02 01:30:00 EST"]
    assert filled(cells, ["1709287200"]).values[1:] == ["1709361000"] * 2


def test_offsets_count_in_a_duration():
    cells = [(STAMPS[0], "2024-03-01T12:30:00Z"), (STAMPS[1], "2024-03-06T09:00:00Z")]
    cells.append((STAMPS[2], "2024-03-02T11:30:00-01:00"))
    assert filled(cells, ["150", "1485"]).values[2] == "360"


def test_a_time_without_a_zone_may_be_either_so_its_row_is_listed():
    result = filled(STAMPS, ["1 Mar 10:00", "5 Mar 08:15"])
    assert {result.values[2], result.doubtful[2]} == {"2 Mar 11:30", "2 Mar 06:30"}


@pytest.mark.parametrize(
    "outputs",
    [
        ["2024-01-15 07:00", "2024-07-04 14:30", "2024-03-20 05:10", "2024-11-20 18:45"],
        ["7:00 AM EST", "2:30 PM EDT", "5:10 AM EDT", "6:45 PM EST"],
    ],
)
def test_a_named_zone_has_summer_time(outputs):
    cells = ["2024-01-15T12:00Z", "2024-07-04T18:30Z", "2024-03-20T09:10Z", "2024-11-20T23:45Z"]
    assert filled(cells, outputs[:2]).values == outputs


def test_the_zone_may_stand_in_another_column():
    cells = [("2024-01-15 12:00", "Asia/Tokyo"), ("2024-07-04 18:30", "Europe/Paris")]
    cells.append(("2024-07-04 03:00", "America/Denver"))
    result = filled(cells, ["2024-01-15 21:00", "2024-07-04 20:30"])
    assert result.values[2] == "2024-07-03 21:00"


def test_the_century_comes_from_the_typed_rows_and_is_doubted_beyond_them():
    cells = ["25/03/90", "14/07/85", "13/02/48", "21/11/77", "30/01/04"]
    result = filled(cells, ["1990-03-25", "1985-07-14"])
    assert result.values[2:] == ["1948-02-13", "1977-11-21", "2004-01-30"]
    assert result.doubtful == {2: "2048-02-13", 4: "1904-01-30"}


def test_a_typed_row_settles_the_century():
    cells = ["25/03/25", "14/07/85", "13/02/48", "21/11/27"]
    result = filled(cells, ["25 March 1925", "14 July 1985"])
    assert (result.values[2:], result.doubtful) == (["13 February 1948", "21 November 1927"], {})


def test_a_century_that_no_output_shows_is_not_doubted():
    result = filled(["25/03/90", "14/07/85", "13/02/48"], ["Mar 90", "Jul 85"])
    assert (result.values[2], result.doubtful) == ("Feb 48", {})
