"""What a report says about how its diagnosis was made."""

from collections.abc import Mapping

from engine.learning.card import Card, card_blocks
from engine.results.blocks import Block, facts

EQUIPMENT = (
    "Small buildings with single-speed packaged or split cooling units, constant-flow fans, and "
    "electric or gas heating. The six faults' model has not seen chillers, heat pumps, or "
    "variable-speed compressors and fans. The schedule checks hold for any building."
)
_METHOD = (
    (
        "Comparison",
        "Each meter is compared with what the building's own healthy period predicts for the same "
        "weekday, hour and weather. That period's scatter sets how small a change is claimed.",
    ),
    (
        "Six faults",
        "XGBoost models read those departures, and their trend, daily pattern and residual [1]. A "
        "fault is named only from the channel that shows it. Severity follows the thresholds "
        "of [1].",
    ),
    (
        "Simulated",
        "The models were trained and scored on EnergyPlus simulations, so probabilities and "
        "accuracy are simulated figures. No real data were available for undercharge, dirty "
        "filters, exhaust fan wear or sensor delay, and only six days for the other two. Confirm "
        "each finding on site.",
    ),
    (
        "Schedules",
        "Rules on the daily shape of the main meter, the lights and the supply fan. They have no "
        "probability. Their severity is the excess as a share of the main meter: medium from "
        "5 %, high from 15 %.",
    ),
    (
        "Trends",
        "Each air handler is checked against its own energy balance and signals, with the "
        "tolerances of ASHRAE Guideline 36. A rule must be broken for a fair share of the hours "
        "that could show it. Symptoms that one cause explains make one finding. No accuracy is "
        "claimed for boxes, boilers and opportunities.",
    ),
    (
        "Excess",
        "Measured less predicted energy on the fault's own meters, over the days of the finding "
        "only, with a 90 % range. For trends it is the heat that the air carries, with a burner of "
        "80 % efficiency and a cooling plant of COP 3, and its range is a judgement. Cost is that "
        "energy at one price for each fuel, without demand charges.",
    ),
    (
        "[1]",
        "An ensemble-based faults detection and diagnosis approach for determining faults "
        "severities at whole-building level, 2023, doi:10.1080/19401493.2023.2247382.",
    ),
)


def method_blocks(cards: Mapping[str, Card], *, brief: bool) -> list[Block]:
    about = card_blocks(cards, brief=brief)
    own = cards and all(card.is_own for card in cards.values())
    return about if own else [facts("", _METHOD), *about]
