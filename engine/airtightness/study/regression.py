"""The paper's descriptive statistics and its regression."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.stats import t as student
from statsmodels.regression.linear_model import OLS

from engine.airtightness.estimate import paper_regression
from engine.airtightness.estimate.features import INSULATION, VINTAGES, vintage
from engine.airtightness.fields import HOUSE
from engine.airtightness.report.house import bar_edges, histogram
from engine.airtightness.wording import span_text
from engine.inputs.fields import Choice
from engine.inputs.frames import Floats
from engine.inputs.units import UnitSystem
from engine.inputs.words import key
from engine.results.blocks import (
    Axis,
    Block,
    Chart,
    Column,
    Figure,
    Headline,
    Line,
    Message,
    Points,
    Table,
    series,
)
from engine.results.wording import p_text

# The paper's eleven predictors (its Table 2, and the city), in an auditor's words.

PLACE, CITY = "Location", HOUSE["city"].label
_CATEGORIES = ("dwelling_type", "storeys", "plan_shape", "ventilation")
_NUMBERS = ("year_built", "volume_m3", *INSULATION)


def labelled(houses: pd.DataFrame, name: str) -> pd.Series:
    """A choice's labels, as categories in the order of the form. A blank is NaN."""
    field = HOUSE[name]
    labels = field.labels if isinstance(field, Choice) else {}
    texts = houses[name].map(labels).astype(object)
    if name == "province":
        texts = texts.mask(houses["abroad"], _one_spelling(houses["abroad_in"]))
    order = [*labels.values(), *sorted(set(texts.dropna()) - set(labels.values()))]
    return texts.astype(pd.CategoricalDtype(order)).cat.remove_unused_categories()


def _one_spelling(names: pd.Series) -> pd.Series:
    first: dict[str, str] = {}
    return names.map({n: first.setdefault(key(n), n) for n in names.unique() if n}).astype(object)


def predictors(houses: pd.DataFrame, system: UnitSystem) -> pd.DataFrame:
    """Those that vary among these houses, by label. Numbers are in the user's units."""
    place, city = labelled(houses, "province"), _one_spelling(houses["city"])
    by_place = (
        pd.DataFrame({PLACE: place, CITY: city}).dropna(subset=CITY).sort_values([PLACE, CITY])
    )
    table = {PLACE: place, CITY: city.astype(pd.CategoricalDtype(by_place[CITY].unique()))}
    table |= {HOUSE[name].label: labelled(houses, name) for name in _CATEGORIES}
    for name in _NUMBERS:
        unit = HOUSE[name].unit(system)
        table[HOUSE[name].header(system)] = houses[name].map(unit.from_si) if unit else houses[name]
    return pd.DataFrame(
        {name: one for name, one in table.items() if one.nunique() > 1}, houses.index
    )


def is_category(column: pd.Series) -> bool:
    return isinstance(column.dtype, pd.CategoricalDtype)


def as_numbers(table: pd.DataFrame) -> pd.DataFrame:
    """For a forest, without units in the names. A blank is below every value."""
    numbers = {
        str(name).split(" (")[0]: column.cat.codes if is_category(column) else column.fillna(-1)
        for name, column in table.items()
    }
    return pd.DataFrame(numbers, table.index, dtype=np.float32)


# The paper's multivariate linear regression (equation 2, Table 3), fitted to the user's tests.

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
    predictors: pd.DataFrame, ach50: Floats, train: NDArray[np.intp], test: NDArray[np.intp]
) -> Floats:
    terms = design(predictors, train).to_numpy()
    return np.asarray(OLS(ach50[train], terms[train]).fit().predict(terms[test]))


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
            f"{_FEWEST_IN_A_CATEGORY} houses join: {against}."
            if against
            else "",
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


# The tests as they are: the paper's univariate statistics (Figures 3 to 11).

GROUPINGS = {
    "province": "Location",
    "dwelling_type": "Dwelling type",
    "storeys": "Storeys",
    "ventilation": "Ventilation",
}
_MOST_GROUPS, _MOST_SINGLE_YEARS, _FEWEST_FOR_A_POINT = 60, 25, 3


def descriptive_blocks(houses: pd.DataFrame) -> list[Block]:
    ach50, built = houses["ach50"], houses["year_built"].astype(int)
    middle = span_text(*ach50.quantile([0.1, 0.9]))
    figures = (
        Figure(
            "Geometric mean",
            f"{np.exp(np.log(ach50).mean()):.2f}",
            "ACH50",
            "measured",
            f"{len(ach50):,} tests",
        ),
        Figure(
            "Arithmetic mean", f"{ach50.mean():.2f}", "ACH50", "measured", f"Four in five: {middle}"
        ),
    )
    years = (
        built.astype(str).astype("category")
        if built.nunique() <= _MOST_SINGLE_YEARS
        else pd.Series(pd.Categorical(vintage(built), VINTAGES), houses.index)
    )
    groups = {title: labelled(houses, name) for name, title in GROUPINGS.items()}
    return [
        Headline(
            figures,
            "A few leaky houses pull the arithmetic mean up, so the tables give geometric means.",
        ),
        _histogram(ach50),
        _by_year(ach50, built),
        *(
            _means(title, ach50, group)
            for title, group in (groups | {"Year built": years}).items()
            if group.notna().any()
        ),
    ]


def _histogram(ach50: pd.Series) -> Chart:
    edges = bar_edges(1.02 * float(ach50.quantile(0.995)))
    beyond = int((ach50 > edges[-1]).sum())
    note = f"Beyond the chart: {beyond:,}." if beyond else ""
    return histogram("Measured ACH50", ach50.to_numpy(), edges, "measured", note)


def _by_year(ach50: pd.Series, built: pd.Series) -> Chart:
    step = 1 if built.nunique() <= _MOST_SINGLE_YEARS else 5 if len(built) > 500 else 10
    logs = pd.DataFrame({"year": built, "log": np.log(ach50)}).groupby(built // step)
    means = logs.mean()[logs.size() >= min(_FEWEST_FOR_A_POINT, logs.size().max())]
    years, values = series(means["year"]), series(np.exp(means["log"]))
    return Chart(
        "By year built",
        Axis("Year built", min(years) - step, max(years) + step, whole=True),
        Axis("Geometric mean ACH50", 0, 1.1 * max(values)),
        (Line(years, values, "measured"), Points(years, values, "measured")),
        f"Houses of {step} years together." if step > 1 else "",
    )


def _means(title: str, ach50: pd.Series, groups: pd.Series) -> Table:
    logs = ach50.transform("log").groupby(groups, observed=True).agg(["size", "mean", "sem"])
    hidden = max(len(logs) - _MOST_GROUPS, 0)
    logs = logs[logs["size"].rank(method="first", ascending=False) <= _MOST_GROUPS]
    margins = student.ppf(0.975, logs["size"] - 1) * logs["sem"]
    limits = [
        f"{np.exp(mean - half):.2f} to {np.exp(mean + half):.2f}" if size > 2 else ""
        for size, mean, half in zip(logs["size"], logs["mean"], margins, strict=True)
    ]
    notes = []
    if blank := int(groups.isna().sum()):
        notes.append(f"Not given for {blank:,}.")
    if hidden:
        notes.append(f"The {hidden:,} smallest are not shown.")
    return Table(
        f"Geometric mean by {title.lower()}",
        (
            Column(title, list(logs.index)),
            Column("Houses", logs["size"].tolist(), 0),
            Column("ACH50", np.exp(logs["mean"]).tolist(), 2),
            Column("95 % limits", limits, right=True),
        ),
        " ".join(notes),
        narrow=True,
    )
