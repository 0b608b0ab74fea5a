"""Every check of every building, as one table."""

from collections.abc import Iterator, Sequence

from engine.faults import wording
from engine.faults.fields import BUILDING
from engine.faults.finding import Finding, diagnosis_of
from engine.inputs.day_numbers import date_of
from engine.inputs.problems import Value
from engine.inputs.records import Record
from engine.results.blocks import Column, Table
from engine.results.entry_tables import named

_COLUMNS = {  # with their decimals
    "source": None, "fault": None, "status": None, "severity": None, "probability": 2,
    "excess_kwh": 0, "excess_low_kwh": 0, "excess_high_kwh": 0, "cost": 2, "cost_low": 2,
    "cost_high": 2, "onset": None, "last_day": None, "evidence": None, "next_check": None,
    "problems": None,
}  # fmt: skip
_Cells = dict[str, Value | None]


def summary_table(records: Sequence[Record]) -> Table:
    rows = list(_rows(records))
    columns = (Column(name, [row.get(name) for row in rows], d) for name, d in _COLUMNS.items())
    return Table("Diagnosis", tuple(columns))


def _rows(records: Sequence[Record]) -> Iterator[_Cells]:
    for name, record in named(BUILDING, records):
        shared: _Cells = {"source": name, "problems": " ".join(BUILDING.problems(record)) or None}
        if diagnosis := diagnosis_of(record):
            price = wording.price_of(record)
            yield from (shared | _cells(finding, price) for finding in diagnosis.findings)
        else:
            yield shared


def _cells(finding: Finding, price: float | None) -> _Cells:
    cells: _Cells = {
        "fault": finding.check,
        "status": finding.status,
        "severity": finding.severity,
        "probability": None if finding.probability is None else round(finding.probability, 3),
        "evidence": finding.note,
        "next_check": wording.next_step(finding) or None,
    }
    if finding.span:
        first, end = finding.span
        cells |= {"onset": date_of(first).isoformat(), "last_day": date_of(end - 1).isoformat()}
    if excess := finding.excess:
        for end_name, kwh in (("", excess.kwh), ("_low", excess.low), ("_high", excess.high)):
            cells[f"excess{end_name}_kwh"] = round(kwh, 1)
            cells[f"cost{end_name}"] = round(kwh * price, 2) if price else None
    return cells
