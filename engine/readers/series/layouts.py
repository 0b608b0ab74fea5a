"""From one table of readings to tracks: what each column measures, for whom and in what unit."""

import re
from collections import Counter
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from engine.inputs.fields import as_text
from engine.inputs.problems import InputError
from engine.inputs.words import key, phrase_of
from engine.readers.grid import check_size
from engine.readers.series import titles
from engine.readers.series.cells import names_a_time
from engine.readers.series.labels import (
    find_labels,
    groups_of,
    is_label,
    is_no_reading,
    is_quality,
    names_rows,
)
from engine.readers.series.numbers import parted_from_units, read_numbers
from engine.readers.series.slots import Slots, find_slots, slot_times
from engine.readers.series.table import Column, Table
from engine.readers.series.times import Timing, spoken
from engine.site.series.channel import DAY, Floats, Ticks, Track
from engine.site.series.clocks import usual_step
from engine.site.series.intervals import impossible_use
from engine.site.series.registers import is_named_register, is_register
from engine.site.series.roles import TARIFF_PERIOD
from engine.site.series.units import (
    NO_USE,
    Kind,
    bare_name,
    is_known_unit,
    is_metered,
    meter_unit,
    unit_in,
)

_ROWS_JUDGED = 2_000
_MOST_PERIODS = 8
"""Of a tariff, such as `Period 1`."""
_NAMES_A_UNIT = re.compile(r"\b(units?|uom|unites?|unitofmeasure\w*|engineeringunits)\b")
_EDI_UNITS = {"KH": "kWh", "K1": "kW", "K2": "kvar", "K3": "kvarh", "K4": "kVA", "TD": "therms"}
"""The codes in which utilities send usage to suppliers (ANSI X12, element 355)."""
_ANY_VALUE = re.compile(
    r"|val(ue|eur)?s?|(present|data|read|object|point|tag|sample)val(ue)?|reading|amount|quantity|state|data"
)
_A_USE = re.compile(
    r"\b(usage|consumption|consumed|consommation|energy|used?|import(ed)?|export(ed)?|total|net"
    r"|delivered|received|generat(ion|ed)|produc(tion|ed)|[io]\w+flow|(on|off|mid) peak)\b"
)
_A_DEMAND = re.compile(r"\b(demand|power|load)\b")
_A_TOTAL = re.compile(r"\b(daily|day|monthly|month|billing|period)\b.*\b(total|usage|use|kwh)\b")
_MULTIPLIER = re.compile(r"\b(multiplier|multiplicateur|meter constant)\b")
_UNSOUND = re.compile(
    r"(?i)\b(fault|down|stale|bad|invalid|unreliable|fail(ed|ure)?|missing|null|no data|offline)\b"
)
"""What a column of qualities says of a row that holds no true reading."""


@dataclass(frozen=True, eq=False)
class _Quantity:
    name: str
    unit: str
    values: Floats
    """A row for each of the table's, and for a day's intervals a column for each."""
    column: Column
    slots: Slots | None = None

    @property
    def is_nameless(self) -> bool:
        return bool(_ANY_VALUE.fullmatch(key(bare_name(self.name))))

    def may_be_in(self, unit: str) -> bool:
        """Whether a unit stated for the whole table is this column's: `Net` and not `Cost`."""
        name = phrase_of(self.name)
        as_demand = _A_DEMAND.search(name) and meter_unit(unit).kind is not Kind.POWER
        named = _A_USE.search(name) or _A_DEMAND.search(name)
        return self.is_nameless or bool(named and not as_demand and not NO_USE.search(name))

    def could_be_in(self, unit: str) -> bool:
        return not (is_metered(unit) and NO_USE.search(phrase_of(self.name)))


def read_tracks(table: Table, timing: Timing, title: str = "") -> list[Track]:
    """A column for each track, or rows told apart by a label, or both. `title` names the readings
    of a table that is one of several in its file."""
    table = _with_units_apart(table, timing)
    unit_columns = [c for c in table.columns if c.index not in timing.columns and _holds_units(c)]
    quantities, others = _quantities(table, timing, unit_columns)
    nameless = any(quantity.is_nameless for quantity in quantities)
    labels = [] if title else _labels(quantities, others, timing, nameless)
    _check_not_times(table, labels)
    quantities = [quantity for quantity in quantities if quantity.column not in labels]
    if labels and not unit_columns:  # each point's own, though none is a unit that is converted
        unit_columns = [c for c in others if _NAMES_A_UNIT.search(spoken(c)) and c not in labels]
    named_by = labels or (list(filter(names_rows, others))[:1] if nameless else [])
    qualities = [column for column in others if is_quality(column) and len(quantities) == 1]
    table.remarks.unused += [
        c.title
        for c in others
        if c not in (*named_by, *unit_columns) and (c.header or (c.filled.any() and not title))
    ]
    types = [text for c in others if titles.names_a_kind(c.header) and (text := _constant(c))]
    everywhere = titles.unit_stated(types) or titles.unit_above(table.above)
    # Under `Electricity use (kWh)`, columns that are named for buildings or meters all hold it.
    unnamed = not any(q.unit or q.may_be_in(everywhere) for q in quantities)
    of_use = is_metered(everywhere) and titles.tells_of_use(table.above, everywhere)
    all_alike = len(quantities) == 1 or (unnamed and of_use)
    units = {q: _units_of(q, quantities, unit_columns) for q in quantities}
    groups = groups_of(named_by, len(table.rows))
    check_size(table.name, 1, len(groups) * len(quantities) // 10)
    tracks = []
    for texts, labelled_rows in groups.items():
        label = " ".join(filter(None, texts)) or title
        its_timing = timing.part(labelled_rows) if len(groups) > 1 else timing
        for quantity in quantities:
            alone = len(quantities) == 1
            name = _name(label, quantity, alone=alone, labelled=bool(labels or title))
            takes_it = quantity.may_be_in(everywhere) or (
                all_alike and quantity.could_be_in(everywhere)
            )
            for stated, rows in _by_unit(units[quantity], labelled_rows, quantity).items():
                unit = stated or quantity.unit or unit_in(name) or (everywhere if takes_it else "")
                unit = meter_unit(unit).symbol
                metered = meter_unit(unit).kind is not Kind.TEMPERATURE and takes_it
                fuel = titles.fuel_stated(table.above, types, unit) if metered else ""
                values = _sound(table, quantity, rows, qualities, (name, unit, fuel))
                part = its_timing if rows is labelled_rows else timing.part(rows)
                if not np.isnan(values).all():
                    tracks.append(replace(_track(part, name, unit, quantity, values), fuel=fuel))
    return _distinct([*_total_of_periods(tracks), *tracks])


def _total_of_periods(tracks: list[Track]) -> list[Track]:
    """One meter's use, where the file only gives it split by the periods of a tariff."""
    meters = [track for track in tracks if meter_unit(track.unit).kind is Kind.ENERGY]
    parts = [track for track in meters if TARIFF_PERIOD.search(phrase_of(track.name))]
    rests = {TARIFF_PERIOD.sub("", phrase_of(track.name)) for track in parts}
    if len(parts) < 2 or len(parts) < len(meters) or len(rests) > 1:
        return []
    first = parts[0]
    if any(t.unit != first.unit or not np.array_equal(t.stamps, first.stamps) for t in parts):
        return []
    values = np.array([track.values for track in parts])
    blank = np.isnan(values)
    # Some files leave the other periods blank. In those that write zeros, a blank is missing.
    missing = blank.all(axis=0) if blank.any(axis=0).mean() > 0.5 else blank.any(axis=0)
    total = np.where(missing, np.nan, np.nansum(values, axis=0))
    return [replace(first, name=f"Total ({first.unit})", values=total)]


def _with_units_apart(table: Table, timing: Timing) -> Table:
    """A long table's one column of values may give each point its own unit."""
    for at, column in enumerate(table.columns):
        of_any_point = column.header and _ANY_VALUE.fullmatch(column.key)
        is_text = column.cells.dtype == object and column.index not in timing.columns
        if of_any_point and is_text and (parted := parted_from_units(column, table.decimal)):
            units = Column(table.columns[-1].index + 1, "Unit", parted[1])
            columns = [*table.columns[:at], parted[0], *table.columns[at + 1 :], units]
            return replace(table, columns=columns)
    return table


def _unit_in_cell(text: str) -> str:
    return _EDI_UNITS.get(key(text).upper(), text)


def _holds_units(column: Column) -> bool:
    """Under a header that says so, or else in every cell."""
    if column.cells.dtype == float:
        return False
    texts = {as_text(cell) for cell in column.sample()}
    if _NAMES_A_UNIT.search(spoken(column)):
        return any(is_known_unit(_unit_in_cell(text)) for text in texts)
    return bool(texts) and all(len(text) > 1 and is_known_unit(text) for text in texts)


def _constant(column: Column) -> str:
    texts = {key(text): text for text in map(as_text, column.sample())}
    return texts.popitem()[1] if len(texts) == 1 else ""


def _quantities(
    table: Table, timing: Timing, unit_columns: list[Column]
) -> tuple[list[_Quantity], list[Column]]:
    """What the table measures, and its other columns."""

    def numbers(column: Column) -> tuple[Floats, str] | None:
        found = read_numbers(
            replace(column, unit=column.unit or unit_in(column.header)), table.decimal
        )
        if found.is_text:
            return None
        table.remarks.bad_cells(table, column, found.bad, "is not a reading")
        return found.values, found.unit or column.unit or unit_in(column.header)

    daily = not (timing.stamps % DAY).any()
    groups = find_slots(table, timing.columns) if daily else []
    quantities, others = [], []
    for group in groups:
        blank = (np.full(len(table.rows), np.nan), "")
        values = np.column_stack([(numbers(column) or blank)[0] for column in group.columns])
        if not np.isnan(values).all():
            unit = group.columns[0].unit or unit_in(group.name)
            quantities.append(_Quantity(group.name, unit, values, group.columns[0], group))
    taken = timing.columns | {column.index for group in groups for column in group.columns}
    for column in (c for c in table.columns if c.index not in taken):
        no_reading = groups or column in unit_columns or is_no_reading(column)
        found = None if no_reading else numbers(column)
        if found and not (np.isnan(found[0]).all() or _totals_its_day(column, found[0], timing)):
            quantities.append(_Quantity(column.title, found[1], found[0], column))
        else:
            others.append(column)
    return _multiplied(table, quantities), others


def _totals_its_day(column: Column, values: Floats, timing: Timing) -> bool:
    """A day's or a month's total, written again beside each of its intervals."""
    if not _A_TOTAL.search(spoken(column)) or usual_step(timing.stamps[:_ROWS_JUDGED]) >= DAY:
        return False
    same_day = np.diff(timing.stamps // DAY) == 0
    return bool(same_day.any() and np.mean(np.diff(values)[same_day] == 0) > 0.9)


def _multiplied(table: Table, quantities: list[_Quantity]) -> list[_Quantity]:
    """A dial's readings times the meter's multiplier, from a column or the preamble."""
    column = next((one for one in quantities if _MULTIPLIER.search(spoken(one.column))), None)
    above = re.fullmatch(r"[xX]?\s*(\d+(\.\d+)?)", titles.stated(table.above, _MULTIPLIER.pattern))
    if not (column or above):
        return quantities
    stated = float(above[1]) if above else 1
    factor = column.values if column else stated
    found = []
    for one in (one for one in quantities if one is not column):
        known = one.values[~np.isnan(one.values)]
        rising = is_register(one.name, known) or is_register(one.name, known[::-1])
        on_a_dial = is_named_register(one.name) and rising and not one.slots
        if on_a_dial and np.any(factor != 1):
            table.remarks.notes.append(
                f"{table.name}: “{one.name}” was taken times its multiplier."
            )
        found.append(replace(one, values=one.values * factor) if on_a_dial else one)
    return found


def _labels(
    quantities: list[_Quantity], others: list[Column], timing: Timing, nameless: bool
) -> list[Column]:
    worded = [c for c in others if len(quantities) > 1 or not _holds_units(c)]
    whole = [
        one.column
        for one in quantities
        if len(quantities) > 1 and not (one.unit or one.slots or one.may_be_in(""))
        if not (one.values[:_ROWS_JUDGED] % 1).any()
    ]
    return find_labels(worded, timing.stamps, nameless, whole)


def _check_not_times(table: Table, labels: list[Column]) -> None:
    """Times of day that were not understood also tell the rows of a day apart."""
    for column in labels:
        texts = {as_text(cell) for cell in column.sample()}
        timed = names_a_time(column.header) and not is_label(column.header)
        if timed and len(texts) > _MOST_PERIODS and all(re.search(r"\d", text) for text in texts):
            at = int(column.filled.argmax())
            raise InputError(
                f"{table.place(at, column)}: “{as_text(column.cells[at])}” is not a time of day. "
                "Write the column like 13:00."
            )


def _units_of(
    quantity: _Quantity, quantities: list[_Quantity], unit_columns: list[Column]
) -> "pd.Categorical | None":
    """Each row's unit, from the column that serves this quantity: the one beside it where there
    are several, else the table's one."""
    if not unit_columns or (quantity.unit and not quantity.is_nameless):
        return None
    lead = 1 if unit_columns[0].index > quantities[0].column.index else -1
    beside = [c for c in unit_columns if c.index == quantity.column.index + lead]
    if len(unit_columns) > 1 and beside:
        column = beside[0]
    else:
        column, usual = unit_columns[0], as_text(next(iter(unit_columns[0].sample()), ""))
        takers = [one for one in quantities if one.may_be_in(usual) and not one.unit]
        takes = quantity in takers or quantity.is_nameless or len(quantities) == 1
        if not (takes or (beside and not takers)):
            return None
    codes, cells = pd.factorize(column.cells)
    texts = (_unit_in_cell(as_text(cell)) for cell in cells)
    symbols = [meter_unit(text).symbol if key(text) or text in ("$", "%") else "" for text in texts]
    kinds, distinct = pd.factorize(np.array([*symbols, ""], object))
    return pd.Categorical.from_codes(kinds[codes], pd.Index(distinct))


def _by_unit(
    units: "pd.Categorical | None", rows: Ticks | slice, quantity: _Quantity
) -> dict[str, Ticks | slice]:
    """Those rows, parted by the units of their readings. A blank among one unit is that unit."""
    if units is None:
        return {"": rows}
    codes = np.asarray(units.codes)[rows]
    read = ~np.isnan(quantity.values[rows].reshape(len(codes), -1)).all(axis=1)
    used = {str(units.categories[code]): code for code in pd.unique(codes[read])}
    if len(used.keys() - {""}) < 2:
        return {max(used, default=""): rows}
    return {unit: np.arange(len(units))[rows][codes == code] for unit, code in used.items()}


def _sound(
    table: Table,
    quantity: _Quantity,
    rows: Ticks | slice,
    qualities: list[Column],
    meter: tuple[str, str, str],
) -> Floats:
    """The readings, without those that the file disowns or that no such meter can give. `meter`
    is its name, unit and fuel."""
    values = quantity.values[rows]
    columns = quantity.slots.columns if quantity.slots else [quantity.column]
    wrong = {"is negative, which use cannot be": impossible_use(values.ravel(), *meter)}
    for column in qualities if not quantity.slots else ():
        codes, cells = pd.factorize(column.cells[rows])
        marked = np.array([*(bool(_UNSOUND.search(as_text(cell))) for cell in cells), False])
        wrong[f"is marked as unsound under “{column.header}”"] = marked[codes] & ~np.isnan(values)
    for why, flags in wrong.items():
        if flags.any():
            for column, its in zip(columns, flags.reshape(len(values), -1).T, strict=True):
                bad = np.zeros(len(table.rows), bool)
                bad[rows] = its
                table.remarks.bad_cells(table, column, bad, why)
            values = np.where(flags.reshape(values.shape), np.nan, values)
    return values


def _name(label: str, quantity: _Quantity, *, alone: bool, labelled: bool) -> str:
    own = "" if re.fullmatch(r"Column [A-Z]+", quantity.name) and label else quantity.name
    if label and (_ANY_VALUE.fullmatch(key(bare_name(own))) or (alone and labelled)):
        return label
    return f"{label if labelled else ''} {own}".strip() or quantity.unit or "Value"


def _track(timing: Timing, name: str, unit: str, quantity: _Quantity, values: Floats) -> Track:
    if not (slots := quantity.slots):
        return timing.track(name, unit, values)
    count = values.shape[1]
    last = count - np.isnan(values)[:, ::-1].argmin(axis=1)
    last = np.where(np.isnan(values).all(axis=1), 0, last)
    if slots.clocks is None:
        clocks = slot_times(np.arange(count, dtype=float), last[:, None], slots.step)
    else:
        clocks = np.broadcast_to(slots.clocks, values.shape)
    order = np.argsort(timing.stamps, kind="stable")
    stamps, values = (timing.stamps[:, None] + clocks.astype(np.int64))[order], values[order]
    inside = clocks[order] < DAY
    spread = replace(timing, stamps=stamps[inside], ending=False, lengths=None)
    return replace(spread, numbered=slots.clocks is None).track(name, unit, values[inside])


def _distinct(tracks: list[Track]) -> list[Track]:
    """Namesakes are told apart by their units, or else counted."""
    names = Counter(track.name.casefold() for track in tracks)
    pairs = Counter((track.name.casefold(), track.unit) for track in tracks)
    seen: Counter[str] = Counter()
    renamed = []
    for track in tracks:
        seen[name := track.name.casefold()] += 1
        by_unit = pairs[name, track.unit] == 1 and track.unit
        suffix = f" ({track.unit if by_unit else seen[name]})" if names[name] > 1 else ""
        renamed.append(replace(track, name=track.name + suffix))
    return renamed
