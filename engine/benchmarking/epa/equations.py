"""EPA's equations for the ENERGY STAR score of nine property types, from its Portfolio Manager
technical references of August 2018.

An equation predicts source EUI in kBtu/ft². Densities are per 1,000 ft² and shares from 0 to 1.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

from scipy.special import gammainc

from engine.benchmarking.fields import BUILDING
from engine.benchmarking.mixes import Mix
from engine.benchmarking.uses import USES
from engine.inputs.problems import Row
from engine.inputs.records import Record
from engine.inputs.units import FOOT_M
from engine.inputs.words import listed
from engine.results.wording import percent
from engine.site.fuels import KWH_PER_KBTU


class Inputs:
    """A building's entries as the equations take them. It notes what was lacking or assumed."""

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
            self.assumed[f"{BUILDING[f'{name}_pct'].label.lower()} {percent(usual)}"] = None
        return usual if pct is None else pct / 100

    def flag(self, name: str) -> float:
        if not self._record.text(name):
            self.assumed[f"{BUILDING[name].label.lower()}: no"] = None
        return float(self._record.text(name) == "yes")

    def heating(self, scale: Callable[[float], float] = float) -> float:
        return self.share("heated", 1) * scale(self.needed("hdd_used"))

    def cooling(self, scale: Callable[[float], float] = float) -> float:
        return self.share("cooled", 1) * scale(self.needed("cdd_used"))


Term = tuple[float, float | None, float]
"""A coefficient, the building's value and the centre. Without a value it stands at the centre."""
_FRIDGES = ("walk_in_fridges", "open_fridge_cases", "closed_fridge_cases")
_MAIN_USE_FROM = 0.5
_KWH_M2_PER_KBTU_FT2 = KWH_PER_KBTU / FOOT_M**2


def _ln(degree_days: float) -> float:
    return math.log(max(degree_days, 1))


def _office(b: Inputs) -> list[Term]:
    return [
        (0.0006768, min(b.area_ft2, 100_000), 12_342),
        (0.6130, b.needed("weekly_hours"), 54.09),
        (15.90, b.per_area("workers"), 2.056),
        (10.13, b.computers(), 3.028),
        (4.529, b.cooling(_ln), 6.332),
        (82.87, b.use == "bank" and round(b.area_ft2) <= 50_000, 0),
    ]


def _school(b: Inputs) -> list[Term]:
    high_school = b.flag("high_school") if b.use in ("school", "multi_grade_school") else 0
    return [
        (25.61, b.per_area("workers"), 0.7967),
        (0.008370, b.heating(), 3_597),
        (0.02059, b.cooling(), 1_472),
        (8.182, b.flag("cooking"), 0),
        (15.66, b.flag("open_weekends"), 0),
        (14.08, high_school or b.use == "high_school", 0),
    ]


def _hotel(b: Inputs) -> list[Term]:
    return [
        (34.93, b.per_area("workers"), 0.3359),
        (103.7, min(max(b.per_area("guest_rooms"), 3), 4), 3.022),
        (178.7, b.minor("refrigeration_units", *_FRIDGES, "ice_makers"), 0.05219),
        (0.006324, b.heating(), 2_873),
        (0.008473, b.cooling(), 1_722),
        (46.73, b.flag("commercial_kitchen"), 0),
    ]


def _retail(b: Inputs) -> list[Term]:
    workers, supermarket = b.per_area("workers"), b.use == "supermarket"
    fridges = b.minor("refrigeration_units", *_FRIDGES)
    if supermarket and fridges is None:
        b.needed("refrigeration_units")
    return [
        (1.222, b.needed("weekly_hours"), 77.93),
        (39.28, workers, 0.8353),
        (56.88, fridges, 0.2631),
        (6.493, b.heating(_ln), 6.911),
        (5.698, b.cooling(_ln), 5.606),
        (252.6, supermarket, 0),
        (81.23, workers if supermarket else None, 0.8353),
    ]


def _warehouse(b: Inputs) -> list[Term]:
    refrigerated = b.use == "refrigerated_warehouse"
    cold = b.share("cold_storage", float(refrigerated))
    cooled = min(b.share("cooled", 0 if refrigerated else 0.2) + cold, 1)
    return [
        (0.1943, b.needed("weekly_hours"), 59.25),
        (25.83, b.per_area("workers"), 0.8502),
        (239.3, cold, 0.007669),
        (0.009370, b.share("heated", 0 if refrigerated else 0.5) * b.needed("hdd_used"), 1_602),
        (0.01209, cooled * b.needed("cdd_used"), 552.1),
    ]


def _worship(b: Inputs) -> list[Term]:
    return [
        (0.5107, b.needed("weekly_hours"), 26.49),
        (0.7336, max(b.per_area("worship_seats"), 40), 47.84),
        (291.9, min(b.share("food_preparation", 0), 0.1), 0.004984),
        (0.004180, b.heating(), 3_243),
        (0.01249, b.cooling(), 1_471),
    ]


def _multifamily(b: Inputs) -> list[Term]:
    return [
        (48.01, b.per_area("living_units"), 1.215),
        (22.64, b.needed("bedrooms") / max(b.needed("living_units"), 1), 1.238),
        (0.008989, b.needed("hdd_used"), 4_233),
        (0.01406, b.needed("cdd_used"), 1_364),
        (-19.00, b.needed("floors") <= 4, 0),
    ]


def _hospital(b: Inputs) -> list[Term]:
    return [
        (24.04, b.per_area("full_time_workers"), 2.600),
        (96.63, b.per_area("staffed_beds"), 0.4636),
        (7_593, b.minor("mri_machines"), 0.003058),
        (0.01675, b.needed("cdd_used"), 1_392),
    ]


def _senior_care(b: Inputs) -> list[Term]:
    return [
        (17.43, b.per_area("living_units"), 1.582),
        (0.7962, 100 * b.share("resident_capacity", 0.8761), 87.61),
        (253.9, b.minor("resident_lifts"), 0.06915),
        (30.36, b.per_area("workers"), 0.9370),
        (75.03, b.minor("computers", "desktops", "laptops", "servers"), 0.3636),
        (224.0, b.minor("refrigeration_units", *_FRIDGES), 0.09045),
        (334.9, b.minor("commercial_washers"), 0.04317),
        (207.6, b.minor("residential_washers"), 0.05842),
        (0.01456, b.cooling(), 1_184),
        (0.005431, b.heating(), 4_524),
    ]


@dataclass(frozen=True)
class Equation:
    name: str
    uses: tuple[str, ...]
    terms: Callable[[Inputs], list[Term]]
    constant: float
    shape: float
    scale: float
    buildings: int
    r2: float

    def score(self, ratio: float) -> int:
        """From actual over predicted source EUI: the closed form of EPA's look-up table."""
        return max(100 - math.floor(100 * gammainc(self.shape, ratio / self.scale)), 1)


def _with_parts(*codes: str) -> tuple[str, ...]:
    return tuple(part for code in codes for part in (code, *USES[code].parts))


_OFFICES = tuple(use for use in _with_parts("office", "courthouse") if use != "medical_office")
_WAREHOUSES = ("warehouse", "storage_warehouse", "distribution_center", "refrigerated_warehouse")
_STORES = ("retail", "retail_store", "supermarket")
EQUATIONS = {one.name: one for one in (
    Equation("office", _OFFICES, _office, 143.1, 4.016, 0.2328, 886, 0.22),
    Equation("K-12 school", _with_parts("school"), _school, 101.7, 6.497, 0.1539, 350, 0.212),
    Equation("hotel", ("hotel", "motel"), _hotel, 146.5, 9.659, 0.1028, 139, 0.2675),
    Equation("retail", _STORES, _retail, 162.0, 6.433, 0.1514, 189, 0.7766),
    Equation("warehouse", _WAREHOUSES, _warehouse, 69.62, 2.349, 0.4243, 472, 0.4015),
    Equation("worship", ("worship",), _worship, 68.24, 2.718, 0.3597, 243, 0.1798),
    Equation("multifamily", ("multifamily",), _multifamily, 130.7, 15.13, 0.06561, 322, 0.2298),
    Equation("hospital", ("hospital",), _hospital, 427.9, 28.37, 0.03549, 191, 0.2111),
    Equation("senior care", ("nursing",), _senior_care, 219.4, 12.97, 0.07847, 553, 0.4417),
)}  # fmt: skip
_OF_USE = {use: equation for equation in EQUATIONS.values() for use in equation.uses}


def assess_epa(record: Record, mix: Mix, *, ranked: bool) -> Row:
    """`record` holds the results of its energy and place. Only a `ranked` one gets a score."""
    if not mix or mix[0][1] <= _MAIN_USE_FROM or mix[0][0] not in _OF_USE:
        return {}
    equation, inputs = _OF_USE[mix[0][0]], Inputs(record, mix[0][0])
    terms = equation.terms(inputs)
    result: Row = {"epa_equation": equation.name}
    if inputs.lacking:
        return result | {"epa_lacks": listed(inputs.lacking)}
    predicted = _KWH_M2_PER_KBTU_FT2 * (
        equation.constant + sum(k * (x - centre) for k, x, centre in terms if x is not None)
    )
    source = record.number("peer_source_eui_kwh_m2")
    return result | {
        "epa_source_eui_kwh_m2": predicted,
        "epa_assumed": "; ".join(inputs.assumed) or None,
        "epa_2018_score": equation.score(source / predicted)
        if ranked and source and predicted > 0
        else None,
    }
