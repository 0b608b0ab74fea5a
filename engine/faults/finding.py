"""The outcome of a diagnosis. It is stored whole in the record, and prints without a new fit."""

import json
from dataclasses import asdict, dataclass, field
from functools import lru_cache
from typing import Any, Literal

from engine.faults.checks import OUTSIDE_HOURS
from engine.inputs.attachments import Attachment
from engine.inputs.records import Record

Status = Literal["likely", "possible", "clear", "not_checked"]
STATUSES: tuple[Status, ...] = ("likely", "possible", "clear", "not_checked")
Values = list[float | None]
_RESULT = "diagnosis"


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
class Finding:
    check: str
    status: Status
    note: str
    """What was seen, or why it could not be checked."""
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

    @property
    def found(self) -> list[Finding]:
        """The likely before the possible, and the dearest first."""
        return sorted(
            (finding for finding in self.findings if finding.found),
            key=lambda f: (
                f.status != "likely",
                f.check == OUTSIDE_HOURS,
                -(f.excess.kwh if f.excess else 0),
            ),
        )

    def cells(self) -> dict[str, Attachment]:
        content = json.dumps(asdict(self), separators=(",", ":"), allow_nan=False)
        return {_RESULT: Attachment("Diagnosis", content.encode())}


def diagnosis_of(record: Record) -> Diagnosis | None:
    attachment = record.attachment(_RESULT)
    return _read(attachment) if attachment else None


@lru_cache(maxsize=64)
def _read(attachment: Attachment) -> Diagnosis:
    def revive(saved: dict[str, Any]) -> object:
        kinds = {"findings": Diagnosis, "check": Finding, "kwh": Excess, "measured": Trace}
        spans = {n: tuple(saved[n]) for n in ("span", "checked", "healthy") if saved.get(n)}
        return next((kind(**saved | spans) for mark, kind in kinds.items() if mark in saved), saved)

    diagnosis: Diagnosis = json.loads(attachment.content, object_hook=revive)
    return diagnosis
