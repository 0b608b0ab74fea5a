import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.site.series.joining import ZoneNeeded
from tests.series_files import read_series

TORONTO = "America/Toronto"
CHANGES = [
    (TORONTO, "2024-03-09"),
    (TORONTO, "2024-11-02"),
    ("Europe/London", "2024-10-26"),
    ("Europe/Paris", "2024-03-30"),
    ("Australia/Sydney", "2024-04-06"),
]
STAMPS = {
    "start": ("time", lambda t, step: t.tz_localize(None)),
    "offset": ("time", lambda t, step: t.isoformat()),
    "utc": ("time_utc", lambda t, step: t.tz_convert("UTC").tz_localize(None)),
    "epoch": ("timestamp", lambda t, step: int(t.timestamp())),
    "end as the clock showed": ("end", lambda t, step: (t + step).tz_localize(None)),
    "end as start plus a step": ("end", lambda t, step: t.tz_localize(None) + step),
}


def three_days(zone, day, step="1h"):
    end = pd.Timestamp(day) + pd.Timedelta(days=3)
    times = pd.date_range(day, end, freq=step, tz=zone, inclusive="left")
    return pd.Series(np.random.default_rng(1).integers(1, 4, len(times)) * 1.0, times)


def text_of(header, stamps, values):
    return header + "".join(f"\n{t},{v}" for t, v in zip(stamps, values, strict=True))


@settings(max_examples=120, derandomize=True, deadline=None)
@given(
    change=st.sampled_from(CHANGES),
    style=st.sampled_from(list(STAMPS)),
    minutes=st.sampled_from([15, 30, 60]),
    unit=st.sampled_from(["kWh", "kW", "Wh"]),
    backwards=st.booleans(),
)
def test_a_clock_change_loses_and_doubles_nothing(
    tmp_path_factory, change, style, minutes, unit, backwards
):
    step, (header, stamp) = pd.Timedelta(minutes=minutes), STAMPS[style]
    use = three_days(*change, step)
    written = (use * {"kWh": 1, "kW": 60 / minutes, "Wh": 1000}[unit])[:: -1 if backwards else 1]
    path = tmp_path_factory.mktemp("clock") / "meter.csv"
    path.write_text(text_of(f"{header},{unit}", (stamp(t, step) for t in written.index), written))
    readings = read_series([path], change[0])
    assert list(readings[unit].times) == list(use.index)
    assert readings[unit].values.tolist() == pytest.approx(use.tolist())
    assert readings.frame(step="1D")[unit].tolist() == pytest.approx(
        use.resample("D").sum().tolist()
    )


def test_a_file_sorted_by_its_stamps_keeps_both_passes(read):
    use = three_days(TORONTO, "2024-11-02", "15min")
    wall = use.tz_localize(None).sort_index(kind="stable")
    found = read(text_of("time,kwh", wall.index, wall), zone=TORONTO)["kwh"]
    assert found.values.to_dict() == use.to_dict()


def test_without_a_zone_the_repeated_hour_is_kept_and_named(read):
    use = three_days(TORONTO, "2024-11-02")
    readings = read(text_of("time,kwh", use.index.tz_localize(None), use))
    assert readings["kwh"].values.sum() == use.sum()
    assert "--timezone" in readings.notes[0]


def test_a_meter_that_ignores_daylight_saving_is_on_standard_time(read):
    wall = pd.date_range("2024-03-09", periods=72, freq="h")
    readings = read(text_of("time,kwh", wall, 1 + wall.hour % 5), zone=TORONTO)
    assert list(readings["kwh"].times) == list(wall.tz_localize("Etc/GMT+5"))
    assert "standard time" in readings.notes[0]


@pytest.mark.parametrize("standard", [True, False])
def test_the_buildings_routine_tells_a_fixed_clock_from_a_filled_hour(read, standard):
    wall = pd.date_range("2024-02-15", "2024-04-15", freq="h")
    local = wall.tz_localize("Etc/GMT+5").tz_convert(TORONTO) if standard else wall
    use = 1 + 4 * (local.hour // 8 == 1)
    found = read(text_of("time,kwh", wall, use), zone=TORONTO)["kwh"]
    assert set(found.times[found.values == 5].hour) == set(range(8, 16))
    assert found.values.sum() == sum(use)


@pytest.mark.parametrize("filler", ["", "0"])
def test_a_row_that_only_fills_the_skipped_hour_is_dropped(read, filler):
    use = three_days(TORONTO, "2024-03-09")
    wall = use.tz_localize(None).astype(object).asfreq("h", fill_value=filler)
    found = read(text_of("time,kwh", wall.index, wall), zone=TORONTO)["kwh"]
    assert found.values.to_dict() == use.to_dict()


@pytest.mark.parametrize(("zone", "day"), CHANGES)
def test_numbered_intervals_count_from_midnight(read, zone, day):
    use = three_days(zone, day, "30min")
    by_day = use.groupby(use.index.date)
    header = "Date," + ",".join(f"kWh {n}" for n in range(1, 51))
    across = text_of(header, by_day.groups, (",".join(map(str, its)) for _, its in by_day))
    numbers = (f"{t.date()},{n + 1}" for t, n in by_day.cumcount().items())
    for text in (across, text_of("Date,Period,kWh", numbers, use)):
        assert read(text, zone=zone)["kWh"].values.to_dict() == use.to_dict()


def test_offsets_in_the_file_give_the_zone(read):
    use = three_days(TORONTO, "2024-11-02")
    found = read(text_of("time,kwh", use.index, use))["kwh"]
    assert list(map(str, found.times)) == list(map(str, use.index))
    logger = read('#,"Time, GMT-04:00","Temp, °F"\n1,07/20/24 01:00:00 PM,68', zone="Europe/Paris")
    assert logger["Temp"].values.to_dict() == {pd.Timestamp("2024-07-20 19:00+02:00"): 20}


def test_files_on_different_clocks_need_the_zone(read):
    local = "time,kwh\n2024-07-01 12:00,5\n2024-07-01 13:00,4"
    utc = "time,temp_c\n2024-07-01T16:00Z,20\n2024-07-01T17:00Z,21"
    with pytest.raises(ZoneNeeded, match="--timezone"):
        read(local, utc)
    assert read(local, utc, zone="toronto").frame().to_numpy().tolist() == [[5, 20], [4, 21]]


def test_days_start_at_midnight_all_year(read):
    days = pd.date_range("2024-03-08", periods=5)
    readings = read(text_of("date,kw", days.date, [1] * 5), zone=TORONTO)
    assert readings.frame()["kw"].tolist() == [24, 24, 23, 24, 24]
