"""The tables of an ARX model: its equation, accuracy and alarms, and how it was chosen."""

import numpy as np

from engine.baseline.arx import choice
from engine.baseline.arx.outcome import Chosen
from engine.baseline.arx.statistics import Adf
from engine.baseline.arx.trials import MOST_P
from engine.baseline.arx.wording import Words, method_name, r2_text, with_digits
from engine.inputs.words import counted
from engine.results.blocks import Column, Table, facts, from_rows
from engine.results.wording import p_text

_RUNNERS_UP = 6
_RULES = {
    choice.ACCURACY: f"at least {choice.LEAST_R2}",
    choice.COLLINEARITY: f"every VIF at most {choice.MOST_VIF}",
    choice.SIGNIFICANCE: f"every term's p at most {MOST_P}",
    choice.STABILITY: "its own lags die away",
    choice.AUTOCORRELATION: f"at most {choice.MOST_AUTOCORRELATION}, or chance (Ljung-Box)",
}


def _figures(header: str) -> Column:
    return Column(header, right=True)


def equation_table(words: Words, chosen: Chosen) -> Table:
    intercept, slopes = words.coefficients(chosen)
    rows = [("Constant", with_digits(intercept, 5), "", "", "")]
    for i, term in enumerate(words.outcome.terms_of(words.outcome.tried[0])):
        error = with_digits(abs(slopes[i] / chosen.slopes[i]) * chosen.standard_errors[i], 2)
        figures = with_digits(slopes[i], 5), error, p_text(chosen.p_values[i])
        rows.append((words.term(term), *figures, f"{chosen.vif[i]:.1f}"))
    return from_rows(
        f"The equation for {words.titled(words.target)}",
        ("Term", _figures("Times"), _figures("Standard error"), _figures("p"), _figures("VIF")),
        rows,
        "Multiply each term by its figure and add the constant. The equation says what moves "
        "together, not what causes what.",
    )


def accuracy_table(words: Words, chosen: Chosen) -> Table:
    uses = {
        "virtual": "Virtual sensor: from the other channels alone",
        "one_step": f"One step ahead ({words.duration(1)}): sees the target's latest readings",
        "last_reading": "To compare: repeating the last reading",
        "free_running": "Free-running: feeds on its own output, with measured inputs",
        "day_ahead": f"Forecast, up to a {words.ahead} ahead",
        "day_before": f"To compare: repeating the {words.ahead} before",
    }
    rows = [
        (
            uses[score.use],
            r2_text(score.r2),
            words.difference(score.rmse),
            words.difference(score.bias),
            "" if score.coverage is None else f"{100 * score.coverage:.0f} %",
        )
        for score in chosen.scores
    ]
    return from_rows(
        f"Accuracy from {words.moment(words.outcome.end)} on",
        (
            "Use",
            _figures("R²"),
            _figures("RMS error"),
            _figures("Bias"),
            _figures("In the 90 % range"),
        ),
        rows,
        f"On {counted(chosen.scores[0].rows, 'reading')} that neither the fit nor the choice saw. "
        "Bias is the model less the reading."
        + " The model is chosen for one step and may drift when it runs free: to stand in for "
        "a sensor, use a virtual sensor." * (not words.outcome.virtual),
    )


def alarms_table(words: Words, chosen: Chosen, most: int | None = None) -> Table:
    """The largest, in order of time."""
    stored = words.outcome.series
    residuals = stored["measured"] - stored["predicted"]
    peaks = {(a, b): residuals[a + np.nanargmax(np.abs(residuals[a:b]))] for a, b in chosen.alarms}
    largest = sorted(sorted(peaks, key=lambda alarm: -abs(peaks[alarm]))[:most])
    rows = [
        (
            words.moment(start),
            words.duration(end - start),
            f"{words.difference(abs(peak))} {'above' if peak > 0 else 'below'} the model",
            "training" if start < words.outcome.end else "after training",
        )
        for start, end in largest
        for peak in [peaks[start, end]]
    ]
    title = (
        f"Alarms: the {len(rows)} largest of {len(peaks)}" if len(rows) < len(peaks) else "Alarms"
    )
    note = "An alarm marks unusual behaviour, which need not be a fault."
    if not words.outcome.virtual:
        note += " A one-step model follows a lasting shift: a virtual sensor shows one better."
    return from_rows(title, ("From", "Lasts", "At most", "When"), rows, note)


def searches_table(words: Words) -> Table:
    outcome, rows = words.outcome, []
    for search in outcome.searches:
        its = [one for one in outcome.tried if one.method == search.method]
        sound = [one for one in its if set(one.failed) <= {choice.AUTOCORRELATION}]
        best = max(sound, key=lambda one: one.later_r2, default=None)
        rows.append(
            (
                method_name(search.method),
                str(len(its)),
                with_digits(search.hypervolume, 4),
                with_digits(search.seconds, 2),
                f"{r2_text(best.later_r2)}, {counted(len(best.terms), 'term')}" if best else "none",
            )
        )
    return from_rows(
        "The searches compared",
        (
            "Search",
            _figures("Models"),
            _figures("Hypervolume"),
            _figures("Seconds"),
            _figures("Best usable: adjusted R²"),
        ),
        rows,
        f"From {counted(len(outcome.terms), 'candidate term')} and {outcome.rows:,} training rows. "
        "A larger hypervolume is a better front. GCS is a reconstruction of the paper's search.",
    )


def filters_table(words: Words) -> Table:
    tried = words.outcome.tried
    first = tried[0]
    own = {
        choice.ACCURACY: r2_text(first.later_r2),
        choice.COLLINEARITY: with_digits(first.vif, 2),
        choice.SIGNIFICANCE: p_text(first.p),
        choice.STABILITY: "unstable" if choice.STABILITY in first.failed else "stable",
        choice.AUTOCORRELATION: f"{first.autocorrelation:.2f}",
    }
    rows = [
        (
            name,
            rule,
            f"{sum(name not in one.failed for one in tried)} of {len(tried)}",
            own[name] + ", fails" * (name in first.failed),
        )
        for name, rule in _RULES.items()
    ]
    which = "The chosen model" if words.outcome.chosen else "The most accurate"
    return from_rows("Filters", ("Filter", "Rule", _figures("Pass"), _figures(f"{which}")), rows)


def runners_up_table(words: Words) -> Table:
    tried = words.outcome.tried
    losers = [one for one in tried if one.reason]
    leaders = {one.method: one for one in reversed(losers)}
    shown = [
        one for i, one in enumerate(losers) if i < _RUNNERS_UP or one is leaders[one.method]
    ]  # fmt: skip
    return from_rows(
        "Why the others lost",
        ("Search", "Reason", _figures("Terms"), _figures("Adjusted R²")),
        [(method_name(o.method), o.reason, str(len(o.terms)), r2_text(o.later_r2)) for o in shown],
        f"The most accurate on the later training rows. The workbook lists all {len(tried)}.",
    )


def stationarity_table(words: Words) -> Table:
    def said(test: Adf | None) -> str:
        if test is None:
            return "Cannot tell: too few readings in a row, or no noise in them."
        verdict = "Stationary" if test.statistic < test.critical else "May drift without returning"
        figures = f"statistic {test.statistic:.2f}; {test.critical:.2f} or less shows it at 5 %"
        return f"{verdict} ({figures.replace('-', '−')}; {counted(test.lags, 'lag')})."

    outcome = words.outcome
    pairs = [(words.target, said(outcome.adf))]
    if outcome.chosen:
        pairs.append(("Residuals", said(outcome.chosen.residual_adf)))
    return facts("Augmented Dickey-Fuller test, on the training rows", pairs)
