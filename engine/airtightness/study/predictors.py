"""The paper's eleven predictors (its Table 2, and the city), in an auditor's words."""

import numpy as np
import pandas as pd

from engine.airtightness.estimate.features import INSULATION
from engine.airtightness.fields import HOUSE
from engine.inputs.fields import Choice
from engine.inputs.units import UnitSystem
from engine.inputs.words import key

PLACE, CITY = "Location", HOUSE["city"].label
_CATEGORIES = ("dwelling_type", "storeys", "plan_shape", "ventilation")
_NUMBERS = ("year_built", "volume_m3", *INSULATION)


def labelled(houses: pd.DataFrame, name: str) -> pd.Series:
    """A choice's labels, as categories in the order of the form. A blank is NaN."""
    field = HOUSE[name]
    labels = field.labels if isinstance(field, Choice) else {}
    texts = houses[name].map(labels).astype(object)
    if name == "province":
        texts = texts.mask(houses["abroad"], _one_spelling(houses["abroad_in"]))
    order = [*labels.values(), *sorted(set(texts.dropna()) - set(labels.values()))]
    return texts.astype(pd.CategoricalDtype(order)).cat.remove_unused_categories()


def _one_spelling(names: pd.Series) -> pd.Series:
    first: dict[str, str] = {}
    return names.map({n: first.setdefault(key(n), n) for n in names.unique() if n}).astype(object)


def predictors(houses: pd.DataFrame, system: UnitSystem) -> pd.DataFrame:
    """Those that vary among these houses, by label. Numbers are in the user's units."""
    place, city = labelled(houses, "province"), _one_spelling(houses["city"])
    by_place = (
        pd.DataFrame({PLACE: place, CITY: city}).dropna(subset=CITY).sort_values([PLACE, CITY])
    )
    table = {PLACE: place, CITY: city.astype(pd.CategoricalDtype(by_place[CITY].unique()))}
    table |= {HOUSE[name].label: labelled(houses, name) for name in _CATEGORIES}
    for name in _NUMBERS:
        unit = HOUSE[name].unit(system)
        table[HOUSE[name].header(system)] = houses[name].map(unit.from_si) if unit else houses[name]
    return pd.DataFrame(
        {name: one for name, one in table.items() if one.nunique() > 1}, houses.index
    )


def is_category(column: pd.Series) -> bool:
    return isinstance(column.dtype, pd.CategoricalDtype)


def as_numbers(table: pd.DataFrame) -> pd.DataFrame:
    """For a forest, without units in the names. A blank is below every value."""
    numbers = {
        str(name).split(" (")[0]: column.cat.codes if is_category(column) else column.fillna(-1)
        for name, column in table.items()
    }
    return pd.DataFrame(numbers, table.index, dtype=np.float32)
