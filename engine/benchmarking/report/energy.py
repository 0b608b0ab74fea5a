"""A building's energy on a page: by fuel, and month by month."""

import datetime as dt

import numpy as np

from engine.benchmarking.energy.year import FEWEST_BILLS, splits_in
from engine.benchmarking.report.benchmark import site_figure
from engine.benchmarking.wording import Units
from engine.inputs.dates import MONTH_NAMES
from engine.inputs.records import Record
from engine.inputs.units import TEMPERATURE
from engine.results.blocks import (
    KINDS,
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
    series,
)
from engine.results.wording import rounded
from engine.site.bills import bills_in
from engine.site.change_point import SHAPES, ChangePoint
from engine.site.fuels import FUELS
from engine.site.ledger import Month, by_month, ledger

# A building's bills by calendar month, as a chart and a table.

_MOST_MONTHS = 36
Months = dict[str, dict[dt.date, Month]]


def months_by_fuel(record: Record) -> Months:
    """The meters of a fuel together."""
    months: Months = {}
    for meter in ledger(bills_in(record.values.get("bills")), record.text("place_country")).meters:
        for first, month in by_month(meter).items():
            of_fuel = months.setdefault(meter.fuel, {})
            old = of_fuel.get(first, Month(0, 0, True))
            cost = None if old.cost is None or month.cost is None else old.cost + month.cost
            of_fuel[first] = Month(old.kwh + month.kwh, cost, old.whole and month.whole)
    return {code: months[code] for code in FUELS if code in months and code != "export"}


def _calendar(months: Months) -> list[dt.date]:
    numbers = [12 * first.year + first.month - 1 for of in months.values() for first in of]
    shown = range(max(min(numbers), max(numbers) + 1 - _MOST_MONTHS), max(numbers) + 1)
    return [dt.date(number // 12, number % 12 + 1, 1) for number in shown]


def _name(first: dt.date) -> str:
    return f"{MONTH_NAMES[first.month - 1][:3]} {first.year}"


def _is_short(months: Months, first: dt.date) -> bool:
    return any(
        not of[first].whole if first in of else not FUELS[code].delivered
        for code, of in months.items()
    )


def months_chart(months: Months, units: Units) -> Chart:
    calendar, unit = _calendar(months), units.energy_unit
    places, (top, bottom) = np.arange(len(calendar)), np.zeros((2, len(calendar)))
    short = np.array([at for at, first in enumerate(calendar) if _is_short(months, first)])
    layers: list[Layer] = []
    if len(short):
        layers.append(
            Spans(series(short - 0.5), series(short + 0.5), "warning", "Not fully billed")
        )
    for index, (code, of) in enumerate(months.items()):
        use = np.array([unit.from_si(of[first].kwh) if first in of else 0 for first in calendar])
        starts, kind = np.where(use < 0, bottom, top), KINDS[index % len(KINDS)]
        layers.append(
            Bars(series(places), series(starts + use), kind, FUELS[code].label, series(starts))
        )
        top, bottom = top + np.maximum(use, 0), bottom + np.minimum(use, 0)
    ticks = tuple((float(at), _name(calendar[at])) for at in places[:: 1 + len(calendar) // 7])
    return Chart(
        "Use by month",
        Axis("", -0.6, len(calendar) - 0.4, ticks=ticks),
        Axis(unit.symbol, round(1.1 * bottom.min(), 4), round(1.08 * top.max(), 4) or 1),
        tuple(layers),
        "Bills are shared among calendar months by day. Nothing is filled in here.",
        narrow=False,
    )


def months_table(record: Record, units: Units) -> list[Table]:
    """The latest twelve months, for print."""
    if not (months := months_by_fuel(record)):
        return []
    calendar, unit = _calendar(months), units.energy_unit
    calendar = (calendar[:-1] if calendar[12:] and _is_short(months, calendar[-1]) else calendar)[
        -12:
    ]
    names = [_name(first) + " *" * _is_short(months, first) for first in calendar]
    columns = [Column("Month", names)]
    for code, of in list(months.items())[:4]:
        use = [unit.from_si(of[first].kwh) if first in of else None for first in calendar]
        columns.append(Column(f"{FUELS[code].label} ({unit.symbol})", use, 1))
    paid = [[of[first].cost for of in months.values() if first in of] for first in calendar]
    costs = [None if None in bills or not bills else sum(filter(None, bills)) for bills in paid]
    columns += [Column("Cost ($)", costs, 0)] * any(costs)
    note = "* Not fully billed." * any(name.endswith("*") for name in names)
    peaks = [
        b.demand_kw for b in bills_in(record.values["bills"]) if isinstance(b.demand_kw, float)
    ]
    note += f" The highest billed demand is {max(peaks):,.0f} kW." if peaks else ""
    return [Table("The latest twelve months", tuple(columns), note.strip())]


# One building's energy history, as blocks.


def energy_blocks(record: Record, units: Units) -> list[Block]:
    """The headline comes first, if there is one."""
    blocks: list[Block] = []
    if site := site_figure(record, units):
        blocks.append(_headline(record, site, units))
    if record.text("factors"):
        blocks.append(_fuels_table(record, units))
    if months := months_by_fuel(record):
        blocks.append(months_chart(months, units))
        blocks += _weather_blocks(record, units)
    return blocks


def _headline(record: Record, site: Figure, units: Units) -> Headline:
    figures, per_area = [site], f"/{units.area_unit.symbol}"
    basis: Basis = site.basis
    if (source := record.number("source_eui_kwh_m2")) is not None:
        detail = "As reported" if record.number("source_reported") else "With the losses upstream"
        figures.append(Figure("Source EUI", units.eui(source), site.unit, basis, detail))
    if (cost := record.number("cost_per_m2")) is not None:
        detail = f"Without {record.text('unpriced')}" if record.text("unpriced") else "A year"
        figures.append(
            Figure("Cost", f"{units.per_area(cost):,.2f}", f"${per_area}", basis, detail)
        )
    if (kg := record.number("emissions_kg_m2")) is not None:
        value = f"{units.per_area(kg):,.1f}"
        figures.append(Figure("Emissions", value, f"kg{per_area}", "estimated", "CO₂e a year"))
    kwh = record.number("site_kwh")
    return Headline(tuple(figures), f"It uses {units.energy(kwh)} in a year." if kwh else "")


def _fuels_table(record: Record, units: Units) -> Table:
    used = {code: kwh for code in FUELS if (kwh := record.number(f"{code}_year_kwh"))}
    energy, total = units.energy_unit, sum(used.values())
    costs = [record.number(f"{code}_year_cost") for code in used]
    source, grams = (
        [record.number(f"{FUELS[code].family}_{name}_used") for code in used]
        for name in ("source", "g_kwh")
    )
    tonnes = [
        None if g is None else g * kwh / 1e6 for g, kwh in zip(grams, used.values(), strict=True)
    ]
    all_tonnes = None if None in tonnes else sum(filter(None, tonnes))
    columns = (
        Column("Fuel", [*(FUELS[code].label for code in used), "All"]),
        Column(energy.symbol, [energy.from_si(kwh) for kwh in (*used.values(), total)], 1),
        Column("Cost ($)", [*costs, record.number("cost")], 0),
        Column("Source factor", [*source, None], 2),
        Column("g CO₂e/kWh", [*grams, None], 1),
        Column("t CO₂e", [*tonnes, all_tonnes], 1),
    )
    note = f"Factors: {record.text('factors')}."
    if None in grams:
        note += " Enter the grid's emission factor to see the emissions."
    return Table("A year by fuel", tuple(c for c in columns if set(c.values) != {None}), note)


def _weather_blocks(record: Record, units: Units) -> list[Block]:
    splits, degrees = splits_in(record.text("weather_splits")), TEMPERATURE.shown_in(units.system)
    if not splits:
        return []
    charts: list[Block] = []
    for split in splits:
        model, use = ChangePoint(**split["model"]), split["kwh_a_day"]
        corners = np.array(model.corners_c)
        along, outdoor = (series(map(degrees.from_si, c)) for c in (corners, split["outdoor_c"]))
        shares = ", ".join(
            f"{name} {100 * s:.0f} %" for name, s in split["shares"].items() if s > 0.005
        )
        bends = " and ".join(
            f"{degrees.from_si(x):.0f} {degrees.symbol}" for x in model.balance_points_c
        )
        charts.append(
            Chart(
                f"{split['meter']} against the weather",
                Axis(f"Outdoor temperature ({degrees.symbol})", along[0] - 2, along[-1] + 2),
                Axis("kWh a day", 0, round(1.12 * max(use), 2)),
                (
                    Points(outdoor, series(use), "measured", "Bills"),
                    Line(along, series(model.predict(corners)), "estimated", "Fit", dashed=True),
                ),
                f"Estimated split: {shares}. The fit is {SHAPES[model.shape]}"
                f"{f' ({bends})' if bends else ''}, and misses a bill by about "
                f"{rounded(100 * split['cvrmse'], 2)} %.",
            )
        )
    return charts


WEATHER_HINT = Message(
    f"With the outdoor temperature of {FEWEST_BILLS} or more bills, typed or taken from a weather "
    "file, the use is split into base load, heating and cooling."
)
