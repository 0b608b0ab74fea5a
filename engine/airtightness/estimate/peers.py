"""Where a house stands among tested houses of its province, type and period."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from engine.airtightness.estimate.features import YOUNG_YEARS, is_as_built, vintage, young_houses
from engine.airtightness.fields import HOUSE
from engine.inputs.frames import Floats
from engine.inputs.units import UnitSystem

PERCENTILES = np.array([0.5, 1, 2, 3.5, *range(5, 100, 5), 96.5, 98, 99, 99.5])
FEWEST_PEERS = 100
_NEW, _ANY, _ABROAD = "new", "", "abroad"
_PLURALS = {
    "single_detached": "detached houses", "semi_detached": "semi-detached houses",
    "row_end": "end row houses", "row_middle": "middle row houses", "mobile_home": "mobile homes",
    "detached_duplex": "detached duplexes", "attached_duplex": "attached duplexes",
    "detached_triplex": "detached triplexes", "attached_triplex": "attached triplexes",
    "apartment": "apartment buildings",
}  # fmt: skip


@dataclass(frozen=True)
class PeerGroup:
    key: str
    count: int
    ach50: Floats
    """At each of `PERCENTILES`."""

    @property
    def median(self) -> float:
        return float(np.interp(50, PERCENTILES, self.ach50))

    def tighter_pct(self, ach50: Floats) -> Floats:
        """The share of the group that leaks less."""
        return np.asarray(np.interp(ach50, self.ach50, PERCENTILES))


def peers_text(key: str) -> str:
    """The one group that every page means by similar houses."""
    province, kind, period = key.split("/")
    place = HOUSE["province"].show(province, UnitSystem.SI) or "Canada"
    place = "your own records" if province == _ABROAD else place
    if period == _NEW:
        when = f" tested within {YOUNG_YEARS} years of being built"
    else:
        when = f" built {period}" if period else ""
    return f"{_PLURALS.get(kind, 'houses')} in {place}{when}"


def _keys(province: str, kind: str, period: str) -> list[str]:
    """From the most alike to the broadest."""
    land = _ABROAD if province == _ABROAD else _ANY
    levels = [(province, kind, period), (land, kind, period), (province, _ANY, period)]
    return ["/".join(level) for level in (*levels, (land, _ANY, period), (land, _ANY, _ANY))]


def _provinces(houses: pd.DataFrame) -> pd.Series:
    """Houses abroad are compared only with each other."""
    return houses["province"].mask(houses["abroad"], _ABROAD)


def tabulate(houses: pd.DataFrame) -> dict[str, Any]:
    """The table that `Peers` reads, from measured houses."""
    houses = houses.assign(province=_provinces(houses))
    young = young_houses(houses).assign(period=_NEW)
    dated = houses.assign(period=vintage(houses["year_built"]))
    members: dict[str, list[Floats]] = {}
    for (province, kind, period), group in pd.concat([dated, young]).groupby(
        ["province", "dwelling_type", "period"]
    ):
        keys = _keys(str(province), str(kind), str(period))[: 4 if period == _NEW else 5]
        for key in dict.fromkeys(keys):
            members.setdefault(key, []).append(group["ach50"].to_numpy())
    pooled = {key: np.concatenate(parts) for key, parts in members.items()}
    return {
        key: [len(values), np.percentile(values, PERCENTILES).round(2).tolist()]
        for key, values in pooled.items()
        if len(values) >= FEWEST_PEERS
    }


class Peers:
    def __init__(self, table: dict[str, Any]) -> None:
        self._table = table

    def __getitem__(self, key: str) -> PeerGroup:
        count, ach50 = self._table[key]
        return PeerGroup(key, count, np.array(ach50))

    def place(self, houses: pd.DataFrame, ach50: Floats) -> tuple[list[str | None], Floats]:
        """Each house's group, and the share of it that is tighter than `ach50`."""
        periods = np.where(is_as_built(houses), _NEW, vintage(houses["year_built"]))
        kinds = zip(
            _provinces(houses).tolist(), houses["dwelling_type"].tolist(), periods, strict=True
        )
        members: dict[tuple[str, str, str], list[int]] = {}
        for row, kind in enumerate(kinds):
            members.setdefault(kind, []).append(row)
        keys, tighter = np.full(len(houses), None, object), np.full(len(houses), np.nan)
        for kind, rows in members.items():
            if key := next((key for key in _keys(*kind) if key in self._table), None):
                keys[rows], tighter[rows] = key, self[key].tighter_pct(ach50[rows])
        tighter[houses["year_built"].isna().to_numpy()] = np.nan
        keys[np.isnan(tighter)] = None
        return keys.tolist(), tighter
