"""One EnergyPlus run: copies of a building side by side, each with its own faults."""

import json
from collections.abc import Mapping, Sequence
from datetime import date, timedelta
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fault_simulation.buildings import Building
from fault_simulation.envelope import Objects, add_fabric, add_gains, design_load_w
from fault_simulation.schedules import STEPS_PER_DAY, compact, schedules
from fault_simulation.units import add_controls, add_exhaust, add_unit

NEW_YEAR = date(2023, 1, 1)
SETTLING_DAYS = 4
METERED = ("cooling", "heating", "supply_fan", "exhaust_fan", "lighting", "plug")
COLUMNS = ("outdoor_c", *(f"{use}_kwh" for use in METERED), "zone_c")
VARIABLES = (
    "Site Outdoor Air Drybulb Temperature", "Cooling Coil Electricity Energy",
    "Heating Coil Electricity Energy", "Fan Electricity Energy", "Lights Electricity Energy",
    "Electric Equipment Electricity Energy", "Zone Mean Air Temperature",
)  # fmt: skip


def simulate(
    building: Building, epw: bytes, variants: Sequence[Mapping[str, float]], days: range
) -> NDArray[np.float32]:
    """Ten-minute values by variant, step and column of `COLUMNS`, for these days of the year."""
    from pyenergyplus.api import EnergyPlusAPI

    hourly_c = [float(line.split(b",")[6]) for line in epw.splitlines()[8:8768]]
    objects = _settings(range(max(days.start - SETTLING_DAYS, 0), days.stop), fmean(hourly_c))
    design_c = float(np.quantile(hourly_c, 0.996))
    for copy, changes in enumerate(variants):
        for index, zone in enumerate(building.zones):
            name = f"{copy}-{index}"
            schedule = {
                what: objects.share("Schedule:Compact", data=compact(values))
                for what, values in schedules(building, zone, changes).items()
            }
            capacity_w = building.oversize * design_load_w(building, zone, design_c)
            add_fabric(objects, name, building, zone)
            add_gains(objects, name, building, zone, schedule, changes)
            add_unit(objects, name, building, capacity_w, schedule, changes)
            add_exhaust(objects, name, building, zone, schedule, changes)
            add_controls(objects, name, schedule)
    with TemporaryDirectory() as scratch:
        model, weather = Path(scratch, "in.epJSON"), Path(scratch, "in.epw")
        model.write_text(json.dumps(objects.by_kind))
        weather.write_bytes(epw)
        api = EnergyPlusAPI()
        state = api.state_manager.new_state()
        api.runtime.set_console_output_status(state, False)
        failed = api.runtime.run_energyplus(state, ["-w", str(weather), "-d", scratch, str(model)])
        api.state_manager.delete_state(state)
        if failed:
            raise RuntimeError(Path(scratch, "eplusout.err").read_text()[-4000:])
        return _read(Path(scratch, "eplusout.eso"), len(variants), len(days) * STEPS_PER_DAY)


def _settings(days: range, mean_c: float) -> Objects:
    objects = Objects()
    objects.share("Version", version_identifier="25.2")
    objects.share("Timestep", number_of_timesteps_per_hour=6)
    objects.share("ConvergenceLimits", minimum_system_timestep=10)
    objects.share("SimulationControl", run_simulation_for_sizing_periods="No")
    objects.share(
        "Building", solar_distribution="MinimalShadowing", maximum_number_of_warmup_days=4
    )
    objects.share(
        "GlobalGeometryRules", starting_vertex_position="UpperLeftCorner",
        vertex_entry_direction="Counterclockwise", coordinate_system="World",
    )  # fmt: skip
    months = pd.date_range(NEW_YEAR, periods=12, freq="MS").month_name().str.lower()
    objects.share(
        "Site:GroundTemperature:BuildingSurface",
        **{f"{month}_ground_temperature": (mean_c + 2 * 21) / 3 for month in months},
    )
    first, last = (NEW_YEAR + timedelta(day) for day in (days[0], days[-1]))
    objects.share(
        "RunPeriod", begin_month=first.month, begin_day_of_month=first.day, begin_year=first.year,
        end_month=last.month, end_day_of_month=last.day, end_year=last.year,
        use_weather_file_holidays_and_special_days="No",
        use_weather_file_daylight_saving_period="No",
    )  # fmt: skip
    for variable in VARIABLES:
        objects.share("Output:Variable", variable_name=variable, reporting_frequency="Timestep")
    return objects


def _read(eso: Path, copies: int, steps: int) -> NDArray[np.float32]:
    """Energy is summed over a copy's zones; the room temperature is its first zone's."""
    keys = {}
    with eso.open() as lines:
        for line in lines:
            if line.startswith("End of Data Dictionary"):
                break
            if "!TimeStep" in line:
                number, _, key = line.lower().split(",")[:3]
                keys[number] = key
        table = pd.read_csv(
            lines, header=None, usecols=[0, 1], names=range(9), skiprows=1, dtype={0: "category"}
        )
    result = np.zeros((copies, steps, len(COLUMNS)), np.float32)
    for code, values in table.groupby(0)[1]:
        if code not in keys:
            continue
        series = values.to_numpy(float)[-steps:]
        if keys[str(code)] == "environment":
            result[:, :, 0] = series
            continue
        place, _, use = keys[str(code)].partition(" ")
        copy, zone = map(int, place.split("-"))
        if use:
            result[copy, :, 1 + METERED.index(use)] += series / 3.6e6
        elif zone == 0:
            result[copy, :, -1] = series
    return result
