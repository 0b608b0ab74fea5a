"""From a blower-door test's readings to its leakage curve, ACH50 and leakage areas.

The power law Q = C·Δpⁿ is fitted as HOT2000 fits it. Flows are in L/s and pressures in Pa.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from engine.airtightness.blower_door.fields import (
    DEPRESSURISATION,
    HIGHEST_ACH50,
    MEASUREMENTS,
    PRESSURISATION,
)
from engine.airtightness.cost import infiltration
from engine.airtightness.cost.infiltration import air_changes_per_hour
from engine.inputs.frames import Floats, Remarks
from engine.inputs.problems import Columns, Row, with_cells
from engine.inputs.records import Record
from engine.inputs.schema import to_rows
from engine.inputs.units import CFM_L_S, ZERO_C_K
from engine.inputs.words import counted, listed

AIR_DENSITY_KG_M3 = 1.204097
ASSUMED_EXPONENT = 0.65
CONFIDENCE = 0.95
_NARROWEST_SPAN = 1.2
"""Readings whose highest pressure is under this times their lowest are one point, repeated."""


def equivalent_leakage_area_cm2(c_l_s: float, n: float) -> float:
    """Area of the sharp-edged hole that leaks as the envelope does at 10 Pa (CAN/CGSB-149.10)."""
    return float(11.57 * math.sqrt(AIR_DENSITY_KG_M3) * c_l_s * 10 ** (n - 0.5))


def effective_leakage_area_cm2(c_l_s: float, n: float) -> float:
    """Area of the smooth nozzle that leaks as the envelope does at 4 Pa (LBL)."""
    return float(10 * math.sqrt(AIR_DENSITY_KG_M3 / 2) * c_l_s * 4 ** (n - 0.5))


def exponent_from_area(q50_l_s: float, area_10pa_cm2: float) -> float:
    """The n that makes a flow at 50 Pa and an equivalent leakage area agree."""
    return math.log(equivalent_leakage_area_cm2(q50_l_s, 0) / area_10pa_cm2) / math.log(5)


def density_factor(inside_c: float, outside_c: float, *, pressurising: bool) -> float:
    """From the fan's reading to the flow through the envelope."""
    factor = math.sqrt((outside_c + ZERO_C_K) / (inside_c + ZERO_C_K))
    return 1 / factor if pressurising else factor


class Confidence(NamedTuple):
    """Half the confidence intervals of a fit."""

    mean_ln_pressure: float
    ln_flow: float
    """At that pressure, where it is narrowest."""
    n: float


@dataclass(frozen=True)
class PowerLaw:
    c: float
    n: float
    r: float | None = None
    """None when the exponent was assumed."""
    confidence: Confidence | None = None
    """None under three points."""

    def flow(self, pressure_pa: float) -> float:
        return float(self.c * pressure_pa**self.n)

    def margin(self, pressure_pa: float) -> float | None:
        """Half the confidence interval of ln Q. Every leakage figure is a flow at some pressure."""
        if (fit := self.confidence) is None:
            return None
        return math.hypot(fit.ln_flow, fit.n * (math.log(pressure_pa) - fit.mean_ln_pressure))


def fit_power_law(pressure_pa: Floats, flow_l_s: Floats) -> PowerLaw:
    """Least squares on the logarithms, with weights Q²."""
    x, y = np.log(pressure_pa), np.log(flow_l_s)
    weights = flow_l_s**2 / np.sum(flow_l_s**2)
    x_mean, y_mean = float(weights @ x), float(weights @ y)
    if pressure_pa.max() < _NARROWEST_SPAN * pressure_pa.min():
        return PowerLaw(math.exp(y_mean - ASSUMED_EXPONENT * x_mean), ASSUMED_EXPONENT)
    dx, dy = x - x_mean, y - y_mean
    xx, xy, yy = (float(weights @ product) for product in (dx * dx, dx * dy, dy * dy))
    n, confidence = xy / xx, None
    if freedom := len(x) - 2:
        from scipy.special import stdtrit  # slow to import, and most surveys hold no readings

        level = float(stdtrit(freedom, (1 + CONFIDENCE) / 2)) * math.sqrt(
            max(yy - n * xy, 0) / freedom
        )
        confidence = Confidence(x_mean, level, level / math.sqrt(xx))
    return PowerLaw(
        math.exp(y_mean - n * x_mean), n, xy / math.sqrt(xx * yy) if yy else 0.0, confidence
    )


def averaged(laws: Sequence[PowerLaw]) -> PowerLaw:
    """The law through the directions' mean flows at 50 and at 10 Pa."""
    if len(laws) == 1:
        return laws[0]
    at_50, at_10 = (sum(law.flow(pressure) for law in laws) / len(laws) for pressure in (50, 10))
    n = math.log(at_50 / at_10) / math.log(5)
    fits = [law.r for law in laws if law.r is not None]
    return PowerLaw(at_50 / 50**n, n, min(fits, default=None))


def averaged_margin(margins: Sequence[float | None]) -> float | None:
    known = [margin for margin in margins if margin is not None]
    return math.hypot(*known) / len(known) if len(known) == len(margins) else None


# One house's test: its figures, and what is wrong with it.

_FEWEST_POINTS, _LOWEST_R, _FARTHEST_POINT = 5, 0.99, 0.06
_LOWEST_PRESSURE_PA = 1
_DEFAULT_EXPONENTS = (ASSUMED_EXPONENT, 0.68)  # HOT2000 assumes both, in different cases
_TYPED_AGREES_WITHIN = 0.02
_FEWEST_IN_A_RUN = 3
"""Fewer readings with the other sign are slips of the pen, not a run in the other direction."""
_SIGN_MATTERS = 0.01
"""The change in the flow at 50 Pa from which it is worth asking how the pressures are signed."""
_NO_VOLUME = "The test gives no ACH50 without the heated volume."
_WHICH_SIGN = (
    "The test is not used yet: the pressures' sign does not suit its direction, and that decides "
    "whether the baseline adds or subtracts. Were they written without their sign? Answer under "
    "“Pressures are written”, or give --for-all pressure_signs=unsigned or signed."
)
MARGINS = {"margin_1pa": 1, "margin_4pa": 4, "margin_10pa": 10, "margin_50pa": 50}
RESULTS = (
    "ach50", "c", "n", "r", "q50_l_s", "ela_10pa_cm2", "ela_4pa_cm2", "nla_cm2_m2", "nlr50_l_s_m2",
    "margin_n", *MARGINS, "ach50_95_low", "ach50_95_high", "assumed_n",
)  # fmt: skip


@dataclass(frozen=True)
class Run:
    """The readings in one direction, corrected for baseline and density."""

    direction: str
    as_read: Floats
    """A row for each reading: the gauge's pressure and the fan's flow."""
    baseline_pa: float
    against_its_sign: bool
    """Positive pressures in a depressurisation, or negative ones in a pressurisation."""
    pressure_pa: Floats
    flow_l_s: Floats
    used: np.ndarray
    law: PowerLaw

    @property
    def departures(self) -> Floats:
        return np.asarray(self.flow_l_s / (self.law.c * self.pressure_pa**self.law.n) - 1)


@dataclass
class Analysis:
    figures: Row = field(default_factory=dict)
    remarks: list[str] = field(default_factory=list)


def _by_direction(house: Record) -> dict[str, Floats]:
    """Rows of pressure, flow and use. One list that holds both signs holds both directions."""
    down, up = (
        np.array(readings.points(house.values.get(readings.name))).reshape(-1, 3)
        for readings in (DEPRESSURISATION, PRESSURISATION)
    )
    both = np.vstack([down, up])
    positive = both[:, 0] > 0
    fewer = min(positive.sum(), (~positive).sum())
    steps = np.sign(np.diff(np.abs(both[:, 0])))
    is_one_run = len(steps) > 1 and abs(steps.sum()) == len(steps)  # with some signs dropped
    has_two = (fewer >= _FEWEST_IN_A_RUN or 2 * fewer == len(both)) and not is_one_run
    if has_two and not (len(down) and len(up)):
        down, up = both[~positive], both[positive]
    return {DEPRESSURISATION.name: down, PRESSURISATION.name: up}


def runs(house: Record) -> list[Run]:
    baselines = [
        b for name in ("baseline_pa", "baseline_after_pa") if (b := house.number(name)) is not None
    ]
    inside, outside = house.number("inside_c"), house.number("outside_c")
    found = []
    for direction, points in _by_direction(house).items():
        pressurising = direction == PRESSURISATION.name
        own = house.number("pressurisation_baseline_pa") if pressurising else None
        baseline = sum(baselines) / max(len(baselines), 1) if own is None else own
        sign, (gauge, flow, ticked) = 1 if pressurising else -1, points.T
        signed = sign * np.abs(gauge) if house.text("pressure_signs") == "unsigned" else gauge
        pressure = np.abs(signed - baseline)
        if inside is not None and outside is not None:
            flow = flow * density_factor(inside, outside, pressurising=pressurising)
        used = (ticked > 0) & (pressure >= _LOWEST_PRESSURE_PA)
        if used.any():
            law = fit_power_law(pressure[used], flow[used])
            against, plotted = bool((sign * gauge < 0).all()), np.maximum(pressure, 0.1)
            found.append(Run(direction, points[:, :2], baseline, against, plotted, flow, used, law))
    return found


def _sign_matters(values: Row, tested: list[Run]) -> bool:
    if "pressure_signs" in values or not any(run.against_its_sign for run in tested):
        return False
    other = runs(Record(values | {"pressure_signs": "unsigned"}))
    flows = [sum(run.law.flow(50) for run in each) for each in (other, tested)]
    return abs(flows[0] / flows[1] - 1) > _SIGN_MATTERS


def analyse(values: Row, volume_m3: float | None) -> Analysis:
    """From the readings, or without any, from a typed ACH50, flow or leakage area."""
    house = Record(values)
    typed, tested = house.number("ach50"), runs(house)
    if not tested:
        return _from_typed(house, typed, volume_m3)
    if _sign_matters(values, tested):
        return Analysis({}, [_WHICH_SIGN])
    law = averaged([run.law for run in tested])
    if not 0 < law.n < 3:
        return Analysis(
            {}, ["The test is not used: flow must rise with pressure. Are the columns swapped?"]
        )
    ach50 = air_changes_per_hour(law.flow(50), volume_m3) if volume_m3 else None
    if ach50 and ach50 > HIGHEST_ACH50:
        return _impossible(ach50)
    analysis = Analysis(_figures(house, law), [remark for run in tested for remark in _faults(run)])
    margins = {
        name: averaged_margin([run.law.margin(at) for run in tested])
        for name, at in MARGINS.items()
    }
    slopes = [run.law.confidence.n if run.law.confidence else None for run in tested]
    analysis.figures |= {
        "ach50": ach50,
        "r": law.r,
        "margin_n": averaged_margin(slopes),
        **margins,
    }
    if ach50 and (margin := margins["margin_50pa"]) is not None:
        analysis.figures |= {
            "ach50_95_low": ach50 / math.exp(margin),
            "ach50_95_high": ach50 * math.exp(margin),
        }
    if ach50 is None:
        analysis.remarks.append(_NO_VOLUME)
    elif typed and abs(ach50 / typed - 1) > _TYPED_AGREES_WITHIN:
        analysis.remarks.append(
            f"The readings give {ach50:.2f} ACH50 and replace the {typed:g} entered."
        )
    if (house.number("inside_c") is None) != (house.number("outside_c") is None):
        analysis.remarks.append(
            "Flows are not corrected for temperature: that needs both temperatures."
        )
    return analysis


def _impossible(ach50: float) -> Analysis:
    cause = "Are flows in cfm or m³/h entered as L/s, or is the volume too small?"
    return Analysis({}, [f"The test is not used: {ach50:,.0f} ACH50 is not possible. {cause}"])


def _from_typed(house: Record, ach50: float | None, volume_m3: float | None) -> Analysis:
    """The ACH50 comes first, then the flow, then an area."""
    flow = house.number("q50_l_s") or CFM_L_S * (house.number("cfm50") or 0) or None
    area = house.number("ela_10pa_cm2")
    q50 = infiltration.flow_l_s(ach50, volume_m3) if ach50 and volume_m3 else flow
    if q50 is None:
        return Analysis() if ach50 else _from_area(house, volume_m3)
    n = exponent_from_area(q50, area) if area else ASSUMED_EXPONENT
    figures, remarks = _figures(house, PowerLaw(q50 / 50**n, n)), []
    if not 0.3 <= n <= 1.2:
        remarks.append("The leakage area does not fit the measured ACH50. Check both.")
    if remarks or any(abs(n - default) < 2e-4 for default in _DEFAULT_EXPONENTS):
        kept = {"q50_l_s", "nlr50_l_s_m2"} | ({"nla_cm2_m2"} if area else set())
        figures = {name: figures[name] for name in kept}  # n was not measured
    if ach50 and flow and abs(flow / q50 - 1) > _TYPED_AGREES_WITHIN:
        remarks.append(
            f"The flow at 50 Pa gives {ach50 * flow / q50:.2f} ACH50, not the {ach50:g} entered, "
            "which is used. Check the volume."
        )
    return Analysis(figures, remarks) if ach50 else _with_ach50(figures, remarks, q50, volume_m3)


def _from_area(house: Record, volume_m3: float | None) -> Analysis:
    n = ASSUMED_EXPONENT
    for name, area_of, own in (
        ("ela_10pa_cm2", equivalent_leakage_area_cm2, {"nla_cm2_m2"}),
        ("ela_4pa_cm2", effective_leakage_area_cm2, set()),
    ):
        if area := house.number(name):
            law = PowerLaw(area / area_of(1, n), n)
            figures = {k: v for k, v in _figures(house, law).items() if k in {"q50_l_s", *own}}
            remark = (
                f"The ACH50 comes from a leakage area with n assumed to be {n}, so it is rough."
            )
            return _with_ach50(figures | {"assumed_n": n}, [remark], law.flow(50), volume_m3)
    return Analysis()


def _with_ach50(figures: Row, remarks: list[str], q50: float, volume_m3: float | None) -> Analysis:
    if not volume_m3:
        return Analysis(figures, [_NO_VOLUME])
    ach50 = air_changes_per_hour(q50, volume_m3)
    if ach50 > HIGHEST_ACH50:
        return _impossible(ach50)
    return Analysis(figures | {"ach50": ach50}, remarks)


def _figures(house: Record, law: PowerLaw) -> Row:
    area, envelope = equivalent_leakage_area_cm2(law.c, law.n), house.number("envelope_area_m2")
    return {
        "c": law.c,
        "n": law.n,
        "q50_l_s": law.flow(50),
        "ela_10pa_cm2": area,
        "ela_4pa_cm2": effective_leakage_area_cm2(law.c, law.n),
        "nla_cm2_m2": area / envelope if envelope else None,
        "nlr50_l_s_m2": law.flow(50) / envelope if envelope else None,
    }


def _faults(run: Run) -> list[str]:
    law, name, count = run.law, run.direction.capitalize(), int(run.used.sum())
    if law.r is None:
        return [
            f"{name} at one pressure: n is assumed to be {law.n}, so the leakage areas are rough."
        ]
    faults = []
    if count < _FEWEST_POINTS:
        faults.append(f"only {counted(count, 'reading')}")
    if not 0.495 <= law.n <= 1:
        faults.append(f"n is {law.n:.2f}, outside 0.5 to 1")
    if law.r < _LOWEST_R:
        faults.append(f"r is {law.r:.3f}, under {_LOWEST_R}")
    off = np.abs(run.departures) * run.used
    if off.max() > _FARTHEST_POINT:
        faults.append(
            f"the reading at {run.pressure_pa[off.argmax()]:.0f} Pa is {off.max() * 100:.0f} % "
            "off the line"
        )
    return [f"Poor {run.direction} test: {listed(faults)}."] if faults else []


# The tests of a table of houses.

_NAMES = {field.name for field in MEASUREMENTS}
_READ = _NAMES | {"ach50"}
_DECIMALS = 5


def assess_tests(columns: Columns, volume_m3: Floats, remarks: Remarks) -> Columns:
    """Result columns for the houses with any entry about a test. Its `ach50` is blank where the
    readings give none."""
    if _NAMES.isdisjoint(columns):
        return {}
    results: Columns = {name: [None] * len(volume_m3) for name in RESULTS}
    rows = to_rows({name: cells for name, cells in columns.items() if name in _READ})
    for row, (values, volume) in enumerate(zip(rows, volume_m3.tolist(), strict=True)):
        if not _NAMES.isdisjoint(values):
            analysis = analyse(values, None if math.isnan(volume) else volume)
            for name, figure in _stored(analysis).items():
                results[name][row] = figure
            for remark in analysis.remarks:
                remarks.add_at(row, remark)
    return results


def tested(values: Row) -> Record:
    """A house with the results of its test alone, and so with no model."""
    house = Record(values)
    analysis = Analysis()
    if not _NAMES.isdisjoint(values):
        analysis = analyse(values, house.number("volume_m3"))
    result, remarks = _stored(analysis), analysis.remarks
    if not (result or remarks or house.problems or "ach50" in values):
        remarks = ["No test: there are no readings, and a software default is not one."]
    return Record(values, with_cells(result, {"remarks": "\n".join(remarks) or None}))


def _stored(analysis: Analysis) -> Row:
    figures = analysis.figures.items()
    return {name: round(figure, _DECIMALS) for name, figure in figures if isinstance(figure, float)}
