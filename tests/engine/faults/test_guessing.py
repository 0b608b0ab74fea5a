import pandas as pd
import pytest

from engine.baseline.meters import meters_of
from engine.faults.assignment import guess_channels
from engine.site.series.readings import Readings

TREND = {
    "Main meter": "kWh",
    "RTU-1 Compressor": "kWh",
    "RTU-1 Supply Fan": "kWh",
    "EF-2 Exhaust Fan": "kWh",
    "Lighting panel": "kWh",
    "OAT": "°C",
    "Zone Temp": "°C",
}


def readings(units):
    times = pd.date_range("2024-05-01", periods=3, freq="h")
    return Readings.from_frame(pd.DataFrame(dict.fromkeys(units, 20.0), times), units)


def test_a_trend_log_is_assigned_by_the_words_in_its_names():
    assert guess_channels(readings(TREND)) == {
        "total_kwh": "Main meter",
        "outdoor_c": "OAT",
        "zone_c": "Zone Temp",
        "cooling_kwh": "RTU-1 Compressor",
        "supply_fan_kwh": "RTU-1 Supply Fan",
        "exhaust_fan_kwh": "EF-2 Exhaust Fan",
        "lighting_kwh": "Lighting panel",
    }


@pytest.mark.parametrize(
    "others",
    [
        {"RTU-1 Compressor": "kWh", "RTU-2 Compressor": "kWh"},
        {"Air compressor": "kWh", "Water heater": "kWh", "Return fan": "kWh"},
        {"Cooling tower fan": "kWh", "Parking lights": "kWh", "Lights and plugs": "kWh"},
        {"RTU-1 Supply Fan": "", "Zone temp setpoint": "°C"},
    ],
)
def test_a_name_that_may_mean_something_else_is_left_to_the_auditor(others):
    found = guess_channels(readings({"Total": "kWh", "Outside air temp": "°C"} | others))
    assert found == {"total_kwh": "Total", "outdoor_c": "Outside air temp"}


@pytest.mark.parametrize(
    ("units", "meter", "air"),
    [
        (TREND, "Main meter", "OAT"),
        ({"Lighting total": "kWh", "Main chiller": "kWh", "CHW out": "°C"}, None, None),
        ({"Site total": "kWh", "Kitchen": "kWh", "Temp": "°C"}, "Site total", "Temp"),
        ({"Lighting panel": "kWh", "AHU OAT": "°C", "OA damper": ""}, "Lighting panel", "AHU OAT"),
        ({"Main": "kWh", "Mains": "kWh", "Roof OAT": "°C", "AHU OAT": "°C"}, None, None),
    ],
)
def test_both_tabs_find_the_same_main_meter_and_outdoor_air(units, meter, air):
    faults = guess_channels(readings(units))
    assert (faults.get("total_kwh"), faults.get("outdoor_c")) == (meter, air)
    assert meter in (None, meters_of({}, readings(units))[0]["target"])


def test_points_of_a_control_system_are_not_offered_as_meters():
    units = dict.fromkeys(["AHU-1 Cooling Valve", "SF Status", "Pulses", "OA damper"], "")
    assert [meter["target"] for meter in meters_of({}, readings(units))] == ["Pulses"]
