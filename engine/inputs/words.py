"""Comparing and joining words as people write them."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache

_CAMEL_CASE = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z])")
_PLAIN = re.compile(r"[A-Za-z0-9 _-]*")
IN_BRACKETS = re.compile(r"[(\[]([^)\]]*)[)\]]")
has_letters = re.compile(r"[^\W\d_]").search
_DIGITS = re.compile(r"\d+")
_SYMBOLS = str.maketrans({"#": " no ", "+": " plus ", "%": " pct ", "&": " and "})


@lru_cache(maxsize=8192)
def words(text: str) -> tuple[str, ...]:
    """Lower-case words without accents or punctuation: `Année (m³)` gives `annee`, `m3`."""
    spaced = _CAMEL_CASE.sub(" ", text).translate(_SYMBOLS).replace("½", " 1/2")
    if spaced.isascii():  # most names, and far quicker
        return tuple(re.findall(r"[a-z0-9]+", spaced.lower()))
    letters = unicodedata.normalize("NFKD", spaced.casefold())
    return tuple(
        re.findall(r"[^\W_]+", "".join(c for c in letters if not unicodedata.combining(c)))
    )


def phrase_of(text: str) -> str:
    """Its words with one space between them, for a pattern to search."""
    return " ".join(words(text))


def key(text: str) -> str:
    """What two spellings share when they differ only in case, accents, spaces or punctuation."""
    if _PLAIN.fullmatch(text):  # most names, and far quicker
        return text.lower().replace(" ", "").replace("-", "").replace("_", "")
    # 1.5 and 15 are different answers, so a mark between digits survives.
    return "".join(words(re.sub(r"(?<=\d)[.,．，](?=\d)", "point", text)))


def listed(items: Iterable[str], last: str = "and") -> str:
    """`a, b and c`."""
    *head, tail = items
    return f"{', '.join(head)} {last} {tail}" if head else tail


def some_of(items: Sequence[str], most: int = 12, last: str = "and") -> str:
    """`a, b and 3 more`. One more is named rather than counted."""
    more = len(items) - most
    return listed([*items[:most], f"{more:,} more"] if more > 1 else items, last)


def counted(number: int, noun: str) -> str:
    """`1 house`, `1,200 houses`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def capitalised(text: str) -> str:
    """As the start of a sentence. Unlike `str.capitalize`, it leaves `ACH50` and `Toronto` be."""
    return text[:1].upper() + text[1:]


def natural_order(text: str) -> str:
    """A sort key under which `House 2` comes before `House 10`."""
    return key(_DIGITS.sub(lambda digits: digits[0].zfill(12), text))
