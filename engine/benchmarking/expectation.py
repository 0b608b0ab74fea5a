"""What buildings should use: a curve of peers for each, with its uses mixed by area."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from engine.benchmarking import peers
from engine.benchmarking.fields import BUILDING
from engine.benchmarking.mixes import Mix
from engine.benchmarking.model import BenchmarkModel, Estimates, as_frame
from engine.benchmarking.peers import ONTARIO, SURVEY
from engine.benchmarking.survey.regression import ESTIMATE, Inputs, column
from engine.benchmarking.uses import MIXED, MULTIFAMILY, USES
from engine.inputs.fields import Field
from engine.inputs.frames import Floats
from engine.inputs.numeric_fields import Number, Year
from engine.inputs.records import Record
from engine.results.wording import percent
from engine.site import billing_year

_WORKED_OUT = {"hdd_base65f": "hdd_used", "cdd_base65f": "cdd_used", "weekly_hours": "weekly_hours"}


@dataclass(frozen=True)
class Described:
    """A building with the results of its place and energy."""

    record: Record
    mix: Mix
    """Under the survey's names."""
    remarks: list[str]
    named: Mix
    """The same parts, as the auditor named them."""
    state: str = ""
    year: billing_year.Year | None = None
    """Of its bills, if its energy stands on them."""


def inputs_of(records: Sequence[Record], fields: Iterable[Field]) -> dict[str, NDArray[Any]]:
    """The entries as a model takes them: a blank is NaN among numbers and `""` among words. The
    records hold the results of their climate."""
    entered = [Record(record.values) for record in records]
    used, inputs = set().union(*(record.values for record in records)), {}
    for field in fields:
        read, blank = (
            (Record.number, np.nan) if isinstance(field, Number | Year) else (Record.text, "")
        )
        cells = [read(one, field.name) for one in entered] if field.name in used else blank
        inputs[field.name] = np.full(len(records), cells, object if blank == "" else float)
    for name, result in _WORKED_OUT.items():
        inputs[name] = np.array([record.number(result) for record in records], float)
    desktops = inputs["desktops"]  # the survey counts these
    return inputs | {"computers": np.where(np.isnan(desktops), inputs["computers"], desktops)}


def frame_of(records: Sequence[Record]) -> pd.DataFrame:
    """Of every field."""
    return as_frame(inputs_of(records, BUILDING))


def expectations(
    buildings: Sequence[Described],
    model: BenchmarkModel,
    inputs: Mapping[str, NDArray[Any]] | None = None,
) -> Estimates:
    """The ends of the uses' ranges are mixed like their medians, which errs on the wide side."""
    rows = np.array([row for row, one in enumerate(buildings) for _ in one.mix], int)
    uses = [use for one in buildings for use, _ in one.mix]
    shares = np.array([share for one in buildings for _, share in one.mix])
    inputs = dict(inputs or inputs_of([one.record for one in buildings], model.fields))
    inputs["mix"] = np.fromiter((one.mix for one in buildings), object, len(buildings))
    if custom := model.own("predicted"):
        for building, remarks in zip(buildings, custom.remarks(as_frame(inputs)), strict=True):
            building.remarks.extend(remarks)
    parts = {name: cells[rows] for name, cells in inputs.items()} | {"use": np.array(uses, object)}
    found = model.estimate(parts)
    named = [(one, use) for one in buildings for use, _ in one.named]
    _use_ontario_peers(named, parts, found)
    names: list[list[str]] = [[] for _ in buildings]
    tables: list[dict[str, None]] = [{} for _ in buildings]
    for part, (row, (building, use)) in enumerate(zip(rows.tolist(), named, strict=True)):
        _use_a_table(building, use, found, part)
        _withhold_without_peers(building, use, found, part)
        name = found.peers[part]
        names[row].append(f"{percent(shares[part])}: {name}" if len(building.mix) > 1 else name)
        tables[row][found.tables[part]] = None

    def mixed(values: Floats, weights: Floats = shares) -> Floats:
        totals = np.zeros((len(buildings), values.shape[1]))
        np.add.at(totals, rows, values * weights[:, None])
        totals[[not one.mix for one in buildings]] = np.nan
        return totals

    predicted = mixed(found.predicted)
    ends = mixed(found.shares, shares * found.predicted[:, ESTIMATE]) / predicted[:, [ESTIMATE]]
    joined = list(map("; ".join, names)), list(map(" ".join, tables))
    return Estimates(mixed(found.site), mixed(found.source), predicted, ends, *joined)


def _use_ontario_peers(
    named: Sequence[tuple[Described, str]], parts: Inputs, found: Estimates
) -> None:
    """Where they are chosen, and in Ontario in place of the survey's for the types they cover."""
    of_kind: dict[str, list[int]] = {}
    for part, (building, use) in enumerate(named):
        chosen = building.record.values.get("peer_table")
        by_default = not chosen and building.state == "ON" and found.tables[part] in ("", SURVEY)
        if (chosen == ONTARIO or by_default) and (kind := peers.ontario_type(use)):
            of_kind.setdefault(kind, []).append(part)
    for kind, rows in of_kind.items():
        area, cold = (column(parts, name)[rows] for name in ("floor_area_m2", "hdd_base65f"))
        found.site[rows] = peers.ontario_curves(peers.ontario_public()["groups"][kind], area, cold)
        found.source[rows], name = np.nan, peers.ontario_name(kind)
        for part in rows:
            found.peers[part], found.tables[part] = name, ONTARIO


def _use_a_table(building: Described, use: str, found: Estimates, part: int) -> None:
    """Put a table's peers in place of the model's if they are chosen, or needed for housing."""
    record = building.record
    table = chosen = record.text("peer_table")
    if found.tables[part] and chosen in ("", found.tables[part]):
        return
    group = None if chosen in ("", SURVEY, ONTARIO) else peers.peer_group(chosen, use)
    if not group and chosen not in ("", SURVEY):
        building.remarks.append(
            f"The chosen table has too few buildings of type “{USES[use].label}”, and was not used."
        )
    if not group and use == MULTIFAMILY and not found.tables[part]:
        cold = record.number("hdd_used")
        country = record.text("place_country")
        table = peers.multifamily_table(country, np.nan if cold is None else cold)
        group = peers.peer_group(table, use)
    if group:
        found.site[part], found.source[part] = group.site, group.source
        found.peers[part], found.tables[part] = group.name, table
        if np.isnan(found.predicted[part, 0]):
            found.predicted[part] = group.site


def _withhold_without_peers(building: Described, use: str, found: Estimates, part: int) -> None:
    """The survey's “Other” holds data centres and hangars, so it cannot stand for mixed use."""
    if not found.tables[part]:
        building.remarks.append(
            f"No benchmark: the US survey has no buildings of type “{USES[use].label}”."
        )
    elif use == MIXED and found.tables[part] == SURVEY:
        building.remarks.append("No benchmark for mixed use until its uses have their shares.")
        found.site[part] = found.source[part] = found.predicted[part] = np.nan
