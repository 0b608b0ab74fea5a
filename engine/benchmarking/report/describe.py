"""One building's result for each topic."""

from engine.benchmarking import fields
from engine.benchmarking.fields import BUILDING
from engine.benchmarking.model import BenchmarkModel
from engine.benchmarking.report import model_blocks
from engine.benchmarking.report.benchmark import benchmark_blocks
from engine.benchmarking.report.energy import WEATHER_HINT, energy_blocks
from engine.benchmarking.wording import Units
from engine.inputs.records import Record
from engine.inputs.schema import Topic
from engine.results.blocks import Block, Headline, Message

_MOST_WARNINGS = 8


def topic_blocks(topic: Topic, record: Record, model: BenchmarkModel, units: Units) -> list[Block]:
    makers = {
        fields.BENCHMARK: lambda: benchmark_blocks(record, model, units),
        fields.ENERGY: lambda: energy_blocks(record, units),
        fields.PREDICTED: lambda: model_blocks.predicted_blocks(record, units),
        fields.EPA: lambda: model_blocks.epa_blocks(record, units),
        fields.SHANGHAI: lambda: model_blocks.shanghai_blocks(record),
    }
    return makers[topic]()


def with_problems(blocks: list[Block], record: Record) -> list[Block]:
    """Under the headline, where they cannot be missed."""
    sentences = BUILDING.problems(record)
    if len(sentences) > _MOST_WARNINGS:
        sentences[_MOST_WARNINGS - 1 :] = [" ".join(sentences[_MOST_WARNINGS - 1 :])]
    lead = sum(isinstance(block, Headline) for block in blocks[:2])
    return [*blocks[:lead], *(Message(text, "warning") for text in sentences), *blocks[lead:]]


def page_blocks(topic: Topic, record: Record, model: BenchmarkModel, units: Units) -> list[Block]:
    """For the window, where each page stands alone."""
    blocks = topic_blocks(topic, record, model, units)
    if topic is fields.ENERGY and "bills" in record.values and not record.text("weather_splits"):
        blocks.append(WEATHER_HINT)
    return (
        with_problems(blocks, record)
        if blocks
        else [Message(topic.welcome), *with_problems([], record)]
    )
