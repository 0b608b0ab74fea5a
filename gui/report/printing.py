"""Sending a PDF to a printer, so that paper shows exactly what the preview did."""

from PySide6.QtCore import QBuffer, QByteArray, QRectF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtPdf import QPdfDocument
from PySide6.QtPrintSupport import QPrinter

from engine.inputs.problems import InputError
from engine.progress import Cancelled, Progress

_DOTS_PER_POINT = 300 / 72


def open_pdf(document: QPdfDocument, pdf: bytes) -> None:
    document.close()
    for old in document.findChildren(QBuffer):
        old.deleteLater()
    buffer = QBuffer(document)
    buffer.setData(QByteArray(pdf))
    buffer.open(QBuffer.OpenModeFlag.ReadOnly)
    document.load(buffer)


def print_pdf(pdf: bytes, printer: QPrinter, progress: Progress) -> None:
    document = QPdfDocument()
    open_pdf(document, pdf)
    wanted = printer.pageRanges()
    pages = [p for p in range(document.pageCount()) if wanted.isEmpty() or wanted.contains(p + 1)]
    printer.setFullPage(True)
    painter = QPainter()
    if not painter.begin(printer):
        raise InputError("The printer did not take the report. Check it, or save a PDF instead.")
    try:
        paper = printer.paperRect(QPrinter.Unit.DevicePixel)
        for done, page in enumerate(pages):
            progress(done / len(pages), f"Page {page + 1}")
            if done:
                printer.newPage()
            points = document.pagePointSize(page)
            target = QRectF(
                paper.topLeft(), points.scaled(paper.size(), Qt.AspectRatioMode.KeepAspectRatio)
            )
            painter.drawImage(target, document.render(page, (points * _DOTS_PER_POINT).toSize()))
    except Cancelled:
        printer.abort()
        raise
    finally:
        painter.end()
