"""A HOT2000 house's many components, reduced to one figure for each part of the envelope."""

from collections import Counter
from collections.abc import Iterable
from xml.etree.ElementTree import Element

from engine.airtightness.hot2000.elements import attribute, number, numbered

WINDOW_LAYERS = {
    "window_glazing": (
        "GlazingTypes",
        numbered("single double triple triple double double double"),
    ),
    "window_low_e": ("CoatingsTints", numbered("no yes yes yes yes no yes yes yes yes", 0)),
    "window_type": (
        "Type",
        numbered("picture hinged slider_with_sash semi_sash_slider patio_door skylight", 0),
    ),
    "window_frame": (
        "FrameMaterial",
        numbered(
            "aluminum aluminum_thermal_break wood aluminum_clad_wood vinyl reinforced_vinyl", 0
        ),
    ),
}


def _mean(weighted: Iterable[tuple[float, float]], *, harmonic: bool) -> float | None:
    parts = [
        (value, weight) for value, weight in weighted if weight > 0 and (value > 0 or not harmonic)
    ]
    total = sum(weight for _, weight in parts)
    if not parts:
        return None
    mean = (
        total / sum(w / v for v, w in parts) if harmonic else sum(v * w for v, w in parts) / total
    )
    return round(mean, 4)


def insulation(root: Element) -> dict[str, object]:
    ceilings = (
        (number(c, "Construction/CeilingType", "rValue"), number(c, "Measurements", "area"))
        for c in root.iterfind("House/Components/Ceiling")
    )
    walls = (
        (
            number(w, "Construction/Type", "rValue"),
            number(w, "Measurements", "height") * number(w, "Measurements", "perimeter"),
        )
        for w in root.iterfind("House/Components/Wall")
    )
    return {"ceiling_rsi": _mean(ceilings, harmonic=True), "wall_rsi": _mean(walls, harmonic=True)}


def _composite_rsi(sections: list[Element]) -> float:
    """A section with no percentage is what remains of the wall."""
    rest = 100 - sum(float(section.get("percentage", 0)) for section in sections)
    return sum(float(s.get("rsi", 0)) * float(s.get("percentage", rest)) for s in sections) / 100


def _foundation_wall(part: Element) -> tuple[float, float]:
    """Its added insulation and its area."""
    layers = (
        ["Type"]
        if part.tag == "Crawlspace"
        else ["InteriorAddedInsulation", "ExteriorAddedInsulation"]
    )
    rsi = sum(
        _composite_rsi(part.findall(f"Wall/Construction/{layer}/Composite/Section"))
        for layer in layers
    )
    floor = "Measurements" if part.tag == "Walkout" else "Floor/Measurements"
    sides = sum(number(part, floor, side) for side in ("length", "width", "l1", "l2"))
    height = number(part, "Wall/Measurements", "height") or number(part, "Measurements", "height")
    return rsi, height * (number(part, floor, "perimeter") or 2 * sides)


def foundation(root: Element) -> dict[str, object]:
    basements, crawlspaces = (
        [part for tag in tags for part in root.iterfind(f"House/Components/{tag}")]
        for tags in (("Basement", "Walkout"), ("Crawlspace",))
    )
    kinds = ["basement"] * bool(basements) + ["crawlspace"] * bool(crawlspaces)
    return {
        "foundation_type": "_and_".join(kinds) or "slab_or_none",
        "foundation_rsi": _mean(map(_foundation_wall, basements + crawlspaces), harmonic=False)
        if kinds
        else 0.0,
        "pony_wall": any(attribute(part, "Wall", "hasPonyWall") == "true" for part in basements),
    }


def windows(root: Element) -> dict[str, object]:
    """The most common window, when its code describes it by layers."""
    counts: Counter[str | None] = Counter()
    for window in root.iterfind("House/Components//Window"):
        counts[attribute(window, "Construction/Type", "idref")] += int(window.get("number", 1))
    commonest = max(counts, key=counts.__getitem__, default=None)
    code = next((c for c in root.iterfind("Codes/Window//Code") if c.get("id") == commonest), None)
    if code is None:
        return {}
    return {
        name: codes.get(attribute(code, f"Layers/{layer}", "code") or "")
        for name, (layer, codes) in WINDOW_LAYERS.items()
    }
