"""The columns of a table that could be the site EUI to learn."""

import re
from dataclasses import dataclass

from engine.benchmarking.energy.fields import EUI
from engine.benchmarking.study.inputs import ENERGY
from engine.inputs.problems import Columns, InputError
from engine.inputs.units import Quantity, Unit
from engine.inputs.words import listed, words
from engine.learning.own_records import OwnRecords
from engine.learning.study import OUTCOME, Choices, Pick
from engine.site import fuels

_REPORTED_EUI, _REPORTED = "reported_site_eui_kwh_m2", "reported_site_kwh"
_SITE = (_REPORTED_EUI, _REPORTED, *(f"{code}_kwh" for code in fuels.FUELS))
_NAMED = re.compile(r"\b(eui|energy|intensity|consumption)\b")
_NOT_THE_WHOLE = re.compile(
    r"\b(source|primary|end use|heating|cooling|lighting|electricity|gas|water|median|target"
    r"|expected|predicted|savings?)\b"
)
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")


@dataclass(frozen=True)
class Outcome:
    label: str
    column: str = ""
    """Empty for the site EUI as the Benchmarking tab works it out."""
    field: str = ""
    unit: Unit = EUI.si

    def put_in(self, columns: Columns) -> Columns:
        """With the chosen column as the only energy."""
        if not self.column:
            return columns
        cells = columns[self.column]
        chosen = [self.unit.to_si(c) if isinstance(c, float) and c > 0 else None for c in cells]
        return {n: c for n, c in columns.items() if n not in ENERGY} | {self.field: list(chosen)}


def _filled(records: OwnRecords, name: str) -> int:
    return sum(isinstance(cell, float) and cell > 0 for cell in records.columns.get(name, ()))


def _unit_in(header: str, quantity: Quantity) -> Unit | None:
    parts = words(header)
    spans = ((start, size) for size in range(5, 0, -1) for start in range(len(parts) - size + 1))
    return next(filter(None, (quantity.find("".join(parts[a : a + n])) for a, n in spans)), None)


def _among_others(records: OwnRecords) -> list[Outcome]:
    """The latest year comes first, unless it is mostly blank."""
    found = []
    for name in records.others:
        text = " ".join(words(name))
        if not _NAMED.search(text) or _NOT_THE_WHOLE.search(text) or not _filled(records, name):
            continue
        if unit := _unit_in(name, EUI):
            found.append(Outcome(name, name, _REPORTED_EUI, unit))
        elif not re.search(r"\b(eui|intensity|per|m2|ft2)\b", text) and (
            unit := _unit_in(name, fuels.ENERGY)
        ):
            found.append(Outcome(name, name, _REPORTED, unit))
    fullest = max((_filled(records, one.column) for one in found), default=0)

    def rank(one: Outcome) -> tuple[bool, bool, int]:
        year = max(map(int, _YEAR.findall(" ".join(words(one.column)))), default=0)
        return 2 * _filled(records, one.column) < fullest, one.field == _REPORTED, -year

    return sorted(found, key=rank)


def outcomes_of(records: OwnRecords) -> dict[str, Outcome]:
    """By the value of the pick. A whole EUI in a column of the user's comes before a sum of
    fuels, which may lack one."""
    others = {one.column: one for one in _among_others(records)}
    given = [name for name in _SITE if _filled(records, name)]
    if not given and not others:
        raise InputError(_nothing_to_learn(records))
    if not given:
        return others
    if given[0] in (_REPORTED_EUI, _REPORTED):
        return {records.header(given[0]): Outcome("Site EUI, as the table gives it")} | others
    return others | {"site_eui": Outcome("Site EUI, from the energy by fuel")}


def _nothing_to_learn(records: OwnRecords) -> str:
    near = [h for h in records.headers.values() if _NAMED.search(" ".join(words(h)))]
    hint = (
        f" {listed(f'“{header}”' for header in near[:4])} cannot serve: it must hold numbers above "
        "zero, be of site energy rather than source or primary, and name its unit."
        if near
        else ""
    )
    return (
        f"{records.name} has no site EUI to learn from. Give a column such as “Site EUI (kWh/m²)”, "
        f"or a year's energy by fuel, such as electricity_kwh.{hint}"
    )


def outcome_pick(outcomes: dict[str, Outcome]) -> Pick:
    return Pick(
        OUTCOME,
        "EUI to learn",
        {value: one.label for value, one in outcomes.items()},
        "A row without it is left out: it is never imputed.",
    )


def chosen_outcome(records: OwnRecords, choices: Choices) -> Outcome:
    outcomes = outcomes_of(records)
    return outcomes[choices.of(outcome_pick(outcomes))]
