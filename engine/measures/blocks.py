"""Measures and their worth, in words and as tables."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from engine.inputs.units import UnitSystem
from engine.inputs.words import listed
from engine.measures.economics import Appraisal, Lack, Terms, appraise, package
from engine.measures.measure import Measure
from engine.measures.review import Item
from engine.results.blocks import Column, Table, from_rows
from engine.results.wording import money, payback_text, rough_money, rounded, span
from engine.site.fuels import FUELS, kwh_per_unit

PACKAGE = "All together"
_ORIGINS = {"typed": "You", "suggested": "An analysis", "finding": "A finding"}
_NEEDS: dict[Lack, str] = {
    "price": "Enter the price of {fuel} to see the money saved.",
    "demand_price": "Demand is not valued until its price is known apart from the price of energy.",
    "bad_entry": "No saving is given until the entry that is flagged is corrected.",
    "exceeds_use": "No saving is given, since it is more {fuel} than the site uses for this.",
    "load": "No total is given: several measures save {fuel} on the same use, and their overlap "
    "cannot be told without the site's yearly {fuel} for that use.",
}


def status(item: Item) -> str:
    """Where it came from, and what has happened to it since."""
    if item.dismissed:
        return "Dismissed"
    return {
        "lapsed": "No longer supported by the analysis",
        "changed": "Check: the analysis has changed since you edited it",
        "current": _ORIGINS[item.origin] + (", edited" if item.overridden else ""),
    }[item.standing]


def needs(appraisal: Appraisal) -> list[str]:
    """A sentence for each thing that stands between the auditor and a figure."""
    return [
        _NEEDS[lack].format(fuel=FUELS[fuel].label.lower() if fuel else "")
        for lack, fuel in sorted(appraisal.lacks)
    ]


def energy_text(appraisal: Appraisal, terms: Terms, system: UnitSystem) -> str:
    """Each fuel in the unit that it is bought in, a line each. The energy shows the range where
    no money does."""
    ends = None if appraisal.money_span else appraisal.kwh_span

    def line(fuel: str, kwh: float) -> str:
        price, shown = terms.prices.get(fuel), FUELS[fuel].yearly_quantity.shown_in(system)
        size = kwh_per_unit(fuel, price.unit) if price else None
        unit, size = (price.unit, size) if price and size else (shown.symbol, shown.in_si)
        more = "more " if kwh < 0 else ""
        text = f"{rounded(abs(kwh) / size, 2)} {unit} {more}{FUELS[fuel].label.lower()}"
        if ends and len(appraisal.kwh) == 1 and kwh > 0:
            return _with_range(kwh, ends, lambda one: rounded(one / size, 2), text)
        return text

    lines = [line(fuel, kwh) for fuel, kwh in appraisal.kwh.items()]
    if ends and len(lines) > 1:
        lines.append(f"{span(ends, lambda kwh: rounded(kwh, 2))} kWh net")
    if appraisal.demand_kw:
        lines.append(f"{rounded(appraisal.demand_kw, 2)} kW of demand")
    return "\n".join(lines)


def _with_range(
    middle: float | None, ends: Iterable[float] | None, show: Callable[[float], str], text: str = ""
) -> str:
    """Beneath the figure, or in brackets after a `text` that holds it."""
    if middle is None:
        return ""
    differ = len(set(map(show, ends or ()))) > 1
    if not differ:
        return text or show(middle)
    return f"{text} ({span(ends, show)})" if text else f"{show(middle)}\n{span(ends, show)}"


@dataclass(frozen=True)
class Figures:
    """An appraisal as the window and the report show it. A range is on a second line."""

    energy: str
    money: str
    emissions: str
    net_cost: str
    payback: str
    net_present_value: str

    @classmethod
    def of(cls, one: Appraisal, terms: Terms, system: UnitSystem) -> "Figures":
        return cls(
            energy_text(one, terms, system),
            _with_range(one.money, one.money_span, rough_money),
            _with_range(one.emissions_t, None, lambda tonnes: rounded(tonnes, 2, 2)),
            _with_range(one.cost, None, money),
            _with_range(one.payback_years, one.payback_span, payback_text),
            _with_range(one.net_present_value, None, rough_money),
        )


HEADERS = {
    "energy": "Energy saved a year",
    "money": "Money saved a year",
    "emissions": "CO₂e, t a year",
    "net_cost": "Cost after incentives",
    "payback": "Payback, years",
    "net_present_value": "Net present value",
}


def measures_table(
    measures: Sequence[Measure],
    terms: Terms,
    system: UnitSystem,
    shown: Sequence[str] = tuple(HEADERS),
    *,
    explained: bool = False,
) -> Table:
    """In the auditor's order, with the package's total. A column with no figure is left out."""
    names = [_named(at, measure, explained=explained) for at, measure in enumerate(measures, 1)]
    appraisals = [appraise(measure, terms) for measure in measures]
    total = package(measures, terms)
    has_total = sum(measure.in_package for measure in measures) > 1 and total != Appraisal(
        {}, lacks=total.lacks
    )
    if has_total:
        names, appraisals = [*names, PACKAGE], [*appraisals, total]
    figures = [vars(Figures.of(appraisal, terms, system)) for appraisal in appraisals]
    columns = (
        Column(HEADERS[name], [row[name] for row in figures], right=name != "energy")
        for name in shown
    )
    notes = [basis_of(appraisals, terms, discounted="net_present_value" in shown)]
    if has_total:
        notes.append("The total counts overlaps once, so it can be less than the sum.")
    return Table(
        "What to do",
        (Column("Measure", names, titled=explained), *(c for c in columns if any(c.values))),
        " ".join(notes),
        total=has_total,
    )


def _named(number: int, measure: Measure, *, explained: bool) -> str:
    record, name = measure.record, measure.name or "Unnamed measure"
    name = f"{number}. {name}" if measure.in_package else f"{number}. {name} (not in the total)"
    where = f"Where: {record.text('location')}" if record.text("location") else ""
    about = " ".join(filter(None, [record.text("description"), where])) if explained else ""
    return f"{name}\n{about}" if about else name


def basis_of(appraisals: Sequence[Appraisal], terms: Terms, *, discounted: bool = True) -> str:
    """The prices and the rate behind the figures."""
    valued = (one for one in appraisals if one.money is not None)
    fuels = dict.fromkeys(fuel for one in valued for fuel in one.kwh if fuel in terms.prices)
    prices = [f"{FUELS[fuel].label.lower()} at {terms.prices[fuel]}" for fuel in fuels]
    sentences = ["Savings are estimates."]
    if any(one.money_span for one in appraisals):
        sentences = ["Savings are estimates, with their likely range beneath."]
    if prices:
        sentences.append(f"They value {listed(prices)}.")
    if discounted and any(one.net_present_value is not None for one in appraisals):
        sentences.append(
            f"Net present values are discounted at {terms.discount_rate_pct:g} % a year above "
            "inflation."
        )
    return " ".join(sentences)


def summary_table(sites: Iterable[tuple[str, Sequence[Measure], Terms]]) -> Table:
    """One row for each measure of each site. Users' scripts rely on the column names."""
    rows = [
        (
            site, measure.name, one.total_kwh, *(one.kwh_span or (None, None)), one.money,
            one.cost, None if one.payback_years == float("inf") else one.payback_years,
            one.emissions_t, one.net_present_value, measure.record.text("description") or None,
        )
        for site, measures, terms in sites
        for measure in measures
        for one in [appraise(measure, terms)]
    ]  # fmt: skip
    figures = {
        "saving_kwh": 0, "saving_low_kwh": 0, "saving_high_kwh": 0, "saving_cost": 0, "cost": 0,
        "payback_years": 1, "saving_t": 2, "net_present_value": 0,
    }  # fmt: skip
    heads: list[str | Column] = [Column(name, (), places) for name, places in figures.items()]
    tidied = [[round(c, 3) if isinstance(c, float) else c for c in row] for row in rows]
    return from_rows("Measures", ["site_id", "measure", *heads, "description"], tidied)
