"""The command, and real files whose expected figures are worked out here by plain means."""

import csv
from xml.etree import ElementTree

import openpyxl
import pandas as pd
import pytest

from tests.series_files import read_series

METER = """Time,=Main (kW),Outdoor (°F)
2024-11-03 00:30,4,50
2024-11-03 01:00,6,59
2024-11-03 01:30,2,oops
2024-11-03 01:00,8,68
"""


@pytest.fixture
def meter(tmp_path):
    (path := tmp_path / "meter.csv").write_text(METER, encoding="cp1252")
    return path


def test_tidy_gives_kwh_and_celsius_with_offsets(run, meter):
    status, rows, errors = run("tidy", meter, "--timezone", "America/Toronto")
    assert status == 0
    assert list(rows[0]) == ["time", "channel", "value", "unit"]
    assert [tuple(row.values()) for row in rows[2:5]] == [
        ("2024-11-03T01:30:00-04:00", "'=Main (kW)", "1", "kWh"),
        ("2024-11-03T01:00:00-05:00", "'=Main (kW)", "4", "kWh"),
        ("2024-11-03T00:30:00-04:00", "Outdoor (°F)", "10", "°C"),
    ]
    assert "row 4, column C" in errors
    assert "kW read as kWh, every 30 min" in errors


@pytest.mark.parametrize("ending", ["csv", "xlsx"])
def test_tidying_tidy_output_changes_nothing(run, meter, tmp_path, ending):
    zone, output = ("--timezone", "America/Toronto"), tmp_path / f"tidy.{ending}"
    assert run("tidy", meter, *zone, "-o", output)[0] == 0
    assert run("tidy", output)[1] == run("tidy", meter, *zone)[1]
    if ending == "xlsx":
        assert openpyxl.load_workbook(output)["Readings"]["B2"].data_type == "s"


def test_options_correct_exclude_and_shift(run, tmp_path):
    (path := tmp_path / "a.csv").write_text("t,x\n03/04/24 01:00,32\n03/04/24 02:00,50\n")
    status, _, errors = run("tidy", path)
    assert (status, "--day-first" in errors) == (2, True)
    options = ("--day-first", "--unit", "X=F", "--interval-ending")
    _, rows, _ = run("tidy", path, *options, "--exclude", "2024-04-03/2024-04-03 01:00")
    assert rows == [{"time": "2024-04-03T01:00:00", "channel": "x", "value": "10", "unit": "°C"}]


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        (("--timezone", "Olympus Mons"), "not a time zone"),
        (("--unit", "Fan=kW"), "no channel “Fan”"),
        (("--exclude", "March"), "2024-03-01/2024-03-08"),
    ],
)
def test_a_wrong_option_is_refused(run, meter, options, reason):
    status, _, errors = run("tidy", meter, *options)
    assert (status, reason in errors) == (2, True)


def raw(path):
    return list(csv.reader(path.read_text("cp1252").splitlines()))


def test_a_utility_download_across_both_clock_changes(shared):
    path = shared / "user_files" / "utility_15min_dst_excerpt.csv"
    use = read_series([path], "America/Los_Angeles")["USAGE"]
    assert use.values.tolist() == [float(row[4]) for row in raw(path)[1:]]
    assert set(use.times.diff()[1:]) == {pd.Timedelta("15min")}


def test_days_in_rows(shared):
    path = shared / "user_files" / "utility_48col_sheffield.csv"
    (use,) = read_series([path], "Europe/London")
    assert use.values.tolist() == [float(cell) for row in raw(path)[1:] for cell in row[3:51]]
    assert str(use.times[0]) == "2019-08-05 00:00:00+01:00"
    path = shared / "user_files" / "utility_48col_banes.csv"
    totals = read_series([path]).frame(step="1D").loc["2019-11-13"].to_dict()
    assert totals == pytest.approx({row[2]: float(row[6]) for row in raw(path)[1:]}, abs=0.01)


def test_loggers_and_trends(shared):
    files = shared / "user_files"
    logger = read_series([files / "hobo_u12.csv"])
    assert [(c.unit, len(c.values)) for c in logger] == [("°C", 2998), ("%", 2998), ("lux", 2998)]
    logged = [float(row[2]) for row in raw(files / "hobo_u12.csv")[2:] if row[2]]
    assert logger["Temp"].values.tolist() == logged
    assert str(logger["Temp"].times[0]) == "2013-10-02 06:00:00+01:00"
    wide = read_series([files / "bas_siemens_wide.csv"])
    assert (len(wide.names), wide["EV.CUH2.V"].values.iloc[0]) == (162, 2.42)
    rows = raw(files / "bas_siemens_wide.csv")
    timed = [row for row in rows if len(row) > 160 and row[0][:1].isdigit()]
    for column, row in enumerate((row for row in rows if row and row[0].startswith("Point_")), 2):
        cells = pd.Series([one[column] for one in timed])
        numbers = pd.to_numeric(cells, errors="coerce").dropna().tolist()
        assert not numbers or wide[row[1]].values.tolist() == numbers
    path = files / "bas_siemens_stacked.csv"
    points, name = {}, ""
    for row in filter(None, raw(path)):
        name = row[1] if row[0] == "Point Name:" else name
        if row[0][:1].isdigit() and row[2].strip()[:1] in set("-0123456789"):
            points.setdefault(name, []).append(float(row[2]))
    stacked = read_series([path])
    assert all(name.startswith("BH") for name in stacked.names)
    assert {name: stacked[name].values.tolist() for name in points} == points


def test_green_button_days_start_at_local_midnight(shared):
    (use,) = read_series([shared / "user_files" / "green_button_nist_daily_one_year.xml"])
    assert (use.unit, len(use.values), set(use.times.hour)) == ("kWh", 444, {0})
    xml = ElementTree.parse(shared / "user_files" / "green_button_nist_daily_one_year.xml")
    watt_hours = [float(value.text) for value in xml.iterfind(".//{*}IntervalReading/{*}value")]
    assert (1000 * use.values).tolist() == pytest.approx(watt_hours)


@pytest.mark.parametrize(
    ("file", "column", "shift"),
    [
        ("meters/building6_retrofit_hourly", "kw", "0min"),
        ("meters/nmecr_commercial_daily", "kwh", "0min"),
        ("meters/bdg2_panther_hourly_2016_2017", "Panther_office_Patti", "0min"),
        ("meters/robod_room3_5min", "supply_air_flow", "0min"),
        ("faults/ornl_frp2_faults_15min", "total_kwh", "15min"),
    ],
)
def test_reference_tables(shared, file, column, shift):
    path = shared / f"{file}.csv.gz"
    expected = pd.read_csv(path, index_col=0, parse_dates=True)[column].dropna()
    found = read_series([path])[column]
    assert found.values.tolist() == expected.tolist()
    assert (found.times == expected.index - pd.Timedelta(shift)).all()
