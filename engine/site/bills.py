"""A utility bill as it was entered: its columns, and the cell that holds a site's bills."""

import json
import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from datetime import date
from typing import Any, ClassVar, NamedTuple

from engine.inputs import numbers, units
from engine.inputs.dates import Date, date_readings, day_of
from engine.inputs.fields import Choice, Field, Name, Option, Unusable, as_text
from engine.inputs.numeric_fields import Amount, Number
from engine.inputs.problems import Cell, Place, Problem, Value
from engine.inputs.schema import Schema
from engine.inputs.units import Quantity, Unit, UnitSystem
from engine.inputs.words import counted
from engine.site import fuels
from engine.site.fuels import FUELS, Fuel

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


ESTIMATED, REGISTER = "estimated", "register"
_FLAG = f" ({ESTIMATED})"
_flagged = re.compile(
    r"(?i)(.*?[\d\s])[\s(\[]*(?:(e|est\.?|estim[aé]\w*)|a|act\.?|actual)[)\]]?"
).fullmatch
_is_estimate = re.compile(r"(?i)\best(\b|im[aeé])").search
_is_actual = re.compile(r"(?i)\b(actual|r[eé]el|customer|smart|regular|verified)").search
_MJ_M3_IN = (1, 3.6, 1000, 37.2589, 0.0372589)
"""What makes MJ/m³ of MJ/m³, kWh/m³, GJ/m³, therms a ccf and Btu/ft³."""
_PIPED_GAS_MJ_M3 = (28, 50)


@dataclass(frozen=True, eq=False, kw_only=True)
class _FuelChoice(Choice):
    def _convert(self, raw: object, text: str, unit: Unit | None, decimal: str | None) -> Value:
        named = fuels.fuels_named(text)
        if len(named) == 1 and named[0] in FUELS:
            return named[0]
        if named:
            raise Unusable(f"“{text}” does not name one fuel.")
        return super()._convert(raw, text, unit, decimal)


@dataclass(frozen=True, eq=False, kw_only=True)
class _Reading(Choice):
    def _convert(self, raw: object, text: str, unit: Unit | None, decimal: str | None) -> Value:
        if _is_estimate(text) or _is_actual(text):
            return ESTIMATED if _is_estimate(text) else "actual"
        return super()._convert(raw, text, unit, decimal)


@dataclass(frozen=True, eq=False, kw_only=True)
class _HeatContent(Field):
    """Kept in MJ/m³. The units in use lie so far apart that the figure itself tells which."""

    keeps_any_words: ClassVar[bool] = False

    def _convert(self, raw: object, text: str, unit: Unit | None, decimal: str | None) -> Value:
        digits, _ = numbers.split_unit(text) or ("", "")
        figures = numbers.readings(digits).values() if digits else ()
        for mj_m3 in (figure * size for size in _MJ_M3_IN for figure in figures):
            if _PIPED_GAS_MJ_M3[0] <= mj_m3 <= _PIPED_GAS_MJ_M3[1]:
                return round(mj_m3, 4)
        raise Unusable(f"“{text}” is no heat content of gas. Write it like 38.4 MJ/m³.")

    def accepts(self, system: UnitSystem) -> str:
        return "MJ/m³, kWh/m³, GJ/m³, Btu/ft³ or therms a ccf"


@dataclass(frozen=True, eq=False, kw_only=True)
class _UnitChoice(Choice):
    def _convert(self, raw: object, text: str, unit: Unit | None, decimal: str | None) -> Value:
        if reason := fuels.why_ambiguous(text):
            raise Unusable(reason)
        return super()._convert(raw, text, unit, decimal)


@dataclass(frozen=True, eq=False, kw_only=True)
class _Billed(Amount):
    """A number as billed. With a unit or a flag of its own it is text: `1200.0 kWh (estimated)`.
    The unit of its header is for the reader to apply."""

    def parse(self, raw: object, unit: Unit | None = None, decimal: str | None = None) -> Cell:
        plain = type(raw) is str and decimal in (None, ".") and numbers.PLAIN(raw)
        if plain and self.low <= (number := float(plain[0])) <= self.high:  # nearly every cell
            return number
        if type(raw) is not str or (raw[-1:].isdecimal() and not raw.endswith(("m3", "M3", "ft3"))):
            return super().parse(raw, None, decimal)
        if flagged := _flagged(raw.strip()):
            cell = self.parse(flagged[1].strip(), unit, decimal)
            return f"{cell}{_FLAG}" if flagged[2] and isinstance(cell, float | str) else cell
        digits, written = numbers.split_unit(raw) or ("", "")
        own = unit_named(written)
        cell = super().parse(digits if own else raw, None, decimal)
        return f"{cell!r} {own.symbol}" if own and own is not unit and type(cell) is float else cell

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
        dates = {one for one in dates if one.day == 1} or dates
        if not dates and ":" not in text and (first := date_readings(completed).get("day first")):
            dates = {first}
        if len(dates) != 1:
            raise Unusable(f"“{text}” is not a month with its year. Write it like 2024-03.")
        return dates.pop().replace(day=1).isoformat()


def unit_named(text: str) -> Unit | None:
    return fuels.UNITS.find(text) if text else None


def use_spellings(fuel: Fuel) -> str:
    """The headers of a column that holds one fuel's use."""
    names = fuel.names
    forms = ["{}", "{} use", "{} usage", "{} consumption", "annual {}", "annual {} use", "total {}"]
    forms += ("consommation {}", "consommation de {}", "consommation d'{}")
    spelled = [form.format(name) for name in names for form in forms]
    spelled += [name.replace("electricity ", "electricity use ") for name in names]
    return "|".join(spelled)


def cost_spellings(fuel: Fuel) -> str:
    words = ("cost", "costs", "charges")
    return "|".join(f"{name} {word}" for name in fuel.names for word in words)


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
    _FuelChoice("fuel", "Fuel", "If blank, kWh are electricity, and therms, ccf and m³ are gas.",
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
    _Reading("reading", "Reading", "An estimated bill is joined to the next. Of meter readings, "
             "the use is the difference.", "read type|reading type|estimated|estimation",
             in_template=False, options=(
                 Option("actual", "Actual", "a|r|n|no|false|non|0"),
                 Option(ESTIMATED, "Estimated", "e|y|yes|true|oui|x|1"),
                 Option(REGISTER, "Meter reading"))),
    _HeatContent("heat_content", "Heat content", "Of gas billed by volume, if the bill states it.",
                 "heating value|calorific value|therm factor|btu factor", in_template=False),
    Amount("demand_cost", "Demand charges", "The part of the cost that is for demand.",
           "demand cost|demand charge", in_template=False, low=0, high=_MOST, quantity=MONEY),
    Name("note", "Note", "“Correction”, “leave out”, “keep”, “first bill” and “final bill” are "
         "acted on.",
         "notes|comment|comments|remark|remarks|status|kind|bill type|entry type"),
    Date("delivered", "Delivery date", "Stands in for the end.", "delivered on|delivery",
         in_template=False),
    _Month("month", "Month", "Stands in for the start and the end.",
           "billing month|bill month|period|mois", in_template=False),
    Number("days", "Days", "Stands in for the start.", "billing days|days billed|number of days"
           "|jours|nombre de jours",
           in_template=False, low=1, high=400, decimals=0),
    Number("multiplier", "Multiplier", "What turns the meter's dial into use.",
           "meter multiplier|meter constant|multiplicateur", in_template=False, low=1e-4, high=1e6),
    _Billed("previous_reading", "Previous reading", "The amount is then the current reading.",
            in_template=False, low=0, high=_MOST, quantity=fuels.UNITS, unit_beside=True),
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
    reading: Cell = None
    heat_content: Cell = None
    demand_cost: Cell = None


def fuel_of(bill: Bill) -> Cell:
    return bill.fuel or fuels.FUEL_OF_UNIT.get(as_text(bill.unit))


def kwh_in_unit(bill: Bill, fuel: str, country: str = "") -> float | None:
    """By the bill's own heat content, if it states one. None if the unit is not of that fuel."""
    if type(bill.heat_content) is float and fuel == "gas" and bill.unit in fuels.GAS_VOLUMES_M3:
        return fuels.GAS_VOLUMES_M3[bill.unit] * bill.heat_content * fuels.KWH_PER_GJ / 1000
    return fuels.kwh_per_unit(fuel, bill.unit, country) if type(bill.unit) is str else None


def with_plain_amount(bill: Bill, unit_of_header: str = "") -> Bill:
    """The unit and the flag that came with an amount go to their own cells."""
    amount, symbol, reading = bill.amount, unit_of_header, bill.reading
    if type(amount) is str:
        reading = ESTIMATED if amount.endswith(_FLAG) else reading
        number, _, written = amount.removesuffix(_FLAG).partition(" ")
        amount, symbol = float(number), written or symbol
    elif not symbol:
        return bill
    unit: Cell = symbol or bill.unit
    if isinstance(bill.unit, str) and bill.unit != unit:
        clash = f"the unit is {bill.unit} here and {unit} at the amount or its header."
        unit = Problem(bill.unit, clash)
    return bill._replace(amount=amount, unit=unit, reading=reading)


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


# Adding the bills of another file to those that a site has.

_SAME_DAYS, _SAME_SHARE = 2, 0.01
"""Two downloads of one bill differ by this much in its dates and, through units, in its energy."""
_FEWEST_OF_A_METER = 3
"""Fewer bills than this are taken for corrections, and not for a meter's history."""
_MeterKey = tuple[str, str]


def _meter_of(bill: Bill) -> _MeterKey:
    return as_text(fuel_of(bill)), as_text(bill.meter)


def _identity(bill: Bill) -> tuple[str, ...]:
    return *_meter_of(bill), as_text(bill.start), as_text(bill.end)


def _by_meter(bills: Sequence[Bill]) -> dict[_MeterKey, list[Bill]]:
    meters: dict[_MeterKey, list[Bill]] = {}
    for bill in bills:
        meters.setdefault(_meter_of(bill), []).append(bill)
    return meters


def _kwh(bill: Bill) -> float | None:
    size = kwh_in_unit(bill, fuel) if isinstance(fuel := fuel_of(bill), str) else None
    return bill.amount * size if size and isinstance(bill.amount, float) else None


def _by_last_day(bills: Sequence[Bill]) -> dict[int, float]:
    used = ((bill.end, _kwh(bill)) for bill in bills)
    return {day_of(date.fromisoformat(end)): kwh for end, kwh in used if kwh and type(end) is str}


def _are_copies(old: Sequence[Bill], new: Sequence[Bill]) -> bool:
    """Whether they share some bills, and nearly all of those give the same energy."""
    known = _by_last_day(old)
    agreeing = [
        math.isclose(known[near], kwh, rel_tol=_SAME_SHARE)
        for day, kwh in _by_last_day(new).items()
        for near in range(day - _SAME_DAYS, day + _SAME_DAYS + 1)
        if near in known
    ]
    return sum(agreeing) >= max(2, 0.8 * len(agreeing))


def under_known_names(old: Sequence[Bill], new: Sequence[Bill]) -> list[Bill]:
    """The new bills, with a meter that the old ones hold under another name given that name."""
    known, arriving, names = _by_meter(old), _by_meter(new), {}
    for (fuel, name), bills in arriving.items():
        others = [key for key in known if key[0] == fuel and key not in arriving]
        copied = [key for key in others if _are_copies(known[key], bills)]
        corrects = not name and len(bills) < _FEWEST_OF_A_METER and len(others) == 1
        if (fuel, name) not in known and (copied or corrects):
            same = (copied or others)[0]
            names[fuel, name] = known.pop(same)[0].meter
    return [bill._replace(meter=names.get(_meter_of(bill), bill.meter)) for bill in new]


def superseded(old: Sequence[Bill], new: Sequence[Bill]) -> list[Bill]:
    """The old bills for which new ones give other figures: the same fuel, meter and dates."""
    again: dict[tuple[str, ...], list[Bill]] = {}
    for bill in new:
        again.setdefault(_identity(bill), []).append(bill)
    return [
        bill
        for bill in old
        if (rivals := again.get(_identity(bill))) and not any(_agree(bill, one) for one in rivals)
    ]


def _same_use(one: Bill, other: Bill) -> bool:
    if one.unit == other.unit:
        return one.amount == other.amount
    return math.isclose(_kwh(one) or 0, _kwh(other) or math.inf, rel_tol=_SAME_SHARE)


def _agree(one: Bill, other: Bill) -> bool:
    return _same_use(one, other) and (one.cost == other.cost or None in (one.cost, other.cost))


def may_be_another_meter(old: Sequence[Bill], new: Sequence[Bill]) -> bool:
    """Whether unnamed bills contradict more of those already there than corrections would."""
    again = {_identity(bill): bill for bill in new if not bill.meter}
    differing = [not _same_use(one, again[at]) for one in old if (at := _identity(one)) in again]
    return sum(differing) >= max(_FEWEST_OF_A_METER, 0.8 * len(differing))


def merged(old: Sequence[Bill], new: Sequence[Bill], *, replace: bool = True) -> list[Bill]:
    """Both lists, with a bill that both hold only once. `replace` drops the superseded ones."""
    new = under_known_names(old, new)
    again, rivals = {_identity(bill) for bill in new}, set(superseded(old, new))
    costs = {_identity(bill): bill.cost for bill in old if bill not in rivals}
    kept = (b for b in old if _identity(b) not in again or (b in rivals and not replace))
    priced = (b._replace(cost=costs.get(_identity(b))) if b.cost is None else b for b in new)
    return [*kept, *priced]
