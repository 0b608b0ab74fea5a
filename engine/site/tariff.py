"""What a fuel's bills show of its tariff: the price of one more kWh, and of one more kW.

A bill is a fixed charge for its days, a price for its energy and perhaps a price for its peak. A
saving avoids only the last two, so the average price overstates it. Where the bills do not list
their charges, least squares tells them apart, and a part is believed only if it is well determined.
"""

from collections.abc import Sequence
from typing import NamedTuple

from engine.site.bill_history import peak_kw
from engine.site.ledger import YEAR_DAYS, Meter, Period

_MONTH_DAYS = YEAR_DAYS / 12
_FEWEST_BILLS = 9
_ENERGY_DOUBT, _OTHER_DOUBT = 0.1, 0.25
"""The largest standard error, as a share of the price, with which a part is believed."""
_LEAST_SHARE = 0.02
"""Of the cost. A smaller part is rounding."""
_LEAST_FOR_ENERGY = 0.3
"""Of the cost. A fit that leaves less to the energy has mistaken a change of rates for a charge."""


class Tariff(NamedTuple):
    per_kwh: float
    marginal: bool = False
    """Whether the fixed charges are out of `per_kwh`."""
    per_kw: float | None = None
    """For a month. None where any demand charges are still in `per_kwh`."""


def tariff_of(meters: Sequence[Meter]) -> Tariff | None:
    """Of one fuel's meters, over its latest twelve months of bills that give a cost."""
    priced = [[p for p in (*m.billed, *m.deliveries) if p.cost and p.kwh > 0] for m in meters]
    latest = max((period.end for bills in priced for period in bills), default=0)
    years = [[p for p in bills if p.end > latest - YEAR_DAYS] for bills in priced]
    parts = [(_of_meter(bills), sum(p.kwh for p in bills)) for bills in years if bills]
    if not parts:
        return None
    per_kwh = sum(part.per_kwh * kwh for part, kwh in parts) / sum(kwh for _, kwh in parts)
    main, _ = max(parts, key=lambda part: part[1])
    return main._replace(per_kwh=per_kwh)


def _kw_months(period: Period) -> float:
    """A peak is charged once a bill, or once for each month of a longer bill."""
    return (peak_kw(period) or 0) * max(round(period.days / _MONTH_DAYS), 1)


def _of_meter(bills: list[Period]) -> Tariff:
    costs, peaks = [bill.cost or 0 for bill in bills], list(map(_kw_months, bills))
    listed = [charge for bill in bills if isinstance(charge := bill.bill.demand_cost, float)]
    per_kw = None
    if all(peaks) and len(listed) == len(bills) and 0 < sum(listed) < sum(costs):
        per_kw = sum(listed) / sum(peaks)
        costs = [cost - charge for cost, charge in zip(costs, listed, strict=True)]
    energy, days = [bill.kwh for bill in bills], [float(bill.days) for bill in bills]
    if len(bills) >= _FEWEST_BILLS and min(days) > 1:
        fixed = [max(round(length / _MONTH_DAYS), 1.0) for length in days], days
        if per_kw is None and all(peaks):
            if prices := _best_fit(costs, [[energy, peaks, one] for one in fixed]):
                return Tariff(prices[0], True, prices[1])
            if prices := _best_fit(costs, [[energy, peaks]]):
                return Tariff(prices[0], False, prices[1])
        elif prices := _best_fit(costs, [[energy, one] for one in fixed]):
            return Tariff(prices[0], True, per_kw)
    return Tariff(sum(costs) / sum(energy), False, per_kw)


def _best_fit(costs: list[float], designs: list[list[list[float]]]) -> list[float]:
    """The prices of the design that fits best. Empty unless every one of them can be believed."""
    import numpy as np  # the window starts without it

    paid, fits = np.array(costs), []
    for design in designs:
        billed = np.array(design).T
        shares_of = billed / billed.sum(axis=0)
        dollars, _, rank, _ = np.linalg.lstsq(shares_of, paid, rcond=1e-6)
        if rank == len(design):
            variance = np.sum((paid - shares_of @ dollars) ** 2) / (len(paid) - rank)
            errors = np.sqrt(variance * np.sum(np.linalg.pinv(shares_of) ** 2, axis=1))
            fits.append((variance, dollars, errors, dollars / billed.sum(axis=0)))
    if not fits:
        return []
    _, dollars, errors, prices = min(fits, key=lambda fit: fit[0])
    others = len(dollars) - 1
    doubts = np.array([_ENERGY_DOUBT, *[_OTHER_DOUBT] * others])
    least = np.array([_LEAST_FOR_ENERGY, *[_LEAST_SHARE] * others]) * paid.sum()
    return prices.tolist() if all(dollars >= least) and all(errors <= doubts * dollars) else []
