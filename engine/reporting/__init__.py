"""From a job to its calculated results, its workbook, its PDF or its CSV."""

from collections.abc import Callable
from dataclasses import asdict, replace
from importlib import import_module
from pathlib import Path

from engine.analysis import NAMES, Analysis, Assessed
from engine.files import write_file
from engine.inputs.problems import InputError
from engine.job import Job
from engine.learning.card import Card
from engine.progress import Progress, silent
from engine.reporting import client, details
from engine.results.blocks import Section, Table
from engine.results.rendering import as_file

_LONGEST_SHEET_NAME = 31


def subject_named(name: str) -> Analysis:
    """Imported on first use, so that a command pays only for its own subject."""
    subject: Analysis = import_module(f"engine.{name}.subject").SUBJECT
    return subject


def subjects_of(job: Job) -> list[Analysis]:
    return [subject_named(name) for name in NAMES if job.tables.get(name)]


def completed(job: Job, progress: Progress = silent) -> Job:
    """The job with a result for every record. Results that it already holds stay as reported."""
    tables = dict(job.tables)
    cards: dict[str, object] = {}
    for subject in subjects_of(job):
        model, records = job.models.get(subject.name), tables[subject.name]
        if any(record.result is None for record in records):
            records = tables[subject.name] = tuple(subject.calculate(records, progress, model))
        used, known = subject.models_used(records), job.cards
        if used - set(known):
            known = known | {name: asdict(card) for name, card in subject.cards(model).items()}
        cards |= {name: card for name, card in known.items() if name in used}
    return replace(job, tables=tables, cards=cards)


def outdated(job: Job) -> dict[str, str]:
    """The title, by name, of each subject with results from a model that is no longer in use."""
    return {
        subject.name: subject.title
        for subject in subjects_of(job)
        if (used := subject.models_used(job.tables[subject.name]))
        and used - set(subject.cards(job.models.get(subject.name)))
    }


def findings(job: Job, subject: Analysis) -> Assessed:
    """`job` is one that `completed` gave."""
    records = job.tables[subject.name]
    used = subject.models_used(records)
    cards = {name: Card.from_json(card) for name, card in job.cards.items() if name in used}
    return Assessed(records, job.units, cards, job.models.get(subject.name))


def render(job: Job, ending: str, progress: Progress = silent) -> bytes:
    """The job as the content of a `.csv`, `.xlsx` or `.pdf` file. CSV holds the first subject."""
    found = _found(job, progress)
    first, its = found[0]
    return as_file(
        ending,
        lambda: first.summary(its),
        lambda: _sheets(found),
        lambda: client.draft(job, found).report,
        progress,
    )


def draft(job: Job, progress: Progress = silent) -> client.Draft:
    """The PDF's content, for a preview that offers its parts."""
    return client.draft(job, _found(job, progress))


def _found(job: Job, progress: Progress) -> client.Found:
    job = completed(job, progress)
    if found := [(subject, findings(job, subject)) for subject in subjects_of(job)]:
        return found
    raise InputError("The job holds nothing to report yet.")


def _sheets(parts: client.Found) -> list[Section]:
    if len(parts) == 1:
        return parts[0][0].workbook(parts[0][1])
    return [
        replace(sheet, title=f"{subject.name.capitalize()} {sheet.title}"[:_LONGEST_SHEET_NAME])
        for subject, found in parts
        for sheet in subject.workbook(found)
    ]


def render_parts(
    job: Job,
    title: str,
    ending: str,
    *,
    summary: Callable[[], Table],
    workbook: Callable[[], list[Section]],
    pdf: Callable[[], list[Section]],
    progress: Progress = silent,
) -> bytes:
    """Any result in the form that `ending` names. `job` gives a PDF its details."""
    return as_file(ending, summary, workbook, lambda: details.headed(job, title, pdf()), progress)


def export(job: Job, path: Path, progress: Progress = silent) -> None:
    content = render(job, path.suffix.lower(), progress)
    progress(1, "Saving")
    write_file(path, content)
