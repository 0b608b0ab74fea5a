"""The codes and programmes that a test can be judged by. An estimate never is.

No code's own text was read: each level names where its limits were. Meeting any one of a level's
limits meets the level.
"""

from typing import Literal, NamedTuple

from engine.inputs.fields import Option
from engine.inputs.records import Record

Verdict = Literal["met", "not_met", "for_attached", "for_unguarded", "guarded_unknown", "unguarded"]
METRICS = ("ach50", "nla_cm2_m2", "nlr50_l_s_m2")
_DETACHED = ("single_detached", "mobile_home", "detached_duplex", "detached_triplex", "apartment")


class Level(NamedTuple):
    name: str
    limits: tuple[float, ...]
    """Of METRICS, as far as it has them."""
    source: str
    series: str = ""
    """`A` or `B` in the National Building Code."""


_NBC = "a third party's calculator for NBC 9.36"
_BC = "the Government of British Columbia's permit portal"
_PAPER = "Table 1 of the paper “Airtightness evaluation of Canadian dwellings”"
_NBC_LIMITS = {
    "1A": (2.5, 1.20, 0.89), "2A": (2.0, 0.96, 0.71), "3A": (1.5, 0.72, 0.53),
    "4A": (1.0, 0.48, 0.35), "5A": (0.6, 0.29, 0.21),
    "1B": (3.0, 1.92, 1.17), "2B": (2.5, 1.60, 0.98), "3B": (2.0, 1.28, 0.78),
    "4B": (1.5, 0.96, 0.59), "5B": (1.0, 0.64, 0.39), "6B": (0.6, 0.38, 0.23),
}  # fmt: skip
_BC_LIMITS = {3: (2.5, 1.20, 0.89), 4: (1.5, 0.72, 0.53), 5: (1.0, 0.48, 0.35)}
_ABROAD = {
    "belgium": ("Belgium", 6.0), "estonia": ("Estonia", 3.0),
    "estonia_hrv": ("Estonia, with heat recovery", 1.0), "germany": ("Germany", 2.8),
    **{f"norway_{n}": (f"Norway, level {n}", limit)
       for n, limit in enumerate((3, 2.5, 1.5, 0.6), 1)},
    "sweden": ("Sweden", 1.0), "switzerland_upper": ("Switzerland, upper limit", 3.6),
    "switzerland_lower": ("Switzerland, lower limit", 1.8),
}  # fmt: skip
LEVELS = {
    **{
        f"nbc_{name.lower()}": Level(f"NBC 2020 AL-{name}", limits, _NBC, name[-1])
        for name, limits in _NBC_LIMITS.items()
    },
    **{f"bc_step_{n}": Level(f"BC Step {n}", limits, _BC) for n, limits in _BC_LIMITS.items()},
    "passive_house": Level("Passive House", (0.6,), "two secondary web pages"),
    **{code: Level(name, (limit,), _PAPER) for code, (name, limit) in _ABROAD.items()},
}
OPTIONS = tuple(
    Option(code, level.name, level.name.removeprefix("NBC 2020 ").removeprefix("BC "))
    for code, level in LEVELS.items()
)


def mismatch(level: Level, house: Record) -> Verdict | None:
    """The B levels are for attached houses tested unguarded: the neighbours' air counts in them."""
    guarded = house.text("test_guarded")
    if level.series != "B":
        return None
    if house.text("dwelling_type") in ("", *_DETACHED):
        return "for_attached"
    if guarded == "no":
        return None
    return "for_unguarded" if guarded else "guarded_unknown"


def verdict(level: Level, house: Record) -> Verdict | None:
    """None without a measurement. Figures are compared as they are printed, to two decimals."""
    if wrong := mismatch(level, house):
        return wrong
    pairs = zip(map(house.number, METRICS), level.limits, strict=False)
    within = [round(value, 2) <= limit for value, limit in pairs if value is not None]
    if not within:
        return None
    if any(within):
        return "met"
    attached = house.text("dwelling_type") not in ("", *_DETACHED)
    unguarded = attached and house.text("test_guarded") != "yes"
    return "unguarded" if level.series == "A" and unguarded else "not_met"
