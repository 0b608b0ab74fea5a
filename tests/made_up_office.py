"""A made-up office from a few lines of physics, with nothing in common with the training corpus."""

import numpy as np
import pandas as pd

START, HEALTHY_END = "2024-04-29", "2024-06-24"
HEALTHY = f"{START}/{HEALTHY_END}"


def office(weeks=13, onset=HEALTHY_END, mean_c=26, noise=0.02, seed=0, step="1h", **changes):
    """Readings under the standard names. `changes` apply from `onset` on."""
    rng = np.random.default_rng(seed)
    times = pd.date_range(START, periods=weeks * 7 * 144, freq="10min", name="time")
    day, hour = np.arange(len(times)) / 144, np.asarray(times.hour + times.minute / 60)

    def now(name, usual):
        return np.where(times >= onset, changes.get(name, usual), usual)

    fronts = np.arange(0, weeks * 7 + 3, 3)
    weather = np.interp(day, fronts, rng.normal(0, 2.5, len(fronts)))
    outdoor = mean_c + weather + 5 * np.sin((hour - 9) * np.pi / 12)
    working = np.asarray(times.day_of_week) < now("days", 5)
    opens, closes = now("opens", 8), now("closes", 18)
    opened = working & (hour >= opens) & (hour < closes)
    lit = working & (hour >= opens) & (hour < closes + now("delay_minutes", 10) / 60 - 1e-6)
    lights = 0.3 + 5 * lit
    plugs = (1.5 + 3 * opened) * now("plugs", 1) + now("base_kw", 0)
    setting = np.where(opened, 23.5, 27) - now("offset_k", 0)
    floating = outdoor + (lights + plugs) / 1.1
    load = 1.1 * np.maximum(floating - setting, 0)
    running = load / (40 * (1 - 0.008 * (outdoor - 35)) * now("capacity", 1))
    kw = {
        "cooling_kwh": running * 12 * (1 + 0.014 * (outdoor - 35)) * now("draw", 1),
        "supply_fan_kwh": (opened if changes.get("steady_fan") else running) * 1.4 * now("fan", 1),
        "exhaust_fan_kwh": 0.4 * opened * now("exhaust", 1),
        "lighting_kwh": lights,
        "plug_kwh": plugs,
    }
    power = pd.DataFrame({"total_kwh": sum(kw.values()), **kw}, times).resample("5min").ffill()
    meters = power.resample(step).mean() * (pd.Timedelta(step) / pd.Timedelta("1h"))
    air = pd.DataFrame({"outdoor_c": outdoor, "zone_c": np.minimum(floating, setting)}, times)
    air = air.resample(step).mean()
    air["zone_c"] += rng.normal(0, 5 * noise, len(air))
    return (meters * rng.normal(1, noise, meters.shape)).join(air).round(4)
