"""The firm's details, kept on this computer so that each new job starts with them."""

from PySide6.QtCore import QByteArray, QLocale, QSettings

from engine.inputs.attachments import Attachment
from engine.inputs.problems import Row
from engine.reporting.details import FIRM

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
