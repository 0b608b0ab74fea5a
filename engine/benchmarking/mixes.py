"""A building's uses, each with its share of the floor area."""

from engine.benchmarking.uses import MIXED, PARKING, USES, narrowest
from engine.inputs.problems import Problem
from engine.inputs.records import Record

Mix = list[tuple[str, float]]
"""The largest first. The shares add up to 1."""
NO_TYPE = "No benchmark without the building type."
AS_OTHER = "Mixed use with no shares is set against the survey's “Other”. Give shares."
_NAMED_SHARES = {"office_pct": "office", "hotel_pct": "hotel", "retail_pct": "retail"}
_FURTHER = ("second_use", "third_use")
_SHARE_FIELDS = frozenset((*_NAMED_SHARES, *_FURTHER, *(f"{name}_pct" for name in _FURTHER)))
_ROUNDING_PCT = 1.01


def mix_of(record: Record, remarks: list[str]) -> Mix:
    """Empty if the uses cannot be told; a remark then says why."""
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
    if main and not (main == MIXED and shares):
        shares[main] = shares.get(main, 0) + max(100 - sum(shares.values()), 0)
    elif not shares:
        remarks.append(NO_TYPE)
    if list(shares) == [MIXED]:
        remarks.append(AS_OTHER)
    if len(shares) > 1:
        shares.pop(PARKING, None)
    total = sum(shares.values())
    return sorted(((use, pct / total) for use, pct in shares.items() if pct), key=lambda p: -p[1])


def _shares(record: Record, main: str, remarks: list[str]) -> dict[str, float] | None:
    if any(type(record.values.get(name)) is Problem for name in _SHARE_FIELDS):
        remarks.append("No benchmark until the uses and their shares are corrected or cleared.")
        return None
    named = [(use, record.number(name)) for name, use in _NAMED_SHARES.items()]
    for name in _FURTHER:
        use, pct = record.text(name), record.number(f"{name}_pct")
        if bool(use) != bool(pct) and pct != 0:
            remarks.append(f"The {name.replace('_', ' ')} needs both a use and a share.")
        named.append((use, pct))
    shares: dict[str, float] = {}
    for use, pct in named:
        if use and pct:
            counted_as = main if main in USES[use].parts else use
            shares[counted_as] = shares.get(counted_as, 0) + pct
    return shares
