"""One report across all subjects: the summary, the notes, the ticked sections, then the methods."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from engine.analysis import Action, Analysis, Assessed
from engine.inputs.fields import as_text
from engine.inputs.words import counted
from engine.job import Job
from engine.reporting import details
from engine.reporting.details import COVER, NOTES, SUMMARY
from engine.results.blocks import (
    METHOD,
    Block,
    Column,
    Headline,
    Message,
    Report,
    Section,
    Table,
    facts,
)
from engine.results.wording import rough_money, span

Found = Sequence[tuple[Analysis, Assessed]]

_MOST_ACTIONS = 8
_APPENDIX = "Assumptions, sources and model versions"
_READING = (
    "In this report, a figure in a solid box was measured. One in a dashed box is an estimate, and "
    "its range shows how far off it may be."
)


class Draft(NamedTuple):
    report: Report
    parts: list[str]
    """All that the auditor can tick, those left out too."""


def draft(job: Job, found: Found) -> Draft:
    unticked, several = details.left_out(job), len(found) > 1
    chapters = {subject.name: _chapter(subject, its, several) for subject, its in found}
    optional = [s for sections in chapters.values() for s in sections if s.part != METHOD]
    ticked = {name for name, one in chapters.items() if {s.part for s in one} - {METHOD, *unticked}}
    found = [pair for pair in found if pair[0].name in ticked] or found  # a summary may stand alone
    front = [Section(SUMMARY, _summary(found, chapters), part=SUMMARY, signed=True), *_notes(job)]
    methods = [s for subject, _ in found for s in chapters[subject.name] if s.part == METHOD]
    title = found[0][0].report_title if len(found) == 1 else "Energy audit report"
    cover = COVER not in unticked
    sections = [section for section in front + optional if section.part not in unticked]
    if cover and SUMMARY not in unticked and len(sections) > 1:
        sections[1] = replace(sections[1], new_page=True)
    parts = dict.fromkeys([COVER, *(section.part for section in front + optional)])
    return Draft(details.headed(job, title, sections + methods, cover=cover), list(parts))


def _chapter(subject: Analysis, found: Assessed, several: bool) -> list[Section]:
    def placed(section: Section) -> Section:
        part = f"{subject.title}: {section.part}" if section.part else subject.title
        return replace(section, part=part, chapter=subject.title * several)

    sections = subject.pdf(found)
    method = [block for section in sections if section.part == METHOD for block in section.blocks]
    return [
        *(placed(section) for section in sections if section.part != METHOD),
        Section(
            subject.title if several else METHOD, method, part=METHOD, chapter=_APPENDIX * several
        ),
    ]


def _notes(job: Job) -> list[Section]:
    paragraphs = filter(str.strip, as_text(job.details.get("notes")).split("\n\n"))
    section = Section(
        NOTES, [Message(text) for text in paragraphs], part=NOTES, pictures=details.photos(job)
    )
    return [section] if section.blocks or section.pictures else []


def _summary(found: Found, chapters: Mapping[str, Sequence[Section]]) -> list[Block]:
    gists = [(subject.title, " ".join(subject.gist(its))) for subject, its in found]
    actions = [action for subject, its in found for action in subject.actions(its)]
    blocks: list[Block] = [facts("What we found", [gist for gist in gists if gist[1]])]
    if len(found) == len(found[0][1].records) == 1:  # there is room for its leading figures
        leading = (b for s in chapters[found[0][0].name] for b in s.blocks if type(b) is Headline)
        if first := next(leading, None):
            blocks = [Headline(first.figures, gists[0][1])]
    if actions:
        blocks.append(_ranked(actions, sum(len(its.records) for _, its in found)))
    return [*blocks, Message(_READING)]


def _ranked(actions: Sequence[Action], places: int) -> Table:
    shown = sorted(actions, key=lambda action: -(action.worth or action.so_far or 0))[
        :_MOST_ACTIONS
    ]
    rest = len(actions) - len(shown)
    where = [Column("Where", [action.where for action in shown])] if places > 1 else []
    return Table(
        "What to do, the most valuable first",
        (
            Column("What", [action.what for action in shown]),
            *where,
            Column("Worth a year", [_worth(action) for action in shown], right=True),
        ),
        "The worths are estimates. Some are alternatives or overlap, so do not add them up."
        + f" The sections that follow hold {counted(rest, 'more action')}." * bool(rest),
    )


def _worth(action: Action) -> str:
    if action.worth is None:
        return action.note or "Not priced"
    return f"{rough_money(action.worth)}\n{span(action.span, rough_money)}".strip()
