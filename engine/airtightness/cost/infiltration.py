"""Natural air change, the heat that it takes, and the ventilation that a house needs.

Infiltration is by AIM-2, the Alberta model (Walker and Wilson, 1990 and 1998), with the constants
that Natural Resources Canada's module in ESP-r documents for HOT2000.
"""

from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike

from engine.inputs.dates import DAYS_IN_MONTH
from engine.inputs.frames import Floats
from engine.inputs.units import CFM_L_S, FOOT_M, ZERO_C_K

INDOOR_C = 20.0
USUAL_EXPONENT = 0.67
Amount = TypeVar("Amount", float, Floats)

_M3_H_IN_L_S = 3.6
_GRAVITY_M_S2, _INDOOR_AIR_KG_M3 = 9.81, 1.204
_STATION_HEIGHT_M, _STATION_ROUGHNESS_M, _COMMON_WIND_AT_M = 10.0, 0.03, 60.0
_FLUE_ABOVE_CEILING_M, _FLUE_SHELTER = 1.5, 0.9
_LARGEST_FLUE_SHARE = 0.5
"""A test that found less than twice the flue's own flow did not find it wide open."""
_FAN_EXPONENT, _TO_HOT2000 = 0.55, 1.03
"""Chosen to agree with HOT2000 on NRCan's archetypes. ASHRAE's rule has an exponent of 0.5."""


def flow_l_s(air_changes_per_hour: Amount, volume_m3: Amount) -> Amount:
    return air_changes_per_hour * volume_m3 / _M3_H_IN_L_S


def air_changes_per_hour(flow_l_s: Amount, volume_m3: Amount) -> Amount:
    return _M3_H_IN_L_S * flow_l_s / volume_m3


@dataclass(frozen=True)
class Leaks:
    """Where a house leaks. Each is an array with a value for each house."""

    n: Floats
    height_m: Floats
    ceiling: Floats
    floor: Floats
    """Like `ceiling`, a share of the leakage other than the flue's. The walls have the rest."""
    flue: Floats
    """A share of all the leakage."""
    over_crawlspace: Floats

    @property
    def _r_x_y(self) -> tuple[Floats, Floats, Floats]:
        rest = 1 - self.flue
        return (self.ceiling + self.floor) * rest, (self.ceiling - self.floor) * rest, self.flue

    def stack_factor(self) -> Floats:
        n, (r, x, y) = self.n, self._r_x_y
        rise = _FLUE_ABOVE_CEILING_M / self.height_m
        m = np.minimum((x + (2 * n + 1) * y) ** 2 / (2 - r), 1)
        critical_x = r + 2 * (1 - r - y) / (n + 1) - 2 * y * rise**n
        short_of_it = 3 * (critical_x - x) ** 2 * r ** (1 - n) / (2 * (rise + 2))
        by_flue = n * y * rise ** (n - 1 / 3) * (1 - short_of_it)
        return np.asarray((1 + n * r) / (n + 1) * ((1 - m**1.25) / 2) ** (n + 1) + by_flue)

    def wind_factor(self) -> Floats:
        n, (r, x, y) = self.n, self._r_x_y
        walls_only, j = 0.19 * (2 - n), (x + r) / 2 + y
        on_ground = walls_only * (1 - ((x + r) / 2) ** (1.5 - y)) - y / 4 * (j - 2 * y * j**4)
        shifted_x = np.abs(x - (1 - r) / 5 + 1.5 * y) / (2 - r)
        raised = walls_only * (1 - shifted_x**1.5) * (1 - r * (n / 2 + 0.2)) * (1 - y / 4)
        return np.where(self.over_crawlspace, raised, on_ground)

    def shelter(self, of_walls: ArrayLike) -> Floats:
        """A flue ends above most of what shelters the walls."""
        of_flue = np.maximum(of_walls, _FLUE_SHELTER)
        return np.asarray(np.multiply(of_walls, 1 - self.flue) + 1.5 * self.flue * of_flue)


def flue_share(diameter_mm: ArrayLike, c_m3_s: ArrayLike, n: ArrayLike) -> Floats:
    """Of a house whose flow coefficient was measured with the flue open. The flue leaks as a hole
    with a discharge coefficient of 0.5 does at 4 Pa."""
    area_m2 = np.pi * np.square(np.divide(diameter_mm, 2000))
    at_4_pa = 0.5 * area_m2 * np.sqrt(2 * 4 / _INDOOR_AIR_KG_M3)
    return np.asarray(np.minimum(at_4_pa / np.power(4, n) / c_m3_s, _LARGEST_FLUE_SHARE))


def site_wind_m_s(station_m_s: ArrayLike, height_m: ArrayLike, roughness_m: ArrayLike) -> Floats:
    """Up the station's logarithmic profile to 60 m, then down the site's (Wieringa, 1986). The
    profile says nothing close to the roughness length, so it is read no lower than twice that."""
    up = np.log(_COMMON_WIND_AT_M / _STATION_ROUGHNESS_M) / np.log(
        _STATION_HEIGHT_M / _STATION_ROUGHNESS_M
    )
    above = np.maximum(np.divide(height_m, roughness_m), 2)
    down = np.log(above) / np.log(np.divide(_COMMON_WIND_AT_M, roughness_m))
    return np.asarray(np.multiply(station_m_s, up * down))


def flow(c: ArrayLike, leaks: Leaks, outdoor_c: ArrayLike, wind_m_s: ArrayLike) -> Floats:
    """In the unit of `c`. `wind_m_s` is at the house, with its shelter already applied."""
    indoor_k, outdoor_k = INDOOR_C + ZERO_C_K, np.add(outdoor_c, ZERO_C_K)
    air_kg_m3 = _INDOOR_AIR_KG_M3 * indoor_k / outdoor_k
    stack_pa = air_kg_m3 * _GRAVITY_M_S2 * leaks.height_m * np.abs(1 - outdoor_k / indoor_k)
    wind_pa = air_kg_m3 / 2 * np.square(wind_m_s)
    stack, wind = leaks.stack_factor() * stack_pa**leaks.n, leaks.wind_factor() * wind_pa**leaks.n
    return np.asarray(np.multiply(c, superposed(stack, wind, leaks.n)))


def superposed(stack: ArrayLike, wind: ArrayLike, n: ArrayLike) -> Floats:
    """The two flows add as their pressures do, less a term for their interference."""
    a, b = np.power(stack, np.divide(1, n)), np.power(wind, np.divide(1, n))
    return np.asarray(np.power(a + b - np.sqrt(a * b) / 3, n))


def beside_fans(natural: ArrayLike, unbalanced: ArrayLike) -> Floats:
    """The infiltration that is left over the fans' own flow. A fan that exhausts more than it
    supplies draws its air through the same leaks, so the two add as their pressures do."""
    power = 1 / _FAN_EXPONENT
    summed = np.power(np.multiply(_TO_HOT2000, natural), power) + np.power(unbalanced, power)
    return np.asarray(summed**_FAN_EXPONENT - unbalanced)


# The heat that leaking air carries off.

_HEATING_BASE_C = 18.0
_DAILY_SCATTER_K = 3.5
_AIR_J_M3_K = 1206


def heating_degree_days(mean_c: Floats) -> Floats:
    """For each month. Days scatter about the month's mean, so a mild month has a few."""
    scale = _DAILY_SCATTER_K * np.sqrt(3) / np.pi  # of a logistic distribution
    return np.asarray(
        np.array(DAYS_IN_MONTH) * scale * np.log1p(np.exp((_HEATING_BASE_C - mean_c) / scale))
    )


def heat_gj(flow_m3_s: ArrayLike, degree_days: ArrayLike) -> Floats:
    return np.asarray(_AIR_J_M3_K * np.multiply(flow_m3_s, degree_days) * 86_400 / 1e9)


# Whole-house ventilation by ASHRAE 62.2-2019, as OpenStudio-HPXML codes it. Flows are in L/s.

_CREDIT = 0.052
"""Infiltration over the flow at 50 Pa, at a weather factor of 1 and a height of 2.5 m."""


def total_l_s(floor_area_m2: ArrayLike, bedrooms: ArrayLike) -> Floats:
    return np.asarray(
        CFM_L_S * (0.03 * np.divide(floor_area_m2, FOOT_M**2) + 7.5 * np.add(bedrooms, 1))
    )


def infiltration_l_s(q50_l_s: ArrayLike, weather_factor: ArrayLike, height_m: ArrayLike) -> Floats:
    return np.asarray(
        _CREDIT * np.multiply(weather_factor, q50_l_s) * np.divide(height_m, 2.5) ** 0.4
    )


def fan_l_s(
    total: ArrayLike, leaks: ArrayLike, exterior_share: ArrayLike, *, balanced: bool
) -> Floats:
    """An exhaust or supply fan alone displaces some of the leakage, so it earns less credit."""
    counted = 1 if balanced else np.minimum(np.divide(leaks, total), 1)
    return np.asarray(
        np.maximum(np.subtract(total, counted * np.multiply(leaks, exterior_share)), 0)
    )
