"""What an auditor enters for an ARX model. The target alone is enough."""

import re
from dataclasses import dataclass
from typing import ClassVar

from engine.inputs.dates import Date
from engine.inputs.fields import Choice, Field, Option, Unusable
from engine.inputs.problems import Value
from engine.inputs.schema import Topic
from engine.inputs.units import Unit, UnitSystem
from engine.site.series.fields import ChannelName

_MODEL, _SEARCH = "Channel to model", "Search options"
_LONGEST_LAG, _MOST_LAGS = 2016, 24


@dataclass(frozen=True, eq=False, kw_only=True)
class Lags(Field):
    keeps_any_words: ClassVar[bool] = False

    def _convert(self, raw: object, text: str, unit: Unit | None, decimal: str | None) -> Value:
        if not re.fullmatch(r"[0-9]+([\s,;]+[0-9]+)*[,;]?", text):
            raise Unusable(f"“{text}” is not a list of whole numbers, like 1, 2, 3.")
        lags = sorted(set(map(int, re.findall(r"\d+", text))))
        if lags[-1] > _LONGEST_LAG or len(lags) > _MOST_LAGS:
            raise Unusable(f"give at most {_MOST_LAGS} lags, of at most {_LONGEST_LAG} intervals.")
        return ", ".join(map(str, lags))

    def accepts(self, system: UnitSystem) -> str:
        return "Whole numbers of intervals, like 1, 2, 3"


TARGET = ChannelName(
    "arx_target", "Target", "The channel to model from the others.", group=_MODEL
)  # fmt: skip
PURPOSE = Choice(
    "arx_purpose", "Purpose",
    "A prediction also uses the target's own past. A virtual sensor does without it, so it can "
    "stand in where the target was not measured.",
    group=_MODEL, hint="Prediction",
    options=(Option("prediction", "Prediction"), Option("virtual_sensor", "Virtual sensor")),
)  # fmt: skip
TRAIN_END = Date(
    "arx_train_end", "Training ends",
    "The first day that is not used to fit or choose. Later readings test the model. If blank, "
    "the last fifth of the target's readings is kept for the test.",
    group=_MODEL, hint="Automatic, or yyyy-mm-dd",
)  # fmt: skip
METHOD = Choice(
    "arx_method", "Search", "How the terms are searched for. GCS is the paper's, reconstructed.",
    group=_SEARCH, hint="GCS and partial correlation",
    options=(
        Option("auto", "GCS and partial correlation", "automatic|default"),
        Option("gcs", "GCS", "greedy correlation screening"),
        Option("grasp", "GRASP"),
        Option("nsga2", "NSGA-II", "nsga|ga|genetic"),
        Option("partial", "Partial correlation"),
        Option("all", "Compare all four", "compare"),
    ),
)  # fmt: skip
LAGS = Lags(
    "arx_lags", "Lags", "In the target's intervals; 0 is the same moment.", group=_SEARCH,
    hint="Automatic, or like 1, 2, 3",
)  # fmt: skip
LEFT_OUT = Field(
    "arx_left_out", "Channels to leave out",
    "Such as loggers that were taken away with the target's. Semicolons separate the names.",
    group=_SEARCH, hint="None",
)  # fmt: skip
FIELDS = (TARGET, PURPOSE, TRAIN_END, METHOD, LAGS, LEFT_OUT)

TOPIC = Topic(
    "ARX model",
    (_MODEL, _SEARCH),
    "Choose a target among the building's channels. Wattwalk builds an equation for it from "
    "the other channels: to stand in for a sensor that was installed only briefly, to look a day "
    "ahead, and to show when it behaves unusually.",
)
