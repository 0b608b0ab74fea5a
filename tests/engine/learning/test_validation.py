import numpy as np
import pytest

from engine.inputs.problems import InputError
from engine.learning.comparison import BUNDLED
from engine.learning.scoring import effective_count, paired_z_score
from engine.learning.validation import MEAN_ERROR, HeldOut, across_cores, compare, require_groups
from engine.progress import Cancelled


def test_scores_match_values_worked_by_hand():
    estimates = np.array([[1, 2, 3], [1, 2, 3], [1, 2, 3], [7, 9, 10]], float)
    held_out = HeldOut(np.array([1.0, 2, 4, 9]), np.arange(4), np.ones(4), {"m": estimates})
    assert held_out.scores("m") == pytest.approx(
        {
            "mean_error_pct": 100 * (2**0.5 - 1),  # twice off by a factor of two
            "median_error_pct": 25,
            "within_20_pct": 50,
            "r2": 1 - 5 / 38,
            "r2_log": 1 - 2 * np.log(2) ** 2 / (4 * np.log([1, 2, 4, 9]).var()),
            "rmse": 1.25**0.5,
            "cvrmse_pct": 25 * 1.25**0.5,
            "mbe": 0.25,
            "inside_pct": 75,
        }
    )


def test_an_estimate_below_zero_counts_as_the_floor_and_no_range_has_no_share():
    table = np.array([[np.nan, -3, np.nan]] * 2)
    scores = HeldOut(np.ones(2), np.arange(2), np.ones(2), {"m": table}, floor=0.1).scores("m")
    assert scores["mean_error_pct"] == pytest.approx(900)
    assert np.isnan(scores["inside_pct"])


def test_rows_of_one_group_count_as_one():
    gains = np.array([1.0, 1, 3, 3])
    assert paired_z_score(gains, np.arange(4)) == pytest.approx(4)
    assert paired_z_score(gains, np.array([0, 0, 1, 1])) == pytest.approx(8**0.5)
    assert effective_count(np.array([1.0, 2, 1]), np.array([0, 0, 1])) == pytest.approx(1.6)


def compared(errors, count=100, *, few=True):
    """Each model's log errors take turns between two values."""
    estimates = {n: np.exp(np.resize(e, count))[:, None].repeat(3, 1) for n, e in errors.items()}
    held_out = HeldOut(np.ones(count), np.arange(count), np.ones(count), estimates)
    candidates = [held_out.candidate(n, "bundled" if n == BUNDLED else "own") for n in errors]
    guess = "a guess", np.full(count, np.e)
    return compare(held_out, [MEAN_ERROR], candidates, "", guess, few_to_choose_by=few)


def test_on_few_cases_only_a_significant_lead_beats_the_steadiest_model():
    lucky = {"steady": (0.3, 0.3), "other": (0.0, 0.58)}
    assert compared(lucky).best_own.name == "steady"
    assert "only if its lead is clear" in compared(lucky).caveat
    assert compared(lucky, few=False).best_own.name == "other"
    assert compared({"steady": (0.3, 0.3), "other": (0.1, 0.2)}).best_own.name == "other"


@pytest.mark.parametrize(
    ("errors", "count", "caveat"),
    [
        ({BUNDLED: (0.5, 0.6), "own": (0.2, 0.2)}, 100, ""),
        ({BUNDLED: (0.0, 0.42), "own": (0.2, 0.2)}, 100, "The difference from the bundled model"),
        ({"own": (0.98, 0.98)}, 100, "Your best model does little better than a guess."),
        ({"own": (0.96, 0.96)}, 99, "With so few independent records"),
    ],
)
def test_each_caveat_is_said_only_when_it_holds(errors, count, caveat):
    said = compared(errors, count).caveat
    assert said.startswith(caveat)
    assert said.count(".") == len(caveat[:1])


def test_groups_must_fill_the_folds_and_leave_cases_to_train_on():
    require_groups(np.arange(15) % 5, np.arange(15), "house")
    for groups in (np.arange(40) % 4, np.minimum(np.arange(40), 9)):
        with pytest.raises(InputError, match="Too few different houses"):
            require_groups(groups, np.arange(40), "house")


def test_work_across_cores_keeps_its_order_and_can_be_cancelled():
    def cancelled(_):
        raise Cancelled

    assert across_cores(abs, range(-5, 0)) == [5, 4, 3, 2, 1]
    with pytest.raises(Cancelled):
        across_cores(cancelled, range(5))
