"""How the figures were made, for a report and the window's help."""

from collections.abc import Collection, Mapping

from engine.learning.card import Card, card_blocks
from engine.results.blocks import Block, facts

_METHOD = {
    "site_eui_kwh_m2": (
        "Energy",
        "Bills are shared among days and cut to the latest twelve months. A gap is filled from the "
        "same days a year earlier, or else from the bills on either side, and the year is then "
        "marked as estimated. Heat contents, source factors (2018) and emission factors (2024) are "
        "the US EPA's, from its Portfolio Manager references.",
    ),
    "expected_site_eui_kwh_m2": (
        "Expected EUI",
        "The typical EUI of buildings of the same use, size and climate. It knows nothing of the "
        "equipment or envelope. Eight peers in ten lie inside its range. Multifamily housing is "
        "set against the disclosures of Washington DC, San Francisco or Ontario, by climate.",
    ),
    "percentile": (
        "Percentile",
        "The share of peers that use more. It is not an ENERGY STAR score, which usually comes out "
        "higher.",
    ),
    "epa_2018_score": (
        "EPA score",
        "An unofficial estimate from the equations in EPA's technical references of August 2018.",
    ),
    "shanghai_eui_mj_m2": (
        "Shanghai model",
        "Pan, Huang and Zheng, “Data processing and data mining on energy consumption database of "
        "commercial buildings in Shanghai”, equations 1 to 3. Its 20 % is the error on the "
        "buildings that it was fitted to.",
    ),
    "weather_splits": (
        "Weather split",
        "A change-point model of each meter's bills against their mean outdoor temperature.",
    ),
}


def method_blocks(
    cards: Mapping[str, Card], results: Collection[str] = _METHOD, *, brief: bool = False
) -> list[Block]:
    """Only for the `results` that a report holds."""
    rows = [row for name, row in _METHOD.items() if name in results]
    blocks: list[Block] = [facts("", rows)] if rows else []
    return blocks + card_blocks(cards, brief=brief)
