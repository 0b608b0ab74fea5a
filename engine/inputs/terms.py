"""The terms of a header or a cell: what is left when spelling, abbreviation and order are gone.

`Clg Ht`, `CEILINGHEIGHT` and `height of ceiling` all have the terms `ceiling` and `height`.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache

from engine.inputs.words import words

Terms = frozenset[str]

_SYNONYMS = {
    word: term
    for term, others in {
        "building": "bldg bld blg house hse home dwelling dwell residence property prop facility "
        "asset premise maison batiment immeuble logement habitation",
        "type": "typ category class classification kind style",
        "id": "identifier ident ref reference pid pin apn parid",
        "description": "desc descr",
        "number": "no nbr num numero",
        "count": "nombre nb cnt",
        "address": "addr adr adresse",
        "city": "town municipality ville",
        "postal": "zip zipcode postcode pcode",
        "year": "yr yrs annee",
        "built": "blt build construction constructed const constr",
        "storey": "story sty floor flr level lvl etage",
        "area": "gfa footage superficie",
        "gross": "gr",
        "living": "liv livable habitable",
        "volume": "vol",
        "height": "ht hgt",
        "ceiling": "clg ceil",
        "insulation": "ins insul isolation",
        "basement": "bsmt bsmnt bmt cellar",
        "foundation": "fnd fdn fndn",
        "window": "win wdw wndw fenetre",
        "ventilation": "vent",
        "bedroom": "bed bdrm br",
        "heat": "heating htg hvac chauffage",
        "furnace": "furn fournaise",
        "baseboard": "bb bbs ebb plinthe",
        "electricity": "electric electrical elec elect hydro electricite electrique",
        "gas": "ng natgas ngas gaz",
        "oil": "mazout",
        "district": "distr dist",
        "use": "usage used consumption consumed quantity qty amount consommation",
        "cost": "spend expenditure expense dollar cout",
        "week": "wk",
        "hour": "hr hrs heure",
        "annual": "yearly annuel annuelle",
        "average": "avg ave mean",
        "total": "tot",
        "primary": "prim principal",
        "calculated": "calc",
        "selected": "select",
        "parking": "pk",
        "post": "after proposed planned upgrade upgraded ugr",
        "normalized": "normalised norm wn",
        "pct": "percent percentage",
        "row": "townhouse townhome rowhouse twnhs twnhse terrace terraced rangee",
        "middle": "mid interior inside inner",
        "family": "fam",
        "detached": "det",
    }.items()
    for word in others.split()
}
_PHRASES = [
    (re.compile(rf"\b(?:{pattern})\b"), meant)
    for pattern, meant in (
        (r"and generated from on ?site renewable system", "total"),
        (r"building (s )?(and )?parking", "withparking"),
        (r"(main|first|1 st|ground|upper|lower|top) storey", "onestorey"),
        (r"side (by|x) side|sxs", "sidebyside"),
        (r"storey to ceiling", "ceiling"),
        (r"^total area", "area"),
        (r"[fc]y (?:20)?(\d\d)", r"20\1"),
        (r"^st$", "state"),
        (r"(st|street|civic) number", "streetnumber"),
        (r"how many", "count"),
        (r"(do|doe) (you|your building) (live|have)", ""),
        (r"^community( name)?$", "city"),
        (r"aire d storey", "area"),
        (r"rba", "rentable area"),
        (r"ayb", "year built"),
        (r"chw", "chilled water"),
        (r"site area", "lot area"),
        (r"(storey|indoor) (area|space)", "area"),
        (r"energy (use )?intensity", "eui"),
        (r"natural gas|nat gas|gas naturel", "gas"),
        (r"(heat|conditioned) (?=area above grade)", "living "),
        (r"built forme?", "building type"),
        (r"test in(?= (cfm|ach|blower))", "pre"),
        (r"test out", "post"),
        (r"fuel oil", "oil"),
        (r"oil (12|1 and 2)", "oil 2"),
        (r"number (?=\d)", ""),
        (r"number of|^number(?= (?!d[eu]? ))", "count"),
        (r"number", "id"),
        (r"post code", "postal"),
        (r"(per|a) year", "annual"),
        (r"(per|a) week|(?<=hour )week", "weekly"),
        (r"(?<=pre )retrofit|(?<=post )retrofit|air ?(leakage|tightness)|infiltration", "value"),
        (r"blower door (?=date|year)", "test "),
        (r"(one|single) (?=storey)", "1 "),
        (r"two (?=storey)", "2 "),
        (r"three (?=storey)", "3 "),
        (r"([\d.]+) storey", r"\1storey"),
        (r"^([\d.]+) basement$", r"\1storey"),
        (r"non (\w+)", r"non\1"),
    )
]
_ANY_PHRASE = re.compile("|".join(pattern.pattern for pattern, _ in _PHRASES))
_JOINERS = frozenset(words("of the and in is for by s x de du d l la"))
_ASKING = frozenset(words("what which was are do doe you your have"))
"""A form heads its answers with its questions."""
_BREAKS = re.compile(r"(?<=[a-z]{2})(?=[A-Z])|(?<=[A-Za-z])(?=[A-Z][a-z]{2})")
_HALF = re.compile(r"(?i)(\d|\bone|\btwo)(?:[.,]50?(?!\d)|(?: ?& ?| and |[ -])?(?:1/2|½))")
_OTHER_FRACTION = re.compile(r"(?i)(?:\d/\d|\d\.\d*[1-46-9]\d*)(?=[ -]?st)")
"""No choice has such storeys, and the 2 of `1/2 storey` or of `1.2 storey` must not be one."""
_is_plain = re.compile(r"[A-Z]?[a-z _]*").fullmatch
_GROSS_SQUARE_FEET = re.compile(r"(?i)\bgsf\b")
_RUN = re.compile(r"\d+(?:point5)?|\D+")
_SHORTEST_RUN_TOGETHER, _LONGEST_RUN_TOGETHER = 4, 60
_SHORTEST_MISSPELLING = 7
"""Shorter words are too often one letter from another: `heater` and `heated`."""


@lru_cache(maxsize=8192)
def pieces(text: str) -> tuple[str, ...]:
    """Its words and numbers in order, as they are spelled: `SiteEUI_ft2` has four."""
    text = _GROSS_SQUARE_FEET.sub("gross sq ft", text)
    if _is_plain(text):  # most spellings, and far quicker
        return tuple(text.replace("_", " ").lower().split())
    text = _OTHER_FRACTION.sub(" part ", _HALF.sub(_and_a_half, text))
    spaced = _BREAKS.sub(" ", text).replace("$", " cost ")
    runs = (run for word in words(spaced) for run in _RUN.findall(word))
    return tuple(run.replace("point5", ".5").lstrip("0") or "0" for run in runs)


def _and_a_half(found: re.Match[str]) -> str:
    whole = {"one": "1", "two": "2"}.get(found[1].lower(), found[1])
    return f"{whole}point5"


def _singular(word: str) -> str:
    if len(word) > 3 and word.endswith("s") and not word.endswith("ss"):
        return f"{word[:-3]}y" if word.endswith("ies") else word[:-1]
    return word


@lru_cache(maxsize=8192)
def _term(word: str) -> str:
    word = _singular(word)
    return _SYNONYMS.get(word, word)


def terms_of(parts: Sequence[str]) -> Terms:
    text = " ".join(map(_term, parts))
    if _ANY_PHRASE.search(text):
        for pattern, meant in _PHRASES:
            text = pattern.sub(meant, text)
    return frozenset(text.split()) - _JOINERS - _ASKING


def terms(text: str) -> Terms:
    return terms_of(pieces(text))


def each_term(text: str) -> Terms:
    """Of a list of separate words, which make no phrases."""
    return frozenset(map(_term, text.split()))


class Lexicon:
    """The words of one subject, by which others are mended or taken apart."""

    def __init__(self, known: Iterable[str]) -> None:
        self._words = {_singular(word) for word in known} | {*_SYNONYMS, *_SYNONYMS.values()}
        self._by_initial: dict[str, list[str]] = {}
        for word in self._words:
            self._by_initial.setdefault(word[:1], []).append(word)
        self._parts = lru_cache(maxsize=4096)(self._parts_of)

    def __contains__(self, word: str) -> bool:
        return _singular(word) in self._words or word in _JOINERS

    def mended(self, word: str) -> str:
        """The known word that is one slip of the hand away, if there is only one."""
        if len(word) < _SHORTEST_MISSPELLING or word in self:
            return word
        from rapidfuzz.distance import OSA  # the window starts without it

        typed, alike = _singular(word), self._by_initial.get(word[0], ())
        return _only(word, (one for one in alike if OSA.distance(typed, one) == 1))

    def read(self, text: str) -> tuple[str, ...]:
        """The pieces of a header, with `YEARBUILT` taken apart and `Insulat` completed."""
        return tuple(part for word in pieces(text) for part in self._parts(word))

    def _parts_of(self, word: str) -> list[str]:
        is_known = word in self or _singular(word) in _ASKING
        if is_known or not _SHORTEST_RUN_TOGETHER <= len(word) <= _LONGEST_RUN_TOGETHER:
            return [word]
        longer = (one for one in self._by_initial.get(word[0], ()) if one.startswith(word))
        if (whole := _only(word, longer)) != word:
            return [whole]
        return taken_apart(word, self.__contains__) or [self.mended(word)]


def taken_apart(word: str, is_known: Callable[[str], bool]) -> list[str]:
    """`totalbill` as the fewest known words. Empty if any letter is left over."""
    best: dict[int, list[str]] = {0: []}  # for the first so many letters
    for end in range(2, len(word) + 1):
        ways = [
            [*before, word[start:end]]
            for start, before in best.items()
            if end - start > 1 and is_known(word[start:end])
        ]
        if ways:
            best[end] = min(ways, key=len)
    return best.get(len(word), [])


def _only(word: str, candidates: Iterable[str]) -> str:
    """The candidate, if they all mean one thing. Otherwise the word as it is."""
    meant = {_term(one): one for one in sorted(candidates)}
    return meant.popitem()[1] if len(meant) == 1 else word
