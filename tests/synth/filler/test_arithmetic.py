"""Durations, spans between dates, and mixed units. The last row of each is left to fill."""

import pytest

import synth

COLUMNS = {
    "hours past a day": "3725|1:02:05; 59|0:00:59; 45296|12:34:56; 100000|27:46:40",
    "minutes past an hour": "205|3:25; 721|12:01; 45|0:45; 7530|125:30",
    "hours and minutes": "135|2h 15m; 61|1h 1m; 600|10h 0m; 4000|66h 40m",
    "a clock in seconds": "3:25|205; 12:01|721; 0:45|45; 47:10|2830",
    "feet and inches": "5'11|71; 6'2|74; 4'9|57; 5'0|60",
    "a fraction": "3/4|0.75; 1/8|0.125; 5/2|2.5; 7/16|0.4375",
    "a line": "0|32.0; 100|212.0; 37|98.6; -40|-40.0",
    "a night shift": "09:00|17:30|8:30; 08:15|12:00|3:45; 13:10|14:15|1:05; 23:30|00:15|0:45",
    "an age": "1990-06-15|2020-03-01|29; 1985-01-10|2021-05-05|36; 2000-12-31|2010-12-30|9;"
    " 2001-03-01|2002-03-01|1",
    "days from a column": "2020-01-25|10|2020-02-04; 2021-06-01|45|2021-07-16;"
    " 2019-12-30|3|2020-01-02; 2022-02-27|2|2022-03-01",
    "any fixed term": "01/25/2020|03/10/2020; 06/01/2021|07/16/2021; 02/27/2022|04/13/2022",
    "a serial day": "2020-01-01|43831; 2021-06-15|44362; 1999-12-31|36525; 2024-02-29|45351",
    "a day of the year": "2020-045|14 Feb 2020; 2019-365|31 Dec 2019; 2021-100|10 Apr 2021",
    "three columns": "2019|3|7|Thursday; 2021|12|25|Saturday; 2004|8|3|Tuesday",
    "a weekday's name": "Mon|Monday; wed|Wednesday; THURS.|Thursday",
    "half a year": "2019-02-11|H1; 2021-11-30|H2; 2008-07-04|H2; 2015-06-24|H1",
    "decimal hours": "1.5|1:30; 2.25|2:15; 7.75|7:45; 26.1|26:06",
    "milliseconds": "1500|00:01.500; 61250|01:01.250; 754003|12:34.003; 99|00:00.099",
    "a percentage on": "100.00|20%|120.00; 59.90|10%|65.89; 12.50|8%|13.50; 80|5%|84.00",
    "relative change": "50|75|50%; 200|150|-25%; 80|88|10%; 40|100|150%",
    "a total": "12|7|30|49; 5|81|2|88; 40|4|17|61; 9|9|100|118",
    "the larger": "12|7|12; 5|81|81; 40|4|40; 9|100|100",
    "a weekend": "2024-03-09|off; 2024-03-11|work; 2024-03-17|off; 2024-03-22|work; 2024-04-06|off",
}


@pytest.mark.parametrize("name", COLUMNS)
def test_the_last_row_is_filled(name):
    *typed, (*inputs, wanted) = [row.split("|") for row in COLUMNS[name].split("; ")]
    result = synth.fill([*typed, [*inputs, ""]], -1, timeout=60)
    assert result.values[-1] == wanted
    exported = {}
    exec(result.program.to_python(), exported)
    assert exported["f"](*(inputs[column] for column in result.columns)) == wanted


def test_a_day_that_the_year_lacks_is_not_read():
    with pytest.raises(synth.Failure):
        synth.parse('readDate "yj"')("2019-366")
