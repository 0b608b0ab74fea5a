"""What the meters give a workbook, each kind of report, and the site's findings."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from engine.analysis import Assessed, Part
from engine.baseline import wording
from engine.baseline.arx import report as arx
from engine.baseline.fields import BASELINE, METER, SAVINGS
from engine.baseline.outcome import BASELINE as FITTED
from engine.baseline.outcome import REPORTING, Outcome, Reported, outcome_of
from engine.baseline.report import pages, tables
from engine.baseline.report.charts import Charts
from engine.baseline.report.method import method_blocks
from engine.baseline.report.pages import problems, topic_blocks
from engine.baseline.shifts import Shift
from engine.inputs.dates import date_of
from engine.inputs.problems import Row
from engine.inputs.records import Record
from engine.inputs.units import UnitSystem
from engine.inputs.words import counted, listed, some_of
from engine.learning.scoring import Z_90
from engine.measures.finding import Finding
from engine.measures.measure import Measure, saving_cells
from engine.results import entry_tables
from engine.results.blocks import (
    METHOD,
    Block,
    Column,
    Message,
    Section,
    Subheading,
    facts,
    from_rows,
    sheet_of,
)
from engine.results.wording import number, rough_money, span
from engine.site.bills import bills_in
from engine.site.fields import BILLS, building_name
from engine.site.series.units import KWH

MOST_METERS_WITH_A_PAGE = 12


def _outcomes(found: Assessed) -> list[tuple[str, Outcome]]:
    return [
        (name, outcome)
        for name, r in entry_tables.named(METER, found.records)
        if (outcome := outcome_of(r))
    ]


def _method(title: str, found: Assessed) -> list[Section]:
    kinds = {outcome.kind for _, outcome in _outcomes(found)}
    return [Section(title, method_blocks(kinds), part=METHOD)] if kinds else []


def workbook_sections(found: Assessed) -> list[Section]:
    records, system = found.records, found.system
    in_detail = (
        Section(title, topic_blocks(topic, records[0], system))
        for title, topic in (("Saving in detail", SAVINGS), ("Model", BASELINE))
        if len(records) == 1
    )
    data = tables.days_table(records), tables.coefficients_table(records)
    return [
        Section("Savings", [tables.summary_table(records)]),
        *(page for page in in_detail if page.blocks),
        *(sheet_of(table) for table in data if table.columns[0].values),
        *arx.workbook_sections(entry_tables.named(METER, records), system),
        *entry_tables.sheets(METER, records, system),
        *_method("Method", found),
    ]


def pdf_sections(found: Assessed) -> list[Section]:
    named = [
        (name, r)
        for name, r in entry_tables.named(METER, found.records)
        if outcome_of(r) or problems(r)
    ]
    sections = []
    if len(named) > 1:
        overview: list[Block] = [tables.page_table(named)]
        rows = [(name, " ".join(said)) for name, r in named if (said := problems(r))]
        if rows and len(named) > MOST_METERS_WITH_A_PAGE:
            overview.append(from_rows("What to check", ("Meter", "Remarks"), rows))
        sections.append(Section("The meters", overview, part="All meters"))
    for name, record in named if len(named) <= MOST_METERS_WITH_A_PAGE else ():
        saved = record.number("savings_pct") is not None
        for topic in (SAVINGS, BASELINE) if saved else (BASELINE,):
            leads = topic is SAVINGS or not saved
            blocks = topic_blocks(topic, record, found.system, leads=leads)
            if topic is BASELINE:
                blocks += entry_tables.entries_tables(METER, record, found.system)
            own_page = bool(outcome_of(record)) and name != named[0][0] and leads
            sections.append(
                Section(f"{name}: {topic.title.lower()}", blocks, own_page, topic.title)
            )
    models = arx.pdf_sections(entry_tables.named(METER, found.records), found.system)
    return [*sections, *_method(METHOD, found), *models]


# For the owner, and for a utility's reviewer.


def _meter_names(found: Assessed) -> list[tuple[str, Record]]:
    """Without the building's name, where all are of one building."""
    named = entry_tables.named(METER, found.records)
    own = [record.text("meter_name") for record in found.records]
    if all(own) and len({building_name(record.values) for record in found.records}) == 1:
        return list(zip(own, found.records, strict=True))
    return list(named)


def _savings(found: Assessed) -> list[tuple[str, Outcome, Reported]]:
    outcomes = ((name, outcome_of(record)) for name, record in _meter_names(found))
    return [(name, one, one.reported) for name, one in outcomes if one and one.reported]


def gist(found: Assessed) -> list[str]:
    savings = _savings(found)
    if len(savings) <= 2:
        sentences = [_said_aloud(*one) for one in savings]
    else:
        verdicts = Counter(wording.verdict(*one.saving.percent[1:]) for _, _, one in savings)
        phrases = {
            wording.SAVING: "a saving",
            wording.RISE: "a rise in use",
            wording.CANNOT_TELL: "no clear change",
        }
        shown = listed(
            f"{verdicts[v]} showed {words}" for v, words in phrases.items() if verdicts[v]
        )
        sentences = [f"Of {counted(len(savings), 'meter')} compared with a baseline, {shown}."]
    if waiting := len(_outcomes(found)) - len(savings):
        sentences.append(f"A baseline but no saving is given for {counted(waiting, 'meter')}.")
    return sentences or list(filter(None, (arx.gist(r, found.system) for r in found.records)))[:3]


def _said_aloud(name: str, outcome: Outcome, reported: Reported) -> str:
    middle, low, high = reported.saving.percent
    more_or_less = f"{abs(middle):.1f} % {'less' if middle >= 0 else 'more'}"
    ends = sorted([abs(low), abs(high)])
    sure = (
        "but a building like this can vary as much by itself"
        if wording.verdict(low, high) == wording.CANNOT_TELL
        else f"very likely between {ends[0]:.0f} and {ends[1]:.0f} %"
    )
    return (
        f"From {outcome.span(REPORTING)}, the meter “{name}” used {more_or_less} than it would "
        f"have before in the same weather, {sure}."
    )


def client_parts(found: Assessed) -> dict[Part, Sequence[Block]]:
    return {"savings": _for_the_owner(found), "savings_review": _for_a_reviewer(found)}


def _for_the_owner(found: Assessed) -> list[Block]:
    if not (savings := _savings(found)):
        return []
    about = (
        "The baseline is what the building would have used in the same weather, judging by how it "
        "behaved before the work."
    )
    if len(savings) == 1:
        name, outcome, reported = savings[0]
        return [
            Message(f"This is the meter “{name}”, from {outcome.span(REPORTING)}. {about}"),
            pages.headline(outcome, reported),
            Charts(outcome, found.system).cumulative(reported.saving),
        ]
    rows = [_owners_row(*saving) for saving in savings]
    figures = (Column(head, right=True) for head in ("Saving", "Range", "Avoided", "Worth"))
    table = from_rows("", ("Meter", *figures, "Verdict"), rows)
    periods = list(dict.fromkeys(outcome.span(REPORTING) for _, outcome, _ in savings))
    note = f"For {some_of(periods, 3)}."
    if any(row[-1] == pages.VERDICTS[wording.CANNOT_TELL] for row in rows):
        note += " “Cannot tell” means that a building like this can vary as much by itself."
    filled = tuple(column for column in table.columns if any(column.values))
    levels = [(name, pages.level_sentence(reported)) for name, _, reported in savings]
    return [
        Message(about),
        replace(table, columns=filled, note=note),
        *(Message(f"{name}: {sentence}", "small") for name, sentence in levels if sentence),
    ]


def _owners_row(name: str, outcome: Outcome, reported: Reported) -> tuple[str, ...]:
    saving_pct, *ends_pct = reported.saving.percent
    avoided, *ends = reported.saving.avoided
    price = reported.price
    return (
        name,
        f"{number(saving_pct, 1)} %",
        wording.percent_range(*ends_pct),
        wording.amount(avoided, outcome.shown) if outcome.unit else "",
        span([price * end for end in ends], rough_money) if price else "",
        pages.VERDICTS[wording.verdict(*ends_pct)],
    )


def _for_a_reviewer(found: Assessed) -> list[Block]:
    named = [(name, r) for name, r in _meter_names(found) if outcome_of(r) or problems(r)]
    blocks: list[Block] = [tables.page_table(named)] if len(named) > 1 else []
    for name, record in named[:MOST_METERS_WITH_A_PAGE]:
        if len(named) > 1:
            blocks.append(Subheading(name))
        blocks += _review(record, found.system)
    return blocks


def _review(record: Record, system: UnitSystem) -> list[Block]:
    """The result, its periods and adjustments, then the model and the months."""
    warnings: list[Block] = [Message(sentence, "warning") for sentence in problems(record)]
    if not (outcome := outcome_of(record)):
        return warnings
    charts = Charts(outcome, system)
    model: list[Block] = [
        pages.coefficients(outcome, system),
        charts.signature(),
        pages.statistics(outcome, in_full=True),
    ]
    if not (reported := outcome.reported):
        period = facts("", [("Baseline period", outcome.span(FITTED))])
        return [*warnings, period, *model, charts.history(whole=False)]
    return [
        pages.headline(outcome, reported),
        *warnings,
        pages.account(outcome, reported),
        *pages.adjustments(outcome, reported, record),
        pages.verdicts(outcome, reported),
        replace(charts.history(whole=True), narrow=False, note=" ".join(outcome.omissions)),
        *model,
        *pages.typical_year(reported, outcome.shown),
        pages.by_month(outcome, system),
    ]


def sources(found: Assessed) -> list[str]:
    outcomes = [outcome for _, outcome in _outcomes(found)]
    if not outcomes:
        return []
    weather = list(dict.fromkeys(filter(None, map(pages.weather_note, outcomes))))
    return [
        "A saving compares the whole meter with a baseline fitted before the work (IPMVP option "
        "C), so any other change in the building counts too unless it is adjusted for.",
        *weather[:3],
        "Its range is how far nine in ten electricity meters strayed from such a baseline with no "
        "known measure (Building Data Genome 2, 141 meters); other fuels are given the same rule.",
        "Guideline 14's formula and limits are as CalTRACK 2.0 and training material quote them; "
        "no conformity with the guideline itself is claimed.",
    ]


def findings(record: Record, system: UnitSystem) -> list[Finding]:
    """A rise that came suddenly and has stayed."""
    outcome = outcome_of(record)
    if not outcome or not outcome.reported or not outcome.shifts:
        return []
    last, meter = outcome.shifts[-1], record.text("meter_name") or "the meter"
    if last.size <= 0 or not last.is_lasting or last.day <= outcome.of(REPORTING).index[0]:
        return []
    a_day = f" That is {wording.amount(last.per_day, outcome.shown)} a day." if outcome.unit else ""
    words: Row = {
        "name": f"A sudden rise in use on “{meter}”",
        "description": f"{wording.step_in_words(last)} and has stayed there. The weather does not "
        f"explain it.{a_day}",
        "next_step": "Ask what changed at that time: people, hours, equipment or set points.",
        "start": date_of(last.day).isoformat(),
    }
    key = f"baseline:rise:{_meter_key(record)}"
    evidence = [Charts(outcome, system).history(whole=True)]
    return [Finding(key, words, remedy=_undoing(key, last, outcome), evidence=evidence)]


def _meter_key(record: Record) -> str:
    """Its channel or its fuel, and its number where that fuel is billed on several meters."""
    if channel := record.text("target"):
        return channel
    fuel = record.text("fuel")
    bills = bills_in(record.values.get(BILLS.name))
    meters = {bill.meter for bill in bills if bill.fuel == fuel or not fuel}
    return f"{fuel}:{record.text('billed_meter')}" if len(meters) > 1 else fuel


def _undoing(key: str, rise: Shift, outcome: Outcome) -> Measure | None:
    """A year of the rise. Its range starts at nothing, since the new use may be wanted."""
    fitted = outcome.of(FITTED)
    if outcome.unit != KWH or not outcome.fuel or not rise.error:
        return None
    yearly_kwh = 365 * fitted["measured"].sum() / fitted["days"].sum()
    step = rise.level - rise.level / (1 + rise.size)
    most_kwh = (step + Z_90 * rise.error) * yearly_kwh
    words: Row = {
        "name": "Find and undo the rise in use",
        "source": "The rise against the baseline, over a year. None of it is saved if the new use "
        "is needed.",
    }
    return Measure(key, words | saving_cells({outcome.fuel: step * yearly_kwh}, (0, most_kwh)))
