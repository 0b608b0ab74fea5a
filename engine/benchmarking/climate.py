"""A building's place and degree-days, from whatever was entered."""

from engine.inputs.problems import Row
from engine.inputs.records import Record
from engine.site.places import PER_DEGREE_DAY_18C, Place, regional_climate

_OTHER_BASE_BELOW = 0.62
"""Of the town's. Degree-days at base 18 °C are 0.54 of those at 65 °F."""
US_AVERAGE = "an average US climate"
ASKS_FOR_CLIMATE = "or the degree-days."
"""Ends every remark on a climate that stands in."""


def climate_of(
    record: Record, place: Place, zones: dict[str, list[float]], remarks: list[str]
) -> Row:
    """Entered degree-days come first, then the city's, the climate zone's and the state's."""
    city = place.city
    usual: list[float | None] = [city.hdd_base65f, city.cdd_base65f] if city else [None, None]
    origin = f"typical year, {place.name}"
    if usual[0] is None and record.text("climate_zone") in zones:
        usual, origin = list(zones[record.text("climate_zone")]), "mean of the climate zone"
    given = [_entered(record, kind) for kind in PER_DEGREE_DAY_18C]
    used = [b if a is None else a for a, b in zip(given, usual, strict=True)]
    if place.remark:
        remarks.append(place.remark)
    if city and given[0] and usual[0] and given[0] < _OTHER_BASE_BELOW * usual[0] > 1000:
        remarks.append(
            f"{given[0]:,.0f} heating degree-days at base 65 °F are few for {place.name}. Are "
            "they at base 18 °C?"
        )
    if used == [None, None] and not place.remark:
        stand_in = US_AVERAGE
        if region := regional_climate(place.country, place.state):
            used, origin = [*region[1]], f"mean of the cities of {region[0]}"
            stand_in = f"the {origin}"
        remarks.append(_stands_in(record.text("city"), stand_in))
    return {
        "place": place.name or None,
        "place_country": place.country or None,
        "place_asked": 1 if place.remark and used == [None, None] else None,
        "hdd_used": used[0],
        "cdd_used": used[1],
        "climate_origin": origin if given == [None, None] else "as entered",
    }


def _stands_in(city: str, stand_in: str) -> str:
    why = f"The climate of “{city}” is not known" if city else "No city is given"
    wanted = "larger city nearby" if city else "city"
    return f"{why}, so {stand_in} stands in. Give a {wanted} {ASKS_FOR_CLIMATE}"


def _entered(record: Record, kind: str) -> float | None:
    in_f, in_c = record.number(f"{kind}_base65f"), record.number(f"{kind}18")
    return in_c * PER_DEGREE_DAY_18C[kind] if in_f is None and in_c is not None else in_f
