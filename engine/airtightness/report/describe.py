"""A calculated house's blocks, topic by topic."""

from engine.airtightness import topics
from engine.airtightness.blower_door.blocks import blower_door_blocks
from engine.airtightness.cost.report import cost_blocks
from engine.airtightness.energy.report import energy_blocks
from engine.airtightness.model import AirtightnessModel
from engine.airtightness.report.client import REMINDER, needs_reminder
from engine.airtightness.report.house import house_blocks
from engine.airtightness.retrofit.report import retrofit_blocks
from engine.inputs.records import Record
from engine.inputs.schema import Topic
from engine.inputs.units import UnitSystem
from engine.results.blocks import Block


def topic_blocks(
    topic: Topic, record: Record, model: AirtightnessModel, system: UnitSystem
) -> list[Block]:
    """Empty when nothing has been entered for the topic."""
    if topic is topics.ESTIMATE:
        return house_blocks(record, model, system)
    if topic is topics.BLOWER_DOOR:
        return blower_door_blocks(record, system)
    if topic is topics.ENERGY:
        return [*energy_blocks(record, system), *cost_blocks(record, system)]
    blocks = retrofit_blocks(record, system)
    return [*blocks, REMINDER] if blocks and needs_reminder(record) else blocks
