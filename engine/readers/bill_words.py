"""The words of a header or a label in a table of bills.

They are sorted into kinds, so that order, case and running together do not matter.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from engine.inputs.terms import taken_apart
from engine.inputs.units import Unit
from engine.inputs.words import words
from engine.readers.headers import LONGEST_HEADER
from engine.site import fuels
from engine.site.bills import unit_named
from engine.site.fuels import FUEL_OF_UNIT, FUELS, WATER, fuels_named, kwh_per_unit

_KINDS = {
    "start": "start starting begin beginning from debut du depuis",
    "end": "end ending ended to thru through until fin au",
    "earlier": "previous prev prior opening old precedent precedente ancien",
    "date": "date dates dt",
    "read": "read reads reading readings rdg releve lecture",
    "dial": "register index dial cumulative odometer",
    "delivery": "delivery delivered fill livraison",
    "issued": "invoice invoiced statement issue issued transaction facture",
    "period": "period periode cycle range",
    "month": "month mois",
    "year": "year annee yr",
    "days": "days jours duration",
    "use": "units use used usage consumption consumed consommation cons quantity quantite qty"
    " volume",
    "energy": "energy energie",
    "amount": "amount amt",
    "money": "cost costs charge charges dollars paid spend spent expense montant cout usd cad",
    "tax": "fee fees tax taxes levy hst gst",
    "bill": "bill bills",
    "due": "due payable owing",
    "total": "total totale tot all overall",
    "net": "net",
    "demand": "demand kw puissance",
    "billed": "billed billing facturee",
    "part": "peak on off mid shoulder super tier block step day night high low base pointe creuses"
    " pleines tou",
    "rate": "per par rate price tarif prix daily pct percent ratio",
    "mean": "average avg mean moyenne",
    "factor": "factor content value conversion",
    "multiplier": "multiplier mult constant multiplicateur",
    "heat": "heat heating calorific btu therm energy cv hhv",
    "purpose": "heat heating",
    "address": "address adresse street location",
    "temperature": "temperature temp",
    "estimate": "estimate estimated estimation",
    "type": "type category description commodity resource kind item utility status code",
    "meter": "meter compteur",
    "account": "account acct compte",
    "aside": "balance payment late next budget baseline target ytd change difference variance ly"
    " forecast normalized normalised savings co2 co2e ghg carbon emissions kvar kvarh kva kvah"
    " reactive hdd cdd degree eui capacity source",
    "scale": "thousand thousands hundred hundreds million millions 000 000s 1000 1000s x1000 100",
    "": "of in the de la le d l en no nb number nbr num nombre id service current curr present last"
    " latest new closing actual monthly metered unit grid purchased outdoor outside c f"
    " mm dd yyyy yy jj aaaa history data report export summary detail details fuel my our",
}
_KINDS_OF: dict[str, set[str]] = {}
for _kind, _words in _KINDS.items():
    for _word in _words.split():
        _KINDS_OF.setdefault(_word, set()).add(_kind)
_PER = re.compile(
    r"(?i)/\s*\(?(?=days?\b|d\b|j(ours?)?\b|k?wh?\b|m[23²³]|ft|sq|sf|th|c?cf|gal|l\b|gj|unit)"
)
_TO_THE_GRID = {
    "received": "export", "returned": "export", "injected": "export", "generated": "solar",
    "generation": "solar", "production": "solar", "produced": "solar",
}  # fmt: skip
_WORDS_OF_A_UNIT, _LONGEST_RUN_TOGETHER = 4, 23


@dataclass(frozen=True)
class Words:
    kinds: frozenset[str]
    strange: bool
    """Whether it has words of no known kind."""
    unit: Unit | None
    unclear_unit: str
    """Why the unit that it names cannot be read."""
    fuels: tuple[str, ...]
    numbers_something: bool
    """`Bill no` and `Consumption ID` hold figures that are no amounts."""

    def has(self, *kinds: str) -> bool:
        return not self.kinds.isdisjoint(kinds)

    def has_only(self, *kinds: str) -> bool:
        """Whether it is made of words of these kinds, and of words that add nothing."""
        telling = self.kinds - {""}
        return bool(telling) and telling <= set(kinds) and not (self.strange or self.unit)

    @property
    def fuel(self) -> str:
        return self.fuels[0] if len(self.fuels) == 1 else ""

    @property
    def names_readings(self) -> bool:
        return self.has("dial") or (self.has("read") and not self.has("use", "date"))


def _is_known(word: str) -> bool:
    return word in _KINDS_OF or word in _TO_THE_GRID or bool(unit_named(word) or fuels_named(word))


def _parts_of(word: str) -> list[str]:
    is_whole = len(word) > _LONGEST_RUN_TOGETHER or _is_known(word)
    return [word] if is_whole else taken_apart(word, _is_known) or [word]


@lru_cache(maxsize=4096)
def words_of(header: str) -> Words:
    spelled = re.sub(r"[$€£]", " cost ", _PER.sub(" per ", header[:LONGEST_HEADER]))
    parts = [part for word in words(spelled) for part in _parts_of(word)]
    units, rest = [], list(parts)
    for length in range(_WORDS_OF_A_UNIT, 0, -1):
        for at in range(len(rest) - length + 1):
            text = "".join(rest[at : at + length])
            if (len(text) > 1 or at == len(rest) - 1) and (unit := unit_named(text)):
                units.append(unit)
                rest[at : at + length] = ["?"] * length
    kinds = frozenset().union(*(_KINDS_OF.get(word, ()) for word in rest))
    kinds |= {"heat"} if {"btu", "therm"} & set(parts) else set()
    written = re.findall(r"[A-Za-z]+", spelled)
    unclear = "" if units else next(filter(None, map(fuels.why_ambiguous, written)), "")
    if units and "scale" in kinds:
        units, unclear = [], "its header scales the unit. Which unit are the figures in?"
    named = fuels_named(" ".join(rest))
    flows = [_TO_THE_GRID[word] for word in rest if word in _TO_THE_GRID]
    if "export" in rest or (flows and set(named) <= {"electricity"}):
        named = (flows[0] if flows else "export",)
    fuel_words = {word for code in named if code in FUELS for word in _words_of_fuel(code)}
    plain = (
        word == "?" or word in fuel_words or _is_known(word) or fuels.why_ambiguous(word)
        for word in rest
        if not word.isdigit()
    )
    numbering = not units and not named and not {"no", "number", "id"}.isdisjoint(rest)
    return Words(kinds, not all(plain), units[0] if units else None, unclear, named, numbering)


def _words_of_fuel(code: str) -> Iterable[str]:
    return (word for name in FUELS[code].names for word in words(name))


def fuel_of_label(label: str, unit: str, *, loosely: bool) -> str:
    """The fuel, or `WATER`, that a label gives to amounts in a unit. A label that says more than
    the fuel, as an address or a firm's name does, cannot overrule the unit unless it is taken
    `loosely`, as a meter's name is."""
    said = words_of(label)
    implied = FUEL_OF_UNIT.get(unit, "")
    if said.fuel == WATER:
        return WATER if not fuels.ENERGY.find(unit) and (loosely or not said.strange) else ""
    if not said.fuel or (unit and not kwh_per_unit(said.fuel, unit)):
        return ""
    if said.fuel in ("electricity", "solar", "export") and implied == "gas":
        return ""
    if said.fuel == "hot_water" and implied:
        return ""  # what a meter of gas or electricity serves
    common = said.fuel in ("electricity", "gas")
    return said.fuel if not said.strange or (common and (loosely or not implied)) else ""
