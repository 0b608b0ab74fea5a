"""The whole benchmarking study, step by step."""

from dataclasses import replace

import numpy as np

from engine.benchmarking.energy.fields import EUI
from engine.benchmarking.expectation import expectations
from engine.benchmarking.model import bundled_model
from engine.benchmarking.own.estimator import EXPECTED, PREDICTED
from engine.benchmarking.study import blocks, planning, verdict
from engine.benchmarking.study.blocks import regression_sections
from engine.benchmarking.study.contest import ENDS, FOLDS, Contest, hold_contest
from engine.benchmarking.study.design import design_of, terms_for
from engine.benchmarking.study.fitting import SEED, Fitter
from engine.benchmarking.study.packing import Learned, model_file
from engine.benchmarking.study.sample import FEWEST_BUILDINGS, Prepared, prepare
from engine.benchmarking.study.selection import find_outliers
from engine.inputs.frames import Floats
from engine.inputs.words import listed
from engine.learning.comparison import Comparison, Measure
from engine.learning.own_records import OwnRecords
from engine.learning.scoring import folds_by_group
from engine.learning.screening import require_rows
from engine.learning.study import Choices, Trained
from engine.progress import Progress, within
from engine.results.blocks import Section

_OF_EXPECTED = Measure(
    "expected_mean_error_pct", "Expected", 1, "%",
    "the mean error from use, size and climate alone; the other figures are the predicted EUI's.",
)  # fmt: skip
_ROWS_AT_ONCE = 2_000


def _bundled(prepared: Prepared, progress: Progress) -> dict[str, Floats]:
    """As the Benchmarking tab would answer."""
    found, described = [], prepared.described
    for start in range(0, len(described), _ROWS_AT_ONCE):
        progress(start / len(described), "Asking the bundled model")
        found.append(expectations(described[start : start + _ROWS_AT_ONCE], bundled_model()))
    return {
        EXPECTED: np.vstack([one.site[:, ENDS] for one in found]),
        PREDICTED: np.vstack([one.predicted[:, ENDS] for one in found]),
    }


def run(records: OwnRecords, choices: Choices, progress: Progress) -> Trained:
    prepared = planning.as_chosen(prepare(records, choices, within(progress, 0, 0.08)), choices)
    sample, (groups, split_by) = prepared.sample, planning.groups_of(records, prepared, choices)
    taught = ~sample.buildings.index.isin(choices.left_out)
    require_rows(sample.part(taught).distinct, FEWEST_BUILDINGS, "building", "without the outliers")
    folds = folds_by_group(groups, FOLDS, SEED)
    bundled = _bundled(prepared, within(progress, 0.08, 0.12))
    method = verdict.method_text(prepared, split_by, int((~taught).sum()))

    def learn(role: str, columns: list[str], its_progress: Progress) -> Learned:
        held = hold_contest(sample, columns, role, folds, taught, within(its_progress, 0, 0.85))
        contest = Contest(sample, folds, *held, bundled[role])
        comparison = verdict.compare(contest, method, verdict.caveat_of(prepared))
        its_progress(0.85, f"Fitting the {role} EUI to all the buildings")
        fitter = Fitter(sample.part(taught), columns, role)
        return Learned(contest, comparison, fitter, fitter.fit(comparison.best_own.name))

    expected = predicted = learn(EXPECTED, prepared.expected, within(progress, 0.12, 0.4))
    if prepared.predicted != prepared.expected:
        predicted = learn(PREDICTED, prepared.predicted, within(progress, 0.4, 0.9))
    progress(0.9, "Testing the regressions")
    design = predicted.fitter.design
    if not taught.all():
        design = design_of(sample, terms_for(sample, prepared.predicted))
    outliers, unit = find_outliers(prepared, design), EUI.shown_in(choices.units)
    sections = [
        Section("Held-out buildings", blocks.predicted_blocks(predicted, unit)),
        Section("Expected EUI", blocks.expected_blocks(expected)),
        Section("Missing values", blocks.missing_blocks(prepared, records, design)),
        Section("Outliers", blocks.outlier_blocks(prepared, outliers, taught, unit)),
        *regression_sections(prepared, predicted),
    ]
    return Trained(
        _with_expected(predicted.comparison, expected.comparison),
        model_file(prepared, expected, predicted, choices.name.strip() or records.stem),
        sections,
        [*prepared.notes, *_own_columns_note(prepared, predicted)],
    )


def _with_expected(predicted: Comparison, expected: Comparison) -> Comparison:
    """One table for both figures."""
    ranking = predicted.measures[0].name
    candidates = [
        replace(one, scores={**one.scores, _OF_EXPECTED.name: other.scores[ranking]})
        if one.scores
        else one
        for one, other in zip(predicted.candidates, expected.candidates, strict=True)
    ]
    said = [predicted.doubt]
    if expected.best_own.name != predicted.best_own.name:
        said.append(f"For the expected EUI your model holds “{expected.best_own.name}”.")
    if expected.recommended.kind == "bundled" != predicted.recommended.kind:
        said.append("For the expected EUI the bundled model did better.")
    return replace(
        predicted,
        measures=[*predicted.measures, _OF_EXPECTED],
        candidates=candidates,
        doubt=" ".join(filter(None, said)),
    )


def _own_columns_note(prepared: Prepared, predicted: Learned) -> list[str]:
    if not (used := predicted.own_columns):
        return ["None of your own columns is in the model."] * bool(planning.own_columns(prepared))
    return [
        f"The predicted EUI reads these columns of yours, and no others: {listed(used)}. Put the "
        "model in use before you import buildings, and they come along."
    ]
