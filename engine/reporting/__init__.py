"""From a job to its workbook, its report or its CSV."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from engine import audit
from engine.analysis import Analysis, Assessed
from engine.files import write_file
from engine.inputs.problems import InputError
from engine.inputs.units import CURRENCY
from engine.job import Job
from engine.progress import Progress, silent
from engine.reporting import details, kinds
from engine.reporting.workbook import sheets
from engine.results.blocks import Section, Table
from engine.results.rendering import as_file, for_a_spreadsheet


@contextmanager
def in_its_currency(job: Job) -> Iterator[None]:
    token = CURRENCY.set(job.currency)
    try:
        yield
    finally:
        CURRENCY.reset(token)


def render(job: Job, ending: str, progress: Progress = silent) -> bytes:
    """The job as the content of a `.csv`, `.xlsx`, `.pdf` or `.docx` file. CSV holds the first
    analysis."""
    job = audit.completed(job, progress)
    with in_its_currency(job):
        return as_file(
            ending,
            lambda: next(one.summary(its) for one, its in _assessed(job)),
            lambda: sheets(job, _assessed(job)),
            lambda: kinds.draft(job).report,
            progress,
        )


def draft(job: Job, progress: Progress = silent) -> kinds.Draft:
    """The report's content, for a preview that offers its parts."""
    with in_its_currency(job):
        return kinds.draft(audit.completed(job, progress))


def warnings(draft: kinds.Draft, ending: str) -> list[str]:
    """What the auditor should see before signing. Word finds its own fonts."""
    if ending != ".pdf":
        return draft.warnings
    from engine.results.to_pdf import unprintable

    if letters := unprintable(draft.report):
        lacking = f"No font on this computer has “{letters[:12]}”, so the PDF shows boxes instead."
        return [*draft.warnings, f"{lacking} Install a font for that script, or save for Word."]
    return draft.warnings


def _assessed(job: Job) -> list[tuple[Analysis, Assessed]]:
    if found := [(one, audit.assessed(job, one)) for one in audit.analyses_of(job)]:
        return found
    raise InputError("The job holds nothing to report yet.")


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
    write_file(path, for_a_spreadsheet(content, path.suffix.lower()))
