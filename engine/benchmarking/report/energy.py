"""A building's energy history in the units billed: the year by fuel, each month beside the year
before, demand, prices, the bills that stand out, and the weather."""

import datetime as dt
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.benchmarking.energy.weather import splits_in
from engine.benchmarking.report.benchmark import site_figure
from engine.benchmarking.wording import Units
from engine.inputs.dates import MONTH_NAMES, date_of, period_in_words
from engine.inputs.problems import Row, Value
from engine.inputs.records import Record
from engine.inputs.units import CURRENCY, TEMPERATURE, UnitSystem
from engine.inputs.words import listed
from engine.measures.finding import Finding
from engine.results.blocks import (
    Axis,
    Bars,
    Basis,
    Block,
    Chart,
    Column,
    Figure,
    Headline,
    Layer,
    Line,
    Message,
    Points,
    Spans,
    Table,
    from_rows,
    series,
)
from engine.results.wording import money, number, percent, rough_money, rounded
from engine.site import bill_history
from engine.site.bill_history import Months, Oddity, Outlier, load_factor, month_span, peak_kw
from engine.site.change_point import ChangePoint
from engine.site.fuels import FUELS
from engine.site.ledger import Ledger, ledger_of
from engine.site.meters import YEAR_DAYS, Span, day_number
from engine.site.prices import Price, demand_price_of, prices_of

_MOST_FUELS = 3
"""That a table of months has room for."""
_MOST_OUTLIERS = 4
_PAST_MID_MONTH_DAYS = 17
"""A year's last month counts if the year holds this many of its days."""


@dataclass(frozen=True)
class _History:
    record: Record
    units: Units

    @cached_property
    def book(self) -> Ledger:
        return ledger_of(self.record.values)

    @cached_property
    def billed_fuels(self) -> set[str]:
        return {meter.fuel for meter in self.book.meters if meter.periods or meter.deliveries}

    @cached_property
    def months(self) -> dict[str, Months]:
        return bill_history.months_by_fuel(self.book)

    @cached_property
    def window(self) -> Span:
        """The year of the result, or else the latest that is billed."""
        if last := self.record.text("year_end"):
            return day_number(self.record.text("year_start")), day_number(last) + 1
        end = max(reach[1] for meter in self.book.meters if (reach := meter.reach))
        return end - YEAR_DAYS, end

    @cached_property
    def calendar(self) -> list[dt.date]:
        """The twelve months that the year mostly covers."""
        last = date_of(self.window[1] - _PAST_MID_MONTH_DAYS)
        numbers = range(12 * last.year + last.month - 12, 12 * last.year + last.month)
        return [dt.date(number // 12, number % 12 + 1, 1) for number in numbers]

    def unit(self, fuel: str) -> tuple[str, float]:
        """That of its bills, with the kWh in one."""
        if fuel in self.billed_fuels:
            return bill_history.billed_unit(self.book, fuel)
        unit = FUELS[fuel].yearly_quantity.shown_in(self.units.system)
        return unit.symbol, unit.in_si

    def price(self, fuel: str, per_kwh: float) -> Price:
        symbol, size = self.unit(fuel)
        return Price(float(f"{per_kwh * size:.3g}"), symbol, per_kwh)


def energy_blocks(record: Record, units: Units) -> list[Block]:
    """For the auditor. The headline comes first, if there is one."""
    history = _History(record, units)
    blocks: list[Block] = []
    if site := site_figure(record, units):
        blocks.append(_headline(record, site, units))
    blocks += _fuels_table(history)
    if history.months:
        blocks += [*_month_charts(history), _months_table(history), *_outliers_table(history)]
        blocks += map(Message, filter(None, (_on_demand(history), _on_prices(history))))
        blocks += _weather_charts(history)
        if question := record.text("weather_question"):
            blocks.append(Message(question, "small"))
    return blocks + _on_the_weather_used(record) + _factors_table(record)


def client_blocks(record: Record, units: Units) -> list[Block]:
    """About a page and a half. The bills that stand out are among the findings."""
    history = _History(record, units)
    if (kwh := record.number("site_kwh")) is None:
        return []
    when = f"From {period_in_words(*history.window)}" if record.text("year_end") else "In a year"
    cost = None if record.text("unpriced") else record.number("cost")
    eui = record.number("site_eui_kwh_m2")
    sentences = [
        f"{when} the building used {units.energy(kwh)} of energy"
        f"{f', which cost {rough_money(cost, 3)}' if cost else ''}.",
        "Some of that is estimated, since the bills do not cover the whole year."
        if record.number("energy_estimated")
        else "",
        f"That is a site EUI of {units.eui_with_unit(eui)}." if eui else "",
        _on_normal_weather(record, units),
    ]
    blocks: list[Block] = [Message(" ".join(filter(None, sentences))), *_fuels_table(history)]
    if history.months:
        blocks += [*_month_charts(history), _months_table(history)]
        blocks += map(Message, filter(None, (_on_demand(history), _on_prices(history))))
    return blocks + _on_the_weather_used(record)


# The year.


def _headline(record: Record, site: Figure, units: Units) -> Headline:
    figures, per_area = [site], f"/{units.area_unit.symbol}"
    basis: Basis = site.basis
    if (normal := record.number("normalised_site_eui_kwh_m2")) is not None:
        detail = _normalised_span(record, units) or "In the weather of a normal year"
        figures.append(
            Figure("Weather-normalised", units.eui(normal), site.unit, "estimated", detail)
        )
    if (source := record.number("source_eui_kwh_m2")) is not None:
        detail = "As reported" if record.number("source_reported") else "With the losses upstream"
        figures.append(Figure("Source EUI", units.eui(source), site.unit, basis, detail))
    if (cost := record.number("cost_per_m2")) is not None:
        detail = f"Without {record.text('unpriced')}" if record.text("unpriced") else "A year"
        shown = f"{units.per_area(cost):,.2f}"
        figures.append(Figure("Cost", shown, CURRENCY.get() + per_area, basis, detail))
    if (kg := record.number("emissions_kg_m2")) is not None and len(figures) < 4:
        value = f"{units.per_area(kg):,.1f}"
        figures.append(Figure("Emissions", value, f"kg{per_area}", "estimated", "CO₂e a year"))
    kwh = record.number("site_kwh")
    used = f"It uses {units.energy(kwh)} in a year." if kwh else ""
    return Headline(tuple(figures), f"{used} {_on_normal_weather(record, units)}".strip())


def _normalised_span(record: Record, units: Units) -> str:
    ends = [units.eui(record.number(f"normalised_{end}") or 0) for end in ("low", "high")]
    return " to ".join(ends) if ends[0] != ends[1] else ""


def _on_normal_weather(record: Record, units: Units) -> str:
    if (normal := record.number("normalised_site_eui_kwh_m2")) is None:
        return ""
    ends = _normalised_span(record, units)
    return (
        f"In normal weather its site EUI would have been about {units.eui_with_unit(normal)}"
        f"{f' ({ends})' if ends else ''}."
    )


def _on_the_weather_used(record: Record) -> list[Block]:
    used = record.text("normalised_with")
    return [Message(used, "small")] if used and record.number("normalised_site_eui_kwh_m2") else []


def _fuels_table(history: _History) -> list[Block]:
    record, energy = history.record, history.units.energy_unit
    used = {code: kwh for code in FUELS if (kwh := record.number(f"{code}_year_kwh"))}
    rows: list[list[Value | None]] = []
    for code, kwh in used.items():
        (symbol, size), cost = history.unit(code), record.number(f"{code}_year_cost")
        before = (
            bill_history.year_before_kwh(history.book, code, history.window)
            if code in history.months
            else None
        )
        rows.append([
            FUELS[code].label, f"{number(kwh / size)} {symbol}", energy.from_si(kwh), cost,
            str(history.price(code, cost / kwh)) if cost and kwh > 0 else None,
            _change(kwh, before) if before and record.text("year_end") else None,
        ])  # fmt: skip
    if not rows:
        return []
    if rows[1:]:
        whole = None if record.text("unpriced") else record.number("cost")
        rows.append(["All", None, energy.from_si(sum(used.values())), whole, None, None])
    heads = (
        "Fuel", Column("Use", right=True), Column(f"Energy ({energy.symbol})", decimals=1),
        Column(f"Cost ({CURRENCY.get()})", decimals=0), Column("Average price", right=True),
        Column("On the year before", right=True),
    )  # fmt: skip
    columns = _filled(from_rows("", heads, rows).columns)
    note = (
        "The change is in use as billed, whatever the weather."
        if any(row[-1] for row in rows)
        else ""
    )
    return [Table("A year by fuel", columns, note, total=len(used) > 1)]


def _filled(columns: tuple[Column, ...]) -> tuple[Column, ...]:
    return tuple(column for column in columns if set(column.values) != {None})


def _change(now: float, before: float) -> str:
    percent = round(100 * (now / before - 1))
    return f"{'+' if percent > 0 else ''}{number(percent)} %"


def _factors_table(record: Record) -> list[Block]:
    rows = []
    for code, fuel in FUELS.items():
        if kwh := record.number(f"{code}_year_kwh"):
            source, grams = (
                record.number(f"{fuel.family}_{name}_used") for name in ("source", "g_kwh")
            )
            rows.append((fuel.label, source, grams, None if grams is None else grams * kwh / 1e6))
    heads = (
        "Fuel", Column("Source factor", decimals=2), Column("g CO₂e/kWh", decimals=1),
        Column("t CO₂e a year", decimals=1),
    )  # fmt: skip
    note = f"Factors: {record.text('factors')}."
    if any(row[2] is None for row in rows):
        note += " No emissions are given without the grid's emission factor."
    columns = _filled(from_rows("", heads, rows).columns)
    return [Table("Source energy and emissions", columns, note)] if rows else []


# Month by month.


def _short_name(first: dt.date) -> str:
    return MONTH_NAMES[first.month - 1][:3]


def _year_name(calendar: list[dt.date]) -> str:
    first, last = calendar[0], calendar[-1]
    if first.year == last.year:
        return str(first.year)
    return f"{_short_name(first)} {first.year} to {_short_name(last)} {last.year}"


def _is_short(fuel: str, months: Months, first: dt.date) -> bool:
    return (
        not months[first].whole
        if first in months
        else not FUELS[fuel].delivered and fuel != "export"
    )


def _month_charts(history: _History) -> list[Block]:
    charts: list[Block] = []
    for fuel, months in history.months.items():
        symbol, size = history.unit(fuel)
        use = {first: month.kwh / size for first, month in months.items()}
        short = [at for at, first in enumerate(history.calendar) if _is_short(fuel, months, first)]
        whole = {first: figure for first, figure in use.items() if months[first].whole}
        charts += _against_the_year_before(history, FUELS[fuel].label, symbol, use, whole, short)
        if peaks := {first: month.peak_kw for first, month in months.items() if month.peak_kw}:
            charts += _against_the_year_before(history, "Peak demand", "kW", peaks, peaks, [])
    return charts


def _against_the_year_before(
    history: _History,
    title: str,
    symbol: str,
    figures: dict[dt.date, float],
    comparable: dict[dt.date, float],
    short: list[int],
) -> list[Chart]:
    calendar = history.calendar
    earlier = [first.replace(first.year - 1) for first in calendar]
    now = {at: figures[first] for at, first in enumerate(calendar) if first in figures}
    before = {at: comparable[first] for at, first in enumerate(earlier) if first in comparable}
    if not now:
        return []
    layers: list[Layer] = []
    if short:
        edges = (series(at + side for at in short) for side in (-0.5, 0.5))
        layers.append(Spans(next(edges), next(edges), "warning", "Not fully billed"))
    shift, width = (0.2, 0.4) if before else (0, 0.7)
    if before:
        places = series(at - shift for at in before)
        layers.append(
            Bars(places, series(before.values()), "context", _year_name(earlier), width=width)
        )
    places = series(at + shift for at in now)
    layers.append(Bars(places, series(now.values()), "measured", _year_name(calendar), width=width))
    shown = [0, *now.values(), *before.values()]
    ticks = tuple((float(at), _short_name(calendar[at])) for at in range(0, 12, 2))
    up = Axis(symbol, round(1.1 * min(shown), 4), round(1.25 * max(shown), 4) or 1)
    return [Chart(f"{title} by month", Axis("", -0.6, 11.6, ticks=ticks), up, tuple(layers))]


def _months_table(history: _History) -> Table:
    calendar = history.calendar
    shown = dict(list(history.months.items())[:_MOST_FUELS])
    short = [any(_is_short(fuel, of, first) for fuel, of in shown.items()) for first in calendar]
    names = [
        f"{_short_name(first)}\N{NO-BREAK SPACE}{first.year}{'*' if lacks else ''}"
        for first, lacks in zip(calendar, short, strict=True)
    ]
    columns = [Column("Month", names)]
    for fuel, of_fuel in shown.items():
        (symbol, size), months = history.unit(fuel), [of_fuel.get(first) for first in calendar]
        use = [month and month.kwh / size for month in months]
        columns.append(
            Column(f"{FUELS[fuel].label} ({symbol})", use, int(max(u or 0 for u in use) < 100))
        )
        if any(month and month.peak_kw for month in months):
            factors = [
                100 * load_factor(month.kwh, month.peak_kw, _days(first))
                if month and month.peak_kw and month.whole
                else None
                for first, month in zip(calendar, months, strict=True)
            ]
            columns.append(Column("Peak (kW)", [month and month.peak_kw for month in months], 0))
            columns.append(Column("Load factor (%)", factors, 0))
        columns.append(
            Column(
                f"{FUELS[fuel].label} cost ({CURRENCY.get()})",
                [month and month.cost for month in months],
                0,
            )
        )
        prices = [
            month.cost * size / month.kwh if month and month.cost and month.kwh > 0 else None
            for month in months
        ]
        if len(shown) < _MOST_FUELS:
            decimals = 3 if min(filter(None, prices), default=1) < 1 else 2
            columns.append(Column(f"{CURRENCY.get()}/{symbol.removesuffix('s')}", prices, decimals))
    note = "Each bill is shared among its months by day."
    note += " * Not fully billed: nothing is filled in here." if any(short) else ""
    return Table("Month by month", _filled(tuple(columns)), note)


def _days(first: dt.date) -> int:
    start, end = month_span(first)
    return end - start


def _on_demand(history: _History) -> str:
    start, end = history.window
    meters = [meter for meter in history.book.meters if meter.fuel == "electricity"]
    peaked = [
        [p for p in meter.billed if peak_kw(p) and start < p.end and p.start < end]
        for meter in meters
    ]
    bills = max(peaked, key=lambda of_meter: sum(period.kwh for period in of_meter), default=[])
    if not bills:
        return ""
    highest = max(bills, key=lambda period: peak_kw(period) or 0)
    factor = sum(p.days * load_factor(p.kwh, peak_kw(p) or 1, p.days) for p in bills) / sum(
        p.days for p in bills
    )
    whose = "The main meter's demand" if meters[1:] else "Demand"
    said = (
        f"{whose} peaked at {number(peak_kw(highest) or 0)} kW, on the bill for "
        f"{period_in_words(highest.start, highest.end)}."
    )
    if not 0 < factor <= 1:
        return said
    return (
        f"{said} The load factor, which is the average load as a share of a bill's peak, is "
        f"{percent(factor)}."
    )


def _on_prices(history: _History) -> str:
    values = history.record.values
    prices = {
        fuel: price
        for fuel, price in prices_of(values).items()
        if fuel in history.months and fuel not in ("solar", "export")
    }
    shown = {
        fuel: history.price(fuel, p.per_kwh) if p.origin == "bills" else p
        for fuel, p in prices.items()
    }
    worth = [f"{price} of {FUELS[fuel].label.lower()}" for fuel, price in shown.items()]
    if not worth:
        return ""
    per_kw = demand_price_of(values)
    if per_kw and "electricity" in prices and not prices["electricity"].holds_demand_charges:
        worth.append(f"{money(per_kw, 2)} a month for each kW off the peak")
    billed = {FUELS[fuel].label.lower(): p for fuel, p in prices.items() if p.origin == "bills"}
    sentences = [f"Savings are valued at {listed(worth)}."]
    if any(price.marginal or price.demand_price for price in billed.values()):
        sentences.append("These prices are estimated from the bills, and not from a rate schedule.")
    if marginal := [name for name, price in billed.items() if price.marginal]:
        sentences.append(
            f"The fixed charges for {listed(marginal)} are left out, since no saving avoids them."
        )
    if average := [name for name, price in billed.items() if not price.marginal]:
        sentences.append(
            f"The bills for {listed(average)} do not show a fixed charge apart, so any is still in "
            "that price."
        )
    return " ".join(sentences)


# The bills that stand out.

_ODDITIES: dict[Oddity, tuple[str, str]] = {
    "use": (
        "Some bills show unusual use",
        "Ask what changed in those weeks, and check that the meter was read and not estimated.",
    ),
    "demand": (
        "Demand spiked without a matching rise in use",
        "Find what started together in those weeks. One peak sets the whole bill's demand charge.",
    ),
    "price": (
        "Some bills have an unusual price",
        "Check those bills for late fees, adjustments, a change of rate or a copying error.",
    ),
    "load factor": (
        "Some bills show more use than their peak allows",
        "Check the use, the demand and the meter's multiplier on those bills.",
    ),
}


def _outliers(history: _History) -> list[Outlier]:
    return bill_history.outliers(history.book, history.window) if history.billed_fuels else []


def _what_is_odd(history: _History, one: Outlier) -> str:
    fuel = one.meter.fuel
    symbol, size = history.unit(fuel)
    if one.what == "load factor":
        return f"an average load of {one.figure:.1f} times the billed peak"
    if one.what == "demand":
        figure, usual = f"a peak of {number(one.figure)} kW", f"{number(one.usual)} kW"
    elif one.what == "price":
        figure, usual = (str(history.price(fuel, price)) for price in (one.figure, one.usual))
    else:
        figure, usual = (f"{rounded(kwh / size)} {symbol} a day" for kwh in (one.figure, one.usual))
    return f"{figure}, where comparable bills have about {usual}"


def _outliers_table(history: _History) -> list[Block]:
    rows = [
        (
            one.meter.label,
            period_in_words(one.period.start, one.period.end),
            _what_is_odd(history, one),
        )
        for one in _outliers(history)[: 2 * _MOST_OUTLIERS]
    ]
    note = "A bill is compared with those on either side, and with the same season of other years."
    return (
        [from_rows("Bills that stand out", ("Meter", "Bill", "It shows"), rows, note)]
        if rows
        else []
    )


def bill_findings(record: Record, system: UnitSystem) -> list[Finding]:
    """One for each way in which bills stand out."""
    if "bills" not in record.values:
        return []
    history, findings = _History(record, Units(system)), []
    outliers = _outliers(history)
    for what, (name, next_step) in _ODDITIES.items():
        if odd := [one for one in outliers if one.what == what][:_MOST_OUTLIERS]:
            odd.sort(key=lambda one: one.period.start)
            seen = (
                f"{one.meter.label}, {period_in_words(one.period.start, one.period.end)}: "
                f"{_what_is_odd(history, one)}."
                for one in odd
            )
            words: Row = {
                "name": name,
                "description": " ".join(seen),
                "next_step": next_step,
                "start": date_of(odd[0].period.start).isoformat(),
                "end": date_of(odd[-1].period.end - 1).isoformat(),
            }
            findings.append(Finding(f"benchmarking:bills_{what.replace(' ', '_')}", words))
    return findings


# Against the weather.


def _weather_charts(history: _History) -> list[Block]:
    degrees = TEMPERATURE.shown_in(history.units.system)
    charts: list[Block] = []
    for split in splits_in(history.record.text("weather_splits")):
        symbol, size = history.unit(split["fuel"]) if "fuel" in split else ("kWh", 1)
        model, use = ChangePoint(**split["model"]), np.array(split["kwh_a_day"]) / size
        corners = np.array(model.corners_c)
        along, outdoor = (series(map(degrees.from_si, c)) for c in (corners, split["outdoor_c"]))
        parts = {"base": "base load", "heating": "heating", "cooling": "cooling"}
        shares = [f"{parts[name]} {percent(s)}" for name, s in split["shares"].items() if s > 0.005]
        year = f" of {period_in_words(*split['year'])}" if "year" in split else ""
        weather = f" Weather: {split['weather']}." if "weather" in split else ""
        charts.append(
            Chart(
                f"{split['meter']} against the weather",
                Axis(
                    f"Outdoor temperature ({degrees.symbol})",
                    min(along[0], *outdoor) - 2,
                    max(along[-1], *outdoor) + 2,
                ),
                Axis(f"{symbol} a day", 0, round(1.12 * max(use), 2)),
                (
                    Points(outdoor, series(use), "measured", "Bills"),
                    Line(
                        along,
                        series(model.predict(corners) / size),
                        "estimated",
                        "Fit",
                        dashed=True,
                    ),
                ),
                f"Estimated split{year}: {listed(shares)}. The fit misses a bill by about "
                f"{rounded(100 * split['cvrmse'], 2, 0)} %.{weather}",
            )
        )
    return charts
