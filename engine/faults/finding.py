"""The outcome of a diagnosis. It is stored whole in the record, and prints without a new fit."""

import json
import math
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any, Literal

from engine.faults.checks import OUTSIDE_HOURS, check_named
from engine.inputs.attachments import Attachment
from engine.inputs.records import Record
from engine.results.wording import significant

Status = Literal["likely", "possible", "clear", "not_checked"]
STATUSES: tuple[Status, ...] = ("likely", "possible", "clear", "not_checked")
Values = list[float | None]
_RESULT = "diagnosis"
WEEK, _FORTNIGHT, _MOST_OF_A_YEAR = 7, 14, 330
_LEAST_OF_A_YEAR = 0.5  # a plant that is shut down for a season wastes nothing in it


@dataclass(frozen=True)
class Excess:
    """Energy above the healthy pattern on the days of a finding, with its 90 % range."""

    kwh: float
    low: float
    high: float
    days: int


@dataclass(frozen=True)
class Trace:
    """One channel as measured, and as the healthy period would have it."""

    channel: str
    measured: Values
    expected: Values


@dataclass(frozen=True)
class Plot:
    """A few trended points over the day that shows a finding best, in SI units."""

    day: int
    hours: Values
    curves: dict[str, Values]
    """By role."""
    marked: list[list[float]]
    """From and until which hour of the day the symptom held."""
    unscaled: bool = False
    """Its pressures or flows are as their file has them, in no known unit."""


@dataclass(frozen=True)
class Finding:
    check: str
    status: Status
    note: str
    """What was seen, or why it could not be checked. Empty where `size` tells what was seen."""
    severity: str | None = None
    probability: float | None = None
    severity_probability: float | None = None
    span: tuple[int, int] | None = None
    """Its first day, and the first day after it."""
    excess: Excess | None = None
    typical_day: Trace | None = None
    """By hour, over the finding's days."""
    daily: Trace | None = None
    """By day, from the diagnosis's first."""
    next_step: str = ""
    """Replaces the check's usual one."""
    ended: bool = False
    """Later days could have shown it, and did not."""
    equipment: str = ""
    """The unit whose trends show it. Empty for a check of the meters, as are the rest."""
    hours: float | None = None
    size: float | None = None
    """The symptom's median, in kelvin, as a share or as a count, as its check says."""
    plot: Plot | None = None
    fuels: dict[str, float] = field(default_factory=dict)
    """Each fuel's share of the excess. The fuel is empty where it is not known."""
    unmeasured: bool = False
    """It wastes energy, but the points that would say how much are not trended."""
    times_a_year: float | None = None
    """A year's excess over that of its days."""

    @property
    def found(self) -> bool:
        return self.status in ("likely", "possible")


@dataclass(frozen=True)
class Diagnosis:
    findings: list[Finding]
    checked: tuple[int, int]
    healthy: tuple[int, int] | None = None
    suggested: bool = False
    """Nobody vouched for the healthy period."""
    first_day: int = 0
    daily: Trace | None = None
    """The main meter."""
    channels: dict[str, str] = field(default_factory=dict)
    """The file's name for each channel that was used."""
    remarks: list[str] = field(default_factory=list)
    own_model: str = ""
    """What a user's own model holds for, when one made the findings."""
    fuel: str = "electricity"
    """The main meter's. Empty if nothing tells it."""
    prices: dict[str, float] = field(default_factory=dict)
    """Of a kWh of each fuel."""
    units: list[str] = field(default_factory=list)
    """The equipment whose trends were examined."""
    trended: tuple[int, int] | None = None

    @property
    def found(self) -> list[Finding]:
        """Faults before opportunities, and the likely before the possible. Then come a unit's
        findings in the order of their causes, and the meters' with the dearest first."""
        return sorted(
            (finding for finding in self.findings if finding.found),
            key=lambda f: (
                check_named(f.check).kind != "fault",
                f.status != "likely",
                not f.equipment,
                f.check == OUTSIDE_HOURS,
                f.ended,
                -f.excess.kwh if f.excess and not f.equipment else 0,
            ),
        )

    @property
    def ranked(self) -> list[Finding]:
        """Every check: what was found, what was not, and what could not be checked."""
        rest = (finding for finding in self.findings if not finding.found)
        return self.found + sorted(rest, key=lambda finding: finding.status != "clear")

    def continues(self, finding: Finding) -> bool:
        """It has not ended, and a check of the meters still showed it in their last week. One of
        trends may wait longer for the running that shows it."""
        if not finding.span or finding.ended:
            return False
        return bool(finding.equipment) or finding.span[1] > self.checked[1] - WEEK

    def fuels_of(self, finding: Finding) -> dict[str, float]:
        """Each fuel's share of its excess."""
        return finding.fuels if finding.equipment else {self.fuel: 1.0}

    def price_of(self, finding: Finding) -> float | None:
        """Of a kWh of its excess. None unless all its fuels are known and priced."""
        shares = self.fuels_of(finding)
        if not shares or not shares.keys() <= self.prices.keys():
            return None
        return sum(share * self.prices[fuel] for fuel, share in shares.items())

    def yearly(self, finding: Finding) -> Excess | None:
        """Only a finding that continues has a yearly worth, and only where its days can speak for
        the other seasons. Use outside opening hours has none, since not all of it is waste."""
        excess = finding.excess
        if not excess or excess.kwh <= 0 or not self.continues(finding):
            return None
        if finding.equipment:
            times = finding.times_a_year if excess.days >= WEEK else None
            low = _LEAST_OF_A_YEAR * excess.low
        else:
            enough = _MOST_OF_A_YEAR if check_named(finding.check).follows_weather else _FORTNIGHT
            times, low = 365 / excess.days if excess.days >= enough else None, max(excess.low, 0)
        if not times or finding.check == OUTSIDE_HOURS:
            return None
        return Excess(times * excess.kwh, times * low, times * excess.high, 365)

    def cells(self) -> dict[str, Attachment]:
        content = json.dumps(self, default=vars, separators=(",", ":"), allow_nan=False)
        return {_RESULT: Attachment("Diagnosis", content.encode())}


def stored(values: Iterable[float]) -> Values:
    return [significant(value, 5) if math.isfinite(value) else None for value in values]


def diagnosis_of(record: Record) -> Diagnosis | None:
    attachment = record.attachment(_RESULT)
    if not attachment:
        return None
    diagnosis, price = _read(attachment), record.number("price_per_kwh")
    return replace(diagnosis, prices={"electricity": price}) if price else diagnosis  # format 2


@lru_cache(maxsize=64)
def _read(attachment: Attachment) -> Diagnosis:
    saved = json.loads(attachment.content)
    saved["findings"] = [Finding(**_with_parts(finding)) for finding in saved["findings"]]
    return Diagnosis(**_with_parts(saved))


def _with_parts(saved: dict[str, Any]) -> dict[str, Any]:
    """The fields of a stored diagnosis or finding, each as its own class again."""
    for name in ("span", "checked", "healthy", "trended"):
        if saved.get(name):
            saved[name] = tuple(saved[name])
    for name, kind in {
        "excess": Excess,
        "typical_day": Trace,
        "daily": Trace,
        "plot": Plot,
    }.items():
        if saved.get(name):
            saved[name] = kind(**saved[name])
    return saved
