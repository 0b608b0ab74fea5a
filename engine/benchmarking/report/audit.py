"""The pages that make a benchmark an audit: the facility, end uses, calculators and limits."""

from collections.abc import Mapping

from engine.benchmarking import audit_fields, limits, walk_through_fields
from engine.benchmarking.audit_fields import CALCULATIONS, END_USES, OVERRIDE_FIELDS, SPACE, SPACES
from engine.benchmarking.climate import own_heating_degree_days
from engine.benchmarking.end_uses import loads_of, totals_of
from engine.benchmarking.fields import BUILDING
from engine.benchmarking.limits import AS_OF, LAWS, Period
from engine.benchmarking.mixes import named_mix
from engine.benchmarking.row_list import KEY
from engine.benchmarking.uses import MULTIFAMILY
from engine.benchmarking.wording import Units
from engine.inputs.fields import Choice, Field, as_text
from engine.inputs.numbers import trimmed
from engine.inputs.problems import Cell, Problem, Row
from engine.inputs.records import Record
from engine.inputs.units import UnitSystem
from engine.inputs.words import listed
from engine.measures import calculators
from engine.measures.blocks import energy_text, needs
from engine.measures.economics import Terms, appraise
from engine.measures.measure import WHOLE, Measure
from engine.results.blocks import (
    KINDS,
    Axis,
    Bars,
    Block,
    Chart,
    Column,
    Figure,
    Headline,
    Labels,
    Layer,
    Line,
    Message,
    Subheading,
    Table,
    facts,
    from_rows,
    series,
)
from engine.results.wording import percent, rough_money, rounded, span
from engine.site.fields import OPENING_HOURS
from engine.site.fuels import FUELS

_ABOUT = (
    "floor_area_m2", "conditioned_area_m2", "floors", "floors_below_grade", "year_built",
    "year_renovated", "landmark", "living_units", "workers",
)  # fmt: skip
_EQUIPMENT = ("main_heating_fuel", "boiler", "main_cooling", "led_pct", "window_glass")
_SPACES_AGREE = 0.05
_K_DAYS_PER_HDD_65F = 1 / 1.8
"""The base stays 65 °F, which is 18.3 °C."""
_LAST_YEAR_DRAWN = 2052


def _shown(field: Field, cell: Cell, system: UnitSystem, *, with_unit: bool = True) -> str:
    value, unit = field.export(cell, system), field.unit(system)
    if isinstance(cell, Problem) or value is None:
        return ""
    if not isinstance(value, float):
        return as_text(value)
    number = trimmed(value, getattr(field, "decimals", 0), grouped=True)
    return f"{number} {unit.symbol}" if unit and with_unit else number


def facility_blocks(record: Record, units: Units) -> list[Block]:
    def entries(*names: str) -> list[tuple[str, str]]:
        fields = (BUILDING[name] for name in names)
        pairs = ((f.label, _shown(f, record.values.get(f.name), units.system)) for f in fields)
        return [pair for pair in pairs if pair[1]]

    hours = record.number("weekly_hours")
    about = [("Use", record.text("uses")), ("Place", record.text("place")), *entries(*_ABOUT)]
    running = [
        (OPENING_HOURS.label, record.text(OPENING_HOURS.name)),
        ("Hours a week", f"{hours:g}" if hours else ""),
        *entries(*_EQUIPMENT, *(field.name for field in audit_fields.ACCOUNT_FIELDS.values())),
    ]
    halves = {"The building": about, "How it runs": running}
    blocks: list[Block] = [
        facts(title, given, narrow=True)
        for title, pairs in halves.items()
        if (given := [pair for pair in pairs if pair[1]])
    ]
    blocks += spaces_blocks(record, units)
    for field in audit_fields.OBSERVATIONS:
        if text := record.text(field.name):
            blocks += [Subheading(field.label), Message(text)]
    return blocks


def spaces_blocks(record: Record, units: Units) -> list[Block]:
    if not (rows := SPACES.rows(record.values.get(SPACES.name))):
        return []
    columns = []
    for name in ("name", "use", "area_m2", "weekly_hours", "occupants", "hvac", "lamps"):
        field = SPACE[name]
        texts = [_shown(field, row.get(name), units.system, with_unit=False) for row in rows]
        if any(texts):
            right = name != "name" and not isinstance(field, Choice)
            columns.append(Column(field.header(units.system), texts, right=right))
    listed_m2 = sum(Record(row).number("area_m2") or 0 for row in rows)
    share = listed_m2 / (record.number("floor_area_m2") or listed_m2 or 1)
    differs = listed_m2 and abs(share - 1) > _SPACES_AGREE
    note = f"The spaces make up {percent(share)} of the floor area." if differs else ""
    return [Table("Spaces", tuple(columns), note)] if columns else []


def end_use_sentence(record: Record) -> str:
    totals = totals_of(record)
    named = sorted((use for use in totals if use != "other"), key=totals.__getitem__, reverse=True)
    parts = [
        f"{END_USES[use].lower()} (about {100 * totals[use] / sum(totals.values()):.0f} %)"
        for use in named[:2]
    ]
    return f"Its largest uses of energy are {listed(parts)}." if parts else ""


def end_use_blocks(record: Record, units: Units) -> list[Block]:
    if not (totals := totals_of(record)):
        return []
    loads, unit, whole = loads_of(record), units.energy_unit, sum(totals.values())
    uses = sorted((use for use in totals if totals[use] >= 1), key=totals.__getitem__, reverse=True)
    fuels = [fuel for fuel, use in loads if use == WHOLE]
    places, starts, layers = series(range(len(uses), 0, -1)), [0.0] * len(uses), list[Layer]()
    for at, fuel in enumerate(fuels):
        parts = (unit.from_si(loads.get((fuel, use), 0)) for use in uses)
        ends = [start + part for start, part in zip(starts, parts, strict=True)]
        kind, label = KINDS[at % len(KINDS)], FUELS[fuel].label
        layers.append(Bars(places, series(ends), kind, label, series(starts), horizontal=True))
        starts = ends
    shares = [f"{100 * totals[use] / whole:.0f} %" for use in uses]
    layers.append(Labels(series(starts), places, tuple(shares), beside=True))
    ticks = tuple(zip(places, (END_USES[use] for use in uses), strict=True))
    chart = Chart(
        "Estimated energy by end use",
        Axis(f"{unit.symbol} a year", 0, round(1.3 * max(starts), 4)),
        Axis("", 0.4, len(uses) + 0.6, ticks=ticks),
        tuple(layers),
    )
    typed = [use for use in uses if OVERRIDE_FIELDS[use].name in record.values]
    labels = [f"{END_USES[use]} *" if use in typed else END_USES[use] for use in uses]
    amounts = [*(totals[use] for use in uses), whole]
    columns = [
        Column("End use", [*labels, "All"]),
        Column("Share", [*shares, "100 %"], right=True),
        Column(unit.symbol, [rounded(unit.from_si(kwh)) for kwh in amounts], right=True),
    ]
    costs = _costs(record, loads, [*uses, WHOLE])
    columns += [Column("Cost", list(map(rough_money, costs)), right=True)] if costs else []
    note = "* The auditor's own figure." if typed else ""
    table = Table("A year", tuple(columns), note, narrow=True, total=True)
    return [Message(end_use_sentence(record)), chart, table, Message(_trust(record), "small")]


def _costs(record: Record, loads: Mapping[tuple[str, str], float], uses: list[str]) -> list[float]:
    """Each fuel's yearly cost, shared as its energy is. Empty unless every fuel has one."""
    paid = {code: record.number(f"{code}_year_cost") for code in FUELS}
    per_kwh = {}
    for fuel in (fuel for fuel, use in loads if use == WHOLE):
        family = [code for code in FUELS if FUELS[code].family == FUELS[fuel].family]
        bought = [paid[code] for code in family if record.number(f"{code}_year_kwh")]
        if None in bought:
            return []
        per_kwh[fuel] = sum(filter(None, bought)) / loads[fuel, WHOLE]
    return [sum(p * loads.get((fuel, use), 0) for fuel, p in per_kwh.items()) for use in uses]


def _trust(record: Record) -> str:
    points = 5 if record.text("main_heating_fuel") else 7
    text = (
        "The parts add up to the bills, but they are estimated from the building's type, climate, "
        f"equipment and fuels. A large share is typically off by about {points} points, and one in "
        "ten by more than twice that. Equipment includes computers, cooking and refrigeration; "
        "other uses include pumps, lifts and process loads."
    )
    if any(use == MULTIFAMILY for use, _ in named_mix(record, [])):
        text += " Housing is split as hotels and dormitories are, which is less sure."
    return text


def observations(record: Record) -> int:
    return sum(field.name in record.values for field in walk_through_fields.FIELDS)


def _calculations(record: Record, system: UnitSystem) -> list[tuple[Measure, calculators.Worked]]:
    rows: list[Row] = CALCULATIONS.rows(record.values.get(CALCULATIONS.name))
    if not rows:
        return []
    cold = own_heating_degree_days(record)
    building = calculators.Building(
        {} if record.number("energy_unsure") else loads_of(record),
        cold and cold * _K_DAYS_PER_HDD_65F,
        record.number("weekly_hours"),
    )
    found = []
    for position, row in enumerate(rows):
        answer = calculators.worked(row, building, system)
        if measure := calculators.measure_of(as_text(row.get(KEY, position)), row, answer):
            found.append((measure, answer))
    return found


def calculated_measures(record: Record, system: UnitSystem) -> list[Measure]:
    return [measure for measure, _ in _calculations(record, system)]


def calculator_blocks(record: Record, units: Units) -> list[Block]:
    terms, blocks = Terms.of(record.values, loads_of(record)), list[Block]()
    for measure, answer in _calculations(record, units.system):
        if answer.needs:
            blocks.append(facts(measure.name, [("It still needs", answer.needs)]))
            continue
        appraisal, rows = appraise(measure, terms), list(answer.steps)
        if energy := energy_text(appraisal, terms, units.system):
            rows.append(("Saves a year", energy.replace("\n", "; ")))
        if appraisal.money is not None:
            ends = f" ({span(appraisal.money_span, rough_money)})" if appraisal.money_span else ""
            rows.append(("Worth a year", rough_money(appraisal.money) + ends))
        blocks.append(facts(measure.name, rows))
        blocks += [Message(need, "warning") for need in needs(appraisal)]
    return blocks


def _fine(code: str, emitted_t: float | None, limit_t: float | None) -> str:
    if (amount := limits.penalty(code, emitted_t, limit_t)) is None:
        return ""
    return f"{LAWS[code].currency}{rounded(amount, 2, 0)}" if amount else "None"


def limit_sentence(record: Record) -> str:
    """When the building, as it is, first passes its limit."""
    if not (code := record.text("law_used")):
        return ""
    periods = limits.path(record, named_mix(record, []), None)
    judged = [one for one in periods if one.limit_t is not None and one.emitted_t is not None]
    over = next((one for one in judged if limits.penalty(code, one.emitted_t, one.limit_t)), None)
    if not over:
        return f"At today's use it stays within {LAWS[code].name}." if judged else ""
    when = f"in {over.first}" if over is periods[0] else f"from {over.first}"
    return (
        f"At today's use it is over the limit of {LAWS[code].name} {when}, at a penalty of about "
        f"{_fine(code, over.emitted_t, over.limit_t)} a year."
    )


def limit_blocks(
    record: Record, units: Units, saved_kwh: Mapping[str, float] | None
) -> list[Block]:
    """Empty where no law sets the building a limit in any year."""
    if not (code := record.text("law_used")):
        return []
    periods = limits.path(record, named_mix(record, []), saved_kwh)
    if all(one.limit_t is None for one in periods):
        return []
    now, figures = periods[0], []
    for label, tonnes, detail in (
        (f"Emissions in {now.first}", now.emitted_t, "At today's use, by the law's factors"),
        (f"Limit in {now.first}", now.limit_t, LAWS[code].citation),
    ):
        if tonnes is not None:
            figures.append(Figure(label, rounded(tonnes), "t CO₂e", "estimated", detail))
    sentence = limit_sentence(record) or "Its emissions need a whole year of each fuel."
    lead: Block = Headline(tuple(figures), sentence) if figures else Message(sentence)
    basis = Message(_basis_of_limits(record, code), "small")
    return [lead, _path_chart(periods), _path_table(code, periods), basis]


def why_no_limit(record: Record) -> str:
    if not (code := record.text("law_used")):
        return ""
    year = int(record.number("law_year_used") or 0)
    return limits.why_no_limit(code, record, named_mix(record, []), year)


def _path_chart(periods: list[Period]) -> Chart:
    end = max(_LAST_YEAR_DRAWN, periods[-1].first + 2)
    years = series(year for one in periods for year in (one.first, (one.last or end - 1) + 1))

    def steps(tonnes: list[float | None]) -> tuple[float, ...]:
        return series(float("nan") if t is None else t for t in tonnes for _ in range(2))

    limit = [period.limit_t for period in periods]
    today = [period.emitted_t for period in periods]
    after = [period.with_measures_t for period in periods]
    layers: list[Layer] = [Line(years, steps(limit), "warning", "Limit")]
    if any(today):
        layers.append(Line(years, steps(today), "a", "As it is"))
    if any(tonnes is not None for tonnes in after):
        layers.append(Line(years, steps(after), "b", "With the measures", dashed=True))
    top = max(filter(None, (*limit, *today, *after)), default=1)
    return Chart(
        "Emissions against the limit",
        Axis("", periods[0].first, end, whole=True),
        Axis("t CO₂e a year", 0, round(1.1 * top, 2)),
        tuple(layers),
        narrow=False,
    )


def _path_table(code: str, periods: list[Period]) -> Table:
    def tonnes(value: float | None) -> str:
        return "" if value is None else rounded(value)

    def years(one: Period) -> str:
        if one.last is None:
            return f"From {one.first}"
        return span(dict.fromkeys((one.first, one.last)), str)

    rows = [
        (
            years(one), tonnes(one.limit_t) or "None",
            tonnes(one.emitted_t), _fine(code, one.emitted_t, one.limit_t),
            tonnes(one.with_measures_t), _fine(code, one.with_measures_t, one.limit_t),
        )
        for one in periods
    ]  # fmt: skip
    headers = (
        "Limit (t)",
        "As it is (t)",
        "Penalty a year",
        "With the measures (t)",
        "Penalty then",
    )
    table = from_rows("", ("Years", *(Column(header, right=True) for header in headers)), rows)
    return Table("", tuple(column for column in table.columns if any(column.values)))


def _basis_of_limits(record: Record, code: str) -> str:
    law = LAWS[code]
    rates = limits.rates_of(code, named_mix(record, [])) or ()
    sentences = [
        f"This is an estimate under {law.name} as it stood in {AS_OF}, not a filing.",
        f"It takes the limit for {listed(f'“{name}”' for name, _, _ in rates)} on the floor area "
        f"without parking, and {law.currency}{law.penalty_per_t:g} for each tonne above it.",
        "Credits, offsets, exemptions and other ways to comply are not counted.",
    ]
    if law.factors_until < _LAST_YEAR_DRAWN:
        sentences.append(
            f"The grid's factor is held at that of {law.factors_until}. It is likely to fall, so "
            "the later penalties are on the high side."
        )
    else:
        sentences.append("Electricity is not counted.")
    used = (fuel for fuel in FUELS if record.number(f"{fuel}_year_kwh") and fuel != "solar")
    if others := [FUELS[fuel].label.lower() for fuel in used if fuel not in law.kg_kwh]:
        sentences.append(f"For {listed(others)}, the factor of the energy history stands in.")
    return " ".join(sentences)
