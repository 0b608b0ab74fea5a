import datetime as dt

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.inputs.problems import InputError, Problem
from engine.site.series import fields
from engine.site.series.quality import quality_of
from engine.site.series.readings import Readings
from engine.site.series.registers import is_register
from engine.site.series.stored import readings_in, to_attachment
from engine.site.series.units import unit_in

UNITS = {
    "temp_f": "°F", "outdoor_c": "°C", "kw": "kW", "total_kwh": "kWh", "gas_ccf": "ccf",
    "Temp, °F (LGR S/N: 1042, SEN S/N: 1042)": "°F", "Zone Temp [degC]": "°C", "OAT F": "°F",
    "kWh delivered": "kWh", "MainKWh": "kWh", "Power (W)": "W", "Gas (therms)": "therms",
    "Solar (W/m2)": "W/m²", "solar_w_m2": "W/m²", "Heat kBtu/h": "kBtu/h", "RH (%)": "%",
    "Flow (m3/h)": "m³/h", "kWh (import)": "kWh", "Temperature (C)": "°C", "Demand_MW": "MW",
    "Price ($/kWh)": "$/kWh", "Building C": "", "BHMB.CO.W": "", "phase_c": "", "T2": "",
    "Main (east)": "", "Room C": "", "price_per_kwh": "", "kw_per_ton": "", "Meter (C)": "",
}  # fmt: skip


def test_units_are_found_in_names_and_not_imagined():
    assert {name: unit_in(name) for name in UNITS} == UNITS


def hourly(header, values, start="2024-01-01", step="h"):
    times = pd.date_range(start, periods=len(values), freq=step)
    return f"time,{header}" + "".join(f"\n{t},{v}" for t, v in zip(times, values, strict=True))


USE = 5.0 + np.arange(60) * 7 % 4
COUNTS = np.append(0, USE.cumsum())


def test_a_register_gives_the_use_until_its_next_reading(read):
    found = read(hourly("kWh", 52_000.1 + COUNTS))["kWh"]
    assert found.values.tolist() == USE.tolist()
    assert (found.times[0], found.written_in) == (pd.Timestamp("2024-01-01"), "kWh register")


def test_a_register_that_rolls_over_or_drops_out_loses_nothing(read):
    assert read(hourly("kWh", (99_800 + COUNTS) % 100_000))["kWh"].values.tolist() == USE.tolist()
    dropped = np.where(np.isin(np.arange(61), (20, 21)), 0, 52_000 + COUNTS)
    readings = read(hourly("kWh", dropped))
    assert readings["kWh"].values.sum() == USE.sum()
    assert readings.frame()["kWh"].isna().sum() == 3
    assert readings.frame(step="1D")["kWh"].iloc[0] == USE[:24].sum()


@pytest.mark.parametrize("restart", [0, 9_000_000])
def test_the_use_across_a_reset_is_unknown(read, restart):
    counts = np.append(52_000 + COUNTS[:31], restart + COUNTS[31:] - COUNTS[31])
    readings = read(hourly("kWh", counts))
    assert readings["kWh"].values.tolist() == np.delete(USE, 30).tolist()
    assert "2024-01-02 07:00" in " ".join(readings.notes)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.integers(0, 10_000), st.integers(30, 2_000), st.floats(0, 1_000))
def test_interval_readings_are_not_taken_for_a_register(seed, count, level):
    noise = np.random.default_rng(seed).random(count)
    assert not is_register("kWh", level + noise)
    assert not is_register("kWh", level * (np.arange(count) % 24 > 8))
    assert is_register("kWh", level + noise.cumsum())


def test_a_correction_replaces_the_files_unit_or_kind(read):
    text = hourly("main", [4, 8, 12, 20], step="15min")
    assert read(text, units={"MAIN": "kW"})["main"].values.tolist() == [1, 2, 3, 5]
    assert read(text, units={"ma*": "kWh register"})["main"].values.tolist() == [4, 4, 8]
    rising = read(hourly("kWh", 52_000 + COUNTS), units={"kWh": "interval"})["kWh"]
    assert rising.values.iloc[0] == 52_000


def test_power_is_not_carried_across_a_gap_and_follows_a_new_interval(read):
    text = hourly("kW", [4] * 20) + hourly("", [4] * 40, "2024-01-01 20:00", "15min")[5:]
    assert read(text).frame(step="1h")["kW"].tolist() == [4] * 30
    gap = hourly("kW", [4] * 20) + hourly("", [4] * 4, "2024-01-03")[5:]
    assert read(gap)["kW"].values.sum() == 96


def test_duplicates_count_once_and_conflicts_are_named(read):
    readings = read(hourly("kwh", [3, 1, 2]) + "\n2024-01-01 00:00,3\n2024-01-01 01:00,9")
    assert readings["kwh"].values.tolist() == [3, 2]
    assert "2024-01-01 01:00" in readings.notes[1]


def test_files_carry_on_correct_or_stand_beside_one_another(read):
    first = hourly("kwh", [3, 1, 2, 1])
    joined = read(first, hourly("kwh", [1, 2, 7, 5], "2024-01-01 01:00"))
    assert joined["kwh"].values.tolist() == [3, 1, 2, 7, 5]
    rivals = read(first, hourly("kwh", [9, 8, 9, 7]), units={"kwh (b)": "Wh"})
    assert rivals.frame().sum().to_dict() == pytest.approx({"kwh": 7, "kwh (b)": 0.033})


def readings_of(step="15min", zone=None, **columns):
    frame = pd.DataFrame(columns)
    frame.index = pd.date_range("2024-03-09", periods=len(frame), freq=step, tz=zone)
    return Readings.from_frame(frame, {"kwh": "kWh", "air": "°C"})


def test_an_incomplete_sum_is_missing_and_a_mean_needs_half():
    values = [1, 2, 3, 4, 1, np.nan, 1, 4, np.nan, np.nan, np.nan, 2]
    frame = readings_of(kwh=values, air=values, bare=values).frame(step="1h", summed=["bare"])
    np.testing.assert_allclose(frame, [[10, 2.5, 10], [np.nan, 2, np.nan], [np.nan] * 3])
    with pytest.raises(InputError, match="every 15 min"):
        readings_of(kwh=values).frame(step="5min")


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.sampled_from(["5min", "20min", "1h"]), st.sampled_from(["1h", "1D"]), st.integers(0, 99))
def test_a_coarser_grid_conserves_energy_and_survives_storing(fine, coarse, seed):
    count = pd.Timedelta("71h") // pd.Timedelta(fine)
    use = np.random.default_rng(seed).random(count)
    readings = readings_of(fine, "America/Toronto", kwh=use)
    stored = readings_in({"readings": to_attachment(readings)})
    assert stored.frame(step=coarse).equals(readings.frame(step=coarse))
    assert stored.frame(step=coarse)["kwh"].to_numpy().sum() == pytest.approx(use.sum())


def test_excluded_periods_are_left_out_on_the_buildings_clock():
    attachment = to_attachment(readings_of("1h", "America/Toronto", kwh=[1.0] * 71))
    cell = fields.EXCLUDED.parse("2024-03-10 12:00 to 2024-03-11; 2024-03-10/2024-03-10 13:00")
    assert cell == "2024-03-10/2024-03-11"
    frame = readings_in({"readings": attachment, "excluded": cell}).frame(step="1D")
    np.testing.assert_array_equal(frame["kwh"], [24, np.nan, 24])
    for wrong in ("March", "2024-03-02/2024-03-01", "2024-03-02"):
        assert isinstance(fields.EXCLUDED.parse(wrong), Problem)
    cut = (dt.datetime(2024, 3, 10, 6), dt.datetime(2024, 3, 12))
    kept = fields.periods_without(fields.periods_in(cell), cut)
    assert fields.periods_cell(kept) == "2024-03-10/2024-03-10 06:00"


def test_outdoor_air_without_a_unit_must_fit_one_scale():
    assert readings_of(t=[50.0, 68.0]).with_outdoor("t")["t"].values.tolist() == [10, 20]
    with pytest.raises(InputError, match="--unit"):
        readings_of(t=[20.0, 35.0]).with_outdoor("t")
    with pytest.raises(InputError, match="not a temperature"):
        readings_of(kwh=[20.0, 35.0]).with_outdoor("kwh")


def test_gaps_flat_runs_and_dropouts_are_found():
    use = 5 + np.random.default_rng(0).random(24 * 30)
    lights = use * (np.arange(len(use)) % 24 > 8)
    use[100:110], use[200:240], use[300:303] = np.nan, 5.5, 0
    readings = readings_of("1h", kwh=use, lights=lights)
    found = quality_of(readings["kwh"])
    assert [s.seconds / 3600 for s in (found.gaps, found.flat_runs, found.dropouts)] == [10, 40, 3]
    assert quality_of(readings["lights"]).dropouts.number == 0


def test_registers_without_a_unit_or_of_a_steady_load_are_found(read):
    use = np.random.default_rng(0).random(99).round(3)
    assert read(hourly("main", np.append(0, use.cumsum())))["main"].values.tolist() == use.tolist()
    steady = np.append(5_000 + 2.5 * np.arange(48), 2.5 * np.arange(48))
    assert read(hourly("kwh", steady))["kwh"].values.tolist() == [2.5] * 94


def test_readings_may_begin_long_after_the_times(read):
    assert read(hourly("kwh", [""] * 1_300 + [3, 1, 2]))["kwh"].values.tolist() == [3, 1, 2]
