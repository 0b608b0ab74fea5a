"""The Airtightness tab. The engine's heavy modules load in the background, on first use."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from engine.airtightness import SUBJECT, sources
from engine.airtightness.fields import HOUSE
from engine.airtightness.topics import BLOWER_DOOR, CLIENT, COST, ESTIMATE, TOPICS
from engine.airtightness.wording import ach50_text, span_text
from engine.analysis import Model
from engine.audit import analysis_named
from engine.inputs.fields import as_text
from engine.inputs.records import Record
from engine.inputs.schema import Topic
from engine.inputs.units import UnitSystem
from engine.results.blocks import Block, Chart, Message
from engine.results.palette import LIGHT
from engine.site.fields import NOTES
from gui.tabs.binding import Binding, Workspace
from gui.tabs.house_files import HouseFiles
from gui.tabs.site_tab import SiteTab
from gui.widgets.form import LinesEditor
from gui.widgets.site_table import TableColumn


def _warm_up() -> dict[str, Sequence[str]]:
    """Work one house through, so that the auditor's first is as quick as the rest."""
    from engine.airtightness.assess import calculated
    from engine.airtightness.model import bundled_model
    from engine.results.charts import to_pixels
    from engine.site.stations import stations

    house = Record(
        {
            "province": "ON",
            "dwelling_type": "row_end",
            "storeys": "two",
            "year_built": 1990,
            "volume_m3": 400.0,
            "target_ach50": 3.0,
        }
    )
    for block in _describe(ESTIMATE, calculated([house])[0], UnitSystem.SI, None):
        if isinstance(block, Chart):
            to_pixels(block, (4, 2), 100, LIGHT)
    return {"city": bundled_model().places.city_names, "climate_station": sorted(stations().names)}


def _describe(topic: Topic, record: Record, system: UnitSystem, model: Model) -> Sequence[Block]:
    from engine.airtightness.custom_model import model_of
    from engine.airtightness.report.describe import topic_blocks

    if topic is CLIENT:
        return [Message(topic.welcome)]
    blocks = topic_blocks(topic, record, model_of(model), system)
    if topic is ESTIMATE:  # it lists the problems itself, and a report needs them only once
        return blocks
    problems = [Message(sentence, "warning") for sentence in HOUSE.problems(record)]
    if topic is COST and blocks and not record.text("heating_fuel"):
        problems.append(Message("Choose the heating fuel on the Estimate page."))
    return [*blocks[:1], *problems, *blocks[1:]] if blocks else [Message(topic.welcome), *problems]


def _method(model: Model) -> Sequence[Block]:
    from engine.airtightness.report.method import method_blocks

    return method_blocks(analysis_named(SUBJECT).cards(model), TOPICS, brief=False)


def _measured(record: Record) -> str:
    ach50 = record.number("ach50")
    return as_text(record.values.get("ach50")) if ach50 is None else f"{ach50:.2f}"


def _range(record: Record) -> str:
    return span_text(record.number("ach50_low"), record.number("ach50_high"))


def _of_houses(name: str, width: int, header: str, text: Callable[[Record], str]) -> TableColumn:
    return TableColumn(name, width, header, text, "airtightness", estimated=name != "ach50")


def _ach50(name: str, width: int, header: str) -> TableColumn:
    return _of_houses(name, width, header, lambda record: ach50_text(record.number(name)))


HOUSE_COLUMNS = (
    TableColumn("house_id", 110),
    TableColumn("province", 120),
    TableColumn("dwelling_type", 150),
    TableColumn("storeys", 150),
    TableColumn("year_built", 80),
    TableColumn("volume_m3", 140),
    _of_houses("ach50", 125, "Measured ACH50", _measured),
    _ach50("ach50_estimate", 80, "Estimate"),
    _of_houses("ach50_low", 95, "80 % range", _range),
    _ach50("ach50_in_10y", 90, "In 10 years"),
)

AIRTIGHTNESS = Binding(
    name=SUBJECT,
    title="Airtightness",
    schema=HOUSE,
    topics=(*TOPICS, CLIENT),
    warm_up=_warm_up,
    describe=_describe,
    method=_method,
    import_label="Import survey…",
    has_template=True,
)


class AirtightnessTab(SiteTab):
    def __init__(self, space: Workspace) -> None:
        super().__init__(AIRTIGHTNESS, space, {NOTES.name: partial(LinesEditor, lines=8)})
        self.photos = self.add_photos(CLIENT)
        self._files = HouseFiles(self, self, space.exchange, space.worker)
        self.commands = self._files.commands
        self.form.add_buttons(BLOWER_DOOR, [self.commands["readings"]])
        self.form.add_buttons(COST, [self.commands["weather"]])

    def claims(self, path: Path) -> bool:
        return path.is_dir() or sources.is_hot2000(path)

    def open_paths(self, paths: Sequence[Path]) -> None:
        if houses := list(filter(self.claims, paths)):
            self._files.import_hot2000(houses)
        super().open_paths([path for path in paths if path not in houses])
