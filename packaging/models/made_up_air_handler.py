"""A made-up air handler's trends, from the air's energy balance and an ideal controller."""

import numpy as np
import pandas as pd

FLOW_L_S = 5_000
FAN_HEAT_K = 1.1


def air_handler(
    days: int = 1,
    outdoor_c: float = 28.0,
    step: str = "5min",
    start: str = "2024-06-03",
    **faults: float,
) -> pd.DataFrame:
    """It runs from 06:00 to 18:00, at full speed, to hold 13 °C.

    `heat_k` and `cool_k` leak through the shut valves, `fraction` fixes the share of outdoor air
    whatever the damper is told, and `capacity` scales both coils.
    """
    count = days * (pd.Timedelta("1D") // pd.Timedelta(step))
    times = pd.date_range(start, periods=count, freq=step, name="time")
    hour = np.asarray(times.hour + times.minute / 60)
    on = (hour >= 6) & (hour < 18)
    outdoor, back, wanted = outdoor_c + np.sin(hour / 24 * 2 * np.pi), 22.0, 13.0
    free = np.clip((wanted - FAN_HEAT_K - back) / (outdoor - back), 0.2, 1)
    damper = np.where(outdoor < 18, free, 0.2)
    mixed = back + faults.get("fraction", damper) * (outdoor - back)
    unaided = mixed + FAN_HEAT_K + faults.get("heat_k", 0) - faults.get("cool_k", 0)
    capacity = 20 * faults.get("capacity", 1) + 1e-9
    cooling = np.clip((unaided - wanted - 1e-6) / capacity, 0, 1)
    heating = np.clip((wanted - unaided - 1e-6) / capacity, 0, 1)
    columns = {
        "supply_c": np.where(on, unaided + capacity * (heating - cooling), back),
        "supply_sp_c": wanted,
        "mixed_c": np.where(on, mixed, back),
        "return_c": back,
        "outdoor_c": outdoor,
        "fan_on": on * 1,
        "oa_damper_cmd": damper * on,
        "cool_valve_cmd": cooling * on,
        "heat_valve_cmd": heating * on,
        "supply_flow_l_s": FLOW_L_S * on,
    }
    return pd.DataFrame(columns, times).round(6)
