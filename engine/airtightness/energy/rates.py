"""What a GJ of each fuel costs and emits at each house, by the rules that every site shares."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from engine.airtightness.energy.fields import EMISSION_FACTORS, PRICES
from engine.inputs.frames import Floats, Ints, Rows, distinct, look_up
from engine.inputs.problems import Columns, with_cells
from engine.measures.economics import Terms
from engine.site.fuels import KWH_PER_GJ
from engine.site.heating_price import HEATING_FUELS

_COLUMN = {fuel: column for column, fuel in enumerate(HEATING_FUELS)}
_NO_FUEL = len(_COLUMN)


@dataclass(frozen=True)
class Rates:
    """A row for each house, and a column for each heating fuel. NaN where it is not known."""

    per_gj: Floats
    kg_per_gj: Floats
    heating_fuel: Ints

    @property
    def heating_per_gj(self) -> Floats:
        return _of(self.per_gj, self.heating_fuel)

    @property
    def heating_kg_per_gj(self) -> Floats:
        return _of(self.kg_per_gj, self.heating_fuel)

    def cost(self, fuel: Ints, fuel_gj: Floats, electricity_gj: Floats | float = 0) -> Floats:
        return _total(self.per_gj, fuel, fuel_gj, electricity_gj)

    def co2e_kg(self, fuel: Ints, fuel_gj: Floats, electricity_gj: Floats | float = 0) -> Floats:
        return _total(self.kg_per_gj, fuel, fuel_gj, electricity_gj)

    def of_rows(self, rows: Rows) -> "Rates":
        return Rates(self.per_gj[rows], self.kg_per_gj[rows], self.heating_fuel[rows])


def fuel_columns(names: np.ndarray | pd.Series) -> Ints:
    """Heating fuels as `Rates` takes them."""
    return look_up(names, _COLUMN, _NO_FUEL).astype(int)


def _of(table: Floats, fuel: Ints) -> Floats:
    return np.asarray(table[np.arange(len(table)), fuel])


def _total(table: Floats, fuel: Ints, fuel_gj: Floats, electricity_gj: Floats | float) -> Floats:
    """A fuel of which nothing is used needs no rate."""
    pairs = ((fuel_gj, _of(table, fuel)), (electricity_gj, table[:, _COLUMN["electricity"]]))
    return np.asarray(sum(np.where(np.abs(gj) < 1e-9, 0, gj * rate) for gj, rate in pairs))


def rates_of(columns: Columns, houses: pd.DataFrame) -> Rates:
    """For located houses. The work is done once for each distinct set of entries."""
    abroad = houses["abroad"].tolist()
    read = [field.name for field in (*PRICES.values(), *EMISSION_FACTORS.values())]
    entries = {name: columns[name] for name in read if name in columns}
    entries["province"] = houses["province"].tolist()
    if any(abroad):  # in Canada the province settles the grid
        for name in {"city", "state", "country"} & columns.keys():
            entries[name] = [c if a else None for c, a in zip(columns[name], abroad, strict=True)]
    cases, rows = distinct(*entries.values())
    tables = np.full((2, len(cases), _NO_FUEL + 1), np.nan)
    for row, cells in enumerate(cases):
        terms = Terms.of(with_cells({}, dict(zip(entries, cells, strict=True))), {})
        for column, fuel in enumerate(HEATING_FUELS.values()):
            if fuel in terms.prices:
                tables[0, row, column] = terms.prices[fuel].per_kwh * KWH_PER_GJ
            tables[1, row, column] = terms.g_per_kwh.get(fuel, np.nan) / 3.6
    return Rates(tables[0, rows], tables[1, rows], fuel_columns(houses["heating_fuel"]))
