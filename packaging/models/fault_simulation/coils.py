"""Cooling coil curves, healthy and with lost charge or a fouled condenser.

The fault ratios are Cheung and Braun's, with the coefficients that NREL publishes in its
OpenStudio fault models. NREL stops at 30 % of the charge and 50 % of the condenser's airflow.
"""

from collections.abc import Mapping

import numpy as np

from engine.faults.levels import CONDENSER, UNDERCHARGE
from engine.inputs.frames import Floats

VALID_UP_TO = {UNDERCHARGE: 30, CONDENSER: 50}
RATIOS = {  # capacity, then energy input ratio
    UNDERCHARGE: (
        (7.7179, -10.765, 3.129, -0.88403, 0.30043, -0.036993),
        (-5.7419, 8.6709, -4.4104, 1.2489, 1.2095, 0.36051),
    ),
    CONDENSER: (
        (-2.2162, 5.6315, -3.1199, 0.22492, -0.76245, -0.072843),
        (-5.9806, 0.9479, 4.3816, -1.0667, 2.9142, 0.090476),
    ),
}
# Biquadratics in coil wet bulb and condenser temperature, of three packaged units in the
# EnergyPlus example files and the DOE reference buildings: capacity, then energy input ratio.
HEALTHY = (
    (
        (0.942587793, 0.009543347, 0.00068377, -0.011042676, 0.000005249, -0.00000972),
        (0.342414409, 0.034885008, -0.0006237, 0.004977216, 0.000437951, -0.000728028),
    ),
    (
        (0.42415, 0.04426, -0.00042, 0.00333, -0.00008, -0.00021),
        (1.23649, -0.02431, 0.00057, -0.01434, 0.00063, -0.00038),
    ),
    (
        (0.766956, 0.0107756, -0.0000414703, 0.00134961, -0.000261144, 0.000457488),
        (0.297145, 0.0430933, -0.000748766, 0.00597727, 0.000482112, -0.000956448),
    ),
)
WET_BULB_C, CONDENSER_C = (12.8, 23.9), (18.3, 46.1)


def fault_ratio(
    c: tuple[float, ...], lost: float, wet_bulb_c: Floats, condenser_c: Floats, cop: float
) -> Floats:
    """Faulty over healthy capacity or energy input ratio, for the fraction `lost`."""
    weather = c[1] * (1 + wet_bulb_c / 273.15) + c[2] * (1 + condenser_c / 273.15)
    rated = c[5] * min(max(cop, 3.74), 4.69)
    return 1 + lost * (c[0] + weather + c[3] * lost + c[4] * lost**2 + rated)


def coil_curves(curves: int, cop: float, changes: Mapping[str, float]) -> list[Floats]:
    """The capacity and energy input curves times the faults' ratios, refitted as biquadratics."""
    grid = np.meshgrid(np.linspace(*WET_BULB_C, 8), np.linspace(*CONDENSER_C, 8))
    x, y = (axis.ravel() for axis in grid)
    terms = np.column_stack([np.ones_like(x), x, x * x, y, y * y, x * y])
    fitted = []
    for which, healthy in enumerate(HEALTHY[curves]):
        values = terms @ healthy
        for fault, ratios in RATIOS.items():
            values = values * fault_ratio(ratios[which], changes.get(fault, 0) / 100, x, y, cop)
        fitted.append(np.linalg.lstsq(terms, values)[0])
    return fitted
