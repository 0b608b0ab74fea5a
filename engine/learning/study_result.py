"""Running a study, and what comes of it: one model file, and a report with its charts."""

import datetime as dt
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from engine.inputs.frames import Floats
from engine.inputs.words import counted
from engine.learning.card import OWN_RECORDS
from engine.learning.comparison import BUNDLED, Comparison
from engine.learning.model_file import model_bytes, model_id
from engine.learning.records import TrainingTable
from engine.learning.study import Choices, Study
from engine.progress import Progress, silent, within
from engine.results.blocks import (
    Axis,
    Bars,
    Chart,
    Line,
    Message,
    Points,
    Report,
    Role,
    Section,
    series,
    sheet_of,
)
from engine.results.rendering import as_file

_MOST_POINTS, _MOST_BARS = 1_500, 12
"""As many as a chart on a page can show."""


@dataclass(frozen=True)
class StudyResult:
    name: str
    model: bytes
    """The content of the model file."""
    comparison: Comparison
    notes: Sequence[str]
    report: Report

    @property
    def file_stem(self) -> str:
        plain = "".join(c if c.isalnum() or c in " -_." else " " for c in self.name)
        return " ".join(plain.split())[:80] or "Model"

    def render(self, ending: str, progress: Progress = silent) -> bytes:
        """The study as the content of a `.csv`, `.xlsx`, `.pdf` or `.docx` file."""
        table, report = self.comparison.table(), self.report
        sheets = [*report.sections, sheet_of(table)]
        return as_file(ending, lambda: table, lambda: sheets, lambda: report, progress)


def conduct(
    study: Study, records: TrainingTable, choices: Choices, progress: Progress = silent
) -> StudyResult:
    trained = study.run(records, choices, within(progress, 0, 0.95))
    progress(0.95, "Packing the model")
    comparison, card = trained.comparison, trained.model.card
    name = choices.name.strip() or records.stem
    evidence = comparison.evidence()
    if comparison.bundled and comparison.bundled.note:
        evidence = replace(evidence, note=f"{evidence.note} {BUNDLED}: {comparison.bundled.note}")
    card = replace(
        card,
        name=name,
        sources=[f"{OWN_RECORDS}: {records.name}, {counted(records.count, 'row')}", *card.sources],
        licence=f"The records are their owner's. {card.licence}".strip(),
        evidence=[evidence, *card.evidence],
    )
    content = model_bytes(replace(trained.model, card=card), level=1)
    notes = [*records.notes, *trained.notes]
    result = [*comparison.blocks(), *map(Message, notes)]
    about = replace(card, evidence=card.evidence[1:]).blocks(model_id(content))
    report = Report(
        f"Training study: {study.subject}",
        [Section("Result", result), *trained.sections, Section("Model card", about)],
        {"Model": name, "Records": records.name, "Date": dt.date.today().isoformat()},
    )
    return StudyResult(name, content, comparison, notes, report)


def predicted_against_measured(title: str, measured: Floats, predicted: Floats, unit: str) -> Chart:
    top = round(1.05 * float(np.quantile(measured, 0.995)), 2)
    inside = np.flatnonzero((measured <= top) & (predicted <= top) & (predicted >= 0))
    shown = np.sort(np.random.default_rng(0).permutation(inside)[:_MOST_POINTS])
    return Chart(
        title,
        Axis(f"Measured, {unit}", 0, top),
        Axis(f"Predicted, {unit}", 0, top),
        (
            Line((0, top), (0, top), "context"),
            Points(series(measured[shown]), series(predicted[shown]), "estimated"),
        ),
        f"{len(shown):,} of {len(measured):,} held-out rows. A perfect model lies on the line.",
    )


def ranked_bars(
    title: str, values: Mapping[str, float], label: str, note: str = "", role: Role = "estimated"
) -> Chart:
    """Named values, the largest at the top."""
    names = sorted(values, key=values.__getitem__)[-_MOST_BARS:]
    ends = [values[name] for name in names]
    return Chart(
        title,
        Axis(label, min(0, 1.1 * min(ends)), max(1.1 * max(ends), 0.01)),
        Axis("", -0.6, len(names) - 0.4, ticks=tuple(enumerate(names))),
        (Bars(series(range(len(names))), series(ends), role, horizontal=True),),
        note,
    )
