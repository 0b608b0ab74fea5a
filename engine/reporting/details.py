"""What a report says beside its results: who it is for and from, its notes and its photos."""

import datetime as dt
from collections.abc import Iterable, Sequence

from engine.inputs.fields import Choice, Field, Option, as_text
from engine.inputs.problems import Row
from engine.inputs.records import Record
from engine.inputs.schema import Schema
from engine.job import Job
from engine.results.blocks import Letterhead, Picture, Report, Section

_HEADING = (
    Field("client", "Client", "Who the report is for."),
    Field("address", "Address", "The site's, or the client's for several sites."),
    Field("auditor", "Auditor", "Who signs the report."),
    Field("date", "Date", "Printed as typed; the day of printing if blank.", hint="today"),
)
CLIENT = Schema("job", (
    *_HEADING,
    Field("notes", "Notes", "The auditor's own words, printed after the summary."),
))  # fmt: skip
FIRM = Schema("firm", (
    Field("firm", "Firm", "The name at the head of the report."),
    Field("contact", "Contact details", "The firm's address, telephone, licence number."),
    Field("logo", "Logo", "A picture file."),
    Choice(name="paper", label="Paper", help="Letter or A4.", hint="Letter",
           options=(Option("a4", "A4"), Option("letter", "Letter"))),
))  # fmt: skip
"""What stays the same from one job to the next."""

LEFT_OUT = "left_out"
"""The detail that lists the parts of the report that the auditor unticked, one to a line."""
COVER, SUMMARY, NOTES = "Cover", "Summary", "Notes and photos"


def left_out(job: Job) -> set[str]:
    return set(as_text(job.details.get(LEFT_OUT)).splitlines())


def headed(job: Job, title: str, sections: Sequence[Section], *, cover: bool = False) -> Report:
    """A report under the job's details and letterhead."""
    given = Record({"date": dt.date.today().isoformat()} | job.details | _heading(job))
    logo = given.attachment("logo")
    return Report(
        title,
        sections,
        {field.label: given.text(field.name) for field in _HEADING},
        Letterhead(given.text("firm"), given.text("contact"), logo.content if logo else b""),
        "a4" if given.text("paper") == "a4" else "us-letter",
        cover,
    )


def _heading(job: Job) -> Row:
    """A lone site's own client and address. Of several, the job's, or else what all share."""
    sites, heading = job.every_site, Row()
    for name in ("client", "address"):
        own = {site.values.get(name) for site in sites}
        shared = own.pop() if len(own) == 1 else None
        heading[name] = shared if len(sites) == 1 else job.details.get(name, shared)
    return heading


def pictures(photos: Iterable[Row]) -> list[Picture]:
    return [
        Picture(picture.content, photo.text("caption"))
        for photo in map(Record, photos)
        if (picture := photo.attachment("picture"))
    ]
