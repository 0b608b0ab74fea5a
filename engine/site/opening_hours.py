"""Opening hours as people write them: `Mon-Fri 08:00-18:00; Sat 9am-1pm`."""

import re
from dataclasses import dataclass
from typing import ClassVar

from engine.inputs.fields import Field, Unusable
from engine.inputs.problems import Value
from engine.inputs.units import Unit, UnitSystem

Opening = tuple[int, float, float]
"""A weekday (Monday is 0), and the hours of opening and closing. Closing may be past 24."""

ALLOWED_BEFORE_H, ALLOWED_AFTER_H = 2, 1
"""Equipment may run this long to warm the building, and for people to leave."""
EXAMPLE = "Mon-Fri 08:00-18:00; Sat 09:00-13:00"
_DAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_GROUPS = {"daily": "mon-sun", "every day": "mon-sun", "weekdays": "mon-fri", "weekends": "sat-sun"}
_TIME = r"(\d{1,2})(?:[:.h]?([0-5]\d))?h?\s*(am|pm)?"
_HOURS = re.compile(rf"{_TIME}\s*-\s*{_TIME}|closed")


def openings(text: str) -> list[Opening]:
    """Hours that name no days belong to the days before them. Raises `Unusable`."""
    plain = _plain(text)
    found: list[Opening] = []
    weekdays: list[int] = []
    end = 0
    for hours in _HOURS.finditer(plain):
        weekdays, end = _weekdays(plain[end : hours.start()]) or weekdays, hours.end()
        if not weekdays:
            raise Unusable(f"name the days before the hours, like {EXAMPLE}.")
        if hours[1]:
            found += [(weekday, *_span(hours)) for weekday in weekdays]
    if not found or plain[end:].strip(" ;,."):
        raise Unusable(f"write “{text}” like {EXAMPLE}.")
    return found


def _plain(text: str) -> str:
    plain = re.sub(r"\s+to\s+|[–—]", "-", text.lower())
    for group, meant in _GROUPS.items():
        plain = plain.replace(group, meant)
    return plain


def _weekdays(text: str) -> list[int]:
    days = []
    for first, last in re.findall(r"(\w+)\.?(?:\s*-\s*(\w+))?", re.sub(r"\band\b", "", text)):
        start = _weekday(first)
        days += [(start + step) % 7 for step in range((_weekday(last or first) - start) % 7 + 1)]
    return days


def _weekday(word: str) -> int:
    for number, name in enumerate(_DAYS):
        if len(word) > 1 and f"{name}s".startswith(word):
            return number
    raise Unusable(f"“{word}” is not a day. Write the hours like {EXAMPLE}.")


def _span(hours: re.Match[str]) -> tuple[float, float]:
    def clock(hour: str, minute: str | None, half: str | None) -> float:
        whole = int(hour) % 12 + (12 if half == "pm" else 0) if half else int(hour)
        return whole + int(minute or 0) / 60

    opens, closes = clock(*hours.group(1, 2, 3)), clock(*hours.group(4, 5, 6))
    if opens >= 24 or closes > 24:
        raise Unusable(f"“{hours[0]}” is not within a day.")
    if 0 < closes <= opens <= 12 and not hours[6]:
        raise Unusable(f"“{hours[0]}” closes before it opens. Use the 24-hour clock, or am and pm.")
    return opens, closes if closes > opens else closes + 24


def _is_ambiguous(hours: re.Match[str]) -> bool:
    """`1-5pm` may open in the night or after noon, and `1pm-5` may close at either."""
    opening, _, opening_half, closing, _, closing_half = hours.groups()
    opens, closes = _span(hours)
    if closing_half == "pm" and not opening_half and not opening.startswith("0"):
        return opens < 12 and opens + 12 < closes
    if opening_half == "pm" and not closing_half and not closing.startswith("0"):
        return closes - 12 > opens
    return False


@dataclass(frozen=True, eq=False)
class OpeningHours(Field):
    keeps_any_words: ClassVar[bool] = False

    def _convert(self, raw: object, text: str, unit: Unit | None, decimal: str | None) -> Value:
        openings(text)
        for hours in _HOURS.finditer(_plain(text)):
            if hours[1] and _is_ambiguous(hours):
                raise Unusable(f"“{hours[0]}” can be read two ways. Give both times am or pm.")
        return text

    def accepts(self, system: UnitSystem) -> str:
        return f"Like {EXAMPLE}"
