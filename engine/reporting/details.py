"""What a report says beside its results: who it is for and from, and the auditor's choices."""

import datetime as dt
from collections.abc import Iterable, Sequence

from engine import audit
from engine.inputs.dates import in_words
from engine.inputs.fields import Choice, Field, Option, as_text
from engine.inputs.problems import Row
from engine.inputs.records import Record
from engine.inputs.schema import Schema
from engine.inputs.words import counted
from engine.job import KINDS, SUMMARY_PREFIX, Job
from engine.results.blocks import Block, Letterhead, Picture, Pictures, Report, Section

TITLES = {
    "homeowner": "Home energy report",
    "test": "Airtightness test report",
    "survey": "Housing survey report",
    "audit": "Level 1 energy audit",
    "savings": "Savings report",
    "portfolio": "Portfolio report",
    "technical": "Technical report",
}
"""By the kind of report."""
READERS = {
    "homeowner": "a homeowner",
    "test": "a building official",
    "survey": "a housing provider's board",
    "audit": "a building's owner",
    "savings": "a utility's reviewer",
    "portfolio": "an energy manager",
    "technical": "an engineer",
}

CLIENT = Schema("job", (
    Field("client", "Client", "Who the report is for."),
    Field("address", "Address", "The site's, or the client's for several sites."),
    Field("date", "Date", "Printed as typed; the day of printing if blank.", hint="Today"),
    Field("notes", "Notes", "Your own words, printed with the photos."),
))  # fmt: skip
FIRM = Schema("firm", (
    Field("auditor", "Auditor", "Who signs the report."),
    Field("firm", "Firm", "The name at the head of the report."),
    Field("contact", "Contact details", "The firm's address, telephone, licence number."),
    Field("logo", "Logo", "A picture file."),
    Choice(name="paper", label="Paper", help="Letter or A4.", hint="Letter",
           options=(Option("a4", "A4"),)),
))  # fmt: skip
"""What stays the same from one job to the next."""

KIND, WITH_COVER = "kind", "with_cover"
LEFT_OUT = "left_out"
"""The detail that lists the parts of the report that the auditor unticked, one to a line."""
COVER, SUMMARY, NOTES = "Cover", "Summary", "Notes and photos"


def summary_name(kind: str) -> str:
    """The entry that holds the auditor's own summary for a kind of report."""
    return f"{SUMMARY_PREFIX}{kind}"


def basis_name(kind: str) -> str:
    """The entry that holds ours, as it read when the auditor last edited theirs."""
    return f"{SUMMARY_PREFIX}{kind}_basis"


def left_out(job: Job) -> set[str]:
    return set(as_text(job.details.get(LEFT_OUT)).splitlines())


def headed(job: Job, title: str, sections: Sequence[Section], *, cover: bool = False) -> Report:
    """A report under the job's details and letterhead."""
    given = Record({"date": in_words(dt.date.today())} | job.details | _heading(job))
    logo = given.attachment("logo")
    return Report(
        title,
        sections,
        {
            "Prepared for": given.text("client"),
            "Address": given.text("address"),
            "Auditor": given.text("auditor"),
            "Date": given.text("date"),
        },
        Letterhead(given.text("firm"), given.text("contact"), logo.content if logo else b""),
        "a4" if given.text("paper") == "a4" else "us-letter",
        cover,
        site_of(job),
        given.text("client"),
    )


def site_of(job: Job) -> str:
    """`Town Hall`, `12 Elm Street` or `60 houses`."""
    filled = [kind for kind in KINDS if job.of_kind(kind)]
    if len(sites := job.every_site) != 1:
        return " and ".join(counted(len(job.of_kind(kind)), kind) for kind in filled)
    name, address = (
        audit.SITE_SCHEMAS[filled[0]].name_of(sites[0].values),
        sites[0].values.get("address"),
    )
    return (as_text(address) or name) if filled == ["house"] else (name or as_text(address))


def _heading(job: Job) -> Row:
    """A lone site's own client and address. Of several, the job's, or else what all share."""
    sites, heading = job.every_site, Row()
    for name in ("client", "address"):
        own = {site.values.get(name) for site in sites}
        shared = own.pop() if len(own) == 1 else None
        heading[name] = shared if len(sites) == 1 else job.details.get(name, shared)
    return heading


def pictures(photos: Iterable[Row]) -> list[Block]:
    found = tuple(
        Picture(picture.content, photo.text("caption"))
        for photo in map(Record, photos)
        if (picture := photo.attachment("picture"))
    )
    return [Pictures(found)] if found else []
