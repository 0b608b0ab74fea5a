"""Paper 000's study on the user's own blower-door tests, and the model that comes of it."""

from pathlib import Path

from engine.airtightness import SUBJECT
from engine.airtightness.study.fields import TESTED_HOUSE
from engine.learning.study import study_in
from engine.readers.grid import Grid


def _read(path: Path) -> list[Grid]:
    from engine.airtightness.study.nrcan import read_tests

    return read_tests(path)


STUDY = study_in(
    SUBJECT,
    "Bring a table of blower-door tests, one house a row, with the measured ACH50 and the year "
    "built. Every other column of a survey helps: place, type, storeys, volume, insulation, "
    "ventilation, the year of the test. A few dozen houses are enough to adapt the bundled model "
    "to your own. The houses may be outside Canada, and NRCan's open-data download is read as it "
    "is.",
    TESTED_HOUSE,
    _read,
)
