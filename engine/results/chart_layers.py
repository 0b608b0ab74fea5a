"""Each kind of chart layer as matplotlib artists."""

from collections.abc import Sequence

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import LinearSegmentedColormap, Normalize
from matplotlib.image import BboxImage
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, Polygon
from matplotlib.text import Annotation

from engine.results import blocks
from engine.results.blocks import KINDS, Band, Bars, Heatmap, Labels, Line, Points, Role, Spans
from engine.results.palette import Palette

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
