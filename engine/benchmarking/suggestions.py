"""The few measures that a building's own figures support, each with its evidence.

A measure is suggested where the end use that it acts on stands above the peers', or the
walk-through found the cause. Its saving is a published share of that end use. No public set of
audited savings exists to validate them, and every suggestion says so.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from engine.benchmarking.audit_fields import CALCULATIONS
from engine.benchmarking.end_uses import loads_of, totals_of
from engine.benchmarking.mixes import named_mix
from engine.benchmarking.uses import MULTIFAMILY, USES
from engine.benchmarking.wording import Units, rank
from engine.inputs.records import Record
from engine.measures.measure import WHOLE, Loads, Measure, saving_cells

MOST = 5
_ABOVE, _FAR_ABOVE = 1.15, 1.6
"""Times the peers' use. Nearer than the first, the error of an end use could explain it."""
_MATTERS = 0.005
"""Of the building's energy. A smaller saving is not worth a line."""
_ROUND_THE_CLOCK_H = 120
"""A building that is open this long each week has no nights to save on."""
_NEVER_EMPTY = ("lodging", "nursing", "hospital", MULTIFAMILY)
_TUNE_UP = (0.07, 0.15, 0.29)
"""Quartiles of the saving from commissioning existing buildings (Mills and others, The
Cost-Effectiveness of Commissioning New and Existing Commercial Buildings, LBNL)."""
_SPREAD = (_TUNE_UP[0] / _TUNE_UP[1], _TUNE_UP[2] / _TUNE_UP[1])
"""The only measured spread of savings between buildings that we have, lent to the simulated."""
_COMSTOCK = (
    "NREL's ComStock simulation of the US stock saves {}. The range is the spread that LBNL "
    "measured among commissioned buildings."
)
_UNVALIDATED = "It has not been validated against audited savings."


@dataclass(frozen=True)
class _Clues:
    """Each method gives a sentence of evidence, or nothing where there is none."""

    record: Record
    units: Units

    def euis(self, part: str) -> tuple[float, float] | None:
        """The building's EUI for `heating`, `cooling` or the `rest`, and the peers'."""
        number, totals = self.record.number, totals_of(self.record)
        expected, area = number("expected_site_eui_kwh_m2"), number("floor_area_m2")
        if not expected or not area or not totals or number("heating_share") is None:
            return None
        own = {use: totals[use] / sum(totals.values()) for use in ("heating", "cooling")}
        usual = {use: number(f"{use}_share") or 0 for use in own}
        own["rest"], usual["rest"] = 1 - sum(own.values()), 1 - sum(usual.values())
        return own[part] * sum(totals.values()) / area, usual[part] * expected

    def high(self, part: str, times: float = _ABOVE) -> str:
        own, usual = self.euis(part) or (0, 0)
        if own <= times * usual or usual <= 0:
            return ""
        what = "Everything but heating and cooling" if part == "rest" else part.capitalize()
        return (
            f"{what} takes about {self.units.eui_with_unit(own)}, against "
            f"{self.units.eui(usual)} in a typical building of its kind."
        )

    @property
    def empties(self) -> bool:
        """Whether the building stands empty for part of the week."""
        if (hours := self.record.number("weekly_hours")) is not None:
            return hours < _ROUND_THE_CLOCK_H
        kinds = (USES[use].survey_type or use for use, _ in named_mix(self.record, [])[:1])
        return not any(kind in _NEVER_EMPTY for kind in kinds)

    def behind(self) -> str:
        percentile = self.record.number("percentile")
        return f"The building {rank(percentile)}." if percentile and percentile < 100 / 3 else ""

    def schedules(self) -> str:
        return self.high("rest") if self.empties else ""

    def lighting(self) -> str:
        if (led := self.record.number("led_pct")) is None:
            return self.high("rest")
        return f"Only {led:.0f} % of the lighting is LED." if led <= 50 else ""

    def ventilation(self) -> str:
        return self.high("heating") if self.empties else ""

    def recovery(self) -> str:
        return self.high("heating", _FAR_ABOVE if self.empties else _ABOVE)

    def rooftops(self) -> str:
        if self.record.text("main_cooling") != "packaged":
            return ""
        return self.high("cooling") or self.high("rest")

    def roof(self) -> str:
        floors, built = self.record.number("floors"), self.record.number("year_built")
        low_and_old = floors and floors <= 2 and built and built < 1990
        return self.high("heating") if low_and_old else ""


@dataclass(frozen=True)
class _Rule:
    key: str
    name: str
    what: str
    tier: str
    comfort: str
    evidence: Callable[[_Clues], str]
    saves: Mapping[str, float]
    """The share of each end use."""
    source: str
    spread: tuple[float, float] = _SPREAD


_RULES = (
    _Rule(
        "tune_up", "Recommission the building",
        "Test the controls, dampers, valves and sensors, and put right what has drifted.",
        "low_cost", "It usually improves comfort.", _Clues.behind, {WHOLE: _TUNE_UP[1]},
        "LBNL's survey of commissioned existing buildings found a median saving of 15 %, with half "
        "of them between 7 and 29 %. Its survey of 2009 gives a median cost of US$0.30 a ft².",
    ),
    _Rule(
        "schedules", "Stop the fans and outdoor air when the building is empty",
        "Match the air handlers' schedules to the hours of use, and shut the outdoor dampers "
        "outside them.", "low_cost", "None while the building is in use.", _Clues.schedules,
        {"fans": 0.145, "heating": 0.056},
        _COMSTOCK.format("14.5 % of fan energy and 5.6 % of gas heating"),
    ),
    _Rule(
        "led", "Change the remaining lights to LED",
        "Count the fixtures, and use the lighting calculator for a firmer figure.", "capital",
        "The light is as good or better.", _Clues.lighting, {"lighting": 0.45},
        "A 32 W fluorescent tube gives way to an LED of 12 to 22 W, which saves 30 to 60 % of the "
        "lighting that is not yet LED. The extra heating in winter is not counted.",
        (0.30 / 0.45, 0.60 / 0.45),
    ),
    _Rule(
        "ventilation", "Ventilate by demand",
        "Let carbon dioxide sensors lower the outdoor air when few people are in.", "capital",
        "None, if the sensors are kept calibrated.", _Clues.ventilation,
        {"heating": 0.09, "cooling": 0.02}, _COMSTOCK.format("9 % of heating and 2 % of cooling"),
    ),
    _Rule(
        "heat_recovery", "Recover heat from the exhaust air",
        "Warm the incoming air with the air that leaves.", "capital",
        "Fewer cold draughts from the supply air.", _Clues.recovery,
        {"heating": 0.23, "cooling": 0.10, "fans": -0.08},
        _COMSTOCK.format("23 % of heating and 10 % of cooling, for 8 % more fan energy"),
    ),
    _Rule(
        "rooftop_controls", "Fit advanced controls to the rooftop units",
        "Give their fans variable speed, and their dampers an economizer.", "capital",
        "The units run more quietly.", _Clues.rooftops, {"fans": 0.26, "cooling": 0.04},
        _COMSTOCK.format("26 % of fan energy and 4 % of cooling"),
    ),
    _Rule(
        "roof", "Insulate the roof when it is next renewed",
        "A low building of this age loses much of its heat through the roof.", "capital",
        "The top floor is warmer in winter.", _Clues.roof, {"heating": 0.11, "cooling": 0.03},
        _COMSTOCK.format("11 % of heating and 3 % of cooling"),
    ),
)  # fmt: skip
_WORKED_OUT_BY = {
    "lighting": ("led",),
    "schedule": ("schedules",),
    "ventilation": ("ventilation", "heat_recovery"),
    "drive": ("rooftop_controls",),
}


def excess_use(record: Record, units: Units) -> str:
    """A sentence on the part of its use that is furthest above the peers', if any is."""
    clues = _Clues(record, units)
    pairs = {part: pair for part in ("heating", "cooling", "rest") if (pair := clues.euis(part))}
    return clues.high(max(pairs, key=lambda p: pairs[p][0] - pairs[p][1])) if pairs else ""


def _saved_kwh(shares: Mapping[str, float], loads: Loads) -> dict[str, float]:
    saved: dict[str, float] = {}
    for (fuel, use), kwh in loads.items():
        if use in shares:
            saved[fuel] = saved.get(fuel, 0) + shares[use] * kwh
    return saved


def suggested(record: Record, units: Units) -> list[Measure]:
    """Low-cost ones first, then by size. None for a building whose energy is in doubt, and none
    that the auditor has worked out with a calculator."""
    if not (totals := totals_of(record)) or record.number("energy_unsure"):
        return []
    clues, loads, found = _Clues(record, units), loads_of(record), []
    not_led = 1 - (record.number("led_pct") or 0) / 100
    calculations = CALCULATIONS.rows(record.values.get(CALCULATIONS.name))
    worked_out = [
        key for row in calculations for key in _WORKED_OUT_BY.get(str(row.get("calculator")), ())
    ]
    for rule in (rule for rule in _RULES if rule.key not in worked_out):
        shares = {use: s * not_led if use == "lighting" else s for use, s in rule.saves.items()}
        kwh = _saved_kwh(shares, loads)
        total = sum(kwh.values())
        if total < _MATTERS * sum(totals.values()) or not (evidence := rule.evidence(clues)):
            continue
        proposed = {
            "name": rule.name,
            "description": f"{evidence} {rule.what}",
            "tier": rule.tier,
            "comfort": rule.comfort,
            "source": f"{rule.source} {_UNVALIDATED}",
            **saving_cells(kwh, (total * rule.spread[0], total * rule.spread[1])),
        }
        if len(rule.saves) == 1 and WHOLE not in rule.saves:
            proposed["end_use"] = next(iter(rule.saves))
        order = rule.tier != "low_cost", -total
        found.append((order, Measure(f"benchmarking:{rule.key}", proposed)))
    return [measure for _, measure in sorted(found, key=lambda pair: pair[0])[:MOST]]
