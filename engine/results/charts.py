"""Drawing a chart block with matplotlib, for the screen, a workbook or a report.

The artists go straight onto a figure. Matplotlib's axes and legends measure each text several
times to lay themselves out, which took two thirds of a chart's time, and the layout here is fixed.
"""

import io
import threading
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib import dates
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import PolyCollection
from matplotlib.colors import LinearSegmentedColormap, Normalize
from matplotlib.figure import Figure
from matplotlib.image import BboxImage
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, Polygon, Rectangle
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import (
    Bbox,
    BboxBase,
    BboxTransform,
    BboxTransformTo,
    Transform,
    TransformedBbox,
    blended_transform_factory,
)
from PIL import Image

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
from engine.results.lettering import Lettering, Word, width_inches
from engine.results.palette import LIGHT, Palette

Drawn = tuple[Sequence[Artist], Artist]
"""What goes on the axes, and what stands for it in the legend."""

_HATCHES = dict(zip(KINDS, ("", "////", "....", "\\\\\\\\", "xxxx", "----"), strict=True))
_MANY_POINTS = 60


def _artists_of(layer: blocks.Layer, frame: BboxBase, data: Transform, palette: Palette) -> Drawn:
    if isinstance(layer, Labels):
        return [_labels(layer, palette)], Patch()
    colour = _colour(layer.role, palette)
    if isinstance(layer, Bars):
        return _bars(layer, colour, palette)
    if isinstance(layer, Spans):
        boxes = [_box(*span, 0, 1) for span in zip(layer.starts, layer.ends, strict=True)]
        shade = PolyCollection(boxes, facecolor=colour, alpha=0.18, linewidth=0, zorder=0)
        shade.set_transform(blended_transform_factory(data, BboxTransformTo(frame)))
        return [shade], Patch(facecolor=colour, alpha=0.18, linewidth=0)
    if isinstance(layer, Heatmap):
        colours = LinearSegmentedColormap.from_list("", [palette.panel, colour])
        scale = Normalize(layer.low, layer.high)
        image = BboxImage(frame, cmap=colours, norm=scale, origin="lower", zorder=2)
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


def _labels(layer: Labels, palette: Palette) -> Lettering:
    align, shift = (0, 6) if layer.beside else (0.5, 0)
    placed = zip(layer.x, layer.y, layer.texts, strict=True)
    words = [Word(x, y, text, align, shift) for x, y, text in placed]
    lettering = Lettering(words, palette.ink, _LABEL_POINTS, backing=palette.paper)
    lettering.set_zorder(6)
    return lettering


Inches = tuple[float, float]
Ticks = Sequence[tuple[float, str]]

_STYLE: Any = {
    "hatch.linewidth": 0.5,
    "svg.fonttype": "none",
    "svg.hashsalt": "wattwalk",
    "text.hinting": "no_hinting",  # it looks the same, in half the time
}
_TEXT_POINTS, _LABEL_POINTS = 8.5, 7.5
_LEFT_IN, _RIGHT_IN, _BOTTOM_IN, _TOP_IN = 0.56, 0.16, 0.42, 0.1
_TITLE_IN = 0.14
_LEGEND_LINE_IN, _LEGEND_KEY_IN = 0.155, 0.4
_KEY_IN, _KEY_HEIGHT_IN, _GAP_IN = 0.19, 0.083, 0.06
_LETTER_IN, _LONGEST_LABEL = 0.064, 28
_PRINTED_DPI = 192
_DRAWING = threading.Lock()


def to_pixels(chart: Chart, size: Inches, dpi: float, palette: Palette) -> tuple[bytes, int, int]:
    """RGBA bytes, width and height."""
    with _drawn(chart, size, dpi, palette) as canvas:
        canvas.draw()
        pixels = canvas.buffer_rgba()
        return bytes(pixels), *canvas.get_width_height(physical=True)


def to_svg(chart: Chart, size: Inches) -> str:
    buffer = io.StringIO()
    with _drawn(chart, size, _PRINTED_DPI, LIGHT) as canvas:
        canvas.print_figure(buffer, format="svg", dpi=_PRINTED_DPI)
    return buffer.getvalue()


def to_png(chart: Chart, size: Inches) -> bytes:
    """Flat colours pack as well by their runs alone, and in half the time."""
    pixels, width, height = to_pixels(chart, size, _PRINTED_DPI, LIGHT)
    buffer, picture = io.BytesIO(), Image.frombytes("RGBA", (width, height), pixels).convert("RGB")
    picture.save(buffer, "PNG", dpi=(_PRINTED_DPI, _PRINTED_DPI), compress_type=zlib.Z_RLE)
    return buffer.getvalue()


@contextmanager
def _drawn(chart: Chart, size: Inches, dpi: float, palette: Palette) -> Iterator[FigureCanvasAgg]:
    with _DRAWING, mpl.rc_context(_STYLE):
        yield FigureCanvasAgg(_figure(chart, size, dpi, palette))


def _figure(chart: Chart, size: Inches, dpi: float, palette: Palette) -> Figure:
    (width, height), x, y = size, chart.x, chart.y
    columns, lines = _legend_shape([one.label for one in chart.layers if one.label], width)
    bottom = _BOTTOM_IN if x.label else _BOTTOM_IN / 1.7
    top = height - _TOP_IN - lines * _LEGEND_LINE_IN
    y_ticks = _ticks(y, int((top - bottom) / 0.24))
    left = _LEFT_IN + _LETTER_IN * max(max(map(len, y_ticks[1]), default=0) - 4, 0)
    left -= 0 if y.label else _TITLE_IN
    inner = Bbox.from_extents(left, bottom, width - _room_for_labels(chart, width - left), top)
    x_ticks = _ticks(x, int(inner.width / (0.42 if x.high < 1e4 else 0.6)))
    limits = Bbox.from_bounds(x.low, y.low, x.high - x.low or 1, y.high - y.low or 1)

    figure = Figure(size, dpi, facecolor=palette.paper)
    inches, to_inches = figure.dpi_scale_trans, BboxTransform(limits, inner)
    frame, data, named = TransformedBbox(inner, inches), to_inches + inches, []
    for layer in chart.layers:
        shown, key = _artists_of(layer, frame, data, palette)
        for artist in shown:
            if not artist.is_transform_set():
                artist.set_transform(data)
            figure.add_artist(artist).set_clip_box(frame)
        if layer.label:
            named.append((key, _cut(layer.label) if len(layer.label) > 60 else layer.label))
    along = to_inches.transform(np.column_stack([x_ticks[0], x_ticks[0]]))[:, 0]
    up = to_inches.transform(np.column_stack([y_ticks[0], y_ticks[0]]))[:, 1]
    ticks = list(zip(along, x_ticks[1], strict=True)), list(zip(up, y_ticks[1], strict=True))
    axes = _axes(chart, inner, width, *ticks, palette)
    for artist in (*axes, *_legend(named, columns, height, palette)):
        figure.add_artist(artist).set_transform(inches)
    return figure


def _axes(
    chart: Chart, inner: Bbox, width: float, along: Ticks, up: Ticks, palette: Palette
) -> Iterator[Artist]:
    """In inches, as the ticks' places are."""
    left, bottom, right, top = inner.extents
    ruled = [] if any(isinstance(one, Bars) and one.horizontal for one in chart.layers) else up
    rules = [point for at, _ in ruled for point in ((left, at), (right, at), (np.nan, np.nan))]
    yield Line2D(*np.reshape(rules, (-1, 2)).T, color=palette.rule, linewidth=0.7, zorder=0.5)
    yield Line2D([left, right], [bottom, bottom], color=palette.context, linewidth=0.8, zorder=2.5)
    words = [Word(left - _GAP_IN, at, label, 1) for at, label in up]
    for at, label in along:
        cut_off = _LETTER_IN * len(label) / 2 > width - at
        words.append(Word(at, bottom - 0.11, label, 1 if cut_off else 0.5))
    last_centre = width - _LETTER_IN * len(chart.x.label) / 2
    words.append(Word(min((left + right) / 2, last_centre), bottom - 0.3, chart.x.label))
    words.append(Word(0.1, (bottom + top) / 2, chart.y.label, upright=True))
    yield Lettering(words, palette.muted, _TEXT_POINTS)


def _legend(
    named: Sequence[tuple[Artist, str]], columns: int, height: float, palette: Palette
) -> Iterator[Artist]:
    """In inches, from the top left corner, a column at a time."""
    x, words = 0.025, []
    for column in np.array_split(range(len(named)), columns):
        entries = [named[at] for at in column]
        for line, (like, label) in enumerate(entries):
            y = height - 0.075 - line * _LEGEND_LINE_IN
            yield _key(like, x, y)
            words.append(Word(x + _KEY_IN + _GAP_IN, y, label, 0))
        widths = (width_inches(label, _TEXT_POINTS) for _, label in entries)
        x += _LEGEND_KEY_IN + max(widths, default=0)
    yield Lettering(words, palette.ink, _TEXT_POINTS)


def _key(like: Artist, x: float, y: float) -> Artist:
    key: Artist = Rectangle((x, y - _KEY_HEIGHT_IN / 2), _KEY_IN, _KEY_HEIGHT_IN)
    if isinstance(like, Line2D):
        along = [x + _KEY_IN / 2] if like.get_linestyle() == "None" else [x, x + _KEY_IN]
        key = Line2D(along, [y] * len(along))
    key.update_from(like)
    key.set_clip_on(False)
    return key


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
        low, high = sorted((axis.low, axis.high))
        inside = [(place, label) for place, label in axis.ticks if low <= place <= high]
        return [place for place, _ in inside], [_cut(label) for _, label in inside]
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
