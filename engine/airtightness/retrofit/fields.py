"""Packages of planned measures. The first is the `post_*` columns of a survey."""

from collections.abc import Callable

from engine.airtightness import choices
from engine.inputs import units
from engine.inputs.fields import YES_OR_NO, Choice, Field, Option, never
from engine.inputs.numeric_fields import Number
from engine.inputs.problems import Row

TARGET_GROUP = "Air sealing"
PACKAGES = {"A": "post_", "B": "post_b_", "C": "post_c_"}
"""Each package's letter, and the start of its fields' and results' names."""
INSULATED = ("ceiling", "wall", "foundation")
REPLACED = {
    "floor_insulated": "floor insulated",
    "windows_changed": "new windows",
    "heating_changed": "new heating",
}
HEAT_SOURCES = (
    Option("air", "Air", "air source|ASHP"),
    Option("ground", "Ground", "ground source|geothermal|GSHP"),
    Option("water", "Water", "water source"),
)

_COST_HEADERS = "cost of work|retrofit cost|package cost|coût des travaux"

TARGET = Number(
    "target_ach50", "Target ACH50",
    "The suggested air sealing aims at it, and a test is judged by it.",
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


def _planned_options(options: tuple[Option, ...]) -> tuple[Option, ...]:
    """Without their topic, so that a phrase about the house as it is cannot fill in a plan."""
    return tuple(Option(one.code, one.label, one.spellings) for one in options)


def _offered(letter: str, flag: str = "") -> Callable[[Row], bool]:
    """A package shows once the one before has begun, and a measure's details once it is taken."""
    before = {"B": "A", "C": "B"}.get(letter)

    def applies(row: Row) -> bool:
        if flag:
            return row.get(PACKAGES[letter] + flag) == "yes"
        return before is None or any(field.name in row for field in WORK[before])

    return applies


def _measures(letter: str) -> tuple[Field, ...]:
    """Those whose effect on the airtightness is known."""
    prefix, group, first = PACKAGES[letter], f"Package {letter}", letter == "A"
    insulation = (
        Number(
            f"{prefix}{part}_rsi", f"{letter}: {part} after",
            f"The {part}'s insulation after the work.",
            f"{prefix}{part}|{_planned(part)}" if first else f"{prefix}{part}", group,
            hint="unchanged", in_template=first, applies=_offered(letter),
            quantity=units.THERMAL_RESISTANCE, low=0, high=30, usual=(0, 0),
            too_high="Is it an R-value? Write it like R-40.",
        )
        for part in INSULATED
    )  # fmt: skip
    replaced = (
        Choice(
            f"{prefix}{name}", f"{letter}: {words}", "Whether the package has this measure.", "",
            group, hint="Not planned", in_template=first, applies=_offered(letter),
            options=YES_OR_NO,
        )
        for name, words in REPLACED.items()
    )  # fmt: skip
    return (*insulation, *replaced)


def _work(letter: str) -> tuple[Field, ...]:
    """All that a package can hold, in the order of the form."""
    prefix, group, first = PACKAGES[letter], f"Package {letter}", letter == "A"

    def choice(
        name: str, label: str, about: str, options: tuple[Option, ...], hint: str, flag: str = ""
    ) -> Choice:
        return Choice(
            prefix + name, f"{letter}: {label}", about, "", group, hint=hint,
            in_template=first and not flag, applies=_offered(letter, flag),
            options=_planned_options(options),
        )  # fmt: skip

    sealing = Number(
        f"{prefix}ach50", f"{letter}: ACH50 after",
        "The airtightness after the work, known or aimed at. The saving uses it.",
        "ACH50 after|post ACH50|planned ACH50" if first else "", group, hint="no air sealing",
        in_template=first, applies=_offered(letter), quantity=units.AIR_CHANGES, low=0.05, high=100,
    )  # fmt: skip
    *insulation, windows, heating = MEASURES[letter]
    return (
        sealing,
        *insulation,
        windows,
        choice("window_glazing", "glazing after", "Panes in the new windows.", choices.GLAZING,
               "Double", "windows_changed"),
        choice("window_low_e", "low-e after", "Whether the new windows have the coating.",
               YES_OR_NO, "Yes", "windows_changed"),
        heating,
        choice("heating_fuel", "fuel after", "The fuel of the new system.", choices.FUELS,
               "The same", "heating_changed"),
        choice("heating_equipment", "burner after", "The burner of the new system.",
               choices.BURNERS, "The best for the fuel", "heating_changed"),
        choice("has_heat_pump", "heat pump after", "The heating system becomes its back-up.",
               YES_OR_NO, "Not planned"),
        choice("heat_pump_source", "heat pump source", "Where the new one takes its heat from.",
               HEAT_SOURCES, "Air", "has_heat_pump"),
    )  # fmt: skip


def _money(letter: str) -> tuple[Field, ...]:
    prefix, group, first = PACKAGES[letter], f"Package {letter}", letter == "A"
    return (
        Number(
            f"{prefix}cost", f"{letter}: cost", "What the package costs, for its simple payback.",
            _COST_HEADERS if first else "", group, in_template=first, applies=_offered(letter),
            quantity=units.MONEY, low=0, high=2_000_000, decimals=0,
        ),
        Number(
            f"{prefix}other_saving", f"{letter}: other saving",
            "A year's saving other than from leakage. It counts only where the house's whole "
            "energy cannot be estimated, as outside Canada.",
            "", group, in_template=False, applies=lambda row: "state" in row or "country" in row,
            quantity=units.MONEY, low=0, high=2_000_000, decimals=0,
        ),
    )  # fmt: skip


MEASURES = {letter: _measures(letter) for letter in PACKAGES}
WORK = {letter: _work(letter) for letter in PACKAGES}
_ONLY_KEPT = tuple(
    Choice(
        f"post_{name}", f"A: {label} after", "Kept for your records. It changes no figure.", "",
        "Package A", in_template=False, applies=never, options=_planned_options(options),
    )
    for name, label, options in (
        ("heating_system", "heating system", choices.HEATING_SYSTEMS),
        ("has_solar", "solar panels", YES_OR_NO),
    )
)  # fmt: skip
FIELDS = (
    TARGET,
    *(f for letter in PACKAGES for f in (*WORK[letter], *_money(letter))),
    *_ONLY_KEPT,
)
