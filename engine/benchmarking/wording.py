"""Figures in words, in the job's units."""

from dataclasses import dataclass

from engine.benchmarking.energy.fields import EUI
from engine.inputs.records import Record
from engine.inputs.units import AREA, Unit, UnitSystem
from engine.results.wording import rounded, span
from engine.site.fuels import ENERGY

_LARGE_UNITS = {UnitSystem.SI: "MWh", UnitSystem.US: "MMBtu", UnitSystem.CA: "GJ"}


@dataclass(frozen=True)
class Units:
    system: UnitSystem

    @property
    def eui_unit(self) -> Unit:
        return EUI.shown_in(self.system)

    @property
    def area_unit(self) -> Unit:
        return AREA.shown_in(self.system)

    @property
    def energy_unit(self) -> Unit:
        """A large one, for a building's year."""
        return ENERGY.find(_LARGE_UNITS[self.system]) or ENERGY.si

    def eui(self, kwh_m2: float) -> str:
        return f"{self.eui_unit.from_si(kwh_m2):,.{self.eui_decimals(kwh_m2)}f}"

    def eui_decimals(self, kwh_m2: float = 1_000) -> int:
        """Those of a large EUI serve a table."""
        if self.system is UnitSystem.CA:
            return 2
        return int(self.eui_unit.from_si(kwh_m2) < (100 if self.system is UnitSystem.US else 10))

    def eui_with_unit(self, kwh_m2: float) -> str:
        return f"{self.eui(kwh_m2)} {self.eui_unit.symbol}"

    def span(self, record: Record, name: str) -> str:
        """`name` is `expected` or `predicted`."""
        low, high = record.number(f"{name}_low"), record.number(f"{name}_high")
        if low is None or high is None:
            return ""
        return span(map(self.eui_unit.from_si, (low, high)))

    def energy(self, kwh: float) -> str:
        return f"{rounded(self.energy_unit.from_si(kwh))} {self.energy_unit.symbol}"

    def per_area(self, per_m2: float) -> float:
        return per_m2 * self.area_unit.in_si


def rank(percentile: float, energy: str = "energy") -> str:
    """How a percentile reads in a sentence about peers."""
    side, share = ("less", percentile) if percentile >= 50 else ("more", 100 - percentile)
    about = "about " if share < 99 else ""
    return f"uses {side} {energy} than {about}{share:.0f} % of its peers"
