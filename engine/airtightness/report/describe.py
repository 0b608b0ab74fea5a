"""A calculated house's blocks, topic by topic."""

from engine.airtightness import topics
from engine.airtightness.blower_door.blocks import blower_door_blocks
from engine.airtightness.cost.report import cost_blocks
from engine.airtightness.model import AirtightnessModel
from engine.airtightness.report import combustion
from engine.airtightness.report.house import house_blocks
from engine.airtightness.retrofit.report import retrofit_blocks
from engine.inputs.records import Record
from engine.inputs.schema import Topic
from engine.inputs.units import UnitSystem
from engine.results.blocks import Block

_ADVICE = {
    topics.BLOWER_DOOR: blower_door_blocks,
    topics.COST: cost_blocks,
    topics.RETROFIT: retrofit_blocks,
}


def topic_blocks(
    topic: Topic, record: Record, model: AirtightnessModel, system: UnitSystem
) -> list[Block]:
    """Empty when nothing has been entered for the topic."""
    if topic is topics.ESTIMATE:
        return house_blocks(record, model, system)
    blocks = _ADVICE[topic](record, system)
    if blocks and topic is not topics.BLOWER_DOOR and combustion.needs_reminder(record):
        blocks.append(combustion.REMINDER)
    return blocks
