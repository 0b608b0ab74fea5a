"""The Building tab: what is entered once for all three analyses of a building."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy

from engine import audit
from engine.analysis import Model
from engine.benchmarking.energy.fields import EUI
from engine.faults import wording as faults
from engine.faults.finding import diagnosis_of
from engine.inputs.records import Record
from engine.inputs.schema import Topic
from engine.inputs.units import MONEY, UnitSystem
from engine.results.blocks import Block, Message, show
from engine.results.wording import number
from engine.site import fields, prices
from engine.site.blocks import meters_table, prices_table, site_facts
from engine.site.places import city_names
from engine.site.series.fields import DATA, READINGS, TIMEZONE, UNITS, zone_names
from gui.tabs.binding import Binding, Workspace
from gui.tabs.building_files import BuildingFiles
from gui.tabs.reading_files import ReadingFiles
from gui.tabs.series_tab import SeriesTab
from gui.widgets.bills_editor import BillsEditor
from gui.widgets.form import Editors, LinesEditor
from gui.widgets.labels import Text
from gui.widgets.parts import action
from gui.widgets.series.editors import CorrectionsEditor, FilesEditor
from gui.widgets.site_table import TableColumn

if TYPE_CHECKING:
    from engine.site.series.overview import Overview

_NOTES_SHOWN = 40
SITE = Topic(
    "Site",
    (fields.BASICS, fields.PLACE, fields.HOURS, fields.CLIENT_GROUP),
    "Describe a building on the left, then give it its bills or readings on the Meters page. The "
    "next three tabs all work from what you enter here. For many buildings, import a table or a "
    "Portfolio Manager download, or drop one on this window.",
)
METERS = Topic(
    "Meters",
    (DATA, fields.WEATHER),
    "Add the building's bills and its meter, logger or trend files, or drop them on the window. "
    "The town gives monthly weather. For hourly or daily models, or for recent dates, add a "
    "weather file from Environment Canada or NOAA too.",
)
PRICES = Topic(
    "Prices",
    (prices.GROUP,),
    "Bills with their costs give each fuel its price. Type one, with its unit, to use it instead.",
)


def _describe(topic: Topic, record: Record, system: UnitSystem, model: Model) -> Sequence[Block]:
    tables = {
        SITE: (partial(site_facts, system=system), meters_table, prices_table),
        METERS: (meters_table,),
    }
    made = (table(record.values) for table in tables.get(topic, (prices_table,)))
    return [table for table in made if table.columns[0].values] or [Message(topic.welcome)]


def _whole(name: str, width: int, header: str) -> TableColumn:
    return TableColumn(
        name, width, header, lambda r: show(r.number(name), 0), "benchmarking", estimated=True
    )


def _likely_faults(record: Record) -> str:
    if not (diagnosis := diagnosis_of(record)):
        return ""
    if all(finding.status == "not_checked" for finding in diagnosis.findings):
        return "Not checked"
    return ", ".join(faults.title(f) for f in diagnosis.found if f.status == "likely") or "None"


def _saving(record: Record) -> str:
    if (percent := record.number("savings_pct")) is None:
        return ""
    verdict = record.text("verdict")
    return f"{number(percent, 1)} %" + ("" if verdict == "saving" else f", {verdict}")


BUILDING_COLUMNS = (
    TableColumn("building_id", 80),
    TableColumn("building_name", 175),
    TableColumn("building_type", 110),
    TableColumn("floor_area_m2", 105),
    TableColumn("city", 85),
    TableColumn("site_eui_kwh_m2", 125, "Site EUI", None, "benchmarking", quantity=EUI),
    TableColumn(
        "median_eui_kwh_m2", 150, "Peers' median", None, "benchmarking", True, quantity=EUI
    ),
    _whole("percentile", 75, "Percentile"),
    TableColumn("median_saves_cost", 100, "To median", None, "benchmarking", True, quantity=MONEY),
    TableColumn("likely", 130, "Likely faults", _likely_faults, "faults", words=True),
    TableColumn("savings_pct", 90, "Saving", _saving, "baseline", estimated=True),
)

BUILDING = Binding(
    name="building",
    title="Building",
    schema=audit.BUILDING,
    topics=(SITE, METERS, PRICES),
    warm_up=lambda: {fields.CITY.name: city_names(), TIMEZONE.name: zone_names(), **_stations()},
    describe=_describe,
    method=None,
    import_label="Import buildings, bills or readings…",
    has_template=True,
)


def _stations() -> dict[str, list[str]]:
    from engine.site.stations import stations

    return {fields.TYPICAL_STATION.name: sorted(stations().names)}


class BuildingTab(SeriesTab):
    def __init__(self, space: Workspace) -> None:
        bills, readings = BillsEditor(fields.BILLS), FilesEditor(READINGS)
        editors: Editors = {
            fields.BILLS.name: lambda _: bills,
            READINGS.name: lambda _: readings,
            UNITS.name: CorrectionsEditor,
            fields.NOTES.name: partial(LinesEditor, lines=4),
        }
        super().__init__(BUILDING, space, editors)
        self.bills, self.readings = bills, readings
        self.files = BuildingFiles(self, ReadingFiles(self, self.readings))
        self.commands = self.files.commands
        self.bills.import_asked.connect(self.commands["bills"].trigger)
        self.photos = self.add_photos(SITE)
        self.share_place = action(self, "This city for all without one", self._share_place)
        self.list.view.addAction(self.share_place)
        self.form.add_buttons(METERS, [self.commands["typical"]])
        self.notes = Text(colour="muted")
        self.notes.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.notes.setWordWrap(True)  # the new policy must know that it wraps
        self.notes.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.form.add_footer(METERS, self.notes)
        self.surveyed.connect(self._show_files)

    def choose_import(self) -> None:
        self.files.choose()

    def open_paths(self, paths: Sequence[Path]) -> None:
        self.files.open(paths)

    def write_template(self) -> None:
        self.space.exchange.write_template(audit.SCHEMAS["benchmarking"])

    def _share_place(self) -> None:
        self.files.share(("city", "state", "country"), unless="city")

    def _show_files(self, overview: Overview | None) -> None:
        self.readings.show_files(overview.files if overview else ())
        notes = overview.readings.notes if overview and overview.readings else ()
        self.notes.setText("\n\n".join(notes[:_NOTES_SHOWN]))
