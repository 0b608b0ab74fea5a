"""The fitted expected and predicted EUI as a model file, with its card."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from engine.benchmarking import SUBJECT
from engine.benchmarking.model import bundled_model
from engine.benchmarking.own.columns import PREFIX
from engine.benchmarking.own.estimator import EXPECTED, PREDICTED, Estimator
from engine.benchmarking.own.fit import REACH
from engine.benchmarking.study.contest import Contest, kinds_known
from engine.benchmarking.study.fitting import ADAPTED, Fitter
from engine.benchmarking.study.labels import column_label
from engine.benchmarking.study.sample import NO_CLIMATE, Prepared, Sample
from engine.benchmarking.uses import USES
from engine.inputs.words import listed
from engine.learning.card import Card
from engine.learning.comparison import Comparison
from engine.learning.model_file import ModelFile

_MOST_WORDS = 100


@dataclass(frozen=True)
class Learned:
    """The expected or the predicted EUI."""

    contest: Contest
    comparison: Comparison
    fitter: Fitter
    """Of all the rows but the confirmed outliers."""
    estimator: Estimator

    @property
    def method(self) -> str:
        return self.comparison.best_own.name

    @property
    def columns(self) -> list[str]:
        """Those that it rests on. Others only help to fill blanks."""
        fitted = self.estimator
        pairs = zip(fitted.terms, fitted.slopes, strict=True)
        return list(dict.fromkeys(term.column for term, slope in pairs if slope))

    @property
    def own_columns(self) -> list[str]:
        """The user's columns that it reads, if only to fill the blanks of others."""
        named = (term.column for term in self.estimator.terms if term.column.startswith(PREFIX))
        return [name.removeprefix(PREFIX) for name in dict.fromkeys(named)]


def _seen(sample: Sample, names: list[str]) -> dict[str, list[float]]:
    columns = {name: sample.buildings[name].dropna() for name in names}
    return {
        name: [float(column.min()), float(column.max())]
        for name, column in columns.items()
        if len(column) and column.dtype != object
    }


def _table(learned: Learned, peers: str) -> dict[str, Any]:
    sample = learned.fitter.sample

    def words(header: str) -> list[str] | None:
        cells = sample.buildings[PREFIX + header]
        common = cells[cells != ""].value_counts().index[:_MOST_WORDS]
        return list(common) if cells.dtype == object else None

    doubt = learned.estimator.estimate(sample.buildings)[1]
    return {
        "estimator": learned.estimator.stored(),
        "spread": vars(learned.contest.spread(learned.method)),
        "usual_doubt": float(np.average(doubt, weights=sample.weights)),
        "kinds": kinds_known(sample),
        "columns": {header: words(header) for header in learned.own_columns},
        "seen": _seen(sample, list(REACH)),
        "peers": peers,
    }


def _limits(prepared: Prepared, expected: Learned, predicted: Learned) -> list[str]:
    kinds = kinds_known(expected.fitter.sample)
    said = [
        "Its accuracy holds for buildings like those of the records, which Wattwalk did not check. "
        "It ranks by site energy."
    ]
    if kinds:
        types = "; ".join(USES[kind].label for kind in kinds)
        said.append(f"It answers for these types, and the bundled model for others: {types}.")
    for role, learned in ((EXPECTED, expected), (PREDICTED, predicted)):
        rests = listed(map(column_label, learned.columns)) if learned.columns else "no column"
        said.append(f"The {role} EUI rests on {rests}.")
    if NO_CLIMATE in prepared.notes:
        said.append(NO_CLIMATE)
    if prepared.outcome.column:
        said.append(f"It was fitted to the column {prepared.outcome.column}.")
    return said


def model_file(prepared: Prepared, expected: Learned, predicted: Learned, name: str) -> ModelFile:
    sample, base = expected.fitter.sample, bundled_model()
    peers = (
        f"{sample.distinct:,} buildings of “{name}”, adjusted to this one's use, size and climate"
    )
    roles = {f"own_{EXPECTED}": expected, f"own_{PREDICTED}": predicted}
    adapts = ADAPTED in (expected.method, predicted.method)
    evidence = expected.comparison.evidence()
    card = Card(
        SUBJECT,
        name,
        f"Fitted to {sample.distinct:,} buildings. Expected EUI: {expected.method}. Predicted EUI: "
        f"{predicted.method}." + f" It corrects “{base.card.name}”, version {base.id}." * adapts,
        base.card.sources[:1] if adapts else [],
        "The records are their owner's.",
        _limits(prepared, expected, predicted),
        [column.removeprefix(PREFIX) for column in predicted.columns if column != "mix"],
        _seen(sample, [column for column in predicted.columns if column != "mix"]),
        [replace(evidence, title=f"Expected EUI: {evidence.title.lower()}", note="")],
    )
    return ModelFile(
        card,
        {role: _table(learned, peers) for role, learned in roles.items()},
        {role: one.estimator.booster for role, one in roles.items() if one.estimator.booster},
    )
