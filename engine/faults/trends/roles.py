"""What a trended point can be, and the auditor's corrections of what each was taken for."""

import json
from collections.abc import Mapping
from typing import Literal, NamedTuple

from engine.inputs.problems import Cell

Signal = Literal["air", "water", "command", "state", "pressure", "flow", "power"]


class Role(NamedTuple):
    label: str
    signal: Signal


ROLES = {
    "supply_c": Role("Supply air temperature", "air"),
    "supply_sp_c": Role("Supply air set point", "air"),
    "supply_heat_sp_c": Role("Supply air heating set point", "air"),
    "supply_cool_sp_c": Role("Supply air cooling set point", "air"),
    "mixed_c": Role("Mixed air temperature", "air"),
    "return_c": Role("Return air temperature", "air"),
    "outdoor_c": Role("Outdoor temperature", "air"),
    "heat_coil_c": Role("Air leaving the heating coil", "air"),
    "cool_coil_c": Role("Air leaving the cooling coil", "air"),
    "cool_valve_cmd": Role("Cooling valve", "command"),
    "heat_valve_cmd": Role("Heating valve", "command"),
    "oa_damper_cmd": Role("Outdoor air damper", "command"),
    "ra_damper_cmd": Role("Return air damper", "command"),
    "ea_damper_cmd": Role("Exhaust air damper", "command"),
    "fan_on": Role("Supply fan status", "state"),
    "fan_speed_cmd": Role("Supply fan speed", "command"),
    "supply_fan_kw": Role("Supply fan power", "power"),
    "return_fan_on": Role("Return fan status", "state"),
    "return_fan_speed_cmd": Role("Return fan speed", "command"),
    "return_fan_kw": Role("Return fan power", "power"),
    "compressor_on": Role("Compressor status", "state"),
    "occupied": Role("Occupied mode", "state"),
    "duct_pa": Role("Duct pressure", "pressure"),
    "duct_sp_pa": Role("Duct pressure set point", "pressure"),
    "supply_flow_l_s": Role("Supply airflow", "flow"),
    "supply_flow_sp_l_s": Role("Supply airflow set point", "flow"),
    "return_flow_l_s": Role("Return airflow", "flow"),
    "outdoor_flow_l_s": Role("Outdoor airflow", "flow"),
    "zone_c": Role("Room temperature", "air"),
    "zone_sp_c": Role("Room set point", "air"),
    "zone_heat_sp_c": Role("Room heating set point", "air"),
    "zone_cool_sp_c": Role("Room cooling set point", "air"),
    "zone_damper_cmd": Role("Box damper", "command"),
    "hot_supply_c": Role("Hot water supply temperature", "water"),
    "hot_supply_sp_c": Role("Hot water set point", "water"),
    "hot_return_c": Role("Hot water return temperature", "water"),
    "chilled_supply_c": Role("Chilled water supply temperature", "water"),
    "chilled_return_c": Role("Chilled water return temperature", "water"),
    "boiler_on": Role("Boiler status or firing rate", "state"),
    "pump_on": Role("Pump status", "state"),
}


class Point(NamedTuple):
    equipment: str
    role: str
    """Empty for a point that is not used."""
    reversed: bool | None = None
    """Whether a valve's or damper's signal is per cent closed. None leaves it to the readings."""


def is_set_point(role: str) -> bool:
    return "_sp_" in role


def corrections_in(cell: Cell) -> dict[str, Point]:
    """By the channel's name. Raises `ValueError` for a text that holds none."""
    try:
        saved = json.loads(cell) if isinstance(cell, str) and cell else {}
        points = {str(name): Point(*entry) for name, entry in saved.items()}
        if all(isinstance(p.equipment, str) and p.role in ("", *ROLES) for p in points.values()):
            return points
    except (AttributeError, TypeError):
        pass
    raise ValueError("These are no corrections of points.")


def corrections_cell(points: Mapping[str, Point]) -> str | None:
    return json.dumps(dict(points), ensure_ascii=False) if points else None
