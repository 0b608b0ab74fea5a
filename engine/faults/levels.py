"""The six faults, with the levels and severity thresholds of the paper's Table 5."""

from dataclasses import dataclass

THERMOSTAT = "thermostat_offset"
UNDERCHARGE = "refrigerant_undercharge"
FILTER = "dirty_filter"
CONDENSER = "condenser_fouling"
EXHAUST = "exhaust_fan_wear"
LIGHTING = "lighting_delay"

SEVERITIES = ("low", "medium", "high")
HEALTHY_DELAY_MINUTES = 10


@dataclass(frozen=True)
class Scale:
    """The levels at which a fault is simulated, and the last level of low and of medium."""

    levels: tuple[float, ...]
    low_up_to: float
    medium_up_to: float
    unit: str

    def severity(self, level: float) -> str:
        """Low, medium or high. An offset of either sign is graded by its size."""
        if abs(level) > self.medium_up_to:
            return "high"
        return "medium" if abs(level) > self.low_up_to else "low"


SCALES = {
    THERMOSTAT: Scale((1, 2, 3, 4, 5), 2, 3, "K"),
    UNDERCHARGE: Scale((10, 20, 30), 10, 20, "% of the charge lost"),
    FILTER: Scale((50, 60, 70, 80, 90), 60, 70, "% more fan pressure"),
    CONDENSER: Scale((50, 60, 70, 80, 90), 60, 70, "% of the airflow lost"),
    EXHAUST: Scale((4, 8, 12, 16, 20), 8, 16, "% of the efficiency lost"),
    LIGHTING: Scale((20, 30, 40, 50, 60), 30, 40, "minutes of delay"),
}
FAULTS = tuple(SCALES)
