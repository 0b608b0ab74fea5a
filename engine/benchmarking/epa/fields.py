"""The entries that only EPA's 2018 score equations ask for."""

from collections.abc import Callable
from dataclasses import replace

from engine.benchmarking.uses import USES, narrowest, surveyed_as
from engine.inputs.fields import YES_OR_NO, Choice
from engine.inputs.numeric_fields import Number, Share
from engine.inputs.problems import Row
from engine.inputs.records import Record

GROUP = "For EPA's equation"


def count(name: str, label: str, about: str, spellings: str, group: str = GROUP) -> Number:
    return Number(
        name, label, about, f"number of {name}|number of {label}|{spellings}", group,
        in_template=group != GROUP, low=0, high=200_000, decimals=0,
    )  # fmt: skip


def _flag(name: str, label: str, about: str, spellings: str) -> Choice:
    return Choice(name, label, about, spellings, GROUP, in_template=False, options=YES_OR_NO)


_PART = "Counted with the other kinds when the total is blank."
_ASKED = (
    _flag("high_school", "High school", "Teaches grades 10 to 12.", ""),
    _flag("open_weekends", "Open weekends", "For a school.", "weekend operation"),
    _flag("cooking", "Cooks meals", "For a school.", "cooking facilities"),
    count("worship_seats", "Seats", "In the worship space.", "seating capacity"),
    Share("food_preparation_pct", "Food preparation", "Of the floor area of a place of worship.",
          "", GROUP, in_template=False),
    count("guest_rooms", "Guest rooms", "Of a hotel.", "rooms|hotel rooms|number of rooms"),
    _flag("commercial_kitchen", "Commercial kitchen", "In a hotel.", ""),
    count("refrigeration_units", "Commercial fridges",
          "Walk-in units and open and closed cases; in a hotel, ice makers too.",
          "number of commercial refrigeration/freezer units"),
    count("walk_in_fridges", "Walk-in fridges", _PART,
          "number of walk-in refrigeration/freezer units"),
    count("open_fridge_cases", "Open cases", _PART,
          "number of open or closed refrigeration/freezer units"),
    count("closed_fridge_cases", "Closed cases", _PART, ""),
    count("ice_makers", "Ice makers", _PART, ""),
    Share("cold_storage_pct", "Cold storage", "Of a warehouse's floor area.",
          "percent used for cold storage", GROUP, in_template=False),
    count("living_units", "Living units", "Apartments, or a care home's rooms and suites.",
          "units|dwelling units|residential units|number of units|apartments"
          "|total number of residential living units|number of residential living units"),
    count("bedrooms", "Bedrooms", "In all the apartments together.", ""),
    count("staffed_beds", "Staffed beds", "Of a hospital.", "beds"),
    count("full_time_workers", "Full-time staff", "A hospital's full-time equivalents.",
          "fte|fte workers|number of full time equivalent (fte) workers"),
    count("mri_machines", "MRI machines", "In a hospital.", "mri"),
    Share("resident_capacity_pct", "Residents", "A care home's, as a share of its capacity.", "",
          GROUP, in_template=False),
    count("resident_lifts", "Resident lifts", "Electric lifts for a care home's residents.",
          "number of residential electronic lift systems"),
    count("commercial_washers", "Commercial washers", "In a care home.",
          "number of commercial washing machines"),
    count("residential_washers", "Home washers", "In a care home.",
          "number of residential washing machines"),
    count("desktops", "Desktops", _PART, "desktop computers"),
    count("laptops", "Laptops", _PART, ""),
    count("servers", "Servers", _PART, ""),
)  # fmt: skip
_FRIDGES = "refrigeration_units walk_in_fridges open_fridge_cases closed_fridge_cases"
_COMPUTERS = "desktops laptops servers"
_ASKED_OF = {
    "office": _COMPUTERS,
    "courthouse": _COMPUTERS,
    "education": "high_school open_weekends cooking",
    "worship": "worship_seats food_preparation_pct",
    "lodging": f"guest_rooms commercial_kitchen {_FRIDGES} ice_makers",
    "retail": _FRIDGES,
    "food_sales": _FRIDGES,
    "warehouse": "cold_storage_pct",
    "refrigerated_warehouse": "cold_storage_pct",
    "multifamily": "living_units bedrooms",
    "hospital": "staffed_beds full_time_workers mri_machines",
    "nursing": f"living_units resident_capacity_pct resident_lifts {_FRIDGES} {_COMPUTERS} "
    "commercial_washers residential_washers",
}
"""By use, or by the survey's type."""


def _is_asked(name: str) -> Callable[[Row], bool]:
    def applies(row: Row) -> bool:
        entered = Record(row)
        main = narrowest(entered.text("building_type"), entered.text("building_subtype"))
        named = filter(None, (main, entered.text("second_use"), entered.text("third_use")))
        kinds = [kind for use in named for kind in (surveyed_as(use), USES[use].survey_type)]
        return any(name in _ASKED_OF.get(kind, "").split() for kind in kinds)

    return applies


FIELDS = tuple(replace(field, applies=_is_asked(field.name)) for field in _ASKED)
