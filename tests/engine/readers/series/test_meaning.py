"""A reading keeps its meaning: its unit, fuel, direction and clock. No energy counts twice."""

import itertools
import time
import zipfile

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import api
from engine.api.readings import SeriesOptions
from engine.api.readings import read as read_files
from engine.inputs.problems import InputError
from engine.readers.series.reading import read_source
from engine.site.series.channel import Source, Track, ticks
from engine.site.series.joining import join
from engine.site.series.roles import direction_of, distinct_meters, fuel_of, main_meters
from engine.site.series.stored import attach, readings_in
from tests.series_files import read_series

USE = [3.0, 1.0, 4.0, 1.5, 5.0, 9.0, 2.0, 6.0]
HOURS = ",".join(f"HE{hour}" for hour in range(1, 25))


def table(header, *columns, start="2024-07-15", step="h", form="%Y-%m-%d %H:%M"):
    times = pd.date_range(start, periods=len(columns[0]), freq=step).strftime(form)
    lines = (",".join(map(str, row)) for row in zip(times, *columns, strict=True))
    return "\n".join([header, *lines])


def totals(readings):
    return {c.name: (round(float(c.values.sum()), 6), c.unit) for c in readings}


def names(channels):
    return [channel.name for channel in channels]


# Units


@pytest.mark.parametrize(
    "text",
    [
        table("Time,Use(Real energy in kilowatt-hours)", USE),
        table("Time,Kilowatt-Hours Delivered", USE),
        table("Time,Mains (kWhs)", USE),
        "Site,A\nUOM,kWh\n" + table("Time,Consumption", USE),
        "Hourly use in kWh of a site with a 10 kW array\n" + table("Time,Usage", USE),
        table("Time,Type,Reading value", ["Import (kWh)"] * 8, USE),
        table("Time,Value,", [1000 * use for use in USE], ["Wh"] * 8),
        table("Time,Usage Unit,Usage", ["KWH"] * 8, USE),
    ],
)
def test_a_unit_is_found_wherever_the_file_states_it(read, text):
    assert list(totals(read(text)).values()) == [(31.5, "kWh")]


def test_a_stated_unit_goes_to_the_uses_and_not_to_what_stands_beside_them(read):
    text = "UOM,kWh\n" + table("Time,Delivered,Net,Usage cost,Demand,Temp", *[USE] * 5)
    assert [channel.unit for channel in read(text)] == ["kWh", "kWh", "", "", ""]
    assert read("Contract demand,500 kW\n" + table("Time,Usage", USE))["Usage"].unit == ""


def test_each_column_takes_the_units_beside_it(read):
    hourly, its_units = [8, "-", "-", "-"] * 3, ["kwh", "-", "-", "-"] * 3
    text = table("Start,A,Units,B,Units", hourly, its_units, [4] * 12, ["kW"] * 12, step="15min")
    readings = read(text)
    assert totals(readings) == {"A": (24, "kWh"), "B": (12, "kWh")}
    assert readings["A"].step == pd.Timedelta("1h")


def test_one_unit_answers_for_every_meter_that_lacks_one(tmp_path):
    (path := tmp_path / "a.csv").write_text(table("Time,Main,Temp", USE, USE, step="15min"))
    found = api.tidy(path, unit="kW").groupby(["channel", "unit"])["value"].sum()
    assert found.to_dict() == {("Main", "kWh"): 7.875, ("Temp", ""): 31.5}
    assert '--unit "Main=kW"' in read_series([path])["Main"].unit_wanted


@pytest.mark.parametrize("days", [3, 6])
def test_a_total_that_starts_afresh_each_day_is_a_register(read, days):
    counts = np.tile(np.arange(1, 25) * 10, days)
    found = read(table("Time,Total (kWh)", counts, start="2024-07-15 01:00"))["Total"]
    assert found.values.tolist() == [10] * (24 * days - 1)


def test_a_dial_is_taken_times_its_multiplier(read):
    dial = 500 + np.cumsum([0, *USE])
    for text in (
        table("Time,Meter reading (kWh),Multiplier", dial, [40] * 9),
        "Multiplier:,40\n" + table("Time,Meter reading (kWh)", dial),
    ):
        assert list(totals(read(text)).values()) == [(1260, "kWh")]
    billed = table("Time,Usage (kWh),Multiplier", USE, [40] * 8)
    assert list(totals(read(billed)).values()) == [(31.5, "kWh")]


def test_a_days_total_and_a_days_demand_are_not_the_use_of_an_interval(read):
    hours = read(table("Time,Hourly kWh,Daily total kWh", USE, [31.5] * 8))
    days = read(table("Date,kWh,Demand (kW),Mean demand (kW)", USE, USE, USE, step="D"))
    assert hours.names == ["Hourly kWh"]
    assert [channel.unit for channel in days] == ["kWh", "kW at an instant", "kWh"]
    assert read("Name,MJ\n" + table("Time,Usage", USE))["Usage"].unit == ""


# Fuels and directions


def test_negative_use_is_left_out_and_named_unless_it_can_flow_back(read):
    gas = read(table("Time,gas (kWh)", [5, -2, 7]))
    assert gas["gas"].values.tolist() == [5, 7]
    assert "row 3, column B" in gas.notes[0]
    assert read(table("Time,Net (kWh)", [5, -12, 7]))["Net"].values.tolist() == [5, -12, 7]
    assert read(table("Time,Net (kWh)", [5, -9000, 7]))["Net"].values.tolist() == [5, 7]
    told = read(table("Time,Main", [5, -2, 7]), units={"Main": "therms"})
    assert len(told["Main"].values) == 2


def test_a_fuel_comes_from_a_type_or_a_title_and_keeps_two_files_apart(read):
    gas = table("Time,TYPE,USAGE (kWh)", ["Natural gas usage"] * 8, USE)
    electric = "Name,Gas Bar Ltd\nResource,Electric\n" + table(
        "Time,USAGE (kWh)", USE, start="2024-08-15"
    )
    assert [fuel_of(channel) for channel in read(gas, electric)] == ["gas", "electricity"]


def test_a_reading_that_its_file_disowns_is_not_zero(read):
    text = table("Time,kWh,Reading quality", [4, 0, 5], ["Actual", "Missing", "Estimated"])
    assert read(text)["kWh"].values.tolist() == [4, 5]


def test_meters_that_restate_another_are_not_counted(read):
    use = np.array(USE * 12)
    sent = np.array([0, 0, 0, 1.0] * 24)
    header = "Time,Net (kWh),Delivered (kWh),Received (kWh),Demand (kW),Dial (kWh),Water (gal)"
    dial = 50_000 + np.cumsum(use) - use
    readings = read(table(header, use - sent, use, sent, 1.4 * use, dial, use))
    assert names(distinct_meters(readings)) == main_meters(readings) == ["Delivered (kWh)"]
    assert list(map(direction_of, readings))[:3] == ["net", "delivered", "exported"]
    gas = read(table("Time,Gas (ccf),Gas (therms),Kitchen gas (ccf)", USE, USE, USE))
    assert names(distinct_meters(gas)) == ["Gas (therms)", "Kitchen gas (ccf)"]
    twins = read(table("Time,East (kWh),West (kWh),Net (kWh)", USE, USE, [1, 7] * 4))
    assert len(distinct_meters(twins)) == 3


def test_hours_and_quarter_hours_of_one_meter_are_one_channel(read):
    quarters = np.repeat(USE, 4)[10:30] / 4
    files = (
        table("Time,kWh", USE),
        table("Time,kWh", quarters, start="2024-07-15 02:30", step="15min"),
    )
    for readings in (read(*files), read(*files[::-1])):
        assert totals(readings) == {"kWh": (31.5, "kWh")}
        assert readings.frame(step="1h")["kWh"].tolist() == USE


def test_files_of_the_same_period_that_differ_leave_the_reading_out(read):
    files = table("Time,kWh", [3, 1, 2]), table("Time,kWh", [3, 8, 2])
    assert (
        read(*files)["kWh"].values.tolist() == read(*files[::-1])["kWh"].values.tolist() == [3, 2]
    )


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 80), st.integers(8, 60)), min_size=2, max_size=3))
def test_the_order_of_files_and_a_file_twice_change_nothing(spans):
    stamps = ticks(pd.date_range("2024-03-08", periods=140, freq="h"))
    use = np.random.default_rng(0).random(140)
    cuts = [slice(first, first + count) for first, count in spans]
    sources = [
        Source(f"{n}.csv", (Track("kWh", "kWh", stamps[cut], use[cut]),))
        for n, cut in enumerate(cuts)
    ]
    covered = np.unique(np.concatenate([np.arange(140)[cut] for cut in cuts]))
    for order in (*itertools.permutations(sources), sources * 2):
        (channel,) = join(order, "", {})
        assert channel.values.tolist() == use[covered].tolist()


# Layouts


@pytest.mark.parametrize("header", ["Premise", "SDP", "x", "Circuit no", "Unit"])
def test_the_column_that_makes_the_times_unique_is_the_meter(read, header):
    lines = [f"2024-07-15 0{h}:00,{meter},{meter % 10 + h}" for h in range(6) for meter in (71, 72)]
    readings = read("\n".join([f"Time,{header},kWh", *lines]))
    assert totals(readings) == {"71": (21, "kWh"), "72": (27, "kWh")}
    typed = [f"{line},{'ELECTRIC' if n < 3 else 'Electric'}" for n, line in enumerate(lines)]
    assert read("\n".join([f"Time,{header},kWh,Type", *typed])).names == ["71", "72"]


def test_blocks_with_one_title_are_meters_where_they_repeat_the_times(read):
    def block(values, start="2024-07-15"):
        return "=====\nKind: Electricity, kWh\n=====\n" + table("Period,Usage", values, start=start)

    text = "\n".join([block(USE), block(USE, "2024-07-16"), block([7] * 8), block(USE)])
    assert sorted(totals(read(text)).values()) == [(56, "kWh"), (63, "kWh")]


def test_a_second_block_of_a_day_starts_at_its_own_midnight(read):
    lines = [
        f"2024-07-{day},{hour}:00,{7 if flow == 'Export' and hour == 0 and day == 15 else 1},{flow}"
        for day in (15, 16)
        for flow in ("Import", "Export")
        for hour in range(24)
    ]
    export = read("\n".join(["Date,Time,kWh,Flow", *lines]))["Export"].values
    assert (len(export), export.idxmax()) == (48, pd.Timestamp("2024-07-15"))


def test_the_times_of_other_things_are_passed_over(read):
    rises = [f"07:{50 - n}:00" for n in range(8)]
    daily = read(table("date,avg_temperature,dawn", USE, rises, step="D", form="%Y-%m-%d"))
    assert daily["avg_temperature"].times.tolist() == list(pd.date_range("2024-07-15", periods=8))
    hours = [f"{n or 12:02} AM" for n in range(8)]
    text = table("Date,Saved time,Hour,kWh", ["2024-07-20 05:00"] * 8, hours, USE, form="%Y-%m-%d")
    assert read(text)["kWh"].times.hour.tolist() == list(range(8))


@pytest.mark.parametrize(
    "hour", [lambda h: f"HE{h + 1:02}", lambda h: {0: "Midnight", 12: "Noon"}.get(h, f"{h}:00")]
)
def test_hours_may_be_written_in_words(read, hour):
    text = "Date,Hour,kWh" + "".join(f"\n2024-07-15,{hour(h)},{h % 3}" for h in range(24))
    assert read(text)["kWh"].times.hour.tolist() == list(range(24))


def test_a_title_of_use_serves_every_meter_and_tariff_periods_add_up(read):
    text = "Hourly electricity use in kWh\n" + table("Time,North,South,Temp", USE, USE, USE)
    assert [channel.unit for channel in read(text)] == ["kWh", "kWh", ""]
    split = read(table("Time,On-peak (kWh),Off-peak (kWh)", [3, "", "", ""], ["", 2, 5, ""]))
    assert main_meters(split) == names(distinct_meters(split)) == ["Total (kWh)"]
    assert split["Total (kWh)"].values.tolist() == [3, 2, 5]
    zeros = read(table("Time,On-peak (kWh),Off-peak (kWh)", [3, "", 0], [0, 0, 5]))
    assert zeros["Total (kWh)"].values.tolist() == [3, 5]


def test_nem12_is_read_on_market_time_without_its_null_intervals(read):
    day = ",".join(["0.5"] * 48)
    text = (
        "100,NEM12,202407170000,A,B\n200,N1,E1B1,E1,E1,N1,7,kWh,30,\n"
        f"300,20240715,{day},A,,,,\n300,20240716,{day},V,,,,\n400,1,8,N,,\n400,9,48,A,,\n"
        f"200,N1,E1B1,B1,B1,N1,7,Wh,30,\n300,20240715,{day},A,,,,\n900"
    )
    readings = read(text)
    assert totals(readings) == {"N1 E1 import": (44, "kWh"), "N1 B1 export": (0.024, "kWh")}
    assert readings["N1 E1 import"].times[1].isoformat() == "2024-07-15T00:30:00+10:00"
    with pytest.raises(InputError, match="row 3"):
        read(text.replace("kWh,30", "kWh,15"))


def test_every_table_in_an_archive_is_read(tmp_path):
    with zipfile.ZipFile(path := tmp_path / "usage.zip", "w") as archive:
        archive.writestr("east.csv", table("Time,kWh", USE))
        archive.writestr("west.csv", table("Time,kWh", [2] * 8))
        archive.writestr("readme.txt", "Made up")
    assert totals(read_series([path])) == {"east kWh": (31.5, "kWh"), "west kWh": (16, "kWh")}


def test_a_state_logged_on_change_holds_until_its_next_entry(read):
    entries = ["07-15 07:00,On", "07-15 17:30,Off", "07-18 07:00,On", "07-18 16:00,Off"]
    readings = read("Time,Fan status" + "".join(f"\n2024-{entry}" for entry in entries))
    hours = readings.frame(step="1h")["Fan status"]
    assert (hours.sum(), hours["2024-07-15 17:00"], hours["2024-07-17 12:00"]) == (19.5, 0.5, 0)
    sampled = table("Time,Fan status", [1] * 9 + [""] * 9 + [0] * 9)
    assert read(sampled).frame()["Fan status"].isna().sum() == 9


# Clocks


def first_time(readings):
    return readings.channels[0].times[0].isoformat()[11:]


@pytest.mark.parametrize(
    ("text", "first"),
    [
        (table("Time (EST),kWh", USE), "01:00:00-04:00"),
        (table("Time,kWh", USE, form="%Y-%m-%d %H:%M EST"), "01:00:00-04:00"),
        (table("Time (Eastern Standard Time),kWh", USE), "01:00:00-04:00"),
        (table("Time (EDT),kWh", USE), "00:00:00-04:00"),
        (table("Time (PT),kWh", USE), "03:00:00-04:00"),
        (table("Time (America/Chicago),kWh", USE), "01:00:00-04:00"),
        (
            f"Time zone: UTC\nDate,{HOURS}\n2024-07-15{',1' * 24}\n2024-07-16{',2' * 24}",
            "20:00:00-04:00",
        ),
        (f"Date (EST),{HOURS}\n2024-07-15{',1' * 24}\n2024-07-16{',2' * 24}", "01:00:00-04:00"),
        (table("Date (EST),kWh", USE, step="D", form="%Y-%m-%d"), "00:00:00-04:00"),
        (table("Date et heure,kWh", USE), "00:00:00-04:00"),
        ("Time zone: (UTC-05:00) Eastern Time\n" + table("Time,kWh", USE), "00:00:00-04:00"),
        ("All times are in UTC\n" + table("Time,kWh", USE), "20:00:00-04:00"),
        (
            "latitude,longitude,elevation,utc_offset_seconds,timezone\n43.7,-79.4,9.0,-18000,"
            "America/Toronto\n\n" + table("time,temperature_2m (°C),a,b,c", *[USE] * 4),
            "01:00:00-04:00",
        ),
    ],
)
def test_a_clock_that_the_file_names_is_kept(read, text, first):
    assert first_time(read(text, zone="Ottawa")) == first


def test_a_name_of_standard_time_yields_to_the_stamps_and_to_the_buildings_own(read):
    times = pd.date_range("2024-03-09", periods=72, freq="h", tz="America/Toronto")
    text = "Time (EST),kWh" + "".join(f"\n{t:%Y-%m-%d %H:%M},{t.hour % 5}" for t in times)
    assert read(text, zone="Toronto")["kWh"].times.tolist() == times.tolist()
    assert first_time(read(table("Time (CST),kWh", USE), zone="Shanghai")) == "00:00:00+08:00"


def test_the_hour_after_the_spring_change_may_be_labelled_two_oclock(read):
    hours = [hour for hour in range(24) if hour != 3]
    text = "Time,kWh" + "".join(f"\n2024-03-10 {h:02}:00,{9 if h == 18 else 1}" for h in hours)
    readings = read(text, zone="America/Los_Angeles")
    assert (readings["kWh"].values.idxmax().hour, len(readings["kWh"].values)) == (18, 23)
    assert not readings.notes


def test_readings_say_whether_they_are_on_the_local_clock_and_a_town_gives_it(read, tmp_path):
    utc = table("Time,kWh", USE, form="%Y-%m-%dT%H:%MZ")
    assert not read(utc).on_local_clock
    assert not read(table("Time (EST),kWh", USE)).on_local_clock
    assert read(table("Time (EST),kWh", USE, start="2024-01-15")).on_local_clock
    assert read(table("Time,kWh", USE)).on_local_clock
    (path := tmp_path / "utc.csv").write_text(utc)
    site = {"readings": attach([read_source(path)]), "city": "Vancouver", "state": "BC"}
    assert readings_in(site).on_local_clock
    assert first_time(readings_in(site)) == "17:00:00-07:00"
    assert first_time(readings_in(site | {"timezone": "Washington, DC"})) == "20:00:00-04:00"


@pytest.mark.skipif(not hasattr(time, "tzset"), reason="Windows cannot change a process's zone")
def test_the_computers_time_zone_changes_nothing(read, monkeypatch):
    texts = (
        table("Time,kWh", USE, start="2024-11-03"),
        "epoch,kWh" + "".join(f"\n{1_730_600_000 + 3_600 * n},{use}" for n, use in enumerate(USE)),
    )
    found = []
    with monkeypatch.context() as patch:
        for computer in ("UTC", "Pacific/Auckland", "America/St_Johns"):
            patch.setenv("TZ", computer)
            time.tzset()
            frames = (read(text, zone=zone).frame() for text in texts for zone in ("", "Denver"))
            found.append([frame.to_csv() for frame in frames])
    time.tzset()
    assert found[0] == found[1] == found[2]


def test_noaa_flags_by_letter_and_air_that_cannot_be_are_left_out(read):
    header = "DATE,STATION,temperature,temperature_Quality_Code"
    text = table(header, ["US1"] * 4, [-2, 45, -1, 44], [5, "S", "A", 2])
    assert read(text)["temperature"].values.tolist() == [-2, -1]
    dead = read(table("Time,OAT (°F)", [50, -250, 68])).with_outdoor("OAT")
    assert dead["OAT"].values.tolist() == [10, 20]


def quarter_hours(header, first="00:15"):
    times = pd.date_range(f"2024-01-15 {first}", periods=96, freq="15min")
    return header + "".join(f"\n{time},{1 + at % 7}" for at, time in enumerate(times))


@pytest.mark.parametrize(
    ("text", "answers", "first"),
    [
        (quarter_hours("Time,kWh"), {}, "00:00"),
        (quarter_hours("Time,Main"), {}, "00:00"),
        (quarter_hours("Time,kWh"), {"ending": False}, "00:15"),
        (quarter_hours("Time,kWh", "00:30"), {}, "00:30"),
        (quarter_hours("Time,Room (°C)"), {}, "00:15"),
    ],
)
def test_a_meters_whole_days_from_a_quarter_past_midnight_are_ends(read, text, answers, first):
    (channel,) = read(text, **answers)
    assert channel.times[0] == pd.Timestamp(f"2024-01-15 {first}")


@pytest.mark.parametrize(
    ("offset", "start", "is_local"),
    [
        ("-05:00", "2024-01-15", True),
        ("-05:00", "2024-07-15", False),
        ("-03:00", "2024-11-03", False),
        ("+09:00", "2024-07-15", True),
    ],
)
def test_a_fixed_offset_waits_for_the_town_where_summer_time_may_apply(
    read, offset, start, is_local
):
    text = table(f"Time (GMT{offset}),kWh", USE * 6, start=start)
    assert read(text).on_local_clock is is_local
    assert read(text, zone="America/Toronto").on_local_clock


def test_neither_of_two_namesake_meters_is_taken_for_the_main_one(read):
    one, other = table("Time,kWh", USE), table("Time,kWh", USE[::-1])
    assert main_meters(read(one)) == ["kWh"]
    assert main_meters(read(one, other)) == []


@pytest.mark.parametrize("sent", ["Returned energy (Wh)", "kWh Rec"])
def test_returned_energy_is_no_meter_of_use(read, sent):
    readings = read(f"Time,Active energy (Wh),{sent}\n2024-01-15 00:00,5,2")
    assert [channel.name for channel in distinct_meters(readings)] == ["Active energy (Wh)"]


def test_each_point_of_a_long_table_keeps_the_unit_in_its_cells(read):
    lines = (f"2024-01-15 0{h}:00,Room,68 °F\n2024-01-15 0{h}:00,Valve,40 %" for h in range(3))
    readings = read("Time,Point,Value\n" + "\n".join(lines))
    assert [(c.name, c.unit, c.values.iloc[0]) for c in readings] == [
        ("Room", "°C", pytest.approx(20)),
        ("Valve", "%", 40),
    ]


def test_times_of_day_that_are_not_understood_are_no_meters(read):
    lines = (
        f"2024-01-{day},from {hour} till {hour + 1},1" for day in (15, 16) for hour in range(24)
    )
    with pytest.raises(InputError, match="row 2, column B: “from 0 till 1” is not a time"):
        read("Date,Time,kWh\n" + "\n".join(lines))


def test_the_bare_name_of_namesake_meters_picks_neither_in_a_command(tmp_path):
    texts = {
        "east": table("Time,kWh", USE),
        "east later": table("Time,kWh", USE, start="2024-08-01"),
        "west": table("Time,kWh", USE[::-1]),
    }
    paths = [tmp_path / f"{name}.csv" for name in texts]
    for path, text in zip(paths, texts.values(), strict=True):
        path.write_text(text)
    readings = read_files(paths, SeriesOptions(), lambda *lines: None)
    assert {c.name: len(c.values) for c in readings} == {"kWh (east)": 16, "kWh (west)": 8}
    assert "kWh" not in readings


@pytest.mark.parametrize(("header", "word"), [("Zone (°C)", "OPEN"), ("Main (kWh)", "Disabled")])
def test_a_state_among_measurements_is_no_reading(read, header, word):
    rows = (f"2024-01-01 0{hour}:00,{cell}" for hour, cell in enumerate((21.5, word, 20, 22)))
    readings = read("\n".join((f"Time,{header}", *rows)))
    assert readings.channels[0].values.tolist() == [21.5, 20, 22]
    assert f"row 3, column B: “{word}” is not a reading" in readings.notes[0]
