"""What an auditor enters for a diagnosis."""

import re
from dataclasses import dataclass
from typing import ClassVar

from engine.faults import channels
from engine.faults.trends.roles import corrections_in
from engine.faults.views import views_in
from engine.inputs import units
from engine.inputs.fields import Choice, Field, Option, Unusable
from engine.inputs.numeric_fields import Number
from engine.inputs.problems import Cell, Problem, Row, Value
from engine.inputs.schema import Schema, Topic
from engine.inputs.units import Unit, UnitSystem
from engine.inputs.words import key
from engine.site import fields as site
from engine.site import prices
from engine.site.fuels import FUELS
from engine.site.series.fields import SERIES_FIELDS, ChannelName, Periods

PERIOD_GROUP, MAIN_GROUP, MORE_GROUP = "Healthy period", "Main meter", "Sub-meters and loggers"
TRENDS_GROUP, CHARTS_GROUP = "Trends", "Charts"

_CHANNELS = {  # each one's help, and the names that files give it (but see `series.roles`)
    channels.TOTAL: (
        "The whole building's use, logged at least hourly. Trends need none.",
        "",
    ),
    channels.ZONE: (
        "From your own logger in a typical room: a faulty thermostat misreports it.",
        "zone|room|indoor|zone temperature|zone temp|room temperature|room temp|space temperature"
        "|indoor temperature|indoor temp|zone air temperature",
    ),
    channels.COOLING: (
        "The compressors and condenser fans, without the supply fan.",
        "cooling|compressor|compressors",
    ),
    channels.HEATING: ("Electric heating.", "heating|reheat|heater"),
    channels.FAN: ("The packaged units' indoor fans.", "supply fan|supply fans|fan|fans"),
    channels.EXHAUST_FAN: ("The exhaust fan's own circuit.", "exhaust fan|exhaust fans|exhaust"),
    channels.LIGHTS: ("The lights, or those on occupancy sensors.", "lighting|lights"),
    channels.PLUGS: ("Sockets and equipment.", "plug|plugs|plug load|plug loads|receptacles"),
}


def _has_a_main_meter(values: Row) -> bool:
    return channels.TOTAL in values


def _has_trends(values: Row) -> bool:
    return TRENDS.name in values


def _fuels(*codes: str) -> tuple[Option, ...]:
    return tuple(Option(code, FUELS[code].label, FUELS[code].spellings) for code in codes)


_OWN_CHANNELS = tuple(
    ChannelName(
        name,
        channels.LABELS[name],
        *_CHANNELS[name],
        group=MAIN_GROUP if name == channels.TOTAL else MORE_GROUP,
        hint="Not logged",
        applies=None if name == channels.TOTAL else _has_a_main_meter,
        prefers="energy" if name in channels.METERS else "temperature",
    )
    for name in _CHANNELS
)
COMPARE = Choice(
    "compare_with",
    "Compare with",
    "A building that was never right can only be checked against its opening hours.",
    group=PERIOD_GROUP,
    hint="A healthy period",
    options=(Option("healthy", "A healthy period"), Option("hours", "Opening hours only")),
    applies=_has_a_main_meter,
)
HEALTHY = Periods(
    "healthy",
    "Healthy period",
    "Six to ten weeks in which all was well. The days after it are checked, or those before it if "
    "it ends the record. Its end is the first day outside it.",
    group=PERIOD_GROUP,
    hint="Suggested",
    single=True,
    applies=_has_a_main_meter,
)
METER_FUEL = Choice(
    "main_meter_fuel",
    "It measures",
    "The main meter's fuel, where its name and unit do not tell. Its findings are priced by it.",
    group=MAIN_GROUP,
    hint="As its name says",
    options=_fuels("electricity", "gas", "district_heat", "chilled_water"),
    applies=_has_a_main_meter,
)

_AIRFLOW = Number("airflow", "Airflow", quantity=units.FLOW, low=10, high=500_000)


def design_airflows(cell: Cell) -> dict[str, float]:
    """In L/s, by the key of each unit's name, which is empty for a lone figure."""
    flows = {}
    for entry in filter(str.strip, cell.split(";")) if isinstance(cell, str) else ():
        name, _, text = entry.rpartition("=")
        flow = _AIRFLOW.parse(text)
        if isinstance(flow, Problem):
            raise Unusable(flow.message)
        if not isinstance(flow, float) or not re.search("[A-Za-z]", text):
            raise Unusable(f"give the unit of “{text.strip()}”, like 12000 cfm or 5700 L/s.")
        flows[key(name)] = flow
    return flows


@dataclass(frozen=True, eq=False)
class _Airflows(Field):
    keeps_any_words: ClassVar[bool] = False

    def _convert(self, raw: object, text: str, unit: Unit | None, decimal: str | None) -> Value:
        design_airflows(text)
        return text

    def accepts(self, system: UnitSystem) -> str:
        return "Like 12000 cfm, or AHU-1 = 12000 cfm; AHU-2 = 4000 L/s"


@dataclass(frozen=True, eq=False)
class _Recorded(Field):
    """Text that the window writes, and that nobody types."""

    def parse(self, raw: object, unit: Unit | None = None, decimal: str | None = None) -> Cell:
        if not isinstance(raw, str) or not raw:
            return super().parse(raw)
        try:
            (corrections_in if self is POINTS else views_in)(raw)
        except ValueError:
            return Problem(raw, "make these on the Fault diagnosis tab.")
        return raw


TRENDS = Choice(
    "examine_trends",
    "Examine the trends",
    "Points from a control system or from loggers are checked with no healthy period.",
    group=TRENDS_GROUP,
    hint="No",
    options=(Option("yes", "Yes"),),
)
AIRFLOWS = _Airflows(
    "design_airflows",
    "Design airflow",
    "It gives the waste of a unit whose airflow is not trended. For several units, write "
    "AHU-1 = 12000 cfm; AHU-2 = 4000 L/s.",
    group=TRENDS_GROUP,
    hint="Like 12000 cfm",
    applies=_has_trends,
)
COIL_HEAT = Choice(
    "coil_heat",
    "Coils are heated by",
    "Wasted heat is priced as this fuel.",
    group=TRENDS_GROUP,
    hint="Not known",
    options=_fuels("gas", "electricity", "district_heat", "fuel_oil", "propane"),
    applies=_has_trends,
)
COIL_COOLING = Choice(
    "coil_cooling",
    "Coils are cooled by",
    "Wasted cooling is priced as the building's own electric plant, or as bought chilled water.",
    group=TRENDS_GROUP,
    hint="Electricity",
    options=_fuels("chilled_water"),
    applies=_has_trends,
)
POINTS = _Recorded(
    "points", "Corrected points", "Roles that replace those read from the points' names.",
    in_template=False,
)  # fmt: skip
CHARTS = _Recorded(
    "charts", "Charts for the report", "Those that you chose on the Charts page.",
    group=CHARTS_GROUP, in_template=False, is_label=True,
)  # fmt: skip
CHANNEL_FIELDS = (_OWN_CHANNELS[0], site.OUTDOOR, *_OWN_CHANNELS[1:])
BUILDING = Schema(
    "building",
    (
        site.BUILDING_NAME,
        *SERIES_FIELDS,
        *CHANNEL_FIELDS[:2],
        METER_FUEL,
        COMPARE,
        HEALTHY,
        site.OPENING_HOURS,
        prices.FIELDS["electricity"],
        *CHANNEL_FIELDS[2:],
        TRENDS,
        AIRFLOWS,
        COIL_HEAT,
        COIL_COOLING,
        POINTS,
        CHARTS,
    ),
    naming=site.building_name,
)

DIAGNOSIS = Topic(
    "Diagnosis",
    (MAIN_GROUP, PERIOD_GROUP, MORE_GROUP, TRENDS_GROUP),
    "Drop a building's readings here. A few days of a control system's trends are enough to "
    "examine its air handlers. A main meter shows schedules and, with sub-meters and some weeks in "
    "which all was well, the faults of packaged units.",
)
POINTS_PAGE = Topic("Points", (), "Drop a control system's export here to see how it is read.")
CHARTS_PAGE = Topic("Charts", (CHARTS_GROUP,), "Drop a building's readings here to plot them.")
