"""What a site calls for: its findings and its measures, as the auditor has left them."""

from dataclasses import dataclass, field

from engine.measures.economics import Appraisal, Terms, package
from engine.measures.finding import Finding
from engine.measures.measure import Measure


@dataclass(frozen=True)
class Advice:
    """Dismissed findings and measures are included."""

    findings: list[Finding] = field(default_factory=list)
    measures: list[Measure] = field(default_factory=list)
    terms: Terms = field(default_factory=Terms)

    @property
    def standing_findings(self) -> list[Finding]:
        """Those that a report prints."""
        return [one for one in self.findings if not one.dismissed and not one.lapsed]

    @property
    def standing_measures(self) -> list[Measure]:
        return [one for one in self.measures if not one.dismissed]

    @property
    def total(self) -> Appraisal:
        """Of the standing measures as one package."""
        return package(self.standing_measures, self.terms)
