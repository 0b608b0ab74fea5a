"""Made-up buildings whose EUI follows a known rule."""

import numpy as np
import pandas as pd

LEVELS = {"Office": 150, "Hotel": 300, "Warehouse": 60}


def true_eui(table):
    """Longer hours and older chillers use more, and LED lighting less."""
    level = table["building_type"].map(LEVELS) * (table["weekly_hours"] / 60) ** 0.5
    return level * np.exp(0.02 * (table["Chiller age"] - 15) - 0.005 * (table["led_pct"] - 50))


def made_up_buildings(count, seed=0, scatter=0.12):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame({
        "building_id": [f"B{number}" for number in range(count)],
        "building_type": rng.choice(list(LEVELS), count),
        "floor_area_m2": np.exp(rng.normal(8.5, 0.8, count)).round(1),
        "weekly_hours": rng.integers(40, 130, count),
        "led_pct": rng.integers(5, 101, count),
        "Chiller age": rng.integers(0, 31, count),
        "Colour": rng.choice(["Red", "Grey", "White"], count),
    })  # fmt: skip
    eui = true_eui(table) * np.exp(rng.normal(0, scatter, count))
    return table.assign(site_eui_kwh_m2=eui.round(2))
