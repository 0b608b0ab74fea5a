"""A utility bill as it was entered: its columns, and the cell that holds a site's bills."""

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from typing import Any, ClassVar, NamedTuple

from engine.inputs import numbers, units
from engine.inputs.dates import Date, date_readings
from engine.inputs.fields import Choice, Field, Name, Option, Unusable, as_text
from engine.inputs.numeric_fields import Amount, Number
from engine.inputs.problems import Cell, Place, Problem, Value
from engine.inputs.schema import Schema
from engine.inputs.units import Quantity, Unit, UnitSystem
from engine.inputs.words import counted
from engine.site import fuels
from engine.site.fuels import FUELS, Fuel

# The columns of a table of bills.

_MOST = 1e12
MONEY = Quantity((Unit("$", 1, "USD|CAD|dollars|US$|C$"),))
BUILDING_IDS = (
    "id|building|building no|building number|bldg|bldg id|property id|site id|facility id"
    "|portfolio manager id|portfolio manager property id|pm property id|file no|ref|reference"
    "|identifiant|no de bâtiment|no de dossier|bâtiment|immeuble"
)
BUILDING_NAMES = (
    "name|property name|property|site|site name|facility|facility name|nom|nom du bâtiment"
    "|nom de l'immeuble|nom de la propriété"
)


@dataclass(frozen=True, eq=False, kw_only=True)
class _UnitChoice(Choice):
    def _convert(self, raw: object, text: str, unit: Unit | None, decimal: str | None) -> Value:
        if reason := fuels.two_faced(text):
            raise Unusable(reason)
        return super()._convert(raw, text, unit, decimal)


@dataclass(frozen=True, eq=False, kw_only=True)
class _Billed(Amount):
    """A number as billed. With a unit in its cell or header it is text: `1200.0 kWh`."""

    def parse(self, raw: object, unit: Unit | None = None, decimal: str | None = None) -> Cell:
        if type(raw) is str and raw[-1:].isalnum() and not raw[-1].isdecimal():
            digits, written = numbers.split_unit(raw) or ("", "")
            raw, unit = (digits, found) if (found := unit_named(written)) else (raw, unit)
        elif type(raw) is str and raw.lower().endswith("m3"):
            raw, unit = raw[:-2], unit_named("m3")
        cell = super().parse(raw, None, decimal)
        return f"{cell!r} {unit.symbol}" if unit and isinstance(cell, float) else cell

    def unit(self, system: UnitSystem) -> Unit | None:
        return None

    def _limits(self, unit: Unit | None) -> str:
        return "what a bill can hold"


@dataclass(frozen=True, eq=False, kw_only=True)
class _Month(Field):
    """`Jan-16`, `2016-01` or any date, kept as the month's first day."""

    keeps_any_words: ClassVar[bool] = False

    def _convert(self, raw: object, text: str, unit: Unit | None, decimal: str | None) -> Value:
        completed = f"{text}-1" if re.match(r"\d{4}\D", text) else f"1 {text}"
        dates = set(date_readings(raw).values())
        dates = {date for date in dates if date.day == 1} or dates
        if not dates and (first := date_readings(completed).get("day first")):
            dates = {first}
        if len(dates) != 1:
            raise Unusable(f"“{text}” is not a month with its year. Write it like 2024-03.")
        return dates.pop().replace(day=1).isoformat()


def unit_named(text: str) -> Unit | None:
    return fuels.UNITS.find(text) if text else None


def use_spellings(fuel: Fuel) -> str:
    """The headers of a column that holds one fuel's use."""
    names = [fuel.code, fuel.label, *filter(None, fuel.spellings.split("|"))]
    forms = ["{}", "{} use", "{} usage", "{} consumption", "annual {}", "annual {} use", "total {}"]
    forms += ("consommation {}", "consommation de {}", "consommation d'{}")
    spelled = [form.format(name) for name in names for form in forms]
    spelled += [name.replace("electricity ", "electricity use ") for name in names]
    return "|".join(spelled)


def cost_spellings(fuel: Fuel) -> str:
    names = [fuel.code, fuel.label, *filter(None, fuel.spellings.split("|"))]
    return "|".join(f"{name} {word}" for name in names for word in ("cost", "costs", "charges"))


def _columns_of(fuel: Fuel) -> tuple[Field, Field]:
    """For tables that give each fuel a column of its own."""
    spellings = use_spellings(fuel)
    monthly = "|".join(f"{name} monthly" for name in spellings.split("|"))
    bare = {"electricity": "|kwh", "gas": "|therms|ccf"}.get(fuel.code, "")
    return (
        _Billed(
            f"{fuel.code}_use", fuel.label, spellings=f"{spellings}|{monthly}{bare}",
            in_template=False, low=-_MOST, high=_MOST, quantity=fuels.UNITS, unit_beside=True,
        ),
        Amount(
            f"{fuel.code}_cost", f"{fuel.label} cost", spellings=cost_spellings(fuel),
            in_template=False, low=-_MOST, high=_MOST, quantity=MONEY,
        ),
    )  # fmt: skip


FUEL_COLUMNS = {code: _columns_of(fuel) for code, fuel in FUELS.items()}
_FUEL_USES = tuple(use.name for use, _ in FUEL_COLUMNS.values())

BILL = Schema("bill", (
    Field("building_id", "Building ID", "As in the table of buildings.", BUILDING_IDS),
    Field("building_name", "Building name", "Stands in for the ID.", BUILDING_NAMES,
          in_template=False),
    Choice("fuel", "Fuel", "If blank, kWh are electricity, and therms, ccf and m³ are gas.",
           "fuel type|energy type|meter type|utility|utility type|commodity|energy source|service"
           "|type|énergie|source d'énergie|type d'énergie|combustible", options=fuels.OPTIONS),
    Date("start", "Start", "The first day, or the previous read date.",
         "start date|from|from date|date from|period start|bill start|billing start|begin"
         "|billing start date|billing start dates|bill start date|billing period start"
         "|service start|service from|previous read date|début|date de début|du"
         "|début de la période|date début"),
    Date("end", "End", "The read date, or the day of a delivery.",
         "end date|to|to date|date to|period end|bill end|billing end|billing end date"
         "|billing end dates|bill end date|billing period end|service end|service to|read date"
         "|meter read date|current read date|date|fin|date de fin|au"
         "|fin de la période|date fin|date de relève|date de lecture", needed=True),
    _Billed("amount", "Amount", "The use billed. A credit or a net export is negative.",
            "usage|use|consumption|quantity|qty|usage/quantity|energy|energy consumption"
            "|energy use|billed usage|consommation|quantité", needed=True,
            low=-_MOST, high=_MOST, quantity=fuels.UNITS, unit_beside=True, decimals=3),
    _UnitChoice("unit", "Unit", "As on the bill.", "units|usage units|usage unit|energy unit|uom"
                "|unit of measure|unité",
                options=tuple(Option(u.symbol, u.symbol, u.spellings) for u in fuels.UNITS.units)),
    Amount("cost", "Cost", "The bill's total.", "total cost|charges|total charges|bill amount"
           "|amount cost|amount due|bill total|energy cost|coût|coût total|montant|montant facturé",
           low=-_MOST, high=_MOST, quantity=MONEY),
    Name("meter", "Meter", "Tells apart several meters of one fuel.",
         "meter id|meter no|meter number|portfolio manager meter id|compteur|no de compteur"),
    Name("account", "Account", "Stands in for the meter.",
         "account no|account number|account id|meter name", in_template=False),
    Number("temperature_c", "Outdoor temperature", "The mean over the bill, for the weather split.",
           "temperature|temp|mean temperature|average temperature|avg temp|mean temp|outdoor"
           "|outdoor temp|oat", low=-60, high=50, quantity=units.TEMPERATURE, decimals=1,
           usual=(-5, 30)),
    Amount("demand_kw", "Demand", "The billed peak.", "peak demand|billed demand|peak",
           low=0, high=1e7, quantity=Quantity((Unit("kW"),)), decimals=1),
    Name("note", "Note", "“Correction” replaces a bill with the same dates; “leave out” drops one.",
         "notes|comment|comments|remark|remarks|status|kind|bill type|entry type"),
    Date("delivered", "Delivery date", "Stands in for the end.", "delivered on|delivery",
         in_template=False),
    _Month("month", "Month", "Stands in for the start and the end.",
           "billing month|bill month|period|mois", in_template=False),
    Number("days", "Days", "Stands in for the start.", "billing days|days billed|number of days"
           "|jours|nombre de jours",
           in_template=False, low=1, high=400, decimals=0),
    Number("row", "Row in the source", "Where an imported bill came from.", in_template=False,
           low=1, high=1e7, decimals=0),
    _Billed("used_on_site", "Used on site", "Portfolio Manager's figure for a solar meter.",
            "on-site renewable system energy used on-site", in_template=False,
            low=0, high=_MOST, quantity=fuels.UNITS, unit_beside=True),
    _UnitChoice("used_on_site_unit", "Unit of the use on site", "",
                "onsite renewable system energy used onsite units", in_template=False,
                options=tuple(Option(u.symbol, u.symbol, u.spellings) for u in fuels.ENERGY.units)),
    *(column for columns in FUEL_COLUMNS.values() for column in columns),
), stand_ins={"end": ("delivered", "month", "start"), "amount": _FUEL_USES},
   unique_names=False)  # fmt: skip


def amount_and_unit(cell: Cell) -> tuple[Cell, str]:
    """Take apart what an amount's field gave."""
    if isinstance(cell, str):
        number, _, unit = as_text(cell).partition(" ")
        return float(number), unit
    return cell, ""


# One bill as it was entered, and the cell that holds all the bills of a record.


class Bill(NamedTuple):
    """Each cell is as `BILL`'s field of that name gave it. Dates are ISO text."""

    fuel: Cell = None
    start: Cell = None
    end: Cell = None
    amount: Cell = None
    unit: Cell = None
    cost: Cell = None
    meter: Cell = None
    temperature_c: Cell = None
    demand_kw: Cell = None
    note: Cell = None
    row: Cell = None


def _problem(stored: dict[str, Any]) -> Problem | Place:
    return Problem(**stored) if "message" in stored else Place(**stored)


_encode = json.JSONEncoder(default=asdict, separators=(",", ":"), ensure_ascii=False).encode
_decode = json.JSONDecoder(object_hook=_problem).decode


def bills_cell(bills: Iterable[Bill]) -> Cell:
    """Text, so that it is saved, compared and undone like any other cell."""
    kept = list(bills)
    return _encode(kept) if kept else None


def bills_in(cell: Cell) -> list[Bill]:
    return [Bill(*cells) for cells in _decode(cell)] if isinstance(cell, str) else []


@dataclass(frozen=True, eq=False, kw_only=True)
class BillList(Field):
    """A record's bills. They come from a table of their own, never from a column."""

    in_template: bool = False

    def parse(self, raw: object, unit: Unit | None = None, decimal: str | None = None) -> Cell:
        return None

    def export(self, cell: Cell, system: UnitSystem) -> Value | None:
        return counted(len(bills_in(cell)), "bill") if cell else None

    def accepts(self, system: UnitSystem) -> str:
        return "A table of bills"


def _identity(bill: Bill) -> tuple[str, ...]:
    return tuple(as_text(cell) for cell in (bill.fuel, bill.meter, bill.start, bill.end))


def superseded(old: Sequence[Bill], new: Sequence[Bill]) -> list[Bill]:
    """The old bills for which new ones give other figures: the same fuel, meter and dates."""
    again = {_identity(bill) for bill in new}
    same = {(_identity(bill), bill.amount, bill.unit, bill.cost) for bill in new}
    return [
        bill
        for bill in old
        if _identity(bill) in again
        and (_identity(bill), bill.amount, bill.unit, bill.cost) not in same
    ]


def merged(old: Sequence[Bill], new: Sequence[Bill], *, replace: bool = True) -> list[Bill]:
    """Both lists, with a bill that both hold only once. `replace` drops the superseded ones."""
    again = {_identity(bill) for bill in new}
    rivals = () if replace else superseded(old, new)
    return [*(bill for bill in old if _identity(bill) not in again or bill in rivals), *new]
