"""Leaving out the columns that cannot help a model or would cheat, and refusing too little."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd

from engine.inputs.problems import InputError
from engine.inputs.words import counted, some_of

EMPTY, CONSTANT = "empty", "the same in every row"
NAMES_ROWS, GIVES_AWAY = "a different text in nearly every row", "giving the answer away"
"""Why a column is left out. Each is also the phrase that a note prints."""
_ROWS_SAMPLED, _FEWEST_TO_JUDGE = 20_000, 10
_COPY, _NEAR_COPY = 0.9999, 0.97
"""Correlations with the outcome. No true cause of an ACH50 or an EUI comes near the second."""
_EXPLAINED = 0.9
"""The share of the variance of the outcome's ranks that no honest category explains."""
_SURE = 0.99
"""The share of rows in which a code must agree with the class, allowing for a few slips."""
_NEARLY_ALL_DISTINCT = 0.9


@dataclass(frozen=True)
class Screened:
    kept: list[str]
    left_out: dict[str, str]
    """Each column with its reason."""

    def notes(self, header: Callable[[str], str] = str) -> list[str]:
        by_reason: dict[str, list[str]] = {}
        for name, reason in self.left_out.items():
            by_reason.setdefault(reason, []).append(header(name))
        return [
            f"Left out of the training as {reason}: {some_of(names)}."
            for reason, names in by_reason.items()
        ]


def screen(
    inputs: pd.DataFrame,
    outcome: pd.Series,
    *,
    trusted: Collection[str] = (),
    scales: Collection[str] = (),
    known_leaks: Collection[str] = (),
) -> Screened:
    """Blanks are NaN or `""`, as `to_frame` gives them. An outcome of words is a class.

    A `trusted` column is a true cause, so it gives the answer away only as a plain copy.
    `scales` are sizes: with the floor area, a year's energy is an intensity in disguise.
    `known_leaks` go whatever their values.
    """
    some = np.random.default_rng(0).permutation(len(inputs))[:_ROWS_SAMPLED]
    answers = outcome.iloc[some]
    sizes = [inputs[name].iloc[some] for name in scales if name in inputs]
    left_out = {}
    for name in inputs:
        column = inputs[name].mask(inputs[name] == "")
        distinct = column.nunique()
        if distinct < 2:
            left_out[str(name)] = CONSTANT if distinct else EMPTY
        elif name not in trusted and _names_rows(column):
            left_out[str(name)] = NAMES_ROWS
        elif name in known_leaks or _gives_away(column.iloc[some], answers, sizes, name in trusted):
            left_out[str(name)] = GIVES_AWAY
    return Screened([str(name) for name in inputs if name not in left_out], left_out)


def _is_numeric(column: pd.Series) -> bool:
    return bool(pd.api.types.is_numeric_dtype(column))


def _names_rows(column: pd.Series) -> bool:
    distinct = column.nunique()
    nearly_all = distinct >= _FEWEST_TO_JUDGE and distinct > _NEARLY_ALL_DISTINCT * column.count()
    return nearly_all and not _is_numeric(column)


def _gives_away(
    column: pd.Series, outcome: pd.Series, sizes: list[pd.Series], trusted: bool
) -> bool:
    if not _is_numeric(outcome):
        return not trusted and _tells_the_class(column, outcome)
    both = column.notna() & outcome.notna()
    column, outcome = column[both], outcome[both]
    if len(column) < _FEWEST_TO_JUDGE or min(column.nunique(), outcome.nunique()) < 2:
        return False
    if trusted:
        return _is_numeric(column) and abs(column.corr(outcome)) > _COPY
    if not _is_numeric(column):
        ranks = outcome.rank()
        unexplained = ((ranks - ranks.groupby(column).transform("mean")) ** 2).sum()
        spare = len(column) - column.nunique()
        return spare >= _FEWEST_TO_JUDGE and unexplained / spare < (1 - _EXPLAINED) * ranks.var()
    forms = [column, *(column / size[both].where(size[both] > 0) for size in sizes)]
    return any(_rank_correlation(form, outcome) > _NEAR_COPY for form in forms)


def _rank_correlation(first: pd.Series, second: pd.Series) -> float:
    first, second = first.dropna(), second[first.notna()]
    if len(first) < _FEWEST_TO_JUDGE or min(first.nunique(), second.nunique()) < 2:
        return 0.0
    return abs(first.rank().corr(second.rank()))


def _tells_the_class(column: pd.Series, classes: pd.Series) -> bool:
    """A flag or a code that follows from the class, or words that single a class out."""
    numeric = _is_numeric(column)
    if numeric and column.nunique() > classes.nunique():
        return False
    counts = pd.crosstab(pd.factorize(column)[0], classes.to_numpy()).to_numpy()
    of_class, of_value = counts.sum(axis=0), counts.sum(axis=1)
    follows = (counts.max(axis=0) >= _SURE * of_class).all() and len(set(counts.argmax(axis=0))) > 1
    if follows or numeric:
        return bool(follows)
    decides = counts.max(axis=1).sum() >= _SURE * counts.sum()
    is_mixed = counts.sum() > of_class.max() / _EXPLAINED  # or any column would seem to decide
    together = counts >= _SURE * np.maximum.outer(of_value, of_class)
    singles_out = (together & (counts >= _FEWEST_TO_JUDGE)).any()
    return bool((decides and is_mixed) or singles_out)


def require_rows(count: int, fewest: int, noun: str, having: str) -> None:
    """`having` ends the phrase, as in `with a measured ACH50`."""
    if count < fewest:
        raise InputError(
            f"Too few rows to train on: {counted(count, noun)} {having}, and at least "
            f"{fewest:,} are needed."
        )


def require_variety(outcome: pd.Series, label: str) -> None:
    """Refuse a single class, or one number throughout."""
    values = outcome.mask(outcome == "").dropna().unique()
    if len(values) == 1:
        kind = "value" if _is_numeric(outcome) else "class"
        raise InputError(
            f"{label} holds a single {kind}, “{values[0]}”, so there is nothing to learn from it."
        )
    if not len(values):
        raise InputError(f"{label} is empty, so there is nothing to learn from it.")
