"""Houses outside Canada, which only a model trained on such houses can estimate."""

from dataclasses import dataclass
from difflib import get_close_matches

from engine.inputs.fields import Name, as_text
from engine.inputs.units import Unit
from engine.inputs.words import key
from engine.site.places import PROVINCES

_CANADA = ("canada", "ca", "can", "cdn")
_PROVINCES = {
    key(name): option.code
    for option in PROVINCES
    for name in (option.code, option.label, *option.spellings.split("|"))
    if key(name) not in ("", "ne")  # Nebraska, rather than Nouvelle-Écosse
}
CANADIAN_SPANS = {"latitude": (41, 84), "longitude": (-142, -52), "hdd18": (2_000, 14_000)}


@dataclass(frozen=True, eq=False, kw_only=True)
class State(Name):
    """Shares headers such as `Province/State` with the province, and leaves it the columns that
    hold Canada's provinces, misspelled or not."""

    def suits(self, raw: object, unit: Unit | None = None) -> bool:
        return not get_close_matches(key(as_text(raw)), _PROVINCES, n=1, cutoff=0.85)


def whereabouts(
    country: str, state: str, province: str, postal_code: str, *, usually_canada: bool
) -> tuple[bool, str]:
    """Whether a house is abroad, and its province there or, abroad, the name of its place."""
    if country and key(country) not in _CANADA:
        return True, state or province or country
    province = province or _PROVINCES.get(key(state), "")
    if country or province or postal_code or (usually_canada and not state):
        return False, province
    return True, state
