"""A report's pages on the screen, with zoom and a way to turn them."""

from functools import partial

from PySide6.QtCore import QPointF, QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtPdf import QPdfDocument
from PySide6.QtPdfWidgets import QPdfView
from PySide6.QtWidgets import QLabel, QSpinBox, QToolBar, QVBoxLayout, QWidget

from gui import theme
from gui.report.printing import open_pdf
from gui.widgets.parts import action

_STEP, _SMALLEST, _LARGEST = 1.25, 0.25, 4.0
_Zoom, _Keys = QPdfView.ZoomMode, QKeySequence.StandardKey


class Preview(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.pages, self.view = QPdfDocument(self), QPdfView(self)
        self.view.setDocument(self.pages)
        self.view.setPageMode(QPdfView.PageMode.MultiPage)
        self.view.setZoomMode(_Zoom.FitToWidth)
        self.page, self._count = QSpinBox(minimum=1, prefix="Page "), QLabel()
        self.page.setAccessibleName("Page")
        self.page.valueChanged.connect(self._turn)
        self.view.pageNavigator().currentPageChanged.connect(self._follow)
        self.zooms = {
            "zoom-out": action(self, "Zoom out", partial(self._zoom, 1 / _STEP), _Keys.ZoomOut),
            "zoom-in": action(self, "Zoom in", partial(self._zoom, _STEP), _Keys.ZoomIn),
            "move-horizontal": action(self, "Fit the width", partial(self._fit, _Zoom.FitToWidth)),
            "file": action(self, "Fit a whole page", partial(self._fit, _Zoom.FitInView)),
        }
        bar, layout = QToolBar(), QVBoxLayout(self)
        bar.setIconSize(theme.ICON_SIZE)
        for icon, zoom in self.zooms.items():
            zoom.setIcon(theme.icon(icon))
            bar.addAction(zoom)
        bar.addSeparator()
        bar.addWidget(self.page)
        bar.addWidget(self._count)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(bar)
        layout.addWidget(self.view, 1)

    def show_pdf(self, pdf: bytes) -> None:
        """At the place that was being read."""
        scroller = self.view.verticalScrollBar()
        place = scroller.value()
        open_pdf(self.pages, pdf)
        self.page.setMaximum(self.pages.pageCount())
        self._count.setText(f" of {self.pages.pageCount()}")
        QTimer.singleShot(0, self, lambda: scroller.setValue(place))

    def _turn(self, page: int) -> None:
        self.view.pageNavigator().jump(page - 1, QPointF())

    def _follow(self, index: int) -> None:
        self.page.blockSignals(True)
        self.page.setValue(index + 1)
        self.page.blockSignals(False)

    def _fit(self, mode: QPdfView.ZoomMode) -> None:
        self.view.setZoomMode(mode)

    def _zoom(self, factor: float) -> None:
        """From the size in view, however that was chosen."""
        view, size = self.view, self.pages.pagePointSize(0) * self.logicalDpiX() / 72
        across = view.viewport().width() / max(size.width(), 1)
        shown = {
            _Zoom.FitToWidth: across,
            _Zoom.FitInView: min(across, view.viewport().height() / max(size.height(), 1)),
        }.get(view.zoomMode(), view.zoomFactor())
        view.setZoomMode(_Zoom.Custom)
        view.setZoomFactor(min(max(shown * factor, _SMALLEST), _LARGEST))
