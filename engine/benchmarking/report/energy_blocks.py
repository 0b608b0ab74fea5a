"""One building's energy history, as blocks."""

import numpy as np

from engine.benchmarking.energy.weather_split import FEWEST_BILLS, splits_in
from engine.benchmarking.report.benchmark_blocks import site_figure
from engine.benchmarking.report.month_blocks import months_by_fuel, months_chart
from engine.benchmarking.wording import Units
from engine.inputs.records import Record
from engine.inputs.units import TEMPERATURE
from engine.meters.bills.fuels import FUELS
from engine.meters.change_point import SHAPES, ChangePoint
from engine.results.blocks import (
    Axis,
    Basis,
    Block,
    Chart,
    Column,
    Figure,
    Headline,
    Line,
    Message,
    Points,
    Table,
    series,
)
from engine.results.wording import rounded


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
