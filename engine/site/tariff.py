"""What a fuel's bills show of its tariff: the price of one more kWh, and of one more kW.

A bill is a fixed charge for its days, a price for its energy and perhaps a price for its peak. A
saving avoids only the last two, so the average price overstates it. Where the bills do not list
their charges, least squares tells them apart, and a part is believed only if it is well determined.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

from engine.site.bill_history import peak_kw
from engine.site.meters import YEAR_DAYS, Meter, Period

_MONTH_DAYS = YEAR_DAYS / 12
_FEWEST_BILLS = 9
_LEAST_SHARE = 0.02
"""Of the cost. A smaller part is rounding."""
_LIMITS = ((0.3, 0.1), (_LEAST_SHARE, 0.25))
"""For energy and for demand: the least share of the cost, and the largest standard error as a share
of the price. A fit that leaves less to the energy has mistaken a change of rates for a charge."""
_FIXED_ERROR = 0.4
"""The same largest standard error, for the fixed charge."""
_COLLINEAR = 1e-6
"""Of the largest singular value. Below it, two things charged cannot be told apart."""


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
    average = Tariff(sum(costs) / sum(energy), False, per_kw)
    if len(bills) < _FEWEST_BILLS or min(days) <= 1:
        return average
    charged = [energy, peaks] if per_kw is None and all(peaks) else [energy]
    months = [max(round(length / _MONTH_DAYS), 1.0) for length in days]
    # A steady peak looks like a fixed charge, so the prices must hold with one beside them.
    fits = (_fit(costs, [*charged, fixed]) for fixed in (months, days))
    *parts, fixed_part = min(fits, key=lambda fit: fit[0])[1]
    if not all(part.is_believed(*limits) for part, limits in zip(parts, _LIMITS, strict=False)):
        return average
    marginal = fixed_part.is_believed(_LEAST_SHARE, _FIXED_ERROR)
    if len(charged) == 1:
        return Tariff(parts[0].price, True, per_kw) if marginal else average
    for_energy, for_demand = parts if marginal else _fit(costs, charged)[1]
    return Tariff(for_energy.price, marginal, for_demand.price)


class _Part(NamedTuple):
    price: float
    share: float
    """Of the cost."""
    error: float
    """The standard error of the share."""

    def is_believed(self, least_share: float, largest_error: float) -> bool:
        return self.share >= least_share and self.error <= largest_error * self.share


def _fit(costs: list[float], charged: list[list[float]]) -> tuple[float, list[_Part]]:
    """The variance that least squares leaves, and a part of the cost for each thing charged."""
    import numpy as np  # the window starts without it

    cost, totals = sum(costs), [sum(amounts) for amounts in charged]
    paid, design = np.array(costs) / cost, np.array(charged).T / totals
    left, singular, right = np.linalg.svd(design, full_matrices=False)
    if singular[-1] <= _COLLINEAR * singular[0]:
        return math.inf, [_Part(0, 0, math.inf)] * len(charged)
    inverse = right.T / singular  # with `left`, the pseudo-inverse: one decomposition gives all
    shares = inverse @ (paid @ left)
    residuals = paid - design @ shares
    variance = float(residuals @ residuals) / (len(costs) - len(charged))
    return variance, [
        _Part(share * cost / total, share, math.sqrt(variance) * math.hypot(*row))
        for share, total, row in zip(shares.tolist(), totals, inverse.tolist(), strict=True)
    ]
