"""The example's diagnoses: a simulated office, with and without sub-meters, and an air handler."""

from dataclasses import replace
from importlib.resources import files

import numpy as np
import pandas as pd
from fault_corpus import Run
from fault_simulation.buildings import Building, Zone
from fault_simulation.energyplus import simulate
from fault_training.noise import Level, plain
from made_up_air_handler import air_handler

from engine.faults.channels import HEATING, OUTDOOR, TOTAL, ZONE
from engine.faults.levels import CONDENSER, LIGHTING
from engine.inputs.problems import Row
from engine.inputs.records import Record
from engine.site.series.readings import Readings
from engine.site.series.stored import to_attachment

DAYS = range(92, 204)
HEALTHY = "2023-04-03/2023-05-29"
WEATHER = "USA_AZ_Phoenix-Sky.Harbor.Intl.AP.722780_TMY3.epw"
_POINTS = {
    "supply_c": "AHU-1 Supply Air Temp", "supply_sp_c": "AHU-1 Supply Air Temp Setpoint",
    "mixed_c": "AHU-1 Mixed Air Temp", "return_c": "AHU-1 Return Air Temp",
    "outdoor_c": "Outside Air Temp", "fan_on": "AHU-1 Supply Fan Status",
    "oa_damper_cmd": "AHU-1 Outside Air Damper", "cool_valve_cmd": "AHU-1 Cooling Valve",
    "heat_valve_cmd": "AHU-1 Heating Valve", "supply_flow_l_s": "AHU-1 Supply Air Flow",
}  # fmt: skip
_WEEK = (((8, 12), (13, 18)),) * 5 + ((), ())
_ROOM = Zone(600, 3.2, (96, 64, 96, 64), (20, 0, 25, 0), 600, 35, (_WEEK,))
_OFFICE = replace(
    Building("example", "example", "office", "Phoenix", (_ROOM,)),
    heavy=False, wall_u=0.7, plug_w_m2=10, plug_standby=0.3, setback_k=5, cooling_c=23.5,
)  # fmt: skip


def _readings(stages: dict[str, dict[str, float]], seed: int) -> pd.DataFrame:
    """Hourly, with each stage's changes from its date on."""
    epw = (files("pyenergyplus") / "data" / "weather" / WEATHER).read_bytes()
    healthy, *later = simulate(_OFFICE, epw, [{}, *stages.values()], DAYS)
    frame = Run({}, DAYS, False, healthy).frame()
    for date, values in zip(stages, later, strict=True):
        frame.loc[date:] = Run({}, DAYS, False, values).frame().loc[date:]
    hourly, rng = frame.drop(columns=HEATING).resample("1h").mean(), np.random.default_rng(seed)
    for name in hourly.columns.drop([OUTDOOR, TOTAL]):
        error = plain(rng, len(DAYS), Level(0.04, 0.005)).ravel()
        hourly[name] = hourly[name] + 5 * error if name == ZONE else 6 * hourly[name] * (1 + error)
    hourly[TOTAL] = hourly.drop(columns=TOTAL).filter(like="_kwh").sum(axis=1)
    return hourly.round({OUTDOOR: 1, ZONE: 1}).round(3)


def _record(name: str, frame: pd.DataFrame, more: Row) -> Record:
    units = {column: "kWh" if column.endswith("_kwh") else "°C" for column in frame.columns}
    readings = to_attachment(Readings.from_frame(frame, units), "Simulated readings")
    channels: Row = {column: column for column in frame.columns}
    entered: Row = {
        "building_name": name,
        "readings": readings,
        "healthy": HEALTHY,
        "electricity_price": "0.14/kWh",
    }
    return Record(entered | channels | more)


def _air_handler() -> Record:
    """Its outdoor damper jams nearly wide open in the second of three weeks."""
    weeks = (
        air_handler(9, 4, start="2024-10-21"),
        air_handler(12, 1, start="2024-10-30", fraction=0.85),
    )
    frame = pd.concat(weeks).rename(columns=_POINTS)
    degrees = frame.filter(regex="Temp$").columns
    frame[degrees] += np.random.default_rng(3).normal(0, 0.1, frame[degrees].shape).round(1)
    units = dict.fromkeys(frame.filter(like="Temp").columns, "°C")
    readings = Readings.from_frame(frame.round(2), units | {_POINTS["supply_flow_l_s"]: "L/s"})
    return Record({
        "building_name": "Made-up air handler", "city": "Winnipeg", "examine_trends": "yes",
        "readings": to_attachment(readings, "Made-up trends"), "coil_heat": "gas",
        "electricity_price": "0.11/kWh", "gas_price": "0.35/m³",
    })  # fmt: skip


def records() -> list[Record]:
    faults = {"2023-06-05": {LIGHTING: 50.0}, "2023-06-19": {LIGHTING: 50.0, CONDENSER: 60.0}}
    late = _readings({"2023-06-12": {"open_late_h": 3.0}}, 2)[[TOTAL, OUTDOOR]]
    return [
        _record("Simulated office, sub-metered", _readings(faults, 1), {}),
        _record("Simulated office, main meter", late, {"opening_hours": "Mon-Fri 08:00-18:00"}),
        _air_handler(),
    ]
