import numpy as np
import pytest
from threadpoolctl import ThreadpoolController

from engine.learning.ridge import least_squares, one_blas_thread, solve_normal_equations
from engine.learning.scoring import cv_rmse, mean_bias, nmbe, rmse

LINE = np.array([[1.0, 0], [1, 1], [1, 2]])
MEASURED, PREDICTED = np.array([10.0, 20, 30, 40]), np.array([9.0, 22, 27, 38])


def test_least_squares_gives_the_line_worked_by_hand():
    assert least_squares(LINE, np.array([1.0, 2, 6])) == pytest.approx([0.5, 2.5])


def test_a_weight_counts_as_that_many_rows():
    targets, twice = np.array([1.0, 2, 6]), [0, 1, 2, 2]
    for penalty in (0, 3):
        weighted = least_squares(LINE, targets, weights=np.array([1.0, 1, 2]), penalty=penalty)
        assert weighted == pytest.approx(
            least_squares(LINE[twice], targets[twice], penalty=penalty)
        )


def test_each_column_shrinks_by_its_own_penalty():
    assert least_squares(np.eye(2), np.array([6.0, 6]), penalty=[1, 2]) == pytest.approx([3, 2])


def test_columns_that_repeat_each_other_share_their_effect():
    assert least_squares(np.ones((3, 2)), np.full(3, 4.0)) == pytest.approx([2, 2])


def test_a_nonnegative_fit_drops_a_falling_slope():
    falling = np.array([6.0, 2, 1])
    assert least_squares(LINE, falling, nonnegative=True) == pytest.approx([3, 0])
    assert solve_normal_equations(LINE.T @ LINE, LINE.T @ falling) == pytest.approx([5.5, -2.5])


def test_a_program_has_its_blas_threads_back_after_a_calculation_even_one_that_fails():
    pools = ThreadpoolController().select(user_api="blas")

    def threads():
        return {pool["num_threads"] for pool in pools.info()}

    if not threads():
        pytest.skip("threadpoolctl cannot set this platform's BLAS")
    with pools.limit(limits=2):
        with one_blas_thread():
            assert 1 in threads()
        with pytest.raises(np.linalg.LinAlgError), one_blas_thread():
            solve_normal_equations(np.zeros((1, 1)), np.ones(1))
        assert threads() == {2}


def test_guideline_14_statistics_match_values_worked_by_hand():
    # The errors are 1, -2, 3 and 2: they sum to 4, and their squares to 18. The mean is 25.
    assert rmse(MEASURED, PREDICTED) == pytest.approx(4.5**0.5)
    assert mean_bias(MEASURED, PREDICTED) == pytest.approx(1)
    assert cv_rmse(MEASURED, PREDICTED, 2) == pytest.approx(3 / 25)
    assert nmbe(MEASURED, PREDICTED, 2) == pytest.approx(2 / 25)
    assert nmbe(MEASURED, PREDICTED, 9) == pytest.approx(4 / 25)


def test_weights_reach_the_errors_and_the_mean():
    weights = np.array([3.0, 1, 0, 0])
    assert cv_rmse(MEASURED, PREDICTED, weights=weights) == pytest.approx(1.75**0.5 / 12.5)
    assert nmbe(MEASURED, PREDICTED, weights=weights) == pytest.approx(0.25 / 12.5)
