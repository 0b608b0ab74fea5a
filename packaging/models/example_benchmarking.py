"""The example job's buildings. They and their bills are made up."""

import datetime as dt
import math
import random

from engine.inputs.problems import Row
from engine.inputs.records import Record
from engine.site.bills import Bill, bills_cell


def _bills() -> list[Bill]:
    """Two years of an office in a cold climate, read about the 10th of each month."""
    rng, bills = random.Random(4), []
    reads = [dt.date(2024 + month // 12, month % 12 + 1, rng.randint(8, 12)) for month in range(25)]
    for fuel, unit, price in (("electricity", "kWh", 0.17), ("gas", "therms", 1.35)):
        for at, start in enumerate(reads[:-1]):
            end = reads[at + 1]
            outdoor = 10.5 - 13 * math.cos((start.month - 1) * math.pi / 6) + rng.gauss(0, 1)
            a_day = (
                3_700 + 120 * max(outdoor - 14, 0)
                if unit == "kWh"
                else 9 + 9.5 * max(15 - outdoor, 0)
            )
            amount = float(round(a_day * (end - start).days * rng.gauss(1, 0.03)))
            cost, dates = round(amount * price, 2), (start.isoformat(), end.isoformat())
            bills.append(Bill(fuel, *dates, amount, unit, cost, None, round(outdoor, 1)))
    return bills


def records() -> list[Record]:
    buildings: list[Row] = [
        {
            "building_name": "Made-up office", "building_type": "office", "floor_area_m2": 7_400.0,
            "city": "Chicago", "weekly_hours": 60.0, "workers": 210.0, "computers": 240.0,
            "cooled_pct": 100.0, "floors": 5.0, "year_built": 1984, "bills": bills_cell(_bills()),
        },
        {
            "building_name": "Made-up school", "building_type": "high_school",
            "floor_area_m2": 11_000.0, "city": "Denver", "workers": 85.0, "cooking": "yes",
            "electricity_kwh": 720_000.0, "gas_kwh": 880_000.0, "electricity_cost": 86_000.0,
            "gas_cost": 31_000.0,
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
    ]  # fmt: skip
    return [Record({"building_id": f"B{at}"} | row) for at, row in enumerate(buildings, 1)]
