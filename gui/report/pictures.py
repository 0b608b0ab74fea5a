"""Choosing picture files, and the page that lists a job's photos with their captions."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QVBoxLayout, QWidget

from engine.inputs.attachments import Attachment
from engine.inputs.problems import with_cells
from engine.inputs.records import Record
from engine.progress import Progress
from engine.reporting.details import PHOTOS
from gui.document import Document
from gui.widgets.labels import Text
from gui.widgets.parts import action, ask_for_files, button_row
from gui.widgets.worker import Worker

_KINDS = "Pictures (*.jpg *.jpeg *.JPG *.png *.PNG *.webp *.tif *.tiff *.bmp *.gif)"


@dataclass(frozen=True)
class PictureReader:
    parent: QWidget
    worker: Worker
    failed: Callable[[BaseException], None]

    def choose(self, take: Callable[[list[Attachment]], None]) -> None:
        paths = ask_for_files(self.parent, "Choose pictures", _KINDS)

        def read(progress: Progress) -> list[Attachment]:
            from engine.results.pictures import read_picture

            pictures = []
            for done, path in enumerate(paths):
                progress(done / len(paths), "")
                pictures.append(read_picture(path))
            return pictures

        if paths:
            self.worker.submit(
                self.parent, f"read {paths}", read, take, failed=self.failed, title="Pictures"
            )


class PhotoPage(QWidget):
    def __init__(self, document: Document, reader: PictureReader) -> None:
        super().__init__()
        self._document, self.list = document, QListWidget()
        self.list.setAccessibleName("Photos")
        self.add = action(self, "Add photos…", lambda: reader.choose(self._take))
        self.remove = action(self, "Remove", self._remove)
        self.list.itemChanged.connect(self._captioned)
        layout = QVBoxLayout(self)
        layout.addWidget(Text("Double-click a photo's line to type its caption.", "muted"))
        layout.addWidget(self.list, 1)
        layout.addWidget(button_row([self.add, self.remove]))
        self._fill()

    @property
    def _photos(self) -> list[Record]:
        return list(self._document.records(PHOTOS))

    def _take(self, pictures: list[Attachment]) -> None:
        new = [Record({"picture": one, "caption": one.name.rpartition(".")[0]}) for one in pictures]
        self._document.set_photos(self._photos + new)
        self._fill()

    def _remove(self) -> None:
        if (row := self.list.currentRow()) >= 0:
            self._document.set_photos([p for at, p in enumerate(self._photos) if at != row])
            self._fill()

    def _captioned(self, item: QListWidgetItem) -> None:
        photos, row = self._photos, self.list.row(item)
        photos[row] = Record(with_cells(photos[row].values, {"caption": item.text() or None}))
        self._document.set_photos(photos)

    def _fill(self) -> None:
        self.list.clear()
        for photo in self._photos:
            item = QListWidgetItem(photo.text("caption"))
            item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
            self.list.addItem(item)
