"""Bills that do not say what was used in their own days: estimates, credits, zeros and copies."""

from itertools import combinations, groupby
from statistics import median

from engine.inputs.dates import period_in_words
from engine.site.meters import (
    YEAR_DAYS,
    Dispute,
    Meter,
    Period,
    Span,
    billed_kwh,
    gaps,
    joined,
    rows_in_words,
    span_of,
    within,
)

_TYPO_DAYS = 300
"""A wrong year makes a bill about a year too long."""
_LONGEST_USUAL_DAYS = 100
_IN_SEASON = 0.5
"""Of a meter's mean rate. Where it otherwise uses this much, a bill of zero is not real."""
_MAY_FLOW_BACK = ("electricity", "export")
_SAME_SEASON_DAYS = 20


def screen(meter: Meter, remarks: list[str]) -> None:
    """Leave the meter with the periods whose use can be trusted."""
    periods = meter.periods
    if any(period.end - period.start > _TYPO_DAYS for period in periods):
        periods = _without_wrong_years(meter, periods)
    if any(period.bill.reading or period.bill.note for period in periods):
        periods = _with_estimates_joined(meter, periods, remarks)
    if any(period.kwh <= 0 for period in periods) and meter.fuel != "export":
        if meter.fuel not in _MAY_FLOW_BACK:
            periods = _without_negatives(meter, periods, remarks)
        periods = _without_false_zeros(meter, periods, remarks)
    meter.periods = periods


def _without_wrong_years(meter: Meter, periods: list[Period]) -> list[Period]:
    """A bill of a year among monthly ones, with no more in it than they have."""
    usual = [period for period in periods if period.days <= _LONGEST_USUAL_DAYS]
    if 2 * len(usual) <= len(periods):
        return periods
    most = 2 * max(period.kwh for period in usual)
    typos = [p for p in periods if p.days > _TYPO_DAYS and p.kwh <= most and not p.says("keep")]
    for typo in typos:
        sentence = (
            f"{meter.label}, row {typo.row}: the bill runs from {period_in_words(*span_of(typo))}, "
            f"{typo.days} days, with the use of an ordinary bill. Is a year mistyped? Correct it, "
            "or write “keep” in its note."
        )
        meter.disputes.append(Dispute(*span_of(typo), sentence))
    return [period for period in periods if period not in typos]


def _with_estimates_joined(meter: Meter, periods: list[Period], remarks: list[str]) -> list[Period]:
    """The next actual reading makes up an estimate's error, so only their sum is known."""
    kept: list[Period] = []
    estimates: list[Period] = []
    for period in periods:
        run: list[Period] = [period]
        while not period.estimated and kept and kept[-1].estimated and kept[-1].end == run[0].start:
            run.insert(0, kept.pop())
        estimates += run[:-1]
        kept.append(joined(run) if run[1:] else period)
    if estimates:
        remarks.append(
            f"{meter.label}, {rows_in_words(estimates)}: estimated, and so joined to the next "
            "actual reading."
        )
    return kept


def _without_negatives(meter: Meter, periods: list[Period], remarks: list[str]) -> list[Period]:
    """A fuel does not flow back. A negative bill undoes one that was too high, or is a slip."""
    kept: list[Period] = []
    credits, slips = [], []
    for period in periods:
        if period.kwh >= 0 or period.says("keep"):
            kept.append(period)
        elif kept and kept[-1].end == period.start and _undoes(period, kept):
            kept[-1] = joined([kept[-1], period])
            credits.append(period)
        else:
            slips.append(period)
    if credits:
        remarks.append(
            f"{meter.label}, {rows_in_words(credits)}: a credit, taken off the bill before it."
        )
    if slips:
        remarks.append(f"{meter.label}, {rows_in_words(slips)}: use cannot be negative. {_KEEP}")
    return kept


_KEEP = "It was left out. If it is right, write “keep” in the bill's note."


def _undoes(credit: Period, earlier: list[Period]) -> bool:
    """Whether the last bill is nearer to the one before it with the credit than without."""
    together = joined([earlier[-1], credit]).kwh_a_day
    usual = earlier[-2].kwh_a_day if earlier[1:] else together
    return together > 0 and abs(together - usual) < abs(earlier[-1].kwh_a_day - usual)


def _without_false_zeros(meter: Meter, periods: list[Period], remarks: list[str]) -> list[Period]:
    """Zeros that come with the season are real. Others are a meter that was not read."""
    used = [period for period in periods if period.kwh > 0]
    if not used:
        return periods
    mean = sum(period.kwh for period in used) / sum(period.days for period in used)
    kept: list[Period] = []
    unread: list[Period] = []
    false: list[Period] = []
    runs = [list(run) for _, run in groupby(periods, lambda p: not p.kwh and not p.says("keep"))]
    for run, following in zip(runs, [*runs[1:], []], strict=True):
        if run[0].kwh or run[0].says("keep"):
            kept += run
        elif following and _catches_up(run, following, kept, mean):
            following[0] = joined([*run, following[0]])
            unread += run
        else:
            around = kept[-1:] + following[:1]
            missed = sum(not _is_out_of_season(p, periods, around, mean, meter.fuel) for p in run)
            # One month of a longer run may simply have been mild.
            (false if missed > 1 or 2 * missed >= len(run) else kept).extend(run)
    if unread:
        remarks.append(
            f"{meter.label}, {rows_in_words(unread)}: no use was billed, and the next bill makes "
            "up for it. They were joined."
        )
    if false:
        remarks.append(
            f"{meter.label}, {rows_in_words(false)}: no use was billed at a time when the meter "
            f"is otherwise in use. {_KEEP}"
        )
    return kept


def _catches_up(
    zeros: list[Period], later: list[Period], before: list[Period], mean: float
) -> bool:
    """Whether the next bill is far above its neighbours, and like them once it is spread."""
    bill = later[0]
    around = max([period.kwh_a_day for period in before[-1:] + later[1:2]] or [mean])
    spread = joined([*zeros, bill]).kwh_a_day
    return zeros[-1].end == bill.start and bill.kwh_a_day > 1.5 * around and spread > around / 2


def _is_out_of_season(
    zero: Period, periods: list[Period], around: list[Period], mean: float, fuel: str
) -> bool:
    """By the same time of other years. Failing that, by whether use tapers towards the zeros,
    which electricity does only on a meter of one season."""
    middle = (zero.start + zero.end) / 2
    other_years = [
        period.kwh_a_day
        for period in periods
        if (apart := abs((period.start + period.end) / 2 - middle)) > YEAR_DAYS / 2
        and abs(apart - YEAR_DAYS * round(apart / YEAR_DAYS)) <= _SAME_SEASON_DAYS
    ]
    if other_years:
        return (
            median(other_years) < (_IN_SEASON / 5 if fuel == "electricity" else _IN_SEASON) * mean
        )
    lowest = min(period.kwh_a_day for period in around) if around else 0
    return lowest < (_IN_SEASON if fuel == "electricity" else 0.9) * mean


# One meter under two names, as when its bills and a download of its months are both entered.

_COPY_TOTAL, _COPY_EDGE = 0.015, 0.1
"""Two records of one meter differ by the first share of their energy, through rounding and heat
content, and by the second share of one bill, since the bills at the ends are shared by day."""
_COPY_BY_BILL = 0.15
"""The mean difference that sharing by day leaves between the bills, as a share of their energy."""
MINOR_METER = 0.1
"""Of its fuel. A meter this small hardly changes the year."""


def dispute_copies(meters: list[Meter]) -> None:
    """Small meters are not judged: among the many of an apartment block, some agree by chance."""
    for fuel in {meter.fuel for meter in meters}:
        metered = [meter for meter in meters if meter.fuel == fuel and meter.periods]
        if len(metered) < 2:
            continue
        rates = [joined(meter.periods).kwh_a_day for meter in metered]
        judged = [
            meter
            for meter, rate in zip(metered, rates, strict=True)
            if rate > MINOR_METER * sum(rates) and not any(p.says("keep") for p in meter.billed)
        ]
        for first, second in combinations(judged, 2):
            days = _copied_days(first.uses, second.uses)
            if days and (copies := within(second.periods, days)):
                sentence = (
                    f"{first.label} and {second.name or 'the unnamed meter'} show the same energy "
                    f"from {period_in_words(*days)}, on bills with other dates. If they are one "
                    "meter, remove one set of bills. If they are two, write “keep” in a bill's "
                    "note."
                )
                second.periods = [period for period in second.periods if period not in copies]
                second.disputes.append(Dispute(copies[0].start, copies[-1].end, sentence))


def _copied_days(ours: list[Period], theirs: list[Period]) -> Span | None:
    """The days over which two meters agree, if they are read on different dates. Meters that are
    read together are the utility's own, however alike."""
    if not ours or not theirs:
        return None
    short, long = sorted((ours, theirs), key=lambda periods: median(p.days for p in periods))
    shared = [period for period in long if not gaps(short, span_of(period))]
    if len(shared) < 2 or 2 * len({*map(span_of, shared)} & {*map(span_of, short)}) >= len(shared):
        return None
    total = sum(period.kwh for period in shared)
    differences = [period.kwh - billed_kwh(short, span_of(period)) for period in shared]
    same_total = abs(sum(differences)) < (_COPY_TOTAL + _COPY_EDGE / len(shared)) * total
    same_seasons = sum(map(abs, differences)) < _COPY_BY_BILL * total
    return (shared[0].start, shared[-1].end) if same_total and same_seasons else None
