"""A house's blower-door test, as blocks."""

import math

import numpy as np

from engine.airtightness.blower_door.analysis import Run, runs
from engine.airtightness.blower_door.fields import FLOW
from engine.airtightness.blower_door.levels import levels_table
from engine.inputs import units
from engine.inputs.records import Record
from engine.inputs.units import Quantity, Unit, UnitSystem
from engine.inputs.words import counted, listed
from engine.results.blocks import (
    Axis,
    Block,
    Chart,
    Column,
    Figure,
    Headline,
    Layer,
    Line,
    Points,
    Table,
    series,
)

_NLA = Quantity((Unit("cm²/m²"), Unit("in²/100 ft²", 6.4516 / 9.290304)))
NLR = Quantity((Unit("L/(s·m²)"), Unit("cfm/ft²", 5.08)))
# Result: label, quantity, decimals, and the result that holds its confidence limits.
_FIGURES = {
    "ach50": ("ACH50", None, 2, "margin_50pa"),
    "q50_l_s": ("Flow at 50 Pa", units.FLOW, 0, "margin_50pa"),
    "ela_10pa_cm2": ("Leakage area at 10 Pa", units.SMALL_AREA, 0, "margin_10pa"),
    "ela_4pa_cm2": ("Leakage area at 4 Pa", units.SMALL_AREA, 0, "margin_4pa"),
    "nla_cm2_m2": ("NLA", _NLA, 2, "margin_10pa"),
    "nlr50_l_s_m2": ("NLR50", NLR, 2, "margin_50pa"),
    "c": ("C, the flow at 1 Pa", units.FLOW, 1, "margin_1pa"),
    "n": ("n", None, 3, "margin_n"),
    "r": ("r", None, 4, ""),
}


def blower_door_blocks(record: Record, system: UnitSystem) -> list[Block]:
    """Empty for a house with no test."""
    tested, ach50 = runs(record), record.number("ach50")
    blocks: list[Block] = []
    if ach50 is not None:
        span = _limits(record, "ach50", 1, 2)
        figure = Figure(
            "Measured",
            f"{ach50:.2f}",
            "ACH50",
            "measured",
            f"95 % limits: {span}" if span else "Blower-door test",
        )
        used = listed(
            [counted(int(run.used.sum()), f"{run.direction} reading") for run in tested] or [""]
        )
        fitted = f"Fitted to {used}{', and averaged' * (len(tested) > 1)}."
        read = "ach50" in (record.result or {})
        blocks.append(Headline((figure,), fitted if read else "As entered, not from readings."))
    if tested:
        blocks.append(_chart(tested, system))
    if record.number("q50_l_s") is not None:
        blocks.append(_figures_table(record, system))
    blocks += [_readings_table(run, system) for run in tested]
    return blocks + ([] if ach50 is None else [levels_table(record)])


def _limits(record: Record, name: str, scale: float, decimals: int) -> str:
    value, margin = record.number(name), record.number(_FIGURES[name][3])
    if value is None or margin is None:
        return ""
    ends = (
        (value - margin, value + margin)
        if name == "n"
        else (value / math.exp(margin), value * math.exp(margin))
    )
    return " to ".join(f"{end * scale:,.{decimals}f}" for end in ends)


def _figures_table(record: Record, system: UnitSystem) -> Table:
    rows = []
    for name, (label, quantity, decimals, _) in _FIGURES.items():
        if (value := record.number(name)) is not None:
            unit = quantity.shown_in(system) if quantity else None
            scale = unit.from_si(1) if unit else 1
            text = f"{value * scale:,.{decimals}f}"
            rows.append(
                (
                    f"{label}, {unit.symbol}" if unit else label,
                    text,
                    _limits(record, name, scale, decimals),
                )
            )
    labels, values, limits = zip(*rows, strict=True)
    columns = [Column("Figure", labels), Column("Value", values, right=True)]
    columns += [Column("95 % limits", limits, right=True)] * any(limits)
    note = "The limits show the scatter of the readings, not the error of the fan or the volume."
    return Table("Test results", tuple(columns), note * any(limits), narrow=True)


def _readings_table(run: Run, system: UnitSystem) -> Table:
    unit = units.FLOW.shown_in(system)
    off = [
        f"{100 * share:+z.1f} %" if used else "excluded"
        for share, used in zip(run.departures, run.used, strict=True)
    ]
    return Table(
        f"{run.direction.capitalize()} readings",
        (
            Column("Pressure, Pa", [f"{pressure:.1f}" for pressure in run.pressure_pa]),
            Column(
                f"Flow, {unit.symbol}", [unit.from_si(flow) for flow in run.flow_l_s.tolist()], 1
            ),
            Column("Off the line", off, right=True),
        ),
        "After the baseline and any temperature correction.",
        narrow=True,
    )


def _log_axis(label: str, values: np.ndarray) -> Axis:
    low, high = values.min() / 1.25, values.max() * 1.25
    steps = (1, 1.5, 2, 3, 4, 5, 7) if high < 12 * low else (1, 2, 5)
    ticks = [
        tick
        for power in range(-2, 6)
        for step in steps
        if low <= (tick := step * 10.0**power) <= high
    ]
    return Axis(
        label, math.log(low), math.log(high), ticks=tuple((math.log(t), f"{t:g}") for t in ticks)
    )


def _chart(tested: list[Run], system: UnitSystem) -> Chart:
    scale = units.FLOW.shown_in(system).from_si(1)
    layers: list[Layer] = []
    for second, run in enumerate(tested):
        x, y = np.log(run.pressure_pa), np.log(run.flow_l_s * scale)
        ends = (min(run.pressure_pa.min(), 50), max(run.pressure_pa.max(), 50))
        fitted = np.log([run.law.flow(end) * scale for end in ends])
        layers.append(Line(series(np.log(ends)), series(fitted), "context", dashed=bool(second)))
        layers.append(
            Points(
                series(x[run.used]),
                series(y[run.used]),
                "measured",
                run.direction.capitalize(),
                "^" if second else "o",
            )
        )
        if not run.used.all():
            layers.append(
                Points(series(x[~run.used]), series(y[~run.used]), "context", "Excluded", "x")
            )
    pressures = np.concatenate([[50], *(run.pressure_pa for run in tested)])
    flows = np.concatenate(
        [[run.law.flow(50) for run in tested], *(run.flow_l_s for run in tested)]
    )
    return Chart(
        "Flow against pressure",
        _log_axis("House pressure (Pa)", pressures),
        _log_axis(FLOW.header(system), flows * scale),
        tuple(layers),
        "Both scales are logarithmic. The line is fitted with more weight on high flows.",
    )
