"""What moves a building's expected EUI."""

import numpy as np
import pandas as pd

from engine.benchmarking.expectation import frame_of
from engine.benchmarking.mixes import mix_of
from engine.benchmarking.model import SURVEY_NAME, BenchmarkModel
from engine.benchmarking.survey.regression import ESTIMATE
from engine.benchmarking.survey.terms import USE_INPUTS
from engine.benchmarking.wording import Units
from engine.inputs.records import Record
from engine.inputs.words import listed
from engine.results.blocks import Column, Table


def drivers_table(record: Record, model: BenchmarkModel, units: Units) -> list[Table]:
    """From the type alone, adding one input at a time. None if the peers are not the survey's."""
    mix, whole, model = mix_of(record, []), frame_of([record]), BenchmarkModel(model.survey)
    if record.text("peers").count(SURVEY_NAME) != len(mix):
        return []
    given = {
        label: names
        for label, names in USE_INPUTS.items()
        if whole[list(names)].notna().any(axis=None)
    }
    hidden = [
        [n for names in list(given.values())[at:] for n in names] for at in range(len(given) + 1)
    ]
    steps = pd.concat([whole.assign(**dict.fromkeys(names, np.nan)) for names in hidden])
    steps = steps.reset_index(drop=True)
    euis = sum(
        (share * model.estimate(steps.assign(use=use)).site[:, ESTIMATE] for use, share in mix),
        np.zeros(len(steps)),
    )
    changes = [f"{round(100 * change):+d} %" for change in euis[1:] / euis[:-1] - 1]
    unknown = [label.lower() for label in USE_INPUTS if label not in given]
    return [
        Table(
            "What moves the expectation",
            (
                Column("Knowing", [record.text("uses"), *given]),
                Column("Change", ["", *(c.replace("+0 ", "0 ") for c in changes)], right=True),
                Column(units.eui_unit.symbol, list(map(units.eui, euis)), right=True),
            ),
            f"Taken as usual for such a building: {listed(unknown)}." if unknown else "",
            narrow=True,
        )
    ]
