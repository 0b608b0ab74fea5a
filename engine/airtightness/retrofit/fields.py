"""Packages of planned measures. The first is the `post_*` columns of a survey."""

from engine.inputs import units
from engine.inputs.fields import YES_OR_NO, Choice, Field
from engine.inputs.numeric_fields import Number

TARGET_GROUP = "Air sealing"
PACKAGES = {"A": "post_", "B": "post_b_", "C": "post_c_"}
"""Each package's letter, and the start of its fields' and results' names."""
INSULATED = ("ceiling", "wall", "foundation")
REPLACED = {
    "floor_insulated": "floor insulated",
    "windows_changed": "new windows",
    "heating_changed": "new heating",
}

_COST_HEADERS = "cost of work|retrofit cost|package cost|coût des travaux"

TARGET = Number(
    "target_ach50", "Target ACH50", "To see what share of similar retrofits reached it.",
    "ACH50 target|target", TARGET_GROUP, quantity=units.AIR_CHANGES, low=0.05, high=100,
)  # fmt: skip


def _planned(part: str) -> str:
    """The headers that people write for a part's insulation after the work."""
    words = {"ceiling": ("attic", "roof"), "wall": ("walls",), "foundation": ("basement",)}[part]
    return "|".join(
        form.format(word + more)
        for word in (part, *words)
        for more in ("", " insulation")
        for form in ("{} after", "planned {}", "proposed {}")
    )


def measure_fields(letter: str) -> tuple[Field, ...]:
    prefix, group, first = PACKAGES[letter], f"Package {letter}", letter == "A"
    insulation = (
        Number(
            f"{prefix}{part}_rsi", f"{letter}: {part} after",
            f"The {part}'s insulation after the work.",
            f"{prefix}{part}" + f"|{_planned(part)}" * first, group, hint="unchanged",
            in_template=first, quantity=units.THERMAL_RESISTANCE, low=0, high=30, usual=(0, 0),
            too_high="Is it an R-value? Write it like R-40.",
        )
        for part in INSULATED
    )  # fmt: skip
    replaced = (
        Choice(
            f"{prefix}{name}", f"{letter}: {words}", "Whether the package has this measure.", "",
            group, hint="Not planned", in_template=first, options=YES_OR_NO,
        )
        for name, words in REPLACED.items()
    )  # fmt: skip
    return (*insulation, *replaced)


def _money_fields(letter: str) -> tuple[Field, ...]:
    meanings = {
        "cost": "What the package costs, for its simple payback.",
        "other_saving": "A year's saving other than from leakage, such as the insulation's own.",
    }
    return tuple(
        Number(
            f"{PACKAGES[letter]}{name}", f"{letter}: {name.replace('_', ' ')}", meaning,
            _COST_HEADERS if (letter, name) == ("A", "cost") else "",
            f"Package {letter}", in_template=letter == "A", quantity=units.MONEY, low=0,
            high=2_000_000, decimals=0,
        )
        for name, meaning in meanings.items()
    )  # fmt: skip


MEASURES = {letter: measure_fields(letter) for letter in PACKAGES}
FIELDS = (TARGET, *(f for letter in PACKAGES for f in (*MEASURES[letter], *_money_fields(letter))))
