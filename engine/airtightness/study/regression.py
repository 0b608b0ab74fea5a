"""The paper's multivariate linear regression (equation 2, Table 3), fitted to the user's tests."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from statsmodels.regression.linear_model import OLS

from engine.airtightness.estimate import paper_regression
from engine.airtightness.fields import HOUSE
from engine.airtightness.study.predictors import CITY, is_category
from engine.inputs.frames import Floats
from engine.inputs.units import UnitSystem
from engine.results.blocks import Block, Column, Message, Table
from engine.results.wording import p_text

INTERCEPT = "Intercept"
_FEWEST_IN_A_CATEGORY, _MOST_CATEGORIES, _ROWS_FOR_A_TERM = 5, 30, 3


def design(predictors: pd.DataFrame, rows: NDArray[np.intp]) -> pd.DataFrame:
    """Terms for all houses, chosen on `rows`. A category is measured against the commonest, which
    rare ones join. A blank number is the mean. The paper's regression has no city."""
    terms: dict[str, pd.Series] = {INTERCEPT: pd.Series(1.0, predictors.index)}
    columns = predictors.drop(columns=CITY, errors="ignore").items()
    for name, column in sorted(columns, key=lambda item: is_category(item[1])):
        known = column.iloc[rows]
        if is_category(column):
            counts = known.value_counts()
            common = counts[counts >= _FEWEST_IN_A_CATEGORY].index[1:_MOST_CATEGORIES]
            terms |= {f"{name}: {one}": column == one for one in common.sort_values()}
        elif known.notna().any():
            terms[str(name)] = column.fillna(known.mean())
        if known.isna().sum() >= _FEWEST_IN_A_CATEGORY:
            terms[f"{name}: not given"] = column.isna()
    table = pd.DataFrame(terms).astype(float)
    return table[_independent(table.iloc[rows])[: max(len(rows) // _ROWS_FOR_A_TERM, 2)]]


def _independent(terms: pd.DataFrame) -> list[str]:
    """Without the terms that earlier ones already say."""
    values = terms.to_numpy()
    gram = values.T @ values
    rest, kept = gram.copy(), []
    for index, name in enumerate(terms):
        if rest[index, index] > 1e-10 * gram[index, index]:
            rest -= np.outer(rest[index], rest[index]) / rest[index, index]
            kept.append(str(name))
    return kept


def predict(
    predictors: pd.DataFrame, ach50: Floats, taught: NDArray[np.intp], asked: NDArray[np.intp]
) -> Floats:
    terms = design(predictors, taught).to_numpy()
    return np.asarray(OLS(ach50[taught], terms[taught]).fit().predict(terms[asked]))


def regression_blocks(houses: pd.DataFrame, predictors: pd.DataFrame) -> list[Block]:
    against = ", ".join(
        f"{column.value_counts().index[0]} ({str(name).lower()})"
        for name, column in predictors.items()
        if is_category(column) and name != CITY
    )
    blocks: list[Block] = [
        _coefficients(
            "Linear regression of ACH50",
            design(predictors, np.arange(len(houses))),
            houses["ach50"],
            "Each category is measured against the commonest, which those with under "
            f"{_FEWEST_IN_A_CATEGORY} houses join: {against}." * bool(against),
        )
    ]
    coded = paper_regression.coded(houses)
    coded = coded.loc[:, coded.notna().mean() > 0.5].dropna()
    coded.insert(0, INTERCEPT, 1.0)
    coded = coded[_independent(coded)]
    if coded.shape[1] < 3 or len(coded) < _ROWS_FOR_A_TERM * coded.shape[1]:
        return [*blocks, Message("Too few houses have the paper's codes to repeat its own table.")]
    printed = {INTERCEPT: paper_regression.INTERCEPT, **paper_regression.COEFFICIENTS}
    labels = {name: HOUSE[name].header(UnitSystem.SI) for name in paper_regression.COEFFICIENTS}
    note = (
        "As in the paper's Table 3, a category is one number (Alberta 1, British Columbia 2 and so "
        "on), and houses with no such code are left out. The paper's houses were new."
    )
    published = Column("In the paper", [printed[name] for name in coded.columns], 4)
    measured = houses["ach50"][coded.index]
    return [
        *blocks,
        _coefficients(
            "In the paper's coding", coded.rename(columns=labels), measured, note, published
        ),
    ]


def _coefficients(
    title: str, terms: pd.DataFrame, ach50: pd.Series, note: str, *more: Column
) -> Table:
    fitted = OLS(ach50, terms).fit()
    limits = fitted.conf_int()
    return Table(
        title,
        (
            Column("Input", list(terms.columns)),
            Column("Coefficient", fitted.params.tolist(), 4),
            Column("Standard error", fitted.bse.tolist(), 4),
            Column("t", fitted.tvalues.tolist(), 2),
            Column("p", list(map(p_text, fitted.pvalues)), right=True),
            Column("Lower 95 %", limits[0].tolist(), 4),
            Column("Upper 95 %", limits[1].tolist(), 4),
            *more,
        ),
        f"{len(terms):,} houses. R² on these same houses is {fitted.rsquared:.2f}; the Result has "
        f"the held-out figure. {note}".strip(),
    )
