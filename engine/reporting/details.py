"""What a report says beside its results: who it is for and from, its notes and its photos."""

import datetime as dt
from collections.abc import Sequence

from engine.analysis import NAMES
from engine.inputs.fields import Choice, Field, Option, as_text
from engine.inputs.records import Record
from engine.inputs.schema import Schema
from engine.job import Job
from engine.results.blocks import Letterhead, Picture, Report, Section

_HEADING = (
    Field("client", "Client", "Who the report is for."),
    Field(
        "address",
        "Address",
        "The client's or the site's. A house's own address comes first.",
        hint="the house's own, if it has one",
    ),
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
PHOTOS = "photos"
"""The job's table of photos, each with a `picture` and a `caption`."""


def left_out(job: Job) -> set[str]:
    return set(as_text(job.details.get(LEFT_OUT)).splitlines())


def headed(job: Job, title: str, sections: Sequence[Section], *, cover: bool = False) -> Report:
    """A report under the job's details and letterhead."""
    records = [record for name in NAMES for record in job.tables.get(name, ())]
    own_address = records[0].text("address") if len(records) == 1 else ""
    details = {"date": dt.date.today().isoformat()} | job.details
    given = Record(details | ({"address": own_address} if own_address else {}))
    logo = given.attachment("logo")
    return Report(
        title,
        sections,
        {field.label: given.text(field.name) for field in _HEADING},
        Letterhead(given.text("firm"), given.text("contact"), logo.content if logo else b""),
        "a4" if given.text("paper") == "a4" else "us-letter",
        cover,
    )


def photos(job: Job) -> list[Picture]:
    return [
        Picture(picture.content, photo.text("caption"))
        for photo in job.tables.get(PHOTOS, ())
        if (picture := photo.attachment("picture"))
    ]
