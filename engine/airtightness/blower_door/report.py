"""A report on tests alone, for houses that are not otherwise described."""

from collections.abc import Sequence

from engine.airtightness.blower_door.blocks import blower_door_blocks
from engine.airtightness.fields import HOUSE
from engine.airtightness.report.method import topic_method
from engine.airtightness.report.summary import blower_door_table
from engine.airtightness.report.survey import (
    MOST_HOUSES_IN_A_PDF,
    MOST_HOUSES_WITH_A_PAGE,
    blower_door_page_table,
    problems_section,
)
from engine.airtightness.topics import BLOWER_DOOR
from engine.inputs.records import Record
from engine.inputs.units import UnitSystem
from engine.results import entry_tables
from engine.results.blocks import Message, Section
from engine.results.rendering import check_pdf_size


def workbook_sections(records: Sequence[Record], system: UnitSystem) -> list[Section]:
    return [
        Section("Tests", [blower_door_table(records, everyone=True)]),
        *entry_tables.sheets(HOUSE, records, system),
        Section("Method", [Message(topic_method(BLOWER_DOOR))]),
    ]


def pdf_sections(records: Sequence[Record], system: UnitSystem) -> list[Section]:
    check_pdf_size(len(records), MOST_HOUSES_IN_A_PDF, "houses")
    sections = [Section("Tests", [blower_door_page_table(records, system, everyone=True)])]
    sections += problems_section(records)
    if len(records) <= MOST_HOUSES_WITH_A_PAGE:
        for name, record in entry_tables.named(HOUSE, records):
            if blocks := blower_door_blocks(record, system):
                sections.append(Section(f"Test {name}", blocks, new_page=len(records) > 1))
    return [*sections, Section("Method", [Message(topic_method(BLOWER_DOOR))])]
