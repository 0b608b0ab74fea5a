import numpy as np
import pandas as pd
import pytest

from engine.baseline.arx.assess import assess
from engine.baseline.arx.outcome import outcome_of
from engine.inputs.records import Record
from engine.site.series.readings import Readings
from engine.site.series.stored import to_attachment


@pytest.fixture
def room():
    """Sixty simulated days: a room that follows the weather and a valve, and a decoy."""
    random = np.random.default_rng(3)
    times = pd.date_range("2024-01-01", periods=1440, freq="h", name="time")
    outdoor = 5 * np.sin(2 * np.pi * times.hour / 24) + random.normal(0, 2, len(times))
    valve, room = random.uniform(0, 100, len(times)), np.full(len(times), 20.0)
    for now in range(2, len(times)):
        room[now] = 4 + 0.7 * room[now - 1] + 0.2 * outdoor[now - 2] + 0.04 * valve[now - 1]
        room[now] += random.normal(0, 0.1)
    supply = 30 - 0.8 * outdoor + 0.1 * valve + random.normal(0, 0.2, len(times))
    columns = {"room_c": room, "outdoor_c": outdoor, "valve": valve, "supply_c": supply}
    return pd.DataFrame(columns | {"decoy": random.normal(size=len(times))}, index=times)


@pytest.fixture
def modelled():
    """The calculated record of a table. Entries are named without their `arx_`."""

    def calculate(frame, **entries):
        units = {name: "°C" for name in frame if name.endswith("_c")}
        entries = {"target": "room_c", "train_end": "2024-02-15"} | entries
        values = {f"arx_{name}": cell for name, cell in entries.items() if cell is not None}
        values["readings"] = to_attachment(Readings.from_frame(frame, units))
        return Record(values, assess(values))

    return calculate


@pytest.fixture
def outcome(modelled):
    return lambda frame, **entries: outcome_of(modelled(frame, **entries))
