"""The column matchings that the user has made and the words explained, kept in the settings."""

import json
from collections.abc import Iterable, Mapping

from PySide6.QtCore import QSettings

from engine.readers.remembered import Matching, matching_from

_SETTING, _VERSION, _MOST_KEPT = "matchings", 1, 100
_WORDS, _MOST_WORDS = "words", 1_000


def _kept() -> dict[str, object]:
    """Nothing, if the setting is damaged or of another version."""
    try:
        saved = json.loads(str(QSettings().value(_SETTING, "")))
        return dict(saved["sheets"]) if saved["version"] == _VERSION else {}
    except (ValueError, TypeError, LookupError):
        return {}


def recall(likeness: str) -> Matching:
    return matching_from(_kept().get(likeness))


def remember(likeness: str, matching: Matching) -> None:
    """An empty matching is forgotten. So are the oldest, when there are many."""
    kept = _kept()
    if kept.pop(likeness, None) is None and not matching:
        return
    if matching:
        kept[likeness] = matching.plain()
    sheets = dict(list(kept.items())[-_MOST_KEPT:])
    QSettings().setValue(_SETTING, json.dumps({"version": _VERSION, "sheets": sheets}))


def recall_words() -> dict[str, str]:
    """As `TableAnswers.words` holds them. Nothing, if the setting is damaged."""
    try:
        saved = json.loads(str(QSettings().value(_WORDS, "")))
        return {name: meaning for name, meaning in saved.items() if isinstance(meaning, str)}
    except (ValueError, AttributeError):
        return {}


def remember_words(words: Mapping[str, str], forgotten: Iterable[str] = ()) -> None:
    dropped = {*words, *forgotten}
    kept = [*(one for one in recall_words().items() if one[0] not in dropped), *words.items()]
    QSettings().setValue(_WORDS, json.dumps(dict(kept[-_MOST_WORDS:])))
