"""A finding: what an analysis, or the auditor, says about a site."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from engine.inputs.dates import Date
from engine.inputs.fields import Field
from engine.inputs.schema import Schema
from engine.measures.measure import Measure
from engine.measures.review import Item
from engine.results.blocks import Block

FINDING = Schema("finding", (
    Field("name", "Finding", "A few words for a heading.", needed=True),
    Field("description", "What was seen", "The evidence, with its figures and their ranges."),
    Field("location", "Where", "The room, the equipment or the place of a leak."),
    Field("next_step", "What to do next", "The check on site, or the remedy."),
    Date("start", "First seen", "The first day on which it showed."),
    Date("end", "Ended", "The last day on which it showed. Blank while it continues.",
         hint="It continues"),
))  # fmt: skip


@dataclass(frozen=True)
class Finding(Item):
    remedy: Measure | None = field(default=None, compare=False)
    """The measure that the analysis would make of it, with the energy at stake."""
    evidence: Sequence[Block] = field(default=(), compare=False)
    """The charts and tables that show it."""

    @property
    def measure(self) -> Measure:
        """What one click makes of it."""
        record = self.record
        words = {
            "name": self.name,
            "description": record.text("next_step"),
            "location": record.text("location"),
        }
        proposed = {name: text for name, text in words.items() if text}
        return Measure(
            f"finding:{self.key}",
            {**proposed, **(self.remedy.proposed if self.remedy else {})},
            origin="finding",
        )
