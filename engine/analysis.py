"""What each subject gives the job, the reports and the command line."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from engine.inputs.attachments import Attachment
from engine.inputs.records import Record
from engine.inputs.schema import Schema
from engine.inputs.units import UnitSystem
from engine.learning.card import Card
from engine.progress import Progress
from engine.results.blocks import Section, Table

NAMES = ("airtightness", "benchmarking", "faults", "baseline")
"""In the order of the tabs and of a report. `engine.<name>.subject` holds each one's `SUBJECT`."""

MODEL_SUFFIX = ".wwmodel"
Model = Attachment | None
"""A user's model file, or None for the bundled model."""


@dataclass(frozen=True)
class Assessed:
    """A subject's calculated records, and what is needed to describe them."""

    records: Sequence[Record]
    system: UnitSystem
    cards: Mapping[str, Card]
    """Of the models that gave the results, and no others."""
    model: Model = None


@dataclass(frozen=True)
class Action:
    """Something that the client could do, for the summary page."""

    where: str
    what: str
    worth: float | None = None
    """Money a year, which the page rounds. None when no price is known."""
    span: tuple[float, float] | None = None
    """The worth's range."""
    note: str = ""
    """Stands in for a worth that is not known, such as the energy at stake."""
    so_far: float | None = None
    """Money lost within a year, which ranks an action whose yearly worth is not known."""


@dataclass(frozen=True)
class Analysis:
    name: str
    title: str
    report_title: str
    schema: Schema
    calculate: Callable[[Sequence[Record], Progress, Model], Sequence[Record]]
    """The records, each with a result. One that has a result keeps it."""
    cards: Callable[[Model], Mapping[str, Card]]
    """Of the models that would calculate now, by id. It refuses a file that cannot serve."""
    summary: Callable[[Assessed], Table]
    workbook: Callable[[Assessed], list[Section]]
    pdf: Callable[[Assessed], list[Section]]
    gist: Callable[[Assessed], list[str]]
    """Up to three plain sentences for a client, however many records there are."""
    actions: Callable[[Assessed], list[Action]]
    model_results: tuple[str, ...] = ("model",)
    """The results that hold the id of a model."""

    def models_used(self, records: Sequence[Record]) -> set[str]:
        return {record.text(name) for record in records for name in self.model_results} - {""}
