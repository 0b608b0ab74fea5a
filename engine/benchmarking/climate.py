"""A building's place and degree-days, from whatever was entered."""

from engine.benchmarking.peers import ONTARIO, SURVEY
from engine.inputs.problems import Row
from engine.inputs.records import Record
from engine.site.places import PER_DEGREE_DAY_18C, Place, place_of, regional_climate

_OTHER_BASE_BELOW = 0.62
"""Of the town's. Degree-days at base 18 °C are 0.54 of those at 65 °F."""
_SOME_HEATING_HDD = 1000
"""With fewer in the town, a share of them tells nothing."""
WIDE_STATES = frozenset(("AZ", "CA", "FL", "GA", "LA", "TX", "UT"))
"""In some town of each, an office's expected EUI is over 10 % from that of the state's mean
climate; in California it is 29 %."""


def climate_of(
    record: Record, place: Place, zones: dict[str, list[float]], remarks: list[str]
) -> Row:
    """Entered degree-days come first, then the city's, the climate zone's and the state's."""
    town = place.city
    usual: list[float | None] = [town.hdd_base65f, town.cdd_base65f] if town else [None, None]
    origin = f"typical year, {place.name}"
    if usual[0] is None and record.text("climate_zone") in zones:
        usual, origin = list(zones[record.text("climate_zone")]), "mean of the climate zone"
    given = [_entered(record, kind) for kind in PER_DEGREE_DAY_18C]
    used = [b if a is None else a for a, b in zip(given, usual, strict=True)]
    if place.remark:
        remarks.append(place.remark)
    if (
        town
        and given[0]
        and usual[0]
        and given[0] < _OTHER_BASE_BELOW * usual[0] > _SOME_HEATING_HDD
    ):
        remarks.append(
            f"{given[0]:,.0f} heating degree-days at base 65 °F are few for {place.name}. Are "
            "they at base 18 °C?"
        )
    asked = used == [None, None] and bool(place.remark)
    if used == [None, None] and not asked:
        named, region = record.text("city"), regional_climate(place.country, place.state)
        asked = (
            bool(named) and (not region or place.state in WIDE_STATES) and _climate_counts(record)
        )
        if region and not asked:
            used, origin = [*region[1]], f"mean of the cities of {region[0]}"
        stand_in = f"the {origin}" if region else "an average US climate"
        remarks.append(_on_unknown_climate(named, "" if asked else stand_in))
    return {
        "place": place.name or None,
        "place_country": place.country or None,
        "place_asked": 1 if asked else None,
        "hdd_used": used[0],
        "cdd_used": used[1],
        "climate_origin": origin if given == [None, None] else "as entered",
    }


def _climate_counts(record: Record) -> bool:
    """A city's published buildings are peers as they stand, with no adjustment for climate."""
    return record.text("peer_table") in ("", SURVEY, ONTARIO)


def _on_unknown_climate(city: str, stand_in: str) -> str:
    why = f"The climate of “{city}” is not known" if city else "No city is given"
    outcome = f"{stand_in} stands in" if stand_in else "there is no benchmark"
    wanted = "larger city nearby" if city else "city"
    return f"{why}, so {outcome}. Give a {wanted} or the degree-days."


def own_heating_degree_days(record: Record) -> float | None:
    """Of a calculated building, at base 65 °F. None where a region's mean stands in: that serves
    for its peers, but a town can have twice as many, and a saving is in proportion to them."""
    town = place_of(record.values).city
    known = _entered(record, "hdd") is not None or (town and town.hdd_base65f is not None)
    return record.number("hdd_used") if known or record.text("climate_zone") else None


def _entered(record: Record, kind: str) -> float | None:
    in_f, in_c = record.number(f"{kind}_base65f"), record.number(f"{kind}18")
    return in_c * PER_DEGREE_DAY_18C[kind] if in_f is None and in_c is not None else in_f
