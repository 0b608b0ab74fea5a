"""A diagnosis on a page."""

import math

from engine.faults import wording
from engine.faults.channels import LABELS, ZONE
from engine.faults.checks import OUTSIDE_HOURS
from engine.faults.fields import BUILDING
from engine.faults.finding import Diagnosis, Finding, Trace, Values, diagnosis_of
from engine.faults.levels import SCALES, SEVERITIES
from engine.faults.report.method import EQUIPMENT
from engine.inputs.records import Record
from engine.inputs.units import TEMPERATURE, UnitSystem
from engine.inputs.words import counted, listed
from engine.results.blocks import (
    Axis,
    Bars,
    Block,
    Chart,
    Column,
    Figure,
    Headline,
    Layer,
    Line,
    Message,
    Points,
    Role,
    Series,
    Spans,
    Table,
    facts,
    series,
)
from engine.results.wording import rough_money

# The timeline of a diagnosis, and each finding's evidence.

_HOURS = Axis("Hour of the day", 0, 24, ticks=tuple((h, f"{h:02}:00") for h in range(0, 25, 6)))


def timeline(diagnosis: Diagnosis) -> Chart | None:
    found = [f for f in diagnosis.found if f.span and f.check != OUTSIDE_HOURS]
    if not found or not (diagnosis.healthy or diagnosis.own_model):
        return None
    rows = {finding.check: len(found) - 1 - place for place, finding in enumerate(found)}
    layers: list[Layer] = [*_healthy(diagnosis)]
    roles: dict[str, Role] = {"likely": "warning", "possible": "b"}
    for status, role in roles.items():
        if bars := [(rows[f.check], *f.span) for f in found if f.status == status and f.span]:
            places, starts, ends = map(series, zip(*bars, strict=True))
            label, width = wording.STATUS_WORDS[status], min(0.6, 0.18 * len(found))
            layers.append(Bars(places, ends, role, label, starts, width, horizontal=True))
    names = tuple((float(rows[finding.check]), wording.title(finding)) for finding in found)
    y = Axis("", -0.6, len(found) - 0.4, ticks=names)
    return Chart("Timeline of findings", _dates(diagnosis), y, tuple(layers))


def by_day(
    trace: Trace, diagnosis: Diagnosis, system: UnitSystem, finding: Finding | None = None
) -> Chart:
    scale = 1 if trace.channel == ZONE else 24
    measured, expected, y = _lines(trace, system, scale, "kWh a day")
    x = series(diagnosis.first_day + 0.5 + day for day in range(len(measured)))
    layers: list[Layer] = [*_healthy(diagnosis)]
    if finding and finding.span:
        layers.append(Spans(series(finding.span[:1]), series(finding.span[1:]), "warning"))
    if any(value is not None for value in trace.expected):
        layers.append(Line(x, expected, "estimated", "If healthy", dashed=True, thin=True))
    layers.append(Line(x, measured, "measured", "Measured", thin=True))
    if lone := _lone(measured):
        days, values = (series(one[day] for day in lone) for one in (x, measured))
        layers.append(Points(days, values, "measured"))
    return Chart(f"{_name(trace)}, day by day", _dates(diagnosis), y, tuple(layers))


def typical_day(trace: Trace, system: UnitSystem, against: str) -> Chart:
    measured, expected, y = _lines(trace, system, 1, "kW")
    x = series(hour + 0.5 for hour in range(24))
    lines = (
        Line(x, expected, "estimated", against, dashed=True),
        Line(x, measured, "measured", "Measured"),
    )
    return Chart(f"{_name(trace)} on a typical day", _HOURS, y, lines)


def _name(trace: Trace) -> str:
    return LABELS.get(trace.channel, trace.channel)


def _lone(values: Series) -> list[int]:
    """The days between two gaps, which a line would not show."""
    known = [False, *(not math.isnan(value) for value in values), False]
    return [day for day in range(len(values)) if known[day : day + 3] == [False, True, False]]


def _lines(trace: Trace, system: UnitSystem, scale: int, unit: str) -> tuple[Series, Series, Axis]:
    degrees = TEMPERATURE.shown_in(system) if trace.channel == ZONE else None

    def shown(values: Values) -> Series:
        plain = (math.nan if value is None else scale * value for value in values)
        return series(map(degrees.from_si, plain) if degrees else plain)

    measured, expected = shown(trace.measured), shown(trace.expected)
    known = [value for value in measured + expected if not math.isnan(value)] or [0.0]
    if degrees:
        return measured, expected, Axis(degrees.symbol, min(known) - 1, max(known) + 1)
    return measured, expected, Axis(unit, 0, 1.08 * max(known) or 1)


def _healthy(diagnosis: Diagnosis) -> list[Spans]:
    span = diagnosis.healthy
    return [Spans(series(span[:1]), series(span[1:]), "context", "Healthy period")] if span else []


def _dates(diagnosis: Diagnosis) -> Axis:
    ends = [*diagnosis.checked, *(diagnosis.healthy or ())]
    return Axis("", min(ends), max(ends), dates=True)


# One building's diagnosis, for the screen, the workbook and the PDF.


def diagnosis_blocks(record: Record, system: UnitSystem) -> list[Block]:
    problems: list[Block] = [Message(text, "warning") for text in BUILDING.problems(record)]
    diagnosis, price = diagnosis_of(record), wording.price_of(record)
    if diagnosis is None:
        return problems
    overview = (
        by_day(diagnosis.daily, diagnosis, system) if diagnosis.daily else None,
        timeline(diagnosis),
    )
    blocks = [_headline(diagnosis, price), *problems, *filter(None, overview), _checks(diagnosis)]
    priced = [
        f for f in diagnosis.findings if f.check == OUTSIDE_HOURS and f.excess and not f.found
    ]
    for finding in (*diagnosis.found, *priced):
        blocks += _finding(finding, diagnosis, price, system)
    return [*blocks, _basis(diagnosis)]


def _headline(diagnosis: Diagnosis, price: float | None) -> Headline:
    found = diagnosis.found
    checked = sum(finding.status != "not_checked" for finding in diagnosis.findings)
    reach = f"{checked} of {counted(len(diagnosis.findings), 'check')} could be made."
    if not found:
        verdict = "None" if checked else "Unknown"
        figure = Figure("Faults found", verdict, "", "estimated", wording.period(diagnosis.checked))
        return Headline((figure,), reach)
    first = found[0]
    grade = f"{first.severity} severity" if first.severity else ""
    label = ", ".join(filter(None, [wording.title(first), grade]))
    status = wording.STATUS_WORDS[first.status]
    figures = [Figure(label, status, "", "estimated", wording.when(first, diagnosis))]
    if excess := first.excess:
        days, energy = counted(excess.days, "day"), wording.rough_kwh(excess.kwh)
        label, spread = f"Excess in {days}", f"Range {wording.energy_range(excess)}"
        if whole := first.check == OUTSIDE_HOURS:
            label, spread = (
                f"Used in {days}",
                f"{wording.rough_kwh(excess.low)} above the base load",
            )
        figures.append(Figure(label, energy, "kWh", "measured" if whole else "estimated", spread))
        if price:
            spread = "" if whole else wording.cost_range(excess, price)
            figures.append(Figure("Cost", rough_money(excess.kwh * price), "", "estimated", spread))
    others = [f"{wording.title(f).lower()} ({f.status})" for f in found[1:]]
    also = f" Also: {listed(others)}." if others else ""
    return Headline(tuple(figures), f"{first.note}{also} {reach}")


def _checks(diagnosis: Diagnosis) -> Table:
    rest = [finding for finding in diagnosis.findings if not finding.found]
    findings = diagnosis.found + sorted(rest, key=lambda finding: finding.status != "clear")
    columns = (
        Column("Check", [wording.title(finding) for finding in findings]),
        Column("Result", [wording.STATUS_WORDS[finding.status] for finding in findings]),
        Column("Why", [finding.note for finding in findings]),
    )
    return Table("Checks", columns)


def _finding(
    finding: Finding, diagnosis: Diagnosis, price: float | None, system: UnitSystem
) -> list[Block]:
    pairs = [("When", wording.when(finding, diagnosis))]
    if finding.probability is not None:
        where = "on the model's held-out days" if diagnosis.own_model else "in simulated buildings"
        pairs.append(("Probability", f"{wording.percent(finding.probability)}, {where}"))
    if finding.severity:
        pairs.append(("Severity", _severity(finding, diagnosis)))
    pairs += _worth(finding, price, compared=bool(diagnosis.healthy))
    if step := wording.next_step(finding):
        pairs.append(("Next check", step))
    status = f": {finding.status}" * finding.found
    blocks: list[Block] = [facts(wording.title(finding) + status, pairs)]
    if finding.typical_day:
        compared = diagnosis.healthy and finding.check != OUTSIDE_HOURS
        against = "If healthy" if compared else "If down to the base load"
        blocks.append(typical_day(finding.typical_day, system, against))
    if finding.daily:
        blocks.append(by_day(finding.daily, diagnosis, system, finding))
    return blocks


def _severity(finding: Finding, diagnosis: Diagnosis) -> str:
    text, scale = (finding.severity or "").capitalize(), SCALES.get(finding.check)
    if scale and finding.severity and not diagnosis.own_model:
        low, medium = f"{scale.low_up_to:g}", f"{scale.medium_up_to:g}"
        bounds = (f"up to {low}", f"over {low} and up to {medium}", f"over {medium}")
        text += f": {bounds[SEVERITIES.index(finding.severity)]} {scale.unit}"
    if finding.severity_probability is not None:
        text += f" (chance {wording.percent(finding.severity_probability)})"
    return text


def _worth(finding: Finding, price: float | None, *, compared: bool) -> list[tuple[str, str]]:
    if not (excess := finding.excess):
        return []
    kwh, days = f"{wording.rough_kwh(excess.kwh)} kWh", counted(excess.days, "day")
    if finding.check == OUTSIDE_HOURS:
        above = f"{wording.rough_kwh(excess.low)} kWh of it above the quietest hours' load"
        pairs = [("Used while closed", f"{kwh} in {days}, {above}")]
        cost = price and f"{rough_money(excess.kwh * price)}, of which " + (
            f"{rough_money(excess.low * price)} is above that load"
        )
    else:
        basis = "90 % range" if compared else "if half to all of it is not needed,"
        pairs = [("Excess energy", f"{kwh} in {days} ({basis} {wording.energy_range(excess)})")]
        cost = price and f"{rough_money(excess.kwh * price)} ({wording.cost_range(excess, price)})"
    return [*pairs, ("Cost", cost or "Enter the price of electricity on the Building tab.")]


def _basis(diagnosis: Diagnosis) -> Table:
    healthy = wording.period(diagnosis.healthy) if diagnosis.healthy else ""
    channels = (f"{LABELS.get(role, role)}: {name}" for role, name in diagnosis.channels.items())
    pairs = [
        ("Healthy period", healthy + " (suggested, not confirmed)" * diagnosis.suggested),
        ("Checked", wording.period(diagnosis.checked)),
        ("Channels", "; ".join(channels)),
        ("Holds for", diagnosis.own_model or EQUIPMENT),
    ]
    return facts("What this rests on", [pair for pair in pairs if pair[1]])
