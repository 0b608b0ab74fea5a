"""What each analysis gives the job, the reports and the command line."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from engine.inputs.attachments import Attachment
from engine.inputs.records import Record
from engine.inputs.schema import Schema
from engine.inputs.units import UnitSystem
from engine.learning.card import Card
from engine.measures.advice import Advice
from engine.measures.finding import Finding
from engine.measures.measure import Loads, Measure
from engine.progress import Progress
from engine.results.blocks import Block, Section, Table

MODEL_SUFFIX = ".wwmodel"

Model = Attachment | None
"""A user's model file, or None for the bundled model."""


Part = Literal[
    "leakage", "energy", "safety", "test", "stock", "priorities", "money", "facility",
    "energy_history", "benchmark", "end_uses", "emission_limits", "portfolio", "checks", "savings",
    "savings_review",
]  # fmt: skip
"""The pieces that the kinds of report are made of."""


@dataclass(frozen=True)
class Assessed:
    """An analysis's calculated records, and what is needed to describe them."""

    records: Sequence[Record]
    system: UnitSystem
    cards: Mapping[str, Card]
    """Of the models that gave the results, and no others."""
    model: Model = None
    advice_of: Callable[[int], Advice] = lambda at: Advice()
    """Of the site that the record at that place belongs to."""


@dataclass(frozen=True)
class Analysis:
    name: str
    title: str
    schema: Schema
    method_version: int
    """Raise it in a release that gives other figures for the same entries and model. A job that
    holds results of an earlier version then offers to recalculate."""
    calculate: Callable[[Sequence[Record], Progress, Model], Sequence[Record]]
    """The records, each with a result. One that has a result keeps it."""
    cards: Callable[[Model], Mapping[str, Card]]
    """Of the models that would calculate now, by id. It refuses a file that cannot serve."""
    summary: Callable[[Assessed], Table]
    workbook: Callable[[Assessed], list[Section]]
    """Its first sheet holds the summary and nothing else."""
    pdf: Callable[[Assessed], list[Section]]
    gist: Callable[[Assessed], list[str]]
    """Up to three plain sentences for a client, however many records there are."""
    client_parts: Callable[[Assessed], Mapping[Part, Sequence[Block]]] = lambda found: {}
    """Its share of a client's report, in plain words. It is given the records of one site, or of
    all the sites for a survey or a portfolio. `pdf` is for the technical report."""
    sources: Callable[[Assessed], Sequence[str]] = lambda found: ()
    """A few sentences on what those figures assume and where they come from."""
    findings: Callable[[Record, UnitSystem], Sequence[Finding]] = lambda record, system: ()
    """What a calculated record says about its site, the most important first."""
    measures: Callable[[Record, UnitSystem], Sequence[Measure]] = lambda record, system: ()
    """Those that it suggests."""
    loads: Callable[[Record], Loads] = lambda record: {}
    """What the site uses, which limits its measures and tells their overlap."""
    model_results: tuple[str, ...] = ("model",)
    """The results that hold the id of a model."""

    def models_used(self, records: Sequence[Record]) -> set[str]:
        results = [record.result for record in records if record.result]
        cells = {result.get(name) for name in self.model_results for result in results}
        return {cell for cell in cells if cell and isinstance(cell, str)}
