"""What the houses put in a workbook, in a PDF and on a client's summary page."""

import statistics
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from engine.airtightness.cost.assess import likely_range
from engine.airtightness.fields import HOUSE
from engine.airtightness.model import AirtightnessModel
from engine.airtightness.report import combustion, survey
from engine.airtightness.report.describe import topic_blocks
from engine.airtightness.report.method import method_blocks
from engine.airtightness.report.summary import advice_tables, summary_table
from engine.airtightness.report.survey import (
    MOST_HOUSES_IN_A_PDF,
    MOST_HOUSES_WITH_A_PAGE,
    advice_sections,
)
from engine.airtightness.retrofit import report
from engine.airtightness.retrofit.fields import PACKAGES
from engine.airtightness.topics import BLOWER_DOOR, COST, ESTIMATE, RETROFIT, TOPICS
from engine.airtightness.wording import ach50_text, rank_text, span_text
from engine.inputs.problems import Row, with_cells
from engine.inputs.records import Record, result_names
from engine.inputs.schema import Topic
from engine.inputs.units import UnitSystem
from engine.inputs.words import counted
from engine.learning.card import Card
from engine.measures.measure import Measure
from engine.results import entry_tables
from engine.results.blocks import METHOD, Block, Headline, Message, Section, sheet_of
from engine.results.rendering import check_pdf_size
from engine.results.wording import rough_money, span

# What the airtightness subject puts in a PDF and in a workbook.

_SAFETY = "Before sealing"
"""The section that holds the combustion reminder, once, whichever others are ticked."""
_SHOWN_BY = {BLOWER_DOOR: "q50_l_s", COST: "natural_ach", RETROFIT: "retrofit_model"}


@dataclass(frozen=True)
class Survey:
    """Calculated houses, and what is needed to describe them."""

    records: Sequence[Record]
    model: AirtightnessModel
    cards: Mapping[str, Card]
    """Of the models that gave the results, and no others."""
    system: UnitSystem

    def workbook_sections(self) -> list[Section]:
        records = self.records
        pages = self._topics(records[0]) if len(records) == 1 else {}
        return [
            *map(sheet_of, (summary_table(records), *advice_tables(records))),
            *(
                Section("House" if topic is ESTIMATE else topic.title, b)
                for topic, b in pages.items()
            ),
            *entry_tables.sheets(HOUSE, records, self.system),
            self._method("Method", brief=False),
        ]

    def pdf_sections(self) -> list[Section]:
        records = self.records
        check_pdf_size(len(records), MOST_HOUSES_IN_A_PDF, "houses")
        sections = self._survey_sections() if len(records) > 1 else []
        if len(records) <= MOST_HOUSES_WITH_A_PAGE:
            for name, record in entry_tables.named(HOUSE, records):
                sections += self._house_sections(
                    f"House {name}" if name[0].isdigit() else name, record
                )
        if any(map(combustion.needs_reminder, records)):
            parts = [section.part for section in sections] + [RETROFIT.title]
            place = 1 if len(records) > 1 else parts.index(RETROFIT.title)
            sections.insert(place, Section(_SAFETY, [combustion.REMINDER], part=_SAFETY))
        return [*sections, self._method(METHOD, brief=True)]

    def _topics(self, record: Record) -> dict[Topic, list[Block]]:
        described = {
            topic: topic_blocks(topic, record, self.model, self.system) for topic in TOPICS
        }
        return {topic: blocks for topic, blocks in described.items() if blocks}

    def _house_sections(self, title: str, record: Record) -> list[Section]:
        alone, topics = len(self.records) == 1, self._topics(record)
        first = topics.pop(ESTIMATE, [])
        if alone:
            first += entry_tables.entries_tables(HOUSE, record, self.system)
        else:
            first.append(Message(f"Inputs. {survey.entries_in_a_line(record, self.system)}."))
        own_page = not alone and isinstance(first[0], Headline)
        sections = [Section(title, first, own_page, ESTIMATE.title)]
        return sections + [
            Section(
                f"{title}: {topic.title.lower()}",
                [block for block in blocks if block is not combustion.REMINDER],
                part=topic.title,
            )
            for topic, blocks in topics.items()
        ]

    def _method(self, title: str, *, brief: bool) -> Section:
        held = result_names(self.records)
        topics = [topic for topic, result in _SHOWN_BY.items() if result in held]
        return Section(title, method_blocks(self.cards, topics, brief=brief), part=METHOD)

    def _survey_sections(self) -> list[Section]:
        records = self.records
        results = (
            Section("The survey", survey.overview_blocks(records)),
            Section("Results", [survey.results_table(records)]),
            *advice_sections(records, self.system),
        )
        sections = [replace(section, part="Survey") for section in results]
        sections += survey.problems_section(records)
        if len(records) > MOST_HOUSES_WITH_A_PAGE:
            sections.append(survey.inputs_section(records, self.system))
        return sections


# What the summary page of a report says about the houses.

_UNIT = "air changes an hour at test pressure (ACH50)"


def gist(records: Sequence[Record]) -> list[str]:
    if len(records) == 1:
        return _one_house(records[0])
    tested = [ach50 for r in records if (ach50 := r.number("ach50"))]
    untested = [a for r in records if not r.number("ach50") and (a := r.number("ach50_estimate"))]
    sentences = [
        f"{counted(len(values), 'house')} {how}: "
        f"{'it' if len(values) == 1 else 'the middle one'} leaks {about}"
        f"{ach50_text(statistics.median(values))} {unit}."
        for values, how, about, unit in (
            (tested, "had a blower-door test", "", _UNIT),
            (untested, "had only an estimate", "about ", "ACH50" if tested else _UNIT),
        )
        if values
    ]
    if left := len(records) - len(tested) - len(untested):
        sentences.append(f"{counted(left, 'house')} could not be answered.")
    if priced := [r for r in records if r.number("leakage_cost") is not None]:
        priced.sort(key=lambda record: record.number("leakage_cost") or 0)
        which = "the one house" if len(priced) == 1 else f"the middle one of {len(priced):,} houses"
        sentences.append(
            f"In {which} with a fuel price, heating the air that leaks in costs "
            f"{_cost(priced[len(priced) // 2])}."
        )
    return sentences


def _cost(record: Record) -> str:
    ends = span(likely_range(record, "leakage_cost"), rough_money)
    return f"roughly {rough_money(record.number('leakage_cost') or 0)} a year ({ends})"


def _one_house(record: Record) -> list[str]:
    measured, estimate = record.number("ach50"), record.number("ach50_estimate")
    if measured:
        sentences = [f"A blower-door test found that the house leaks {measured:.2f} {_UNIT}."]
    elif estimate:
        reach = span_text(record.number("ach50_low"), record.number("ach50_high"))
        sentences = [
            f"The house was not tested. Houses like it leak about {ach50_text(estimate)} {_UNIT}; "
            f"four in five leak {reach}."
        ]
    else:
        return ["Too little is known about the house to say how much it leaks."]
    tighter = record.number("tighter_peers_pct")
    if measured and tighter is not None:
        sentences.append(f"That is {rank_text(tighter)} of similar houses.")
    if record.number("leakage_cost") is not None:
        sentences.append(f"Heating the air that leaks in costs {_cost(record)}.")
    return sentences


def measures(record: Record, system: UnitSystem) -> list[Measure]:
    """A house's packages are alternatives, so only the first counts in a total."""
    planned = [one for one, prefix in PACKAGES.items() if record.number(f"{prefix}ach50_estimate")]
    return [_package(record, letter, system, first=letter == planned[0]) for letter in planned]


def _package(record: Record, letter: str, system: UnitSystem, *, first: bool) -> Measure:
    prefix = PACKAGES[letter]
    after, leaks, other = (
        record.number(prefix + name) for name in ("ach50_estimate", "saving", "other_saving")
    )
    cells: Row = {
        "name": f"Package {letter}: {report.measures(record, prefix, system)}",
        "description": f"Expect about {ach50_text(after)} ACH50 "
        f"({report.ach50_after_span(record, prefix)}).",
        "cost": record.number(f"{prefix}cost"),
        "other_saving": None if other is None or leaks is None else leaks + other,
        "in_package": None if first else "no",
    }
    return Measure(f"airtightness:package_{letter}", with_cells({}, cells))
