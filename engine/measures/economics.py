"""What measures are worth: money, emissions, payback and net present value, alone and together."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from engine.inputs.problems import Row
from engine.inputs.records import Record
from engine.measures.measure import WHOLE, Loads, Measure
from engine.site.emissions import factors_of
from engine.site.fields import DISCOUNT_RATE
from engine.site.fuels import FUELS
from engine.site.places import place_of
from engine.site.prices import Price, demand_price_of, prices_of

DEFAULT_DISCOUNT_RATE_PCT = 5.0
"""Above inflation. An assumption, which every page that uses it states."""
_MONTHS = 12
_ROUNDING = 1.005
"""A saving may pass its load by this much before it is called impossible."""
_SAVINGS = ("demand_kw", "other_saving", *(f"{code}_kwh" for code in FUELS))

Span = tuple[float, float]
Lack = Literal["price", "demand_price", "bad_entry", "exceeds_use", "load"]


def simple_payback_years(net_cost: float, yearly_saving: float) -> float:
    """Infinite for a measure that saves nothing."""
    return max(net_cost, 0) / yearly_saving if yearly_saving > 0 else float("inf")


def present_worth_factor(rate: float, years: float) -> float:
    """Today's worth of one dollar at the end of each year (NIST Handbook 135, the uniform present
    value factor)."""
    return float((1 - (1 + rate) ** -years) / rate) if rate else years


@dataclass(frozen=True)
class Terms:
    """What a site's measures are valued by."""

    prices: Mapping[str, Price] = field(default_factory=dict)
    g_per_kwh: Mapping[str, float] = field(default_factory=dict)
    """By fuel."""
    loads: Loads = field(default_factory=dict)
    demand_price: float | None = None
    discount_rate_pct: float | None = DEFAULT_DISCOUNT_RATE_PCT

    @classmethod
    def of(cls, values: Row, loads: Loads) -> "Terms":
        entered, place = Record(values), place_of(values)
        families = {code: fuel.family for code, fuel in FUELS.items()}
        grams = factors_of(values, place, list(families.values()))[0].g_kwh
        typed_rate = DISCOUNT_RATE.name in values
        return cls(
            prices_of(values),
            {code: grams[family] for code, family in families.items() if family in grams},
            loads,
            demand_price_of(values),
            entered.number(DISCOUNT_RATE.name) if typed_rate else DEFAULT_DISCOUNT_RATE_PCT,
        )

    def load(self, fuel: str, end_use: str) -> float | None:
        return self.loads.get((fuel, end_use))


@dataclass(frozen=True)
class Appraisal:
    """Of a measure or a package, for a year. A figure is None where `lacks` says what it needs."""

    kwh: Mapping[str, float]
    kwh_span: Span | None = None
    demand_kw: float | None = None
    money: float | None = None
    money_span: Span | None = None
    emissions_t: float | None = None
    cost: float | None = None
    """After incentives."""
    net_present_value: float | None = None
    lacks: frozenset[tuple[Lack, str]] = frozenset()
    """Each with the fuel that it concerns, if any."""

    @property
    def total_kwh(self) -> float | None:
        return sum(self.kwh.values()) if self.kwh else None

    @property
    def payback_years(self) -> float | None:
        if self.cost is None or self.money is None:
            return None
        return simple_payback_years(self.cost, self.money)

    @property
    def payback_span(self) -> Span | None:
        if self.cost is None or not self.money_span:
            return None
        longest, shortest = (simple_payback_years(self.cost, end) for end in self.money_span)
        return shortest, longest


def appraise(measure: Measure, terms: Terms, share: float = 1) -> Appraisal:
    """`share` is the part of its energy saving that the rest of a package leaves to it."""
    record = measure.record
    cost = _net_cost(measure)
    if lacks := _impossible(measure, terms):
        return Appraisal({}, cost=cost, lacks=frozenset(lacks))
    kwh = {fuel: share * one for fuel, one in measure.saved_kwh.items()}
    demand_kw, other = record.number("demand_kw"), record.number("other_saving")
    lacks = {("price", fuel) for fuel in kwh if fuel not in terms.prices}
    energy_money = money = None
    if not lacks and (kwh or other is not None or demand_kw):
        for_demand = _demand_money(demand_kw, terms)
        if for_demand is None:
            lacks.add(("demand_price", ""))
        if kwh or other is not None or for_demand is not None:
            energy_money = sum(terms.prices[fuel].per_kwh * one for fuel, one in kwh.items())
            energy_money += share * (for_demand or 0)
            money = energy_money + (other or 0)
    life, rate = record.number("life_years"), terms.discount_rate_pct
    worth = None
    if money is not None and cost is not None and life and rate is not None:
        worth = money * present_worth_factor(rate / 100, life) - cost
    grams = [terms.g_per_kwh[fuel] * one for fuel, one in kwh.items() if fuel in terms.g_per_kwh]
    return Appraisal(
        kwh,
        _span(sum(kwh.values()) if kwh else None, measure.spread),
        demand_kw and share * demand_kw,
        money,
        _span(energy_money or None, measure.spread, other or 0),
        sum(grams) / 1e6 if kwh and len(grams) == len(kwh) else None,
        cost,
        worth,
        frozenset(lacks),
    )


def by_payback(measures: Iterable[Measure], terms: Terms) -> list[Measure]:
    """The soonest first. Those without a payback keep their order, at the end."""

    def years(measure: Measure) -> tuple[bool, float]:
        payback = appraise(measure, terms).payback_years
        return payback is None, payback or 0

    return sorted(measures, key=years)


def _net_cost(measure: Measure) -> float | None:
    record = measure.record
    if (cost := record.number("cost")) is None or "incentive" in record.problems:
        return None
    return max(cost - (record.number("incentive") or 0), 0)


def _impossible(measure: Measure, terms: Terms) -> set[tuple[Lack, str]]:
    """No saving is given while one of its entries is wrong, or while it passes what is used."""
    if measure.record.problems.keys() & _SAVINGS:
        return {("bad_entry", "")}
    return {
        ("exceeds_use", fuel)
        for fuel, kwh in measure.saved_kwh.items()
        for use in _with_parents(measure.end_use)
        if (load := terms.load(fuel, use)) is not None and kwh > _ROUNDING * load
    }


def _demand_money(demand_kw: float | None, terms: Terms) -> float | None:
    """The bills' average price already holds the demand charges, so they would count twice."""
    if not demand_kw:
        return 0.0
    electricity = terms.prices.get("electricity")
    if terms.demand_price is None or (electricity and electricity.holds_demand_charges):
        return None
    return _MONTHS * demand_kw * terms.demand_price


def _span(middle: float | None, spread: Span | None, plus: float = 0) -> Span | None:
    if middle is None or not spread:
        return None
    low, high = sorted(middle * end + plus for end in spread)
    return low, high


def _with_parents(end_use: str) -> list[str]:
    """From itself to the whole site."""
    return list(dict.fromkeys([end_use, end_use.partition(".")[0], WHOLE]))


def package(measures: Iterable[Measure], terms: Terms) -> Appraisal:
    """The measures together, with overlaps counted once.

    Its range runs from all of them saving their least to all saving their most, since the measures
    of one site tend to err together.
    """
    chosen = sorted(
        (measure for measure in measures if measure.in_package),
        key=lambda measure: -len(_with_parents(measure.end_use)),
    )
    total = _together(chosen, [1.0] * len(chosen), terms)
    if not any(measure.spread for measure in chosen):
        return total
    spreads = (measure.spread or (1.0, 1.0) for measure in chosen)
    cases = [total, *(_together(chosen, end, terms) for end in zip(*spreads, strict=True))]
    return replace(
        total,
        kwh_span=_extremes([case.total_kwh for case in cases]),
        money_span=_extremes([case.money for case in cases]),
    )


def _together(chosen: Sequence[Measure], scales: Sequence[float], terms: Terms) -> Appraisal:
    """Each saves its own share of what the others have left of its load, and never more than is
    left of the fuel. Those on a part come before those on the whole, so insulation saves in full
    and a better boiler saves on the rest."""
    saved: dict[tuple[str, str], float] = {}
    parts, lacks = [], set[tuple[Lack, str]]()
    for measure, scale in zip(chosen, scales, strict=True):
        share = scale
        for fuel, kwh in (pair for pair in measure.saved_kwh.items() if pair[1] > 0):
            if before := saved.get((fuel, measure.end_use)):
                if load := terms.load(fuel, measure.end_use):
                    share = min(share, scale * max(1 - before / load, 0))
                else:
                    lacks.add(("load", fuel))
            if whole := terms.load(fuel, WHOLE):
                share = min(share, max(whole - saved.get((fuel, WHOLE), 0), 0) / kwh)
        parts.append(part := appraise(measure, terms, share))
        for fuel, kwh in part.kwh.items():
            for use in _with_parents(measure.end_use):
                saved[fuel, use] = saved.get((fuel, use), 0) + max(kwh, 0)
    lacks = lacks.union(*(part.lacks for part in parts))
    cost = _sum([part.cost for part in parts])
    if any(lack in ("load", "bad_entry", "exceeds_use") for lack, _ in lacks):
        return Appraisal({}, cost=cost, lacks=frozenset(lacks))
    return _total(parts, cost, frozenset(lacks))


def _total(
    parts: Sequence[Appraisal], cost: float | None, lacks: frozenset[tuple[Lack, str]]
) -> Appraisal:
    """A measure that claims no saving adds only its cost."""
    saving = [part for part in parts if part.kwh or part.money is not None]
    energy = [part for part in parts if part.kwh]
    fuels = dict.fromkeys(fuel for part in parts for fuel in part.kwh)
    worths = [p.net_present_value if p in saving else p.cost and -p.cost for p in parts]
    return Appraisal(
        {fuel: sum(part.kwh.get(fuel, 0) for part in parts) for fuel in fuels},
        demand_kw=sum(part.demand_kw or 0 for part in parts) or None,
        money=_sum([part.money for part in saving]),
        emissions_t=_sum([part.emissions_t for part in energy]),
        cost=cost,
        net_present_value=_sum(worths) if saving else None,
        lacks=lacks,
    )


def _sum(figures: Sequence[float | None]) -> float | None:
    """None unless all are known."""
    return None if not figures or None in figures else sum(filter(None, figures))


def _extremes(figures: Sequence[float | None]) -> Span | None:
    known = [figure for figure in figures if figure is not None]
    return (min(known), max(known)) if len(set(known)) > 1 and len(known) == len(figures) else None
