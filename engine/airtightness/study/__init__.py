"""The Canadian airtightness paper's study on a user's blower-door tests, and its custom model."""

from dataclasses import replace
from pathlib import Path

from engine.airtightness import SUBJECT
from engine.airtightness.fields import DESCRIPTION
from engine.inputs.fields import Choice, Name, Option
from engine.inputs.schema import Schema
from engine.learning.study import study_in
from engine.readers.answers import TableAnswers
from engine.readers.grid import Grid

_NEEDED = ("ach50", "year_built")

GROUP = Name(
    "group_id", "Group",
    "Houses of one group, such as one builder's copies of a plan, are held out together.",
)  # fmt: skip
STAGE = Choice(
    "evaluation_type", "Kind of test",
    "NRCan's EVALTYPE. A test at completion is as built, whatever its year.", "EVALTYPE",
    options=(
        Option("existing", "Existing house", "D|existing|before retrofit|pre-retrofit"),
        Option("retrofitted", "After a retrofit", "E|after retrofit|post-retrofit"),
        Option("planned", "From plans, not tested", "P|plans"),
        Option("new", "New house, at completion", "N|as built|new house|new home"),
        Option("assumed", "Assumed, not tested"),
    ),
)  # fmt: skip
TESTED_HOUSE = Schema(
    "test",
    (*(replace(field, needed=field.name in _NEEDED) for field in DESCRIPTION), GROUP, STAGE),
    unique_names=False,
)


def _read(path: Path, answers: TableAnswers) -> list[Grid]:
    from engine.airtightness.study.nrcan import read_tests

    return read_tests(path, answers)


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
