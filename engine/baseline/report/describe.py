"""One meter's result on each page, with its problems beneath the answer."""

from engine.baseline import fields
from engine.baseline.outcome import outcome_of
from engine.baseline.report import baseline_page, savings_page
from engine.inputs.records import Record
from engine.inputs.schema import Topic
from engine.inputs.units import UnitSystem
from engine.results.blocks import Block, Message


def problems(record: Record) -> list[str]:
    """Those of the baseline. The ARX page tells its own."""
    bad = [
        f"{fields.METER[name].label}: {problem.message}"
        for name, problem in record.problems.items()
        if not name.startswith("arx_")
    ]
    return bad + record.text("baseline_remarks").splitlines()


def topic_blocks(
    topic: Topic, record: Record, system: UnitSystem, *, warn: bool = True
) -> list[Block]:
    """Empty when the page has neither an answer nor a problem."""
    outcome = outcome_of(record)
    page = savings_page if topic is fields.SAVINGS else baseline_page
    blocks = page.blocks(outcome, system) if outcome else []
    warnings = [Message(sentence, "warning") for sentence in problems(record) if warn]
    return [*blocks[:1], *warnings, *blocks[1:]]
