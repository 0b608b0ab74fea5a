"""The entries that only EPA's 2018 score equations ask for."""

from engine.inputs.fields import YES_OR_NO, Choice
from engine.inputs.numeric_fields import Number, Share

COMPUTERS, SCHOOLS, COLD = "Computers, by kind", "School and worship", "Hotel, store and warehouse"
HOMES = "Housing and care"
GROUPS = (SCHOOLS, COLD, HOMES, COMPUTERS)


def count(name: str, label: str, about: str, spellings: str, group: str) -> Number:
    return Number(
        name, label, about, f"number of {name}|number of {label}|{spellings}", group,
        in_template=group not in GROUPS, low=0, high=200_000, decimals=0,
    )  # fmt: skip


def _flag(name: str, label: str, about: str, spellings: str, group: str) -> Choice:
    return Choice(name, label, about, spellings, group, in_template=False, options=YES_OR_NO)


_PART = "Counted with the other kinds when the total is blank."
FIELDS = (
    _flag("high_school", "High school", "Teaches grades 10 to 12.", "", SCHOOLS),
    _flag("open_weekends", "Open weekends", "For a school.", "weekend operation", SCHOOLS),
    _flag("cooking", "Cooks meals", "For a school.", "cooking facilities", SCHOOLS),
    count("worship_seats", "Seats", "In the worship space.", "seating capacity", SCHOOLS),
    Share("food_preparation_pct", "Food preparation", "Of the floor area of a place of worship.",
          "", SCHOOLS, in_template=False),
    count("guest_rooms", "Guest rooms", "Of a hotel.", "rooms|hotel rooms|number of rooms", COLD),
    _flag("commercial_kitchen", "Commercial kitchen", "In a hotel.", "", COLD),
    count("refrigeration_units", "Commercial fridges",
          "Walk-in units and open and closed cases; in a hotel, ice makers too.",
          "number of commercial refrigeration/freezer units", COLD),
    count("walk_in_fridges", "Walk-in fridges", _PART,
          "number of walk-in refrigeration/freezer units", COLD),
    count("open_fridge_cases", "Open cases", _PART,
          "number of open or closed refrigeration/freezer units", COLD),
    count("closed_fridge_cases", "Closed cases", _PART, "", COLD),
    count("ice_makers", "Ice makers", _PART, "", COLD),
    Share("cold_storage_pct", "Cold storage", "Of a warehouse's floor area.",
          "percent used for cold storage", COLD, in_template=False),
    count("living_units", "Living units", "Apartments, or a care home's rooms and suites.",
          "units|dwelling units|residential units|number of units|apartments"
          "|total number of residential living units|number of residential living units", HOMES),
    count("bedrooms", "Bedrooms", "In all the apartments together.", "", HOMES),
    count("staffed_beds", "Staffed beds", "Of a hospital.", "beds", HOMES),
    count("full_time_workers", "Full-time staff", "A hospital's full-time equivalents.",
          "fte|fte workers|number of full time equivalent (fte) workers", HOMES),
    count("mri_machines", "MRI machines", "In a hospital.", "mri", HOMES),
    Share("resident_capacity_pct", "Residents", "A care home's, as a share of its capacity.", "",
          HOMES, in_template=False),
    count("resident_lifts", "Resident lifts", "Electric lifts for a care home's residents.",
          "number of residential electronic lift systems", HOMES),
    count("commercial_washers", "Commercial washers", "In a care home.",
          "number of commercial washing machines", HOMES),
    count("residential_washers", "Home washers", "In a care home.",
          "number of residential washing machines", HOMES),
    count("desktops", "Desktops", _PART, "desktop computers", COMPUTERS),
    count("laptops", "Laptops", _PART, "", COMPUTERS),
    count("servers", "Servers", _PART, "", COMPUTERS),
)  # fmt: skip
