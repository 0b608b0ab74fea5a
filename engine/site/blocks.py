"""What is known of a site before any analysis: its place, its meters and its prices."""

from engine.inputs.dates import period_in_words
from engine.inputs.fields import as_text
from engine.inputs.problems import Row
from engine.results.blocks import Column, Table, facts, from_rows
from engine.site import fields
from engine.site.bills import bills_in
from engine.site.fuels import FUELS
from engine.site.ledger import ledger
from engine.site.places import place_of
from engine.site.prices import PRICED, Origin, prices_of
from engine.site.series.fields import READINGS, TIMEZONE

_ORIGINS: dict[Origin, str] = {
    "typed": "As entered",
    "bills": "The average of the latest year's bills, fixed charges included",
    "yearly cost": "The year's cost over its use",
}


def site_facts(values: Row) -> Table:
    entered = (TIMEZONE, fields.OPENING_HOURS, fields.CLIENT, fields.ADDRESS, READINGS)
    pairs = [
        ("Place", place_of(values).name),
        *((field.label, as_text(values.get(field.name))) for field in entered),
    ]
    return facts(fields.building_name(values) or "The site", (pair for pair in pairs if pair[1]))


def meters_table(values: Row) -> Table:
    book = ledger(bills_in(values.get(fields.BILLS.name)), place_of(values).country)
    rows = [
        (meter.label, period_in_words(min(p.start for p in its), max(p.end for p in its)), len(its))
        for meter in book.meters
        if (its := [*meter.periods, *meter.deliveries])
    ]
    heads = ("Meter", "Billed", Column("Bills", decimals=0))
    return from_rows("Billed meters", heads, rows, " ".join(book.remarks[:6]))


def prices_table(values: Row) -> Table:
    rows = [
        (FUELS[fuel].label, str(price), _ORIGINS[price.origin])
        for fuel, price in prices_of(values).items()
        if fuel in PRICED or price.origin != "typed"
    ]
    return from_rows("Prices", ("Fuel", "Price", "From"), rows)
