"""Rebuild the laws' rates in resources: python packaging/models/emission_limits.py DIR

DIR holds bps_limits.csv.gz (law, use, period, limit, unit) and berdo_use_map.csv.gz
(property_type, berdo_use), both from open-bps 0.2.0.
"""

import json
import sys
from pathlib import Path

import pandas as pd

from engine.benchmarking.limits import RATES
from engine.inputs.units import FOOT_M

_KG_M2 = {"tCO2e/ft2": 1000 / FOOT_M**2, "kgCO2e/ft2": 1 / FOOT_M**2, "kgCO2e/m2": 1}
_PROPERTY_TYPES = {
    "office": "Office", "financial_office": "Financial Office", "bank": "Bank Branch",
    "medical_office": "Medical Office", "diagnostic_office": "Medical Office",
    "school": "K-12 School", "college": "College/University", "preschool": "Pre-school/Daycare",
    "other_education": "Other - Education", "adult_education": "Adult Education",
    "vocational_school": "Vocational School", "hotel": "Hotel", "motel": "Hotel",
    "dormitory": "Residence Hall/Dormitory", "other_lodging": "Other - Lodging/Residential",
    "multifamily": "Multifamily Housing", "nursing": "Senior Living Community",
    "residential_care": "Residential Care Facility", "retail": "Retail Store",
    "supercenter": "Wholesale Club/Supercenter", "dealership": "Automobile Dealership",
    "strip_mall": "Strip Mall", "lifestyle_center": "Lifestyle Center",
    "other_mall": "Other - Mall", "enclosed_mall": "Enclosed Mall", "food_sales": "Food Sales",
    "supermarket": "Supermarket/Grocery Store",
    "convenience_store": "Convenience Store without Gas Station", "food_service": "Food Service",
    "restaurant": "Restaurant", "other_food_service": "Other - Restaurant/Bar",
    "warehouse": "Non-Refrigerated Warehouse", "distribution_center": "Distribution Center",
    "self_storage": "Self-Storage Facility", "refrigerated_warehouse": "Refrigerated Warehouse",
    "hospital": "Hospital (General Medical & Surgical)",
    "specialty_hospital": "Other - Specialty Hospital",
    "outpatient": "Urgent Care/Clinic/Other Outpatient",
    "surgical_center": "Ambulatory Surgical Center",
    "rehabilitation": "Outpatient Rehabilitation/Physical Therapy", "laboratory": "Laboratory",
    "library": "Library", "recreation": "Other - Recreation",
    "fitness": "Fitness Center/Health Club/Gym", "bowling": "Bowling Alley", "museum": "Museum",
    "cinema": "Movie Theater", "theatre": "Performing Arts", "meeting_hall": "Social/Meeting Hall",
    "assembly": "Other - Entertainment/Public Assembly",
    "terminal": "Transportation Terminal/Station", "worship": "Worship Facility",
    "courthouse": "Courthouse", "fire_or_police": "Other - Public Services",
    "public_services": "Other - Public Services", "service": "Other - Services",
    "vehicle_repair": "Repair Services (Vehicle, Shoe, Locksmith, etc.)",
    "post_office": "Mailing Center/Post Office",
    "personal_services": "Personal Services (Health/Beauty, Dry Cleaning, etc.)",
    "technology": "Other - Technology/Science", "industrial": "Manufacturing/Industrial Plant",
    "data_center": "Data Center", "parking": "Parking",
}  # fmt: skip
"""Portfolio Manager's name for each use, a model-labelled list. A part takes that of its type."""
_IN_NEW_YORK = {"Senior Living Community": "Senior Care Community"}
_ONLY_IN_BOSTON = {
    "education": "Education", "lodging": "Lodging", "pool": "Assembly", "utility": "Services",
    "personal_services": "Services",
}  # fmt: skip
_IN_VANCOUVER = {"office": "Office"} | dict.fromkeys(
    ("retail", "strip_mall", "enclosed_mall"), "Retail"
)


def main(folder: Path) -> None:
    limits = pd.read_csv(folder / "bps_limits.csv.gz", dtype={"period": str})
    berdo = pd.read_csv(folder / "berdo_use_map.csv.gz", index_col=0)["berdo_use"].to_dict()
    names: dict[str, dict[str, str]] = {
        "nyc_ll97": {use: _IN_NEW_YORK.get(name, name) for use, name in _PROPERTY_TYPES.items()},
        "boston_berdo": {u: str(berdo.get(n)) for u, n in _PROPERTY_TYPES.items()}
        | _ONLY_IN_BOSTON,
        "vancouver": _IN_VANCOUVER,
    }
    steps: dict[tuple[str, str], list[tuple[int, float]]] = {}
    for row in limits.to_dict("records"):
        step = int(row["period"][:4]), round(row["limit"] * _KG_M2[row["unit"]], 5)
        steps.setdefault((row["law"], row["use"]), []).append(step)
    table = {
        law: {use: (name, steps[law, name]) for use, name in of_use.items()}
        for law, of_use in names.items()
    }
    RATES.write_text(json.dumps(table, separators=(",", ":")), "utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
