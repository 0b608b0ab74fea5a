"""A building's place and degree-days, from whatever was entered."""

from engine.benchmarking.places import Place, locate
from engine.inputs.problems import Row
from engine.inputs.records import Record

_PER_DEGREE_DAY_18C = {"hdd": 1.84, "cdd": 1.73}
"""Degree-days at base 65 °F for each at base 18 °C, over 98 typical-year stations."""
_OTHER_BASE_BELOW = 0.62
STAND_IN = "an average US climate"


def place_of(record: Record) -> Place:
    names = ("city", "state", "country")
    return locate(*map(record.text, names), record.text("postal_code")[:4])


def climate_of(
    record: Record, place: Place, zones: dict[str, list[float]], remarks: list[str]
) -> Row:
    """Entered degree-days come first, then the city's, then the climate zone's."""
    city = place.city
    usual: list[float | None] = [city.hdd_base65f, city.cdd_base65f] if city else [None, None]
    origin = f"typical year, {place.name}"
    if usual[0] is None and record.text("climate_zone") in zones:
        usual, origin = list(zones[record.text("climate_zone")]), "mean of the climate zone"
    given = [_entered(record, kind) for kind in _PER_DEGREE_DAY_18C]
    used = [b if a is None else a for a, b in zip(given, usual, strict=True)]
    remarks += [place.remark] * bool(place.remark)
    if city and given[0] and usual[0] and given[0] < _OTHER_BASE_BELOW * usual[0] > 1000:
        remarks.append(
            f"{given[0]:,.0f} heating degree-days at base 65 °F are few for {place.name}. Are "
            "they at base 18 °C?"
        )
    if used == [None, None]:
        asked = f"The climate of “{record.text('city')}” is not known" * bool(record.text("city"))
        remarks.append(
            f"{asked or 'No city is given'}, so {STAND_IN} stands in. Give a "
            f"{'larger city nearby' if asked else 'city'} or the degree-days."
        )
    return {
        "place": place.name or None,
        "place_country": place.country or None,
        "hdd_used": used[0],
        "cdd_used": used[1],
        "climate_origin": origin if given == [None, None] else "as entered",
    }


def _entered(record: Record, kind: str) -> float | None:
    in_f, in_c = record.number(f"{kind}_base65f"), record.number(f"{kind}18")
    return in_c * _PER_DEGREE_DAY_18C[kind] if in_f is None and in_c is not None else in_f
