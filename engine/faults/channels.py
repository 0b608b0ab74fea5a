"""The channels that a diagnosis can use."""

OUTDOOR, TOTAL, ZONE = "outdoor_c", "total_kwh", "zone_c"
COOLING, HEATING, FAN = "cooling_kwh", "heating_kwh", "supply_fan_kwh"
EXHAUST_FAN, LIGHTS, PLUGS = "exhaust_fan_kwh", "lighting_kwh", "plug_kwh"

SUB_METERS = (COOLING, HEATING, FAN, EXHAUST_FAN, LIGHTS, PLUGS)
METERS = (TOTAL, *SUB_METERS)
LABELS = {
    TOTAL: "Main meter",
    OUTDOOR: "Outdoor temperature",
    ZONE: "Room temperature",
    COOLING: "Cooling",
    HEATING: "Heating",
    FAN: "Supply fan",
    EXHAUST_FAN: "Exhaust fan",
    LIGHTS: "Lighting",
    PLUGS: "Plug loads",
}
LOGGERS = {
    ZONE: "a room temperature logger",
    COOLING: "a power logger on the compressors",
    FAN: "a power logger on the supply fan",
    EXHAUST_FAN: "a power logger on the exhaust fan",
    LIGHTS: "a power logger on the lighting circuit",
}
