"""Bills from a Green Button feed."""

from itertools import groupby

from engine.inputs.day_numbers import date_of
from engine.meters.bills.bill import Bill
from engine.meters.green_button import GreenButton, Intervals

_DAY_S = 86_400
_WHOLE_DAY_S = 22 * 3600
_Row = tuple[int, int, float, float | None]


def bills_of_feed(feed: GreenButton) -> list[Bill]:
    """For each fuel, the summaries or the readings by month: whichever cover more time."""
    bills = []
    for fuel in dict.fromkeys(one.fuel for one in feed.meters + feed.summaries):
        kinds = ([m for m in kind if m.fuel == fuel] for kind in (feed.summaries, feed.meters))
        best = max(kinds, key=lambda kind: sum(sum(meter.durations_s) for meter in kind))
        for meter in best:
            bills += _as_bills(meter, feed.utc_offset_s, named=len(best) > 1)
    return bills


def _as_bills(meter: Intervals, offset_s: int | None, *, named: bool) -> list[Bill]:
    """Long intervals as they are; short ones by month, broken wherever a day is incomplete."""
    rows = sorted(
        set(zip(meter.starts, meter.durations_s, meter.amounts, meter.costs, strict=True)),
        key=lambda row: row[:2],
    )
    if not rows:
        return []
    shift = (43_200 - rows[0][0]) % _DAY_S - 43_200 if offset_s is None else offset_s
    runs = [
        (round((row[0] + shift) / _DAY_S), round((row[0] + row[1] + shift) / _DAY_S), [row])
        for row in rows
        if row[1] > 1.5 * _DAY_S
    ]
    short = (row for row in rows if row[1] <= 1.5 * _DAY_S)
    months: list[tuple[int, int, list[_Row]]] = []
    for day, group in groupby(short, lambda row: (row[0] + row[1] // 2 + shift) // _DAY_S):
        of_day = list(group)
        if sum(row[1] for row in of_day) >= _WHOLE_DAY_S:
            goes_on = months and months[-1][1] == day and date_of(day).day != 1
            first, _, before = months.pop() if goes_on else (day, day, [])
            months.append((first, day + 1, before + of_day))
    return [
        Bill(
            meter.fuel,
            date_of(start).isoformat(),
            date_of(end - 1).isoformat(),
            round(sum(row[2] for row in held), 6),
            meter.unit,
            None if any(r[3] is None for r in held) else round(sum(r[3] or 0 for r in held), 2),
            meter.name if named else None,
        )
        for start, end, held in runs + months
    ]
