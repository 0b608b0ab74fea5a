"""The Airtightness tab. The engine's heavy modules load in the background, on first use."""

from collections.abc import Callable, Sequence
from pathlib import Path

from engine.airtightness import SUBJECT, sources
from engine.airtightness.fields import HOUSE
from engine.airtightness.topics import BLOWER_DOOR, COST, ESTIMATE, TOPICS
from engine.airtightness.wording import ach50_text, span_text
from engine.analysis import Model
from engine.inputs.fields import as_text
from engine.inputs.records import Record
from engine.inputs.schema import Topic
from engine.inputs.units import UnitSystem
from engine.results.blocks import Block, Chart, Message
from engine.results.palette import LIGHT
from gui.tabs.binding import Binding, Workspace
from gui.tabs.house_files import HouseFiles
from gui.tabs.records_tab import RecordsTab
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
    from engine.airtightness.model import model_of
    from engine.airtightness.report.describe import topic_blocks

    blocks = topic_blocks(topic, record, model_of(model), system)
    if topic is ESTIMATE:  # it lists the problems itself, and a report needs them only once
        return blocks
    problems = [Message(sentence, "warning") for sentence in HOUSE.problems(record)]
    if topic is COST and blocks and not record.text("heating_fuel"):
        problems.append(Message("Choose the heating fuel on the Estimate page."))
    return [*blocks[:1], *problems, *blocks[1:]] if blocks else [Message(topic.welcome), *problems]


def _method(model: Model) -> Sequence[Block]:
    from engine.airtightness.report.method import method_blocks
    from engine.airtightness.subject import SUBJECT as HOUSES

    return method_blocks(HOUSES.cards(model), TOPICS, brief=False)


def _measured(record: Record) -> str:
    ach50 = record.number("ach50")
    return as_text(record.values.get("ach50")) if ach50 is None else f"{ach50:.2f}"


def _figure(name: str) -> Callable[[Record], str]:
    return lambda record: ach50_text(record.number(name))


AIRTIGHTNESS = Binding(
    name=SUBJECT,
    title="Airtightness",
    schema=HOUSE,
    columns=(
        TableColumn("house_id", 110),
        TableColumn("province", 120),
        TableColumn("dwelling_type", 150),
        TableColumn("storeys", 150),
        TableColumn("year_built", 80),
        TableColumn("volume_m3", 140),
        TableColumn("ach50", 125, "Measured ACH50", _measured),
        TableColumn("ach50_estimate", 80, "Estimate", _figure("ach50_estimate"), estimated=True),
        TableColumn(
            "ach50_low",
            95,
            "80 % range",
            lambda record: span_text(record.number("ach50_low"), record.number("ach50_high")),
            estimated=True,
        ),
        TableColumn("ach50_in_10y", 90, "In 10 years", _figure("ach50_in_10y"), estimated=True),
    ),
    topics=TOPICS,
    warm_up=_warm_up,
    describe=_describe,
    method=_method,
    import_label="Import survey…",
    has_template=True,
)


class AirtightnessTab(RecordsTab):
    def __init__(self, space: Workspace) -> None:
        super().__init__(AIRTIGHTNESS, space)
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
