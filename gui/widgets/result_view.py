"""Result blocks on the screen."""

import html
from collections.abc import Sequence

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QImage, QPainter, QPaintEvent, QPalette, QResizeEvent
from PySide6.QtWidgets import QGridLayout, QLabel, QScrollArea, QSizePolicy, QVBoxLayout, QWidget

from engine.progress import Progress
from engine.results.blocks import (
    Block,
    Chart,
    Figure,
    Headline,
    Message,
    Pictures,
    Subheading,
    Table,
    in_rows,
    is_half_width,
)
from engine.results.palette import Palette
from gui import theme
from gui.widgets.labels import Text
from gui.widgets.worker import Worker

# Result blocks as Qt rich text. Every piece of text is escaped.


def escape(text: str) -> str:
    return html.escape(text).replace(" %", "&nbsp;%").replace("\n", "<br>")


def to_html(block: Headline | Message | Subheading | Table | Pictures, colours: Palette) -> str:
    if isinstance(block, Headline):
        return _headline(block, colours)
    if isinstance(block, Table):
        return _table(block, colours)
    if isinstance(block, Subheading):
        return f"<b>{escape(block.text)}</b>"
    if isinstance(block, Pictures):
        return escape("; ".join(picture.caption for picture in block.pictures))
    if block.level != "warning":
        return escape(block.text)
    return (
        f'<table width="100%" cellpadding="5" cellspacing="0" bgcolor="{colours.warning_paper}">'
        f'<tr><td style="color:{colours.warning}">{escape(block.text)}</td></tr></table>'
    )


def _headline(headline: Headline, colours: Palette) -> str:
    """The sentence stands under the cards, so that it fits however narrow the window is."""
    cards = "".join(_card(f, colours, leads=not i) for i, f in enumerate(headline.figures))
    return (
        f'<table cellpadding="8" cellspacing="0" style="margin-bottom:8px"><tr>{cards}</tr></table>'
        f'<div style="font-size:large">{escape(headline.sentence)}</div>'
    )


def _card(figure: Figure, colours: Palette, *, leads: bool) -> str:
    """A measurement is a solid card and an estimate a dashed outline."""
    tone = getattr(colours, figure.basis)
    if figure.basis == "measured":
        look, tone = f"background-color:{tone}; color:{colours.paper}", colours.paper
    else:
        look = f"border:1px dashed {tone}"
    return (
        f'<td valign="top" style="{look}; padding:6px 12px">'
        f"<b>{escape(figure.label)}</b><br>"
        f'<nobr><b style="font-size:{26 if leads else 18}pt; color:{tone}">{escape(figure.value)}'
        f"</b>&nbsp;{escape(figure.unit)}</nobr><br>{escape(figure.detail)}</td>"
        '<td style="padding:4px"></td>'
    )


def _table(table: Table, colours: Palette) -> str:
    rule = f"border-bottom:1px solid {colours.rule}"
    muted = f"color:{colours.muted}"

    def row(texts: Sequence[str], styles: Sequence[str]) -> str:
        cells = (
            f'<td align="{"right" if column.aligned_right else "left"}" style="{rule}; {style}">'
            f"{escape(text)}</td>"
            for column, text, style in zip(table.columns, texts, styles, strict=True)
        )
        return f"<tr>{''.join(cells)}</tr>"

    styles = ["white-space:pre" if column.aligned_right else "" for column in table.columns]
    rows = []
    if table.has_header:
        rows.append(row([column.header for column in table.columns], [muted] * len(styles)))
    else:
        styles[0] = f"{muted}; white-space:pre"
    rows += [row(texts, styles) for texts in table.rows()]
    title = f"<b>{escape(table.title)}</b>" if table.title else ""
    note = f'<div style="{muted}; margin-top:4px">{escape(table.note)}</div>' if table.note else ""
    look = 'width="100%" cellpadding="3" cellspacing="0" style="border-collapse:collapse"'
    return f"{title}<table {look}>{''.join(rows)}</table>{note}"


# A chart on the screen. It is drawn in the background; the last picture stays until then.

_HEIGHT = 232
_PIXELS_PER_INCH = 104


class ChartView(QWidget):
    def __init__(self, worker: Worker) -> None:
        super().__init__()
        self._worker = worker
        self._asked: object = None
        self.chart: Chart | None = None
        self.image = QImage()
        self.setFixedHeight(_HEIGHT)
        self.setMinimumWidth(240)

    def show_chart(self, chart: Chart) -> None:
        self.chart = chart
        self.setAccessibleName(chart.title)
        self._draw()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._draw()

    def changeEvent(self, event: QEvent) -> None:
        self._draw()

    def paintEvent(self, event: QPaintEvent) -> None:
        self._draw()  # the window may have moved to a screen of another density
        with QPainter(self) as painter:
            painter.drawImage(0, 0, self.image)

    def _draw(self) -> None:
        chart, colours, ratio = self.chart, theme.current(), self.devicePixelRatioF()
        inches = (self.width() / _PIXELS_PER_INCH, self.height() / _PIXELS_PER_INCH)
        asked = (chart, colours, ratio, inches)
        if chart is None or asked == self._asked or not self.isVisible():
            return
        self._asked = asked

        def draw(_: Progress) -> QImage:
            from engine.results.charts import to_pixels

            pixels, width, height = to_pixels(chart, inches, _PIXELS_PER_INCH * ratio, colours)
            image = QImage(pixels, width, height, QImage.Format.Format_RGBA8888).copy()
            image.setDevicePixelRatio(ratio)
            return image

        self._worker.submit(self, "draw", draw, self._show)

    def _show(self, image: QImage) -> None:
        self.image = image
        self.update()


class _ChartPanel(QWidget):
    def __init__(self, worker: Worker) -> None:
        super().__init__()
        self._title, self._chart, self._note = (
            Text(bold=True),
            ChartView(worker),
            Text(colour="muted"),
        )
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(2)
        for widget in (self._title, self._chart, self._note):
            layout.addWidget(widget)
        layout.addStretch()

    def show_chart(self, chart: Chart) -> None:
        self._title.setText(chart.title)
        self._note.setText(chart.note)
        self._chart.show_chart(chart)


class ResultView(QScrollArea):
    """Widgets are reused from one result to the next, so nothing flickers while typing."""

    def __init__(self, worker: Worker) -> None:
        super().__init__()
        self._worker = worker
        self.blocks: Sequence[Block] = ()
        self._labels: list[QLabel] = []
        self._charts: list[_ChartPanel] = []
        self._shape: list[tuple[bool, list[bool]]] = []
        """For each row: whether its blocks are half as wide, and which are charts."""
        self._page = QWidget()
        self._page.setBackgroundRole(QPalette.ColorRole.Base)
        self._page.setAutoFillBackground(True)
        self._grid = QGridLayout()
        self._grid.setHorizontalSpacing(24)
        self._grid.setVerticalSpacing(12)
        for column in (0, 1):
            self._grid.setColumnStretch(column, 1)
        self._layout = QVBoxLayout(self._page)
        self._layout.setContentsMargins(16, 12, 16, 12)
        self._layout.addLayout(self._grid)
        self._layout.addStretch()
        self.setWidget(self._page)
        self.setWidgetResizable(True)
        self.setAccessibleName("Result")
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)

    def add_footer(self, widget: QWidget) -> None:
        self._layout.insertWidget(self._layout.count() - 1, widget)

    def show_blocks(self, blocks: Sequence[Block]) -> None:
        self.blocks = blocks
        rows = in_rows(blocks)
        shape = [(is_half_width(row), [isinstance(block, Chart) for block in row]) for row in rows]
        if shape != self._shape:
            self._shape = shape
            self._arrange()
        charts = [block for block in blocks if isinstance(block, Chart)]
        for panel, chart in zip(self._charts, charts, strict=False):
            panel.show_chart(chart)
        others = [block for block in blocks if not isinstance(block, Chart)]
        for label, block in zip(self._labels, others, strict=False):
            label.setText(to_html(block, theme.current()))

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            self.show_blocks(self.blocks)
        super().changeEvent(event)

    def _arrange(self) -> None:
        kinds = [is_chart for _, row in self._shape for is_chart in row]
        self._charts += [_ChartPanel(self._worker) for _ in range(sum(kinds) - len(self._charts))]
        self._labels += [_BlockLabel() for _ in range(kinds.count(False) - len(self._labels))]
        for widget in (*self._charts, *self._labels):
            self._grid.removeWidget(widget)
        charts, labels = iter(self._charts), iter(self._labels)
        for row, (half, cells) in enumerate(self._shape):
            for column, is_chart in enumerate(cells):
                widget = next(charts) if is_chart else next(labels)
                widget.setSizePolicy(_SHARES_THE_WIDTH)
                self._grid.addWidget(widget, row, column, 1, 1 if half else 2)
                widget.show()
        for widget in (*charts, *labels):
            widget.hide()


_SHARES_THE_WIDTH = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
_SHARES_THE_WIDTH.setHeightForWidth(True)


class _BlockLabel(QLabel):
    """The layout gives it its width, and asks for its height at that width. Qt's own hints would
    set the text several times more, in search of a pleasing shape."""

    def __init__(self) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.RichText)
        self.setWordWrap(True)
        self.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)

    def sizeHint(self) -> QSize:
        return QSize(0, 0)

    def minimumSizeHint(self) -> QSize:
        return QSize(0, 0)
