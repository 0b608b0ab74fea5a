"""What is known of a site before any analysis: its place, its meters and its prices."""

from engine.inputs.dates import period_in_words
from engine.inputs.fields import as_text
from engine.inputs.problems import Row
from engine.inputs.units import TEMPERATURE, UnitSystem
from engine.results.blocks import Column, Table, facts, from_rows
from engine.results.wording import money, rounded
from engine.site import fields
from engine.site.emissions import factors_of
from engine.site.fuels import FUELS
from engine.site.ledger import ledger_of
from engine.site.places import PER_DEGREE_DAY_18C, Place, country_name, place_of, state_name
from engine.site.prices import DEMAND_PRICE, PRICED, demand_price_of, prices_of
from engine.site.series.fields import READINGS, TIMEZONE


def site_facts(values: Row, system: UnitSystem) -> Table:
    entered = (fields.OPENING_HOURS, fields.CLIENT, fields.ADDRESS, READINGS)
    place = place_of(values)
    pairs = [
        ("Place", place.name),
        ("To settle", place.remark),
        *_given_by(place, values, system),
        *((field.label, as_text(values.get(field.name))) for field in entered),
    ]
    return facts(fields.building_name(values) or "The site", (pair for pair in pairs if pair[1]))


def _given_by(place: Place, values: Row, system: UnitSystem) -> list[tuple[str, str]]:
    """What the place gives, or what the auditor entered in its stead."""
    holidays = as_text(values.get(fields.HOLIDAYS.name)) or place.holidays
    g_kwh = factors_of(values, place, ["electricity"])[0].g_kwh.get("electricity")
    grid = state_name(as_text(values.get("grid_region")) or place.grid)
    emits = "" if g_kwh is None else f"{rounded(g_kwh, 3, 1)} g CO₂e for a kWh"
    return [
        ("Climate", _climate(place, system)),
        ("Weather", _weather(place, values)),
        ("Clock", as_text(values.get(TIMEZONE.name)) or place.timezone),
        ("Public holidays", fields.HOLIDAYS.labels.get(holidays, country_name(holidays))),
        ("Electricity grid", ": ".join(filter(None, [grid, emits]))),
    ]


def _climate(place: Place, system: UnitSystem) -> str:
    if not place.city or place.city.hdd_base65f is None or place.city.cdd_base65f is None:
        return ""
    heating, cooling = float(place.city.hdd_base65f), float(place.city.cdd_base65f)
    base = "65 °F"
    if TEMPERATURE.shown_in(system).symbol == "°C":
        base = "18 °C"
        heating, cooling = heating / PER_DEGREE_DAY_18C["hdd"], cooling / PER_DEGREE_DAY_18C["cdd"]
    return (
        f"About {rounded(heating, 2)} heating and {rounded(cooling, 2, 0)} cooling degree-days in "
        f"a typical year, at base {base}"
    )


def _weather(place: Place, values: Row) -> str:
    from engine.site.weather import record_of  # the window starts without numpy

    own, record = as_text(values.get(fields.OUTDOOR.name)), record_of(place.station)
    if own:
        return f"Your “{own}”, and for other dates {record}" if record else f"Your “{own}”"
    if record:
        return f"{record}. For later dates, add a weather file."
    return "None is bundled for this place. Add a weather file." if place.city else ""


def meters_table(values: Row) -> Table:
    book = ledger_of(values)
    rows = [
        (meter.label, period_in_words(*meter.reach), len(meter.billed or meter.deliveries))
        for meter in book.meters
        if meter.reach
    ]
    heads = ("Meter", "Billed", Column("Bills", decimals=0))
    return from_rows("Billed meters", heads, rows, " ".join(book.remarks[:6]))


def prices_table(values: Row) -> Table:
    rows = [
        (FUELS[fuel].label, str(price), price.source)
        for fuel, price in prices_of(values).items()
        if fuel in PRICED or price.origin != "typed"
    ]
    if demand := demand_price_of(values):
        source = "As entered" if DEMAND_PRICE.name in values else "The bills' demand charges"
        rows.append(("Demand", f"{money(demand, 2)} per kW a month", source))
    return from_rows("Prices", ("Fuel", "Price", "From"), rows)
