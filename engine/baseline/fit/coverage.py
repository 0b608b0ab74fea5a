"""Whether a baseline has seen enough, and the weather that it is asked about."""

import numpy as np

from engine.baseline.fit.fitting import Baseline
from engine.baseline.meter.use import Use
from engine.inputs.day_numbers import day_in_words
from engine.inputs.frames import Flags
from engine.inputs.problems import InputError
from engine.inputs.words import counted, listed

FULL_YEAR_DAYS = 328
"""Nine tenths of a year."""
FEWEST_DAYS = 7
_MARGIN_K, _MARGIN_SHARE = 2, 0.1
_ODD_BILL = 5
_WARNED, _REFUSED, _MISSING = 0.05, 0.25, 0.1


def outside(use: Use, baseline: Baseline, reporting: Flags) -> float:
    """The share of the reporting period that is colder or warmer than the baseline ever was."""
    coldest = min(curve.model.coldest_c for curve in baseline.curves)
    warmest = max(curve.model.warmest_c for curve in baseline.curves)
    margin = max(_MARGIN_K, _MARGIN_SHARE * (warmest - coldest))
    _, day = np.unique(use.first_day[reporting], return_inverse=True)
    days = np.bincount(day, use.days[reporting])
    means_c = np.bincount(day, (use.outdoor_c * use.days)[reporting]) / days
    return float(
        days[(means_c < coldest - margin) | (means_c > warmest + margin)].sum() / days.sum()
    )


def baseline_remarks(use: Use, baseline: Baseline, fitted: Flags) -> list[str]:
    remarks = []
    if baseline.days < FULL_YEAR_DAYS:
        remarks.append(
            f"The baseline has only {baseline.days:.0f} days of readings, so it misses part of the "
            "year, and a saving is less sure."
        )
    if use.kind == "bills":
        misses = np.abs(use.measured - baseline.predicted)[fitted] / use.days[fitted]
        odd = misses > max(_ODD_BILL * np.quantile(misses, 0.75), baseline.per_day / 2)
        if days := [day_in_words(day) for day in use.first_day[fitted][odd][:3]]:
            remarks.append(
                f"Check the baseline's bill{'s' * (len(days) > 1)} from {listed(days)}: far from "
                "what the weather explains, as a misread or an estimate would be."
            )
    return remarks


def reporting_remarks(use: Use, baseline: Baseline, reporting: Flags) -> list[str]:
    """Refuses a period that the baseline cannot speak for."""
    days = use.days[reporting].sum()
    if round(days, 1) < FEWEST_DAYS:
        raise InputError(
            f"The reporting period has {counted(int(days), 'day')} of readings with weather. "
            f"A saving needs {FEWEST_DAYS} at the least."
        )
    share = outside(use, baseline, reporting)
    unseen = f"{share:.0%} of the reporting period is colder or warmer than the baseline ever was"
    unseen = unseen.replace("%", " %")
    if share > _REFUSED:
        raise InputError(
            f"No saving is given: {unseen}. Lengthen the baseline, or report on a period with "
            "weather like its own."
        )
    if baseline.predicted[reporting].sum() <= 0:
        raise InputError("No saving is given: the baseline expects no use in the reporting period.")
    remarks = [f"{unseen}, so the model is stretched there."] * (share > _WARNED)
    span = use.after_day[reporting].max() - use.first_day[reporting].min()
    if days < (1 - _MISSING) * span:
        remarks.append(
            f"Only {days:,.0f} of the reporting period's {span:,} days have readings and weather. "
            "The saving counts those alone."
        )
    return remarks
