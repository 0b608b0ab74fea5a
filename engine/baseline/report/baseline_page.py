"""How a meter normally behaves, as blocks."""

import numpy as np

from engine.baseline import fields
from engine.baseline.outcome import BASELINE, Outcome
from engine.baseline.report.charts import Charts
from engine.baseline.wording import INTERVALS, amount, days_in_words
from engine.inputs.units import TEMPERATURE, UnitSystem
from engine.inputs.words import counted, listed
from engine.meters.change_point import SHAPES
from engine.results.blocks import Block, Column, Figure, Headline, Message, Table, facts, from_rows
from engine.results.wording import number, roughly, rounded

_PARTS = ("Base load", "Heating", "Cooling")
_WORTH_NAMING = 0.03


def blocks(outcome: Outcome, system: UnitSystem) -> list[Block]:
    charts = Charts(outcome, system)
    return [
        _headline(outcome),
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


def _headline(outcome: Outcome) -> Headline:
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
        place = fields.HOLIDAYS.labels.get(outcome.place, outcome.place) or "None"
        pairs.append((fields.HOLIDAYS.label, place))
    return facts("Fit to the baseline period", pairs, narrow=True)
