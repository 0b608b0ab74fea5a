"""Which days are healthy and which are checked."""

import numpy as np

from engine.faults.channels import TOTAL
from engine.faults.days import Days
from engine.faults.diagnose import diagnose
from engine.faults.healthy.reference import FEWEST_HEALTHY_DAYS
from engine.faults.model import FaultModel
from engine.inputs.dates import day_of
from engine.inputs.frames import Flags
from engine.inputs.problems import InputError
from engine.site.series.fields import Period

_SIX_WEEKS, _A_YEAR = 42, 365
_LIKE_WEATHER_K, _NEIGHBOURS_DAYS = 3.0, 28
_RAISED_NIGHT = 1.35  # times that of other nights in like weather: beyond a meter's usual drift
_ROUND_THE_CLOCK = 0.55  # the night's load as a share of the day's highest


def chosen_periods(days: Days, period: Period) -> tuple[Flags, Flags]:
    """The days after the healthy ones are checked, or those before when there are none after."""
    first, end = (day_of(moment.date()) for moment in period)
    healthy, checked = (days.numbers >= first) & (days.numbers < end), days.numbers >= end
    if (healthy & days.usable).sum() < FEWEST_HEALTHY_DAYS:
        raise InputError(
            f"The healthy period holds fewer than {FEWEST_HEALTHY_DAYS} whole days of readings."
        )
    if not (checked & days.usable).any():
        checked = days.numbers < first
    if not (checked & days.usable).any():
        raise InputError("The healthy period covers all the readings, so no day is left to check.")
    return healthy, checked


def suggested_periods(days: Days, model: FaultModel) -> tuple[Flags, Flags] | None:
    """The record's start: six weeks if it can spare them, and more while nothing changes.

    A long record gives up to a third of itself, and one of nearly two years its whole first year.
    Opening weeks in which the building ran round the clock are passed over.
    """
    usable = days.numbers[days.usable]
    count = min(_SIX_WEEKS, max(len(usable) // 2, len(usable) - 14))
    if count < FEWEST_HEALTHY_DAYS:
        return None
    longer = _A_YEAR if len(usable) > 600 else len(usable) // 3
    skipped = _days_round_the_clock(days, count) if len(usable) >= 3 * count else 0
    started, end = days.numbers >= usable[skipped], int(usable[skipped + count - 1]) + 1
    if longer > skipped + count:
        last = int(usable[longer])
        later = (days.numbers >= end) & (days.numbers < last)
        trial = diagnose(days, started & (days.numbers < end), later, model)
        onsets = [f.span[0] for f in trial.findings if f.status == "likely" and f.span]
        end = min([last, *onsets])
    return np.asarray(started & (days.numbers < end)), np.asarray(days.numbers >= end)


def _days_round_the_clock(days: Days, count: int) -> int:
    """How many usable days to pass over, so that no week among the first `count` is one in which
    the building ran all night, as it does not on other nights of like weather."""
    hours = np.sort(days[TOTAL][days.usable], axis=1)
    night, peak = hours[:, :5].mean(axis=1), hours[:, -5:].mean(axis=1)
    outdoor_c, places = days.mean_outdoor_c[days.usable], np.arange(len(night))
    raised = np.zeros(count)
    for day in range(count):
        alike = abs(outdoor_c - outdoor_c[day]) <= _LIKE_WEATHER_K
        alike &= abs(places - day) > _NEIGHBOURS_DAYS
        if alike.sum() >= 7 and night[day] > _ROUND_THE_CLOCK * peak[day]:
            raised[day] = night[day] > _RAISED_NIGHT * np.median(night[alike])
    weeks = np.flatnonzero(np.convolve(raised, np.ones(7), "valid") >= 5)
    return int(weeks[-1]) + 7 if len(weeks) else 0
