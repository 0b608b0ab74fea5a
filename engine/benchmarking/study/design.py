"""From the rows that a fit may see: its terms, and the regressions that fill their blanks."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from engine.benchmarking.own.columns import PREFIX
from engine.benchmarking.own.estimator import filled
from engine.benchmarking.own.regression import (
    AREA,
    MIX,
    Imputer,
    Term,
    fit_imputer,
    is_within,
    values_of,
)
from engine.benchmarking.study.inputs import COUNTS, YEAR
from engine.benchmarking.study.sample import Sample
from engine.benchmarking.uses import USES
from engine.inputs.frames import Floats
from engine.results.wording import significant

FEWEST_FOR_A_TERM, MOST_OWN_COLUMNS = 3, 20
_FEWEST_NUMBERS, _MOST_WORDS, _BUILDINGS_FOR_AN_OWN_COLUMN = 8, 25, 6
_SKEWED, _FENCE = 1.0, 1.5


@dataclass(frozen=True)
class Design:
    terms: Sequence[Term]
    imputer: Imputer
    values: Floats
    """With their blanks."""
    whole: Floats

    def read(self, buildings: pd.DataFrame) -> Floats:
        return filled(self.terms, self.imputer, values_of(self.terms, buildings))


def design_of(sample: Sample, terms: Sequence[Term]) -> Design:
    values = values_of(terms, sample.buildings)
    imputer = fit_imputer(values)
    return Design(terms, imputer, values, filled(terms, imputer, values))


def terms_for(sample: Sample, columns: Sequence[str]) -> list[Term]:
    buildings, terms = sample.buildings, []
    once = np.unique(sample.identities, return_index=True)[1]
    for name in columns:
        if name == MIX:
            terms += _uses(buildings[MIX].iloc[once])
        elif buildings[name].dtype == object:
            terms += _words(name, buildings[name].iloc[once])
        else:
            terms += _number(name, buildings)
    return _with_the_best_own_columns(terms, sample)


def as_given(terms: Sequence[Term], buildings: pd.DataFrame) -> list[Term]:
    """Without logarithms and densities, as in the paper."""
    return [
        term if term.level else _limited(Term(term.column, blank=term.blank), buildings)
        for term in terms
    ]


def _uses(mixes: pd.Series) -> list[Term]:
    """A term for each use that is common enough, unless a narrower one says the same."""
    counts = Counter(use for mix in mixes for use, _ in mix)
    terms: dict[frozenset[str], Term] = {}
    for level in sorted(USES, key=lambda code: sum(is_within(use, code) for use in USES)):
        members = frozenset(use for use in counts if is_within(use, level))
        if sum(counts[use] for use in members) >= FEWEST_FOR_A_TERM and members != set(counts):
            vague = [use for use in USES if use not in counts and is_within(level, use)]
            terms.setdefault(members, Term(MIX, level, [use for use in vague if use != level]))
    return list(terms.values())


def _words(name: str, cells: pd.Series) -> list[Term]:
    counts = cells[cells != ""].value_counts()
    words = counts[(counts >= FEWEST_FOR_A_TERM) & (counts <= counts.sum() - FEWEST_FOR_A_TERM)]
    if len(counts) == 2 and len(words):
        return [Term(name, "yes" if "yes" in words else str(words.index[-1]))]
    return [Term(name, str(word)) for word in words.index[:_MOST_WORDS]]


def _number(name: str, buildings: pd.DataFrame) -> list[Term]:
    """A long tail of high values is drawn in by the logarithm."""
    term = Term(name, per_area=name in COUNTS and bool(buildings[AREA].notna().mean() > 0.5))
    values = pd.Series(term.numbers(buildings)).dropna()
    if len(values) < _FEWEST_NUMBERS or (values != values.median()).sum() < FEWEST_FOR_A_TERM:
        return []
    if name == AREA or (values.min() >= 0 and values.nunique() > 3 and _skew(values) > _SKEWED):
        small = float(values[values > 0].quantile(0.1))
        term = replace(term, log_after=0.0 if values.min() > 0 else significant(small, 2))
    return [_limited(replace(term, blank=float(values.max())) if name == YEAR else term, buildings)]


def _skew(values: pd.Series) -> float:
    scores = (values - values.mean()) / values.std()
    return float((scores**3).mean())


def _limited(term: Term, buildings: pd.DataFrame) -> Term:
    """To the values seen, less any so far out that they would decide the slope alone."""
    values = term.numbers(buildings)
    lowest, low, high, highest = np.nanquantile(values, [0, 0.05, 0.95, 1]).tolist()
    room = _FENCE * (high - low) or np.inf
    return replace(term, low=max(lowest, low - room), high=min(highest, high + room))


def _with_the_best_own_columns(terms: list[Term], sample: Sample) -> list[Term]:
    """Of many, those that tell most about what the known fields leave unexplained."""
    own = np.array([term.column.startswith(PREFIX) for term in terms], bool)
    most = min(MOST_OWN_COLUMNS, sample.distinct // _BUILDINGS_FOR_AN_OWN_COLUMN)
    names = [term.column for term in terms if term.column.startswith(PREFIX)]
    if len(set(names)) <= most:
        return terms
    values = np.column_stack([values_of(terms, sample.buildings), np.log(sample.eui)])
    scores = np.nan_to_num(values - np.nanmean(values, axis=0))
    scores /= np.maximum(np.linalg.norm(scores, axis=0), 1e-12)
    related, known, rest = scores.T @ scores, np.r_[~own, False], np.r_[own, True]
    across, lean = related[np.ix_(known, rest)], known.sum() / sample.distinct
    among = related[np.ix_(known, known)] + lean * np.eye(known.sum())
    left = related[np.ix_(rest, rest)] - across.T @ np.linalg.solve(among, across)
    gains = pd.Series(left[:-1, -1] ** 2 / (np.diag(left)[:-1] + 0.05), names)
    best = gains.groupby(level=0).max().nlargest(most).index
    return [
        term for term, is_own in zip(terms, own, strict=True) if not is_own or term.column in best
    ]
