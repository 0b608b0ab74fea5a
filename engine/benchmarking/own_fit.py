"""A model made from a user's records, as it is served: plain coefficients or boosted trees."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import xgboost

from engine.benchmarking.uses import USES
from engine.inputs.frames import Floats, look_up


def own_inputs(inputs: list[dict[str, Any]], buildings: pd.DataFrame) -> Floats:
    """A column for each input, NaN where it is not known.

    An input has a column's `name`. With `is`, it is 1 where that column holds the code (or, for
    `use`, a subtype of it). With `log`, it is the logarithm.
    """
    columns = []
    for one in inputs:
        cells = buildings[one["name"]]
        if "is" in one:
            parts = USES[one["is"]].parts if one["name"] == "use" else ()
            values = look_up(cells, {"": np.nan} | dict.fromkeys((one["is"], *parts), 1.0), 0.0)
        else:
            values = cells.to_numpy(float)
        columns.append(np.log(np.where(values > 0, values, np.nan)) if one.get("log") else values)
    return np.column_stack(columns) if columns else np.zeros((len(buildings), 0))


@dataclass(frozen=True)
class OwnFit:
    """`table` holds its `inputs` (see `own_inputs`), `log` if it gives the log of the site EUI in
    kWh/m², and `ratios`: measured over fitted EUI of held-out buildings, at each of `LEVELS`.
    `peers` names its buildings, and `uses`, if present, lists the only uses that it answers for.

    Without a booster it has an `intercept`, and each input a `coefficient` and a `fill` for a
    blank.
    """

    table: dict[str, Any]
    booster: xgboost.Booster | None = None

    def curves(self, buildings: pd.DataFrame) -> Floats:
        """NaN for a building that it cannot answer for."""
        inputs = self.table["inputs"]
        given = own_inputs(inputs, buildings)
        if self.booster is not None:
            fitted = np.asarray(self.booster.inplace_predict(given), float)
        else:
            filled = np.where(np.isnan(given), [one["fill"] for one in inputs], given)
            fitted = self.table["intercept"] + filled @ [one["coefficient"] for one in inputs]
        eui = np.exp(fitted) if self.table["log"] else fitted
        known = [part for use in self.table.get("uses", ()) for part in (use, *USES[use].parts)]
        covered = buildings["use"].isin(known).to_numpy() if known else True
        answered = covered & (eui > 0) & np.isfinite(eui)
        return np.outer(np.where(answered, eui, np.nan), [*self.table["ratios"], 1])
