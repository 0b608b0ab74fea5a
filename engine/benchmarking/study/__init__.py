"""The Shanghai study's data mining on a user's buildings, and the custom model that comes of it."""

from dataclasses import replace

from engine.benchmarking import SUBJECT
from engine.benchmarking.custom.columns import ENTRY
from engine.benchmarking.fields import BUILDING
from engine.inputs.numeric_fields import Number
from engine.learning.study import study_in
from engine.site.fields import BILLS

WEIGHT = Number(
    "survey_weight", "Survey weight", "How many buildings of the stock this one stands for.",
    "weight|weights|finalwt|final weight|sample weight|sampling weight|case weight",
    low=0, high=1e9,
)  # fmt: skip
_FIELDS = (*(field for field in BUILDING if field.name not in (BILLS.name, ENTRY)), WEIGHT)


STUDY = study_in(
    SUBJECT,
    "Bring a table of buildings, one a row, with the type, the floor area and either the site EUI "
    "or a year's energy by fuel. Every other column may help: hours, workers, city, equipment, and "
    "columns of your own. Blanks are fine, a building may come once for each year, and survey "
    "weights are honoured. It needs 20 buildings, and does better with a few hundred.",
    replace(BUILDING, fields=_FIELDS, unique_names=False),
)
