"""Charts of ACH50: of many houses, of one among its peers, and as it ages."""

import numpy as np

from engine.airtightness import aging
from engine.airtightness.estimate.peers import PeerGroup
from engine.airtightness.standing import Standing
from engine.airtightness.wording import ach50_text
from engine.inputs.frames import Floats
from engine.inputs.records import Record
from engine.results.blocks import Axis, Band, Basis, Chart, Histogram, Layer, Line, Points, series

_ACH50 = "ACH50 (lower is tighter)"
_BARS = 32
_ROUND_WIDTHS = (0.1, 0.2, 0.25, 0.5, 1, 2, 2.5, 5)


def bar_edges(reach: float) -> Floats:
    """Round edges from zero to past `reach`."""
    width = next((w for w in _ROUND_WIDTHS if w * _BARS >= reach), _ROUND_WIDTHS[-1])
    return np.arange(0, reach + width, width, dtype=float)


def histogram(title: str, ach50: Floats, edges: Floats, basis: Basis, note: str) -> Chart:
    counts = np.histogram(ach50, edges)[0]
    return Chart(
        title,
        Axis(_ACH50, 0, float(edges[-1])),
        Axis("Houses", 0, 1.1 * float(counts.max()), whole=True),
        (Histogram(series(edges), series(counts), basis),),
        note,
    )


def peers_chart(record: Record, group: PeerGroup) -> Chart:
    measured, estimate, low, high = (
        record.number(name) for name in ("ach50", "ach50_estimate", "ach50_low", "ach50_high")
    )
    edges = bar_edges(1.05 * max(group.ach50[-3], measured or 0, high or 0))
    shares = np.diff(group.tighter_pct(edges))
    top = round(1.12 * float(shares.max()), 2)
    layers: list[Layer] = [Histogram(series(edges), series(shares), "context", "Similar houses")]
    if estimate and low and high:
        layers += [
            Band((low, high), (0, 0), (top, top), "estimated", "80 % range"),
            Line(
                (estimate, estimate),
                (0, top),
                "estimated",
                f"Estimate {ach50_text(estimate)}",
                True,
            ),
        ]
    if measured:
        layers.append(Line((measured, measured), (0, top), "measured", f"Measured {measured:.2f}"))
    return Chart(
        "Among similar houses",
        Axis(_ACH50, 0, float(edges[-1])),
        Axis("Share of houses, %", 0, top),
        tuple(layers),
        f"{group.count:,} tested houses: {group.describe()}. Median {ach50_text(group.median)}.",
    )


def aging_chart(now: Standing) -> Chart:
    years_on = np.arange(aging.HORIZON_YEARS + 1)
    years, years_of_data = now.year + years_on, now.curve.years_of_data
    source = "Published curve" if now.curve is aging.PUBLISHED else "Curve of your records"
    curve, low, high = now.project(years_on)
    top = round(1.1 * float(high.max()), 2)
    covered = max(years_of_data - now.age, 0)
    layers: list[Layer] = [Points((now.year,), (now.ach50,), now.basis, f"{now.name}, {now.year}")]
    layers.append(Band(series(years), series(low), series(high), "estimated", "Plausible band"))
    first = now.year
    if now.age <= years_of_data:
        first -= now.age
        ages = np.arange(years_of_data + 1)
        known = now.ach50 * aging.growth(now.age, ages - now.age, now.curve)
        edge = first + years_of_data
        layers.append(Line(series(first + ages), series(known), "estimated", source))
        layers.append(Line((edge, edge), (0, top), "context"))
    label = f"Curve, past its {years_of_data} years of data"
    layers.append(Line(series(years[covered:]), series(curve[covered:]), "estimated", label, True))
    return Chart(
        "As it ages",
        Axis("Year", first - 1, int(years[-1]), whole=True),
        Axis("ACH50", 0, top),
        tuple(layers),
        "Studies range from no aging to 15 % in ten years. The band holds them all"
        + (", and the estimate's range." if now.basis == "estimated" else "."),
    )
