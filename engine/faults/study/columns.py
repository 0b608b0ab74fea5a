"""Which columns are channels: numbers that were measured, and that a building in use would give."""

import re

import numpy as np
import pandas as pd

from engine.faults.study.labels import UNKNOWN, Labels
from engine.faults.study.timeline import Timeline
from engine.inputs.frames import Ints
from engine.inputs.problems import InputError
from engine.inputs.words import key, words
from engine.learning.own_records import OwnRecords
from engine.learning.screening import GIVES_AWAY, Screened, screen
from engine.readers.series.headers import is_bookkeeping
from engine.site.series.channel import DAY
from engine.site.series.joining import is_named_register
from engine.site.series.units import is_amount, unit_in

MOST_CHANNELS = 150
_WORDS, _COUNTS = "words, not readings", "a count, a date or a code"
_FIXED = "never changing within a building or run"
_OF_THE_ANSWER = re.compile(r"fault(s|ed|y)?|label(s|l?ed)?|severity|anomal(y|ous)|truth")
_THE_ANSWER = re.compile(r"intensity|level|class|target|(is)?(healthy|normal)")
_CALENDAR = re.compile(r"index|(hour|day|week)of(the)?(day|week|month|year)|week(day)?|doy|dow")
_STEADY, _MOSTLY = 0.95, 0.8


def channels_of(
    records: OwnRecords, table: pd.DataFrame, labels: Labels, line: Timeline
) -> Screened:
    known = labels.codes[line.rows] != UNKNOWN
    inputs = table[[name for name in records.others if name != labels.column]]
    inputs = inputs.iloc[line.rows[known]].reset_index(drop=True)
    codes = labels.codes[line.rows[known]]
    spells = np.cumsum(
        np.diff(line.stamps[known] // DAY * len(labels.classes) + codes, prepend=0) != 0
    )
    classes = pd.Series(np.array(labels.classes, object)[codes], dtype=object)
    first = screen(inputs, classes, known_leaks=[n for n in inputs if _names_the_answer(str(n))])
    left_out = dict(first.left_out)
    for name in first.kept:
        if inputs[name].dtype != float:
            left_out[name] = _WORDS
        elif _marks_the_class(inputs[name], spells, codes):
            left_out[name] = GIVES_AWAY
        elif reason := _is_no_reading(inputs[name], line.streams[known]):
            left_out[name] = reason
    screened = Screened([name for name in first.kept if name not in left_out], left_out)
    if not screened.kept:
        said = ["No column of readings is left to learn from.", *screened.notes(records.header)]
        raise InputError(" ".join(said))
    if len(screened.kept) > MOST_CHANNELS:
        raise InputError(
            f"{records.name} has {len(screened.kept):,} channels, and the limit is {MOST_CHANNELS}."
        )
    return screened


def _names_the_answer(name: str) -> bool:
    return bool(_THE_ANSWER.fullmatch(key(name))) or any(map(_OF_THE_ANSWER.fullmatch, words(name)))


def _marks_the_class(column: pd.Series, spells: Ints, codes: Ints) -> bool:
    """Written once for each labelled day, with a value (or a blank) that the first class has to
    itself. Unlike `screen`, it allows for a few days that were flagged wrongly."""
    by_spell = pd.Series(pd.factorize(column)[0]).groupby(spells)
    if (by_spell.nunique() == 1).mean() < _STEADY or by_spell.size().median() < 3:
        return False
    values, first = by_spell.first(), pd.Series(codes).groupby(spells).first() == codes.min()
    usual = values == values[first].mode().iloc[0]
    return bool(usual[first].mean() >= _MOSTLY and usual[~first].mean() <= 1 - _MOSTLY)


def _is_no_reading(column: pd.Series, streams: Ints) -> str:
    name = str(column.name)
    if is_bookkeeping(name) or _CALENDAR.fullmatch(key(name)):
        return _COUNTS
    changes = column.groupby(streams).diff().dropna()
    if len(changes) < len(column) / 2:
        return ""
    if (changes == 0).all():
        return _FIXED
    register = is_amount(unit_in(name)) or is_named_register(name)
    return _COUNTS if (changes >= 0).all() and not register else ""
