"""Numbers as people type them: decimal commas, grouped thousands, a unit before or after."""

import re
from collections import Counter
from collections.abc import Iterable

_NUMBER_WITH_WORDS = re.compile(
    r"(?:(?P<before>[^\W\d]+)[\s:=-]*|\$\s*)?"
    r"(?P<digits>[-+−]?(?:\d(?:[\d.,]|[\s'’](?=\d{3}(?!\d)))*|[.,]\d+)(?:[eE][-+]?\d+)?)"
    r"\s*(?P<after>.*)",
    re.DOTALL,
)
_FULL_WIDTH = str.maketrans("０１２３４５６７８９．，－％", "0123456789.,-%")
PLAIN = re.compile(r"-?\d+(?:\.\d+)?", re.ASCII).fullmatch
"""Matches a number as programs write it, which needs no closer look where the mark is a point."""
is_zero_padded = re.compile(r"0\d+").fullmatch
"""`007` is a name, and would lose its zeros as a number."""
_SURELY_A_POINT = re.compile(r"\d+\.(?:\d\d?|\d{4,})|\d{4,}\.\d+").fullmatch
_CREDIT = re.compile(r"(?i)\(\$?([^()]+)\)|\$?(\d.*?) ?(?:CR|-)|[-−]\$(.+)")
_WRITTEN_WITH = {
    decimal: re.compile(
        rf"[-+]?(?:\d*|[1-9]\d{{0,2}}(?:[{group} ]\d{{3}})+)(?:[{decimal}]\d*)?(?:[eE][-+]?\d+)?"
    )
    for decimal, group in (".,", ",.")
}


def starts_like_a_number(text: str) -> bool:
    return text.lstrip("-−$")[:1].isdigit()


def split_unit(text: str) -> tuple[str, str] | None:
    """The digits and the words around them: `R-20` gives `20`, `R`. None if it holds no number."""
    found = _NUMBER_WITH_WORDS.fullmatch(text.strip().translate(_FULL_WIDTH))
    if not found:
        return None
    digits = re.sub(r"[\s'’]", " ", found["digits"]).replace("−", "-")
    return digits, f"{found['before'] or ''} {found['after']}".strip()


def credit_as_minus(text: str) -> str:
    """`(12)`, `12-`, `12 CR` and `-$12` are `-12`."""
    if text[:1].isdigit() and text[-1].isdigit():  # nearly always, and quicker
        return text
    credit = _CREDIT.fullmatch(text.strip())
    return f"-{next(filter(None, credit.groups()))}" if credit else text


def readings(digits: str) -> dict[str, float]:
    """The value under each decimal mark that the digits allow: `1,850` has two, `1,85` one."""
    return {
        decimal: float(re.sub(rf"[^\deE+\-{decimal}]", "", digits).replace(decimal, "."))
        for decimal, pattern in _WRITTEN_WITH.items()
        if pattern.fullmatch(digits)
    }


def has_two_readings(text: str) -> bool:
    """Whether its value depends on the decimal mark."""
    parts = split_unit(text)
    return parts is not None and len(set(readings(parts[0]).values())) > 1


def marks_told(texts: Iterable[str]) -> Counter[str]:
    """How many of the numbers can be read with only one decimal mark, for each mark."""
    marks = []
    for text in texts:
        if _SURELY_A_POINT(text):
            marks.append(".")
        elif ("," in text or "." in text) and (parts := split_unit(text)):
            found = readings(parts[0])
            if len(found) == 1:
                marks.extend(found)
    return Counter(marks)


def decimal_mark(texts: Iterable[str]) -> str | None:
    """The decimal mark that a file's unambiguous numbers agree on, if they do."""
    marks = marks_told(texts)
    return next(iter(marks)) if len(marks) == 1 else None


def trimmed(value: float, decimals: int, *, grouped: bool = False) -> str:
    """A number with at most so many decimals and no trailing zeros."""
    text = f"{value:{',' if grouped else ''}.{decimals}f}"
    return text.rstrip("0").rstrip(".") if decimals else text
