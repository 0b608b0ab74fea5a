"""Heating fuels: energy content, usual efficiency and emissions."""

from engine.inputs.units import US_GALLON_L

KWH_IN_GJ = 1000 / 3.6
USUAL_UNIT = {
    "electricity": "kwh",
    "natural_gas": "m3",
    "oil": "litre",
    "propane": "litre",
    "wood": "cord",
}
# Round higher heating values. A cord varies by a third with the species.
_GJ_IN = {
    ("natural_gas", "m3"): 0.038,
    ("oil", "litre"): 0.0385,
    ("oil", "us_gallon"): 0.0385 * US_GALLON_L,
    ("propane", "litre"): 0.0255,
    ("propane", "us_gallon"): 0.0255 * US_GALLON_L,
    ("wood", "cord"): 22.0,
}
GJ_IN = _GJ_IN | {
    (fuel, unit): gj
    for fuel in USUAL_UNIT
    for unit, gj in (("kwh", 1 / KWH_IN_GJ), ("gj", 1), ("therm", 0.105506))
}

# Assumptions, used only when no efficiency is typed, and printed as such.
EFFICIENCY_BY_FUEL = {"electricity": 100, "natural_gas": 80, "propane": 80, "oil": 78, "wood": 60}
EFFICIENCY_BY_BURNER = {
    "standing_pilot": 65, "spark_ignition": 70, "spark_and_damper": 75, "induced_draft": 80,
    "condensing": 94, "flue_damper": 70, "flame_retention": 78, "mid_efficiency": 84,
    "airtight_stove": 70,
}  # fmt: skip
OPEN_BURNERS = (
    "standing_pilot", "spark_ignition", "spark_and_damper", "conventional", "flue_damper",
    "flame_retention", "airtight_stove",
)  # fmt: skip
"""Those whose flue is open to the house's air."""

# g CO2e a kWh of fuel: EPA's Portfolio Manager factors for Canada, 2024. Wood's counts its CO2.
EMISSIONS = {"natural_gas": 181.0, "oil": 256.0, "propane": 220.0, "wood": 347.0}
GRID_EMISSIONS = {
    "AB": 520, "BC": 15.3, "MB": 2.2, "NB": 300, "NL": 17, "NS": 700, "NT": 180, "NU": 830,
    "ON": 36, "PE": 300, "QC": 1.8, "SK": 700, "YT": 80,
}  # fmt: skip
