import numpy as np
import pandas as pd
import pytest
from made_up_air_handler import air_handler

from engine.faults.assess import diagnosis_for
from engine.faults.model import bundled_model
from engine.faults.trends.air_handlers import AirHandler
from engine.faults.trends.equipment import mapped, units_of
from engine.faults.trends.symptoms import Plant, _in_a_year, _persists, judged
from engine.inputs.problems import InputError
from engine.site.series.readings import Readings
from engine.site.series.stored import to_attachment

KW_PER_K, HOURS = 6.0, 11.5  # 5,000 L/s; the day's twelve hours, less the half hour to settle


def diagnosis(frame, **entries):
    units = {name: "kW" for name in frame if name.endswith("_kw")}
    readings = to_attachment(Readings.from_frame(frame.astype(float), units))
    return diagnosis_for({"readings": readings, "examine_trends": "yes"} | entries, bundled_model())


def found(frame, **entries):
    """Without the fixed set point, which every made-up unit has."""
    return [f for f in diagnosis(frame, **entries).found if f.check != "no_supply_reset"]


def verdicts(frame, **entries):
    return [(f.check, f.status) for f in found(frame, **entries)]


def running(frame, **values):
    return frame.assign(
        **{n: np.where(frame.fan_on, v, frame.get(n, 0)) for n, v in values.items()}
    )


def wave(frame, size, steps=36):
    return size * np.sin(np.arange(len(frame)) * 2 * np.pi / steps)


@pytest.mark.parametrize("outdoor_c", [-35, -10, 5, 15, 20, 30])
@pytest.mark.parametrize("step", ["1min", "15min", "1h"])
def test_a_healthy_unit_is_left_in_peace(outdoor_c, step):
    assert found(air_handler(outdoor_c=outdoor_c, step=step)) == []


@pytest.mark.parametrize(
    ("rise_k", "expected"),
    [
        (1.0, []),
        (1.2, [("heating_valve_passing", "possible")]),
        (2.9, [("heating_valve_passing", "possible")]),
        (3.1, [("heating_valve_passing", "likely")]),
        (-1.0, []),
        (-1.2, [("cooling_valve_passing", "possible")]),
        (-2.9, [("cooling_valve_passing", "possible")]),
        (-3.1, [("cooling_valve_passing", "likely")]),
    ],
)
def test_the_air_between_two_shut_valves_gains_only_the_fans_heat(rise_k, expected):
    frame = air_handler(outdoor_c=5).drop(columns="supply_sp_c")
    assert verdicts(frame.assign(supply_c=frame.supply_c + rise_k)) == expected


def test_a_passing_cooling_valve_is_one_finding_and_wastes_both_coils_energy():
    (finding,) = found(air_handler(outdoor_c=-30, cool_k=30), coil_heat="gas")
    assert (finding.check, finding.hours, finding.severity) == (
        "cooling_valve_passing",
        11.5,
        "high",
    )
    heat_kwh = KW_PER_K * 10 * HOURS  # the heating coil makes up 20 K of the 30
    assert finding.size == pytest.approx(10)
    assert finding.excess.kwh == pytest.approx(heat_kwh / 3 + heat_kwh / 0.8)
    assert (finding.excess.low, finding.excess.high) == pytest.approx(
        (finding.excess.kwh / 2, finding.excess.kwh * 1.5)
    )
    assert finding.fuels == pytest.approx({"electricity": 4 / 19, "gas": 15 / 19})
    assert finding.plot.marked == [[6.5, 18]]
    assert list(finding.plot.curves) == ["supply_c", "mixed_c"]


def test_a_sensor_between_the_coils_shows_the_leak_that_cooling_hides():
    frame = air_handler(heat_k=4)
    assert found(frame) == []
    frame["heat_coil_c"] = frame.mixed_c + 4
    (finding,) = found(frame, coil_heat="electricity", coil_cooling="chilled_water")
    assert (finding.check, finding.status) == ("heating_valve_passing", "likely")
    assert finding.excess.kwh == pytest.approx(2 * KW_PER_K * 4 * HOURS)
    assert finding.fuels == pytest.approx({"chilled_water": 0.5, "electricity": 0.5})


def test_waste_takes_an_airflow_and_money_takes_the_fuel():
    frame = air_handler(outdoor_c=5, heat_k=30, capacity=1).drop(columns="supply_flow_l_s")
    (finding,) = found(frame)
    assert (finding.excess, finding.unmeasured) == (None, True)
    result = diagnosis(frame, design_airflows="2500 L/s")
    finding = result.found[0]
    assert finding.excess.kwh == pytest.approx(3 * 10 * HOURS * (1 / 3 + 1 / 0.8))
    assert "" in finding.fuels
    assert result.price_of(finding) is None
    assert result.yearly(finding) is None  # a day does not tell the week
    result = diagnosis(air_handler(7, 5, heat_k=30))
    year, finding = result.yearly(result.found[0]), result.found[0]
    assert (year.kwh, year.low) == pytest.approx(np.array([365, 365 / 4]) / 7 * finding.excess.kwh)


@pytest.mark.parametrize(
    ("frame", "check"),
    [
        (air_handler(capacity=0), "cooling_not_delivered"),
        (air_handler(outdoor_c=-45, capacity=0), "heating_not_delivered"),
        (air_handler(outdoor_c=32, fraction=0.9), "damper_not_following"),
        (air_handler(outdoor_c=12, fraction=0.2), "damper_not_following"),
        (running(air_handler(), cool_valve_cmd=0.15, supply_c=20), "cooling_valve_stuck"),
        (running(air_handler(), cool_valve_cmd=0.9, supply_c=8), "cooling_valve_stuck"),
        (
            running(air_handler(outdoor_c=-30), heat_valve_cmd=0.4, supply_c=20),
            "heating_valve_stuck",
        ),
        (running(air_handler(), mixed_c=17), "sensors_disagree"),
        (running(air_handler(), return_fan_on=0), "return_fan_not_following"),
        (running(air_handler(), oa_damper_cmd=0, mixed_c=22.1, occupied=1), "no_outdoor_air"),
        (air_handler().assign(ea_damper_cmd=1).pipe(running, oa_damper_cmd=0.4), "damper_stuck"),
        (air_handler().assign(return_c=-156.7), "dead_sensor"),
    ],
)
def test_each_cause_is_named_alone(frame, check):
    faults = [f for f in found(frame) if f.check != "excess_outdoor_air"]
    assert [(f.check, f.status) for f in faults] == [(check, "likely")]


def test_of_two_open_valves_the_still_one_is_to_blame():
    frame = air_handler(outdoor_c=10)
    moving = 0.5 + wave(frame, 0.2)
    for still, other in (("cool", "heat"), ("heat", "cool")):
        fight = running(frame, **{f"{still}_valve_cmd": 0.6, f"{other}_valve_cmd": moving})
        assert verdicts(fight)[0] == (f"{still}ing_valve_stuck", "likely")
        assert "heating_and_cooling" not in dict(verdicts(fight))
    both = running(frame, cool_valve_cmd=moving, heat_valve_cmd=moving)
    assert verdicts(both)[0] == ("heating_and_cooling", "likely")


def test_missed_free_cooling_is_priced_from_the_mixed_air():
    frame = running(air_handler(outdoor_c=10), oa_damper_cmd=0.2, mixed_c=19.9, cool_valve_cmd=0.4)
    (finding,) = found(frame)
    assert (finding.check, finding.status) == ("not_economizing", "likely")
    assert finding.excess.kwh == pytest.approx(KW_PER_K * 8 * HOURS / 3)
    assert finding.times_a_year is None
    assert 20 < found(frame, city="Toronto")[0].times_a_year < 120


def test_an_open_damper_in_the_heat_is_priced_from_its_outdoor_air():
    frame = running(air_handler(), oa_damper_cmd=1, mixed_c=31, outdoor_c=32)
    (finding,) = found(frame)
    assert (finding.check, finding.status) == ("economizing_out_of_season", "likely")
    assert finding.excess.kwh == pytest.approx(KW_PER_K * (0.9 - 0.3) * 10 * HOURS / 3)


@pytest.mark.parametrize(
    ("pressure", "speed", "expected"),
    [
        (360, 1.0, []),
        (300, 1.0, [("duct_pressure_low", "likely")]),
        (280, 0.6, [("fan_not_following", "likely")]),
        (460, 0.6, [("fan_not_following", "likely")]),
        (10, 1.0, [("no_airflow", "likely")]),
    ],
)
def test_the_fan_and_its_duct_pressure(pressure, speed, expected):
    frame = air_handler().drop(columns="supply_flow_l_s").assign(duct_sp_pa=375)
    every = verdicts(running(frame, duct_pa=pressure, fan_speed_cmd=speed))
    assert [one for one in every if one[0] != "no_pressure_reset"] == expected


def test_a_return_fan_at_one_speed():
    frame = air_handler()
    frame = running(frame, fan_speed_cmd=0.7 + wave(frame, 0.1))
    assert found(frame.assign(return_fan_speed_cmd=0.8 * frame.fan_speed_cmd)) == []
    assert verdicts(frame.assign(return_fan_speed_cmd=0.5)) == [
        ("return_fan_not_following", "likely")
    ]


@pytest.mark.parametrize(
    ("size", "minutes", "expected"),
    [(0.2, 15, ["likely"]), (0.2, 28, ["possible"]), (0.2, 60, []), (0.04, 15, [])],
)
def test_hunting_takes_swings_that_are_wide_and_quick(size, minutes, expected):
    frame = air_handler(step="1min")
    frame = running(frame, cool_valve_cmd=0.5 + wave(frame, size, minutes))
    assert verdicts(frame) == [("hunting", status) for status in expected]


def test_a_fault_that_was_mended_has_an_end_and_no_yearly_worth():
    faulty, sound = (air_handler(14, 5, heat_k=k) for k in (30, 0))
    result = diagnosis(pd.concat([sound[:576], faulty[576:1440], sound[1440:]]))
    finding = result.found[0]
    assert finding.span == (19_879, 19_882)  # 5 to 7 June
    assert (finding.ended, finding.excess.days, result.yearly(finding)) == (True, 3, None)
    assert found(pd.concat([sound[:576], faulty[576:864], sound[864:]])) == []


def test_what_counts_as_lasting_and_as_a_year():
    days = lambda text: np.array([mark == "x" for mark in text])  # noqa: E731
    assert [_persists(days(t)) for t in ("x...", "x....", "xxx" + "." * 20, "." * 20 + "xx")] == [
        True, False, True, True,
    ]  # fmt: skip
    year = np.array([0.0, 10, 12.7, 13, 20])
    assert _in_a_year(np.array([4.0, 8]), np.array([10.0, 11]), year) == 6 + 6 + 8


def test_opportunities_are_priced_and_kept_behind_faults():
    frame = air_handler(7).assign(duct_sp_pa=375)
    frame = running(frame, duct_pa=375, supply_fan_kw=0.5)  # kWh in five minutes: 6 kW
    frame = frame.rename(columns={"supply_fan_kw": "SF power"}).drop(columns="mixed_c")
    units = {"SF power": "kWh"}
    readings = to_attachment(Readings.from_frame(frame.astype(float), units))
    values = {"readings": readings, "examine_trends": "yes", "opening_hours": "Mon-Fri 8-17"}
    by_check = {f.check: f for f in diagnosis_for(values, bundled_model()).found}
    assert by_check["no_pressure_reset"].excess.kwh == pytest.approx(
        6 * 7 * HOURS * (1 - 0.85**1.5)
    )
    assert by_check["schedule_fan_after_hours"].hours == 24
    assert by_check["schedule_fan_after_hours"].span == (19_882, 19_884)


def test_boxes_share_a_finding():
    frame = air_handler(3)
    for box, (damper, valve) in enumerate([(1, 0), (0.4, 0.5), (1, 0.5)], 1):
        points = {"zone_damper_cmd": damper, "heat_valve_cmd": valve, "zone_c": 26}
        points |= {"zone_cool_sp_c": 23, "supply_c": 13 + 26 * valve, "supply_flow_l_s": 100}
        frame = frame.assign(**{f"VAV-{box} {role}": value for role, value in points.items()})
    rogue, reheat = found(frame, coil_heat="electricity")
    assert (rogue.check, rogue.equipment, rogue.status) == (
        "rogue_zone",
        "VAV-1 and VAV-3",
        "likely",
    )
    assert (reheat.check, reheat.equipment) == ("summer_reheat", "VAV-2 and VAV-3")
    assert reheat.excess.kwh == pytest.approx(2 * 0.12 * 10 * 3 * HOURS)


def test_a_boiler_plant():
    frame = air_handler(3, outdoor_c=20)[["outdoor_c"]]
    plant = frame.assign(boiler_on=1, hot_supply_c=80, hot_return_c=76, hot_supply_sp_c=80)
    assert verdicts(plant) == [
        ("low_temperature_difference", "likely"),
        ("no_boiler_lockout", "likely"),
        ("no_hot_water_reset", "possible"),
    ]
    sound = plant.assign(
        outdoor_c=frame.outdoor_c - 10, hot_return_c=70, hot_supply_sp_c=wave(frame, 5) + 70
    )
    assert verdicts(sound) == []
    cycling = sound.assign(boiler_on=np.arange(len(frame)) % 2)
    assert verdicts(cycling) == [("short_cycling", "likely")]


def test_an_outdoor_reading_that_is_replaced_by_night_is_left_out():
    frame = air_handler(outdoor_c=5)
    frame.loc["2024-06-03 08:00":"2024-06-03 16:55", "outdoor_c"] = 32.2
    (finding,) = found(frame)
    assert (finding.check, finding.hours, list(finding.plot.curves)) == (
        "dead_sensor",
        9,
        ["outdoor_c"],
    )


def as_a_vendor_writes(frame):
    names = {
        "supply_c": "DA-T", "supply_sp_c": "DAT-SP", "mixed_c": "MA-T", "return_c": "RA-T",
        "outdoor_c": "OA-T", "fan_on": "SF-S", "oa_damper_cmd": "MAD-O", "cool_valve_cmd": "CLG-O",
        "heat_valve_cmd": "HTG-O",
    }  # fmt: skip
    columns = {
        f"AHU-2 {name}": frame[role] * 1.8 + 32 if role.endswith("_c") else 100 * frame[role]
        for role, name in names.items()
    }
    return pd.DataFrame(columns)


@pytest.mark.parametrize("outdoor_c", [-40, 5, 28])
@pytest.mark.parametrize("closed", [False, True])
def test_fahrenheit_per_cent_and_per_cent_closed_change_nothing(outdoor_c, closed):
    frame = as_a_vendor_writes(air_handler(outdoor_c=outdoor_c))
    if closed:
        frame["AHU-2 HTG-O"] = 100 - frame["AHU-2 HTG-O"]
    result = diagnosis(frame)
    assert [f.check for f in result.found] == ["no_supply_reset"]
    assert result.found[0].size == pytest.approx(13)
    assert (result.units, "per cent closed" in str(result.remarks)) == (["AHU-2"], closed)


def test_a_scale_that_nothing_tells_is_asked_for():
    frame = air_handler()[["outdoor_c", "supply_c"]].assign(supply_c=43, outdoor_c=40, mixed=35.8)
    with pytest.raises(InputError, match="°C or °F"):
        diagnosis(frame.set_axis(["OAT", "SAT", "MAT"], axis=1))


def test_what_cannot_be_checked_names_the_point_that_it_takes():
    result = diagnosis(air_handler())
    notes = {f.check: f.note for f in result.findings if f.status == "not_checked"}
    assert notes["duct_pressure_low"] == (
        "It takes a trend of the duct pressure, duct pressure set point and supply fan speed."
    )
    assert notes["heating_not_delivered"] == "It takes an hour with the heating fully on."


def test_a_unit_shows_five_findings_at_most():
    frame = air_handler(3, capacity=0).assign(duct_sp_pa=375, heat_coil_c=-150, occupied=0)
    frame = running(frame, duct_pa=250, fan_speed_cmd=0.6, return_fan_on=0, mixed_c=17)
    result = diagnosis(frame)
    assert len(result.found) == 5
    assert sum("There is a sign of it too" in f.note for f in result.findings) >= 2


def with_damper(position, fraction, outdoor_c=2):
    mixed = 22 + fraction * (outdoor_c - 22)
    return {"oa_damper_cmd": position, "outdoor_c": outdoor_c, "mixed_c": mixed}


FULL_COOLING = {"cool_valve_cmd": 0.9, "mixed_c": 24, "outdoor_c": 30}
FULL_HEATING = {"heat_valve_cmd": 0.9, "mixed_c": 5, "outdoor_c": -20}
PART_COOLING = {"cool_valve_cmd": 0.5, "outdoor_c": 30}
COOL_DAY = {"cool_valve_cmd": 0.5, "outdoor_c": 15.4, "mixed_c": 20}
DUCT = {"duct_sp_pa": 400, "fan_speed_cmd": 0.95}
FANS = {"fan_speed_cmd": 0.8}


@pytest.mark.parametrize(
    ("check", "setting", "role", "statuses"),
    [
        (
            "cooling_not_delivered",
            FULL_COOLING,
            "supply_c",
            {15.9: "clear", 16.1: "possible", 22: "possible", 22.2: "likely"},
        ),
        ("cooling_not_delivered", FULL_COOLING, "cool_valve_cmd", {0.89: "not_checked"}),
        (
            "heating_not_delivered",
            FULL_HEATING,
            "supply_c",
            {11.4: "clear", 11.2: "possible", 7.9: "possible", 7.7: "likely"},
        ),
        (
            "cooling_valve_stuck",
            PART_COOLING,
            "supply_c",
            {
                11.2: "likely",
                11.4: "clear",
                14.6: "clear",
                14.8: "possible",
                15.9: "possible",
                16.1: "likely",
            },
        ),
        (
            "cooling_valve_stuck",
            {"cool_valve_cmd": 0, "supply_c": 20},
            "outdoor_c",
            {12.9: "clear", 13.1: "likely"},
        ),
        (
            "damper_not_following",
            with_damper(0.3, 0),
            "mixed_c",
            {12.1: "clear", 11.9: "possible", 10.1: "possible", 9.9: "likely", -5: "not_checked"},
        ),
        (
            "damper_not_following",
            with_damper(0.9, 0),
            "mixed_c",
            {9.9: "clear", 10.1: "possible", 12.1: "likely"},
        ),
        (
            "damper_not_following",
            with_damper(1, 0),
            "outdoor_c",
            {16.3: "likely", 16.5: "not_checked"},
        ),
        (
            "damper_not_following",
            with_damper(0, 1),
            "oa_damper_cmd",
            {0.31: "not_checked", 0.89: "not_checked"},
        ),
        (
            "sensors_disagree",
            {"outdoor_c": 10},
            "mixed_c",
            {24.1: "clear", 24.3: "possible", 25.8: "possible", 26: "likely", 6: "likely"},
        ),
        (
            "not_economizing",
            COOL_DAY,
            "oa_damper_cmd",
            {0.49: "likely", 0.5: "possible", 0.79: "possible", 0.8: "clear"},
        ),
        ("not_economizing", COOL_DAY, "outdoor_c", {15.5: "not_checked"}),
        ("not_economizing", COOL_DAY, "mixed_c", {16.4: "clear", 16.6: "likely"}),
        (
            "economizing_out_of_season",
            {"oa_damper_cmd": 0.9, "cool_valve_cmd": 0.5},
            "outdoor_c",
            {25.1: "likely", 24.9: "not_checked"},
        ),
        (
            "economizing_out_of_season",
            {"oa_damper_cmd": 0.9, "heat_valve_cmd": 0.11},
            "outdoor_c",
            {16.3: "likely", 16.5: "not_checked"},
        ),
        (
            "heating_and_cooling",
            {"cool_valve_cmd": 0.5, "outdoor_c": 15.5},
            "heat_valve_cmd",
            {0.05: "clear", 0.06: "possible", 0.11: "likely"},
        ),
        (
            "heating_and_cooling",
            {"cool_valve_cmd": 0.5, "heat_valve_cmd": 0.5},
            "outdoor_c",
            {15.6: "possible"},
        ),
        ("duct_pressure_low", DUCT, "duct_pa", {361: "clear", 359: "likely"}),
        (
            "fan_not_following",
            DUCT | FANS,
            "duct_pa",
            {341: "clear", 339: "likely", 459: "clear", 461: "likely"},
        ),
        (
            "return_fan_not_following",
            FANS,
            "return_fan_speed_cmd",
            {0.25: "clear", 0.23: "possible", 0.01: "likely"},
        ),
        ("no_outdoor_air", with_damper(0, 0), "mixed_c", {19.1: "possible", 18.9: "clear"}),
        ("no_outdoor_air", with_damper(0, 0), "oa_damper_cmd", {0.02: "possible", 0.03: "clear"}),
        (
            "heating_valve_passing",
            {"cool_valve_cmd": 0.5, "mixed_c": 24},
            "heat_coil_c",
            {25.6: "clear", 25.8: "possible", 27.1: "likely"},
        ),
        (
            "heating_valve_passing",
            {"supply_c": 30},
            "fan_speed_cmd",
            {0.19: "not_checked", 0.2: "likely"},
        ),
        (
            "heating_valve_passing",
            {"supply_c": 30, "duct_sp_pa": 400},
            "duct_pa",
            {199: "not_checked", 201: "likely"},
        ),
        (
            "cooling_valve_passing",
            {"cool_valve_cmd": 0, "mixed_c": 23, "supply_c": 24},
            "cool_coil_c",
            {21.4: "clear", 21.2: "possible", 19.9: "likely"},
        ),
        ("damper_stuck", {"oa_damper_cmd": 0.4}, "ra_damper_cmd", {0.6: "clear"}),
    ],
)
def test_each_rule_turns_at_its_limit(check, setting, role, statuses):
    base = air_handler(step="30min")
    for value, expected in statuses.items():
        given = setting | {role: value}
        frame = running(base.assign(outdoor_c=given.get("outdoor_c", base.outdoor_c)), **given)
        readings = Readings.from_frame(frame.astype(float), {})
        (unit,), _ = units_of(readings, mapped(readings, {}))
        (symptom,) = (one for one in AirHandler(unit).symptoms() if one.check == check)
        assert (value, judged(unit, symptom, Plant())[0].status) == (value, expected)


@pytest.mark.parametrize(
    ("outdoor", "standing", "position", "expected"),
    [
        (0.4, "ea_damper_cmd", 0, "possible"),
        (1, "ea_damper_cmd", 0, "likely"),
        (0.4, "ra_damper_cmd", 1, "clear"),
        (1, "ra_damper_cmd", 1, "possible"),
        (0.4, "oa_damper_cmd", 0.55, "possible"),
        (0.4, "oa_damper_cmd", 0.2, "clear"),
    ],
)
def test_a_damper_that_stands_all_day(outdoor, standing, position, expected):
    frame = running(air_handler(step="30min"), oa_damper_cmd=outdoor).assign(**{standing: position})
    assert {f.check: f.status for f in diagnosis(frame).findings}["damper_stuck"] == expected


def test_the_fan_after_hours_is_priced_with_the_outdoor_air_that_it_draws():
    frame = running(air_handler(), outdoor_c=32, mixed_c=24).assign(occupied=lambda f: 1 - f.fan_on)
    frame = frame.assign(supply_fan_kwh=0.5 * frame.fan_on).rename(
        columns={"supply_fan_kwh": "SF kW"}
    )
    readings = to_attachment(Readings.from_frame(frame.astype(float), {"SF kW": "kWh"}))
    result = diagnosis_for({"readings": readings, "examine_trends": "yes"}, bundled_model())
    (finding,) = (one for one in result.found if one.check == "schedule_fan_after_hours")
    assert finding.excess.kwh == pytest.approx(12 * (6 + KW_PER_K * 2 / 3))


def test_excess_outdoor_air_is_priced_down_to_a_fifth():
    for fraction, kwh in ((0.39, None), (0.45, KW_PER_K * 0.25 * 10 * HOURS / 3)):
        frame = running(air_handler(), **with_damper(0.5, fraction, 32))
        priced = [f.excess.kwh for f in found(frame) if f.check == "excess_outdoor_air"]
        assert priced == pytest.approx([kwh] if kwh else [])


def test_a_set_point_and_a_status_that_are_logged_on_change_hold(run, tmp_path):
    frame = air_handler(capacity=0)
    for name in ("fan_on", "supply_sp_c"):
        frame[name] = frame[name].where(frame[name].diff() != 0)
    frame.assign(fan_on=frame.fan_on.map({0: "OFF", 1: "ON"})).to_csv(path := tmp_path / "a.csv")
    first = run("diagnose", path)[1][0]
    assert (first["fault"], first["hours"]) == ("cooling_not_delivered", "11.5")
