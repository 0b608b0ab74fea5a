"""Columns and terms in an auditor's words."""

from collections.abc import Mapping

from engine.benchmarking.fields import BUILDING
from engine.benchmarking.own.columns import PREFIX
from engine.benchmarking.own.regression import DENSITY_AREA_M2, MIX, Term
from engine.benchmarking.uses import USES
from engine.inputs.fields import Choice
from engine.inputs.units import UnitSystem


def column_label(name: str) -> str:
    if name.startswith(PREFIX):
        return name.removeprefix(PREFIX)
    return BUILDING["building_type" if name == MIX else name].label.partition(", ")[0]


def term_label(term: Term, spellings: Mapping[str, Mapping[str, str]]) -> str:
    """With its SI unit. `spellings` are those of `Prepared`."""
    field = None if term.column == MIX or term.column.startswith(PREFIX) else BUILDING[term.column]
    if term.column == MIX:
        return f"Type: {USES[term.level].label}"
    if term.level:
        words = field.labels if isinstance(field, Choice) else spellings[term.column]
        return f"{column_label(term.column)}: {words[term.level]}"
    label = field.header(UnitSystem.SI) if field else column_label(term.column)
    label += f" per {DENSITY_AREA_M2} m²" * term.per_area
    if term.log_after is None:
        return label
    return f"ln({label}{f' + {term.log_after:g}' * bool(term.log_after)})"
