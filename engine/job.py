"""A job and its sites: every entry, and the results as they were reported.

Neither is ever changed in place. An edit makes a new one that shares all that it did not touch, so
undo and background work can hold on to the old one safely.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from engine.inputs.attachments import Attachment
from engine.inputs.problems import Row
from engine.inputs.records import Record
from engine.inputs.units import CURRENCIES, UnitSystem
from engine.measures.finding import Finding
from engine.measures.measure import Measure
from engine.site.heating_price import settled

Kind = Literal["house", "building"]
KINDS: tuple[Kind, ...] = ("house", "building")
ANALYSES: dict[str, Kind] = {
    "airtightness": "house",
    "benchmarking": "building",
    "faults": "building",
    "baseline": "building",
}
"""In the order of the tabs and of a report, each with the kind of site that it is for."""
PER_METER = "baseline"
"""The analysis that a building has once for each meter. It has each of the others once."""


@dataclass(frozen=True, slots=True, eq=False)
class Site:
    """A house or a building, entered once."""

    values: Row = field(default_factory=dict)
    """The site's own entries, and the settings of its analyses."""
    results: Mapping[str, Row | None] = field(default_factory=dict)
    """For each analysis that is asked of it. None until it is calculated."""
    baselines: tuple[Record, ...] = ()
    """Each one's own settings and result."""
    findings: tuple[Finding, ...] = ()
    measures: tuple[Measure, ...] = ()
    """Like the findings, only those that the auditor has typed or touched."""
    photos: tuple[Row, ...] = ()
    """Each with a `picture` and a `caption`, and perhaps the key of the item that it is `of`."""

    @classmethod
    def of(cls, analysis: str, values: Row, result: Row | None = None) -> "Site":
        """A site of which one analysis is asked, as a survey's row is."""
        return cls(settled(values), {analysis: result})

    def records(self, analysis: str) -> tuple[Record, ...]:
        """The site as an analysis sees it. Empty if that analysis is not asked of it."""
        if analysis == PER_METER:
            return tuple(Record(self.values | one.values, one.result) for one in self.baselines)
        return (Record(self.values, self.results[analysis]),) if analysis in self.results else ()

    def with_results(self, analysis: str, results: Sequence[Row | None]) -> "Site":
        """One for each of its records."""
        if analysis == PER_METER:
            pairs = zip(self.baselines, results, strict=True)
            return replace(self, baselines=tuple(Record(one.values, new) for one, new in pairs))
        if not results:
            return self
        # Spelled out, since `replace` is several times slower and a survey has many sites.
        every = {**self.results, analysis: results[0]}
        return Site(self.values, every, self.baselines, self.findings, self.measures, self.photos)

    def with_results_of(self, calculated: "Site") -> "Site":
        """Its blanks filled from a copy of itself that was calculated meanwhile."""
        done = {id(one.values): one for one in calculated.baselines}
        results = {
            name: calculated.results.get(name) if own is None else own
            for name, own in self.results.items()
        }
        baselines = tuple(
            done.get(id(one.values), one) if one.result is None else one for one in self.baselines
        )
        return Site(self.values, results, baselines, self.findings, self.measures, self.photos)

    @property
    def is_calculated(self) -> bool:
        if self.baselines and any(one.result is None for one in self.baselines):
            return False
        return None not in self.results.values()


@dataclass(frozen=True)
class Job:
    sites: Mapping[Kind, tuple[Site, ...]] = field(default_factory=dict)
    details: Row = field(default_factory=dict)
    """The firm and the report's settings, and the heading of a report on all of several sites."""
    units: UnitSystem = UnitSystem.SI
    cards: dict[str, Any] = field(default_factory=dict)
    """The card of each model that made a stored result, by the model's id."""
    models: dict[str, Attachment] = field(default_factory=dict)
    """The model file that an analysis uses in place of the bundled one."""
    photos: tuple[Row, ...] = ()
    """For a report on all of several sites."""

    @classmethod
    def of(cls, analysis: str, records: Iterable[Record], model: Attachment | None = None) -> "Job":
        """One site for each record."""
        sites = tuple(Site.of(analysis, record.values, record.result) for record in records)
        return cls({ANALYSES[analysis]: sites}, models={analysis: model} if model else {})

    @property
    def currency(self) -> str:
        return str(self.details.get(CURRENCY_DETAIL, CURRENCIES[0]))

    def of_kind(self, kind: Kind) -> tuple[Site, ...]:
        return self.sites.get(kind, ())

    def with_sites(self, kind: Kind, sites: Iterable[Site]) -> "Job":
        return replace(self, sites={**self.sites, kind: tuple(sites)})

    @property
    def every_site(self) -> list[Site]:
        return [site for kind in KINDS for site in self.of_kind(kind)]

    def records(self, analysis: str) -> tuple[Record, ...]:
        sites = self.of_kind(ANALYSES[analysis])
        return tuple(record for site in sites for record in site.records(analysis))

    def only(self, kind: Kind, sites: Iterable[Site]) -> "Job":
        """Some of its sites. The client, notes and photos of the whole job may be another
        site's, so they stay behind."""
        details = {name: cell for name, cell in self.details.items() if not is_heading(name)}
        return replace(self, sites={kind: tuple(sites)}, details=details, photos=())

    def with_heading_on_its_site(self) -> "Job":
        """A job of one site has no client, notes or photos but the site's."""
        if len(sites := self.every_site) != 1:
            return self
        kind = next(kind for kind in KINDS if self.of_kind(kind))
        heading = {name: cell for name, cell in self.details.items() if is_heading(name)}
        values = heading | sites[0].values
        if "notes" in heading and values["notes"] != heading["notes"]:
            values["notes"] = f"{values['notes']}\n\n{heading['notes']}"
        site = replace(sites[0], values=values, photos=sites[0].photos + self.photos)
        return self.only(kind, [site])


HEADING = ("client", "address", "notes")
SUMMARY_PREFIX, CURRENCY_DETAIL = "summary_", "currency"


def is_heading(name: str) -> bool:
    """Whether a site has this entry for itself, and a job for a report on all its sites."""
    return name in HEADING or name.startswith(SUMMARY_PREFIX)
