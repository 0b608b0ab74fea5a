"""What the plot in the window and the chart in a report both work out from the readings."""

from engine.site.series.traces import Trace

MOST_DOTS = 2_000


def paired(up: Trace, across: Trace, start: float, end: float) -> list[tuple[float, float]]:
    """Readings of the same moment, as x and y, at even steps through the period."""
    step = max(up.step, across.step)
    start, end = max(start, up.start, across.start), min(end, up.end, across.end)
    count = int((end - start) // step)
    stride = -(-count // MOST_DOTS) | 1  # odd, so that it does not keep to a few hours of the day
    moments = (start + step * (at + 0.5) for at in range(0, count, max(stride, 1)))
    readings = ((across.reading_at(time), up.reading_at(time)) for time in moments)
    return [(x[1], y[1]) for x, y in readings if x and y]
