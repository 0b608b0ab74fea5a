"""What the diagnoses put in a table, a workbook, a PDF and on a client's summary page."""

from collections.abc import Iterator, Sequence

from engine.analysis import Assessed, Part
from engine.faults import wording
from engine.faults.channels import LABELS
from engine.faults.checks import OUTSIDE_HOURS, check_named
from engine.faults.fields import BUILDING, DIAGNOSIS
from engine.faults.finding import Diagnosis, Finding, diagnosis_of
from engine.faults.levels import FAULTS
from engine.faults.report import charts
from engine.faults.report.blocks import diagnosis_blocks, not_checked
from engine.faults.report.method import method_blocks
from engine.inputs.dates import date_of, day_in_words
from engine.inputs.problems import Row, Value
from engine.inputs.records import Record
from engine.inputs.units import UnitSystem
from engine.inputs.words import counted, listed, some_of
from engine.measures.finding import Finding as SiteFinding
from engine.measures.measure import Measure, saving_cells
from engine.results import entry_tables
from engine.results.blocks import METHOD, Block, Column, Message, Section, Table, from_rows
from engine.results.entry_tables import named
from engine.results.rendering import check_pdf_size
from engine.results.wording import rough_money, rounded

_COLUMNS = (
    Column("source", help="Building"),
    Column("fault", help="Check"),
    Column("status", help="Result"),
    Column("severity", help="Severity"),
    Column("probability", decimals=2, help="Probability in simulated buildings"),
    Column("excess_kwh", decimals=0, help="Excess energy over its days (kWh)"),
    Column("excess_low_kwh", decimals=0, help="Excess energy, low (kWh)"),
    Column("excess_high_kwh", decimals=0, help="Excess energy, high (kWh)"),
    Column("cost", decimals=2, help="Cost over its days"),
    Column("cost_low", decimals=2, help="Cost, low"),
    Column("cost_high", decimals=2, help="Cost, high"),
    Column("onset", help="First day"),
    Column("last_day", help="Last day"),
    Column("evidence", help="What was seen"),
    Column("next_check", help="Next check on site"),
    Column("problems", help="Problems"),
    Column("equipment", help="Equipment"),
    Column("kind", help="Fault or opportunity"),
    Column("component", help="Component"),
    Column("hours", decimals=1, help="Hours in which it showed"),
    Column("continues", help="Whether it continues"),
    Column("yearly_kwh", decimals=0, help="Excess energy in a year (kWh)"),
)
_Cells = dict[str, Value | None]


def summary_table(records: Sequence[Record]) -> Table:
    """Every check of every building, each building's findings first and in order of rank."""
    rows = [[row.get(column.header) for column in _COLUMNS] for row in _rows(records)]
    return from_rows("Diagnosis", _COLUMNS, rows)


def _rows(records: Sequence[Record]) -> Iterator[_Cells]:
    for name, record in named(BUILDING, records):
        shared: _Cells = {"source": name, "problems": " ".join(BUILDING.problems(record)) or None}
        if diagnosis := diagnosis_of(record):
            yield from (shared | _cells(finding, diagnosis) for finding in diagnosis.ranked)
        else:
            yield shared


def _cells(finding: Finding, diagnosis: Diagnosis) -> _Cells:
    check, price = check_named(finding.check), diagnosis.price_of(finding)
    cells: _Cells = {
        "fault": finding.check,
        "status": finding.status,
        "severity": finding.severity,
        "probability": None if finding.probability is None else round(finding.probability, 3),
        "evidence": wording.evidence(finding, UnitSystem.SI),
        "next_check": wording.next_step(finding) or None,
        "equipment": finding.equipment or None,
        "kind": check.kind,
        "component": check.component,
        "hours": finding.hours,
    }
    if finding.span:
        first, end = finding.span
        cells |= {"onset": date_of(first).isoformat(), "last_day": date_of(end - 1).isoformat()}
    if finding.found:
        cells["continues"] = "yes" if diagnosis.continues(finding) else "no"
    if excess := finding.excess:
        for end_name, kwh in (("", excess.kwh), ("_low", excess.low), ("_high", excess.high)):
            cells[f"excess{end_name}_kwh"] = round(kwh, 1)
            cells[f"cost{end_name}"] = round(kwh * price, 2) if price else None
    if year := diagnosis.yearly(finding):
        cells["yearly_kwh"] = round(year.kwh, 1)
    return cells


MOST_IN_A_PDF = 100
_MOST_WITH_A_SHEET = 12


def workbook_sections(found: Assessed) -> list[Section]:
    records = found.records
    pages = _pages(found) if len(records) <= _MOST_WITH_A_SHEET else []
    sheets = [
        Section(f"Findings {number}" if len(pages) > 1 else "Findings", page.blocks)
        for number, page in enumerate(pages, 1)
    ]
    return [
        Section("Diagnosis", [summary_table(records)]),
        *sheets,
        *entry_tables.sheets(BUILDING, records, found.system),
        Section("Method", method_blocks(found.cards, brief=False), part=METHOD),
    ]


def pdf_sections(found: Assessed) -> list[Section]:
    check_pdf_size(len(found.records), MOST_IN_A_PDF, "diagnoses")
    return [*_pages(found), Section(METHOD, method_blocks(found.cards, brief=True), part=METHOD)]


def _pages(found: Assessed) -> list[Section]:
    return [
        Section(
            f"Building {name}" if name.isdigit() else name,
            [
                *diagnosis_blocks(record, found.system),
                *charts.chosen_charts(record.values, found.system),
            ],
            new_page=place > 0,
            part=DIAGNOSIS.title,
        )
        for place, (name, record) in enumerate(named(BUILDING, found.records))
    ]


def gist(records: Sequence[Record]) -> list[str]:
    diagnoses = [diagnosis for record in records if (diagnosis := diagnosis_of(record))]
    if all(f.status == "not_checked" for one in diagnoses for f in one.findings):
        return ["The readings were not enough to look for faults."]
    found = [finding for diagnosis in diagnoses for finding in diagnosis.found]
    where = f" of {counted(len(diagnoses), 'building')}" if len(records) > 1 else ""

    def titles_of(kind: str, *statuses: str, ended: bool = False) -> str:
        chosen = (f for f in found if check_named(f.check).kind == kind and f.status in statuses)
        titles = list(dict.fromkeys(wording.title(f).lower() for f in chosen if f.ended == ended))
        return some_of(titles, 4) if titles else ""

    sentences = []
    likely, possible = titles_of("fault", "likely"), titles_of("fault", "possible")
    if likely:
        also = f" There are weaker signs of {possible}." if possible else ""
        sentences.append(f"The readings{where} point to these problems: {likely}.{also}")
    elif possible:
        sentences.append(f"The readings{where} show signs of {possible}, to check on site.")
    else:
        sentences.append(f"The readings{where} show no fault now, as far as they could be checked.")
    if past := titles_of("fault", "likely", "possible", ended=True):
        sentences.append(f"They show problems that have since ended: {past}.")
    if chances := titles_of("opportunity", "likely", "possible"):
        sentences.append(f"These offer room to save: {chances}.")
    return sentences


def findings(record: Record, system: UnitSystem) -> list[SiteFinding]:
    diagnosis = diagnosis_of(record)
    return [_for_the_site(one, diagnosis, system) for one in diagnosis.found] if diagnosis else []


def _for_the_site(finding: Finding, diagnosis: Diagnosis, system: UnitSystem) -> SiteFinding:
    title, seen = wording.title(finding), wording.evidence(finding, system)
    words: Row = {
        "name": title if finding.status == "likely" else f"{title} (possible)",
        "description": " ".join([seen, *_at_stake(finding, diagnosis)]),
        "next_step": wording.next_step(finding),
    }
    if finding.equipment:
        words["location"] = finding.equipment
    if finding.span:
        words["start"] = date_of(finding.span[0]).isoformat()
        if not diagnosis.continues(finding):
            words["end"] = date_of(finding.span[1] - 1).isoformat()
    # A finding of several boxes stays the same one as boxes join and leave it.
    unit = finding.equipment if finding.equipment in diagnosis.units else ""
    key = ":".join(filter(None, ["faults", finding.check, unit]))
    return SiteFinding(
        key,
        words,
        remedy=None if finding.ended else _remedy(finding, diagnosis),
        evidence=charts.evidence(finding, diagnosis, system),
    )


def _at_stake(finding: Finding, diagnosis: Diagnosis) -> Iterator[str]:
    if finding.hours:
        yield f"It showed for {rounded(finding.hours, 2, 0)} hours."
    excess, price = finding.excess, diagnosis.price_of(finding)
    if finding.ended and finding.span:
        yield f"It ended on {day_in_words(finding.span[1] - 1)}."
    if not excess or excess.kwh <= 0 or finding.check == OUTSIDE_HOURS:
        return
    cost = f", which cost about {rough_money(excess.kwh * price)}" if price else ""
    ends = f"{wording.rough_kwh(max(excess.low, 0))} to {wording.rough_kwh(excess.high)}"
    days = counted(excess.days, "day")
    yield f"In {days} it wasted about {wording.rough_kwh(excess.kwh)} kWh ({ends}){cost}."


def _remedy(finding: Finding, diagnosis: Diagnosis) -> Measure:
    """It claims a saving only where there is a yearly worth, and its fuels are known."""
    check, shares = check_named(finding.check), diagnosis.fuels_of(finding)
    name = f"{check.remedy} ({finding.equipment})" if finding.equipment else check.remedy
    cells: Row = {"name": name, "tier": "low_cost"}
    year = diagnosis.yearly(finding)
    if year and finding.excess and "" not in shares:
        cells |= saving_cells({f: s * year.kwh for f, s in shares.items()}, (year.low, year.high))
        how = "for the days of like weather in" if check.follows_weather else "kept up for"
        cells["source"] = (
            f"The {wording.rough_kwh(finding.excess.kwh)} kWh wasted in "
            f"{counted(finding.excess.days, 'day')} of readings, {how} a year."
        )
        if check.end_use and len(shares) == 1:
            cells["end_use"] = check.end_use
    return Measure(proposed=cells)


def client_parts(found: Assessed) -> dict[Part, Sequence[Block]]:
    blocks: list[Block] = []
    for record in found.records[:1]:
        if diagnosis := diagnosis_of(record):
            blocks += [Message(text) for text in _account(diagnosis)]
            blocks += not_checked(diagnosis)
        blocks += charts.chosen_charts(record.values, found.system)
    return {"checks": blocks} if blocks and len(found.records) == 1 else {}


def _account(diagnosis: Diagnosis) -> Iterator[str]:
    """What was examined, what was found, and what was not."""
    if diagnosis.channels:
        meters = listed(LABELS.get(role, role).lower() for role in diagnosis.channels)
        text = f"We examined readings of the {meters} for {wording.period(diagnosis.checked)}."
        if diagnosis.healthy:
            trusted = "was taken to be running" if diagnosis.suggested else "was running"
            text += (
                f" We compared them with {wording.period(diagnosis.healthy)}, when the building "
                f"{trusted} as it should."
            )
        yield text
    if diagnosis.trended:
        units = some_of(diagnosis.units, 6)
        yield f"We examined trends of {units} for {wording.period(diagnosis.trended)}."
    found = diagnosis.found
    for kind, opening in (
        ("fault", "In order of importance, we found"),
        ("opportunity", "These offer room to save"),
    ):
        if titles := [wording.titled(f) for f in found if check_named(f.check).kind == kind]:
            yield f"{opening}: {'; '.join(titles)}."
    open_checks = {f.check for f in diagnosis.findings if f.status != "clear"}
    clear = (f for f in diagnosis.findings if f.check not in open_checks)
    if titles := list(dict.fromkeys(wording.title(f).lower() for f in clear)):
        yield f"We looked for these and saw no sign of them: {'; '.join(titles)}."


def sources(found: Assessed) -> list[str]:
    diagnoses = [diagnosis for record in found.records if (diagnosis := diagnosis_of(record))]
    made = [(one, f) for one in diagnoses for f in one.findings if f.status != "not_checked"]
    said = []
    if any(one.own_model for one in diagnoses):
        said.append("Faults were named by a model that was trained on the auditor's own records.")
    if any(f.check in FAULTS and not one.own_model for one, f in made):
        said.append(
            "The checks of thermostats, refrigerant, filters, condensers, exhaust fans and "
            "lighting sensors come from a model trained and tested only on simulated buildings."
        )
    if any(not f.equipment and f.check not in FAULTS and not one.own_model for one, f in made):
        said.append("The checks of schedules are rules on the daily shape of the meter's readings.")
    if any(f.equipment for _, f in made):
        said.append(
            "The checks of air handlers follow the rules of ASHRAE Guideline 36, and were tested "
            "on a few laboratory units. They miss small leaks of valves and dampers. No accuracy "
            "is claimed for the checks of boxes, boilers and ways of running."
        )
    if any(f.equipment and f.excess for _, f in made):
        said.append(
            "Energy wasted at a coil is worked out from the airflow and the air's temperatures, "
            "for a burner of 80 % efficiency and a cooling plant that moves 3 kWh of heat for each "
            "kWh. It could be half as much, or half as much again."
        )
    if made:
        said.append("Confirm each finding on site before you order a repair.")
    return said
