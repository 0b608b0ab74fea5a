"""What the meters put in a workbook, in a PDF and on a client's summary page."""

from collections import Counter

from engine.analysis import Assessed
from engine.baseline import wording
from engine.baseline.arx import report as arx
from engine.baseline.fields import BASELINE, METER, SAVINGS
from engine.baseline.outcome import REPORTING, Outcome, outcome_of
from engine.baseline.report import tables
from engine.baseline.report.method import method_blocks
from engine.baseline.report.pages import problems, topic_blocks
from engine.inputs.dates import date_of, day_in_words
from engine.inputs.problems import Row
from engine.inputs.records import Record
from engine.inputs.units import UnitSystem
from engine.inputs.words import counted, listed
from engine.measures.finding import Finding
from engine.results import entry_tables
from engine.results.blocks import METHOD, Block, Section, from_rows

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
    pages = (
        Section(title, topic_blocks(topic, records[0], system))
        for title, topic in (("Saving in detail", SAVINGS), ("Model", BASELINE))
        if len(records) == 1
    )
    days = tables.days_table(records)
    return [
        Section("Savings", [tables.summary_table(records)]),
        *(page for page in pages if page.blocks),
        *([Section("Days and bills", [days])] if days.columns[0].values else []),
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
        for topic in [SAVINGS] * saved + [BASELINE]:
            leads = topic is SAVINGS or not saved
            blocks = topic_blocks(topic, record, found.system, warn=leads)
            if topic is BASELINE:
                blocks += entry_tables.entries_tables(METER, record, found.system)
            own_page = bool(outcome_of(record)) and name != named[0][0] and leads
            sections.append(
                Section(f"{name}: {topic.title.lower()}", blocks, own_page, topic.title)
            )
    models = arx.pdf_sections(entry_tables.named(METER, found.records), found.system)
    return [*sections, *_method(METHOD, found), *models]


def gist(found: Assessed) -> list[str]:
    outcomes = _outcomes(found)
    reported = [(name, one.reported.saving) for name, one in outcomes if one.reported]
    if len(reported) <= 2:
        sentences = [
            f"{name}: use was {wording.change(middle)}, which "
            f"{'is beyond' if low * high > 0 else 'cannot be told from'} normal drift (90 % range "
            f"of the saving: {wording.percent_range(low, high)})."
            for name, (middle, low, high) in ((name, saving.percent) for name, saving in reported)
        ]
    else:
        verdicts = Counter(wording.verdict(*saving.percent[1:]) for _, saving in reported)
        phrases = {
            wording.SAVING: "a saving",
            wording.RISE: "a rise in use",
            wording.CANNOT_TELL: "no change that can be told from normal drift",
        }
        shown = listed(
            f"{verdicts[v]} showed {words}" for v, words in phrases.items() if verdicts[v]
        )
        sentences = [f"Of {counted(len(reported), 'meter')} compared with a baseline, {shown}."]
    if waiting := len(outcomes) - len(reported):
        sentences.append(f"A baseline but no saving is given for {counted(waiting, 'meter')}.")
    models = filter(None, (arx.gist(record, found.system) for record in found.records))
    return [*sentences, *models][:3]


def findings(record: Record, system: UnitSystem) -> list[Finding]:
    """A rise that came suddenly and stayed."""
    outcome = outcome_of(record)
    if not outcome or not outcome.reported or not outcome.shifts:
        return []
    last, meter = outcome.shifts[-1], record.text("meter_name") or "the meter"
    if last.size <= 0 or last.day <= outcome.of(REPORTING).index[0]:
        return []
    words: Row = {
        "name": f"A sudden rise in use on {meter}",
        "description": f"Use rose by about {100 * last.size:.0f} % around "
        f"{day_in_words(last.day)}, which is {wording.amount(last.per_day, outcome.shown)} a day.",
        "next_step": "Ask what changed at that time: people, hours, equipment or set points.",
        "start": date_of(last.day).isoformat(),
    }
    return [Finding(f"baseline:rise:{record.text('target') or record.text('fuel')}", words)]
