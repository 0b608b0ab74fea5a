"""A house's yearly energy on a page. Every figure in it comes from the stored record."""

from collections.abc import Callable
from typing import NamedTuple

from engine.airtightness.energy.balance import PARTS
from engine.airtightness.energy.fields import HOT2000_RESULTS, PRICES, saved_results
from engine.airtightness.wording import HEAT, MASS, PART_NAMES, POWER, rounded_in
from engine.inputs.records import Record
from engine.inputs.units import Unit, UnitSystem
from engine.results.blocks import (
    Axis,
    Bars,
    Block,
    Chart,
    Column,
    Figure,
    Headline,
    Labels,
    Message,
    Role,
    Table,
    from_rows,
    series,
)
from engine.results.wording import rough_money, roughly, rounded, span
from engine.site.fuels import FUELS, KWH_PER_GJ
from engine.site.heating_price import HEATING_FUELS

NOT_A_RATING = "It is neither an EnerGuide rating nor a CSA F280 calculation."
_NARROW = 0.15


class Range(NamedTuple):
    middle: float
    low: float
    high: float

    @property
    def digits(self) -> int:
        """Two significant digits would blur a range that bills have narrowed."""
        return 3 if self.high - self.low < _NARROW * self.middle else 2

    def ends(self, show: Callable[[float], str]) -> str:
        return span(self[1:], show) if show(self.low) != show(self.high) else ""

    def text(self, show: Callable[[float], str], unit: str = "") -> str:
        """`12 GJ (9 to 15)`."""
        middle, ends = f"{show(self.middle)} {unit}".strip(), self.ends(show)
        return f"{middle} ({ends})" if ends else middle

    def times(self, factor: float) -> "Range":
        return Range(self.middle * factor, *sorted((self.low * factor, self.high * factor)))


def stored(record: Record, stem: str, unit: str = "gj") -> Range | None:
    middle, low, high = (record.number(f"{stem}{end}_{unit}") for end in ("", "_low", "_high"))
    return None if middle is None or low is None or high is None else Range(middle, low, high)


def priced(gj: Range | None, cost: float | None) -> Range | None:
    """A saving's worth, with the range of its energy."""
    return gj.times(cost / gj.middle) if gj and gj.middle and cost is not None else None


def heating_fuel(record: Record) -> str:
    """Its code in the table of fuels, or nothing."""
    return HEATING_FUELS.get(record.text("heating_fuel"), "")


def hot2000(record: Record) -> dict[str, float]:
    return saved_results(record.text(HOT2000_RESULTS.name))


def yearly_cost(record: Record) -> tuple[str, Range] | None:
    """Of all the energy or, without the price of electricity, of the heating fuel; and which. The
    range is nearly all in the heating, unless that fuel was billed."""
    energy, fuel = stored(record, "energy"), heating_fuel(record)
    burnt, electric = record.number("fuel_cost"), record.number("electricity_cost")
    if energy is None or (electric if fuel == "electricity" else burnt) is None:
        return None
    uncertain = "electricity" if fuel == "electricity" or record.number("fuel_billed") else "fuel"
    per_gj = (record.number(f"{uncertain}_cost") or 0) / (record.number(f"{uncertain}_gj") or 1)
    total = (burnt or 0) + (electric or 0)
    what = "Energy" if electric is not None else FUELS[fuel].label
    return what, Range(*(total + (end - energy.middle) * per_gj for end in energy))


def loss_shares(record: Record) -> dict[str, float]:
    """The largest first. They are HOT2000's own where its file gave them."""
    saved = hot2000(record)
    read = saved.get if "loss_walls_gj" in saved else record.number
    losses = {part: read(f"loss_{part}_gj") or 0 for part in PARTS}
    total = sum(losses.values())
    ranked = sorted(losses.items(), key=lambda item: -item[1])
    return {part: gj / total for part, gj in ranked} if total else {}


def energy_blocks(record: Record, system: UnitSystem) -> list[Block]:
    """Empty for a house without an estimate of its energy."""
    if stored(record, "energy") is None:
        return []
    blocks: list[Block] = [Headline(figures(record, system), f"{basis(record)} {NOT_A_RATING}")]
    blocks += [losses_chart(record), _losses_table(record, system)]
    if heating_fuel(record):
        blocks.append(fuels_table(record, system))
    if hot2000(record):
        blocks.append(_beside_hot2000(record, system))
    if record.text("has_solar") == "yes":
        blocks.append(Message("What the solar panels generate is not taken off these figures."))
    return blocks


def basis(record: Record) -> str:
    if hot2000(record):
        return "HOT2000 calculated the leading figures from the advisor's model of the house."
    if record.number("fuel_billed") or record.number("electricity_billed"):
        return "The estimate is fitted to this household's bills."
    return (
        "This estimates what HOT2000 would calculate for a standard household in an average year, "
        "so the bills may differ."
    )


def figures(record: Record, system: UnitSystem) -> tuple[Figure, ...]:
    heat, power, saved = HEAT.shown_in(system), POWER.shown_in(system), hot2000(record)

    def card(
        label: str, name: str, ours: Range | None, show: Callable[[float], str], unit: str
    ) -> Figure | None:
        theirs = record.number(name) if name == "h2k_cost" else saved.get(name)
        if theirs is not None:
            return Figure(label, show(theirs), unit, "measured", "From the HOT2000 file")
        if ours is None or (saved and name == "h2k_cost"):
            return None
        if ours.low < ours.high:
            ends = span((ours.low, ours.high), show)
            return Figure(label, show(ours.middle), unit, "estimated", f"80 % range: {ends}")
        return Figure(label, show(ours.middle), unit, "measured", "From the bills")

    what, cost = yearly_cost(record) or ("Energy", None)
    energy = stored(record, "energy")
    digits = energy.digits if energy and not saved else 3
    cards = (
        card("Energy used", "energy_gj", energy, rounded_in(heat, digits), f"{heat.symbol} a year"),
        card(f"{what} cost", "h2k_cost", cost, rough_money, "a year"),
        card(
            "Design heat loss", "design_heat_loss_kw", stored(record, "design_heat_loss", "kw"),
            rounded_in(power), power.symbol,
        ),
    )  # fmt: skip
    return tuple(filter(None, cards))


def losses_chart(record: Record) -> Chart:
    shares = loss_shares(record)
    places, percents = series(range(len(shares), 0, -1)), series(100 * s for s in shares.values())
    role: Role = "measured" if "loss_walls_gj" in hot2000(record) else "estimated"
    return Chart(
        "Where the heat goes",
        Axis("Share of a year's heat loss, %", 0, round(1.25 * max(percents))),
        Axis(
            "",
            0.4,
            len(shares) + 0.6,
            ticks=tuple(zip(places, map(PART_NAMES.__getitem__, shares), strict=True)),
        ),
        (
            Bars(places, percents, role, horizontal=True, width=0.65),
            Labels(percents, places, tuple(f"{one:.0f} %" for one in percents), beside=True),
        ),
    )


def _losses_table(record: Record, system: UnitSystem) -> Table:
    unit = HEAT.shown_in(system)
    losses = ((part, stored(record, f"loss_{part}")) for part in loss_shares(record))
    show = rounded_in(unit)
    return from_rows(
        "Heat lost in a year, estimated",
        ("Through", Column(unit.symbol, right=True), Column("80 % range", right=True)),
        [(PART_NAMES[part], show(gj.middle), gj.ends(show)) for part, gj in losses if gj],
        "The sun, the people and the appliances make up part of it.",
        narrow=True,
    )


def _sold_in(record: Record, fuel: str, system: UnitSystem) -> Unit:
    """The unit of its price, or else the one that is usual on a bill."""
    quantity = FUELS[fuel].yearly_quantity
    usual = quantity.shown_in(UnitSystem.CA if system is UnitSystem.SI else system)
    priced_per = record.text(PRICES[fuel].name).partition("/")[2]
    return (quantity.find(priced_per) if priced_per else None) or usual


def fuels_table(record: Record, system: UnitSystem) -> Table:
    rows = []
    for stem, code in (("fuel", heating_fuel(record)), ("electricity", "electricity")):
        if gj := record.number(f"{stem}_gj"):
            unit, cost = _sold_in(record, code, system), record.number(f"{stem}_cost")
            billed = record.number(f"{stem}_billed")
            rows.append((
                FUELS[code].label + (", as billed" if billed else ""),
                f"{rounded(unit.from_si(gj * KWH_PER_GJ), 4 if billed else 2)}\u00a0{unit.symbol}",
                f"{100 * (record.number(f'heating_{stem}_gj') or 0) / gj:.0f} %",
                "" if cost is None else rough_money(cost),
            ))  # fmt: skip
    heads: tuple[str | Column, ...] = (
        "Fuel",
        *(Column(h, right=True) for h in ("A year", "Heating", "Cost")),
    )
    mass, kg = MASS.shown_in(system), record.number("energy_co2e_kg")
    emitted = (
        f"It emits about {roughly(mass.from_si(kg))} {mass.symbol} of CO₂e a year." if kg else ""
    )
    kept = heads if any(row[-1] for row in rows) else heads[:-1]
    return from_rows("By fuel, estimated", kept, rows, emitted, narrow=True)


def _beside_hot2000(record: Record, system: UnitSystem) -> Table:
    heat, power, saved = HEAT.shown_in(system), POWER.shown_in(system), hot2000(record)
    rows = [
        (
            f"{label}, {unit.symbol}",
            rounded(unit.from_si(saved[f"{stem}_{ending}"])),
            ours.text(rounded_in(unit)),
        )
        for label, stem, ending, unit in (
            ("Energy", "energy", "gj", heat),
            ("Design heat loss", "design_heat_loss", "kw", power),
        )
        if f"{stem}_{ending}" in saved and (ours := stored(record, stem, ending))
    ]
    if "natural_ach" in saved and (ach := record.number("natural_ach")):
        rows.append(("Natural air change", f"{saved['natural_ach']:.2f}", f"{ach:.2f}"))
    return from_rows(
        "The file beside the estimate",
        ("", Column("HOT2000", right=True), Column("Estimate", right=True)),
        rows,
        "The savings of measures come from the estimate.",
        narrow=True,
    )
