"""The filters, and the choice among the models that pass them."""

from collections.abc import Sequence
from dataclasses import dataclass

from engine.baseline.arx.trials import MOST_P, Trial

LEAST_R2 = 0.3
MOST_VIF = 10
MOST_AUTOCORRELATION = 0.2
_LJUNG_BOX_P = 0.01
_TIE = 1.01
NEGLIGIBLE_ERROR = 0.1
"""Of the target's spread. R² says little where the later rows sit at a set point."""

ACCURACY = "Adjusted R² on later rows"
COLLINEARITY = "Collinearity"
SIGNIFICANCE = "Significance"
STABILITY = "Stability"
AUTOCORRELATION = "Residual autocorrelation"


def failures(trial: Trial) -> dict[str, str]:
    """The filters that a model fails, each with its reason."""
    vif, p = trial.model.vif.max(), trial.p_values.max()
    failed = {}
    if trial.later_r2 < LEAST_R2 and trial.later_rmse > NEGLIGIBLE_ERROR * trial.spread:
        failed[ACCURACY] = f"adjusted R² on later rows is {trial.later_r2:.2f}, under {LEAST_R2}"
    if vif > MOST_VIF:
        size = f"{vif:.1f}" if vif < 1000 else "over 1000"
        failed[COLLINEARITY] = f"its terms are collinear (VIF {size})"
    if p > MOST_P:
        failed[SIGNIFICANCE] = f"a term is not significant (p = {p:.3f})"
    if not trial.stable:
        failed[STABILITY] = "it is unstable when it runs on its own output"
    # With thousands of rows the test alone rejects autocorrelation too small to matter.
    if trial.ljung_box_p < _LJUNG_BOX_P and trial.autocorrelation > MOST_AUTOCORRELATION:
        failed[AUTOCORRELATION] = f"its residuals are autocorrelated ({trial.autocorrelation:.2f})"
    return failed


@dataclass(frozen=True)
class Choice:
    chosen: int | None
    failed: list[dict[str, str]]
    reasons: list[str]
    """Why each model lost; empty for the chosen one."""


def choose(trials: Sequence[Trial], veto: str = "") -> Choice:
    """The smallest model whose error on the later rows is within 1 % of the least.

    Autocorrelated residuals leave a model usable, so that filter alone is waived when none
    passes it. `veto` is a reason that rules out every model.
    """
    failed = [failures(trial) for trial in trials]
    waived = set() if {} in failed else {AUTOCORRELATION}
    open_to = [] if veto else [i for i, one in enumerate(failed) if one.keys() <= waived]
    least = min((trials[i].later_rmse for i in open_to), default=0)
    chosen = min(
        (i for i in open_to if trials[i].later_rmse <= least * _TIE),
        key=lambda i: (len(trials[i].terms), trials[i].later_rmse),
        default=None,
    )
    reasons = []
    for i, (trial, one) in enumerate(zip(trials, failed, strict=True)):
        causes = [why for name, why in one.items() if name not in waived or chosen is None]
        if causes or chosen is None:
            reasons.append(f"Rejected: {'; '.join(causes or [veto])}.")
        else:
            reasons.append("" if i == chosen else _beaten(trial, trials[chosen]))
    return Choice(chosen, failed, reasons)


def _beaten(trial: Trial, winner: Trial) -> str:
    if trial.subset == winner.subset:
        return "The same model as the chosen one."
    excess = trial.later_rmse / max(winner.later_rmse, 1e-12) - 1
    if len(trial.terms) > len(winner.terms) and excess < _TIE - 1:
        return "No more accurate on later rows, to within 1 %, and has more terms."
    return f"Its error on later rows is {100 * excess:.1f} % larger than the chosen model's."
