"""From a job to its workbook, its PDF or its CSV."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from engine import audit
from engine.files import write_file
from engine.inputs.problems import InputError
from engine.job import KINDS, Job
from engine.measures.blocks import summary_table
from engine.measures.measure import Measure
from engine.progress import Progress, silent
from engine.reporting import client, details
from engine.results.blocks import Section, Table, sheet_of
from engine.results.rendering import as_file

_LONGEST_SHEET_NAME = 31
_MOST_SITES_WITH_MEASURES = 500
"""A larger survey's workbook lists only the measures that the auditor has touched."""


def render(job: Job, ending: str, progress: Progress = silent) -> bytes:
    """The job as the content of a `.csv`, `.xlsx` or `.pdf` file. CSV holds the first analysis."""
    job = audit.completed(job, progress)
    found = _assessed(job)
    first, its = found[0]
    return as_file(
        ending,
        lambda: first.summary(its),
        lambda: _sheets(found) + _measures_sheet(job),
        lambda: client.draft(job, found).report,
        progress,
    )


def draft(job: Job, progress: Progress = silent) -> client.Draft:
    """The PDF's content, for a preview that offers its parts."""
    job = audit.completed(job, progress)
    return client.draft(job, _assessed(job))


def _assessed(job: Job) -> client.Found:
    if found := [(one, audit.assessed(job, one)) for one in audit.analyses_of(job)]:
        return found
    raise InputError("The job holds nothing to report yet.")


def _sheets(parts: client.Found) -> list[Section]:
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
    write_file(path, content)
