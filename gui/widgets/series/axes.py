"""Where a plot's ticks fall, and what they say. Times are seconds on the wall clock."""

import datetime as dt
import math
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from engine.inputs.dates import MONTH_NAMES
from gui import theme

HOUR, DAY = 3_600, 86_400
WEEKDAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")
Span = tuple[float, float]
Ticks = list[tuple[float, str]]
_EPOCH, _FIRST_MONDAY = dt.datetime(1970, 1, 1), 4 * DAY
_STEPS = (300, 900, HOUR, 3 * HOUR, 6 * HOUR, 12 * HOUR, DAY, 2 * DAY, 7 * DAY, 14 * DAY)
_MONTH_STEPS = (1, 2, 3, 6, 12, 24, 60, 120, 1_200)
_PIXELS_FOR_A_TIME = 84


def moment(seconds: float) -> dt.datetime:
    return _EPOCH + dt.timedelta(seconds=round(seconds))


def seconds(time: dt.datetime) -> float:
    return (time - _EPOCH).total_seconds()


def _month(time: dt.datetime) -> str:
    return MONTH_NAMES[time.month - 1][:3]


def spell_time(at: float, *, hours: bool) -> str:
    time = moment(at)
    day = f"{WEEKDAYS[time.weekday()]} {time.day} {_month(time)} {time.year}"
    return f"{day} {time:%H:%M}" if hours else day


def time_ticks(span: Span, width: float) -> Ticks:
    start, end = span
    least = (end - start) * _PIXELS_FOR_A_TIME / max(width, 1)
    if step := next((step for step in _STEPS if step >= least), 0):
        first = math.ceil(start + (_FIRST_MONDAY - start) % step)
        times = ((at, moment(at)) for at in range(first, int(end) + 1, step))
        return [
            (at, f"{t:%H:%M}" if at % DAY else f"{WEEKDAYS[t.weekday()]} {t.day} {_month(t)}")
            for at, t in times
        ]
    months = next((n for n in _MONTH_STEPS if n * 30 * DAY >= least), _MONTH_STEPS[-1])
    counts = range(moment(start).year * 12, moment(end).year * 12 + 12)
    firsts = (dt.datetime(n // 12, n % 12 + 1, 1) for n in counts if not n % months)
    return [(seconds(t), f"{_month(t)} {t.year}") for t in firsts if start <= seconds(t) <= end]


def value_ticks(low: float, high: float) -> Ticks:
    """Round values from at most `low` to at least `high`."""
    if high - low <= 1e-9 * max(abs(high), 1):
        low, high = low - 1, high + 1
    power = 10 ** math.floor(math.log10((high - low) / 6))
    step = next(n * power for n in (1, 2, 5, 10) if n * power * 6 >= high - low)
    decimals = max(0, -math.floor(math.log10(step)))
    steps = range(math.floor(low / step), math.ceil(high / step) + 1)
    return [(n * step, f"{n * step:,.{decimals}f}".replace("-", "−")) for n in steps]


@dataclass(frozen=True)
class Axes:
    box: QRectF
    across: Span
    up: Span

    def x(self, time: float) -> float:
        start, end = self.across
        return self.box.left() + (time - start) / (end - start) * self.box.width()

    def y(self, value: float) -> float:
        low, high = self.up
        return self.box.bottom() - (value - low) / (high - low) * self.box.height()

    def band(self, span: Span) -> QRectF:
        """From top to bottom, and never too thin to see."""
        left, right = (min(max(self.x(at), self.box.left()), self.box.right()) for at in span)
        return QRectF(left, self.box.top(), max(right - left, 1.5), self.box.height())

    def draw(self, painter: QPainter, across: Ticks, up: Ticks) -> None:
        colours, box, align = theme.current(), self.box, Qt.AlignmentFlag
        painter.setPen(QColor(colours.rule))
        for time, _ in across:
            painter.drawLine(QPointF(x := self.x(time), box.top()), QPointF(x, box.bottom() + 3))
        for value, _ in up:
            painter.drawLine(QPointF(box.left(), y := self.y(value)), QPointF(box.right(), y))
        painter.setPen(QColor(colours.muted))
        for time, text in across:
            place = QRectF(self.x(time) - 50, box.bottom() + 7, 100, 20)
            if place.center().x() + 30 < painter.device().width():
                painter.drawText(place, align.AlignHCenter | align.AlignTop, text)
        for value, text in up:
            place = QRectF(0, self.y(value) - 10, box.left() - 6, 20)
            painter.drawText(place, align.AlignRight | align.AlignVCenter, text)
