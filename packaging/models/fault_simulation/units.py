"""EnergyPlus objects for a zone's packaged unit, thermostat and exhaust fan."""

from collections.abc import Mapping

from engine.faults.levels import EXHAUST, FILTER
from fault_simulation.buildings import Building, Zone
from fault_simulation.coils import CONDENSER_C, WET_BULB_C, coil_curves
from fault_simulation.envelope import Objects

FLOW_M3_S_PER_W = 5.2e-5
EXHAUST_PA, EXHAUST_EFFICIENCY = 150, 0.4
UNIT = "ZoneHVAC:PackagedTerminalAirConditioner"


def add_unit(
    objects: Objects,
    name: str,
    building: Building,
    capacity_w: float,
    schedule: Mapping[str, str],
    changes: Mapping[str, float],
) -> None:
    """A draw-through unit: mixer, cooling coil, heater, fan."""
    flow = capacity_w * FLOW_M3_S_PER_W
    outdoor = flow * building.outdoor_air
    on = objects.share("Schedule:Constant", hourly_value=1)

    def between(inlet: str, outlet: str) -> dict[str, str]:
        return {
            "availability_schedule_name": on,
            "air_inlet_node_name": f"{name} {inlet}",
            "air_outlet_node_name": f"{name} {outlet}",
        }

    objects.add("OutdoorAir:Node", f"{name} outdoor")
    objects.add(
        "OutdoorAir:Mixer", f"{name} mixer", mixed_air_node_name=f"{name} mixed",
        outdoor_air_stream_node_name=f"{name} outdoor",
        return_air_stream_node_name=f"{name} return",
        relief_air_stream_node_name=f"{name} relief",
    )  # fmt: skip
    capacity, energy = (
        objects.share(
            "Curve:Biquadratic", coefficient1_constant=c[0], coefficient2_x=c[1],
            coefficient3_x_2=c[2], coefficient4_y=c[3], coefficient5_y_2=c[4],
            coefficient6_x_y=c[5], minimum_value_of_x=WET_BULB_C[0],
            maximum_value_of_x=WET_BULB_C[1], minimum_value_of_y=CONDENSER_C[0],
            maximum_value_of_y=CONDENSER_C[1],
        )
        for c in coil_curves(building.curves, building.cop, changes)
    )  # fmt: skip
    objects.add(
        "Coil:Cooling:DX:SingleSpeed", f"{name} cooling", **between("mixed", "cooled"),
        gross_rated_total_cooling_capacity=capacity_w, gross_rated_sensible_heat_ratio=0.75,
        gross_rated_cooling_cop=building.cop, rated_air_flow_rate=flow,
        total_cooling_capacity_function_of_temperature_curve_name=capacity,
        total_cooling_capacity_function_of_flow_fraction_curve_name=_line(objects, 0.2),
        energy_input_ratio_function_of_temperature_curve_name=energy,
        energy_input_ratio_function_of_flow_fraction_curve_name=_line(objects, -0.15),
        part_load_fraction_correlation_curve_name=_line(objects, building.cycling_loss),
    )  # fmt: skip
    gas = building.heating == "gas"
    heater = "Coil:Heating:Fuel" if gas else "Coil:Heating:Electric"
    objects.add(
        heater, f"{name} heating", **between("cooled", "heated"),
        nominal_capacity=1.3 * capacity_w, **({"fuel_type": "NaturalGas"} if gas else {}),
    )  # fmt: skip
    objects.add(
        "Fan:OnOff", f"{name} supply_fan", **between("heated", "supply"), maximum_flow_rate=flow,
        pressure_rise=building.fan_pa * (1 + changes.get(FILTER, 0) / 100),
        fan_total_efficiency=0.52, motor_efficiency=0.85,
    )  # fmt: skip
    modes = ("cooling", "heating", "no_load")
    objects.add(
        UNIT, f"{name} unit", **between("return", "supply"),
        outdoor_air_mixer_object_type="OutdoorAir:Mixer", outdoor_air_mixer_name=f"{name} mixer",
        **{f"{mode}_supply_air_flow_rate": flow for mode in modes},
        **{f"{mode}_outdoor_air_flow_rate": outdoor for mode in modes},
        supply_air_fan_object_type="Fan:OnOff", supply_air_fan_name=f"{name} supply_fan",
        heating_coil_object_type=heater, heating_coil_name=f"{name} heating",
        cooling_coil_object_type="Coil:Cooling:DX:SingleSpeed", cooling_coil_name=f"{name} cooling",
        fan_placement="DrawThrough", supply_air_fan_operating_mode_schedule_name=schedule["fan"],
    )  # fmt: skip


def add_exhaust(
    objects: Objects,
    name: str,
    building: Building,
    zone: Zone,
    schedule: Mapping[str, str],
    changes: Mapping[str, float],
) -> None:
    """The fan's air is made up by the zone's leaks, so it is left out of the unit's balance."""
    power_w = building.exhaust_w_m2 * zone.floor_m2
    objects.add(
        "Fan:ZoneExhaust", f"{name} exhaust_fan", availability_schedule_name=schedule["exhaust"],
        fan_total_efficiency=EXHAUST_EFFICIENCY * (1 - changes.get(EXHAUST, 0) / 100),
        pressure_rise=EXHAUST_PA, maximum_flow_rate=power_w * EXHAUST_EFFICIENCY / EXHAUST_PA,
        air_inlet_node_name=f"{name} extract", air_outlet_node_name=f"{name} discharge",
        system_availability_manager_coupling_mode="Decoupled",
        balanced_exhaust_fraction_schedule_name=objects.share("Schedule:Constant", hourly_value=1),
    )  # fmt: skip


def add_controls(objects: Objects, name: str, schedule: Mapping[str, str]) -> None:
    """The thermostat, and the zone's connections to its unit and exhaust fan."""
    set_points = objects.share(
        "ThermostatSetpoint:DualSetpoint",
        heating_setpoint_temperature_schedule_name=schedule["heating"],
        cooling_setpoint_temperature_schedule_name=schedule["cooling"],
    )
    objects.add(
        "ZoneControl:Thermostat", f"{name} thermostat", zone_or_zonelist_name=name,
        control_type_schedule_name=objects.share("Schedule:Constant", hourly_value=4),
        control_1_object_type="ThermostatSetpoint:DualSetpoint", control_1_name=set_points,
    )  # fmt: skip
    served_by = (("Fan:ZoneExhaust", "exhaust_fan"), (UNIT, "unit"))
    equipment = [
        {
            "zone_equipment_object_type": kind,
            "zone_equipment_name": f"{name} {label}",
            "zone_equipment_cooling_sequence": order,
            "zone_equipment_heating_or_no_load_sequence": order,
        }
        for order, (kind, label) in enumerate(served_by, start=1)
    ]
    outlets = [{"node_name": f"{name} {node}"} for node in ("return", "extract")]
    objects.add(
        "ZoneHVAC:EquipmentConnections", f"{name} connections", zone_name=name,
        zone_conditioning_equipment_list_name=objects.share(
            "ZoneHVAC:EquipmentList", equipment=equipment
        ),
        zone_air_inlet_node_or_nodelist_name=f"{name} supply",
        zone_air_exhaust_node_or_nodelist_name=objects.share("NodeList", nodes=outlets),
        zone_air_node_name=f"{name} air",
    )  # fmt: skip


def _line(objects: Objects, slope: float) -> str:
    """A straight line that is 1 at full flow or load."""
    return objects.share(
        "Curve:Quadratic", coefficient1_constant=1 - slope, coefficient2_x=slope,
        coefficient3_x_2=0, minimum_value_of_x=0, maximum_value_of_x=1.5,
    )  # fmt: skip
