import datetime as dt

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.inputs.problems import InputError
from engine.readers.series.questions import Question
from engine.reporting.tidy import overview
from tests.series_files import read_series

TIMES = pd.date_range("2024-01-13", periods=48, freq="h")
SLIPS = ["", ",", "\n", ";", '"', "9", "99999", "-", ":", " ", "x", "1e400", "\n,,,\n", "/"]
HOUR = pd.Timedelta("1h")
USE = [round(1000.5 + 37 * (n * 7 % 11) + n % 3 / 4, 2) for n in range(48)]


def lines(header, row, times=TIMES):
    return "\n".join([header, *(row(t, v) for t, v in zip(times, USE, strict=False))]) + "\n"


def days(header, start):
    rows = (f"{start(TIMES[at])},{','.join(map(str, USE[at : at + 24]))}" for at in (0, 24))
    return "\n".join([header, *rows])


def hours(name, first=1):
    return ",".join(name.format(hour) for hour in range(first, first + 24))


def french(value):
    return f"{value:,.2f}".replace(",", " ").replace(".", ",")


LAYOUTS = {
    "plain": lines("time,kwh", lambda t, v: f"{t},{v}"),
    "newest first": lines("time,kwh", lambda t, v: f"{t},{USE[TIMES.get_loc(t)]}", TIMES[::-1]),
    "title, blank rows and a total": "Meter report\nFrom,2024-01-13\nAccount,12345\n\n"
    + lines(",Time,Use (kWh)\n", lambda t, v: f",{t},{v}\n,,")
    + f",Total,{sum(USE)}\n",
    "unit in the title": "Hourly use (kWh)\n" + lines("Time,Main", lambda t, v: f"{t},{v}"),
    "row of units": lines("Time,Main\n,kWh", lambda t, v: f"{t},{v}"),
    "names over units": lines(",Main\nTime,kWh", lambda t, v: f"{t},{v}"),
    "logger's three header rows": lines(
        "TOA5,Station,CR1000,1234\nTIMESTAMP,RECORD,Main\nTS,RN,kWh\n,,Tot",
        lambda t, v: f"{t},{t.hour},{v}",
    ),
    "unit in the cells": lines("Time,Main", lambda t, v: f"{t},{v} kWh"),
    "watt-hours": lines("Time,Main [Wh]", lambda t, v: f"{t},{v * 1000}"),
    "power": lines("Time,Demand kW", lambda t, v: f"{t},{v}"),
    "french": lines(
        "Date et heure;Consommation (kWh)", lambda t, v: f"{t:%d/%m/%Y %H h %M};{french(v)}"
    ),
    "thousands": lines("Time,kWh", lambda t, v: f'{t:%m/%d/%y %I:%M %p},"{v:,.2f}"'),
    "month in words": lines("Time\tkWh", lambda t, v: f"{t:%a %d-%b-%Y %H:%M:%S} EST\t{v}"),
    "time first": lines("Time,kWh", lambda t, v: f"{t:%H:%M %d.%m.%Y},{v}"),
    "digits": lines("Timestamp,kWh", lambda t, v: f"{t:%Y%m%d%H%M},{v}"),
    "spreadsheet days": lines(
        "Date,kWh", lambda t, v: f"{(t - pd.Timestamp('1899-12-30')) / (24 * HOUR):.5f},{v}"
    ),
    "split": lines("Date,Time,kWh", lambda t, v: f"{t:%Y/%m/%d},{t:%I:%M %p},{v}"),
    "date once a day": lines(
        "Date,Time,kWh", lambda t, v: f"{t.date() if not t.hour else ''},{t:%H:%M},{v}"
    ),
    "parts": lines("Year,Month,Day,Hour,kWh", lambda t, v: f"{t:%Y,%m,%d,%H},{v}"),
    "hour ending": lines("Date,Hour Ending,kWh", lambda t, v: f"{t.date()},{t.hour + 1},{v}"),
    "hours 1 to 24": lines("Date,Hour,kWh", lambda t, v: f"{t:%Y%m%d},{t.hour + 1},{v}"),
    "hhmm": lines("Date,Time,kWh", lambda t, v: f"{t.date()},{(t.hour + 1) * 100},{v}"),
    "24:00": lines("Date,Time,kWh", lambda t, v: f"{t.date()},{t.hour + 1:02}:00,{v}"),
    "interval end": lines("interval_end,day,kwh", lambda t, v: f"{t + HOUR},{t.date()},{v}"),
    "end time": lines("Date,End Time,kWh", lambda t, v: f"{t.date()},{t:%H}:59,{v}"),
    "ends at midnight": lines("Date,End Time,kWh", lambda t, v: f"{t.date()},{t + HOUR:%H:%M},{v}"),
    "start and end": lines("End,Start,kW", lambda t, v: f"{t + HOUR},{t},{v}"),
    "a range": lines("Period,kWh", lambda t, v: f"{t} to {t + HOUR},{v}"),
    "unit column": lines(
        "TYPE,DATE,START TIME,END TIME,USAGE,UNITS",
        lambda t, v: f"Electric usage,{t:%m/%d/%Y},{t.hour}:00,{t.hour}:59,{v},kWh",
    ),
    "long": lines("time,channel,value,unit", lambda t, v: f"{t},main,{v},kWh"),
    "repeated header": lines("Time,kWh", lambda t, v: f"{t},{v}" + "\nTime,kWh" * (t.hour == 9)),
    "days by start": days(f"Date,Unit,{hours('{}:00', 0)}", lambda t: f"{t.date()},kWh"),
    "days by end": days(f"Date,Unit,{hours('[{:02}:00]')}", lambda t: f"{t:%b %d %Y} 12:00AM,kWh"),
    "days, last hour first": "\n".join(
        ",".join(line.split(",")[::-1])
        for line in days(f"Date,Unit,{hours('{}:00', 0)}", lambda t: f"{t.date()},kWh").split("\n")
    ),
    "days by number": days(f"MPAN,Day,{hours('kWh_{}')}", lambda t: f"123,{t:%d/%m/%Y}"),
    "days by hour ending": "kWh\n" + days(f"Date,{hours('HE{}')}", lambda t: t.date()),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_readings(read, layout):
    readings = read(LAYOUTS[layout])
    (channel,) = readings
    assert (channel.unit, channel.step) == ("kWh", HOUR)
    assert list(channel.times) == list(TIMES)
    assert channel.values.tolist() == pytest.approx(USE)
    assert not any("not a" in note for note in readings.notes)


TWO = {
    "wide": lines("time,Main,Fan\n,kWh,kW", lambda t, v: f"{t},{v},{v / 2}"),
    "merged heading": lines(",Main,Fan\nTime,kWh,kWh", lambda t, v: f"{t},{v},{v / 2}"),
    "long": lines("Point,Time,Value,Units", lambda t, v: f"Main,{t},{v},kWh\nFan,{t},{v / 2},kW"),
    "any label": lines("Time,Feed,kWh,Flag", lambda t, v: f"{t},Main,{v},A\n{t},Fan,{v / 2},E"),
    "side by side": lines("Time,Main,Time,Fan\n,kWh,,kWh", lambda t, v: f"{t},{v},{t},{v / 2}"),
    "stacked points": lines("Point Name:,Main\nUnits:,kWh", lambda t, v: f"{t},{v}, -N-")
    + lines("*****\nPoint Name:,Fan\nUnits:,kWh", lambda t, v: f"{t},{v / 2}, -N-"),
    "stacked headers": lines("Time,Main (kWh)", lambda t, v: f"{t},{v}")
    + lines("\nTime,Fan (kWh)", lambda t, v: f"{t},{v / 2}"),
    "stacked titles": lines("Main\nTime,kWh", lambda t, v: f"{t},{v}")
    + lines("\nFan\nTime,kWh", lambda t, v: f"{t},{v / 2}"),
    "legend": 'Point_1:,Main (kWh),"",5 minutes\nPoint_2:,Fan (kWh),"",5 minutes\n'
    + lines("<>Date,Time,Point_1,Point_2", lambda t, v: f"{t:%m/%d/%Y,%H:%M:%S},{v},{v / 2}"),
}


@pytest.mark.parametrize("layout", TWO)
def test_channels_keep_their_names(read, layout):
    readings = read(TWO[layout])
    assert [channel.unit for channel in readings] == ["kWh", "kWh"]
    frame = readings.frame(["Main", "Fan"])
    assert list(frame.index) == list(TIMES)
    np.testing.assert_allclose(frame, np.outer(USE, [1, 0.5]))


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return read_series([path])


def test_sheets_carry_on_or_are_meters(tmp_path):
    head = [["Date", "Time", "kWh"]]
    rows = [[t.date(), t.time(), v] for t, v in zip(TIMES, USE, strict=True)]
    path = tmp_path / "book.xlsx"
    (one,) = workbook(path, About=[["Read me"]], First=head + rows[:24], Second=head + rows[24:])
    assert one.values.to_dict() == dict(zip(TIMES, USE, strict=True))
    assert workbook(path, East=head + rows, West=head + rows).names == ["East kWh", "West kWh"]


def test_a_workbook_with_times_across_and_an_error(tmp_path):
    head = ["Date", *(dt.time(hour % 24) for hour in range(1, 25))]
    rows = [["kWh"], head, [TIMES[0], *USE[:24]], [TIMES[24], "#DIV/0!", *USE[25:]]]
    readings = workbook(tmp_path / "days.xlsx", Use=rows)
    assert readings.channels[0].values.to_dict() == {
        t: v for t, v in zip(TIMES, USE, strict=True) if t != TIMES[24]
    }
    assert "sheet Use, row 4, column B: “#DIV/0!”" in readings.notes[0]


def test_a_header_that_sounds_like_a_label_or_a_time_may_hold_readings(read):
    text = lines("time,meter,Run time,Site ID", lambda t, v: f"{t},{v},{30_000 + t.hour},7")
    assert read(text).names == ["meter", "Run time"]


def test_points_logged_at_their_own_times_stay_apart(read):
    text = lines("Time,Item,Value", lambda t, v: f"{t},Main,{v}\n{t + HOUR / 60},Fan,1")
    assert read(text)["Main"].values.tolist() == USE


def test_numbered_meters_are_not_hours(read):
    assert len(read(days(f"Date,{hours('Meter {}')}", lambda t: t.date())).names) == 24


def test_bad_cells_are_named_and_never_zero(read):
    readings = read("""
        time,kwh,fan
        2024-01-01 00:00,5,ON
        2024-01-01 01:00,oops,OFF
        2024-02-31 02:00,6,ON
        2024-01-01 03:00,-9999,No Data
        2024-01-01 04:00,4,5,ON
        2024-01-01 05:00,inf,ON
        2024-01-01 06:00,-2,ON
    """)
    assert readings["kwh"].values.tolist() == [5, -2]
    assert readings["fan"].values.tolist() == [1, 0, 1, 1]
    for place in ("3, column B", "4, column A", "5, column B", "6, column D", "7, column B"):
        assert any(f"a.csv, row {place}" in note for note in readings.notes)


def test_day_and_month_are_asked_about(read):
    text = "date,kwh\n03/04/2024,5\n04/04/2024,7\n05/04/2024,6"
    with pytest.raises(Question, match=r"row 2, column A.*3 April 2024 or 4 March.*--day-first"):
        read(text)
    assert read(text, dates="day first")["kwh"].times[1] == pd.Timestamp("2024-04-04")
    assert read(text, dates="month first")["kwh"].times[0] == pd.Timestamp("2024-03-04")
    with pytest.raises(InputError, match="all one way"):
        read("date,kwh\n13/04/2024,5\n04/14/2024,7")


def test_hours_that_run_through_midnight_tell_the_order(read):
    times = pd.date_range("2024-04-03", periods=48, freq="h")
    for form in ("%d/%m/%Y %H:%M", "%m/%d/%Y %H:%M"):
        text = lines("time,kwh", lambda t, v, form=form: f"{t:{form}},{v}", times)
        assert list(read(text)["kwh"].times) == list(times)


def test_a_mark_that_could_be_either_is_asked_about(read):
    text = "time;kwh\n2024-01-01;1,250\n2024-01-02;1,100\n"
    with pytest.raises(Question, match=r"1250 or 1.25.*--decimal"):
        read(text)
    assert read(text, decimal=",")["kwh"].values.tolist() == [1.25, 1.1]
    assert read(text + "2024-01-03;0,9")["kwh"].values.tolist() == [1.25, 1.1, 0.9]


@settings(max_examples=250)
@given(
    st.sampled_from([*LAYOUTS.values(), *TWO.values()]),
    st.lists(st.tuples(st.floats(0, 1), st.integers(0, 400), st.sampled_from(SLIPS)), max_size=4),
    st.sampled_from(["", "America/Toronto"]),
)
def test_a_damaged_file_is_read_or_refused_in_words(tmp_path_factory, text, slips, zone):
    for where, length, slip in slips:
        at = int(where**2 * len(text))
        text = text[:at] + slip + text[at + length**3 // 8_000 :]
    (path := tmp_path_factory.getbasetemp() / "damaged.csv").write_text(text, encoding="utf-8")
    try:
        readings = read_series([path], zone)
    except InputError:
        return
    for channel in readings:
        assert np.isfinite(channel.values).all()
        assert (channel.starts < channel.ends).all()
        assert (channel.ends[:-1] <= channel.starts[1:]).all()
    assert overview(readings)


def test_months_and_bills_keep_their_own_lengths(read):
    months = read("Month,kWh\nJan 2024,3100\nFeb 2024,2900\nMar 2024,3100")["kwh"]
    assert ((months.ends - months.starts) // 86_400).tolist() == [31, 29, 31]
    for ends in (("2024-01-31", "2024-02-29"), ("2024-02-01", "2024-03-01")):
        bills = read("start,end,kwh\n2024-01-01,{},5\n2024-02-01,{},4".format(*ends))["kwh"]
        assert ((bills.ends - bills.starts) // 86_400).tolist() == [31, 29]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("house,volume\nA,500\nB,400", "holds no readings"),
        ("time,kwh\n", "holds no readings"),
        (" \n", "is empty"),
        ("LOCATION,Toronto,ON\nDESIGN CONDITIONS,1\n", "typical year"),
        ('time,kwh\n2024-01-01,5\n2024-01-02,"4\n2024-01-03,4\n', "row 3: a quotation mark"),
        ("time,kwh\n2024-01-01,5,25\n2024-01-02,4,5\n", "longer than the header"),
        (lines("time,kwh", lambda t, v: f"{t},{v}\n{t},{v + 1}"), "different readings"),
    ],
)
def test_refusals_name_the_cause(read, text, reason):
    with pytest.raises(InputError, match=reason):
        read(text)


def test_too_many_readings_are_refused_before_they_are_parsed(read, monkeypatch):
    from engine.site.series.channel import MAX_READINGS

    monkeypatch.setattr(pd, "read_csv", None)
    row = "2024-01-01 00:00" + ",1" * 500 + "\n"
    with pytest.raises(InputError, match=f"{MAX_READINGS:,} readings"):
        read("time" + ",kwh" * 500 + "\n" + row * (MAX_READINGS // 490))
