"""What the houses put in a workbook and in the technical report."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from engine.airtightness.fields import HOUSE
from engine.airtightness.model import AirtightnessModel
from engine.airtightness.report import client, priorities, survey
from engine.airtightness.report.describe import topic_blocks
from engine.airtightness.report.house import cross_check
from engine.airtightness.report.method import method_blocks
from engine.airtightness.report.summary import advice_tables, summary_table
from engine.airtightness.report.survey import (
    MOST_HOUSES_IN_A_PDF,
    MOST_HOUSES_WITH_A_PAGE,
    advice_sections,
)
from engine.airtightness.topics import BLOWER_DOOR, ENERGY, ESTIMATE, RETROFIT, TOPICS
from engine.inputs.records import Record, result_names
from engine.inputs.schema import Topic
from engine.inputs.units import UnitSystem
from engine.learning.card import Card
from engine.results import entry_tables
from engine.results.blocks import METHOD, Block, Headline, Message, Section, sheet_of
from engine.results.rendering import check_pdf_size

_SAFETY = "Before sealing"
"""The section that holds the combustion reminder, once, whichever others are ticked."""
_SHOWN_BY = {BLOWER_DOOR: "q50_l_s", ENERGY: "natural_ach", RETROFIT: "retrofit_model"}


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
        if any(map(client.needs_reminder, records)):
            parts = [section.part for section in sections] + [RETROFIT.title]
            place = 1 if len(records) > 1 else parts.index(RETROFIT.title)
            sections.insert(place, Section(_SAFETY, [client.REMINDER], part=_SAFETY))
        return [*sections, self._method(METHOD, brief=True)]

    def _topics(self, record: Record) -> dict[Topic, list[Block]]:
        described = {
            topic: topic_blocks(topic, record, self.model, self.system) for topic in TOPICS
        }
        if record.number("ach50_estimate") is not None:
            described[ESTIMATE].append(cross_check(record))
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
                [block for block in blocks if block is not client.REMINDER],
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
            Section("Which houses first", priorities.ranking_blocks(records, self.system)),
            *advice_sections(records, self.system),
        )
        sections = [replace(section, part="Survey") for section in results if section.blocks]
        sections += survey.problems_section(records)
        if len(records) > MOST_HOUSES_WITH_A_PAGE:
            sections.append(survey.inputs_section(records, self.system))
        return sections
