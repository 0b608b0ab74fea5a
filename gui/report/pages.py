"""The report dialog's pages: the client, the summary, the firm and the sections."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QByteArray, QLocale, QSettings, Qt
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import (
    QHBoxLayout,
    QLabel,
    QListWidget,
    QListWidgetItem,
    QPlainTextEdit,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from engine.inputs.attachments import Attachment
from engine.inputs.fields import Field
from engine.inputs.problems import Row, with_cells
from engine.inputs.units import UnitSystem
from engine.job import HEADING, Site, is_heading
from engine.reporting import details
from engine.reporting.details import CLIENT, FIRM, LEFT_OUT
from gui.document import Document, Focus
from gui.widgets.form import Form, LinesEditor
from gui.widgets.labels import Text
from gui.widgets.parts import CellEditor, Pages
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


# The pages beside the preview.


class DetailPages(Pages):
    def __init__(self, document: Document, reader: PictureReader) -> None:
        super().__init__()
        self._document = document
        self._site: Focus | None = None
        self.client = Form(CLIENT, {"notes": partial(LinesEditor, lines=5)})
        self.firm = Form(
            FIRM,
            {"contact": partial(LinesEditor, lines=4), "logo": partial(LogoEditor, reader=reader)},
        )
        self.parts, self.photos = QListWidget(), PhotoList(reader)
        self.client.add_footer(self.photos)
        self._kind, self._ours, self._has_heading = "", "", False
        self.summary = QPlainTextEdit(tabChangesFocus=True)
        self.summary.setAccessibleName("Summary")
        self.start_again = QPushButton("Start again from Wattwalk's")
        words, layout = QWidget(), QVBoxLayout()
        words.setLayout(layout)
        layout.addWidget(Text("This summary is yours to reword.", "muted"))
        layout.addWidget(self.summary, 1)
        layout.addWidget(self.start_again)
        self.summary.textChanged.connect(lambda: self._edit_summary(self.summary.toPlainText()))
        self.start_again.clicked.connect(lambda: self._edit_summary(self._ours))
        self.parts.setAccessibleName("Sections")
        for title, page in (
            ("Client", self.client),
            ("Summary", words),
            ("Firm", self.firm),
            ("Sections", self.parts),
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

    def offer(self, parts: Mapping[str, bool], our_summary: str) -> None:
        self.parts.blockSignals(True)
        if list(parts) != [self.parts.item(row).text() for row in range(self.parts.count())]:
            self.parts.clear()
            self.parts.addItems(list(parts))
        for row, ticked in enumerate(parts.values()):
            state = Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked
            self.parts.item(row).setCheckState(state)
        self.parts.blockSignals(False)
        self._ours = our_summary
        self._show_details()

    def _tick(self, item: QListWidgetItem) -> None:
        job, ticked = self._document.job, item.checkState() == Qt.CheckState.Checked
        unticked = details.left_out(job) - {item.text()} | (set() if ticked else {item.text()})
        cells: Row = {LEFT_OUT: "\n".join(sorted(unticked)) or None}
        if item.text() == details.COVER:
            cells[details.WITH_COVER] = "yes" if ticked else None
        self._edit("sections", with_cells(job.details, cells))

    def _edit(self, name: str, row: Row) -> None:
        self._document.set_details(name, row)
        self._show_details()

    def show_for(self, site: Focus | None, kind: str, *, whole_job: bool) -> None:
        """The client, notes, photos and summary are those of the one site, or else of the whole
        job. A report on a part of the job has each site's own and no others."""
        if (site, kind) != (self._site, self._kind):
            self._ours = ""
        self._site, self._kind, self._has_heading = site, kind, whole_job or site is not None
        for part in (*(self.client.editors[name] for name in HEADING), self.photos):
            part.setEnabled(self._has_heading)
        self._show_details()

    def _own(self) -> Site | None:
        return self._site and self._document.sites(self._site.kind)[self._site.row]

    def _set_own(self, site: Site, text: str, typing: str | None = None) -> None:
        if self._site:
            self._document.select(self._site.kind, self._site.row)
            self._document.set_site(self._site.kind, site, text, typing)
        self._show_details()

    def _edit_heading(self, name: str, row: Row) -> None:
        self._set_heading(name, {name: row.get(name)})

    def _edit_summary(self, text: str) -> None:
        own = text != self._ours
        cells: Row = {
            details.summary_name(self._kind): text if own else None,
            details.basis_name(self._kind): self._ours if own else None,
        }
        self._set_heading("summary", cells)

    def _set_heading(self, what: str, cells: Row) -> None:
        if all(map(is_heading, cells)) and (site := self._own()):
            changed = replace(site, values=with_cells(site.values, cells))
            self._set_own(changed, f"change of the {what}", what)
        else:
            self._edit(what, with_cells(self._document.job.details, cells))

    def _edit_photos(self, photos: tuple[Row, ...]) -> None:
        if site := self._own():
            self._set_own(replace(site, photos=photos), "change of the photos")
        else:
            self._document.edit(replace(self._document.job, photos=photos), "change of the photos")
            self._show_details()

    def _show_details(self) -> None:
        job, site = self._document.job, self._own()
        holder = site.values if site else job.details if self._has_heading else {}
        heading = {name: cell for name, cell in holder.items() if is_heading(name)}
        general = {name: cell for name, cell in job.details.items() if not is_heading(name)}
        self.client.show_row(general | heading, job.units)
        self.firm.show_row(job.details, job.units)
        self.photos.show_photos(site.photos if site else job.photos if self._has_heading else ())
        theirs = heading.get(details.summary_name(self._kind))
        self.summary.setEnabled(self._has_heading and bool(self._ours))
        self.start_again.setEnabled(theirs is not None and bool(self._ours))
        if (text := self._ours if theirs is None else str(theirs)) != self.summary.toPlainText():
            self.summary.blockSignals(True)
            self.summary.setPlainText(text)
            self.summary.blockSignals(False)
