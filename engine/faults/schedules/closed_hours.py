"""The main meter against the opening hours, for a building with no healthy period."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from engine.faults import excess
from engine.faults.channels import OUTDOOR, TOTAL
from engine.faults.checks import BASE_LOAD, EARLY, LATE, NIGHT, OUTSIDE_HOURS, SCHEDULES, WEEKEND
from engine.faults.days import Days
from engine.faults.finding import STATUSES, Excess, Finding, Status, Trace
from engine.faults.levels import SEVERITIES
from engine.inputs.frames import Flags, Floats
from engine.site.opening_hours import ALLOWED_AFTER_H, ALLOWED_BEFORE_H, Opening


class _Limits(NamedTuple):
    """The least that is possible and the least that is likely. All are judgements."""

    possible: float
    likely: float

    def status(self, value: float) -> Status:
        if value >= self.likely:
            return "likely"
        return "possible" if value >= self.possible else "clear"


_STILL_ON = _Limits(0.4, 0.6)  # of the load that is off at night
_ON_AT_NIGHT = _Limits(0.6, 0.88)  # of the whole load while open
_OUTSIDE = _Limits(0.1, 0.2)  # of all use: what lies outside the hours and above the base load
_RISE_AT_NIGHT = _Limits(0.15, 0.3)  # of the night's load
_SEVERE_OUTSIDE = (0.3, 0.5)  # of all use: from where it is medium, and high
_WATCHED_H = 4  # after closing and before opening
_FLAT_SHARE = 0.85  # a load that keeps more of itself at night does not show the hours
_FOUR_WEEKS = 28
_LIKE_WEATHER_K = 3
_MINUTES_A_DAY = 24 * 60
_WHERE = {
    LATE: "One to four hours after closing",
    EARLY: "Two to four hours before opening",
    WEEKEND: "By day on closed days",
}
_FLAT = "The load hardly differs between open and closed hours."


@dataclass(frozen=True, eq=False)
class ClosedHours:
    days: Days
    chosen: Flags
    hours: list[Opening]

    @cached_property
    def _week(self) -> Floats:
        """The share of each hour of the week that is open."""
        minutes = np.zeros(7 * _MINUTES_A_DAY)
        for weekday, opens, closes in self.hours:
            of_day = np.arange(round(opens * 60), round(closes * 60))
            minutes[(weekday * _MINUTES_A_DAY + of_day) % len(minutes)] = 1
        return np.asarray(minutes.reshape(-1, 60).mean(axis=1))

    def _within(self, hours: int) -> Flags:
        """The week's hours that are open, or at most so long after (before) an open one."""
        steps = range(min(hours, 0), max(hours, 0) + 1)
        return np.asarray(np.any([np.roll(self._week, step) > 0 for step in steps], axis=0))

    def _on_days(self, week: Floats | Flags) -> Floats:
        return np.asarray(week.reshape(7, 24)[self.days.weekdays] * self.chosen[:, None], float)

    def _level(self, week: Flags) -> float:
        values = self.days[TOTAL][self._on_days(week) > 0]
        return float(np.median(values)) if len(values) else np.nan

    @cached_property
    def _night(self) -> Flags:
        closed, clock = self._week == 0, np.arange(168) % 24
        night = ~self._within(_WATCHED_H) & ~self._within(-_WATCHED_H)
        return night & (clock < 5) if (night & (clock < 5)).any() else closed

    def _last_weeks(self) -> "ClosedHours":
        return replace(self, chosen=self.chosen & (self.chosen[::-1].cumsum()[::-1] <= _FOUR_WEEKS))

    def findings(self) -> list[Finding]:
        """Over the whole record, or over its last four weeks where they are worse."""
        pairs = zip(self._findings(), self._last_weeks()._findings(), strict=True)
        return [
            self._until_it_ended(at, whole)
            if whole.found and recent.status == "clear"
            else min(whole, recent, key=lambda finding: STATUSES.index(finding.status))
            for at, (whole, recent) in enumerate(pairs)
        ]

    def _until_it_ended(self, at: int, whole: Finding) -> Finding:
        """Up to the last week that shows it."""
        numbers = self.days.numbers
        for end in range(int(numbers[self.chosen][-1]) + 1, int(numbers[0]), -7):
            before = self.chosen & (numbers < end)
            week = replace(self, chosen=before & (numbers >= end - 7))
            if week.chosen.any() and week._findings()[at].found:
                earlier = replace(self, chosen=before)._findings()[at]
                if earlier.found:
                    return replace(earlier, ended=excess.has_ended(before, self.chosen))
                break
        return whole

    def _findings(self) -> list[Finding]:
        open_kw, night_kw = self._level(self._week == 1), self._level(self._night)
        if np.isnan(open_kw + night_kw):
            why = "The readings do not cover both open and closed hours."
            return [Finding(check, "not_checked", why) for check in SCHEDULES]
        allowed = self._within(ALLOWED_AFTER_H) | self._within(-ALLOWED_BEFORE_H)
        working = self._week.reshape(7, 24)
        weekend = (working.max(axis=1, keepdims=True) == 0) & (working.max(axis=0) == 1)
        windows = {
            LATE: self._within(_WATCHED_H) & ~allowed,
            EARLY: self._within(-_WATCHED_H) & ~allowed,
            WEEKEND: weekend.ravel() & ~allowed,
        }
        late, early, closed_days = (self._window(*w, open_kw, night_kw) for w in windows.items())
        return [late, early, self._no_setback(open_kw, night_kw), closed_days, self._base_load()]

    def _window(self, check: str, week: Flags, open_kw: float, night_kw: float) -> Finding:
        if np.isnan(level := self._level(week)):
            return Finding(check, "not_checked", "The opening hours leave no such time.")
        if night_kw > _FLAT_SHARE * open_kw:
            return Finding(check, "not_checked", _FLAT)
        share = (level - night_kw) / (open_kw - night_kw)
        percent = 100 * np.clip(share, 0, 1)
        note = f"{_WHERE[check]}, {percent:.0f} % of the load that is off at night is running."
        return self._finding(check, _STILL_ON.status(share), note, week, night_kw)

    def _no_setback(self, open_kw: float, night_kw: float) -> Finding:
        """What could be off is not known, so the energy is priced under the outside hours."""
        status = _ON_AT_NIGHT.status(night_kw / open_kw)
        note = f"The load at night is {100 * night_kw / open_kw:.0f} % of that while open."
        return self._finding(NIGHT, status, note, self._night, None)

    def _base_load(self) -> Finding:
        """The nights of the last four weeks against those of the first, in like weather."""
        dark = self._on_days(self._night)
        nights = np.flatnonzero(dark.any(axis=1))
        if len(nights) < 2 * _FOUR_WEEKS:
            return Finding(BASE_LOAD, "not_checked", "It takes eight weeks of readings.")
        first, last = nights[:_FOUR_WEEKS], nights[-_FOUR_WEEKS:]
        if OUTDOOR not in self.days:
            return Finding(BASE_LOAD, "not_checked", "It takes the outdoor temperature.")
        outdoor_c = self.days.mean_outdoor_c
        if not abs(outdoor_c[first].mean() - outdoor_c[last].mean()) <= _LIKE_WEATHER_K:
            return Finding(BASE_LOAD, "not_checked", "The first and last weeks differ in weather.")
        then, now = (np.quantile(self.days[TOTAL][d][dark[d] > 0], 0.25) for d in (first, last))
        note = f"The night's load changed by {100 * (now / then - 1):+.0f} % over the record."
        status = _RISE_AT_NIGHT.status(now / then - 1)
        return self._last_weeks()._finding(BASE_LOAD, status, note, self._night, then)

    def outside_hours(self) -> Finding:
        total, closed = np.nan_to_num(self.days[TOTAL]), self._on_days(1 - self._week)
        if not closed.any():
            return Finding(OUTSIDE_HOURS, "not_checked", "The building never closes.")
        base_kw = float(np.quantile(total[self.chosen], 0.05))
        all_kwh, outside_kwh = total[self.chosen].sum(), float((total * closed).sum())
        above = (np.maximum(total - base_kw, 0) * closed).sum() / all_kwh
        status = _OUTSIDE.status(above)
        if outside_kwh / all_kwh > _ON_AT_NIGHT.likely * closed[self.chosen].mean():
            status = "likely"
        note = (
            f"{100 * outside_kwh / all_kwh:.0f} % of the energy is used while closed. "
            f"The quietest hours draw {base_kw:,.1f} kW."
        )
        low = float(above * all_kwh)
        severity = SEVERITIES[int(np.searchsorted(_SEVERE_OUTSIDE, outside_kwh / all_kwh))]
        return Finding(
            OUTSIDE_HOURS,
            status,
            note,
            None if status == "clear" else severity,
            span=excess.span_of(self.days, self.chosen),
            excess=Excess(outside_kwh, low, outside_kwh, int(self.chosen.sum())),
            typical_day=self._traces(self._week < 1, base_kw)[0],
        )

    def _traces(self, week: Flags, level_kw: float) -> tuple[Trace, Trace]:
        total, hours = self.days[TOTAL], self._on_days(week) > 0
        needed = np.where(hours, np.minimum(total, level_kw), total)
        return excess.traces(TOTAL, total, needed, np.asarray(hours.any(axis=1)))

    def _finding(
        self, check: str, status: Status, note: str, week: Flags, level_kw: float | None
    ) -> Finding:
        if status == "clear":
            return Finding(check, status, note)
        span = excess.span_of(self.days, self.chosen)
        if level_kw is None:
            return Finding(
                check, status, note, "high" if status == "likely" else "medium", span=span
            )
        above = np.maximum(self.days[TOTAL] - level_kw, 0)
        kwh = float(np.nansum(above * self._on_days(week)))
        amount = Excess(kwh, kwh / 2, kwh, int(self.chosen.sum()))
        severity = excess.graded(amount, self.days, self.chosen)
        day = self._traces(week, level_kw)[0]
        return Finding(check, status, note, severity, span=span, excess=amount, typical_day=day)
