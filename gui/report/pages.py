"""The report dialog's pages: the client, the firm and the sections."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QByteArray, QLocale, QSettings, Qt
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import (
    QHBoxLayout,
    QLabel,
    QListWidget,
    QListWidgetItem,
    QPushButton,
    QTabWidget,
)

from engine.inputs.attachments import Attachment
from engine.inputs.fields import Field
from engine.inputs.problems import Row, with_cells
from engine.inputs.units import UnitSystem
from engine.job import HEADING, Site
from engine.reporting import details
from engine.reporting.details import CLIENT, FIRM, LEFT_OUT
from gui.document import Document, Focus
from gui.widgets.form import Form, LinesEditor
from gui.widgets.parts import CellEditor
from gui.widgets.pictures import PhotoList, PictureReader

# The firm's details, kept on this computer so that each new job starts with them.

_LETTER_COUNTRIES = (
    "UnitedStates",
    "Canada",
    "Mexico",
    "Philippines",
    "AnyCountry",
    "AnyTerritory",
)


def remember(details: Row, name: str) -> None:
    cell = details.get(name)
    QSettings().setValue(
        f"firm/{name}", QByteArray(cell.content) if isinstance(cell, Attachment) else cell or ""
    )


def remembered() -> Row:
    settings = QSettings()
    details: Row = {} if QLocale().territory().name in _LETTER_COUNTRIES else {"paper": "a4"}
    for field in FIRM:
        stored = settings.value(f"firm/{field.name}")
        if isinstance(stored, QByteArray):
            details[field.name] = Attachment(field.label, bytes(stored.data()))
        elif stored is not None:
            details[field.name] = str(stored)
    return {name: cell for name, cell in details.items() if cell}


class LogoEditor(CellEditor):
    wide = True

    def __init__(self, field: Field, reader: PictureReader) -> None:
        super().__init__()
        self._name, self._shown, self._picture = field.name, b"", QLabel()
        self.choose, self.remove = QPushButton("Choose…"), QPushButton("Remove")
        self.choose.clicked.connect(
            lambda: reader.choose(lambda found: self.edited.emit({self._name: found[0]}))
        )
        self.remove.clicked.connect(lambda: self.edited.emit({self._name: None}))
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self._picture, 1)
        for button in (self.choose, self.remove):
            button.setAutoDefault(False)
            layout.addWidget(button)

    def show_row(self, row: Row, system: UnitSystem) -> None:
        logo = row.get(self._name)
        content = logo.content if isinstance(logo, Attachment) else b""
        self.remove.setEnabled(bool(content))
        if content is not self._shown:
            self._shown, picture = content, QPixmap()
            if picture.loadFromData(content):
                smooth = Qt.TransformationMode.SmoothTransformation
                picture = picture.scaled(110, 44, Qt.AspectRatioMode.KeepAspectRatio, smooth)
            self._picture.setPixmap(picture)


# The pages beside the preview: the client, the firm, the sections and the photos.


class DetailPages(QTabWidget):
    def __init__(self, document: Document, reader: PictureReader) -> None:
        super().__init__()
        self._document = document
        self._site: Focus | None = None
        self.client = Form(CLIENT, {"notes": partial(LinesEditor, lines=10)})
        self.firm = Form(
            FIRM,
            {"contact": partial(LinesEditor, lines=4), "logo": partial(LogoEditor, reader=reader)},
        )
        self.parts, self.photos = QListWidget(), PhotoList(reader)
        self.parts.setAccessibleName("Sections")
        for title, page in (
            ("Client", self.client),
            ("Firm", self.firm),
            ("Sections", self.parts),
            ("Photos", self.photos),
        ):
            self.addTab(page, title)
        self.client.edited.connect(self._edit_heading)
        self.photos.edited.connect(self._edit_photos)
        self.firm.edited.connect(self._edit)
        self.firm.edited.connect(lambda name, row: remember(row, name))
        self.parts.itemChanged.connect(self._tick)
        given = document.job.details
        # A colleague's job keeps its own firm.
        if not any(field.name in given for field in FIRM) and (usual := remembered()):
            document.set_details("firm", given | usual)
        self._show_details()

    def offer_parts(self, parts: Sequence[str]) -> None:
        if list(parts) != [self.parts.item(row).text() for row in range(self.parts.count())]:
            self.parts.clear()
            unticked = details.left_out(self._document.job)
            for part in parts:
                item = QListWidgetItem(part)
                item.setCheckState(
                    Qt.CheckState.Unchecked if part in unticked else Qt.CheckState.Checked
                )
                self.parts.addItem(item)

    def _tick(self, item: QListWidgetItem) -> None:
        job = self._document.job
        unticked = details.left_out(job) - {item.text()}
        if item.checkState() == Qt.CheckState.Unchecked:
            unticked.add(item.text())
        listed = "\n".join(sorted(unticked)) or None
        self._edit("sections", with_cells(job.details, {LEFT_OUT: listed}))

    def _edit(self, name: str, row: Row) -> None:
        self._document.set_details(name, row)
        self._show_details()

    def show_for(self, site: Focus | None, *, whole_job: bool) -> None:
        """The client, notes and photos are those of the one site, or else of the whole job.
        A report on a part of the job has each site's own and no others."""
        self._site = site
        for name in HEADING:
            self.client.editors[name].setEnabled(whole_job or site is not None)
        self.photos.setEnabled(whole_job or site is not None)
        self._show_details()

    def _own(self) -> Site | None:
        return self._site and self._document.sites(self._site.kind)[self._site.row]

    def _set_own(self, site: Site, text: str, typing: str | None = None) -> None:
        if self._site:
            self._document.select(self._site.kind, self._site.row)
            self._document.set_site(self._site.kind, site, text, typing)
        self._show_details()

    def _edit_heading(self, name: str, row: Row) -> None:
        cell = {name: row.get(name)}
        if name in HEADING and (site := self._own()):
            changed = replace(site, values=with_cells(site.values, cell))
            self._set_own(changed, f"change of the {name}", name)
        else:
            self._edit(name, with_cells(self._document.job.details, cell))

    def _edit_photos(self, photos: tuple[Row, ...]) -> None:
        if site := self._own():
            self._set_own(replace(site, photos=photos), "change of the photos")
        else:
            self._document.edit(replace(self._document.job, photos=photos), "change of the photos")
            self._show_details()

    def _show_details(self) -> None:
        job, site = self._document.job, self._own()
        own = {name: site.values.get(name) for name in HEADING} if site else {}
        hidden = dict.fromkeys(() if self.photos.isEnabled() else HEADING)
        self.client.show_row(with_cells(job.details, own | hidden), job.units)
        self.firm.show_row(job.details, job.units)
        self.photos.show_photos(site.photos if site else () if hidden else job.photos)
