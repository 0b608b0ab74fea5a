"""The method and sources that go with every airtightness result."""

from collections.abc import Collection, Mapping

from engine.airtightness.blower_door.blocks import FIT_METHOD
from engine.airtightness.topics import BLOWER_DOOR, ENERGY, RETROFIT
from engine.inputs.schema import Topic
from engine.learning.card import Card, card_blocks
from engine.results.blocks import Block, facts

_METHOD = (
    (
        "ACH50",
        "Air changes per hour with the house held at 50 Pa by a fan. Lower is tighter. Only a "
        "measurement can show that a house meets a code or a programme.",
    ),
    (
        "Estimate",
        "What tested houses with the same description leaked. Four in five tests fall inside the "
        "80 % range. Where a province has few tested houses the range is widened, and "
        "its share is not verified. For new houses it was set on about a hundred of them.",
    ),
    (
        "Aging",
        "Leakage rises 25 % in the first year, 3.7 points in the second and 0.3 points a year "
        "after that, relative to as built [1]. The curve passes through the present figure, "
        "which already holds its aging so far. Its data end at 12 years of age. A model trained "
        "on the firm's own records may bring its own curve: its card below then says so.",
    ),
    (
        "Aging band",
        "A span of scenarios, not a probability. Its low side is the low end of the figure with no "
        "aging: 227 retested EnerGuide houses moved by −1 %, and like houses are flat to five "
        "years, 10 % leakier at twelve and 2 % at twenty. Its high side is the high end with the "
        "faster of a 29 % first year and 15 % in the next ten years [2].",
    ),
    (
        "Cross-check",
        "Equation 2 and Table 3 of [1], fitted to new houses built from 2004 to 2018.",
    ),
)
_ADVICE = {
    BLOWER_DOOR: FIT_METHOD,
    ENERGY: (
        "The yearly energy, the design heat loss and the savings come from a heat balance whose "
        "coefficients were fitted to HOT2000's results; its card is below. The leaks alone are "
        "the infiltration that Walker and Wilson's AIM-2 gives beside the fans, heated to a base "
        "of 18 °C. Its monthly weather is from Environment and Climate Change Canada's typical "
        "years, or from a weather file. Cooling is not counted. The likely range joins the "
        "ACH50's with a judged factor of 1.5 for the method. Emission factors are EPA's for the "
        "place. Ventilation follows ASHRAE 62.2-2019 as OpenStudio-HPXML codes it."
    ),
    RETROFIT: (
        "The median outcome among houses tested before and after such measures. Four in five "
        "second tests fall inside the 80 % range. The savings' ranges hold four in five of "
        "HOT2000's savings for such work."
    ),
}
_SOURCES = (
    (
        "[1]",
        "Airtightness evaluation of Canadian dwellings and influencing factors based on measured "
        "data and predictive models.",
    ),
    ("[2]", "Chan, Walker and Sherman, International Journal of Ventilation 14(1), 2015."),
)


def topic_method(topic: Topic) -> str:
    return _ADVICE[topic]


def method_blocks(
    cards: Mapping[str, Card], topics: Collection[Topic], *, brief: bool
) -> list[Block]:
    """`cards` are those of the models that made the results, by id."""
    advice = [(topic.title, text) for topic, text in _ADVICE.items() if topic in topics]
    return [facts("", [*_METHOD, *advice, *_SOURCES]), *card_blocks(cards, brief=brief)]
