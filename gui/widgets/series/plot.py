"""A channel's plot: it zooms and pans, and a period on it can be selected."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QWidget

from engine.faults.views import CARPET, OVER_TIME, SCATTER, TYPICAL_WEEK
from gui import theme
from gui.widgets.series import drawing
from gui.widgets.series.drawing import DAY, HOUR, Axes, Span, spell_time

if TYPE_CHECKING:
    from engine.site.series.traces import Trace

PICTURES = {
    OVER_TIME: drawing.over_time,
    CARPET: drawing.carpet,
    TYPICAL_WEEK: drawing.typical_week,
    SCATTER: drawing.scatter,
}
HELP = (
    "Drag to select a period. The wheel or + and − zoom, the right button or the arrows pan, "
    "Home shows all, and Enter selects what is in view."
)
_Key = Qt.Key
_MARGINS = (60, 34, -12, -28)
_ZOOM = 1.4


class Plot(QWidget):
    selected = Signal()
    """When the selection is complete, or gone."""

    def __init__(self) -> None:
        super().__init__()
        self.trace: Trace | None = None
        self.others: tuple[Trace, ...] = ()
        self.picture = next(iter(PICTURES))
        self.view: Span = (0, 1)
        self.selection: Span | None = None
        self.excluded: list[Span] = []
        self._whole: Span = (0, 1)
        self._pressed: float | None = None
        self._pointer: float | None = None
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)
        self.setMinimumHeight(150)
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.setAccessibleName("Plot")
        self.setAccessibleDescription(HELP)

    def show_trace(self, trace: Trace | None, *others: Trace) -> None:
        """A zoom is kept from one channel to the next, so that they can be compared."""
        self.others = others
        zoomed, self.trace = self.view != self._whole, trace
        if trace:
            every = (trace, *others)
            self._whole = (min(one.start for one in every), max(one.end for one in every))
            overlaps = self.view[0] < trace.end and trace.start < self.view[1]
            self.look_at(self.view if zoomed and overlaps else self._whole)
        self.update()

    def show_picture(self, name: str) -> None:
        self.picture = name
        self.select(None)

    def look_at(self, span: Span) -> None:
        first, last = self._whole
        least = min(6 * self.trace.step if self.trace else 1, 2 * DAY)
        length = min(max(span[1] - span[0], least), last - first)
        start = min(max((span[0] + span[1] - length) / 2, first), last - length)
        self.view = (start, start + length)
        self.update()

    def show_all(self) -> None:
        self.look_at(self._whole)

    def zoom(self, factor: float, about: float | None = None) -> None:
        start, end = self.view
        at = (start + end) / 2 if about is None else about
        self.look_at((at - (at - start) / factor, at + (end - at) / factor))

    def pan(self, seconds: float) -> None:
        self.look_at((self.view[0] + seconds, self.view[1] + seconds))

    def select(self, span: Span | None) -> None:
        self.selection = span and self._snapped(span)
        self.update()
        self.selected.emit()

    def _snapped(self, span: Span) -> Span:
        """To whole days, or to hours or quarters of an hour when they can be told apart."""
        length, step = self.view[1] - self.view[0], self.trace.step if self.trace else DAY
        size = 900 if length <= DAY else HOUR if length <= 14 * DAY else DAY
        size = DAY if step >= DAY or self.picture == CARPET else size
        start, end = (round(at / size) * size for at in sorted(span))
        return (start, end) if start < end else (first := min(span) // size * size, first + size)

    @property
    def _box(self) -> QRectF:
        return QRectF(self.rect().adjusted(*_MARGINS))

    @property
    def _has_time_axis(self) -> bool:
        return self.trace is not None and self.picture in (OVER_TIME, CARPET)

    def _time_at(self, x: float) -> float:
        share = min(max((x - self._box.left()) / self._box.width(), 0), 1)
        return self.view[0] + share * (self.view[1] - self.view[0])

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed = self._time_at(event.position().x()) if self._has_time_axis else None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._pointer = self._time_at(event.position().x())
        if self._pressed is not None and event.buttons() & Qt.MouseButton.LeftButton:
            self.selection = self._snapped((self._pressed, self._pointer))
        elif self._pressed is not None and event.buttons():
            self.pan(self._pressed - self._pointer)
        self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        pressed, self._pressed = self._pressed, None
        if pressed is not None and event.button() == Qt.MouseButton.LeftButton:
            self.select((pressed, self._time_at(event.position().x())))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.select(None)
        self.show_all()

    def leaveEvent(self, event: QEvent) -> None:
        self._pointer = None
        self.update()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self._has_time_axis:
            turned = event.angleDelta()
            self.zoom(_ZOOM ** (turned.y() / 120), self._time_at(event.position().x()))
            self.pan(-turned.x() / 1_200 * (self.view[1] - self.view[0]))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, stride = event.key(), (self.view[1] - self.view[0]) / 8
        if key in (_Key.Key_Left, _Key.Key_Right):
            self.pan(stride if key == _Key.Key_Right else -stride)
        elif key in (_Key.Key_Plus, _Key.Key_Equal, _Key.Key_Up, _Key.Key_Minus, _Key.Key_Down):
            self.zoom(1 / _ZOOM if key in (_Key.Key_Minus, _Key.Key_Down) else _ZOOM)
        elif key == _Key.Key_Home:
            self.show_all()
        elif key in (_Key.Key_Return, _Key.Key_Enter, _Key.Key_Escape):
            self.select(self.view if key != _Key.Key_Escape and self._has_time_axis else None)
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        colours = theme.current()
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(colours.paper))
            painter.setPen(QColor(colours.estimated if self.hasFocus() else colours.rule))
            painter.drawRect(self.rect().adjusted(0, 0, -1, -1))
            if not self.trace:
                return
            scene = drawing.Scene(self.trace, self._box, self.view, self.excluded, self.others)
            self._draw_heading(painter, self.trace, PICTURES[self.picture](painter, scene))
            if self.selection:
                band = Axes(self._box, self.view, (0, 1)).band(self.selection)
                painter.fillRect(band, drawing.tint(colours.estimated, 0.25))
                painter.setPen(QColor(colours.estimated))
                painter.drawRect(band)

    def _draw_heading(self, painter: QPainter, trace: Trace, key: drawing.Key) -> None:
        """The key on the right; on the left the unit, and the reading under the pointer."""
        right, metrics = self.width() - 12, painter.fontMetrics()
        painter.setPen(QColor(theme.current().muted))
        for name, brush in reversed(key):
            right -= metrics.horizontalAdvance(name)
            painter.drawText(right, 17, name)
            painter.fillRect(right - 16, 6, 12, 12, brush)
            right -= 28
        reading = self._has_time_axis and self._pointer and trace.reading_at(self._pointer)
        if reading and self.picture != CARPET:
            time = spell_time(reading[0], hours=trace.step < DAY)
            text = f"{drawing.spell_value(reading[1])} {trace.unit}   {time}"
        else:
            span = " to ".join(
                spell_time(at, hours=False)[4:] for at in (self.view[0], self.view[1] - 1)
            )
            text = f"{trace.unit or 'No unit'}   {span}"
        painter.setPen(QColor(theme.current().ink))
        painter.drawText(10, 17, metrics.elidedText(text, Qt.TextElideMode.ElideRight, right))
