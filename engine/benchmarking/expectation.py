"""What buildings should use: a curve of peers for each, with its uses mixed by area."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from engine.benchmarking.fields import BUILDING
from engine.benchmarking.mixes import Mix
from engine.benchmarking.model import BenchmarkModel, Estimates
from engine.benchmarking.peers import multifamily_table, peer_group
from engine.benchmarking.survey.regression import ESTIMATE
from engine.benchmarking.uses import MULTIFAMILY, USES
from engine.inputs.frames import Floats, to_frame
from engine.inputs.records import Record


@dataclass(frozen=True)
class Described:
    """A building with the results of its place and energy."""

    record: Record
    mix: Mix
    remarks: list[str]


def frame_of(records: Sequence[Record]) -> pd.DataFrame:
    """The entries as a model takes them. The records hold the results of their climate."""
    frame = to_frame(BUILDING, BUILDING.to_columns([record.values for record in records]))
    for kind in ("hdd", "cdd"):
        frame[f"{kind}_base65f"] = np.array([r.number(f"{kind}_used") for r in records], float)
    frame["computers"] = frame["desktops"].fillna(frame["computers"])  # the survey counts these
    return frame


def expectations(buildings: Sequence[Described], model: BenchmarkModel) -> Estimates:
    """The ends of the uses' ranges are mixed like their medians, which errs on the wide side."""
    rows = np.array([row for row, one in enumerate(buildings) for _ in one.mix], int)
    uses = [use for one in buildings for use, _ in one.mix]
    shares = np.array([share for one in buildings for _, share in one.mix])
    frame = frame_of([one.record for one in buildings])
    frame["mix"] = pd.Series([one.mix for one in buildings], dtype=object)
    if own := model.own("predicted"):
        for building, remarks in zip(buildings, own.remarks(frame), strict=True):
            building.remarks[:] = own.reworded(building.mix, building.remarks) + remarks
    parts = frame.iloc[rows].reset_index(drop=True)
    found = model.estimate(parts.assign(use=pd.Series(uses, dtype=object)))
    peers: list[list[str]] = [[] for _ in buildings]
    for part, (row, use) in enumerate(zip(rows.tolist(), uses, strict=True)):
        building = buildings[row]
        name = _from_a_table(building, use, found, part) or found.peers[part]
        if not name:
            building.remarks.append(
                f"No benchmark: the US survey has no buildings of type “{USES[use].label}”."
            )
        peers[row].append(f"{shares[part]:.0%}: {name}" if len(building.mix) > 1 else name)

    def mixed(values: Floats, weights: Floats = shares) -> Floats:
        totals = np.zeros((len(buildings), values.shape[1]))
        np.add.at(totals, rows, values * weights[:, None])
        totals[[not one.mix for one in buildings]] = np.nan
        return totals

    predicted, names = mixed(found.predicted), list(map("; ".join, peers))
    ends = mixed(found.shares, shares * found.predicted[:, ESTIMATE]) / predicted[:, [ESTIMATE]]
    return Estimates(mixed(found.site), mixed(found.source), predicted, ends, names)


def _from_a_table(building: Described, use: str, found: Estimates, part: int) -> str:
    """Put a table's peers in place of the model's if they are chosen or needed, and name them."""
    record = building.record
    group = peer_group(chosen, use) if (chosen := record.text("peer_table")) else None
    if chosen and not group:
        building.remarks.append(
            f"The chosen table has too few buildings of type “{USES[use].label}”, and was not used."
        )
    if not group and use == MULTIFAMILY and not found.peers[part]:
        cold = record.number("hdd_used")
        table = multifamily_table(record.text("place_country"), np.nan if cold is None else cold)
        group = peer_group(table, use)
    if not group:
        return ""
    found.site[part], found.source[part] = group.site, group.source
    if np.isnan(found.predicted[part, 0]):
        found.predicted[part] = group.site
    return group.name
