"""Whether a file writes the day or the month first."""

import re

import numpy as np

from engine.inputs.dates import ORDERS, Order, day_order, in_words, order_stated
from engine.inputs.fields import as_text
from engine.inputs.problems import InputError
from engine.meters.series.channel import DAY, times_at
from engine.meters.series.formats.moments import Moments
from engine.meters.series.formats.table import Column, Table
from engine.meters.series.questions import Question

_SLIPS = 0.02
"""Up to this share of a file's telling dates may be typing slips."""


def order_of(table: Table, column: Column, moments: Moments, answer: Order | None) -> Order:
    first, second = (moments.days[order] for order in ORDERS)
    only = {
        o: np.isnan(moments.days[other]) & ~np.isnan(moments.days[o])
        for o, other in (ORDERS, ORDERS[::-1])
    }
    fewer, more = sorted(ORDERS, key=lambda order: int(only[order].sum()))
    if only[fewer].sum() > max(_SLIPS * only[more].sum(), only[more].sum() > 1):
        a, b = (int(only[order].argmax()) for order in ORDERS)
        raise InputError(
            f"{table.place(a, column)} (“{as_text(column.cells[a])}”) has the day first, and row "
            f"{table.rows[b]} (“{as_text(column.cells[b])}”) the month. Write them all one way."
        )
    unclear = np.abs(first - second) > 0
    if only[more].any() or not unclear.any():
        return more
    titles = " ".join(as_text(cell) for row in table.above for cell in row) + f" {column.header}"
    told = day_order(re.findall(r"\d\d?[-/.]\d\d?[-/.]\d{2,4}", titles))
    if told := answer or told or order_stated(f"{titles} {column.unit}"):
        return told
    if unbroken := _unbroken(moments):
        table.remarks.notes.append(
            f"{table.name}: dates were read {unbroken}, the only way in which its days follow on."
        )
        return unbroken
    at = int(unclear.argmax())
    days = times_at(np.array([first[at], second[at]], np.int64))
    one, other = (in_words(day) for day in days.date)
    raise Question(
        f"{table.place(at, column)}: “{as_text(column.cells[at])}” could be {one} or {other}.",
        "dates",
        {ORDERS[0]: f"Day first: {one}", ORDERS[1]: f"Month first: {other}"},
        "--day-first or --month-first",
    )


def _unbroken(moments: Moments) -> Order | None:
    """Readings that run on through midnight do not leap a month at it. One reading for each date
    proves nothing: it could be days or months."""
    days = {order: np.unique(its[~np.isnan(its)]) for order, its in moments.days.items()}
    count = len(days[ORDERS[0]])
    hours = np.unique(moments.clock[~np.isnan(moments.clock)] // 3_600)
    following = [order for order, its in days.items() if (np.diff(its) == DAY).all()]
    return following[0] if count > 1 and len(following) == 1 and len(hours) >= 24 else None
