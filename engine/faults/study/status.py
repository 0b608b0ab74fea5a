"""From the days on which a user's model names a fault to likely, possible, clear or neither."""

from dataclasses import dataclass

import numpy as np
from scipy.special import bdtrc

from engine.faults.finding import Status
from engine.faults.study.track_record import Tally, TrackRecord
from engine.inputs.frames import Flags, Floats, Ints
from engine.inputs.words import counted

_TOO_STRANGE = 0.25
_BEYOND_CHANCE, _LIKE_CHANCE = 0.05, 0.3
_SHORT_SPELL, _LONG_SPELL = 3, 7
_MOSTLY = 0.8


@dataclass(frozen=True)
class JudgedDays:
    """The days of a record, with what the model made of their hours."""

    numbers: Ints
    shares: Floats
    asked: Flags
    """Those to check."""
    healthy: Flags
    strangeness: Floats

    @property
    def judged(self) -> Flags:
        return self.asked & (self.strangeness <= _TOO_STRANGE)

    @property
    def familiar(self) -> Flags:
        return self.asked & (self.strangeness <= 0)


def _longest_spell(named: Flags) -> int:
    edges = np.flatnonzero(np.diff(named, prepend=False, append=False))
    return int(np.diff(edges)[::2].max(initial=0))


def lasts(named: Flags) -> bool:
    """A fault stays. Scattered days are more often an unusual weekday or odd weather."""
    return _longest_spell(named) >= _SHORT_SPELL or bool(2 * named.sum() > len(named))


def _chance(named: Flags, rate: float) -> float:
    """That false alarms at this rate would name it on as many days, or for as long a spell."""
    if not (spell := _longest_spell(named)):
        return 1.0
    as_many = float(bdtrc(named.sum() - 1, len(named), rate))
    return min(as_many, len(named) * rate**spell if spell >= _LONG_SPELL else 1.0)


def status_of(
    named: Flags, days: JudgedDays, tally: Tally, record: TrackRecord
) -> tuple[Status, str]:
    """With the reason."""
    rate = max(tally.false_rate, named[days.healthy].mean() if days.healthy.any() else 0)
    hits, firm = named[days.judged], named[days.familiar]
    when_healthy = named[days.healthy].sum() > days.healthy.sum() / 4
    if _chance(hits, rate) < _LIKE_CHANCE or (lasts(hits) and not when_healthy):
        times = counted(tally.found + tally.false, "held-out day")
        where = " of its own buildings" * (record.held_out_by != "building")
        why = f"In training the model named it on {times}{where}, {tally.found:,} rightly."
        earned = not record.weakness and tally.can_be_likely()
        sure = earned and lasts(firm) and _chance(firm, rate) < _BEYOND_CHANCE
        return "likely" if sure else "possible", why
    if when_healthy:
        return "not_checked", "The model names it in the healthy period too."
    seen = f"{tally.found:,} of its {counted(tally.found + tally.missed, 'held-out day')}"
    if record.weakness or not tally.can_be_cleared():
        return "not_checked", f"The model cannot rule it out. In training it found {seen}."
    if len(firm) < _MOSTLY * days.asked.sum():
        return "not_checked", "Too many days are unlike the model's records to rule it out."
    few = "False alarms would do as much. " * bool(hits.any())
    return "clear", f"{few}In training the model found {seen}."
