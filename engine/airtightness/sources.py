"""Houses from whatever the user points at: surveys, tables of readings, HOT2000 files, folders."""

from collections.abc import Iterable
from pathlib import Path

from engine.airtightness import hot2000
from engine.airtightness.blower_door.readings import READING, houses_of
from engine.airtightness.fields import ANY_HOUSE, HOUSE
from engine.inputs.problems import InputError, Row
from engine.inputs.records import Record
from engine.inputs.schema import to_rows
from engine.inputs.words import natural_order
from engine.progress import Progress, silent
from engine.readers.importing import import_file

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
        raise InputError(f"The folder {path} holds no HOT2000 files{' or surveys' * tables}.")
    return sorted(found, key=lambda file: natural_order(str(file)))


def read_houses(
    files: list[Path],
    progress: Progress = silent,
    *,
    readings: bool = False,
    own_model: bool = False,
) -> tuple[list[Row], list[str]]:
    """The houses in order, and notes on the import. With `readings`, a table holds readings."""
    houses: list[Row] = []
    notes: list[str] = []
    for done, file in enumerate(files):
        progress(done / len(files), file.name)
        if is_hot2000(file):
            # The window starts without numpy.
            from engine.airtightness.hot2000.house import read_house

            houses.append(read_house(file))
        else:
            imported = import_file(file, READING if readings else ANY_HOUSE if own_model else HOUSE)
            rows = to_rows(imported.columns)
            houses += houses_of(rows) if readings else rows
            notes += imported.notes
    if (
        len(files) == 1
        and (refusal := Record(houses[0]).problems.get("source_file"))
        and is_hot2000(files[0])
    ):
        raise InputError(refusal.message)
    return houses, notes
