"""A house's blower-door test, as blocks."""

import math
from typing import NamedTuple

import numpy as np

from engine.airtightness.blower_door.analysis import Run, runs
from engine.airtightness.blower_door.analysis import tested as tested_house
from engine.airtightness.blower_door.fields import CONDITIONS, FLOW, RECORD
from engine.airtightness.blower_door.levels import LEVELS, METRICS, Level, mismatch, verdict
from engine.airtightness.cost.infiltration import flow_l_s
from engine.airtightness.fields import EARLIER_TESTS
from engine.airtightness.wording import chance_text, change_text, flow
from engine.inputs import units
from engine.inputs.fields import as_text
from engine.inputs.problems import Row, with_cells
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
    Message,
    Points,
    Table,
    facts,
    from_rows,
    series,
)
from engine.results.wording import span

_NLA = Quantity((Unit("cm²/m²"), Unit("in²/100 ft²", 6.4516 / 9.290304)))
_NLR = Quantity((Unit("L/(s·m²)"), Unit("cfm/ft²", 5.08)))


class _Result(NamedTuple):
    label: str
    decimals: int
    margin: str = ""
    """The result that holds its confidence limits."""
    quantity: Quantity = Quantity((Unit(""),))

    def header(self, system: UnitSystem) -> str:
        return ", ".join(filter(None, (self.label, self.quantity.shown_in(system).symbol)))

    def text(self, value: float, system: UnitSystem) -> str:
        return f"{self.quantity.shown_in(system).from_si(value):,.{self.decimals}f}"


TEST_RESULTS = {
    "ach50": _Result("ACH50", 2, "margin_50pa"),
    "q50_l_s": _Result("Flow at 50 Pa", 0, "margin_50pa", units.FLOW),
    "ela_10pa_cm2": _Result("Leakage area at 10 Pa", 0, "margin_10pa", units.SMALL_AREA),
    "ela_4pa_cm2": _Result("Leakage area at 4 Pa", 0, "margin_4pa", units.SMALL_AREA),
    "nla_cm2_m2": _Result("NLA", 2, "margin_10pa", _NLA),
    "nlr50_l_s_m2": _Result("NLR50", 2, "margin_50pa", _NLR),
    "c": _Result("C, the flow at 1 Pa", 1, "margin_1pa", units.FLOW),
    "n": _Result("n", 3, "margin_n"),
    "r": _Result("r", 4),
}
_VERDICTS = {
    "met": "{level} is met.",
    "not_met": "{level} is not met.",
    "unguarded": "{level} is not met by this test. An attached house that is tested unguarded is "
    "judged by the B levels.",
    "for_attached": "{level} does not apply: the B levels are for attached houses that are tested "
    "unguarded.",
    "for_unguarded": "{level} does not apply: a guarded test is judged by the A levels.",
    "guarded_unknown": "{level} is for an unguarded test. Say whether this one was guarded.",
}
FIT_METHOD = (
    "The mean baseline is taken off each pressure, flows are corrected by the root of the ratio of "
    "absolute temperatures, and ln Q is fitted to ln Δp with weights Q², as HOT2000 does. The "
    "standards' own texts were not used, so no conformity with one is claimed."
)


def blower_door_blocks(record: Record, system: UnitSystem) -> list[Block]:
    """The test with its record, or what a house still to be tested must reach. Empty for a house
    with neither."""
    tested, ach50 = runs(record), record.number("ach50")
    blocks: list[Block] = []
    if ach50 is not None:
        limits = _limits(record, "ach50", system)
        detail = f"95 % limits: {limits}" if limits else "Blower-door test"
        said = (level_sentence(record, system), progress_sentence(record), _origin(record, tested))
        figure = Figure("Measured", f"{ach50:.2f}", "ACH50", "measured", detail)
        blocks.append(Headline((figure,), " ".join(filter(None, said))))
    elif said_of_level := level_sentence(record, system):
        blocks.append(Message(said_of_level))
    if ach50 is not None or tested:
        blocks += _record_table(record, system)
    if record.number("q50_l_s") is not None:
        blocks.append(_figures_table(record, system))
    if tested:
        blocks.append(_chart(tested, system))
    blocks += [_readings_table(run, system) for run in tested]
    return blocks + _level_table(record, system) + _history_table(record)


def _origin(record: Record, tested: list[Run]) -> str:
    if tested and "ach50" in (record.result or {}):
        used = listed([counted(int(run.used.sum()), f"{run.direction} reading") for run in tested])
        return f"Fitted to {used}, and averaged." if len(tested) > 1 else f"Fitted to {used}."
    if "ach50" not in record.values:
        typed = "leakage area" if record.number("assumed_n") else "flow at 50 Pa"
        return f"Worked out from the {typed} and the volume."
    if record.text("source_file"):
        return "As HOT2000 stored it in the house's file."
    return "As entered, not from readings."


def volume_used_m3(record: Record) -> float | None:
    return record.number("volume_m3") or record.number("volume_used_m3")


def _record_table(record: Record, system: UnitSystem) -> list[Block]:
    pairs = [
        (field.header(system), field.show(record.values[field.name], system))
        for field in (*RECORD, *CONDITIONS)
        if field.name in record.values and field.name not in record.problems
    ]
    if volume := volume_used_m3(record):
        unit = units.VOLUME.shown_in(system)
        origin = "" if record.number("volume_m3") else ", from the floor area"
        pairs.append((f"Volume used ({unit.symbol})", f"{unit.from_si(volume):,.0f}{origin}"))
    return [facts("Record of the test", pairs, narrow=True)] if pairs else []


def level_sentence(record: Record, system: UnitSystem) -> str:
    """Whether the test meets the chosen level or, before a test, what it must reach."""
    level = LEVELS.get(record.text("code_level"))
    if level is None:
        return ""
    if record.number("ach50") is None and mismatch(level, record) in (None, "guarded_unknown"):
        return _to_reach(record, level, system)
    if _volume_is_assumed(record):
        return f"{level.name} cannot be judged on an assumed ceiling height. Give the volume."
    found = verdict(level, record)
    return _VERDICTS[found].format(level=level.name) if found else ""


def _volume_is_assumed(record: Record) -> bool:
    from_flow = "ach50" in (record.result or {})
    return from_flow and not (record.number("volume_m3") or record.number("ceiling_height_m"))


def _to_reach(record: Record, level: Level, system: UnitSystem) -> str:
    sentence, volume = f"{level.name} allows {level.limits[0]:g} ACH50", volume_used_m3(record)
    if volume:
        allowed = flow(flow_l_s(level.limits[0], volume), system)
        sentence += f", which is {allowed} {units.FLOW.shown_in(system).symbol} at 50 Pa"
    if (chance := record.number("level_chance_pct")) is None:
        return f"{sentence}. Only a test can show that it is met."
    return (
        f"{sentence}. Built as such houses usually are, its chance of meeting it is "
        f"{chance_text(chance)}."
    )


def _level_table(record: Record, system: UnitSystem) -> list[Block]:
    level = LEVELS.get(record.text("code_level"))
    if level is None or record.number("ach50") is None or mismatch(level, record):
        return []
    rows = []
    for name, limit in zip(METRICS, level.limits, strict=False):
        if (value := record.number(name)) is not None:
            result = TEST_RESULTS[name]
            rows.append(
                (result.header(system), result.text(value, system), result.text(limit, system))
            )
    note = "Any one of the limits meets the level. " if len(rows) > 1 else ""
    note += f"The limits were read in {level.source}, not in the code's own text."
    heads = ("", Column("Measured", right=True), Column("Limit", right=True))
    return [from_rows(level.name, heads, rows, note, narrow=True)]


def _earlier(record: Record) -> list[tuple[str, float]]:
    """The day and the ACH50 of each earlier test that gives one."""
    tests = EARLIER_TESTS.tests(record.values.get(EARLIER_TESTS.name))
    volume: Row = {"volume_m3": volume_used_m3(record)}
    found = ((test, tested_house(with_cells(volume, test)).number("ach50")) for test in tests)
    return [(_day(Record(test)), ach50) for test, ach50 in found if ach50]


def _day(test: Record) -> str:
    return test.text("tested_on") or as_text(test.values.get("test_year")) or "Not dated"


def progress_sentence(record: Record) -> str:
    """Like “From 5.2 to 3.6 ACH50: 31 % tighter, target met.”"""
    ach50, target = record.number("ach50"), record.number("target_ach50")
    if ach50 is None or not (earlier := _earlier(record)):
        return ""
    first = earlier[0][1]
    met = "" if not target else ", target met" if round(ach50, 2) <= target else ", target not met"
    return f"From {first:.1f} to {ach50:.1f} ACH50: {change_text(first, ach50)}{met}."


def _history_table(record: Record) -> list[Block]:
    if not (rows := _earlier(record)):
        return []
    if ach50 := record.number("ach50"):
        rows.append((_day(record), ach50))
    return [from_rows("All tests of the house", ("Day", Column("ACH50", (), 2)), rows, narrow=True)]


def _limits(record: Record, name: str, system: UnitSystem) -> str:
    result = TEST_RESULTS[name]
    value, margin = record.number(name), record.number(result.margin)
    if value is None or margin is None:
        return ""
    if name == "n":
        ends = value - margin, value + margin
    else:
        ends = value / math.exp(margin), value * math.exp(margin)
    return span(ends, lambda end: result.text(end, system))


def _figures_table(record: Record, system: UnitSystem) -> Table:
    rows = [
        (result.header(system), result.text(value, system), _limits(record, name, system))
        for name, result in TEST_RESULTS.items()
        if (value := record.number(name)) is not None
    ]
    labels, values, limits = zip(*rows, strict=True)
    columns = [Column("Figure", labels), Column("Value", values, right=True)]
    if not any(limits):
        return Table("Test results", tuple(columns), narrow=True)
    note = "The limits show the scatter of the readings, not the error of the fan or the volume."
    columns.append(Column("95 % limits", limits, right=True))
    return Table("Test results", tuple(columns), note, narrow=True)


def _readings_table(run: Run, system: UnitSystem) -> Table:
    unit = units.FLOW.shown_in(system)
    off = [
        f"{100 * share:+z.1f} %" if used else "excluded"
        for share, used in zip(run.departures, run.used, strict=True)
    ]
    return Table(
        f"{run.direction.capitalize()} readings",
        (
            Column("Gauge, Pa", run.as_read[:, 0].tolist(), 1),
            Column(f"Fan, {unit.symbol}", [unit.from_si(q) for q in run.as_read[:, 1].tolist()], 1),
            Column("Corrected, Pa", run.pressure_pa.tolist(), 1),
            Column(
                f"Corrected, {unit.symbol}", [unit.from_si(q) for q in run.flow_l_s.tolist()], 1
            ),
            Column("Off the line", off, right=True),
        ),
        f"Corrected for a baseline of {run.baseline_pa:z.2f} Pa and, where both temperatures are "
        "recorded, for the air's density.",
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
