"""NRCan's EnerGuide open data, read by the column names of its data dictionary.

A year's download has over 400 columns and can pass the size limit of other tables, so only the
columns that matter are read, and put in the words of a survey.
"""

import io
import re
from collections.abc import Callable
from functools import partial
from itertools import zip_longest
from pathlib import Path

import pandas as pd

from engine.airtightness.hot2000 import PRESETS_ACH50
from engine.airtightness.hot2000.house import WINDOW_LAYERS
from engine.files import MAX_UNPACKED_BYTES
from engine.inputs.fields import as_text
from engine.inputs.problems import InputError
from engine.learning.records import read_any_table
from engine.readers.answers import TableAnswers
from engine.readers.delimited import decode
from engine.readers.grid import Grid
from engine.readers.opening import read_content

_AS_THEY_ARE = {
    "HOUSEID": "house_id",
    "TYPEOFHOUSE": "dwelling_type",
    "STOREYS": "storeys",
    "PLANSHAPE": "plan_shape",
    "YEARBUILT": "year_built",
    "ENTRYDATE": "test_year",
    "HSEVOL": "volume_m3",
    "HEATEDFLOORAREA": "heated_floor_area_m2",
    "CLIENTPCODE": "fsa",
    "CEILINS": "ceiling_rsi",
    "MAINWALLINS": "wall_rsi",
    "FNDWALLINS": "foundation_rsi",
    "PONYWALLEXISTS": "pony_wall",
    "CENVENTSYSTYPE": "ventilation",
    "FURNACEFUEL": "heating_fuel",
    "FURNACETYPE": "heating_equipment",
    "AIR50P": "ach50",
}
_READ = {
    *_AS_THEY_ARE, "PROVINCE", "HOUSEREGION", "WEATHERLOC", "CLIENTCITY", "FLOORAREA", "FNDTYPE",
    "HPSOURCE", "WINDOWCODE", "EVALTYPE", "BLOWERDOORTEST", "EVALUATIONSID",
}  # fmt: skip
_TELLING = {"EVALTYPE", "YEARBUILT", "HSEVOL", "TYPEOFHOUSE", "HOUSEREGION", "CEILINS"}
_SYSTEMS = {
    "baseboard": "baseboard", "boiler": "boiler", "furnace": "furnace", "stove": "stove_or_other",
    "fireplace": "stove_or_other", "heater": "combo", "system": "combo",
}  # fmt: skip
_WINDOW_DIGITS = {"window_glazing": 0, "window_low_e": 1, "window_type": 4, "window_frame": 5}
_ROWS_SEARCHED, _LONGEST_HEADER, _MOST_ROWS = 20, 100_000, 1_000_000
_COMPRESSED = (".gz", ".zip")


def read_tests(path: Path, answers: TableAnswers) -> list[Grid]:
    """Any table of tests, with NRCan's put in the words of a survey."""
    if (download := _download(path)) is not None:
        return [_as_survey(download, path.name, 0)]
    return [_translated(grid) for grid in read_any_table(path, answers)]


def _named(header: object) -> str:
    return re.sub("[^A-Z0-9_ ]", "", as_text(header).upper())


def _is_nrcan(headers: list[str]) -> bool:
    return "AIR50P" in headers and len(_TELLING.intersection(headers)) > 2


def _download(path: Path) -> pd.DataFrame | None:
    """The file as NRCan publishes it. None for any other, which the usual reader then judges."""
    try:
        content = _wanted_columns(path)
    except (OSError, ValueError, InputError):
        return None
    if not content:
        return None
    text = io.StringIO(decode(content, path.name))
    return pd.read_csv(text, dtype=object, na_filter=False, skip_blank_lines=False)


def _wanted_columns(path: Path) -> bytes:
    """A download cut down to the columns that are read, with its bytes as they were: Latin-1 takes
    each byte to one character and back. Empty for any other file."""
    packed = path.suffix.lower() in _COMPRESSED
    with io.BytesIO(read_content(path, MAX_UNPACKED_BYTES)) if packed else path.open("rb") as file:
        header = file.readline(_LONGEST_HEADER).decode("latin-1")
        if not _is_nrcan(list(map(_named, header.split(",")))):
            return b""
        file.seek(0)
        table = pd.read_csv(
            file, usecols=lambda name: _named(name) in _READ, encoding="latin-1", dtype=object,
            na_filter=False, index_col=False, skip_blank_lines=False, nrows=_MOST_ROWS + 1,
        )  # fmt: skip
    return table.rename(columns=_named).to_csv(index=False).encode("latin-1")


def _translated(grid: Grid) -> Grid:
    """The download after a spreadsheet has saved it."""
    for at, row in enumerate(grid.rows[:_ROWS_SEARCHED]):
        if _is_nrcan(headers := list(map(_named, row))):
            columns = zip(headers, zip_longest(*grid.rows[at + 1 :]), strict=False)
            table = {name: list(map(as_text, cells)) for name, cells in columns if name in _READ}
            return _as_survey(pd.DataFrame(table, dtype=object), grid.name, at)
    return grid


def _as_survey(table: pd.DataFrame, name: str, rows_above: int) -> Grid:
    """Rows keep their numbers, so that a message about one finds it in the user's file."""
    if table.empty:
        raise InputError(f"{name} has no rows under its header.")
    if len(table) > _MOST_ROWS:
        raise InputError(f"{name} has more than {_MOST_ROWS:,} rows. Split it.")
    blank = pd.Series("", table.index, object)

    def column(*headers: str, turn: Callable[[str], object] = str) -> pd.Series:
        """The first of these columns that is filled, with each distinct text turned once."""
        texts = blank
        for header in headers:
            texts = texts.mask(texts == "", table.get(header, blank))
        return texts.map({text: turn(text.strip()) for text in texts.unique()}).astype(object)

    survey = {field: column(header) for header, field in _AS_THEY_ARE.items()}
    survey |= {
        "house_id": column("HOUSEID", "EVALUATIONSID"),
        "province": column("PROVINCE", "HOUSEREGION"),
        "city": column("WEATHERLOC", "CLIENTCITY", turn=str.title),
        "year_built": column("YEARBUILT", turn=_unless_zero),
        "volume_m3": column("HSEVOL", turn=_unless_zero),
        "heated_floor_area_m2": column("HEATEDFLOORAREA", "FLOORAREA", turn=_unless_zero),
        "ach50": column("AIR50P", turn=_unless_zero),
        "foundation_type": column("FNDTYPE", turn=_foundation),
        "heating_system": column("FURNACETYPE", turn=_heating_system),
        "has_heat_pump": column("HPSOURCE", turn=_heat_pump),
        **{f: column("WINDOWCODE", turn=partial(_window, field=f)) for f in _WINDOW_DIGITS},
    }
    kind = column("EVALTYPE", turn=str.upper)
    assumed = column("AIR50P", turn=lambda text: _number(text) in PRESETS_ACH50).astype(bool)
    # From HOT2000 11.13 on, a result that was typed in is "user specified".
    assumed |= column("BLOWERDOORTEST", turn=_is_default_result).astype(bool)
    survey["evaluation_type"] = kind.mask(assumed & (kind != "P"), "assumed")
    filled = {field: cells for field, cells in survey.items() if (cells != "").any()}
    filled |= {field: survey[field] for field in ("ach50", "year_built")}
    rows = pd.DataFrame(filled).to_numpy().tolist()
    return Grid(f"{name} as a survey", [*([] for _ in range(rows_above)), list(filled), *rows])


def _number(text: str) -> float | None:
    try:
        return float(text.replace(",", "."))
    except ValueError:
        return None


def _unless_zero(text: str) -> str:
    return "" if _number(text) == 0 else text


def _is_default_result(test: str) -> bool:
    return test.lower().endswith("calculated") and "specified" not in test.lower()


def _foundation(codes: str) -> str:
    """From a list such as `B1;C1;F1`. A walkout is a basement."""
    letters = {code.strip()[:1] for code in codes.upper().split(";")}
    present = {"basement": letters & {"B", "W"}, "crawlspace": letters & {"C"}}
    kinds = [kind for kind, found in present.items() if found]
    return "_and_".join(kinds) or ("slab_or_none" if "S" in letters else "")


def _heating_system(equipment: str) -> str:
    return next((code for word, code in _SYSTEMS.items() if word in equipment.lower()), "")


def _heat_pump(source: str) -> str:
    return source and ("no" if source.upper().startswith(("N/A", "NO", "0")) else "yes")


def _window(code: str, field: str) -> str:
    """Six digits: glazing, coating, fill, spacer, type and frame."""
    code = "".join(filter(str.isalnum, re.sub(r"[.,]0$", "", code)))
    return WINDOW_LAYERS[field][1].get(code[_WINDOW_DIGITS[field]], "") if len(code) == 6 else ""
