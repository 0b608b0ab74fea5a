"""The columns of a table of tested houses."""

from dataclasses import replace

from engine.airtightness.fields import DESCRIPTION
from engine.inputs.fields import Choice, Name, Option
from engine.inputs.schema import Schema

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
