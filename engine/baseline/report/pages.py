"""One meter's baseline and its saving, as the blocks that the screen and the reports share."""

import numpy as np
import pandas as pd

from engine.baseline import fields, guideline14, wording
from engine.baseline.fitting import Curve
from engine.baseline.outcome import BASELINE, REPORTING, Outcome, Reported, outcome_of
from engine.baseline.report.charts import Charts
from engine.baseline.wording import INTERVALS, amount, percent_range
from engine.inputs.dates import MONTH_NAMES, day_in_words, period_in_words
from engine.inputs.records import Record
from engine.inputs.schema import Topic
from engine.inputs.units import TEMPERATURE, Unit, UnitSystem
from engine.inputs.words import counted, listed
from engine.results.blocks import Block, Column, Figure, Headline, Message, Table, facts, from_rows
from engine.results.wording import money, number, percent, rough_money, rounded
from engine.site import fields as site
from engine.site.prices import one_of


def problems(record: Record) -> list[str]:
    """Those of the baseline. The ARX page tells its own."""
    bad = [
        f"{fields.METER[name].label}: {problem.message}"
        for name, problem in record.problems.items()
        if not name.startswith("arx_") and name in {field.name for field in fields.METER}
    ]
    return bad + record.text("baseline_remarks").splitlines()


def topic_blocks(
    topic: Topic, record: Record, system: UnitSystem, *, leads: bool = True
) -> list[Block]:
    """With its problems beneath the answer. A page that follows the other leaves out what that one
    showed. Empty when the page has neither an answer nor a problem."""
    blocks: list[Block] = []
    if (outcome := outcome_of(record)) and topic is fields.SAVINGS:
        blocks = _savings_blocks(outcome, record, system)
    elif outcome:
        blocks = _baseline_blocks(outcome, system, with_history=leads)
    warnings = [Message(sentence, "warning") for sentence in problems(record) if leads]
    return [*blocks[:1], *warnings, *blocks[1:]]


# How a meter normally behaves.

_PARTS = ("Base load", "Heating", "Cooling")
_WORTH_NAMING = 0.03
_DIGITS = 5
"""Of a coefficient, so that a spreadsheet gives the same saving."""


def _baseline_blocks(outcome: Outcome, system: UnitSystem, *, with_history: bool) -> list[Block]:
    charts = Charts(outcome, system)
    return [
        _baseline_headline(outcome),
        charts.signature(),
        *([charts.history(whole=False)] if with_history else []),
        coefficients(outcome, system),
        *([_split(outcome)] if outcome.split else []),
        statistics(outcome),
        *([charts.close_up()] if outcome.kind == "hourly" else []),
        *map(Message, outcome.notes),
    ]


def _shares(outcome: Outcome) -> dict[str, float]:
    total = sum(outcome.split)
    return {name: part / total for name, part in zip(_PARTS, outcome.split, strict=False)}


def _baseline_headline(outcome: Outcome) -> Headline:
    seen, point = outcome.of(BASELINE), INTERVALS[outcome.kind]
    per_day = outcome.shown.from_si(seen["measured"].sum() / seen["days"].sum())
    error = 100 * outcome.fit.cvrmse
    figures = [
        Figure(
            f"Usual miss for one {point}", number(error, 1), "%", "estimated",
            f"Over its own {counted(outcome.fit.points, point)}",
        )
    ]  # fmt: skip
    if outcome.unit:
        unit, span = f"{outcome.shown_unit} a day", outcome.span(BASELINE)
        figures.insert(0, Figure("Use in the baseline", rounded(per_day), unit, "measured", span))
    sentence = f"The baseline is usually within {max(error, 1):.0f} % of one {point}'s reading."
    if shares := _shares(outcome):
        parts = [
            f"{100 * shares[name]:.0f} % follows {weather} weather"
            for name, weather in (("Heating", "cold"), ("Cooling", "warm"))
            if shares[name] >= _WORTH_NAMING
        ]
        follows = listed(parts or ["little follows the weather"])
        sentence = f"Of a year's use, {follows}. {sentence}"
    return Headline(tuple(figures), sentence)


def coefficients(outcome: Outcome, system: UnitSystem) -> Table:
    """A column for each curve, in the units shown."""
    columns: dict[str, dict[str, str]] = {}
    for curve in outcome.curves:
        days = outcome.days_of(curve) if len(outcome.curves) > 1 else ""
        columns[days] = _curve_cells(curve, outcome, TEMPERATURE.shown_in(system))
    labels = dict.fromkeys(label for cells in columns.values() for label in cells)
    rows = [(label, *(cells.get(label, "") for cells in columns.values())) for label in labels]
    if outcome.kind == "hourly":
        note = "These curves describe the days. The saving comes from the hourly model."
        return from_rows("Daily use against temperature", ("", *columns), rows, note)
    return from_rows("The model", ("", *columns), rows, _formula(outcome))


def _curve_cells(curve: Curve, outcome: Outcome, degree: Unit) -> dict[str, str]:
    model, unit = curve.model, outcome.shown
    symbol = unit.symbol or "units"

    def coefficient(value: float, term: str) -> str:
        shown, t = rounded(unit.from_si(value), _DIGITS, 8), curve.t_values.get(term)
        return shown if t is None else f"{shown} (t = {number(t, 1)})"

    cells = {
        "Shape": f"{model.shape}: {site.SHAPES[model.shape]}",
        f"Constant, {symbol} a day": coefficient(curve.constant, "constant"),
    }
    for term, slope, point_c, side in (
        ("heating", model.heating_slope, model.heating_below_c, "below"),
        ("cooling", model.cooling_slope, model.cooling_above_c, "above"),
    ):
        if slope:
            label = f"{term.capitalize()} slope, {symbol} a {degree.symbol}·day"
            cells[label] = coefficient(slope * degree.in_si, term)
            point = number(degree.from_si(point_c), 2)
            cells[f"{term.capitalize()} degree-days are {side}, {degree.symbol}"] = point
    if model.variable_slope:
        label = f"For one more of “{outcome.variable}”, {symbol} a day"
        cells[label] = coefficient(model.variable_slope, "variable")
    return cells


def _formula(outcome: Outcome) -> str:
    models = [curve.model for curve in outcome.curves]
    terms = {
        "constant × days": True,
        "heating slope × heating degree-days": any(model.heating_slope for model in models),
        "cooling slope × cooling degree-days": any(model.cooling_slope for model in models),
        f"slope × “{outcome.variable}” × days": any(model.variable_slope for model in models),
        "adjustments": bool(outcome.reported and outcome.reported.adjustments),
    }
    formula = " + ".join(term for term, is_used in terms.items() if is_used)
    return f"Baseline = {formula}. The workbook lists these for every {INTERVALS[outcome.kind]}."


def _split(outcome: Outcome) -> Table:
    shares = [100 * share for share in _shares(outcome).values()]
    return Table(
        "What follows the weather",
        (Column("Part", _PARTS), Column("Share, %", shares, 0)),
        f"An estimate for {outcome.split_span or outcome.span(BASELINE)}. Whatever rises in cold "
        "weather counts as heating, winter lighting too.",
        narrow=True,
    )


def statistics(outcome: Outcome, *, in_full: bool = False) -> Table:
    fit = outcome.fit
    model = "Hourly" if outcome.kind == "hourly" else "Change-point"
    pairs = [
        ("Model", f"{model}, on {counted(fit.points, INTERVALS[outcome.kind])}"),
        ("Usual miss, CV(RMSE)", f"{number(100 * fit.cvrmse, 1)} %"),
        ("Bias, NMBE", f"{number(100 * fit.nmbe, 2)} %"),
    ]
    if in_full:
        pairs += [
            ("Parameters", str(fit.parameters)),
            ("R²", number(fit.r2, 2)),
            ("Autocorrelation of errors", number(fit.autocorrelation, 2)),
        ]
    if outcome.kind != "bills":
        place = site.HOLIDAYS.labels.get(outcome.place, outcome.place) or "None"
        pairs.append((site.HOLIDAYS.label, place))
    return facts("Fit to the baseline period", pairs, weather_note(outcome), narrow=True)


def weather_note(outcome: Outcome) -> str:
    return f"Temperatures are from {outcome.weather}." if outcome.weather else ""


# What a meter saved.

_MOST_ROWS = 36
_LEVEL_MOVED_PCT = 2
VERDICTS = {
    wording.SAVING: "A saving",
    wording.RISE: "A rise in use",
    wording.CANNOT_TELL: "Cannot tell",
}


def _savings_blocks(outcome: Outcome, record: Record, system: UnitSystem) -> list[Block]:
    if not (reported := outcome.reported):
        return []
    charts = Charts(outcome, system)
    return [
        headline(outcome, reported),
        charts.cumulative(reported.saving),
        charts.history(whole=True),
        verdicts(outcome, reported),
        account(outcome, reported),
        *adjustments(outcome, reported, record),
        *typical_year(reported, outcome.shown),
        by_month(outcome, system),
    ]


def verdict_sentence(reported: Reported) -> str:
    middle, low, high = reported.saving.percent
    found = f"Use was {wording.change(middle)}"
    return {
        wording.SAVING: f"{found}. That is a real saving: more than buildings vary by themselves.",
        wording.RISE: f"{found}. That is a real rise: more than buildings vary by themselves.",
        wording.CANNOT_TELL: f"{found}. A building like this can vary as much by itself, so the "
        "meter can neither confirm a saving nor rule one out.",
    }[wording.verdict(low, high)]


def level_sentence(reported: Reported) -> str:
    """Where the hourly model took the baseline at another level than its average."""
    if not (average := reported.by_curves):
        return ""
    moved_pct = 100 * (reported.saving.expected / average.expected - 1)
    if abs(moved_pct) < _LEVEL_MOVED_PCT:
        return ""
    return (
        "The hourly model carries forward the level that the building had reached when the "
        f"baseline ended. Its baseline is {abs(moved_pct):.1f} % "
        f"{'lower' if moved_pct < 0 else 'higher'} than one at the period's average. Against that "
        f"average, as bills would have it, use was {wording.change(average.percent[0])}."
    )


def headline(outcome: Outcome, reported: Reported) -> Headline:
    saving, unit = reported.saving, outcome.shown
    middle, *ends = saving.percent
    figures = [
        Figure("Saving", number(middle, 1), "%", "estimated", f"90 % range {percent_range(*ends)}")
    ]
    if unit.symbol:
        energy, low, high = (rounded(unit.from_si(value)) for value in saving.avoided)
        figures.append(Figure("Avoided use", energy, unit.symbol, "estimated", f"{low} to {high}"))
    if reported.price:
        cost, low, high = (rough_money(reported.price * value, 3) for value in saving.avoided)
        figures.append(Figure("Avoided cost", cost, "", "estimated", f"{low} to {high}"))
    sentences = verdict_sentence(reported), level_sentence(reported)
    return Headline(tuple(figures), " ".join(filter(None, sentences)))


def _exactly(value: float, outcome: Outcome, reported: Reported) -> str:
    unit = outcome.shown
    decimals = 0 if unit.from_si(reported.saving.expected) >= 100 else 2
    return f"{number(unit.from_si(value), decimals)} {unit.symbol or 'units'}"


def account(outcome: Outcome, reported: Reported) -> Table:
    saving, unit = reported.saving, outcome.shown
    amounts = {
        "Baseline in that weather": saving.expected - reported.adjustment,
        "Non-routine adjustments": reported.adjustment or None,
        "Measured": saving.measured,
        "Avoided": saving.avoided[0],
    }
    pairs = [
        ("Baseline period", outcome.span(BASELINE)),
        ("Reporting period", outcome.span(REPORTING)),
        ("Reporting days with readings", number(reported.days)),
        *((n, _exactly(a, outcome, reported)) for n, a in amounts.items() if a is not None),
    ]
    if reported.price:
        price = f"{money(reported.price * unit.in_si, 4).removesuffix('00')}/{one_of(unit.symbol)}"
        pairs.append(("Price", f"{price}, from the bills" if reported.price_from_bills else price))
    return facts("The account", pairs)


def verdicts(outcome: Outcome, reported: Reported) -> Table:
    """Guideline 14's beside ours."""
    middle, *ends = reported.saving.percent
    band, fit = 100 * reported.band_90, outcome.fit

    def against(found: str, is_within: bool, limit: float) -> str:
        return f"{found}, {'within' if is_within else 'over'} the limit of {percent(limit)}"

    share, most = reported.uncertainty, guideline14.MOST_UNCERTAINTY
    uncertainty = f"{percent(share)} of the saving" if share <= 1 else "More than the saving"
    rows = [
        (
            "Verdict",
            "Meets its two limits" if reported.meets_guideline(fit) else "Does not meet its limits",
            VERDICTS[wording.verdict(*ends)],
        ),
        ("90 % range", percent_range(middle - band, min(middle + band, 100)), percent_range(*ends)),
        (
            "It allows for",
            "The scatter about the baseline",
            "That, and how far buildings drift from year to year",
        ),
        (
            "Fit, CV(RMSE)",
            against(
                f"{100 * fit.cvrmse:.1f} %",
                fit.cvrmse <= reported.most_cvrmse,
                reported.most_cvrmse,
            ),
            "",
        ),
        (
            "Uncertainty at 68 %",
            against(uncertainty, share <= most, most) if middle > 0 else "No saving to judge",
            "",
        ),
    ]
    note = (
        "Real buildings with no measure often stray outside Guideline 14's range, so the result "
        "rests on the wider one."
    )
    return from_rows("How sure it is", ("", "ASHRAE Guideline 14", "With drift"), rows, note)


def adjustments(outcome: Outcome, reported: Reported, record: Record) -> list[Table]:
    rows = [
        (
            record.text(fields.ADJUSTMENTS[one.number].reason.name) or "No reason is given",
            period_in_words(one.start, one.end) if one.end else f"From {day_in_words(one.start)}",
            f"{outcome.shown.from_si(one.per_day):,.6g} {outcome.shown_unit}".replace("-", "−"),
            _exactly(one.total, outcome, reported),
        )
        for one in reported.adjustments
    ]
    heads = ("Reason", "Dates", Column("A day", right=True), Column("Counted", right=True))
    note = "They are the auditor's, and are taken as exact."
    return [from_rows("Non-routine adjustments", heads, rows, note)] if rows else []


def typical_year(reported: Reported, unit: Unit) -> list[Table]:
    if not (typical := reported.typical):
        return []
    middle, *ends = typical.percent
    energy, low, high = (amount(value, unit) for value in typical.avoided)
    without, with_it = amount(typical.expected, unit), amount(typical.measured, unit)
    weather = "Typical weather", reported.typical_name
    use = "Use without the measure, and with it", f"{without} and {with_it}"
    share = "Normalised saving", f"{number(middle, 1)} % (90 % range {percent_range(*ends)})"
    amounts = "Energy a year", f"{energy} ({low} to {high})"
    return [
        facts(
            "In a typical year", [weather, use, share, amounts] if unit.symbol else [weather, share]
        )
    ]


def by_month(outcome: Outcome, system: UnitSystem) -> Table:
    """By the bill, the month or, when those are many, the year."""
    table = outcome.of(REPORTING)
    dates = table.index.to_numpy().astype("M8[D]").tolist()
    if outcome.kind == "bills":
        title, names = "Bill from", list(map(day_in_words, table.index))
    else:
        title, names = "Month", [f"{MONTH_NAMES[date.month - 1]} {date.year}" for date in dates]
    if len(set(names)) > _MOST_ROWS:
        title, names = "Year", [str(date.year) for date in dates]
    totals = table.groupby(np.array(names), sort=False).sum()
    expected, measured = (totals[name] / outcome.shown_size for name in ("predicted", "measured"))
    decimals = 0 if expected.mean() >= 50 else 2
    saved = [100 * (1 - m / e) if e > 0 else None for m, e in zip(measured, expected, strict=True)]
    columns = (
        Column(title, totals.index.tolist()),
        Column("Days", totals["days"].tolist(), 0),
        *(_terms(outcome, totals, system) if title == "Bill from" else ()),
        Column("Baseline", expected.tolist(), decimals),
        Column("Measured", measured.tolist(), decimals),
        Column("Avoided", (expected - measured).tolist(), decimals),
        Column("Saving, %", saved, 1),
    )
    return Table(f"The reporting period, in {outcome.shown_unit or 'the meter’s units'}", columns)


def _terms(outcome: Outcome, totals: pd.DataFrame, system: UnitSystem) -> list[Column]:
    """What the model's slopes are multiplied by. Version 0.2.0 did not store them."""
    if "variable" not in totals:
        return []
    degree = TEMPERATURE.shown_in(system)
    columns = (
        Column("Heating degree-days", (totals["heating_degree_days"] / degree.in_si).tolist(), 1),
        Column("Cooling degree-days", (totals["cooling_degree_days"] / degree.in_si).tolist(), 1),
        Column(outcome.variable, totals["variable"].tolist(), 2),
        Column("Adjustment", (totals["adjustment"] / outcome.shown_size).tolist(), 0),
    )
    return [column for column in columns if any(column.values)]
