"""From a job to its workbook, its report or its CSV."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from engine import audit
from engine.analysis import Analysis, Assessed
from engine.files import write_file
from engine.inputs.problems import InputError
from engine.inputs.units import CURRENCY
from engine.job import KINDS, Job
from engine.measures.blocks import summary_table
from engine.measures.measure import Measure
from engine.progress import Progress, silent
from engine.reporting import details, kinds
from engine.results.blocks import Section, Table, sheet_of
from engine.results.rendering import as_file, for_a_spreadsheet

_LONGEST_SHEET_NAME = 31
_MOST_SITES_WITH_MEASURES = 500
"""A larger survey's workbook lists only the measures that the auditor has touched."""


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
            lambda: _sheets(_assessed(job)) + _measures_sheet(job),
            lambda: kinds.draft(job).report,
            progress,
        )


def draft(job: Job, progress: Progress = silent) -> kinds.Draft:
    """The report's content, for a preview that offers its parts."""
    with in_its_currency(job):
        return kinds.draft(audit.completed(job, progress))


def warnings(draft: kinds.Draft, ending: str) -> list[str]:
    """What the auditor should see before signing. Word finds its own fonts."""
    from engine.results.to_pdf import unprintable

    if ending == ".pdf" and (letters := unprintable(draft.report)):
        lacking = f"No font on this computer has “{letters[:12]}”, so the PDF shows boxes instead."
        return [*draft.warnings, f"{lacking} Install a font for that script, or save for Word."]
    return draft.warnings


def _assessed(job: Job) -> list[tuple[Analysis, Assessed]]:
    if found := [(one, audit.assessed(job, one)) for one in audit.analyses_of(job)]:
        return found
    raise InputError("The job holds nothing to report yet.")


def _sheets(parts: list[tuple[Analysis, Assessed]]) -> list[Section]:
    if len(parts) == 1:
        return parts[0][0].workbook(parts[0][1])
    return [
        replace(sheet, title=f"{analysis.name.capitalize()} {sheet.title}"[:_LONGEST_SHEET_NAME])
        for analysis, found in parts
        for sheet in analysis.workbook(found)
    ]


def measures_table(job: Job, *, remedies: bool = False, only_touched: bool = False) -> Table:
    """Of a completed job. With `remedies`, the measure that each finding would make is listed."""

    def listed(advice: audit.Advice) -> list[Measure]:
        taken = {measure.key for measure in advice.measures}
        offered = (one.measure for one in advice.standing_findings if remedies and one.remedy)
        return advice.standing_measures + [one for one in offered if one.key not in taken]

    return summary_table(
        (name, listed(advice), advice.terms)
        for kind in KINDS
        for name, site in zip(
            audit.site_ids(kind, job.of_kind(kind)), job.of_kind(kind), strict=True
        )
        if site.measures or not only_touched
        for advice in [audit.advice_of(site, job.units)]
    )


def _measures_sheet(job: Job) -> list[Section]:
    table = measures_table(job, only_touched=len(job.every_site) > _MOST_SITES_WITH_MEASURES)
    return [sheet_of(table)] if table.columns[0].values else []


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
