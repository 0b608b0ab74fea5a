"""The example job's buildings. They, their bills and their audit are made up."""

import calendar
import datetime as dt
import math
import random

from engine.benchmarking.audit_fields import CALCULATIONS, SPACES
from engine.inputs.problems import Row
from engine.job import Site
from engine.measures.finding import Finding
from engine.measures.measure import Measure
from engine.site.bills import Bill, bills_cell

_PER_KWH, _PER_KW, _PER_THERM, _GAS_FIXED = 0.16, 17.0, 1.55, 120.0


def _bills() -> list[Bill]:
    """Two calendar years of an office in a cold climate. One peak stands out."""
    rng, bills = random.Random(4), []
    for year, month in ((2024 + at // 12, at % 12 + 1) for at in range(24)):
        days = calendar.monthrange(year, month)[1]
        first = dt.date(year, month, 1)
        dates = first.isoformat(), (first + dt.timedelta(days)).isoformat()
        outdoor = round(11 - 12.5 * math.cos((month - 1.1) * math.pi / 6) + rng.gauss(0, 1), 1)
        kwh = float(round((3_300 + 95 * max(outdoor - 13, 0)) * days * rng.gauss(1, 0.02), -1))
        kw = float(round((255 + 9 * max(outdoor - 13, 0)) * rng.gauss(1, 0.02)))
        kw += 150 if (year, month) == (2025, 3) else 0
        therms = float(round((9 + 14 * max(15 - outdoor, 0)) * days * rng.gauss(1, 0.03)))
        paid = round(kwh * _PER_KWH + kw * _PER_KW, 2), round(therms * _PER_THERM + _GAS_FIXED, 2)
        bills += [
            Bill("electricity", *dates, kwh, "kWh", paid[0], None, outdoor, kw),
            Bill("gas", *dates, therms, "therms", paid[1], None, outdoor),
        ]
    return sorted(bills, key=lambda bill: str(bill.fuel))


def _space(name: str, use: str, m2: float, hours: float, people: float, **more: str | float) -> Row:
    return {
        "name": name, "use": use, "area_m2": m2, "conditioned_m2": m2, "weekly_hours": float(hours),
        "weeks": 52.0, "occupants": float(people), **more,
    }  # fmt: skip


_SPACES = (
    _space("Offices, floors 2 to 5", "office", 5_900.0, 55, 190, hvac="vav_water", lamps="t8",
           plug_w_m2=9.0),
    _space("Lobby and meeting rooms", "office", 1_100.0, 55, 60, hvac="vav_water", lamps="led",
           plug_w_m2=4.0),
    _space("Staff cafeteria", "food_service", 400.0, 30, 80, hvac="rooftop", lamps="t8",
           plug_w_m2=25.0, original_use="office"),
)  # fmt: skip
_CALCULATIONS: tuple[Row, ...] = (
    {
        "key": "fans", "calculator": "schedule", "name": "Stop the air handlers at night",
        "motor_kw": 34.0, "hours_now": 126.0, "hours_after": 70.0,
    },
    {
        "key": "setback", "calculator": "setback", "setback_k": 4.0, "setback_hours": 98.0,
        "season_weeks": 30.0,
    },
    {
        "key": "lights", "calculator": "lighting", "name": "Change the office lights to LED",
        "fixtures": 820.0, "watts_now": 59.0, "watts_new": 28.0, "hours_now": 70.0,
        "hours_after": 55.0,
    },
    {
        "key": "air", "calculator": "ventilation", "name": "Ventilate by demand",
        "outdoor_air_l_s": 5_000.0, "hours_now": 70.0, "air_cut_pct": 30.0,
        "efficiency_now_pct": 76.0,
    },
    {
        "key": "boiler", "calculator": "boiler", "name": "Fit condensing boilers",
        "efficiency_now_pct": 76.0, "efficiency_new_pct": 91.0,
    },
)  # fmt: skip
_PRICED: dict[str, tuple[str | float, ...]] = {
    "fans": ("Run both air handlers from 5:00 to 19:00 on weekdays only.", 2_500.0, 0, 5.0,
             "None while the building is in use."),
    "setback": ("Hold 17 °C at night and at weekends, and start the warm-up earlier on Mondays.",
                1_500.0, 0, 5.0, "Those who work late will find it cooler."),
    "lights": ("Fit LED kits with occupancy sensors to the T8 troffers on floors 2 to 5.",
               98_000.0, 24_000.0, 15.0, "The light is more even, and does not flicker."),
    "air": ("Let carbon dioxide sensors set the outdoor dampers of both air handlers.", 14_000.0,
            3_000.0, 12.0, "None, if the sensors are kept calibrated."),
    "boiler": ("Replace the two boilers of 1984 when they are due. The cost is the extra over "
               "like-for-like boilers.", 65_000.0, 15_000.0, 25.0, "None."),
}  # fmt: skip
_OFFICE: Row = {
    "building_name": "Made-up office", "building_type": "office", "floor_area_m2": 7_400.0,
    "client": "Example Properties (made up)", "address": "100 Example Street", "city": "Boston",
    "state": "MA", "postal_code": "02110", "opening_hours": "Mon-Fri 07:00-18:00",
    "workers": 210.0, "computers": 240.0, "cooled_pct": 100.0, "floors": 5.0, "year_built": 1984,
    "main_heating_fuel": "gas", "boiler": "yes", "reheat": "yes", "main_cooling": "chiller",
    "water_heating_gas": "yes", "led_pct": 15.0, "window_glass": "multiple",
    "conditioned_area_m2": 7_400.0, "conditioned_floors": 5.0, "floors_below_grade": 0.0,
    "conditioned_floors_below_grade": 0.0, "year_renovated": 2006, "landmark": "no",
    "electricity_account": "E-000000", "gas_account": "G-000000",
    "electricity_price": f"{_PER_KWH}/kWh", "gas_price": f"{_PER_THERM}/therm",
    "demand_price": _PER_KW,
    "systems_seen": "Two air handlers on the roof serve variable-volume boxes with hot-water "
    "reheat. Two gas boilers of 1984 tested at 76 % efficiency. An air-cooled chiller dates from "
    "2006, and a rooftop unit serves the cafeteria.",
    "schedules_seen": "The air handlers run from 4:00 to 22:00 every day. The building is held at "
    "21 °C round the clock, and the lights stay on until the cleaners leave.",
    "comfort_seen": "Staff on the north side of the fifth floor find winter mornings cold.",
    "upkeep_seen": "The outdoor damper of the east air handler does not close fully. Filters are "
    "changed twice a year.",
    SPACES.name: SPACES.cell(_SPACES), CALCULATIONS.name: CALCULATIONS.cell(_CALCULATIONS),
    "bills": bills_cell(_bills()),
}  # fmt: skip
_OTHERS: tuple[Row, ...] = (
    {
        "building_name": "Made-up school", "building_type": "high_school",
        "floor_area_m2": 11_000.0, "city": "Ottawa", "workers": 85.0, "cooking": "yes",
        "electricity_kwh": 790_000.0, "gas_kwh": 1_750_000.0, "electricity_cost": 115_000.0,
        "gas_cost": 66_000.0,
    },
    {
        "building_name": "Made-up apartments", "building_type": "multifamily",
        "floor_area_m2": 9_200.0, "city": "Toronto", "electricity_kwh": 810_000.0,
        "gas_kwh": 1_650_000.0, "electricity_cost": 105_000.0, "gas_cost": 58_000.0,
    },
    {
        "building_name": "Made-up store, no bills", "building_type": "retail_store",
        "floor_area_m2": 1_800.0, "city": "Atlanta", "weekly_hours": 84.0,
        "main_heating_fuel": "gas", "main_cooling": "packaged", "led_pct": 80.0,
    },
    {
        "building_name": "Made-up tower", "building_type": "office", "floor_area_m2": 28_000.0,
        "city": "Shanghai", "office_pct": 70.0, "hotel_pct": 25.0, "hvac_hours_per_day": 11.0,
        "cooling_capacity_kw": 3_400.0, "electricity_kwh": 3_900_000.0,
    },
)  # fmt: skip


def audited_office() -> Site:
    names = ("description", "cost", "incentive", "life_years", "comfort")
    measures = tuple(
        Measure(
            f"calculator:{key}",
            typed={n: cell for n, cell in zip(names, cells, strict=True) if cell},
        )
        for key, cells in _PRICED.items()
    )
    damper: Row = {
        "name": "The east air handler's outdoor damper leaks",
        "description": "With the fan off, the blades stood about 2 cm open and cold air came in.",
        "next_step": "Replace the blade seals and adjust the linkage.",
    }
    return Site(
        {"building_id": "B1"} | _OFFICE,
        {"benchmarking": None},
        findings=(Finding("example:damper", typed=damper, origin="typed"),),
        measures=(*measures, Measure("benchmarking:tune_up", dismissed=True)),
    )


def sites() -> list[Site]:
    others = ({"building_id": f"B{at}"} | row for at, row in enumerate(_OTHERS, 2))
    return [audited_office(), *(Site.of("benchmarking", values) for values in others)]
