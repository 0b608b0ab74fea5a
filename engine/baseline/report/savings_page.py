"""What a meter saved, as blocks."""

import numpy as np

from engine.baseline import wording
from engine.baseline.outcome import BASELINE, REPORTING, Outcome, Reported, Saving
from engine.baseline.report.charts import Charts
from engine.baseline.wording import amount, percent_range
from engine.inputs.dates import MONTH_NAMES
from engine.inputs.day_numbers import day_in_words
from engine.inputs.units import Unit, UnitSystem
from engine.results.blocks import Block, Column, Figure, Headline, Table, facts
from engine.results.wording import money, number, rough_money, rounded

_MOST_ROWS = 36


def blocks(outcome: Outcome, system: UnitSystem) -> list[Block]:
    if not (reported := outcome.reported):
        return []
    charts = Charts(outcome, system)
    return [
        _headline(outcome, reported),
        charts.cumulative(reported.saving),
        charts.history(whole=True),
        _account(outcome, reported),
        _uncertainty(outcome, reported),
        *(
            [_typical(reported.typical_name, reported.typical, outcome.shown)]
            if reported.typical
            else []
        ),
        _by_month(outcome),
    ]


def _sentence(saving: Saving) -> str:
    """Whether the saving can be told from nothing."""
    middle, low, high = saving.percent
    found = f"Use was {wording.change(middle)}"
    return {
        wording.SAVING: f"{found}: the saving can be told from nothing, since it is more than "
        "buildings drift with no measure.",
        wording.RISE: f"{found}: no saving, and a larger rise than buildings show by drift alone.",
        wording.CANNOT_TELL: f"{found}, but that cannot be told from nothing: buildings drift as "
        "far with no measure at all.",
    }[wording.verdict(low, high)]


def _headline(outcome: Outcome, reported: Reported) -> Headline:
    saving, unit = reported.saving, outcome.shown
    middle, *ends = saving.percent
    energy, low, high = (rounded(unit.from_si(value)) for value in saving.avoided)
    figures = [
        Figure("Saving", number(middle, 1), "%", "estimated", f"90 % range {percent_range(*ends)}"),
        Figure("Avoided energy", energy, unit.symbol or "units", "estimated", f"{low} to {high}"),
    ]
    if reported.price:
        cost, low, high = (rough_money(reported.price * value, 3) for value in saving.avoided)
        figures.append(Figure("Avoided cost", cost, "", "estimated", f"{low} to {high}"))
    return Headline(tuple(figures), _sentence(saving))


def _account(outcome: Outcome, reported: Reported) -> Table:
    saving, unit = reported.saving, outcome.shown

    def exactly(value: float) -> str:
        decimals = 0 if unit.from_si(saving.expected) >= 100 else 2
        return f"{number(unit.from_si(value), decimals)} {unit.symbol}".strip()

    pairs = [
        ("Baseline period", outcome.span(BASELINE)),
        ("Reporting period", outcome.span(REPORTING)),
        ("Days with readings", number(reported.days)),
        ("Baseline in that weather", exactly(saving.expected - reported.adjustment)),
        *[("Non-routine adjustment", exactly(reported.adjustment))] * bool(reported.adjustment),
        ("Measured", exactly(saving.measured)),
        ("Avoided", exactly(saving.avoided[0])),
    ]
    if reported.price:
        price = money(reported.price * unit.in_si, 4).removesuffix("00")
        price += f" for one {unit.symbol or 'unit'}"
        source = ": the bills' average, fixed charges and all" * reported.price_from_bills
        pairs.append(("Price", price + source))
    return facts("The account", pairs, narrow=True)


def _uncertainty(outcome: Outcome, reported: Reported) -> Table:
    middle, *ends = reported.saving.percent
    band = 100 * reported.band_90
    share = 100 * reported.band_68 / middle if middle > 0 else np.inf
    pairs = (
        ("90 % range, with drift", percent_range(*ends)),
        ("Guideline 14's 90 % band", percent_range(middle - band, middle + band)),
        (
            "Its uncertainty at 68 %",
            f"{100 * share:.0f} % of the saving" if share <= 1 else "More than the saving",
        ),
        ("Baseline CV(RMSE)", f"{number(100 * outcome.fit.cvrmse, 1)} %"),
        ("Baseline NMBE", f"{number(100 * outcome.fit.nmbe, 2)} %"),
    )
    note = (
        "Guideline 14's band counts only the scatter about the baseline. Buildings also drift "
        "from year to year, so the verdict rests on the wider range."
    )
    return facts("How sure it is", pairs, note, narrow=True)


def _typical(name: str, typical: Saving, unit: Unit) -> Table:
    middle, *ends = typical.percent
    energy, low, high = (amount(value, unit) for value in typical.avoided)
    pairs = (
        ("Typical weather", name),
        (
            "Use without the measure, and with it",
            " and ".join(amount(v, unit) for v in (typical.expected, typical.measured)),
        ),
        ("Normalised saving", f"{number(middle, 1)} % (90 % range {percent_range(*ends)})"),
        ("Energy a year", f"{energy} ({low} to {high})"),
    )
    return facts("In a typical year", pairs)


def _by_month(outcome: Outcome) -> Table:
    """By the bill, the month or, when those are many, the year."""
    table = outcome.of(REPORTING)
    dates = table.index.to_numpy().astype("M8[D]").tolist()
    billed = outcome.kind == "bills"
    names = [f"{MONTH_NAMES[date.month - 1]} {date.year}" for date in dates]
    title, names = (
        ("Bill from", list(map(day_in_words, table.index))) if billed else ("Month", names)
    )
    if len(set(names)) > _MOST_ROWS:
        title, names = "Year", [str(date.year) for date in dates]
    totals = table.groupby(np.array(names), sort=False).sum()
    expected, measured = (totals[name] / outcome.shown_size for name in ("predicted", "measured"))
    decimals = 0 if expected.mean() >= 50 else 2
    saved = [100 * (1 - m / e) if e > 0 else None for m, e in zip(measured, expected, strict=True)]
    columns = (
        Column(title, totals.index.tolist()),
        Column("Days", totals["days"].tolist(), 0),
        Column("Baseline", expected.tolist(), decimals),
        Column("Measured", measured.tolist(), decimals),
        Column("Avoided", (expected - measured).tolist(), decimals),
        Column("Saving, %", saved, 1),
    )
    return Table(f"The reporting period, in {outcome.shown_unit or 'the meter’s units'}", columns)
