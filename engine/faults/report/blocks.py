"""One building's diagnosis, for the screen, the workbook and the technical report."""

from collections import defaultdict
from collections.abc import Iterable

from engine.faults import wording
from engine.faults.channels import LABELS
from engine.faults.checks import OUTSIDE_HOURS, check_named
from engine.faults.fields import BUILDING
from engine.faults.finding import WEEK, Diagnosis, Finding, diagnosis_of
from engine.faults.levels import SCALES, SEVERITIES
from engine.faults.report import charts
from engine.faults.report.method import EQUIPMENT
from engine.inputs.records import Record
from engine.inputs.units import UnitSystem
from engine.inputs.words import counted, listed, some_of
from engine.results.blocks import Block, Figure, Headline, Message, Table, facts, from_rows
from engine.results.wording import rough_money, rounded
from engine.site.fuels import FUELS

_UNMEASURED = (
    "Not known. A coil's waste takes the airflow, trended or entered, and the temperature on each "
    "side of it. A fan's takes its power."
)


def diagnosis_blocks(record: Record, system: UnitSystem) -> list[Block]:
    problems: list[Block] = [Message(text, "warning") for text in BUILDING.problems(record)]
    diagnosis = diagnosis_of(record)
    if diagnosis is None:
        return problems
    overview = (
        charts.by_day(diagnosis.daily, diagnosis, system) if diagnosis.daily else None,
        charts.timeline(diagnosis),
    )
    blocks = [_headline(diagnosis, system), *problems, *filter(None, overview)]
    for kind, title in (("fault", "Faults"), ("opportunity", "Opportunities")):
        if found := [one for one in diagnosis.found if check_named(one.check).kind == kind]:
            blocks.append(_found(title, found, system))
    priced = [
        f for f in diagnosis.findings if f.check == OUTSIDE_HOURS and f.excess and not f.found
    ]
    for finding in (*diagnosis.found, *priced):
        blocks += [_finding(finding, diagnosis), *charts.evidence(finding, diagnosis, system)]
    return [*blocks, *_not_found(diagnosis), *not_checked(diagnosis), _basis(diagnosis)]


def _headline(diagnosis: Diagnosis, system: UnitSystem) -> Headline:
    found = diagnosis.found
    checked = sum(finding.status != "not_checked" for finding in diagnosis.findings)
    coverage = f"{checked} of {counted(len(diagnosis.findings), 'check')} could be made."
    if not found:
        verdict = "None" if checked else "Unknown"
        figure = Figure("Faults found", verdict, "", "estimated", wording.period(diagnosis.checked))
        return Headline((figure,), coverage)
    first, price = found[0], diagnosis.price_of(found[0])
    grade = f"{first.severity} severity" if first.severity and not first.equipment else ""
    label = ", ".join(filter(None, [wording.title(first), grade]))
    status = wording.STATUS_WORDS[first.status]
    figures = [Figure(label, status, "", "estimated", wording.when(first, diagnosis))]
    if excess := first.excess:
        days, energy = counted(excess.days, "day"), wording.rough_kwh(excess.kwh)
        label, spread = f"Excess in {days}", f"Range {wording.energy_range(excess)}"
        if whole := first.check == OUTSIDE_HOURS:
            label = f"Used in {days}"
            spread = f"{wording.rough_kwh(excess.low)} above the base load"
        figures.append(Figure(label, energy, "kWh", "measured" if whole else "estimated", spread))
        if price:
            spread = "" if whole else wording.cost_range(excess, price)
            figures.append(Figure("Cost", rough_money(excess.kwh * price), "", "estimated", spread))
    where = f"{first.equipment}: " if first.equipment else ""
    others = f" {counted(len(found) - 1, 'more finding')} below." if found[1:] else ""
    seen = wording.evidence(first, system)
    return Headline(tuple(figures), f"{where}{seen}{others} {coverage}")


def _found(title: str, findings: Iterable[Finding], system: UnitSystem) -> Table:
    rows = [
        (_with_equipment(one), wording.STATUS_WORDS[one.status], wording.evidence(one, system))
        for one in findings
    ]
    return from_rows(title, ("Finding", "Result", "What was seen"), rows)


def _with_equipment(finding: Finding) -> str:
    return ": ".join(filter(None, [finding.equipment, wording.title(finding)]))


def _not_found(diagnosis: Diagnosis) -> list[Table]:
    rows = [(_with_equipment(f), f.note) for f in diagnosis.findings if f.status == "clear"]
    return [from_rows("Looked for and not found", ("Check", "Why"), rows)] if rows else []


def not_checked(diagnosis: Diagnosis) -> list[Table]:
    """Checks that lack the same thing share a row."""
    lacking: dict[str, list[Finding]] = defaultdict(list)
    for finding in diagnosis.findings:
        if finding.status == "not_checked":
            lacking[finding.note].append(finding)
    rows = []
    for why, alike in lacking.items():
        names = listed(dict.fromkeys(wording.title(one).lower() for one in alike)).capitalize()
        units = list(dict.fromkeys(one.equipment for one in alike if one.equipment))
        where = f" ({some_of(units, 4)})" if units and len(diagnosis.units) > 1 else ""
        rows.append((names + where, why))
    return [from_rows("What could not be checked", ("Check", "Why not"), rows)] if rows else []


def _finding(finding: Finding, diagnosis: Diagnosis) -> Table:
    pairs = [("When", wording.when(finding, diagnosis))]
    if finding.hours:
        pairs.append(("It showed for", f"{rounded(finding.hours, 2, 1)} hours"))
    if finding.probability is not None:
        where = "on the model's held-out days" if diagnosis.own_model else "in simulated buildings"
        pairs.append(("Probability", f"{wording.chance_text(finding.probability)}, {where}"))
    if finding.severity and not finding.equipment:
        pairs.append(("Severity", _severity(finding, diagnosis)))
    pairs += _worth(finding, diagnosis)
    if step := wording.next_step(finding):
        pairs.append(("Next check", step))
    title = _with_equipment(finding)
    return facts(f"{title} ({finding.status})" if finding.found else title, pairs)


def _severity(finding: Finding, diagnosis: Diagnosis) -> str:
    text, scale = (finding.severity or "").capitalize(), SCALES.get(finding.check)
    if scale and finding.severity and not diagnosis.own_model:
        low, medium = f"{scale.low_up_to:g}", f"{scale.medium_up_to:g}"
        bounds = (f"up to {low}", f"over {low} and up to {medium}", f"over {medium}")
        text += f": {bounds[SEVERITIES.index(finding.severity)]} {scale.unit}"
    if finding.severity_probability is not None:
        text += f" (chance {wording.chance_text(finding.severity_probability)})"
    return text


def _worth(finding: Finding, diagnosis: Diagnosis) -> list[tuple[str, str]]:
    if not (excess := finding.excess):
        return [("Excess energy", _UNMEASURED)] if finding.unmeasured else []
    price = diagnosis.price_of(finding)
    kwh, days = f"{wording.rough_kwh(excess.kwh)} kWh", counted(excess.days, "day")
    if finding.check == OUTSIDE_HOURS:
        above = f"{wording.rough_kwh(excess.low)} kWh of it above the quietest hours' load"
        pairs = [("Used while closed", f"{kwh} in {days}, {above}")]
        detail = f", of which {rough_money(excess.low * price)} is above that load" if price else ""
    else:
        basis = "90 % range" if diagnosis.healthy else "if half to all of it is not needed,"
        basis = "roughly" if finding.equipment else basis
        pairs = [("Excess energy", f"{kwh} in {days} ({basis} {wording.energy_range(excess)})")]
        detail = f" ({wording.cost_range(excess, price)})" if price else ""
    cost = rough_money(excess.kwh * price) + detail if price else _price_wanted(finding, diagnosis)
    pairs.append(("Cost", cost))
    if year := diagnosis.yearly(finding):
        money = f", or {rough_money(year.kwh * price)}" if price else ""
        energy = f"{wording.rough_kwh(year.kwh)} kWh ({wording.energy_range(year)})"
        pairs.append(("In a year, if it goes on", energy + money))
    elif finding.equipment and not finding.ended:
        town = "It follows the weather. Enter the town on the Building tab."
        pairs.append(
            ("In a year", town if excess.days >= WEEK else "It takes a week of it to say.")
        )
    return pairs


def _price_wanted(finding: Finding, diagnosis: Diagnosis) -> str:
    unpriced = [fuel for fuel in diagnosis.fuels_of(finding) if fuel not in diagnosis.prices]
    if "" in unpriced:
        what = "heats the coils" if finding.equipment else "the main meter measures"
        return f"Choose what {what}."
    names = listed(FUELS[fuel].label.lower() for fuel in unpriced)
    return f"Enter the price of {names} on the Building tab."


def _basis(diagnosis: Diagnosis) -> Table:
    healthy = wording.period(diagnosis.healthy) if diagnosis.healthy else ""
    channels = (f"{LABELS.get(role, role)}: {name}" for role, name in diagnosis.channels.items())
    pairs = [
        ("Healthy period", f"{healthy} (suggested)" if diagnosis.suggested else healthy),
        ("Checked", wording.period(diagnosis.checked)),
        ("Channels", "; ".join(channels)),
        ("Trends of", some_of(diagnosis.units) if diagnosis.units else ""),
        ("Holds for", diagnosis.own_model or (EQUIPMENT if healthy else "")),
    ]
    return facts("What this rests on", [pair for pair in pairs if pair[1]])
