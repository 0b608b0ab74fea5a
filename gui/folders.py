"""Where the window keeps its own files on this computer."""

from pathlib import Path

from PySide6.QtCore import QStandardPaths


def own_folder() -> Path:
    kind = QStandardPaths.StandardLocation.AppLocalDataLocation
    return Path(QStandardPaths.writableLocation(kind))
