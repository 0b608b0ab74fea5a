"""The charts of a baseline and of a saving."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from engine.baseline.fitting import whole_days
from engine.baseline.outcome import BASELINE, REPORTING, Outcome, Saving
from engine.inputs.frames import Floats
from engine.inputs.units import TEMPERATURE, Unit, UnitSystem
from engine.results.axes import around, over_days
from engine.results.blocks import (
    KINDS,
    Band,
    Chart,
    Layer,
    Line,
    Points,
    Series,
    Spans,
    series,
)
from engine.site.change_point import ChangePoint
from engine.site.days import describe
from engine.site.series.channel import DAY, ticks

_WEEKLY_BEYOND_DAYS = 200
_LONGEST_GAP_DRAWN_DAYS = 7
_CLOSE_UP_HOURS = 14 * 24
_MARKERS = "os^"


@dataclass(frozen=True)
class Charts:
    outcome: Outcome
    system: UnitSystem

    def _shown(self, amounts: "Floats | pd.Series[float]") -> Series:
        return series(amounts / self.outcome.shown_size)

    def _per(self, what: str) -> str:
        return f"{self.outcome.shown_unit or 'Use'} {what}".strip()

    def signature(self) -> Chart:
        """The baseline's days or bills against their temperature."""
        outcome, degrees = self.outcome, TEMPERATURE.shown_in(self.system)
        seen = outcome.of(BASELINE)
        seen = seen[whole_days(seen["days"].to_numpy())]
        kind = describe(seen.index.to_numpy(), outcome.place).kind
        points: list[Points] = []
        lines: list[Line] = []
        for curve, role, marker in zip(outcome.curves, KINDS, _MARKERS, strict=False):
            days, model = seen[np.isin(kind, curve.kinds)], curve.model
            label = "Bills" if outcome.kind == "bills" else outcome.days_of(curve)
            per_day = self._shown(_routine(days, model))
            points.append(Points(_in(degrees, days["outdoor_c"]), per_day, role, label, marker))
            curve_label = "" if lines else "Change-point curve"
            use = self._shown(model.predict(model.corners_c))
            lines.append(Line(_in(degrees, model.corners_c), use, "estimated", curve_label))
        layers: tuple[Points | Line, ...] = (*points, *lines)
        across = around(f"Mean outdoor temperature, {degrees.symbol}", *(n.x for n in layers))
        up = around(self._per("a day"), *(layer.y for layer in layers), from_zero=True)
        note = f"At the baseline's average “{outcome.variable}”." if outcome.variable else ""
        return Chart("Use against temperature", across, up, layers, note)

    def history(self, *, whole: bool) -> Chart:
        """Over the baseline period, or the whole record."""
        outcome = self.outcome
        table = outcome.periods if whole else outcome.of(BASELINE)
        first = table.index.to_numpy()
        table = table.assign(start=first)
        weekly = outcome.kind != "bills" and np.ptp(first) > _WEEKLY_BEYOND_DAYS
        ways = dict.fromkeys(("days", "measured", "predicted"), "sum")
        steps = table.groupby((first - first[0]) // 7 if weekly else first).agg(
            ways | {"start": "min", "after": "max"}
        )
        middles = ((steps["start"] + steps["after"]) / 2).to_numpy()
        days_missing = steps["start"] - steps["after"].shift()
        gaps = np.flatnonzero(days_missing > _LONGEST_GAP_DRAWN_DAYS)

        def broken(values: Floats) -> Floats:
            return np.insert(values, gaps, np.nan)

        x = series(broken(middles))
        measured, predicted = (
            self._shown(broken((steps[name] / steps["days"]).to_numpy()))
            for name in ("measured", "predicted")
        )
        layers: list[Layer] = [
            Line(x, predicted, "estimated", "Baseline", dashed=True),
            Line(x, measured, "measured", "Measured", thin=True),
        ]
        if whole:
            fitted = table[table["period"] == BASELINE]
            span = (series([fitted["start"].min()]), series([fitted["after"].max()]))
            layers.insert(0, Spans(*span, "context", "Fitted period"))
        return Chart(
            f"Measured use and the baseline{', by week' if weekly else ''}",
            over_days(x),
            around(self._per("a day"), measured, predicted, from_zero=True),
            tuple(layers),
        )

    def close_up(self) -> Chart:
        """The fortnight in the middle of the baseline, hour by hour."""
        intervals = self.outcome.intervals
        fitted = np.flatnonzero(intervals["period"] == BASELINE)
        start = max(fitted[len(fitted) // 2] - _CLOSE_UP_HOURS // 2, 0)
        part = slice(start, start + _CLOSE_UP_HOURS)
        x = series(ticks(self.outcome.times[part].tz_localize(None)) / DAY)
        measured, predicted = (self._shown(intervals[n][part]) for n in ("measured", "predicted"))
        layers = (
            Line(x, measured, "measured", "Measured", thin=True),
            Line(x, predicted, "estimated", "Baseline", dashed=True, thin=True),
        )
        up = around(self._per("an hour"), measured, predicted, from_zero=True)
        return Chart("Two weeks, hour by hour", over_days(x), up, layers, narrow=False)

    def cumulative(self, saving: Saving) -> Chart:
        table = self.outcome.of(REPORTING)
        x = series([table.index[0], *table["after"]])
        expected, measured = (np.append(0, table[n].cumsum()) for n in ("predicted", "measured"))
        middle, low, high = (
            self._shown(expected * (amount + saving.measured) / saving.expected - measured)
            for amount in saving.avoided
        )
        layers = (
            Band(x, low, high, "estimated", "90 % range"),
            Line((x[0], x[-1]), (0, 0), "context"),
            Line(x, middle, "estimated", "Avoided"),
        )
        return Chart(
            "Avoided use, added up",
            over_days(x),
            around(self._per(""), low, high, from_zero=True),
            layers,
        )


def _routine(periods: pd.DataFrame, model: ChangePoint) -> "pd.Series[float]":
    """Use a day, without adjustments and at the second variable's average."""
    per_day = (periods["measured"] - periods.get("adjustment", 0)) / periods["days"]
    return per_day - model.variable_slope * (periods.get("variable", 0) - model.variable_mean)


def _in(unit: Unit, temperatures_c: Iterable[float]) -> Series:
    return series(map(unit.from_si, temperatures_c))
