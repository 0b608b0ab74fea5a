"""A building's uses, each with its share of the floor area."""

from engine.benchmarking.uses import MIXED, PARKING, USES, narrowest, surveyed_as
from engine.inputs.problems import Problem
from engine.inputs.records import Record

Mix = list[tuple[str, float]]
"""The largest first. The shares add up to 1."""
_NAMED_SHARES = {"office_pct": "office", "hotel_pct": "hotel", "retail_pct": "retail"}
_FURTHER = ("second_use", "third_use")
_SHARE_FIELDS = frozenset((*_NAMED_SHARES, *_FURTHER, *(f"{name}_pct" for name in _FURTHER)))
_ROUNDING_PCT = 1.01
_MOST_OF_IT_PCT = 50
"""Without a main use, shares stand for the whole building only from here."""


def named_mix(record: Record, remarks: list[str], untyped: str = "") -> Mix:
    """The uses as they were named. Empty if they cannot be told; a remark then says why.
    `untyped` stands for a building that names none."""
    main = narrowest(record.text("building_type"), record.text("building_subtype"))
    shares = {} if _SHARE_FIELDS.isdisjoint(record.values) else _shares(record, main, remarks)
    if shares is None:
        return []
    if sum(shares.values()) > 100 + _ROUNDING_PCT:
        remarks.append(
            f"No benchmark: the area shares add up to {sum(shares.values()):.0f} %, which is above "
            "100 %. Is a use counted twice?"
        )
        return []
    main = main or ("" if shares else untyped)
    if main and not (main == MIXED and shares):
        shares[main] = shares.get(main, 0) + max(100 - sum(shares.values()), 0)
    elif not shares:
        remarks.append("No benchmark without the building type.")
    elif sum(shares.values()) < _MOST_OF_IT_PCT:
        remarks.append("No benchmark: the shares cover under half the area. What is the rest?")
        return []
    if len(shares) > 1:
        shares.pop(PARKING, None)
    total = sum(shares.values())
    return sorted(((use, pct / total) for use, pct in shares.items() if pct), key=lambda p: -p[1])


def as_surveyed(mix: Mix) -> Mix:
    """Part for part, under the names that the survey and the models know."""
    return [(surveyed_as(use), share) for use, share in mix]


def _shares(record: Record, main: str, remarks: list[str]) -> dict[str, float] | None:
    if any(type(record.values.get(name)) is Problem for name in _SHARE_FIELDS):
        remarks.append("No benchmark until the uses and their shares are corrected or cleared.")
        return None
    named = [(use, record.number(name)) for name, use in _NAMED_SHARES.items()]
    for name in _FURTHER:
        use, pct = record.text(name), record.number(f"{name}_pct")
        if bool(use) != bool(pct) and pct != 0:
            which = name.replace("_", " ")
            remarks.append(f"No benchmark until the {which} has both a use and a share.")
            return None
        named.append((use, pct))
    shares: dict[str, float] = {}
    for use, pct in named:
        if use and pct:
            counted_as = main if main and surveyed_as(main) in (use, *USES[use].parts) else use
            shares[counted_as] = shares.get(counted_as, 0) + pct
    return shares
