"""A building's entries as EPA's equations take them."""

from collections.abc import Callable

from engine.benchmarking.fields import BUILDING
from engine.inputs.records import Record
from engine.inputs.units import FOOT_M


class Inputs:
    """Densities are per 1,000 ft². It notes what was lacking or assumed."""

    def __init__(self, record: Record, use: str) -> None:
        self._record, self.use = record, use
        self.lacking: dict[str, None] = {}
        self.assumed: dict[str, None] = {}
        self.area_ft2 = self.needed("floor_area_m2") / FOOT_M**2

    def needed(self, name: str) -> float:
        value = self._record.number(name)
        if value is None:
            label = "city" if name.endswith("_used") else BUILDING[name].label.lower()
            self.lacking[label] = None
        return 1.0 if value is None else value

    def per_area(self, name: str) -> float:
        return 1000 * self.needed(name) / self.area_ft2

    def minor(self, name: str, *parts: str) -> float | None:
        """A density that may be unknown, given whole or in parts."""
        count = self._record.number(name)
        counts = [n for part in parts if (n := self._record.number(part)) is not None]
        if count is None and not counts:
            self.assumed[f"{BUILDING[name].label.lower()} typical"] = None
            return None
        return 1000 * (sum(counts) if count is None else count) / self.area_ft2

    def computers(self) -> float:
        parts = [self._record.number(kind) for kind in ("desktops", "laptops", "servers")]
        if self._record.number("computers") is None and parts[0] is not None:
            return 1000 * sum(filter(None, parts)) / self.area_ft2
        return self.per_area("computers")

    def share(self, name: str, usual: float) -> float:
        pct = self._record.number(f"{name}_pct")
        if pct is None:
            self.assumed[f"{BUILDING[f'{name}_pct'].label.lower()} {usual:.0%}"] = None
        return usual if pct is None else pct / 100

    def flag(self, name: str) -> float:
        if not self._record.text(name):
            self.assumed[f"{BUILDING[name].label.lower()}: no"] = None
        return float(self._record.text(name) == "yes")

    def heating(self, scale: Callable[[float], float] = float) -> float:
        return self.share("heated", 1) * scale(self.needed("hdd_used"))

    def cooling(self, scale: Callable[[float], float] = float) -> float:
        return self.share("cooled", 1) * scale(self.needed("cdd_used"))
