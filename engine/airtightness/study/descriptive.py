"""The tests as they are: the paper's univariate statistics (Figures 3 to 11)."""

import numpy as np
import pandas as pd
from scipy.stats import t as student

from engine.airtightness.estimate.vintages import VINTAGES, vintage
from engine.airtightness.report.house_charts import bar_edges, histogram
from engine.airtightness.study.predictors import labelled
from engine.airtightness.wording import span_text
from engine.results.blocks import (
    Axis,
    Block,
    Chart,
    Column,
    Figure,
    Headline,
    Line,
    Points,
    Table,
    series,
)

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
    note = f"Beyond the chart: {beyond:,}." * bool(beyond)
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
        f"Houses of {step} years together." * (step > 1),
    )


def _means(title: str, ach50: pd.Series, groups: pd.Series) -> Table:
    logs = ach50.transform("log").groupby(groups, observed=True).agg(["size", "mean", "sem"])
    hidden = max(len(logs) - _MOST_GROUPS, 0)
    logs = logs[logs["size"].rank(method="first", ascending=False) <= _MOST_GROUPS]
    reach = student.ppf(0.975, logs["size"] - 1) * logs["sem"]
    limits = [
        f"{np.exp(mean - half):.2f} to {np.exp(mean + half):.2f}" if size > 2 else ""
        for size, mean, half in zip(logs["size"], logs["mean"], reach, strict=True)
    ]
    blank = int(groups.isna().sum())
    return Table(
        f"Geometric mean by {title.lower()}",
        (
            Column(title, list(logs.index)),
            Column("Houses", logs["size"].tolist(), 0),
            Column("ACH50", np.exp(logs["mean"]).tolist(), 2),
            Column("95 % limits", limits, right=True),
        ),
        (
            f"Not given for {blank:,}. " * bool(blank)
            + f"The {hidden:,} smallest are not shown." * bool(hidden)
        ).strip(),
        narrow=True,
    )
