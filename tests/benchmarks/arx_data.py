"""What the ARX benchmarks share: the reference tables, and a model of one of their channels."""

import pandas as pd
from harness import DATA

from engine.baseline.arx.assess import outcome_for
from engine.site.series.readings import Readings
from engine.site.series.stored import to_attachment

METERS = DATA.parent / "meters"
APPLIANCES = METERS / "uci_appliances_10min.csv.gz"


def read(path):
    return pd.read_csv(path, index_col=0, parse_dates=True)


def appliances():
    return read(APPLIANCES)


def modelled(table, target, train_end, *, virtual, lags=None):
    units = {name: "°C" for name in table if name.endswith("_c")}
    values = {
        "readings": to_attachment(Readings.from_frame(table, units)),
        "arx_target": target,
        "arx_train_end": train_end,
        "arx_purpose": "virtual_sensor" if virtual else "prediction",
        "arx_lags": lags,
    }
    return outcome_for(values)
