"""What a site calls for: its findings and its measures, as the auditor has left them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from engine.inputs.problems import Row
from engine.inputs.records import Record
from engine.inputs.words import words
from engine.measures.economics import Appraisal, Terms, package
from engine.measures.finding import Finding
from engine.measures.measure import Measure

_WORK = (
    r"^(?!.*\b(sensor|control|daylight|timer|schedul)).*\b(leds?|light(s|ing)|(re)?lamp\w*)\b",
    r"(?=.*\b(fans?|air handl|ahus?|rtus?|hvac|equipment))"
    r".*\b(schedul|empty|unoccupied|hours|night|closing|closed)",
    r"\bdcv\b|(?=.*\bventilat).*\b(demand|co2)\b",
    r"\b[eh]rvs?\b|\b(heat|energy) recovery|\brecover heat",
    r"commission|\brcx\b|\bre ?tun\w* the building",
    r"(?=.*\b(roof ?top|rtus?|fans?)\b).*\b(vfds?|vsds?|variable (speed|frequency)|advanced)\b",
    r"(?=.*insulat).*\b(attic|ceiling|roof)\b(?! hatch)",
    r"^(?!.*\b(basement|foundation))(?=.*insulat).*\bwalls?\b",
    r"(?=.*insulat).*\b(basement|foundation|crawl ?space)\b",
    r"(?=.*\b(new|replac|upgrad|triple|double)).*\b(windows?|glazing)\b",
    r"\bair ?seal|\bdra(ught|ft) ?proof",
    r"(?=.*\b(new|replac|upgrad|condensing)).*\b(burner|furnace|boiler)\b",
    r"^(?!.*water heater).*\bheat pump",
)
"""How auditors name each kind of work that an analysis can suggest: lighting, fan schedules, demand
ventilation, heat recovery, recommissioning, rooftop controls, the parts of the envelope, and the
heating. A measure records the use that it acts on, but only its name tells what is done."""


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


def counted_once(measures: Sequence[Measure]) -> list[Measure]:
    """A suggestion leaves the package if a measure of the auditor's there is the same work. The
    package would otherwise take the two for separate savings on one use."""
    own = [
        one for one in measures if one.origin != "suggested" and one.in_package and one.saved_kwh
    ]

    def checked(suggestion: Measure) -> Measure:
        same = next((one for one in own if _work_of(one) & _work_of(suggestion)), None)
        if not same:
            return suggestion
        about = Record(suggestion.proposed).text("description")
        why = (
            f"It is left out of the total, since “{same.name or 'your measure'}” is the same work."
        )
        cells: Row = {"in_package": "no", "description": f"{about} {why}".strip()}
        return replace(suggestion, proposed=suggestion.proposed | cells)

    return [checked(m) if m.origin == "suggested" and m.in_package else m for m in measures]


def _work_of(measure: Measure) -> set[str]:
    """Its own name counts too, which is how an exported suggestion is known when it comes back."""
    name = " ".join(words(measure.name))
    described = f"{name} lighting" if measure.end_use == "lighting" else name
    return {name, *(kind for kind in _WORK if re.search(kind, described))} - {""}
