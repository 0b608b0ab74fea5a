"""Running a study, and what comes of it: one model file, and a report."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass, replace

from engine.inputs.words import counted
from engine.learning.card import OWN_RECORDS
from engine.learning.comparison import Comparison
from engine.learning.model_file import model_bytes, model_id
from engine.learning.own_records import OwnRecords
from engine.learning.study import Choices, Study
from engine.progress import Progress, silent, within
from engine.results.blocks import Message, Report, Section, sheet_of
from engine.results.rendering import as_file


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
        """The study as the content of a `.csv`, `.xlsx` or `.pdf` file."""
        table, report = self.comparison.table(), self.report
        sheets = [*report.sections, sheet_of(table)]
        return as_file(ending, lambda: table, lambda: sheets, lambda: report, progress)


def conduct(
    study: Study, records: OwnRecords, choices: Choices, progress: Progress = silent
) -> StudyResult:
    trained = study.run(records, choices, within(progress, 0, 0.95))
    progress(0.95, "Packing the model")
    comparison, card = trained.comparison, trained.model.card
    name = choices.name.strip() or records.stem
    caveat = comparison.bundled.note if comparison.bundled else ""
    evidence = comparison.evidence()
    card = replace(
        card,
        name=name,
        sources=[f"{OWN_RECORDS}: {records.name}, {counted(records.count, 'row')}", *card.sources],
        evidence=[
            replace(evidence, note=evidence.note + f" Bundled model: {caveat}" * bool(caveat)),
            *card.evidence,
        ],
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
