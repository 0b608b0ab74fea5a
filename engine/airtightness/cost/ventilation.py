"""Whole-house ventilation by ASHRAE 62.2-2019, as OpenStudio-HPXML codes it. Flows are in L/s."""

import numpy as np
from numpy.typing import ArrayLike

from engine.airtightness.cost import aim2
from engine.inputs.frames import Floats
from engine.inputs.units import CFM_L_S, FOOT_M

_CREDIT = 0.052
# AIM-2's tabulated coefficients for one storey with a flue, and its sheltered share of the wind.
_STACK, _WIND, _WIND_AT_HOUSE = 0.069, 0.142, 0.48 * 0.7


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


def derived_weather_factor(temperature_c: Floats, wind_m_s: Floats) -> Floats:
    """From monthly means in the last axis, for the standard's reference house: one storey with a
    flue in heavy shelter, at 22 °C. The standard's own table comes from hourly weather."""
    n = aim2.USUAL_EXPONENT
    stack = _STACK * np.abs(22 - temperature_c) ** n
    wind = _WIND * (_WIND_AT_HOUSE * wind_m_s) ** (2 * n)
    share_of_q50 = aim2.together(stack, wind, n) / 50**n
    # Pollutants build up as the inverse of the flow, so the harmonic mean is what dilutes them.
    return np.asarray(1 / np.mean(1 / np.maximum(share_of_q50, 1e-6), axis=-1) / _CREDIT)
