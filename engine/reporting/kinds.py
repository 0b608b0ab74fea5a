"""One kind of report for each reader, made of the analyses' parts and the auditor's own words."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from engine import audit
from engine.analysis import Analysis, Assessed, Part
from engine.inputs.fields import as_text
from engine.inputs.problems import InputError, Row
from engine.inputs.words import listed
from engine.job import KINDS, PER_METER, Job, Site
from engine.measures.advice import Advice
from engine.reporting import advice, details
from engine.reporting.details import COVER, NOTES, SUMMARY, TITLES
from engine.results.blocks import METHOD, Block, Headline, Message, Report, Section
from engine.results.rendering import check_pdf_size

SOURCES = "Assumptions and sources"
_MOST_CHAPTERS = 100
_MOST_SITES_WITH_SUGGESTIONS = 20
_TITLES_OF_PARTS: dict[Part, str] = {
    "leakage": "How leaky the house is",
    "energy": "Where the heat and the money go",
    "safety": "Safety",
    "test": "The test",
    "stock": "The houses at a glance",
    "priorities": "Which houses first",
    "money": "The money",
    "facility": "The facility",
    "energy_history": "Energy history",
    "benchmark": "How the building compares",
    "end_uses": "Where the energy goes",
    "emission_limits": "Emission limits",
    "portfolio": "Which buildings first",
    "checks": "What the readings were checked for",
    "savings": "Savings so far",
    "savings_review": "Periods, model and result",
}
_READING = (
    "A figure in a solid box was measured, or comes from the record that it names. One in a dashed "
    "box is an estimate, and its range shows how far off it may be."
)
_LEVEL_1 = (
    "This is a walk-through audit. Its savings and costs are first estimates, good enough to "
    "choose what to look at next. Get a quotation, and for capital work a detailed study, before "
    "you commit."
)


@dataclass(frozen=True)
class _Scope:
    """What a report, or one chapter of it, is about: one site, or all of several."""

    job: Job
    name: str = ""

    @cached_property
    def assessed(self) -> list[tuple[Analysis, Assessed]]:
        return [(one, audit.assessed(self.job, one)) for one in audit.analyses_of(self.job)]

    @cached_property
    def parts(self) -> dict[Part, Sequence[Block]]:
        return {p: b for one, its in self.assessed for p, b in one.client_parts(its).items()}

    @cached_property
    def site(self) -> Site | None:
        sites = self.job.every_site
        return sites[0] if len(sites) == 1 else None

    @property
    def heading(self) -> Row:
        """Holds its notes and the auditor's summary."""
        return self.site.values if self.site else self.job.details

    @property
    def photos(self) -> Sequence[Row]:
        return self.site.photos if self.site else self.job.photos

    @cached_property
    def advice(self) -> Advice | None:
        return audit.advice_of(self.site, self.job.units) if self.site else None

    def sections(self, *parts: Part) -> list[Section]:
        titled = ((_TITLES_OF_PARTS[part], self.parts.get(part)) for part in parts)
        return [Section(title, blocks, part=title) for title, blocks in titled if blocks]

    def gist(self, only: str = "") -> list[str]:
        """A paragraph for each analysis."""
        return [
            " ".join(sentences)
            for one, its in self.assessed
            if only in ("", one.name) and (sentences := one.gist(its))
        ]

    def notes(self, title: str = NOTES) -> list[Section]:
        loose = [photo for photo in self.photos if "of" not in photo]
        blocks = [*paragraphs(as_text(self.heading.get("notes"))), *details.pictures(loose)]
        return [Section(title, blocks, part=NOTES)] if blocks else []

    def sources(self, *more: str, only: str = "") -> Section:
        own = (one.sources(its) for one, its in self.assessed if only in ("", one.name))
        texts = [*more, *(" ".join(sentences) for sentences in own if sentences)]
        return Section(SOURCES, [Message(text, "small") for text in texts], part=METHOD)

    def each_site(self) -> list["_Scope"]:
        return [
            _Scope(self.job.only(kind, [site]), name)
            for kind in KINDS
            for sites in [self.job.of_kind(kind)]
            for name, site in zip(audit.site_names(kind, sites), sites, strict=True)
        ]


def paragraphs(text: str) -> list[Block]:
    return [Message(one.strip()) for one in text.split("\n\n") if one.strip()]


def _summary(scope: _Scope, kind: str, *more: Block, signed: bool = False) -> Section:
    text = as_text(scope.heading.get(details.summary_name(kind))) or _our_summary(scope, kind)
    return Section(SUMMARY, [*paragraphs(text), *more], part=SUMMARY, signed=signed)


def _our_summary(scope: _Scope, kind: str) -> str:
    if kind == "savings":
        return "\n\n".join(scope.gist(PER_METER))
    closing = advice.gist(scope.advice, scope.job.units) if scope.advice else ""
    return "\n\n".join(filter(None, [*scope.gist(), closing]))


def _homeowner(scope: _Scope) -> list[Section]:
    assert scope.advice
    photos, system = scope.photos, scope.job.units
    return [
        _summary(scope, "homeowner"),
        *scope.sections("leakage", "energy"),
        *advice.steps(scope.advice, photos, system),
        *scope.sections("safety"),
        *advice.findings(scope.advice, photos, "What we saw"),
        *scope.notes(),
        scope.sources(_READING),
    ]


def _test(scope: _Scope) -> list[Section]:
    untested = [Message(f"No blower-door test is recorded for {scope.name or 'this house'}.")]
    sections = scope.sections("test") or [Section(_TITLES_OF_PARTS["test"], untested)]
    return [*sections, *scope.notes()]


def _audit(scope: _Scope) -> list[Section]:
    assert scope.advice
    photos, system = scope.photos, scope.job.units
    leading = [block for block in scope.parts.get("benchmark", ()) if type(block) is Headline]
    figures = [Headline(leading[0].figures, "")] if leading else []
    summary = _summary(scope, "audit", *advice.table(scope.advice, system), signed=True)
    return [
        replace(summary, blocks=[*figures, *summary.blocks]),
        *scope.sections("facility", "energy_history", "benchmark", "end_uses", "savings"),
        *advice.findings(scope.advice, photos, "Findings"),
        *scope.sections("checks"),
        *advice.measures(scope.advice, photos, system),
        *scope.sections("emission_limits"),
        *scope.notes(),
        scope.sources(_LEVEL_1, _READING),
    ]


def _savings(scope: _Scope) -> list[Section]:
    return [
        _summary(scope, "savings"),
        *scope.sections("savings_review"),
        *scope.notes(),
        scope.sources(only=PER_METER),
    ]


def _many(kind: str, *parts: Part) -> Callable[[_Scope], list[Section]]:
    def sections(scope: _Scope) -> list[Section]:
        own = scope.notes() if not scope.site else []
        return [
            _summary(scope, kind),
            *scope.sections(*parts),
            *own,
            *_sites(scope),
            scope.sources(),
        ]

    return sections


def _sites(scope: _Scope, *, suggested: bool = False) -> list[Section]:
    """What the auditor has added to each site, under the site's own name."""
    sections = []
    for one in scope.each_site():
        assert one.site
        if (suggested or one.site.measures or one.site.findings) and one.advice:
            blocks = advice.in_brief(one.advice, one.photos, one.job.units)
            title = f"{one.name}: measures and findings"
            sections += [Section(title, blocks, part=advice.MEASURES)] if blocks else []
        if one.site.photos or "notes" in one.site.values:
            sections += one.notes(f"{one.name}: {NOTES.lower()}")
    return sections


def _technical(scope: _Scope) -> list[Section]:
    """Every analysis's own pages, then their methods."""
    several = len(scope.assessed) > 1
    pages, methods = list[Section](), list[Section]()
    for analysis, its in scope.assessed:
        sections = analysis.pdf(its)
        pages += [
            replace(
                section,
                part=": ".join(filter(None, [analysis.title, section.part])),
                chapter=analysis.title if several else "",
            )
            for section in sections
            if section.part != METHOD
        ]
        blocks = [b for section in sections if section.part == METHOD for b in section.blocks]
        title, chapter = (analysis.title, METHOD) if several else (METHOD, "")
        methods.append(Section(title, blocks, part=METHOD, chapter=chapter))
    few = len(scope.job.every_site) <= _MOST_SITES_WITH_SUGGESTIONS
    own = scope.notes() if not scope.site else []
    front = [_summary(scope, "technical", Message(_READING, "small"), signed=True), *own]
    chapter = "Measures and findings" if several and not scope.site else ""
    sites = (replace(section, chapter=chapter) for section in _sites(scope, suggested=few))
    return [*front, *sites, *pages, *methods]


class _Kind(NamedTuple):
    sections: Callable[[_Scope], list[Section]]
    fits: Callable[[Site, str], bool]
    """Whether a site of that kind belongs in it."""
    for_each_site: bool
    cover: bool


def _is_house(site: Site, kind: str) -> bool:
    return kind == "house"


def _is_benchmarked(site: Site, kind: str) -> bool:
    return "benchmarking" in site.results


_KINDS = {
    "homeowner": _Kind(_homeowner, _is_house, True, False),
    "test": _Kind(_test, _is_house, True, False),
    "survey": _Kind(_many("survey", "stock", "priorities", "money"), _is_house, False, False),
    "audit": _Kind(_audit, lambda site, kind: kind == "building", True, True),
    "savings": _Kind(_savings, lambda site, kind: bool(site.baselines), True, False),
    "portfolio": _Kind(_many("portfolio", "portfolio"), _is_benchmarked, False, False),
    "technical": _Kind(_technical, lambda site, kind: True, False, True),
}


def kinds_for(job: Job) -> list[str]:
    """Those that the job can be printed as, the one that fits best first."""
    houses, buildings = (job.of_kind(kind) for kind in KINDS)
    benchmarked = sum(_is_benchmarked(site, "building") for site in buildings)
    if houses and buildings:
        best = "technical"
    elif houses:
        best = "homeowner" if len(houses) == 1 else "survey"
    elif all(site.baselines and not site.results for site in buildings):
        best = "savings"
    else:
        best = "portfolio" if benchmarked > 1 else "audit"
    fewest = {"survey": 2, "portfolio": 2}
    possible = [
        name for name in _KINDS if len(fitting(job, name).every_site) >= fewest.get(name, 1)
    ]
    return sorted(possible, key=lambda name: name != best)


def kind_of(job: Job) -> str:
    """The kind that the auditor chose, where it suits these sites."""
    possible, chosen = kinds_for(job), as_text(job.details.get(details.KIND))
    if not possible:
        raise InputError("The job holds nothing to report yet.")
    return chosen if chosen in possible else possible[0]


def check_kind(job: Job, kind: str) -> None:
    if kind not in (possible := kinds_for(job)):
        raise InputError(f"These sites make no {kind} report. Choose {listed(possible, 'or')}.")


def fitting(job: Job, kind: str) -> Job:
    """The job with only the sites that belong in that kind of report."""
    fits = _KINDS[kind].fits
    sites = {k: tuple(site for site in job.of_kind(k) if fits(site, k)) for k in KINDS}
    return replace(job, sites=sites)


class Draft(NamedTuple):
    report: Report
    kind: str
    parts: Mapping[str, bool]
    """All that the auditor can tick, and whether each is printed."""
    summary: str
    """Ours, for the auditor to start from. Empty where each chapter has its own."""
    warnings: list[str]
    """What the auditor should look at before signing."""


def draft(whole: Job) -> Draft:
    """Of a completed job."""
    name = kind_of(whole)
    kind, scope = _KINDS[name], _Scope(fitting(whole, name))
    chapters = scope.each_site() if kind.for_each_site and not scope.site else []
    check_pdf_size(len(chapters), _MOST_CHAPTERS, "sites")
    sections = list(_in_chapters(chapters, kind)) if chapters else kind.sections(scope)
    unticked = details.left_out(whole)
    cover = COVER not in unticked and (kind.cover or details.WITH_COVER in whole.details)
    optional = (section.part for section in sections if section.part not in ("", METHOD))
    parts = {COVER: cover} | {part: part not in unticked for part in optional}
    printed = [section for section in sections if parts.get(section.part, True) and section.blocks]
    ours = "" if chapters or SUMMARY not in parts else _our_summary(scope, name)
    warnings = [line for one in chapters or [scope] for line in _warnings(one, name)]
    report = details.headed(scope.job, TITLES[name], printed, cover=cover)
    return Draft(report, name, parts, ours, warnings)


def _in_chapters(chapters: Sequence[_Scope], kind: _Kind) -> Iterable[Section]:
    """The sources that the chapters share stand once, at the end."""
    sources: dict[Block, None] = {}
    for scope in chapters:
        for section in kind.sections(scope):
            if section.part == METHOD:
                sources |= dict.fromkeys(section.blocks)
            else:
                yield replace(section, chapter=scope.name, signed=False)
    yield Section(SOURCES, list(sources), part=METHOD)


def _warnings(scope: _Scope, kind: str) -> list[str]:
    name, lines = details.summary_name(kind), list[str]()
    basis = scope.heading.get(details.basis_name(kind))
    if name in scope.heading and basis != _our_summary(scope, kind):
        lines.append("The figures have changed since you edited the summary. Read it again.")
    if scope.advice:
        lines += advice.warnings(scope.advice)
        if kind == "audit" and not scope.advice.standing_measures:
            lines.append("The audit has no measures. Add them on the Measures page.")
    return [f"{scope.name}: {line}" if scope.name else line for line in lines]
