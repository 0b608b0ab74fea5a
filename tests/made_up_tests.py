"""Made-up blower-door tests whose true law is known."""

import numpy as np
import pandas as pd

STATES = {"Texas": 0.3, "Oregon": 0.0, "Maine": -0.3}


def made_up_tests(count, seed=1, *, abroad=False, noise=0.15):
    """`truth` is each house's ACH50 without the noise: drop it before training."""
    random = np.random.default_rng(seed)
    built, volume = random.integers(1950, 2020, count), random.uniform(250, 900, count).round(1)
    state = random.choice(list(STATES), count)
    storeys = random.choice(["one", "two"], count)
    log = 2.6 - (built - 1950) / 55 - 0.5 * np.log(volume / 500) + 0.15 * (storeys == "two")
    log += abroad * pd.Series(state).map(STATES).to_numpy()
    return pd.DataFrame(
        {
            "house_id": [f"H{seed}-{number}" for number in range(count)],
            "province": state if abroad else "ON",
            "dwelling_type": random.choice(["single_detached", "semi_detached"], count),
            "storeys": storeys,
            "year_built": built,
            "test_year": 2022,
            "volume_m3": volume,
            "wall_rsi": random.uniform(1.5, 4, count).round(2),
            "ach50": np.exp(log + random.normal(0, noise, count)).round(3),
            "truth": np.exp(log),
        }
    )


def written(path, table, **how):
    table.drop(columns="truth", errors="ignore").to_csv(path, index=False, **how)
    return path
