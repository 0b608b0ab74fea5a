"""Getting entered houses ready for the model: defaults, stand-ins and checks across fields."""

from dataclasses import dataclass
from functools import cache, partial

import numpy as np
import pandas as pd

from engine.airtightness.abroad import CANADIAN_SPANS, whereabouts
from engine.airtightness.blower_door.fields import DAY
from engine.airtightness.estimate.places import Places
from engine.airtightness.fields import DESCRIPTION, FLOORS, HOUSE, USUAL_CEILING_HEIGHT_M
from engine.airtightness.model import AirtightnessModel
from engine.inputs.frames import Flags, Floats, Remarks, look_up, to_frame
from engine.inputs.numeric_fields import Number
from engine.inputs.problems import Columns, Problem
from engine.inputs.words import listed

_YEARS_AHEAD = 5
"""A house built this long after the newest in the data is still taken to be like them."""


@dataclass(frozen=True)
class Prepared:
    houses: pd.DataFrame
    """Located, with the volume and year filled in. A row with no usable year has NaN there."""
    complete: Flags
    """Which rows have all that an estimate needs."""
    remarks: Remarks


def prepare(columns: Columns, model: AirtightnessModel, this_year: int) -> Prepared:
    houses, remarks = located(columns, model.places, this_year, usually_canada=model.knows_canada)
    beyond = model.out_of_reach(houses)
    remarks.add(beyond, lambda row: _out_of_reach(houses["abroad_in"].iloc[row], model))
    blank = {HOUSE[name]: is_blank(houses[name]) for name in model.needed}
    complete = ~np.any(list(blank.values()), axis=0)
    remarks.add(
        ~complete & ~beyond,
        lambda row: (
            f"No estimate without the {listed(f.label.lower() for f in blank if blank[f][row])}."
        ),
    )
    complete &= ~beyond & houses["test_year"].notna().to_numpy()
    _remark_on_spans(houses, complete, model, remarks)
    model.remark_on_places(houses, complete, remarks)
    return Prepared(houses, complete, remarks)


def is_blank(column: pd.Series) -> Flags:
    return np.asarray(column.isna() | (column == ""))


def located(
    columns: Columns, places: Places, this_year: int, *, usually_canada: bool
) -> tuple[pd.DataFrame, Remarks]:
    """The houses with volume, year and place filled in. Those `abroad` have no province; the name
    of their place, if any, is `abroad_in`."""
    houses = to_frame(DESCRIPTION, columns)
    remarks = Remarks(len(houses))

    def is_bad(name: str) -> Flags:
        return np.array(
            [type(cell) is Problem for cell in columns.get(name, [None] * len(houses))], bool
        )

    houses["heated_floor_area_m2"], houses["area_in_doubt"] = _floor_area(houses, remarks)
    houses["volume_m3"] = _volume(houses, is_bad("ceiling_height_m"), remarks)
    if DAY.name in columns:
        days = [int(day[:4]) if isinstance(day, str) else np.nan for day in columns[DAY.name]]
        houses["test_year"] = houses["test_year"].fillna(pd.Series(days, dtype=float))
    houses["test_year"] = _year(houses, is_bad("test_year"), this_year, remarks)
    find = cache(partial(whereabouts, usually_canada=usually_canada))
    given = (houses[name].tolist() for name in ("country", "state", "province", "fsa"))
    found = list(map(find, *given))
    abroad = np.array([one[0] for one in found], bool)
    names, city = pd.Series([one[1] for one in found], dtype=object), houses["city"]
    houses["abroad"], houses["abroad_in"] = abroad, names.where(abroad, "")
    houses["province"] = names.mask(abroad, "")
    if abroad.any():  # London, England is not in Ontario
        houses.loc[abroad, ["city", "fsa"]] = ""
    for name, (low, high) in CANADIAN_SPANS.items():
        values = houses[name].to_numpy()
        if (outside := ~abroad & ((values < low) | (values > high))).any():
            houses.loc[outside, name] = np.nan
            remarks.add(
                outside,
                f"{HOUSE[name].label} was left out: in Canada it lies from {low:,} to {high:,}.",
            )
    return places.locate(houses, remarks).assign(city=city), remarks


def _out_of_reach(place: str, model: AirtightnessModel) -> str:
    if not model.knows_canada:
        return "No estimate: this model knows no Canadian house. Use the bundled model."
    return (
        f"No estimate: this model knows only Canada, and “{place}” is not one of its provinces. "
        "Give the province, or train a model on tests from there."
    )


def _floor_area(houses: pd.DataFrame, remarks: Remarks) -> tuple[Floats, Flags]:
    """With the basement, which a listed area usually leaves out. Also the houses that may have a
    basement that their volume lacks: their ACH50 can be estimated, since the volume moves that
    little, but no test or energy can be worked out."""
    heated, listed_area = (houses[n].to_numpy() for n in ("heated_floor_area_m2", "listed_area_m2"))
    foundation, counted = (
        houses[n].to_numpy() for n in ("foundation_type", "area_includes_basement")
    )
    used = np.isnan(heated) & ~np.isnan(listed_area)
    has_basement = np.isin(foundation, ("basement", "basement_and_crawlspace"))
    may_have = (foundation == "") & (houses["dwelling_type"].to_numpy() != "mobile_home")
    unanswered = used & (counted == "") & (has_basement | may_have)
    matters = unanswered & houses["volume_m3"].isna().to_numpy()
    remarks.add(
        matters,
        "Does the floor area include the basement? The volume needs it. Answer under “Basement "
        "counted”, or give --for-all area_includes_basement=yes or no.",
    )
    added = (counted == "no") & (has_basement | may_have)
    whole = np.where(added, listed_area * (1 + 1 / look_up(houses["storeys"], FLOORS)), listed_area)
    whole[unanswered & ~(matters & may_have)] = np.nan
    return np.where(used, whole, heated), matters


def _volume(houses: pd.DataFrame, bad_height: Flags, remarks: Remarks) -> np.ndarray:
    volume, area, height = (
        houses[name].to_numpy()
        for name in ("volume_m3", "heated_floor_area_m2", "ceiling_height_m")
    )
    assumed = np.isnan(volume) & np.isnan(height) & ~np.isnan(area) & ~bad_height
    remarks.add(
        assumed,
        f"The volume assumes ceilings of {USUAL_CEILING_HEIGHT_M} m (8.2 ft): none were given.",
    )
    return np.where(
        np.isnan(volume), area * np.where(assumed, USUAL_CEILING_HEIGHT_M, height), volume
    )


def _year(houses: pd.DataFrame, bad: Flags, this_year: int, remarks: Remarks) -> np.ndarray:
    """A blank is this year, or the year built for a house that is still to be built."""
    built, given = houses["year_built"].to_numpy(), houses["test_year"].to_numpy()
    early = given < built
    remarks.add(
        early,
        lambda row: (
            f"No answer: the year of the figure, {given[row]:.0f}, is before the year "
            f"built, {built[row]:.0f}."
        ),
    )
    remarks.add(bad, "No answer until the year of the figure is corrected or cleared.")
    return np.where(
        early | bad, np.nan, np.where(np.isnan(given), np.fmax(built, this_year), given)
    )


def _remark_on_spans(
    houses: pd.DataFrame, complete: Flags, model: AirtightnessModel, remarks: Remarks
) -> None:
    """Tell a house that lies outside the data."""
    for name, (low, high) in model.card.ranges_seen.items():
        field, values = HOUSE[name], houses[name].to_numpy().round(2)  # as the limits are
        span = f"{low:.0f} to {high:.0f}"
        if isinstance(field, Number) and field.quantity:
            si, us = field.quantity.units[:2]
            span = (
                f"{low:,.{int(high < 100)}f} to {high:,.{int(high < 100)}f} {si.symbol}, or "
                f"{us.from_si(low):,.0f} to {us.from_si(high):,.0f} {us.symbol}"
            )
        highest = high + _YEARS_AHEAD if name == "year_built" else high
        outside = (values < low) | (values > highest)
        remarks.add(
            outside & complete,
            f"Outside the data: the model knows the {field.label.lower()} from {span}. "
            "The estimate and its range may not hold; test the house.",
        )
