"""The Airtightness tab. The engine's heavy modules load in the background, on first use."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from engine.airtightness import SUBJECT, sources
from engine.airtightness.blower_door.readings import archived
from engine.airtightness.energy.fields import PRICES
from engine.airtightness.fields import EARLIER_TESTS, HOUSE
from engine.airtightness.topics import BLOWER_DOOR, CLIENT, ENERGY, ESTIMATE, TOPICS
from engine.airtightness.wording import HEAT, ach50_text, span_text
from engine.analysis import Model
from engine.audit import analysis_named, edited
from engine.inputs.fields import as_text
from engine.inputs.records import Record
from engine.inputs.schema import Topic
from engine.inputs.units import Quantity, UnitSystem
from engine.results.blocks import Block, Chart, Message
from engine.results.palette import LIGHT
from engine.results.wording import rough_money
from engine.site.fields import NOTES
from gui.tabs.binding import Binding, Workspace
from gui.tabs.house_files import HouseFiles
from gui.tabs.site_tab import SiteTab
from gui.widgets.form import LinesEditor
from gui.widgets.parts import action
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
    if topic is ENERGY and blocks and not record.text("heating_fuel"):
        problems.append(Message("The heating fuel, on the Estimate page, splits this by fuel."))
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


def _result(name: str, width: int, header: str, quantity: Quantity) -> TableColumn:
    return TableColumn(name, width, header, None, SUBJECT, estimated=True, quantity=quantity)


def _money(name: str, width: int, header: str) -> TableColumn:
    def text(record: Record) -> str:
        amount = record.number(name)
        return "" if amount is None else rough_money(amount)

    return _of_houses(name, width, header, text)


HOUSE_COLUMNS = (
    TableColumn("house_id", 110),
    TableColumn("province", 120),
    TableColumn("dwelling_type", 140),
    TableColumn("storeys", 110),
    TableColumn("year_built", 80),
    TableColumn("volume_m3", 140),
    _of_houses("ach50", 125, "Measured ACH50", _measured),
    _ach50("ach50_estimate", 80, "Estimate"),
    _of_houses("ach50_low", 95, "80 % range", _range),
    _result("energy_gj", 105, "Energy", HEAT),
    _result("at_stake_gj", 115, "Could save", HEAT),
    _money("at_stake_cost", 100, "Worth a year"),
    _money("test_settles_cost", 110, "A test settles"),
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
        lines = {NOTES.name: 8, EARLIER_TESTS.name: 3}
        editors = {name: partial(LinesEditor, lines=count) for name, count in lines.items()}
        super().__init__(AIRTIGHTNESS, space, editors)
        self.photos = self.add_photos(CLIENT)
        self._files = HouseFiles(self, self, space.exchange, space.worker)
        self.commands = self._files.commands
        self.next_test = action(self, "Keep this test, and start another", self._start_another_test)
        self.share_prices = action(self, "Use these prices for all houses", self._share_prices)
        self.form.add_buttons(BLOWER_DOOR, [self.commands["readings"]])
        self.form.add_buttons(BLOWER_DOOR, [self.next_test])
        self.form.add_buttons(ENERGY, [self.share_prices])
        self.form.add_buttons(ENERGY, [self.commands["weather"]])

    def _start_another_test(self) -> None:
        self.edit(EARLIER_TESTS.name, archived(self.values), typed=False)

    def _share_prices(self) -> None:
        """Each house takes them all, and uses those of its own fuels."""
        prices = {f.name: self.values[f.name] for f in PRICES.values() if f.name in self.values}
        if prices:
            sites = [edited("house", site, site.values | prices) for site in self.list.sites]
            self.list.replace(sites, "prices for all houses", self.space.document.current["house"])

    def claims(self, path: Path) -> bool:
        return path.is_dir() or sources.is_hot2000(path)

    def open_paths(self, paths: Sequence[Path]) -> None:
        if houses := list(filter(self.claims, paths)):
            self._files.import_hot2000(houses)
        super().open_paths([path for path in paths if path not in houses])
