"""Labels in the theme's colours, in which users' text stays text."""

from html import escape

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from gui import theme


def tooltip(text: str) -> str:
    """Qt guesses whether a tooltip is markup; this leaves it nothing to guess, and wraps."""
    return f"<qt>{escape(text)}</qt>" if text else ""


class Text(QLabel):
    """Plain, wrapping text, which follows the theme."""

    def __init__(
        self,
        text: str = "",
        colour: theme.TextColour = "ink",
        *,
        bold: bool = False,
        size: float = 1,
    ) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setWordWrap(True)
        self.setText(text)
        self.setForegroundRole(theme.TEXT_ROLES[colour])
        if bold or size != 1:
            font = self.font()
            font.setBold(bold)
            font.setPointSizeF(font.pointSizeF() * size)
            self.setFont(font)

    def say(self, text: str) -> None:
        """Take no room when there is nothing to say."""
        self.setText(text)
        self.setVisible(bool(text))
