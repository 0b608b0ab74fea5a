"""The faults of air handlers and rooftop units, from the air's energy balance and the signals.

The tolerances are those of ASHRAE Guideline 36-2021, section 5.16.14 (FC1 to FC15), of APAR
(Schein, Bushby, Castro and House, 2006) and of PNNL's re-tuning rules (PNNL-27338), as open
implementations cite them. A rule broken past its published tolerance is likely, and one broken
past what a calibrated sensor would err by is possible.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.faults.trends.equipment import FULL, OPEN, SHUT, STEADY, STEP_S, Unit
from engine.faults.trends.symptoms import AIR_KJ_PER_L_K, Symptom, Waste
from engine.inputs.frames import Flags, Floats, Ints

FAN_HEAT_K = 1.1
SENSOR_K, MIXED_SENSOR_K = 1.1, 2.8  # 2 °F, and 5 °F for air that is poorly mixed
BALANCE_K = 3.0  # the root sum of squares of those two
APAR_K = 1.7
LEAST_SPREAD_K = 5.6  # between outdoor and return air, for their mixture to tell the shares
FRACTION_ERROR = 0.3
FREE_COOLING_BELOW_C = 15.5  # PNNL's high limit of 18.3 °C, less an outdoor sensor's error
ECONOMIZING = 0.8  # PNNL's least opening
_LEAST_SPEED = 0.2  # below it the air lies in layers, and no single sensor reads the mixture
_STARVED = 0.5  # of the duct pressure's set point; the fan's heat in so little air is large
_FROZEN = 0.003  # a signal under control does not stand so still for an hour
_MOVED = 0.3  # a damper's travel that cannot be trim
_AT_MINIMUM = 0.3  # an outdoor damper that is open no further gives only the minimum
_SOME_OUTDOOR_AIR = 0.15  # a share of the mixture that no leak explains
_FAR_BEHIND = 0.3  # of the supply fan's speed
_OFF_PRESSURE = 0.15  # of the set point
_ROOM_TO_SLOW = 0.3  # a fan that is no faster may be at its least speed
_LOW_PRESSURE = 0.9  # of the set point: FC1's 0.1 inch at the usual inch
_SWINGS_AN_HOUR = (4, 6)  # possible, and likely; FC4 allows seven changes of state
_LEAST_SWING = {"cool_valve_cmd": 0.1, "heat_valve_cmd": 0.1, "oa_damper_cmd": 0.1,
                "fan_speed_cmd": 0.05}  # fmt: skip
_SET_POINTS = ("supply_sp_c", "supply_cool_sp_c", "supply_heat_sp_c")

EXPLAINS = {
    "heating_valve_passing": (
        "cooling_not_delivered", "cooling_valve_stuck", "heating_and_cooling", "hunting",
    ),
    "cooling_valve_passing": (
        "heating_not_delivered", "heating_valve_stuck", "heating_and_cooling", "hunting",
    ),
    "cooling_valve_stuck": (
        "heating_not_delivered", "heating_valve_stuck", "heating_and_cooling", "not_economizing",
        "economizing_out_of_season", "excess_outdoor_air", "duct_pressure_low", "hunting",
        "no_outdoor_air",
    ),
    "heating_valve_stuck": (
        "cooling_not_delivered", "heating_and_cooling", "economizing_out_of_season",
        "excess_outdoor_air", "duct_pressure_low", "hunting",
    ),
    "cooling_not_delivered": ("duct_pressure_low",),
    "damper_stuck": (
        "damper_not_following", "no_outdoor_air", "not_economizing", "economizing_out_of_season",
        "duct_pressure_low", "excess_outdoor_air",
    ),
    "damper_not_following": ("excess_outdoor_air", "heating_not_delivered"),
    "no_outdoor_air": ("not_economizing",),
    "economizing_out_of_season": ("excess_outdoor_air",),
    "hunting": ("heating_and_cooling", "fan_not_following"),
}  # fmt: skip
"""The symptoms that each cause brings with it. On its days they are no findings of their own."""


@dataclass(frozen=True, eq=False)
class AirHandler:
    unit: Unit
    design_l_s: float = np.nan

    def symptoms(self) -> list[Symptom]:
        """Causes come before what they explain."""
        return [
            self._no_airflow(),
            self._heating_passing(),
            self._cooling_passing(),
            self._valve_stuck("cooling_valve_stuck", self.cooling, self.heating, 1),
            self._valve_stuck("heating_valve_stuck", self.heating, self.cooling, -1),
            self._cooling_not_delivered(),
            self._damper_stuck(),
            self._damper_not_following(),
            self._heating_not_delivered(),
            self._hunting(),
            self._return_fan(),
            self._no_outdoor_air(),
            self._sensors_disagree(),
            self._fan_not_following(),
            self._low_pressure(),
            self._heating_and_cooling(),
            self._not_economizing(),
            self._economizing_out_of_season(),
        ]

    @cached_property
    def cooling(self) -> Floats:
        return self.unit.first("cool_valve_cmd", "compressor_on")

    @cached_property
    def heating(self) -> Floats:
        return self.unit["heat_valve_cmd"]

    @cached_property
    def mixing(self) -> Flags:
        """Where the sensors read the air that passes them."""
        return self.unit.running & self.unit.settled(~(self.unit["fan_speed_cmd"] < _LEAST_SPEED))

    @cached_property
    def kw_per_k(self) -> Floats:
        """From the trended airflow, or else from the design airflow and the fan's speed."""
        unit = self.unit
        estimated = self.design_l_s * np.nan_to_num(unit["fan_speed_cmd"], nan=1)
        measured = unit.in_si("supply_flow_l_s")
        return np.asarray(AIR_KJ_PER_L_K * np.where(np.isfinite(measured), measured, estimated))

    @cached_property
    def spread_k(self) -> Floats:
        return self.unit["outdoor_c"] - self.unit["return_c"]

    @cached_property
    def outdoor_fraction(self) -> Floats:
        """NaN where the two airs are too alike to tell."""
        spread = np.where(np.abs(self.spread_k) >= LEAST_SPREAD_K, self.spread_k, np.nan)
        return np.asarray((self.unit["mixed_c"] - self.unit["return_c"]) / spread)

    @cached_property
    def _envelope(self) -> tuple[Floats, Floats]:
        airs = self.unit["outdoor_c"], self.unit["return_c"]
        return np.minimum(*airs), np.maximum(*airs)

    @cached_property
    def _entering_c(self) -> tuple[Floats, Floats]:
        """The coldest and the warmest that the mixed air can be. A sensor that reads outside the
        two airs is doubted, and without one the mixture may lie anywhere between them."""
        mixed, (low, high) = self.unit["mixed_c"], self._envelope
        if "mixed_c" not in self.unit:
            return low, high
        return np.where(mixed > high, high, mixed), np.where(mixed < low, low, mixed)

    @cached_property
    def _supply_c(self) -> Floats:
        """As it left the coils. The fan's heat goes with its pressure, and so its speed."""
        speed = np.nan_to_num(self.unit["fan_speed_cmd"], nan=1)
        return np.asarray(self.unit["supply_c"] - FAN_HEAT_K * speed)

    @cached_property
    def _warmed_k(self) -> Floats:
        """The least that the coils can have warmed the air, the fan's heat set aside."""
        return self._supply_c - self._entering_c[1]

    @cached_property
    def _cooled_k(self) -> Floats:
        return self._entering_c[0] - self._supply_c

    @cached_property
    def _too_warm_k(self) -> Floats:
        return self.unit["supply_c"] - self.unit.first("supply_cool_sp_c", "supply_sp_c")

    @cached_property
    def _too_cold_k(self) -> Floats:
        return self.unit.first("supply_heat_sp_c", "supply_sp_c") - self.unit["supply_c"]

    def _shut(self, signal: Floats) -> Flags:
        """For long enough that its coil has come to the air's temperature."""
        return self.unit.settled(signal <= SHUT)

    def _no_airflow(self) -> Symptom:
        unit = self.unit
        told = np.isfinite(
            unit.first("fan_on", "fan_speed_cmd") + unit.first("duct_pa", "supply_flow_l_s")
        )
        called = unit.settled(unit.fan_called & ~(unit["fan_speed_cmd"] < _LEAST_SPEED)) & told
        failed = unit.no_airflow
        shown = ("duct_pa", "duct_sp_pa") if "duct_pa" in unit else ("supply_flow_l_s",)
        return Symptom("no_airflow", called, failed, failed, unit["fan_speed_cmd"], shown)

    def _heating_passing(self) -> Symptom:
        """FC15. A cooling coil at work hides it, unless the air between the two is measured."""
        unit = self.unit
        across = unit["heat_coil_c"] - self._entering_c[1]
        warmed = np.fmax(self._warmed_k, across)
        likely = warmed > BALANCE_K
        possible = (across > APAR_K) | ((warmed > SENSOR_K) & ~(self.cooling > 2 * OPEN))
        visible = np.isfinite(across) | ~(self.cooling > SHUT) | likely | possible
        eligible = self.mixing & self._shut(self.heating) & np.isfinite(warmed) & visible
        eligible &= ~(self._pressure_share < _STARVED) | (across > BALANCE_K)
        kw = self.kw_per_k * warmed
        shown = ("supply_c", "mixed_c", "heat_coil_c")
        waste = Waste(cooling=kw * (self.cooling > OPEN), heating=kw)
        return Symptom("heating_valve_passing", eligible, likely, possible, warmed, shown, waste)

    def _cooling_passing(self) -> Symptom:
        """FC14 and FC5."""
        unit = self.unit
        before = np.fmin(unit.first("heat_coil_c", "mixed_c"), self._entering_c[0])
        cooled = np.fmax(self._cooled_k, before - unit["cool_coil_c"])
        likely, possible = cooled > BALANCE_K, (self._cooled_k > SENSOR_K) | (cooled > APAR_K)
        visible = ~(self.heating > SHUT) | np.isfinite(unit["cool_coil_c"]) | possible
        eligible = self.mixing & self._shut(self.cooling) & np.isfinite(cooled) & visible
        kw = self.kw_per_k * cooled
        shown = ("supply_c", "mixed_c", "cool_coil_c")
        waste = Waste(cooling=kw, heating=kw * (self.heating > OPEN))
        return Symptom("cooling_valve_passing", eligible, likely, possible, cooled, shown, waste)

    def _valve_stuck(self, check: str, signal: Floats, other: Floats, sign: int) -> Symptom:
        """A signal that stands still while the supply air needs it to move: it is overridden, or
        is the feedback of a stuck valve. `sign` is 1 for cooling and -1 for heating."""
        unit = self.unit
        short_k, over_k = self._too_warm_k, self._too_cold_k
        if sign == -1:
            short_k, over_k = over_k, short_k
        # Of two valves that work against each other, the one that still moves is only answering.
        both = unit.running & unit.settled((signal > OPEN) & (other > OPEN))
        frozen = both & unit.steady(signal, _FROZEN)
        answering = unit.daily_range(other, frozen) > _FROZEN
        opposed = frozen & ~(short_k > SENSOR_K) & (answering | (over_k > SENSOR_K))
        steady = unit.steady(signal)
        held_open = (signal > OPEN) & ((steady & (over_k > APAR_K)) | opposed)
        # A valve may be kept shut while the outdoor air can do its work.
        needed = (signal > OPEN) | (sign * (unit["outdoor_c"] - unit["supply_c"]) + short_k > 0)
        held_back = steady & (signal < FULL) & (short_k > APAR_K) & needed & ~(other > OPEN)
        likely = held_open | (held_back & (short_k > BALANCE_K))
        eligible = self.mixing & np.isfinite(signal) & (np.isfinite(short_k) | opposed)
        if "cool_valve_cmd" not in unit and sign == 1:  # a compressor has no position
            eligible = np.zeros_like(eligible)
        kw = self._overlap_kw
        excess = np.where(held_open, self.kw_per_k * np.fmax(over_k, 0), 0)
        own, against = np.where(other > OPEN, kw, 0) + excess, np.where(other > OPEN, kw, 0)
        waste = Waste(own, against) if sign == 1 else Waste(against, own)
        shown = ("cool_valve_cmd", "heat_valve_cmd", "supply_c", *_SET_POINTS)
        return Symptom(check, eligible, likely, held_back, signal, shown, waste)

    @cached_property
    def _overlap_kw(self) -> Floats:
        """The heat that one coil adds and the other removes. It takes a sensor between them."""
        unit = self.unit
        between = unit.first("heat_coil_c", "cool_coil_c")
        first, second = between - unit["mixed_c"], self._supply_c - between
        overlap = np.minimum(np.abs(first), np.abs(second)) * (first * second < 0)
        return np.asarray(self.kw_per_k * overlap)

    def _cooling_not_delivered(self) -> Symptom:
        """FC12 and FC13. A coil that works but is outmatched on a hot day is only possible."""
        unit = self.unit
        cooled = self._entering_c[1] - self._supply_c
        full = self.mixing & unit.settled(self.cooling >= FULL)
        likely = (cooled < BALANCE_K) & ~(self._too_warm_k < SENSOR_K)
        possible = self._too_warm_k > BALANCE_K
        eligible = full & (np.isfinite(cooled) | np.isfinite(self._too_warm_k))
        shown = ("supply_c", "mixed_c", *_SET_POINTS, "cool_valve_cmd", "compressor_on")
        return Symptom("cooling_not_delivered", eligible, likely, possible, unit["supply_c"], shown)

    def _heating_not_delivered(self) -> Symptom:
        """FC5 and FC7."""
        unit = self.unit
        warmed = self._supply_c - self._entering_c[0]
        full = self.mixing & unit.settled(self.heating >= FULL)
        likely = (warmed < APAR_K) & ~(self._too_cold_k < SENSOR_K)
        possible = self._too_cold_k > APAR_K
        eligible = full & (np.isfinite(warmed) | np.isfinite(self._too_cold_k))
        shown = ("supply_c", "mixed_c", *_SET_POINTS, "heat_valve_cmd")
        return Symptom("heating_not_delivered", eligible, likely, possible, unit["supply_c"], shown)

    def _damper_stuck(self) -> Symptom:
        """The three dampers work together, so one that stands all day while another travels is
        stuck. Guideline 36 may rest the return damper open, and the exhaust damper shut, while
        the outdoor air is at its minimum."""
        unit, roles = self.unit, ("oa_damper_cmd", "ra_damper_cmd", "ea_damper_cmd")
        outdoor, back, exhaust = (_Damper(unit, unit[role]) for role in roles)
        at_rest = unit.settled(unit.logged & ~unit.fan_called)
        wide = unit.daily_range(outdoor.position) > ECONOMIZING
        exhaust_stands = exhaust.stands(outdoor.moved)
        likely = outdoor.stands(back.moved & (at_rest | (outdoor.position < FULL)))
        likely |= exhaust_stands & ((exhaust.position > _AT_MINIMUM) | wide)
        possible = outdoor.stands(exhaust.moved & (outdoor.position < FULL))
        possible |= outdoor.stands(at_rest & (outdoor.position > _AT_MINIMUM))
        possible |= exhaust_stands | (back.stands(outdoor.moved) & wide)
        told = np.isfinite(np.fmax(back.position, exhaust.position))
        told |= (unit.hours_by_day(at_rest) >= 1)[unit.day]
        eligible = unit.running & np.isfinite(outdoor.position) & told
        position = np.select(
            [exhaust_stands, outdoor.still], [exhaust.position, outdoor.position], back.position
        )
        return Symptom("damper_stuck", eligible, likely, possible, position, roles)

    def _damper_not_following(self) -> Symptom:
        """FC6 and FC10. Flow is not in proportion to position, so only the ends are judged."""
        unit, fraction = self.unit, self.outdoor_fraction
        damper = unit["oa_damper_cmd"]
        least, wide = unit.settled(damper <= _AT_MINIMUM), unit.settled(damper >= FULL)
        error = np.where(least, fraction - damper, np.where(wide, ECONOMIZING - fraction, np.nan))
        mixes = np.abs(fraction - 0.5) < 0.5 + FRACTION_ERROR  # or else a sensor is wrong
        kw = self.kw_per_k * error * np.abs(self.spread_k)
        cold = self.spread_k < 0
        cooled = kw * ((self.cooling > OPEN) & (cold == wide))
        waste = Waste(cooled, kw * ((self.heating > OPEN) & cold & least))
        return Symptom(
            "damper_not_following",
            self.mixing & np.isfinite(error) & mixes,
            error > FRACTION_ERROR,
            error > FRACTION_ERROR * 2 / 3,
            np.clip(fraction, 0, 1),
            ("mixed_c", "outdoor_c", "return_c", "oa_damper_cmd"),
            waste,
        )

    def _hunting(self) -> Symptom:
        """Swings are counted as logged and at five minutes, since noise chops a slow one up."""
        unit = self.unit
        rates = {}
        for role, least in _LEAST_SWING.items():
            channel = unit.channels.get(role)
            if channel and channel.step.total_seconds() <= STEP_S and unit.step_s <= STEP_S:
                values = np.asarray(channel.values, float)
                if ((values > SHUT) & (values < 1 - SHUT)).any():  # stages do not hunt
                    rates[role] = unit.per_hour(_swings(channel.starts, values, least))
                    if channel.step.total_seconds() < STEP_S:
                        slow = unit.per_hour(_swings(unit.times, unit[role], least))
                        rates[role] = np.maximum(rates[role], slow)
        rate = np.max([np.zeros(len(unit.times)), *rates.values()], axis=0)
        worst = sorted(rates, key=lambda role: -rates[role][unit.running].sum())[:1]
        possible, likely = (rate >= least for least in _SWINGS_AN_HOUR)
        # Many a loop swings at a light load only. One that swings all day is surely mistuned.
        all_day = unit.hours_by_day(possible & self.mixing) > unit.hours_by_day(self.mixing) / 2
        likely &= all_day[unit.day]
        return Symptom("hunting", self.mixing & bool(rates), likely, possible, rate, tuple(worst))

    def _return_fan(self) -> Symptom:
        """It should run with the supply fan, and follow its speed."""
        unit = self.unit
        speed, supply = unit["return_fan_speed_cmd"], unit["fan_speed_cmd"]
        power = unit["return_fan_kw"] / np.where(
            unit["supply_fan_kw"] > 0, unit["supply_fan_kw"], np.nan
        )
        stopped = (unit["return_fan_on"] < OPEN) | (speed < SHUT) | (power < SHUT)
        fixed = unit.running & unit.steady(speed, _FROZEN)
        fixed &= unit.daily_range(speed, fixed) < _FROZEN
        fixed &= unit.daily_range(supply, fixed) > OPEN
        lagging = (speed < supply * _FAR_BEHIND) | (power < OPEN)
        told = np.isfinite(unit.first("return_fan_on", "return_fan_speed_cmd")) | np.isfinite(power)
        shown = ("fan_speed_cmd", "return_fan_speed_cmd", "return_fan_on")
        return Symptom(
            "return_fan_not_following", self.mixing & told, stopped | fixed, lagging, speed, shown
        )

    def _no_outdoor_air(self) -> Symptom:
        """A second damper for the minimum would show in the mixture."""
        unit, damper = self.unit, self.unit["oa_damper_cmd"]
        occupied = unit.running & ~(unit["occupied"] < FULL) & np.isfinite(damper)
        all_day = unit.daily_range(damper, occupied) <= SHUT
        shut = (damper <= SHUT) & all_day & ~(self.outdoor_fraction > _SOME_OUTDOOR_AIR)
        shown = ("oa_damper_cmd", "occupied", "fan_on")
        return Symptom("no_outdoor_air", occupied, shut & ("occupied" in unit), shut, damper, shown)

    def _sensors_disagree(self) -> Symptom:
        """FC2 and FC3."""
        mixed, (low, high) = self.unit["mixed_c"], self._envelope
        outside = np.maximum(low - mixed, mixed - high)
        likely, possible = outside > MIXED_SENSOR_K + SENSOR_K, outside > 2 * SENSOR_K
        shown = ("mixed_c", "outdoor_c", "return_c")
        eligible = self.mixing & np.isfinite(outside)
        return Symptom("sensors_disagree", eligible, likely, possible, outside, shown)

    @cached_property
    def _pressure_share(self) -> Floats:
        wanted = self.unit["duct_sp_pa"]
        return np.asarray(self.unit["duct_pa"] / np.where(wanted > 0, wanted, np.nan))

    def _fan_not_following(self) -> Symptom:
        """The pressure is off its set point, and the fan has room to correct it but does not."""
        unit, share = self.unit, self._pressure_share
        speed = unit["fan_speed_cmd"]
        low, high = (share < 1 - _OFF_PRESSURE) & (speed < FULL), share > 1 + _OFF_PRESSURE
        off = low | (high & (speed > _ROOM_TO_SLOW))
        eligible = unit.running & np.isfinite(share + speed)
        shown = ("duct_pa", "duct_sp_pa", "fan_speed_cmd")
        return Symptom("fan_not_following", eligible, off & unit.steady(speed), off, share, shown)

    def _low_pressure(self) -> Symptom:
        """FC1."""
        unit, share = self.unit, self._pressure_share
        short = (share < _LOW_PRESSURE) & (unit["fan_speed_cmd"] >= 1 - OPEN)
        eligible = unit.running & np.isfinite(share + unit["fan_speed_cmd"])
        shown = ("duct_pa", "duct_sp_pa", "fan_speed_cmd")
        return Symptom("duct_pressure_low", eligible, short, short, share, shown)

    def _heating_and_cooling(self) -> Symptom:
        """Drying the air takes both coils, but not in cool weather."""
        both = np.minimum(self.heating, self.cooling)
        likely = (both > 2 * OPEN) & ~(self.unit["outdoor_c"] > FREE_COOLING_BELOW_C)
        eligible, kw = self.unit.running & np.isfinite(both), self._overlap_kw
        shown = ("cool_valve_cmd", "compressor_on", "heat_valve_cmd")
        return Symptom(
            "heating_and_cooling", eligible, likely, both > OPEN, both, shown, Waste(kw, kw)
        )

    def _not_economizing(self) -> Symptom:
        """FC11, and PNNL's rule."""
        unit = self.unit
        outdoor, damper = unit["outdoor_c"], unit["oa_damper_cmd"]
        suits = (outdoor < FREE_COOLING_BELOW_C) & ~(self.spread_k > -BALANCE_K)
        cools = unit.settled((self.cooling > OPEN) & ~(self.heating > OPEN))
        wanted = unit.first("supply_cool_sp_c", "supply_sp_c", "supply_c") - FAN_HEAT_K
        missed_k = unit["mixed_c"] - np.maximum(outdoor, wanted)
        share = damper if "oa_damper_cmd" in unit else self.outdoor_fraction
        short = (share < ECONOMIZING) & ~(missed_k < SENSOR_K)
        return Symptom(
            "not_economizing",
            unit.running & suits & cools & np.isfinite(share),
            short & (share < 0.5),
            short,
            outdoor,
            ("outdoor_c", "mixed_c", "oa_damper_cmd", "cool_valve_cmd", "compressor_on"),
            Waste(cooling=self.kw_per_k * missed_k),
        )

    def _economizing_out_of_season(self) -> Symptom:
        """The damper is wide open while a coil works against the air that it lets in. A unit that
        has no return air has no choice."""
        unit, damper = self.unit, self.unit["oa_damper_cmd"]
        hot = (self.spread_k > BALANCE_K) & (self.cooling > OPEN)
        cold = (self.spread_k < -LEAST_SPREAD_K) & (self.heating > 2 * OPEN)
        wide = damper >= FULL
        mixes = "mixed_c" in unit or "ra_damper_cmd" in unit
        kw = self.kw_per_k * (np.nan_to_num(self.outdoor_fraction, nan=ECONOMIZING) - _AT_MINIMUM)
        kw = kw * np.abs(self.spread_k)
        return Symptom(
            "economizing_out_of_season",
            self.mixing & (hot | cold) & np.isfinite(damper),
            wide & mixes,
            wide,
            unit["outdoor_c"],
            ("outdoor_c", "return_c", "mixed_c", "oa_damper_cmd"),
            Waste(kw * hot, kw * cold),
        )


class _Damper:
    """How a damper's signal moved on each day, while the fan ran."""

    def __init__(self, unit: Unit, position: Floats) -> None:
        self.unit, self.position = unit, position
        self.still = unit.daily_range(position, unit.running) < STEADY
        self.from_mean = np.abs(position - unit.daily_mean(position, unit.running)[unit.day])
        self.moved = self.from_mean > _MOVED

    def stands(self, during: Flags) -> Flags:
        """The steps of the days on which it stood still, for an hour or more of `during`."""
        stood = self.still & (self.from_mean < STEADY) & during
        return np.asarray((self.unit.hours_by_day(stood) >= 1)[self.unit.day])


def _swings(times: Ints, values: Floats, least: float) -> Ints:
    """When the signal turned, having travelled at least so far since it last did."""
    known = np.isfinite(values)
    times, values = times[known], values[known]
    moves = np.flatnonzero(np.diff(values))
    turns = moves[np.flatnonzero(np.diff(np.sign(np.diff(values)[moves]))) + 1]
    return np.asarray(times[turns[1:][np.abs(np.diff(values[turns])) >= least]])
