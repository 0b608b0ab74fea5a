"""One report across the analyses: summary, measures, notes, ticked sections, then methods."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from engine import audit
from engine.analysis import Analysis, Assessed
from engine.inputs.fields import as_text
from engine.job import KINDS, Job, Site
from engine.measures.blocks import measures_table
from engine.reporting import details
from engine.reporting.details import COVER, NOTES, SUMMARY
from engine.results.blocks import (
    METHOD,
    Block,
    Headline,
    Message,
    Report,
    Section,
    facts,
)

Found = Sequence[tuple[Analysis, Assessed]]

ADVICE = "Measures and findings"
_MOST_SITES_ADVISED = 20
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
    chapters = {analysis.name: _chapter(analysis, its, several) for analysis, its in found}
    optional = [s for sections in chapters.values() for s in sections if s.part != METHOD]
    ticked = {name for name, one in chapters.items() if {s.part for s in one} - {METHOD, *unticked}}
    found = [pair for pair in found if pair[0].name in ticked] or found  # a summary may stand alone
    front = [Section(SUMMARY, _summary(found, chapters), part=SUMMARY, signed=True)]
    front += [*_advice(job), *_notes(job)]
    methods = [s for analysis, _ in found for s in chapters[analysis.name] if s.part == METHOD]
    title = found[0][0].report_title if len(found) == 1 else "Energy audit report"
    cover = COVER not in unticked
    sections = [section for section in front + optional if section.part not in unticked]
    if cover and SUMMARY not in unticked and len(sections) > 1:
        sections[1] = replace(sections[1], new_page=True)
    parts = dict.fromkeys([COVER, *(section.part for section in front + optional)])
    return Draft(details.headed(job, title, sections + methods, cover=cover), list(parts))


def _chapter(analysis: Analysis, found: Assessed, several: bool) -> list[Section]:
    def placed(section: Section) -> Section:
        part = f"{analysis.title}: {section.part}" if section.part else analysis.title
        return replace(section, part=part, chapter=analysis.title * several)

    sections = analysis.pdf(found)
    method = [block for section in sections if section.part == METHOD for block in section.blocks]
    return [
        *(placed(section) for section in sections if section.part != METHOD),
        Section(
            analysis.title if several else METHOD, method, part=METHOD, chapter=_APPENDIX * several
        ),
    ]


def _named_sites(job: Job) -> list[tuple[str, Site]]:
    return [
        pair
        for kind in KINDS
        for pair in zip(audit.site_names(kind, job.of_kind(kind)), job.of_kind(kind), strict=True)
    ]


def _notes(job: Job) -> list[Section]:
    """Each site's stand under its own name."""
    sites = _named_sites(job)
    if len(sites) == 1:
        titled = [(NOTES, sites[0][1].values, sites[0][1].photos)]
    else:
        own = ((f"{name}: {NOTES.lower()}", site.values, site.photos) for name, site in sites)
        titled = [(NOTES, job.details, job.photos), *own]
    return [
        Section(
            title,
            [Message(text) for text in filter(str.strip, notes.split("\n\n"))],
            part=NOTES,
            pictures=details.pictures(photos),
        )
        for title, values, photos in titled
        if (notes := as_text(values.get("notes"))).strip() or photos
    ]


def _summary(found: Found, chapters: Mapping[str, Sequence[Section]]) -> list[Block]:
    gists = [(analysis.title, " ".join(analysis.gist(its))) for analysis, its in found]
    blocks: list[Block] = [facts("What we found", [gist for gist in gists if gist[1]])]
    if len(found) == len(found[0][1].records) == 1:  # there is room for its leading figures
        leading = (b for s in chapters[found[0][0].name] for b in s.blocks if type(b) is Headline)
        if first := next(leading, None):
            blocks = [Headline(first.figures, gists[0][1])]
    return [*blocks, Message(_READING)]


def _advice(job: Job) -> list[Section]:
    """Each site's measures and findings, in the auditor's order and words."""
    sites, sections = _named_sites(job), []
    for name, site in sites:
        if len(sites) > _MOST_SITES_ADVISED and not site.measures + site.findings:
            continue
        advice, blocks = audit.advice_of(site, job.units), list[Block]()
        if measures := advice.standing_measures:
            blocks.append(measures_table(measures, advice.terms, job.units))
        if findings := advice.standing_findings:
            said = [(one.name, one.record.text("description")) for one in findings]
            blocks.append(facts("Findings", said))
        if blocks:
            title = ADVICE if len(sites) == 1 else f"{name}: {ADVICE.lower()}"
            sections.append(Section(title, blocks, part=ADVICE))
    return sections
