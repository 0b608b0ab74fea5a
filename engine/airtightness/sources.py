"""Houses from whatever the user points at: surveys, tables of readings, HOT2000 files, folders."""

from collections.abc import Iterable
from pathlib import Path

from engine.airtightness import hot2000
from engine.airtightness.blower_door.fields import PRESSURE
from engine.airtightness.blower_door.readings import READING, houses_of, one_for_each_address
from engine.airtightness.fields import ANY_HOUSE, HOUSE
from engine.inputs.problems import InputError, Row
from engine.inputs.records import Record
from engine.inputs.schema import to_rows
from engine.inputs.words import counted, natural_order
from engine.progress import Progress, silent
from engine.readers.answers import NO_ANSWERS, TableAnswers
from engine.readers.importing import import_file, import_unasked
from engine.readers.layout import find_layouts
from engine.readers.opening import read_grids

_TABLES = (".xlsx", ".xlsm", ".xls", ".ods", ".csv", ".tsv", ".gz", ".bz2", ".xz", ".zip")


def is_hot2000(path: Path) -> bool:
    return path.suffix.lower() == hot2000.SUFFIX


def hot2000_files(paths: Iterable[Path]) -> list[Path]:
    """A folder stands for the HOT2000 files in and under it."""
    return [file for path in paths for file in _within(path, tables=False)]


def files_in(paths: Iterable[Path]) -> list[Path]:
    """The same, but a folder without HOT2000 files stands for its tables."""
    return [file for path in paths for file in _within(path, tables=True)]


def _within(path: Path, *, tables: bool) -> list[Path]:
    if not path.is_dir():
        return [path]
    found = [file for file in path.rglob("*") if is_hot2000(file)]
    if tables and not found:
        found = [file for file in path.iterdir() if file.suffix.lower() in _TABLES]
    found = [file for file in found if file.is_file() and file.name[0] not in "~."]
    if not found:
        wanted = "HOT2000 files or surveys" if tables else "HOT2000 files"
        raise InputError(f"The folder {path} holds no {wanted}.")
    return sorted(found, key=lambda file: natural_order(str(file)))


def read_houses(
    files: list[Path],
    progress: Progress = silent,
    *,
    readings: bool = False,
    own_model: bool = False,
    answers: TableAnswers = NO_ANSWERS,
) -> tuple[list[Row], list[str]]:
    """The houses in order, and notes on the import. With `readings`, a table holds readings."""
    houses: list[Row] = []
    notes: list[str] = []
    for done, file in enumerate(files):
        progress(done / len(files), file.name)
        if is_hot2000(file):
            # The window starts without numpy.
            from engine.airtightness.hot2000.house import read_house

            houses.append(_for_all(answers) | read_house(file))
        elif readings:
            tests, said = _read_tests(file, answers)
            houses, notes = houses + tests, notes + said
        else:
            imported = import_file(file, ANY_HOUSE if own_model else HOUSE, answers)
            houses += to_rows(imported.columns)
            notes += imported.notes
    is_one_house_file = len(files) == 1 and is_hot2000(files[0])
    if is_one_house_file and (refusal := Record(houses[0]).problems.get("source_file")):
        raise InputError(refusal.message)
    if not readings and any(map(is_hot2000, files)):
        merged = one_for_each_address((), houses)
        if fewer := len(houses) - len(merged):
            notes.append(f"{counted(fewer, 'earlier file')} joined the later file of its address.")
        houses = merged
    return houses, notes


def _for_all(answers: TableAnswers) -> Row:
    """A HOT2000 file has no columns, but it can take the entries that are given for every house."""
    fields = [field for field in HOUSE if field.name in answers.for_all]
    answers.used.update(("--for-all", field.name) for field in fields)
    return {field.name: field.parse(answers.for_all[field.name]) for field in fields}


def _read_tests(file: Path, answers: TableAnswers) -> tuple[list[Row], list[str]]:
    """The column `house_pressure_pa` is documented as signed, so its signs are not asked about."""
    layouts = find_layouts(read_grids(file, answers), READING, answers)
    imported = import_unasked(layouts, READING, file)
    rows = to_rows(imported.columns)
    if any(match.header == PRESSURE.name for layout in layouts for match in layout.matches):
        rows = [{"pressure_signs": "signed", **row} for row in rows]
    return houses_of(rows), imported.notes
