"""EnergyPlus objects for a zone's fabric and gains, and the load that its unit is sized for."""

import json
from collections import defaultdict
from collections.abc import Mapping
from typing import Any

import numpy as np

from fault_simulation.buildings import Building, Zone


class Objects:
    """An epJSON input in the making."""

    def __init__(self) -> None:
        self.by_kind: dict[str, dict[str, Any]] = defaultdict(dict)
        self._shared: dict[str, str] = {}

    def add(self, kind: str, name: str, /, **fields: object) -> str:
        self.by_kind[kind][name] = fields
        return name

    def share(self, kind: str, /, **fields: object) -> str:
        """The name of an object with these fields, which is added once."""
        key = json.dumps([kind, fields])
        if key not in self._shared:
            self._shared[key] = self.add(kind, f"shared {len(self._shared)}", **fields)
        return self._shared[key]


def design_load_w(building: Building, zone: Zone, outdoor_c: float) -> float:
    """A hand estimate of the peak cooling load. It never sees a fault, so sizes stay frozen."""
    rise, windows = max(outdoor_c - building.cooling_c, 4), sum(zone.windows_m2)
    fabric = building.wall_u * (sum(zone.walls_m2) - windows) * (rise + 3)
    fabric += building.roof_u * zone.roof_m2 * (rise + 12) + building.window_u * windows * rise
    air = 0.45 * building.air_changes * zone.floor_m2 * zone.height_m * rise
    gains = zone.floor_m2 * (building.lights_w_m2 + building.plug_w_m2) + 120 * zone.people
    load = fabric + air + gains + 300 * building.solar_gain * windows
    return load * (1.15 + 2 * building.outdoor_air)


def add_fabric(objects: Objects, name: str, building: Building, zone: Zone) -> None:
    """Only areas and directions matter: nothing shades a surface, so each stands on its own."""
    objects.add(
        "Zone", name, floor_area=zone.floor_m2, volume=zone.floor_m2 * zone.height_m,
        ceiling_height=zone.height_m,
    )  # fmt: skip

    def surface(label: str, kind: str, layers: str, beyond: str, corners: list[Any]) -> None:
        outside = beyond == "Outdoors"
        objects.add(
            "BuildingSurface:Detailed", f"{name} {label}", surface_type=kind, zone_name=name,
            construction_name=layers, outside_boundary_condition=beyond,
            sun_exposure="SunExposed" if outside else "NoSun",
            wind_exposure="WindExposed" if outside else "NoWind",
            vertices=[
                {f"vertex_{axis}_coordinate": v for axis, v in zip("xyz", corner, strict=True)}
                for corner in corners
            ],
        )  # fmt: skip

    side, high = zone.floor_m2**0.5, zone.height_m
    square = [(0, side), (0, 0), (side, 0), (side, side)]
    roof = _layers(objects, building.roof_u, 0.3 if building.heavy else 0.02)
    above = "Outdoors" if zone.roof_m2 else "Adiabatic"
    surface("roof", "Roof", roof, above, [(x, y, high) for x, y in square])
    slab = _layers(objects, 0.4, 0.1)
    surface("floor", "Floor", slab, "Ground", [(x, y, 0) for x, y in reversed(square)])
    wall = _layers(objects, building.wall_u, 0.2 if building.heavy else 0.015)
    glass = objects.share(
        "WindowMaterial:SimpleGlazingSystem", u_factor=building.window_u,
        solar_heat_gain_coefficient=building.solar_gain,
    )  # fmt: skip
    for index, (dx, dy) in enumerate([(-1, 0), (0, 1), (1, 0), (0, -1)]):
        length = zone.walls_m2[index] / high
        if not length:
            continue
        x, y = dx * length, dy * length
        surface(
            f"wall {index}", "Wall", wall, "Outdoors",
            [(0, 0, high), (0, 0, 0), (x, y, 0), (x, y, high)],
        )  # fmt: skip
        if zone.windows_m2[index]:
            objects.add(
                "Window", f"{name} window {index}", building_surface_name=f"{name} wall {index}",
                construction_name=objects.share("Construction", outside_layer=glass),
                starting_x_coordinate=0.05 * length, starting_z_coordinate=0.8,
                length=0.9 * length, height=zone.windows_m2[index] / (0.9 * length),
            )  # fmt: skip


def add_gains(
    objects: Objects,
    name: str,
    building: Building,
    zone: Zone,
    schedule: Mapping[str, str],
    changes: Mapping[str, float],
) -> None:
    def more(what: str) -> float:
        return 1 + changes.get(f"more_{what}_pct", 0) / 100

    place = {"zone_or_zonelist_or_space_or_spacelist_name": name}
    objects.add(
        "People", f"{name} people", **place, number_of_people_schedule_name=schedule["people"],
        number_of_people=zone.people * more("people"), fraction_radiant=0.3,
        activity_level_schedule_name=objects.share("Schedule:Constant", hourly_value=120),
    )  # fmt: skip
    objects.add(
        "Lights", f"{name} lighting", **place, schedule_name=schedule["lights"],
        lighting_level=zone.floor_m2 * building.lights_w_m2 * more("lights"),
        fraction_radiant=0.4, fraction_visible=0.2,
    )  # fmt: skip
    objects.add(
        "ElectricEquipment", f"{name} plug", **place, schedule_name=schedule["plug"],
        design_level=zone.floor_m2 * building.plug_w_m2 * more("plug"), fraction_radiant=0.3,
    )  # fmt: skip
    flow_m3_s = building.air_changes * zone.floor_m2 * zone.height_m / 3600
    objects.add(
        "ZoneInfiltration:DesignFlowRate", f"{name} leaks", **place,
        schedule_name=objects.share("Schedule:Constant", hourly_value=1),
        design_flow_rate=flow_m3_s * more("infiltration"), constant_term_coefficient=0.4,
        temperature_term_coefficient=0.02, velocity_term_coefficient=0.1,
    )  # fmt: skip


def _layers(objects: Objects, u_value: float, masonry_m: float) -> str:
    """Masonry inside enough insulation to give the U-value, air films included."""
    masonry = objects.share(
        "Material", roughness="MediumRough", thickness=masonry_m, conductivity=1.0,
        density=1800, specific_heat=900,
    )  # fmt: skip
    resistance = float(np.maximum(1 / u_value - 0.17 - masonry_m, 0.02))
    insulation = objects.share(
        "Material:NoMass", roughness="MediumRough", thermal_resistance=resistance,
        solar_absorptance=0.6,
    )  # fmt: skip
    return objects.share("Construction", outside_layer=insulation, layer_2=masonry)
