"""One house's estimate on a page: its figures, its charts and what drives it."""

import math

import numpy as np

from engine.airtightness import aging
from engine.airtightness.assess import PROJECTED_YEARS
from engine.airtightness.estimate import features
from engine.airtightness.estimate.houses import located
from engine.airtightness.estimate.peers import PeerGroup, peers_text
from engine.airtightness.fields import HOUSE
from engine.airtightness.model import AirtightnessModel
from engine.airtightness.present import PresentFigure, dated_figure
from engine.airtightness.wording import (
    ach50_text,
    chance_text,
    insulation_text,
    rank_text,
    span_text,
)
from engine.inputs.frames import Floats
from engine.inputs.numeric_fields import Number
from engine.inputs.records import Record
from engine.inputs.units import UnitSystem
from engine.inputs.words import counted
from engine.results.blocks import (
    Axis,
    Band,
    Basis,
    Block,
    Chart,
    Column,
    Figure,
    Headline,
    Histogram,
    Layer,
    Line,
    Message,
    Points,
    Table,
    from_rows,
    series,
)
from engine.results.wording import percent

_ACH50 = "ACH50 (lower is tighter)"
_BARS = 32
_ROUND_WIDTHS = (0.1, 0.2, 0.25, 0.5, 1, 2, 2.5, 5)


def bar_edges(reach: float) -> Floats:
    """Round edges from zero to past `reach`."""
    width = next((w for w in _ROUND_WIDTHS if w * _BARS >= reach), _ROUND_WIDTHS[-1])
    return np.arange(0, reach + width, width, dtype=float)


def histogram(title: str, ach50: Floats, edges: Floats, basis: Basis, note: str) -> Chart:
    counts = np.histogram(ach50, edges)[0]
    return Chart(
        title,
        Axis(_ACH50, 0, float(edges[-1])),
        Axis("Houses", 0, 1.1 * float(counts.max()), whole=True),
        (Histogram(series(edges), series(counts), basis),),
        note,
    )


def peers_chart(record: Record, group: PeerGroup, *, plain: bool = False) -> Chart:
    """A `plain` one, for a client, leaves out the estimate of a house that was tested."""
    measured, estimate, low, high = (
        record.number(name) for name in ("ach50", "ach50_estimate", "ach50_low", "ach50_high")
    )
    edges = bar_edges(1.05 * max(group.ach50[-3], measured or 0, high or 0))
    shares = np.diff(group.tighter_pct(edges))
    top = round(1.12 * float(shares.max()), 2)
    layers: list[Layer] = [Histogram(series(edges), series(shares), "context", "Similar houses")]
    if estimate and low and high and not (plain and measured):
        layers += [
            Band((low, high), (0, 0), (top, top), "estimated", "80 % range"),
            Line(
                (estimate, estimate),
                (0, top),
                "estimated",
                f"Estimate {ach50_text(estimate)}",
                True,
            ),
        ]
    if measured:
        layers.append(Line((measured, measured), (0, top), "measured", f"Measured {measured:.2f}"))
    return Chart(
        "Among similar houses",
        Axis(_ACH50, 0, float(edges[-1])),
        Axis("Share of houses, %", 0, top),
        tuple(layers),
        f"{group.count:,} {peers_text(group.key)}. Half of them leak less than "
        f"{ach50_text(group.median)}.",
    )


def aging_chart(now: PresentFigure) -> Chart:
    years_on = np.arange(aging.HORIZON_YEARS + 1)
    years, years_of_data = now.year + years_on, now.curve.years_of_data
    source = "Published curve" if now.curve is aging.PUBLISHED else "Curve of your records"
    curve, low, high = now.project(years_on)
    top = round(1.1 * float(high.max()), 2)
    covered = max(years_of_data - now.age, 0)
    layers: list[Layer] = [Points((now.year,), (now.ach50,), now.basis, f"{now.name}, {now.year}")]
    layers.append(Band(series(years), series(low), series(high), "estimated", "Plausible band"))
    first = now.year
    if now.age <= years_of_data:
        first -= now.age
        ages = np.arange(years_of_data + 1)
        known = now.ach50 * aging.growth(now.age, ages - now.age, now.curve)
        edge = first + years_of_data
        layers.append(Line(series(first + ages), series(known), "estimated", source))
        layers.append(Line((edge, edge), (0, top), "context"))
    label = f"Curve, past its {years_of_data} years of data"
    layers.append(Line(series(years[covered:]), series(curve[covered:]), "estimated", label, True))
    return Chart(
        "As it ages",
        Axis("Year", first - 1, int(years[-1]), whole=True),
        Axis("ACH50", 0, top),
        tuple(layers),
        f"The curve adds {percent(now.curve.first_year)} in a house's first year and little "
        "after it. Other studies find from no aging to 15 % in ten years. The band holds them all"
        + (", and the estimate's range." if now.basis == "estimated" else "."),
    )


# What pushes a house's estimate up or down, in an auditor's words.

_SMALLEST_SHOWN, _MOST_ROWS = 0.005, 8
_FIELDS = {
    "place": ("city", "fsa", "latitude", "longitude", "hdd18", "province", "state", "country"),
    **{step: features.STEPS[step] for step in ("foundation", "heating", "windows")},
}
_YES_NO_WORDS = {"pony_wall": "pony wall", "has_heat_pump": "heat pump", "window_low_e": "low-e"}
_TOPICS = {
    "place": "Location",
    "foundation": "Foundation",
    "heating": "Heating",
    "windows": "Windows",
}


def drivers_table(record: Record, model: AirtightnessModel, system: UnitSystem) -> Table:
    columns, year = HOUSE.to_columns([record.values]), int(record.number("year") or 0)
    houses, _ = located(columns, model.places, year, usually_canada=model.knows_canada)
    typical, factors = model.explain(houses)
    factors["place"] *= factors.pop("province")
    house = Record(record.values | {n: houses[n].tolist()[0] for n in ("province", "volume_m3")})
    ranked = sorted(factors.items(), key=lambda item: -abs(item[1] - 1))
    shown = [(step, factor - 1) for step, factor in ranked if abs(factor - 1) >= _SMALLEST_SHOWN]
    reasons = [_describe(step, house, system) for step, _ in shown]
    changes = [change for _, change in shown]
    if len(shown) > _MOST_ROWS:
        rest = math.prod(factor for _, factor in ranked[_MOST_ROWS - 1 :]) - 1
        reasons[_MOST_ROWS - 1 :], changes[_MOST_ROWS - 1 :] = ["Everything else"], [rest]
    effects = [
        f"{abs(change) * 100:.0f} % {'leakier' if change > 0 else 'tighter'}" for change in changes
    ]
    return Table(
        "What moves the estimate",
        (
            Column("Because of", reasons),
            Column("Effect", effects, right=True),
        ),
        f"From {typical:.1f} ACH50 for a house of which nothing is known. These are patterns "
        "among houses, not the savings of a retrofit.",
        narrow=True,
    )


def _describe(step: str, house: Record, system: UnitSystem) -> str:
    if step == "age":
        return f"Built in {house.number('year_built'):.0f}"
    if step == "dates":
        return "Age, and the houses tested around that year"
    if step == "own_records":
        return "Your own records"
    if step == "as_built":
        return "Tests of new homes in the same province"
    if step in _FIELDS:
        words = [_words(name, house, system) for name in _FIELDS[step]]
        said = ", ".join(filter(None, words))
        return f"{_TOPICS[step]}: {(said if step == 'place' else said.lower()) or 'not given'}"
    given = _words(step, house, system)
    if given and step in ("dwelling_type", "storeys"):
        return given
    return f"{HOUSE[step].label}: {given or 'not given'}"


def _words(name: str, house: Record, system: UnitSystem) -> str:
    field, cell = HOUSE[name], house.values.get(name)
    if cell is None or cell != cell or name in house.problems:
        return ""
    if name in _YES_NO_WORDS:
        return _YES_NO_WORDS[name] if cell == "yes" else f"no {_YES_NO_WORDS[name]}"
    text, unit = field.show(cell, system), field.unit(system)
    if not isinstance(field, Number) or unit is None:
        return text
    value = unit.from_si(float(house.number(name) or 0))
    if name in features.INSULATION:
        return insulation_text(house.number(name) or 0, system)
    return f"{value:,.0f} {unit.symbol}" if value >= 100 else f"{text} {unit.symbol}"


# One house's result, as blocks. Every figure in it comes from the stored record.


def house_blocks(record: Record, model: AirtightnessModel, system: UnitSystem) -> list[Block]:
    now, cards = dated_figure(record), figures(record)
    estimated = record.number("ach50_estimate") is not None
    same_model = record.text("model") == model.id
    blocks: list[Block] = [Headline(cards, _sentence(record, now))] if cards else []
    blocks += [Message(said) for said in [new_house_sentence(record)] if said]
    blocks += [Message(sentence, "warning") for sentence in HOUSE.problems(record)]
    if estimated and not same_model:
        blocks.append(
            Message(
                f"These figures are as reported with model {record.text('model')}. Recalculate the "
                "job to see the similar houses and what moves the estimate.",
                "warning",
            )
        )
    if now is None:
        return blocks
    if same_model and record.text("peer_group"):
        blocks.append(peers_chart(record, model.peers[record.text("peer_group")]))
    if same_model and estimated:
        blocks.append(drivers_table(record, model, system))
    if now.age <= now.curve.years_of_data:  # an older house has done nearly all of its aging
        blocks.append(aging_chart(now))
    blocks.append(_aging_table(now))
    return blocks


def new_house_sentence(record: Record) -> str:
    """For an untested house as built: how little its estimate rests on, and its target."""
    as_built = record.number("ach50_estimate") and record.number("year") == record.number(
        "year_built"
    )
    if not as_built or record.number("ach50"):
        return ""
    sentence = (
        "For a new house this rests on little: each province's median for new homes, and a range "
        "set on about a hundred of them. A builder who aims at a level often does better."
    )
    if (chance := record.number("target_chance_pct")) is None:
        return sentence
    target = record.number("target_ach50")
    return f"{sentence} The chance of reaching {target:g} ACH50 is {chance_text(chance)}."


def figures(record: Record) -> tuple[Figure, ...]:
    measured, year = record.number("ach50"), record.number("year")
    estimate, low, high = (record.number(f"ach50_{end}") for end in ("estimate", "low", "high"))
    cards = []
    if measured is not None:
        dated = year and (record.number("test_year") or record.text("tested_on"))
        detail = f"Blower-door test, {year:.0f}" if dated else "Blower-door test"
        cards.append(Figure("Measured", f"{measured:.2f}", "ACH50", "measured", detail))
    if estimate is not None and low is not None and high is not None:
        when = "as built" if year == record.number("year_built") else f"for {year:.0f}"
        label = f"Estimate {when}" + (", for comparison" if cards else ", not a test")
        detail = f"80 % range: {span_text(low, high)}"
        cards.append(Figure(label, ach50_text(estimate), "ACH50", "estimated", detail))
    return tuple(cards)


def _sentence(record: Record, now: PresentFigure | None) -> str:
    tighter = record.number("tighter_peers_pct")
    if now is None:
        missing = record.number("year_built") is None
        step = "Give the year built" if missing else "Correct the year of the figure"
        return f"{step} to compare this house with others and project its aging."
    if tighter is None:
        return "The model knows too few houses of this place to compare this one with."
    side, share = ("leakier", tighter) if tighter >= 50 else ("tighter", 100 - tighter)
    peers = peers_text(record.text("peer_group"))
    if now.basis == "estimated":
        rank = (
            "about typical of"
            if share < 60
            else f"{side} than about {min(round(share / 5) * 5, 95)} % of"
        )
        return (
            f"The estimate is {rank} {peers}. Only a blower-door test can tell where in "
            "the range, or outside it, this house lies."
        )
    sentence = f"This house is {rank_text(tighter)} of {peers}"
    low, high = record.number("ach50_low"), record.number("ach50_high")
    if low is None or high is None:
        return f"{sentence}."
    where = "below" if now.ach50 < low else "above" if now.ach50 > high else "inside"
    return f"{sentence}. Its test lies {where} the range that its description suggests."


def _aging_table(now: PresentFigure) -> Table:
    years_on = [*PROJECTED_YEARS, aging.HORIZON_YEARS]
    span = "" if now.basis == "measured" else span_text(now.low, now.high)
    rows = [(f"{now.year}, {now.basis}", now.text, span)]
    if as_built := now.as_built():
        implied = f"{now.year - now.age}, as built (implied)"
        rows.insert(0, (implied, ach50_text(as_built[0]), span_text(*as_built[1:])))
    for years, ach50, low, high in zip(years_on, *now.project(years_on), strict=True):
        mark = " *" if now.age + years > now.curve.years_of_data else ""
        rows.append(
            (
                f"{now.year + years}, after {counted(years, 'year')}{mark}",
                ach50_text(ach50),
                span_text(low, high),
            )
        )
    own = f" The curve is that of your own records: {now.curve.in_words()}."
    own = "" if now.curve is aging.PUBLISHED else own
    return from_rows(
        "Projected ACH50",
        ("When", Column("ACH50", right=True), Column("Band", right=True)),
        rows,
        f"* Past the {now.curve.years_of_data} years of age that the curve's data cover. "
        f"Assumes no air sealing or renovation.{own}",
        narrow=True,
    )


def cross_check(record: Record) -> Message:
    """For the technical report and the workbook."""
    ach50 = record.number("ach50_paper_regression")
    said = (
        record.text("paper_regression_note")
        if ach50 is None
        else f"{ach50_text(ach50)} ACH50 as built. It gives no range, and explained 35 % of the "
        "differences between the houses that it was fitted to."
    )
    return Message(f"Cross-check with the published regression. {said}")
