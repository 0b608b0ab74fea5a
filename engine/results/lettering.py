"""The words of a chart, set at given places. Each text is measured once, and never read as math."""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple, cast

from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase
from matplotlib.colors import to_rgba
from matplotlib.font_manager import FontProperties, fontManager
from matplotlib.path import Path
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Affine2D

from engine.results.palette import FONT_FAMILIES, FONT_FOLDER

for _file in ("Lato-Regular.ttf", "DroidSansFallbackFull.ttf"):
    fontManager.addfont(FONT_FOLDER / _file)
_POINTS_AN_INCH = 72
_MIDDLE, _LINE = 0.34, 1.2
"""Of the type's size: from a digit's foot to its middle, and from one line to the next."""


class Word(NamedTuple):
    x: float
    y: float
    """Of its middle."""
    text: str
    align: float = 0.5
    """The share of its length that comes before its place."""
    shift_points: float = 0
    upright: bool = False
    """It reads upwards."""


@cache
def _font(points: float) -> FontProperties:
    return FontProperties(family=list(FONT_FAMILIES), size=points)


@lru_cache(maxsize=4096)
def width_inches(text: str, points: float) -> float:
    width, _, _ = text_to_path.get_text_width_height_descent(text, _font(points), ismath=False)
    return width / _POINTS_AN_INCH


class Lettering(Artist):
    """With a `backing` colour, each word hides most of what lies behind it. With a clip box, a word
    whose place is outside it is left out."""

    zorder = 3

    def __init__(
        self, words: Sequence[Word], colour: str, points: float, backing: str = ""
    ) -> None:
        super().__init__()
        self._words, self._colour, self._points, self._backing = words, colour, points, backing

    def draw(self, renderer: RendererBase) -> None:
        pen, font, frame = renderer.new_gc(), _font(self._points), self.get_clip_box()
        pen.set_foreground(self._colour)
        pen.set_linewidth(0)
        point = cast("float", renderer.points_to_pixels(1))
        _, height = renderer.get_canvas_width_height()
        size = self._points * point
        for word in self._words:
            x, y = self.get_transform().transform((word.x, word.y))
            if frame and not frame.padded(point).contains(x, y):
                continue
            lines = word.text.splitlines()
            for at, line in enumerate(lines):
                length = width_inches(line, self._points) * _POINTS_AN_INCH * point
                along = word.shift_points * point - word.align * length
                across = size * (_LINE * ((len(lines) - 1) / 2 - at) - _MIDDLE)
                left, foot = (x - across, y + along) if word.upright else (x + along, y + across)
                if self._backing:
                    box = Affine2D().scale(length + 2 * point, _LINE * size)
                    box.translate(left - point, foot + (_MIDDLE - _LINE / 2) * size)
                    renderer.draw_path(pen, Path.unit_rectangle(), box, to_rgba(self._backing, 0.8))
                foot = height - foot if renderer.flipy() else foot
                renderer.draw_text(pen, left, foot, line, font, 90 if word.upright else 0)
        pen.restore()
