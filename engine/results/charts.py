"""Drawing a chart block with matplotlib."""

import io
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from itertools import pairwise
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib import dates
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import PolyCollection
from matplotlib.colors import LinearSegmentedColormap, Normalize
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager
from matplotlib.image import BboxImage
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, Polygon
from matplotlib.text import Annotation
from matplotlib.ticker import MaxNLocator

from engine.results import blocks
from engine.results.blocks import (
    KINDS,
    Axis,
    Band,
    Bars,
    Chart,
    Heatmap,
    Labels,
    Line,
    Points,
    Role,
    Spans,
)
from engine.results.palette import FONT_FAMILIES, FONT_FOLDER, LIGHT, Palette

Drawn = tuple[Sequence[Artist], Artist]
"""What goes on the axes, and what stands for it in the legend."""

_HATCHES = dict(zip(KINDS, ("", "////", "....", "\\\\\\\\", "xxxx", "----"), strict=True))
_MANY_POINTS = 60


def artists_of(layer: blocks.Layer, axes: Axes, palette: Palette) -> Drawn:
    if isinstance(layer, Labels):
        return _labels(layer, palette), Patch()
    colour = _colour(layer.role, palette)
    if isinstance(layer, Bars):
        return _bars(layer, colour, palette)
    if isinstance(layer, Spans):
        boxes = [_box(*span, 0, 1) for span in zip(layer.starts, layer.ends, strict=True)]
        shade = PolyCollection(boxes, facecolor=colour, alpha=0.18, linewidth=0, zorder=0)
        shade.set_transform(axes.get_xaxis_transform())
        return [shade], Patch(facecolor=colour, alpha=0.18, linewidth=0)
    if isinstance(layer, Heatmap):
        colours = LinearSegmentedColormap.from_list("", [palette.panel, colour])
        scale = Normalize(layer.low, layer.high)
        image = BboxImage(axes.bbox, cmap=colours, norm=scale, origin="lower", zorder=2)
        image.set_data(np.array(layer.rows))
        image.set_interpolation("nearest")
        return [image], Patch(facecolor=colour, linewidth=0)
    artist: Artist
    if isinstance(layer, Line):
        width = 0.7 if layer.thin else 1.0 if layer.role == "context" else 2.0
        artist = Line2D(layer.x, layer.y, color=colour, linewidth=width)
        artist.set_linestyle((0, (2.5, 1.5)) if layer.dashed else "-")
    elif isinstance(layer, Points):
        artist = _points(layer, colour, palette)
    else:
        artist = _area(layer, colour)
    return [artist], artist


def _colour(role: Role, palette: Palette) -> str:
    return palette.kinds[KINDS.index(role)] if role in KINDS else str(getattr(palette, role))


def _box(left: float, right: float, low: float, high: float) -> list[tuple[float, float]]:
    return [(left, low), (right, low), (right, high), (left, high)]


def _bars(layer: Bars, colour: str, palette: Palette) -> Drawn:
    half, starts = layer.width / 2, layer.starts or (0.0,) * len(layer.places)
    boxes = [
        _box(start, end, at - half, at + half)
        if layer.horizontal
        else _box(at - half, at + half, start, end)
        for at, start, end in zip(layer.places, starts, layer.ends, strict=True)
        if end == end and end != start
    ]
    hatch = _HATCHES.get(layer.role) or None
    bars = PolyCollection(
        boxes, facecolor=colour, edgecolor=palette.paper, linewidth=0, hatch=hatch
    )
    return [bars], Patch(facecolor=colour, edgecolor=palette.paper, linewidth=0, hatch=hatch)


def _points(layer: Points, colour: str, palette: Palette) -> Line2D:
    """Filled when measured, hollow when not: clear without colour. A cloud is small dots."""
    points = Line2D(layer.x, layer.y, color=colour, marker=layer.marker, linestyle="")
    if len(layer.x) > _MANY_POINTS:
        points.set(markersize=2.6, markeredgewidth=0, alpha=0.55, rasterized=len(layer.x) > 1_500)
    else:
        points.set(
            markerfacecolor=colour if layer.role == "measured" else palette.paper,
            markersize=7 if len(layer.x) == 1 else 4.5, markeredgewidth=1.6,
            clip_on=False, zorder=5,
        )  # fmt: skip
    return points


def _area(layer: Band | blocks.Histogram, colour: str) -> Polygon:
    if isinstance(layer, Band):
        x, y, alpha = layer.x + layer.x[::-1], layer.low + layer.high[::-1], 0.17
    else:
        x = tuple(edge for edge in layer.edges for _ in range(2))
        y, alpha = (0.0, *(h for h in layer.heights for _ in range(2)), 0.0), 0.5
    corners = np.column_stack([x, y])
    corners = corners[np.isfinite(corners).all(axis=1)]
    return Polygon(corners, facecolor=colour, alpha=alpha, linewidth=0)


def _labels(layer: Labels, palette: Palette) -> list[Artist]:
    paper = {"facecolor": palette.paper, "alpha": 0.8, "linewidth": 0, "pad": 1}
    return [
        Annotation(
            text, (x, y), (6 * layer.beside, 0), textcoords="offset points", color=palette.ink,
            ha="left" if layer.beside else "center", va="center", size=7.5, bbox=paper, zorder=6,
        )
        for x, y, text in zip(layer.x, layer.y, layer.texts, strict=True)
    ]  # fmt: skip


# Drawing a chart block with matplotlib, for the screen, a workbook or a PDF.

Inches = tuple[float, float]

for _font in ("Lato-Regular.ttf", "DroidSansFallbackFull.ttf"):
    fontManager.addfont(FONT_FOLDER / _font)
_STYLE: Any = {
    "font.family": list(FONT_FAMILIES),
    "font.size": 8.5,
    "text.parse_math": False,
    "hatch.linewidth": 0.5,
    "svg.fonttype": "none",
    "svg.hashsalt": "wattwalk",
}
_LEFT_IN, _RIGHT_IN, _BOTTOM_IN, _TOP_IN = 0.56, 0.16, 0.42, 0.1
_TITLE_IN = 0.14
_LEGEND_LINE_IN, _LEGEND_KEY_IN = 0.155, 0.4
_LETTER_IN, _LONGEST_LABEL = 0.064, 28
_DRAWING = threading.Lock()


def to_pixels(chart: Chart, size: Inches, dpi: float, palette: Palette) -> tuple[bytes, int, int]:
    """RGBA bytes, width and height."""
    with _drawn(chart, size, dpi, palette) as canvas:
        canvas.draw()
        pixels = canvas.buffer_rgba()
        return bytes(pixels), *canvas.get_width_height(physical=True)


def to_file(chart: Chart, size: Inches, kind: str) -> bytes:
    """`kind` is `svg` or `png`."""
    buffer = io.BytesIO()
    with _drawn(chart, size, 192, LIGHT) as canvas:
        canvas.print_figure(buffer, format=kind, dpi=192)
    return buffer.getvalue()


@cache
def _blank(palette: Palette) -> tuple[FigureCanvasAgg, Axes]:
    """Making axes and ticks costs more than drawing on them, so one figure serves every chart."""
    figure = Figure(facecolor=palette.paper)
    axes = figure.add_axes((0, 0, 1, 1), facecolor="none", autoscale_on=False, axisbelow=True)
    axes.spines[["left", "right", "top"]].set_visible(False)
    axes.spines["bottom"].set_color(palette.context)
    axes.tick_params(length=0, pad=4, labelcolor=palette.muted)
    axes.grid(axis="y", color=palette.rule, linewidth=0.7)
    axes.set_title("", y=1)  # a fixed place spares measuring every tick label
    for axis in (axes.xaxis, axes.yaxis):
        axis.label.set_color(palette.muted)
    return FigureCanvasAgg(figure), axes


@contextmanager
def _drawn(chart: Chart, size: Inches, dpi: float, palette: Palette) -> Iterator[FigureCanvasAgg]:
    width, height = size
    with _DRAWING, mpl.rc_context(_STYLE):
        canvas, axes = _blank(palette)
        figure = canvas.figure
        figure.set_dpi(dpi)
        figure.set_size_inches(width, height, forward=False)
        columns, lines = _legend_shape([one.label for one in chart.layers if one.label], width)
        top = _TOP_IN + lines * _LEGEND_LINE_IN
        bottom = _BOTTOM_IN if chart.x.label else _BOTTOM_IN / 1.7
        places, labels = _ticks(chart.y, int((height - bottom - top) / 0.24))
        left = _LEFT_IN + _LETTER_IN * max(max(map(len, labels), default=0) - 4, 0)
        left -= 0 if chart.y.label else _TITLE_IN
        right = _room_for_labels(chart, width - left)
        inner = (width - left - right, height - bottom - top)
        axes.set_position((left / width, bottom / height, inner[0] / width, inner[1] / height))
        axes.set_xticks(*_ticks(chart.x, int(inner[0] / (0.42 if chart.x.high < 1e4 else 0.6))))
        for place, label in zip(axes.get_xticks(), axes.get_xticklabels(), strict=True):
            room = right + inner[0] * (chart.x.high - place) / (chart.x.high - chart.x.low or 1)
            cut_off = _LETTER_IN * len(label.get_text()) / 2 > room
            label.set_horizontalalignment("right" if cut_off else "center")
        axes.set_yticks(places, labels)
        axes.set(xlim=(chart.x.low, chart.x.high), ylim=(chart.y.low, chart.y.high))
        axes.xaxis.label.set_text(chart.x.label)
        axes.yaxis.label.set_text(chart.y.label)
        last_centre = inner[0] + right - _LETTER_IN * len(chart.x.label) / 2
        axes.xaxis.set_label_coords(min(0.5, last_centre / inner[0]), -0.24 / inner[1])
        axes.yaxis.set_label_coords((0.16 - left) / inner[0], 0.5)
        drawn = [(artists_of(layer, axes, palette), layer.label) for layer in chart.layers]
        artists = [axes.add_artist(artist) for (shown, _), _ in drawn for artist in shown]
        named = [
            (key, _cut(label) if len(label) > 60 else label) for (_, key), label in drawn if label
        ]
        if named:
            artists.append(
                figure.legend(
                    *zip(*named, strict=True),
                    loc="upper left",
                    ncols=columns,
                    frameon=False,
                    borderpad=0,
                    borderaxespad=0.2,
                    labelspacing=0.25,
                    handlelength=1.6,
                    handletextpad=0.5,
                    columnspacing=1.2,
                    labelcolor=palette.ink,
                )
            )
        try:
            yield canvas
        finally:
            for artist in artists:
                artist.remove()


def _room_for_labels(chart: Chart, width: float) -> float:
    """The right margin at which the figures beside the bars stay within `width`."""
    margins = [
        width - (width - _RIGHT_IN - _LETTER_IN * len(text)) / share
        for layer in chart.layers
        if isinstance(layer, Labels) and layer.beside
        for x, text in zip(layer.x, layer.texts, strict=True)
        if (share := (x - chart.x.low) / (chart.x.high - chart.x.low or 1)) > 0
    ]
    return min(max([_RIGHT_IN, *margins]), max(width / 2, _RIGHT_IN))


def _legend_shape(labels: Sequence[str], width: float) -> tuple[int, int]:
    """The most columns that fit, and the lines that they take."""
    for lines in range(1, len(labels) + 1):
        columns = np.array_split(list(map(len, labels)), -(-len(labels) // lines))
        if sum(_LEGEND_KEY_IN + _LETTER_IN * column.max() for column in columns) <= width:
            return len(columns), lines
    return 1, len(labels)


def _ticks(axis: Axis, room: int) -> tuple[list[float], list[str]]:
    if axis.ticks:
        return [place for place, _ in axis.ticks], [_cut(label) for _, label in axis.ticks]
    if axis.dates:
        return _date_ticks(axis, room)
    locator = MaxNLocator(max(room, 2), steps=[1, 2, 5, 10], integer=axis.whole)
    ticks = [
        t + 0.0 for t in locator.tick_values(axis.low, axis.high) if axis.low <= t <= axis.high
    ]
    grouped = max(map(abs, ticks), default=0) >= 10_000  # never a year
    return ticks, [f"{tick:,.0f}" if grouped else f"{tick:g}" for tick in ticks]


def _date_ticks(axis: Axis, room: int) -> tuple[list[float], list[str]]:
    locator = dates.AutoDateLocator(minticks=2, maxticks=max(room * 2 // 3, 7))
    found = locator.tick_values(dates.num2date(axis.low), dates.num2date(axis.high))
    ticks = [float(tick) for tick in found if axis.low <= tick <= axis.high]
    ticks = ticks[:: -(-len(ticks) // max(room * 5 // 6, 2)) or 1]  # dates are wider than numbers
    step = min((b - a for a, b in pairwise(ticks)), default=1)
    pattern = "%H:%M" if step < 1 else "%d %b" if step < 28 else "%b %Y" if step < 365 else "%Y"
    moments = map(dates.num2date, ticks)
    return ticks, [m.strftime("%d %b" if step < 1 and not m.hour else pattern) for m in moments]


def _cut(label: str) -> str:
    return label if len(label) <= _LONGEST_LABEL else f"{label[: _LONGEST_LABEL - 1]}…"
