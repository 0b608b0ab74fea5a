"""Where the window keeps its own files on this computer."""

from pathlib import Path

from PySide6.QtCore import QSettings, QStandardPaths

_elsewhere: Path | None = None


def own_folder() -> Path:
    kind = QStandardPaths.StandardLocation.AppLocalDataLocation
    return _elsewhere or Path(QStandardPaths.writableLocation(kind))


def keep_in(folder: Path) -> None:
    """For a trial, which must leave the user's settings and unsaved work as they are."""
    global _elsewhere
    _elsewhere = folder
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(folder))
