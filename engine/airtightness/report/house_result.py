"""One house's result, as blocks. Every figure in it comes from the stored record."""

from engine.airtightness import aging
from engine.airtightness.assess import PROJECTED_YEARS
from engine.airtightness.fields import HOUSE
from engine.airtightness.model import AirtightnessModel
from engine.airtightness.report import house_charts
from engine.airtightness.report.drivers import drivers_table
from engine.airtightness.standing import Standing, standing
from engine.airtightness.wording import ach50_text, rank_text, span_text
from engine.inputs.records import Record
from engine.inputs.units import UnitSystem
from engine.inputs.words import counted
from engine.results.blocks import Block, Column, Figure, Headline, Message, Table, from_rows


def house_blocks(record: Record, model: AirtightnessModel, system: UnitSystem) -> list[Block]:
    now, figures = standing(record), _figures(record)
    estimated = record.number("ach50_estimate") is not None
    same_model = record.text("model") == model.id
    blocks: list[Block] = [Headline(figures, _sentence(record, now))] if figures else []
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
        blocks.append(house_charts.peers_chart(record, model.peers[record.text("peer_group")]))
    blocks.append(house_charts.aging_chart(now))
    if same_model and estimated:
        blocks.append(drivers_table(record, model, system))
    blocks.append(_aging_table(now))
    if estimated:
        blocks.append(_cross_check(record))
    return blocks


def _figures(record: Record) -> tuple[Figure, ...]:
    measured, year = record.number("ach50"), record.number("year")
    estimate, low, high = (record.number(f"ach50_{end}") for end in ("estimate", "low", "high"))
    figures = []
    if measured is not None:
        tested = year and record.number("test_year")
        detail = f"Blower-door test{f', {tested:.0f}' if tested else ''}"
        figures.append(Figure("Measured", f"{measured:.2f}", "ACH50", "measured", detail))
    if estimate is not None and low is not None and high is not None:
        when = "as built" if year == record.number("year_built") else f"for {year:.0f}"
        label = f"Estimate {when}" + (", for comparison" if figures else ", not a test")
        detail = f"80 % range: {span_text(low, high)}"
        figures.append(Figure(label, ach50_text(estimate), "ACH50", "estimated", detail))
    return tuple(figures)


def _sentence(record: Record, now: Standing | None) -> str:
    tighter = record.number("tighter_peers_pct")
    if now is None:
        missing = record.number("year_built") is None
        step = "Give the year built" if missing else "Correct the year of the figure"
        return f"{step} to compare this house with others and project its aging."
    if tighter is None:
        return "The model knows too few houses of this place to compare this one with."
    side, share = ("leakier", tighter) if tighter >= 50 else ("tighter", 100 - tighter)
    if now.basis == "estimated":
        rank = (
            "about typical of"
            if share < 60
            else f"{side} than about {min(round(share / 5) * 5, 95)} % of"
        )
        return (
            f"The estimate is {rank} similar houses. Only a blower-door test can tell where in "
            "the range, or outside it, this house lies."
        )
    sentence = f"This house is {rank_text(tighter)} of similar houses"
    low, high = record.number("ach50_low"), record.number("ach50_high")
    if low is None or high is None:
        return f"{sentence}."
    where = "below" if now.ach50 < low else "above" if now.ach50 > high else "inside"
    return f"{sentence}. Its test lies {where} the range that its description suggests."


def _aging_table(now: Standing) -> Table:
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
    own *= now.curve is not aging.PUBLISHED
    return from_rows(
        "Projected ACH50",
        ("When", Column("ACH50", right=True), Column("Band", right=True)),
        rows,
        f"* Past the {now.curve.years_of_data} years of age that the curve's data cover. "
        f"Assumes no air sealing or renovation.{own}",
        narrow=True,
    )


def _cross_check(record: Record) -> Message:
    ach50 = record.number("ach50_paper_regression")
    said = (
        record.text("paper_regression_note")
        if ach50 is None
        else f"{ach50_text(ach50)} ACH50 as built. It gives no range, and explained 35 % of the "
        "differences between the houses that it was fitted to."
    )
    return Message(f"Cross-check with the published regression. {said}")
