"""The reminder that goes with any advice to tighten a house that burns fuel."""

from engine.inputs.records import Record
from engine.results.blocks import Message

REMINDER = Message(
    "Combustion safety: a tighter house can spill flue gases indoors. Test every fuel-burning "
    "appliance for spillage before and after sealing, and fit carbon monoxide alarms.",
    "warning",
)


def needs_reminder(record: Record) -> bool:
    """Unless the house is known to be without a flame."""
    advised = record.number("natural_ach") is not None or record.text("retrofit_model")
    flue = record.text("has_flue") == "yes" or record.number("heating_flue_mm")
    return bool(advised and (record.text("heating_fuel") != "electricity" or flue))
