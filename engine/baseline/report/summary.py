"""Many meters in one table."""

from collections.abc import Sequence

from engine.baseline.fields import METER
from engine.baseline.wording import percent_range
from engine.inputs.records import Record, result_names
from engine.results.blocks import Column, Table
from engine.results.entry_tables import names

_ENDS = ("", "_low", "_high")
_ALWAYS = {"cvrmse_pct": 2, "nmbe_pct": 2} | {f"savings{end}_pct": 2 for end in _ENDS}
_MORE = {
    "verdict": None, "method": None, "r2": 3, "reporting_days": 1, "unit": None,
    "adjusted_baseline": 1, "measured": 1, **{f"avoided_energy{end}": 1 for end in _ENDS},
    "guideline14_band_pct": 2,
}  # fmt: skip
_WHEN_ASKED = {
    name.format(end): 2
    for name in ("avoided_cost{}", "typical_year_savings{}_pct", "typical_year_avoided_energy{}")
    for end in _ENDS
}


def _results(records: Sequence[Record], name: str, decimals: int | None) -> Column:
    if decimals is None:
        return Column(name, [record.text(name) or None for record in records])
    numbers = (record.number(name) for record in records)
    return Column(
        name, [None if n is None else round(n, decimals) + 0.0 for n in numbers], decimals
    )


def summary_table(records: Sequence[Record]) -> Table:
    held = result_names(records)
    more = _MORE | {name: decimals for name, decimals in _WHEN_ASKED.items() if name in held}
    columns = (
        Column("meter", names(METER, records)),
        *(_results(records, *column) for column in _ALWAYS.items()),
        Column("problems", [" ".join(METER.problems(record)) or None for record in records]),
        *(_results(records, *column) for column in more.items()),
    )
    return Table("Savings", columns)


def page_table(named: Sequence[tuple[str, Record]]) -> Table:
    meters, records = zip(*named, strict=True)
    ranges = [percent_range(*(r.number(f"savings{end}_pct") for end in _ENDS[1:])) for r in records]
    columns = (
        Column("Meter", meters),
        Column("Model", [record.text("method") for record in records]),
        Column("CV(RMSE), %", [record.number("cvrmse_pct") for record in records], 1),
        Column("Saving, %", [record.number("savings_pct") for record in records], 1),
        Column("90 % range", ranges, right=True),
        Column("Verdict", [record.text("verdict").capitalize() for record in records]),
    )
    return Table("", columns, "Savings are estimates. “Cannot tell”: the range includes zero.")
