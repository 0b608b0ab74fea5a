from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from engine.faults.study import STUDY, bundled
from engine.faults.study.classifiers import CLASSIFIERS, SAVEABLE, TrainingSet, fit, settings_of
from engine.faults.study.splits import Split
from engine.faults.study.training_set import labelled_hours
from engine.faults.study.validation import Folds, cross_validate
from engine.learning.study import Choices
from engine.learning.study_result import conduct
from engine.progress import Cancelled, silent
from tests.made_up_faults import made_up_days, made_up_table

SAVED = [kind for kind in CLASSIFIERS if kind.name in SAVEABLE]


def accuracies(result):
    return {c.name: c.scores.get("balanced_accuracy_pct") for c in result.comparison.candidates}


def test_plain_faults_are_learned_and_the_report_has_every_part(sound):
    comparison = sound.comparison
    assert comparison.verdict().startswith("Use “Your model")
    assert comparison.best_own.scores["balanced_accuracy_pct"] > 90
    assert accuracies(sound)["Weather and clock alone"] < 55
    assert "no main meter (total_kwh)" in comparison.bundled.note
    blocks = {getattr(b, "title", ""): b for s in sound.report.sections for b in s.blocks}
    assert {"Accuracy against run time", "Accuracy against the number of features"} < set(blocks)
    assert blocks["Importance of the channels"].y.ticks[0][1] == "outdoor_c"  # the least
    noise = blocks["Balanced accuracy, %, by held-out noise"].columns
    assert sum(noise[-1].values) < sum(noise[1].values)
    assert sound.render(".pdf").startswith(b"%PDF")
    assert sound.render(".xlsx").startswith(b"PK")


@pytest.mark.usefixtures("few_rivals")
def test_days_that_can_only_be_memorised_earn_no_trust(read):
    """Each day has its own offsets, so a random split of rows would score nearly 100 %."""
    result = conduct(STUDY, read(made_up_table(24, effect=0)), Choices())
    assert result.comparison.best_own.scores["balanced_accuracy_pct"] < 60
    assert result.comparison.verdict().startswith("Do not rely on")
    assert "commonest class" in result.comparison.verdict()


@pytest.mark.usefixtures("few_rivals")
def test_a_fault_known_only_by_its_season_earns_no_trust(read):
    table = made_up_days(["none"] * 8 + ["valve_leak"] * 8, effect=0)
    table["outdoor_c"] += 20 * (table["fault"] != "none")
    comparison = conduct(STUDY, read(table), Choices()).comparison
    assert comparison.best_own.scores["accuracy_pct"] > 90
    assert "may know the season" in comparison.verdict()


@pytest.mark.usefixtures("few_rivals")
def test_a_model_that_never_saw_a_healthy_day_earns_no_trust(read):
    comparison = conduct(
        STUDY, read(made_up_days(["valve_leak", "Belt slip"] * 4)), Choices()
    ).comparison
    assert comparison.best_own.scores["accuracy_pct"] > 90
    assert "no healthy readings" in comparison.weakness
    assert comparison.evidence().rows[1][1] == "Too weak to rely on"


def test_a_folds_labels_reach_neither_its_tuning_nor_its_model(read):
    sample = labelled_hours(read(made_up_table(16, effect=0.1)), Choices())
    folds = Folds.of(sample, Split.of(sample, "day"), 1_000)
    first, codes = folds.of_row == 0, sample.codes
    swapped = replace(folds.hours, codes=np.where(first, (codes + 1) % 3, codes))
    plain, other = (
        cross_validate(one, SAVED, silent, wide=False).saved
        for one in (folds, replace(folds, hours=swapped))
    )
    assert plain.chosen[0].inner[0] == other.chosen[0].inner[0]
    assert list(plain.named[first]) == list(other.named[first])
    assert list(plain.named[~first]) != list(other.named[~first])


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("kind", CLASSIFIERS, ids=lambda kind: kind.name)
def test_each_classifier_learns_classes_with_gaps_in_their_numbers(kind):
    rng, codes = np.random.default_rng(0), np.resize([0, 2, 5], 240)
    table = rng.normal(0, 0.2, (240, 3)) + np.eye(6)[codes][:, [0, 2, 5]]
    table[::17, 1] = np.nan
    hours = TrainingSet(table, codes, np.arange(240) // 20)
    model = fit(kind.name, settings_of(kind.quick)[0], hours.rows(np.arange(180)), lambda: None)
    assert np.mean(model.predict(table[180:]) == codes[180:]) > 0.9


def test_the_bundled_model_is_tried_where_it_knows_the_channels_and_the_faults(read):
    table = made_up_days(["none"] * 42 + ["exhaust_fan_wear"] * 14)
    rng, on = np.random.default_rng(1), table["time"].dt.hour.between(7, 18)
    fan = 0.4 * on * rng.normal(1, 0.01, len(table)) * np.where(table["fault"] == "none", 1, 1.2)
    total = 5 + 6 * on + fan + rng.normal(0, 0.2, len(table))
    columns = pd.DataFrame({"total_kwh": total, "exhaust_fan_kwh": fan})
    sample = labelled_hours(read(table[["time", "fault", "outdoor_c"]].join(columns)), Choices())
    assert bundled.why_not(sample) == ""
    assert list(bundled.named_by_bundled(sample, sample, lambda: None)) == list(sample.codes)


def test_it_can_be_cancelled_while_it_fits(read):
    def progress(_, step):
        if step.startswith("Trying"):
            raise Cancelled

    with pytest.raises(Cancelled):
        STUDY.run(read(made_up_table(8)), Choices(), progress)
