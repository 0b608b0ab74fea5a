"""Which days are healthy and which are checked."""

import numpy as np

from engine.faults.days import Days
from engine.faults.diagnose import diagnose
from engine.faults.healthy.reference import FEWEST_HEALTHY_DAYS
from engine.faults.model import FaultModel
from engine.inputs.dates import day_of
from engine.inputs.frames import Flags
from engine.inputs.problems import InputError
from engine.site.series.fields import Period

_SIX_WEEKS, _A_YEAR = 42, 365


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
    """
    usable = days.numbers[days.usable]
    count = min(_SIX_WEEKS, max(len(usable) // 2, len(usable) - 14))
    if count < FEWEST_HEALTHY_DAYS:
        return None
    end = int(usable[count - 1]) + 1
    longer = _A_YEAR if len(usable) > 600 else len(usable) // 3
    if longer > count:
        last = int(usable[longer])
        trial = diagnose(
            days, days.numbers < end, (days.numbers >= end) & (days.numbers < last), model
        )
        onsets = [f.span[0] for f in trial.findings if f.status == "likely" and f.span]
        end = min([last, *onsets])
    return np.asarray(days.numbers < end), np.asarray(days.numbers >= end)
