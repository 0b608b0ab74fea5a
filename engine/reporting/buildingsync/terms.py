"""BuildingSync's words for ours."""

NAMESPACE = "http://buildingsync.net/schemas/bedes-auc/2019"
NO_ZIP, POSTAL_CODE = "00000", "Postal code"
"""The schema takes only a US ZIP code. Any other is written as the first, and in full in a
user-defined field named by the second."""
MONTHS = 12
OCCUPANCIES = {
    "office": "Office", "financial_office": "Office-Financial", "bank": "Bank",
    "medical_office": "Health care-Outpatient non-diagnostic", "school": "Education",
    "education": "Education", "elementary_school": "Education-Primary",
    "high_school": "Education-Secondary", "college": "Education-Higher",
    "preschool": "Education-Preschool or daycare", "lodging": "Lodging",
    "hotel": "Lodging with extended amenities", "motel": "Lodging with limited amenities",
    "dormitory": "Lodging-Institutional", "multifamily": "Multifamily",
    "nursing": "Health care-Skilled nursing facility", "retail": "Retail",
    "retail_store": "Retail-Dry goods retail", "strip_mall": "Retail-Strip mall",
    "enclosed_mall": "Retail-Enclosed mall", "food_sales": "Food sales",
    "supermarket": "Food sales-Grocery store", "convenience_store": "Convenience store",
    "food_service": "Food service", "restaurant": "Food service-Full",
    "fast_food": "Food service-Fast", "warehouse": "Warehouse-Unrefrigerated",
    "self_storage": "Warehouse-Self-storage", "refrigerated_warehouse": "Warehouse-Refrigerated",
    "hospital": "Health care-Inpatient hospital", "outpatient": "Health care-Outpatient facility",
    "laboratory": "Laboratory", "assembly": "Assembly-Public", "recreation": "Recreation",
    "ice_rink": "Recreation-Ice rink", "fitness": "Recreation-Fitness center",
    "entertainment": "Assembly-Cultural entertainment", "arena": "Assembly-Indoor arena",
    "meeting_hall": "Assembly-Social entertainment", "worship": "Assembly-Religious",
    "public_order": "Public safety", "fire_or_police": "Public safety station",
    "fire_station": "Public safety station-Fire", "police_station": "Public safety station-Police",
    "courthouse": "Courthouse", "service": "Service", "post_office": "Service-Postal",
    "vehicle_repair": "Service-Repair", "mixed": "Mixed-use commercial",
    "industrial": "Industrial", "data_center": "Data center", "parking": "Parking",
    "pool": "Recreation-Pool", "utility": "Utility", "other": "Other",
}  # fmt: skip
USE_FIELD = "Wattwalk type"
"""A user-defined field, since BuildingSync has no word for some uses, such as a library."""
ID_FIELD = "Building ID"
RESOURCES = {
    "electricity": "Electricity", "gas": "Natural gas", "fuel_oil": "Fuel oil no 2",
    "propane": "Propane", "steam": "District steam", "district_heat": "District steam",
    "hot_water": "District hot water", "chilled_water": "District chilled water", "wood": "Wood",
    "solar": "Electricity-Onsite generated", "export": "Electricity-Exported", "diesel": "Diesel",
    "kerosene": "Kerosene", "fuel_oil_1": "Fuel oil no 1", "fuel_oil_4": "Fuel oil no 4",
    "fuel_oil_6": "Fuel oil no 5 and no 6", "coal": "Coal",
}  # fmt: skip
UNITS_WRITTEN = {"electricity": "kWh", "solar": "kWh", "gas": "therms"}
UNITS_READ = {"MCF": "MMcf", "Mlbs": "MMlb", "Mass ton": "US tons"}
"""Those whose words mean something else on a bill. In the schema, M is a million."""
LAMPS = {
    "led": ("SolidStateLighting", "LED"), "t8": ("LinearFluorescent", "T8"),
    "t12": ("LinearFluorescent", "T12"), "t5": ("LinearFluorescent", "T5"),
    "cfl": ("CompactFluorescent", ""), "hid": ("HighIntensityDischarge", ""),
    "halogen": ("Halogen", ""), "incandescent": ("Incandescent", ""),
    "other": ("OtherCombination", ""),
}  # fmt: skip
SYSTEMS = {
    "whole": ("General Controls and Operations", "Uncategorized"),
    "heating": ("Heating System", "OtherHVAC"),
    "heating.air": ("Air Distribution", "OtherHVAC"),
    "heating.ceiling": ("Roof", "BuildingEnvelopeModifications"),
    "heating.walls": ("Wall", "BuildingEnvelopeModifications"),
    "heating.windows_doors": ("Fenestration", "BuildingEnvelopeModifications"),
    "heating.foundation": ("Foundation", "BuildingEnvelopeModifications"),
    "cooling": ("Cooling System", "OtherHVAC"),
    "fans": ("Fan", "OtherHVAC"),
    "hot_water": ("Domestic Hot Water", "ServiceHotWaterSystems"),
    "lighting": ("Lighting", "LightingImprovements"),
    "equipment": ("Plug Load", "PlugLoadReductions"),
    "other": ("Other", "Uncategorized"),
}
"""By a measure's end use: the system that it affects, and its category of technology."""
TIERS = {"low_cost": "Low-Cost or No-Cost", "capital": "Capital"}
FLOORS = {
    "FloorsAboveGrade": "floors",
    "FloorsBelowGrade": "floors_below_grade",
    "ConditionedFloorsAboveGrade": "conditioned_floors",
    "ConditionedFloorsBelowGrade": "conditioned_floors_below_grade",
}
USAGES = {"weekly_hours": "Hours per week", "weeks": "Weeks per year"}
