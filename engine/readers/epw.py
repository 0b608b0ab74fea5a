"""The monthly means of an EnergyPlus weather file."""

from collections import defaultdict
from pathlib import Path
from statistics import fmean

from engine.inputs.fields import as_text
from engine.inputs.problems import InputError
from engine.readers.opening import read_grids
from engine.site.typical_year import OwnClimate

_MONTH, _DRY_BULB, _WIND = 1, 6, 21
_VALID = {_DRY_BULB: (-70, 70), _WIND: (0, 40)}  # beyond these lie the format's marks for "missing"
_FEWEST_HOURS = 24 * 20


def read_epw(path: Path) -> str:
    """The cell for the `own_climate` field."""
    grid = read_grids(path)[0]
    if as_text(grid.cell(0, 0)).upper() != "LOCATION":
        raise InputError(f"{path.name} is not an EPW weather file.")
    hours: dict[tuple[int, int], list[float]] = defaultdict(list)
    for row in range(len(grid.rows)):
        if as_text(grid.cell(row, 0)).isdigit():
            try:
                for column, (low, high) in _VALID.items():
                    if low <= (value := float(as_text(grid.cell(row, column)))) <= high:
                        hours[column, int(as_text(grid.cell(row, _MONTH)))].append(value)
            except ValueError as error:
                raise InputError(
                    f"{path.name}, row {row + 1}: the temperature or wind is not a number."
                ) from error
    months = range(1, 13)
    if short := [
        m for m in months if min(len(hours[column, m]) for column in _VALID) < _FEWEST_HOURS
    ]:
        raise InputError(f"{path.name} lacks temperature or wind for much of month {short[0]}.")
    temperatures, winds = ([fmean(hours[column, m]) for m in months] for column in _VALID)
    return OwnClimate.write(as_text(grid.cell(0, 1))[:80] or path.stem, temperatures, winds)
