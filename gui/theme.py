"""Light and dark, from the same colours as the charts."""

from typing import Literal

from lucide import lucide_icon
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QIcon, QImage, QPalette, QPixmap
from PySide6.QtWidgets import QApplication

from engine.results.palette import DARK, FONT_FAMILY, FONT_FOLDER, LIGHT, Palette

CHOICES = ("System", "Light", "Dark")
ICON_SIZE = QSize(18, 18)
_Role = QPalette.ColorRole
TextColour = Literal["ink", "muted", "estimated", "warning"]
TEXT_ROLES: dict[TextColour, QPalette.ColorRole] = {
    "ink": _Role.WindowText,
    "muted": _Role.LinkVisited,
    "estimated": _Role.Link,
    "warning": _Role.BrightText,
}
"""Qt has no roles for muted text and warnings, so they take two that nothing else here uses."""


def current() -> Palette:
    return DARK if QApplication.palette().color(_Role.Base) == QColor(DARK.paper) else LIGHT


def apply(choice: str) -> None:
    if QApplication.font().family() != FONT_FAMILY:
        for font in sorted(FONT_FOLDER.glob("*.ttf")):
            QFontDatabase.addApplicationFont(str(font))
        QApplication.setStyle("Fusion")
        QApplication.setFont(QFont(FONT_FAMILY, max(QApplication.font().pointSize(), 10)))
    system_is_dark = QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    colours = DARK if choice == "Dark" or (choice == "System" and system_is_dark) else LIGHT
    palette = QPalette(QColor(colours.panel), QColor(colours.panel))
    for colour, roles in (
        (colours.paper, (_Role.Base, _Role.HighlightedText, _Role.ToolTipBase)),
        (colours.panel, (_Role.AlternateBase,)),
        (colours.ink, (_Role.Text, _Role.WindowText, _Role.ButtonText, _Role.ToolTipText)),
        (colours.context, (_Role.PlaceholderText,)),
        (colours.muted, (TEXT_ROLES["muted"],)),
        (colours.warning, (TEXT_ROLES["warning"],)),
        (colours.estimated, (_Role.Highlight, _Role.Link, _Role.Accent)),
    ):
        for role in roles:
            palette.setColor(role, QColor(colour))
    for role in (_Role.Text, _Role.WindowText, _Role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, role, QColor(colours.context))
    QApplication.setPalette(palette)
    if colours is DARK:  # Fusion outlines a box in a darker shade, which does not show on dark
        palette.setColor(_Role.Base, QColor(colours.context).darker(140))
    QApplication.setPalette(palette, "QCheckBox")  # type: ignore[arg-type]


def icon(name: str) -> QIcon:
    """One of Lucide's, in the present colours."""
    svg = lucide_icon(name, width=96, height=96, stroke=current().estimated, stroke_width=1.7)
    return QIcon(QPixmap.fromImage(QImage.fromData(svg.encode())))
