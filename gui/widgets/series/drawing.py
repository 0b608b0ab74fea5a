"""Painting readings and their axes."""

from __future__ import annotations

import datetime as dt
import math
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QIcon, QImage, QPainter, QPen, QPixmap

from engine.faults import views
from engine.inputs.dates import MONTH_NAMES
from engine.results.palette import LIGHT, Palette
from gui import theme

if TYPE_CHECKING:
    from engine.site.series.traces import Trace

# Where a plot's ticks fall, and what they say. Times are seconds on the wall clock.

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

    def draw_strokes(self, painter: QPainter, strokes: list[tuple[float, ...]]) -> None:
        """Each is a time and a value, twice. None is left without length, so that it shows."""
        x, y = self.x, self.y
        painter.setClipRect(self.box.adjusted(0, -1, 1, 1))
        painter.drawLines([QLineF(x(a), y(b), x(c) + 0.01, y(d)) for a, b, c, d in strokes])
        painter.setClipping(False)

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


# The pictures: over time, as a carpet, as a typical week, and one channel against another.

Key = list[tuple[str, QBrush]]
"""What the colours in a picture mean."""
_STRIP = 5


@dataclass(frozen=True)
class Scene:
    trace: Trace
    box: QRectF
    view: Span
    excluded: list[Span]
    others: tuple[Trace, ...] = ()
    """To draw beside it, or the one to set it against."""

    @property
    def width(self) -> int:
        return max(int(self.box.width()), 1)


def tint(colour: str, opacity: float) -> QColor:
    tinted = QColor(colour)
    tinted.setAlphaF(opacity)
    return tinted


def over_time(painter: QPainter, scene: Scene) -> Key:
    if scene.others:
        return _together(painter, scene)
    colours, key = theme.current(), []
    strokes = scene.trace.strokes(*scene.view, scene.width)
    values = [value for stroke in strokes for value in stroke[1::2]] or [0, 1]
    low, high = min(values), max(values)
    up = value_ticks(0 if 0 < low < high / 2 else low, high)
    axes = Axes(scene.box, scene.view, (up[0][0], up[-1][0]))
    axes.draw(painter, time_ticks(scene.view, scene.width), up)
    shades = {"Gap": colours.context, "Flat run": colours.kinds[1], "Dropout": colours.kinds[3]}
    for name, spans in scene.trace.marks(*scene.view, scene.width).items():
        key.append((name, QBrush(QColor(shades[name]))))
        for band in map(axes.band, spans):
            painter.fillRect(band, tint(shades[name], 0.25))
            band.setTop(band.bottom() - _STRIP)
            painter.fillRect(band, key[-1][1])
    painter.setPen(QPen(QColor(colours.measured), 0))
    axes.draw_strokes(painter, strokes)
    return key + _hatch_excluded(painter, axes, scene)


def _together(painter: QPainter, scene: Scene) -> Key:
    """Channels in one unit share a strip, and the strips share the time."""
    colours, traces = theme.current(), (scene.trace, *scene.others)
    units, box = list(dict.fromkeys(trace.unit for trace in traces)), scene.box
    line = painter.fontMetrics().lineSpacing() + 6
    height = (box.height() + line) / len(units)
    for place, unit in enumerate(units):
        strip = QRectF(box.left(), box.top() + place * height + line / 2, box.width(), 0)
        strip.setHeight(height - 1.5 * line)
        alike = {
            at: trace.strokes(*scene.view, scene.width)
            for at, trace in enumerate(traces)
            if trace.unit == unit
        }
        values = [v for strokes in alike.values() for one in strokes for v in one[1::2]] or [0, 1]
        up, across = value_ticks(min(values), max(values)), time_ticks(scene.view, scene.width)
        axes = Axes(strip, scene.view, (up[0][0], up[-1][0]))
        across = across if place == len(units) - 1 else [(time, "") for time, _ in across]
        axes.draw(painter, across, up[:: 1 + int(len(up) * line / 1.5 / max(strip.height(), 1))])
        left = strip.left()
        for at, strokes in alike.items():
            painter.setPen(QPen(QColor(colours.kinds[at % len(colours.kinds)]), 0))
            painter.drawText(QPointF(left, strip.top() - 4), _labelled(traces[at]))
            left += painter.fontMetrics().horizontalAdvance(_labelled(traces[at])) + 16
            axes.draw_strokes(painter, strokes)
        _hatch_excluded(painter, axes, scene)
    return []


def _labelled(trace: Trace) -> str:
    return views.labelled(trace.name, trace.unit)


def scatter(painter: QPainter, scene: Scene) -> Key:
    """The readings of the period that was last in view."""
    colours = theme.current()
    if not scene.others:
        return []
    pairs = views.paired(scene.trace, scene.others[0], *scene.view)
    xs, ys = ([pair[at] for pair in pairs] or [0, 1] for at in (0, 1))
    across, up = value_ticks(min(xs), max(xs)), value_ticks(min(ys), max(ys))
    axes = Axes(scene.box, (across[0][0], across[-1][0]), (up[0][0], up[-1][0]))
    axes.draw(painter, across, up)
    dots = QPen(tint(colours.measured, 0.45), 4)
    dots.setCapStyle(Qt.PenCapStyle.RoundCap)
    painter.setPen(dots)
    painter.drawPoints([QPointF(axes.x(x), axes.y(y)) for x, y in pairs])
    return [(f"Across: {_labelled(scene.others[0])}", dots.brush())]


def carpet(painter: QPainter, scene: Scene) -> Key:
    cells, ramp = scene.trace.carpet, _ramp(theme.current())
    axes = Axes(scene.box, scene.view, (24, 0))
    hours = [(float(hour), f"{hour:02}:00") for hour in range(0, 25, 6)]
    axes.draw(painter, time_ticks(scene.view, scene.width), hours)
    missing = QBrush(QColor(theme.current().context), Qt.BrushStyle.Dense6Pattern)
    painter.fillRect(scene.box, missing)
    image = QImage(cells.shades, cells.days, cells.rows, cells.days, QImage.Format.Format_Indexed8)
    image.setColorTable(ramp)
    start, end = ((at - cells.start) / DAY for at in scene.view)
    painter.drawImage(scene.box, image, QRectF(start, 0, end - start, cells.rows))
    levels = ((cells.low, 1), ((cells.low + cells.high) / 2, 128), (cells.high, 255))
    key = [(spell_value(value), QBrush(QColor(ramp[shade]))) for value, shade in levels]
    return [*key, ("No reading", missing), *_hatch_excluded(painter, axes, scene)]


def typical_week(painter: QPainter, scene: Scene) -> Key:
    colours = theme.current()
    slots = scene.trace.typical_week(*scene.view, scene.excluded)
    low = min((least for _, _, least, _, _ in slots), default=0)
    high = max((most for *_, most in slots), default=1)
    up = value_ticks(0 if 0 < low < high / 2 else low, high)
    axes = Axes(scene.box, (0, 7 * DAY), (up[0][0], up[-1][0]))
    axes.draw(painter, [(day * DAY, "") for day in range(8)], up)
    for day, name in enumerate(WEEKDAYS):
        place = QRectF(axes.x(day * DAY + 12 * HOUR) - 40, scene.box.bottom() + 7, 80, 20)
        painter.drawText(place, Qt.AlignmentFlag.AlignHCenter, name)
    spread, lines, before = tint(colours.measured, 0.2), [], None
    for start, end, least, middle, most in slots:
        left, right, y = round(axes.x(start)), round(axes.x(end)), axes.y(middle)
        painter.fillRect(QRectF(QPointF(left, axes.y(most)), QPointF(right, axes.y(least))), spread)
        if before and before[0] == start:
            lines.append(QLineF(left, before[1], left, y))
        lines.append(QLineF(left, y, right, y))
        before = (end, y)
    painter.setPen(QPen(QColor(colours.measured), 1.5))
    painter.drawLines(lines)
    return [("Median", QBrush(QColor(colours.measured))), ("8 weeks in 10", QBrush(spread))]


def plot_icon() -> QIcon:
    """Three bars, in a colour that shows in both themes."""
    picture = QPixmap(32, 32)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        for left, height in ((2, 14), (12, 26), (22, 20)):
            painter.fillRect(left, 30 - height, 8, height, QColor(LIGHT.estimated).lighter(120))
    return QIcon(picture)


def spell_value(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{round(value, 9):.3g}"


def _hatch_excluded(painter: QPainter, axes: Axes, scene: Scene) -> Key:
    colours = theme.current()
    hatch = QBrush(QColor(colours.warning), Qt.BrushStyle.BDiagPattern)
    seen = [span for span in scene.excluded if span[1] > scene.view[0] and span[0] < scene.view[1]]
    for band in map(axes.band, seen):
        painter.fillRect(band, tint(colours.paper, 0.6))
        painter.fillRect(band, hatch)
    return [("Excluded", hatch)] if seen else []


@cache
def _ramp(colours: Palette) -> list[int]:
    """Ever further from the paper's colour, so that it also reads without colour."""
    stops = [QColor(colour) for colour in (colours.panel, colours.estimated, colours.measured)]
    ramp = [0]
    for shade in range(255):
        part, share = divmod(shade / 127.001, 1)
        near, far = ((c.red(), c.green(), c.blue()) for c in stops[int(part) : int(part) + 2])
        mixed = (round(a + (b - a) * share) for a, b in zip(near, far, strict=True))
        ramp.append(QColor(*mixed).rgba())
    return ramp
