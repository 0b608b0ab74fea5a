"""The words that mark a row as a total, or as a remark under a table."""

import re

_WORD = (
    r"(?:(?:grand|sub|sous)[ -]?)?(?:totals?|totaux|tot|sum|somme|averages?|avg|mean|moyenne|moy"
    r"|m[eé]diane?|min(?:imum)?|max(?:imum)?|count|st(?:an)?d(?:ard)?\.? ?dev(?:iation)?)"
)
_FILLER = (
    r"annual|annuel(?:le)?|yearly|monthly|daily|year|ytd|overall|g[eé]n[eé]ral|weighted|portfolio"
    r"|all|of|for|(?:fy ?)?\d{4}"
)
is_total = re.compile(
    rf"(?i)\W*(?:(?:{_FILLER})\W+)*{_WORD}(?:\W+(?:{_FILLER}|{_WORD}))*\W*"
).fullmatch
"""`Total`, `Annual average:`, `2023 total`: words that are hardly anything's name."""
may_be_total = re.compile(rf"(?i)\W*{_WORD}\b|.*[ _-](?:sub-?)?(?:totals?|average)\W*$").match
"""Also `Total Fitness` and `B1 Total`, where the rest of the row must tell."""
is_remark = re.compile(
    r"(?i)\*|#\s|(?:notes?|sources?|remarques?|legend)\s*(?:\d\s*)?(?::|$)"
    r"|(?:prepared|printed|generated|exported|checked|approved|préparé) (?:by|on|at|par|le)\b"
    r"|page \d+(?: ?(?:of|de|/) ?\d+)?$|end of (?:report|file|data)|.*:$"
).match
