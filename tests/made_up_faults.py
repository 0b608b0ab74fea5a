"""Made-up readings of an air handler, with faults that a classifier can or cannot learn."""

import numpy as np
import pandas as pd

GRADES = {"low": 1.0, "medium": 2.0, "high": 3.0}
CYCLE = ("none", "valve_leak", "none", "Belt slip")


def made_up_days(faults, severities=None, start="2024-03-01", step="1h", seed=0, effect=1.0):
    """One day for each entry of `faults`. A leak warms the supply air; a slip costs fan power."""
    rng, per_day = np.random.default_rng(seed), pd.Timedelta("1D") // pd.Timedelta(step)
    times = pd.date_range(start, periods=len(faults) * per_day, freq=step)
    severities = ["medium"] * len(faults) if severities is None else severities
    fault, severity = np.repeat(faults, per_day), np.repeat(severities, per_day)
    size = effect * np.array([GRADES[one] for one in severity])

    def noise(spread):
        return rng.normal(0, spread, len(times)) + rng.normal(0, spread, len(faults)).repeat(
            per_day
        )

    wave = np.sin(2 * np.pi * times.hour / 24)
    return pd.DataFrame(
        {
            "time": times,
            "fault": fault,
            "severity": np.where(fault == "none", "", severity),
            "outdoor_c": 15 + 4 * wave + noise(2),
            "supply_c": 13 + noise(0.2) + 3 * size * (fault == "valve_leak"),
            "fan_kw": 4 + 0.5 * wave + noise(0.05) + 0.8 * size * (fault == "Belt slip"),
        }
    ).round({"outdoor_c": 2, "supply_c": 2, "fan_kw": 3})


def made_up_table(days=48, **how):
    """The faults take turns, as do their severities."""
    severities = np.resize(np.repeat(list(GRADES), len(CYCLE)), days)
    return made_up_days(np.resize(CYCLE, days), severities, **how)
