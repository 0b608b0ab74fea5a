"""The study of buildings from start to end: its plan, its run, and the model file."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from engine.analysis import MODEL_SUFFIX
from engine.benchmarking import SUBJECT
from engine.benchmarking.assess import describe
from engine.benchmarking.custom.columns import PREFIX
from engine.benchmarking.custom.model import DOMAIN_MARGINS, EXPECTED, PREDICTED
from engine.benchmarking.custom.regression import AREA, MIX
from engine.benchmarking.energy.fields import EUI
from engine.benchmarking.expectation import expectations
from engine.benchmarking.fields import BUILDING
from engine.benchmarking.model import bundled_model
from engine.benchmarking.study import STUDY, pages
from engine.benchmarking.study.fitting import ADAPTED, SEED, Fitter
from engine.benchmarking.study.pages import regression_sections
from engine.benchmarking.study.regression import design_of, find_outliers, suspects, terms_for
from engine.benchmarking.study.training_set import (
    CITY,
    ENERGY,
    NO_CLIMATE,
    REPORTED_EUI,
    BuildingRecords,
    BuildingSample,
    column_label,
    outcome_pick,
    outcomes_of,
    prepare,
)
from engine.benchmarking.study.validation import (
    ENDS,
    SelectedModel,
    compare,
    cross_validate,
    kinds_known,
)
from engine.benchmarking.uses import MULTIFAMILY, USES
from engine.inputs.attachments import Attachment
from engine.inputs.frames import Floats, Rows
from engine.inputs.problems import Row
from engine.inputs.units import FOOT_M
from engine.inputs.words import counted, listed, some_of
from engine.learning.card import Card
from engine.learning.comparison import Comparison, Metric
from engine.learning.model_file import ModelFile
from engine.learning.records import TrainingTable
from engine.learning.scoring import folds_by_group, linked_groups
from engine.learning.screening import require_rows
from engine.learning.study import SPLIT_BY, Choices, Pick, Plan, Trained
from engine.learning.study_result import conduct
from engine.learning.validation import FEWEST_CASES, FOLDS, require_groups
from engine.progress import Progress, silent, within
from engine.results.blocks import Section
from engine.site.fields import CLIENT

OWN_COLUMNS = Pick(
    "own_columns",
    "Columns of your own",
    {"use": "The predicted EUI may use them", "omit": "Leave them out of the model"},
    "They are imported with the buildings while the model is in use. The expected EUI never "
    "uses them.",
)
_BY_BUILDING = "building"
_OF_EXPECTED = Metric(
    "expected_mean_error_pct", "Expected", 1, "%",
    "the mean error from use, size and climate alone; the other figures are the predicted EUI's.",
)  # fmt: skip
_ROWS_AT_ONCE = 2_000
_SURVEY_ROUNDING_FT2 = 50
"""CBECS rounds floor areas to multiples of this."""
_MOST_WORDS = 100
"""Of one column of the user's, kept in the model file."""


def plan(records: TrainingTable, choices: Choices) -> Plan:
    whole = prepare(records, choices)
    prepared = _as_chosen(whole, choices)
    sample = prepared.sample
    design = design_of(sample, terms_for(sample, prepared.predicted))
    summary = f"{len(sample):,} of the table's {counted(records.count, 'row')} can be used"
    summary += f": {sample.distinct:,} buildings." if sample.distinct < len(sample) else "."
    if prepared.weighted:
        summary += f" With their survey weights they are worth {sample.count:,.0f} equal ones."
    picks = [outcome_pick(outcomes_of(records)), _split_pick(records, prepared)]
    if _own_columns(whole):
        picks.append(OWN_COLUMNS)
    seconds = 3 + len(sample) * (3e-4 + 1.2e-5 * len(design.terms))  # fitted to runs on one core
    return Plan(
        summary,
        seconds,
        [*prepared.notes, *_knows(prepared)],
        picks,
        suspects=suspects(prepared, find_outliers(prepared, design), choices.units),
    )


def _split_options(prepared: BuildingRecords) -> dict[str, pd.Series]:
    buildings = prepared.sample.buildings
    columns = {name: buildings[name] for name in (CITY, "state", "postal_code", CLIENT.name)}
    columns |= {name: buildings[PREFIX + name] for name in prepared.others}
    return {
        name: column.mask(column == "")
        for name, column in columns.items()
        if (column.dtype == object or (column.dropna() % 1 == 0).all())
        and FOLDS <= column.nunique() <= len(column) / 2
        and column.value_counts(dropna=False).max() <= len(column) / 2
    }


def _split_pick(records: TrainingTable, prepared: BuildingRecords) -> Pick:
    return Pick(
        SPLIT_BY,
        "Hold out by",
        {_BY_BUILDING: "Building, with all its years"}
        | {name: records.header(name) for name in _split_options(prepared)},
        "Buildings that share this are held out together. By city or owner, the figures tell how "
        "the model does for a new one.",
    )


def _groups(
    records: TrainingTable, prepared: BuildingRecords, choices: Choices
) -> tuple[Rows, str]:
    """Rows that are held out together, and the header of the column that the user chose."""
    chosen, identities = choices.of(_split_pick(records, prepared)), prepared.sample.identities
    if chosen == _BY_BUILDING:
        return identities, ""
    groups = linked_groups([identities, _split_options(prepared)[chosen]])
    require_groups(groups, identities, "building")
    return groups, records.header(chosen)


def _own_columns(prepared: BuildingRecords) -> list[str]:
    return [name for name in prepared.predicted if name.startswith(PREFIX)]


def _as_chosen(prepared: BuildingRecords, choices: Choices) -> BuildingRecords:
    own = _own_columns(prepared)
    if not own or choices.of(OWN_COLUMNS) == "use":
        return prepared
    return replace(
        prepared,
        predicted=[name for name in prepared.predicted if name not in own],
        notes=[*prepared.notes, f"Left out as you chose: {some_of(list(map(column_label, own)))}."],
    )


def _knows(prepared: BuildingRecords) -> list[str]:
    more = [name for name in prepared.predicted if name not in prepared.expected]
    return [
        f"{start} {some_of(list(map(column_label, names)))}."
        for start, names in (
            ("The expected EUI may know:", prepared.expected),
            ("The predicted EUI may also know:", more),
        )
        if names
    ]


def run(records: TrainingTable, choices: Choices, progress: Progress) -> Trained:
    prepared = _as_chosen(prepare(records, choices, within(progress, 0, 0.08)), choices)
    sample, (groups, split_by) = prepared.sample, _groups(records, prepared, choices)
    kept = ~sample.buildings.index.isin(choices.left_out)
    require_rows(sample.part(kept).distinct, FEWEST_CASES, "building", "without the outliers")
    folds = folds_by_group(groups, FOLDS, SEED)
    bundled = _bundled(prepared, within(progress, 0.08, 0.12))
    method = _method_text(prepared, split_by, int((~kept).sum()))

    def select(role: str, columns: list[str], its_progress: Progress) -> SelectedModel:
        part = within(its_progress, 0, 0.85)
        trials = cross_validate(sample, columns, role, folds, kept, bundled[role], part)
        comparison = compare(trials, method, _overlap_note(prepared))
        its_progress(0.85, f"Fitting the {role} EUI to all the buildings")
        fitter = Fitter(sample.part(kept), columns, role)
        return SelectedModel(trials, comparison, fitter, fitter.fit(comparison.best_own.name))

    expected = predicted = select(EXPECTED, prepared.expected, within(progress, 0.12, 0.4))
    if prepared.predicted != prepared.expected:
        predicted = select(PREDICTED, prepared.predicted, within(progress, 0.4, 0.9))
    progress(0.9, "Testing the regressions")
    design = predicted.fitter.design
    if not kept.all():
        design = design_of(sample, terms_for(sample, prepared.predicted))
    outliers, unit = find_outliers(prepared, design), EUI.shown_in(choices.units)
    sections = [
        Section("Held-out buildings", pages.predicted_blocks(predicted, unit)),
        Section("Expected EUI", pages.expected_blocks(expected)),
        Section("Missing values", pages.missing_blocks(prepared, records, design)),
        Section("Outliers", pages.outlier_blocks(prepared, outliers, kept, unit)),
        *regression_sections(prepared, predicted),
    ]
    return Trained(
        _with_expected(predicted.comparison, expected.comparison),
        _model_file(prepared, expected, predicted, choices.name.strip() or records.stem),
        sections,
        [*prepared.notes, *_own_columns_note(prepared, predicted)],
    )


def own_peers(rows: Sequence[Row], progress: Progress = silent) -> Attachment:
    """A model file that ranks a building among these, the entries of a job's buildings. Every
    choice of the study takes its default."""
    model, inputs = bundled_model(), {field.name for field in STUDY.schema} - set(ENERGY)
    euis = [describe(values, model).record.number("site_eui_kwh_m2") for values in rows]
    require_rows(sum(map(bool, euis)), FEWEST_CASES, "building", "with a year's energy and an area")
    columns = {
        name: cells
        for name, cells in BUILDING.to_columns(list(rows)).items()
        if name in inputs and any(cell is not None for cell in cells)
    }
    columns[REPORTED_EUI] = list(euis)
    records = TrainingTable("Your buildings", STUDY.schema, columns)
    result = conduct(STUDY, records, Choices(), progress)
    return Attachment(result.file_stem + MODEL_SUFFIX, result.model)


def _bundled(prepared: BuildingRecords, progress: Progress) -> dict[str, Floats]:
    """As the Benchmarking tab would answer."""
    found, described = [], prepared.described
    for start in range(0, len(described), _ROWS_AT_ONCE):
        progress(start / len(described), "Asking the bundled model")
        found.append(expectations(described[start : start + _ROWS_AT_ONCE], bundled_model()))
    return {
        EXPECTED: np.vstack([one.site[:, ENDS] for one in found]),
        PREDICTED: np.vstack([one.predicted[:, ENDS] for one in found]),
    }


def _method_text(prepared: BuildingRecords, split_by: str, left_out: int) -> str:
    said = "Each fifth of the buildings was held out in turn, with all its years"
    if split_by:
        said += f" and the others of its {split_by}"
    said += ". Blanks were imputed and terms chosen without it."
    if prepared.weighted:
        said += " Every figure is survey-weighted."
    if left_out:
        said += f" Left out of every fit, but still scored: {counted(left_out, 'outlier')}."
    return f"{said} The saved model is fitted again to all the buildings."


def _overlap_note(prepared: BuildingRecords) -> str:
    """The survey's rows are known by their weights, or by floor areas in round square feet."""
    buildings, said = prepared.sample.buildings, []
    steps = buildings[AREA].dropna() / FOOT_M**2 / _SURVEY_ROUNDING_FT2
    rounded = len(steps) and ((steps - steps.round()).abs() < 0.12).mean() > 0.7
    if prepared.weighted or rounded:
        said.append(
            "These rows may have been in its training: it learned from the US survey CBECS 2018. "
            f"If they come from there, its figures and those of the “{ADAPTED}” are too good."
        )
    if MULTIFAMILY in prepared.sample.kinds:
        said.append(
            "Its figures for housing come from the disclosures of Washington DC, San Francisco and "
            "Ontario, so rows from there may have been in its training."
        )
    return " ".join(said)


def _with_expected(predicted: Comparison, expected: Comparison) -> Comparison:
    """One table for both figures."""
    ranking = predicted.metrics[0].name
    candidates = [
        replace(one, scores={**one.scores, _OF_EXPECTED.name: other.scores[ranking]})
        if one.scores
        else one
        for one, other in zip(predicted.candidates, expected.candidates, strict=True)
    ]
    said = [predicted.caveat]
    if expected.best_own.name != predicted.best_own.name:
        said.append(f"For the expected EUI your model holds “{expected.best_own.name}”.")
    if expected.recommended.kind == "bundled" and predicted.recommended.kind != "bundled":
        said.append("For the expected EUI the bundled model did better.")
    return replace(
        predicted,
        metrics=[*predicted.metrics, _OF_EXPECTED],
        candidates=candidates,
        caveat=" ".join(filter(None, said)),
    )


def _own_columns_note(prepared: BuildingRecords, predicted: SelectedModel) -> list[str]:
    if not (used := predicted.own_columns):
        return ["None of your own columns is in the model."] if _own_columns(prepared) else []
    return [
        f"The predicted EUI reads these columns of yours, and no others: {listed(used)}. Put the "
        "model in use before you import buildings, and they come along."
    ]


# The model file and its card.


def _seen(sample: BuildingSample, names: list[str]) -> dict[str, list[float]]:
    columns = {name: sample.buildings[name].dropna() for name in names}
    return {
        name: [float(column.min()), float(column.max())]
        for name, column in columns.items()
        if len(column) and column.dtype != object
    }


def _table(selected: SelectedModel, peers: str) -> dict[str, Any]:
    sample = selected.fitter.sample

    def words(header: str) -> list[str] | None:
        cells = sample.buildings[PREFIX + header]
        common = cells[cells != ""].value_counts().index[:_MOST_WORDS]
        return list(common) if cells.dtype == object else None

    variance = selected.estimator.estimate(sample.buildings)[1]
    return {
        "estimator": selected.estimator.stored(),
        "spread": vars(selected.trials.spread(selected.method)),
        "usual_doubt": float(np.average(variance, weights=sample.weights)),
        "kinds": kinds_known(sample),
        "columns": {header: words(header) for header in selected.own_columns},
        "seen": _seen(sample, list(DOMAIN_MARGINS)),
        "peers": peers,
    }


def _limits(
    prepared: BuildingRecords, expected: SelectedModel, predicted: SelectedModel
) -> list[str]:
    kinds = kinds_known(expected.fitter.sample)
    said = [
        "Its accuracy holds for buildings like those of the records, which Wattwalk did not check. "
        "It ranks by site energy."
    ]
    if kinds:
        types = "; ".join(USES[kind].label for kind in kinds)
        said.append(f"It answers for these types, and the bundled model for others: {types}.")
    for role, selected in ((EXPECTED, expected), (PREDICTED, predicted)):
        rests = listed(map(column_label, selected.columns)) if selected.columns else "no column"
        said.append(f"The {role} EUI rests on {rests}.")
    if not prepared.has_climate:
        said.append(NO_CLIMATE)
    if prepared.outcome.column:
        said.append(f"It was fitted to the column {prepared.outcome.column}.")
    return said


def _model_file(
    prepared: BuildingRecords, expected: SelectedModel, predicted: SelectedModel, name: str
) -> ModelFile:
    sample, base = expected.fitter.sample, bundled_model()
    peers = (
        f"{sample.distinct:,} buildings of “{name}”, adjusted to this one's use, size and climate"
    )
    roles = {f"own_{EXPECTED}": expected, f"own_{PREDICTED}": predicted}
    adapts = ADAPTED in (expected.method, predicted.method)
    evidence = expected.comparison.evidence()
    summary = (
        f"Fitted to {sample.distinct:,} buildings. Expected EUI: {expected.method}. Predicted EUI: "
        f"{predicted.method}."
    )
    if adapts:
        summary += f" It corrects “{base.card.name}”, version {base.id}."
    card = Card(
        SUBJECT,
        name,
        summary,
        base.card.sources[:1] if adapts else [],
        "",
        _limits(prepared, expected, predicted),
        [column.removeprefix(PREFIX) for column in predicted.columns if column != MIX],
        _seen(sample, [column for column in predicted.columns if column != MIX]),
        [replace(evidence, title=f"Expected EUI: {evidence.title.lower()}", note="")],
    )
    return ModelFile(
        card,
        {role: _table(selected, peers) for role, selected in roles.items()},
        {role: one.estimator.booster for role, one in roles.items() if one.estimator.booster},
    )
