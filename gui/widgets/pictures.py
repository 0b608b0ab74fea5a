"""Choosing picture files, and the list of a site's photos with their captions."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

from PySide6.QtCore import QBuffer, QSize, Qt, Signal
from PySide6.QtGui import QIcon, QImageReader, QPixmap
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QVBoxLayout, QWidget

from engine.inputs.attachments import Attachment
from engine.inputs.problems import Row, with_cells
from engine.inputs.records import Record
from engine.progress import Progress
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


class PhotoList(QWidget):
    edited = Signal(object)
    """With all the photos."""

    def __init__(self, reader: PictureReader) -> None:
        super().__init__()
        self._photos: tuple[Row, ...] = ()
        self._others: tuple[Row, ...] = ()
        self._of = ""
        self.list = QListWidget()
        self.list.setAccessibleName("Photos")
        self.list.setIconSize(QSize(64, 48))
        self.list.setToolTip("Double-click a photo to type its caption.")
        self.add = action(self, "Add photos…", lambda: reader.choose(self._take))
        self.remove = action(self, "Remove", self._remove)
        self.list.itemChanged.connect(self._captioned)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(button_row([self.add, self.remove]))
        layout.addWidget(self.list, 1)
        self.list.hide()

    def show_photos(self, every: tuple[Row, ...], of: str = "") -> None:
        """Those of one finding or measure, by its key, or else those of none."""
        photos = tuple(photo for photo in every if photo.get("of", "") == of)
        self._others, self._of = tuple(photo for photo in every if photo.get("of", "") != of), of
        if photos == self._photos:
            return
        self._photos = photos
        self.list.clear()
        self.list.setVisible(bool(photos))
        for photo in map(Record, photos):
            item = QListWidgetItem(_thumbnail(photo.attachment("picture")), photo.text("caption"))
            item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
            self.list.addItem(item)

    def _take(self, pictures: list[Attachment]) -> None:
        of: Row = {"of": self._of} if self._of else {}
        new = (of | {"picture": one, "caption": one.name.rpartition(".")[0]} for one in pictures)
        self.edited.emit((*self._others, *self._photos, *new))

    def _remove(self) -> None:
        if (row := self.list.currentRow()) >= 0:
            self.edited.emit(self._others + self._photos[:row] + self._photos[row + 1 :])

    def _captioned(self, item: QListWidgetItem) -> None:
        photos, row = list(self._photos), self.list.row(item)
        photos[row] = with_cells(photos[row], {"caption": item.text() or None})
        self._photos = tuple(photos)  # so the list is not rebuilt under its own editor
        self.edited.emit(self._others + self._photos)


@lru_cache(maxsize=256)
def _thumbnail(picture: Attachment | None) -> QIcon:
    source = QBuffer()
    source.setData(picture.content if picture else b"")
    reader = QImageReader(source)
    reader.setScaledSize(reader.size().scaled(128, 96, Qt.AspectRatioMode.KeepAspectRatio))
    return QIcon(QPixmap.fromImage(reader.read()))
