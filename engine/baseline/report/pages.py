"""A baseline and its saving on a page."""

import numpy as np

from engine.baseline import fields, wording
from engine.baseline.outcome import BASELINE, REPORTING, Outcome, Reported, Saving, outcome_of
from engine.baseline.report.charts import Charts
from engine.baseline.wording import INTERVALS, amount, days_in_words, percent_range
from engine.inputs.dates import MONTH_NAMES, day_in_words
from engine.inputs.records import Record
from engine.inputs.schema import Topic
from engine.inputs.units import TEMPERATURE, Unit, UnitSystem
from engine.inputs.words import counted, listed
from engine.results.blocks import Block, Column, Figure, Headline, Message, Table, facts, from_rows
from engine.results.wording import money, number, rough_money, roughly, rounded
from engine.site import fields as site
from engine.site.change_point import SHAPES

# How a meter normally behaves, as blocks.

_PARTS = ("Base load", "Heating", "Cooling")
_WORTH_NAMING = 0.03


def baseline_blocks(outcome: Outcome, system: UnitSystem) -> list[Block]:
    charts = Charts(outcome, system)
    return [
        _baseline_headline(outcome),
        charts.signature(),
        charts.history(whole=False),
        _curves(outcome, system),
        _split(outcome),
        _statistics(outcome),
        *([charts.close_up()] if outcome.kind == "hourly" else []),
        *map(Message, outcome.notes),
    ]


def _shares(outcome: Outcome) -> dict[str, float]:
    return {
        name: part / sum(outcome.split) for name, part in zip(_PARTS, outcome.split, strict=True)
    }


def _baseline_headline(outcome: Outcome) -> Headline:
    seen, shares = outcome.of(BASELINE), _shares(outcome)
    per_day = outcome.shown.from_si(seen["measured"].sum() / seen["days"].sum())
    unit = f"{outcome.shown_unit or 'units'} a day"
    follows = [name.lower() for name in _PARTS[1:] if shares[name] >= _WORTH_NAMING]
    weather = (
        listed(f"{name} takes about {100 * shares[name.capitalize()]:.0f} %" for name in follows)
        if follows
        else "little of it follows the weather"
    )
    point = INTERVALS[outcome.kind]
    error = f"Over its own {counted(outcome.fit.points, point)}"
    return Headline(
        (
            Figure(
                "Use in the baseline", rounded(per_day), unit, "measured", outcome.span(BASELINE)
            ),
            Figure("Fit, CV(RMSE)", number(100 * outcome.fit.cvrmse, 1), "%", "estimated", error),
        ),
        f"Of this meter's use, {weather}. On the period that it was fitted to, the model is "
        f"typically {100 * outcome.fit.cvrmse:.0f} % off for one {point}.",
    )


def _curves(outcome: Outcome, system: UnitSystem) -> Table:
    degrees, unit = TEMPERATURE.shown_in(system), outcome.shown

    def side(slope: float, point_c: float, way: str) -> str:
        if not slope:
            return ""
        point = f"{number(degrees.from_si(point_c), 1)} {degrees.symbol}"
        size = roughly(unit.from_si(slope) * degrees.in_si)
        return f"{'+' * (slope > 0)}{size} for each {degrees.symbol} {way} {point}"

    rows = [
        (
            days_in_words(curve.kinds, holidays=bool(outcome.place)),
            f"{model.shape}: {SHAPES[model.shape]}",
            rounded(unit.from_si(model.level)),
            side(model.heating_slope, model.heating_below_c, "below"),
            side(model.cooling_slope, model.cooling_above_c, "above"),
        )
        for curve in outcome.curves
        for model in [curve.model]
    ]
    headers = ("Days", "Shape", "Level", "In colder weather", "In warmer weather")
    columns = from_rows("", headers, rows).columns
    note = "They describe the days. The saving comes from the hourly model."
    return Table(
        f"Balance points, in {unit.symbol or 'units'} a day",
        tuple(column for column in columns if any(column.values)),
        note if outcome.kind == "hourly" else "",
    )


def _split(outcome: Outcome) -> Table:
    shares = _shares(outcome)
    total = outcome.of(BASELINE)["measured"].sum()
    return Table(
        "Estimated split of the baseline's use",
        (
            Column("Part", _PARTS),
            Column("Use", [amount(total * s, outcome.shown) for s in shares.values()], right=True),
            Column("Share, %", np.multiply(100, list(shares.values())).tolist(), 0),
        ),
        "From the curves, not from sub-meters. Whatever rises in cold weather counts as heating, "
        "winter lighting too.",
        narrow=True,
    )


def _statistics(outcome: Outcome) -> Table:
    fit = outcome.fit
    model = "Hourly" if outcome.kind == "hourly" else "Change-point"
    pairs = [
        ("Model", f"{model}, on {counted(fit.points, INTERVALS[outcome.kind])}"),
        ("CV(RMSE)", f"{number(100 * fit.cvrmse, 1)} %"),
        ("NMBE", f"{number(100 * fit.nmbe, 2)} %"),
        ("R²", number(fit.r2, 2)),
        ("Autocorrelation of errors", number(fit.autocorrelation, 2)),
    ]
    if outcome.kind != "bills":
        place = site.HOLIDAYS.labels.get(outcome.place, outcome.place) or "None"
        pairs.append((site.HOLIDAYS.label, place))
    return facts("Fit to the baseline period", pairs, narrow=True)


# What a meter saved, as blocks.

_MOST_ROWS = 36


def savings_blocks(outcome: Outcome, system: UnitSystem) -> list[Block]:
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


# One meter's result on each page, with its problems beneath the answer.


def problems(record: Record) -> list[str]:
    """Those of the baseline. The ARX page tells its own."""
    bad = [
        f"{fields.METER[name].label}: {problem.message}"
        for name, problem in record.problems.items()
        if not name.startswith("arx_")
    ]
    return bad + record.text("baseline_remarks").splitlines()


def topic_blocks(
    topic: Topic, record: Record, system: UnitSystem, *, warn: bool = True
) -> list[Block]:
    """Empty when the page has neither an answer nor a problem."""
    outcome = outcome_of(record)
    page = savings_blocks if topic is fields.SAVINGS else baseline_blocks
    blocks = page(outcome, system) if outcome else []
    warnings = [Message(sentence, "warning") for sentence in problems(record) if warn]
    return [*blocks[:1], *warnings, *blocks[1:]]
