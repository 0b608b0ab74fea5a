"""What pushes a house's estimate up or down, in an auditor's words."""

import math

from engine.airtightness.estimate import features
from engine.airtightness.estimate.houses import located
from engine.airtightness.fields import HOUSE
from engine.airtightness.model import AirtightnessModel
from engine.inputs.numeric_fields import Number
from engine.inputs.records import Record
from engine.inputs.units import UnitSystem
from engine.results.blocks import Column, Table

_SMALLEST_SHOWN, _MOST_ROWS = 0.005, 8
_FIELDS = {
    "place": ("city", "fsa", "latitude", "longitude", "hdd18", "province", "state", "country"),
    **{step: features.STEPS[step] for step in ("foundation", "heating", "windows")},
}
_YES_NO_WORDS = {"pony_wall": "pony wall", "has_heat_pump": "heat pump", "window_low_e": "low-e"}
_TOPICS = {
    "place": "Location",
    "foundation": "Foundation",
    "heating": "Heating",
    "windows": "Windows",
}


def drivers_table(record: Record, model: AirtightnessModel, system: UnitSystem) -> Table:
    columns, year = HOUSE.to_columns([record.values]), int(record.number("year") or 0)
    houses, _ = located(columns, model.places, year, usually_canada=model.knows_canada)
    typical, factors = model.explain(houses)
    factors["place"] *= factors.pop("province")
    house = Record(record.values | {n: houses[n].tolist()[0] for n in ("province", "volume_m3")})
    ranked = sorted(factors.items(), key=lambda item: -abs(item[1] - 1))
    shown = [(step, factor - 1) for step, factor in ranked if abs(factor - 1) >= _SMALLEST_SHOWN]
    reasons = [_describe(step, house, system) for step, _ in shown]
    changes = [change for _, change in shown]
    if len(shown) > _MOST_ROWS:
        rest = math.prod(factor for _, factor in ranked[_MOST_ROWS - 1 :]) - 1
        reasons[_MOST_ROWS - 1 :], changes[_MOST_ROWS - 1 :] = ["Everything else"], [rest]
    effects = [
        f"{abs(change) * 100:.0f} % {'leakier' if change > 0 else 'tighter'}" for change in changes
    ]
    return Table(
        "What moves the estimate",
        (
            Column("Because of", reasons),
            Column("Effect", effects, right=True),
        ),
        f"From {typical:.1f} ACH50 for a house of which nothing is known. These are patterns "
        "among houses, not the savings of a retrofit.",
        narrow=True,
    )


def _describe(step: str, house: Record, system: UnitSystem) -> str:
    if step == "age":
        return f"Built in {house.number('year_built'):.0f}"
    if step == "dates":
        return "Age, and the houses tested around that year"
    if step == "own_records":
        return "Your own records"
    if step == "as_built":
        return "Tests of new homes in the same province"
    if step in _FIELDS:
        words = [_words(name, house, system) for name in _FIELDS[step]]
        said = ", ".join(filter(None, words))
        return f"{_TOPICS[step]}: {(said if step == 'place' else said.lower()) or 'not given'}"
    given = _words(step, house, system)
    if given and step in ("dwelling_type", "storeys"):
        return given
    return f"{HOUSE[step].label}: {given or 'not given'}"


def _words(name: str, house: Record, system: UnitSystem) -> str:
    field, cell = HOUSE[name], house.values.get(name)
    if cell is None or cell != cell or name in house.problems:
        return ""
    if name in _YES_NO_WORDS:
        return _YES_NO_WORDS[name] if cell == "yes" else f"no {_YES_NO_WORDS[name]}"
    text, unit = field.show(cell, system), field.unit(system)
    if not isinstance(field, Number) or unit is None:
        return text
    value = unit.from_si(float(house.number(name) or 0))
    if name in features.INSULATION:
        return f"R-{value:.0f}" if system is UnitSystem.US else f"RSI {text}"
    return f"{value:,.0f} {unit.symbol}" if value >= 100 else f"{text} {unit.symbol}"
