"""An ARX model on a page."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from engine.baseline.arx import identification
from engine.baseline.arx.candidates import horizon
from engine.baseline.arx.identification import LEAST_R2, MOST_P
from engine.baseline.arx.outcome import REMARKS, Chosen, Tried, outcome_of
from engine.baseline.arx.prediction import ALONE, IN_A_ROW
from engine.baseline.arx.statistics import Adf
from engine.baseline.arx.wording import Wording, method_name, r2_text, with_digits
from engine.inputs.frames import Floats, spells
from engine.inputs.records import Record
from engine.inputs.units import UnitSystem
from engine.inputs.words import counted, listed
from engine.results.axes import around, over_days
from engine.results.blocks import (
    KINDS,
    Band,
    Block,
    Chart,
    Column,
    Figure,
    Headline,
    Layer,
    Line,
    Message,
    Points,
    Role,
    Spans,
    Table,
    facts,
    from_rows,
    series,
)
from engine.results.wording import p_text, percent
from engine.site.series.channel import DAY, ticks

# The charts of an ARX model: its fit, its forecast, its residuals and the searches' fronts.

_MOST_POINTS = 700
_CLOSE_UP_HORIZONS = 4


def _days(words: Wording) -> Floats:
    return ticks(words.outcome.times.tz_localize(None)) / DAY


def _groups(values: Floats) -> Floats:
    """Neighbours in rows, so that a chart need not draw more points than it can show."""
    size = -(-len(values) // _MOST_POINTS)
    return np.append(values, [np.nan] * (-len(values) % size)).reshape(-1, size)


def _means(values: Floats) -> Floats:
    groups = _groups(values)
    count = np.isfinite(groups).sum(axis=1)
    means: Floats = np.nansum(groups, axis=1) / np.where(count, count, np.nan)
    return means


def _bands(x: Floats, low: Floats, high: Floats, role: Role, label: str) -> list[Layer]:
    """One for each stretch without a gap."""
    edges = spells(np.isfinite(low))
    return [
        Band(series(x[a:b]), series(low[a:b]), series(high[a:b]), role, "" if i else label)
        for i, (a, b) in enumerate(edges)
    ]


def _training(words: Wording, days: Floats) -> list[Layer]:
    known = np.flatnonzero(np.isfinite(words.outcome.series["measured"][: words.outcome.end]))
    return [Spans(series(days[known[:1]]), series(days[known[-1:] + 1]), "context", "Training")]


def _over_time(words: Wording, title: str, part: slice, lines: dict[str, str]) -> Chart:
    """`lines` names the model's series. The first has the range."""
    stored, days = words.outcome.series, _days(words)
    x = _means(days[part])
    shown = {name: words.levels(_means(stored[name][part])) for name in ("measured", *lines)}
    ends = words.outcome.ends(stored["predicted"][part], stored["half_range"][part])
    low, high = (words.levels(_means(end)) for end in ends)
    layers = _training(words, days) if (part.start or 0) < words.outcome.end else []
    layers += _bands(x, low, high, "estimated", "90 % range")
    layers.append(Line(series(x), series(shown["measured"]), "measured", "Measured", thin=True))
    roles: tuple[Role, ...] = ("estimated", "warning")
    for (name, label), role in zip(lines.items(), roles, strict=False):
        if np.isfinite(shown[name]).any():
            layers.append(Line(series(x), series(shown[name]), role, label, dashed=True, thin=True))
    size = _groups(days[part]).shape[1]
    note = f"Each point is the mean of {words.duration(size)}." if size > 1 else ""
    y = around(words.titled(words.target), *shown.values(), low, high)
    return Chart(title, over_days(x), y, tuple(layers), note, narrow=False)


def fit_charts(words: Wording) -> list[Chart]:
    """The whole record, then the last days that have both a reading and an estimate."""
    outcome = words.outcome
    lines = {"predicted": "One step ahead", "free_running": "Free-running"}
    if outcome.virtual:
        lines = {"predicted": "Virtual sensor"}
    charts = [_over_time(words, "The whole record", slice(outcome.length), lines)]
    last = np.flatnonzero(np.isfinite(outcome.series["measured"] - outcome.series["predicted"]))[-1]
    span = _CLOSE_UP_HORIZONS * horizon(outcome.step_hours)
    if outcome.length > 3 * span:
        part = slice(max(0, last - span), last + 1)
        charts.append(_over_time(words, "The last readings, close up", part, lines))
    return charts


def forecast_chart(words: Wording, start: int, note: str) -> Chart:
    stored, days = words.outcome.series, _days(words)
    values = words.levels(stored["forecast"])
    ends = words.outcome.ends(stored["forecast"], stored["forecast_half_range"])
    low, high = map(words.levels, ends)
    before, x = slice(max(0, start - 2 * len(values)), start), days[start : start + len(values)]
    measured = words.levels(stored["measured"][before])
    layers = (
        Line(series(days[before]), series(measured), "measured", "Measured", thin=True),
        Line(series(x), series(values), "estimated", "Forecast", dashed=True),
        *_bands(x, low, high, "estimated", "90 % range"),
    )
    y = around(words.titled(words.target), measured, low, high)
    whole = over_days(np.append(days[before], x))
    return Chart(f"A {words.ahead} ahead", whole, y, layers, note, narrow=False)


def residual_chart(words: Wording, chosen: Chosen) -> Chart:
    stored, days, scale = words.outcome.series, _days(words), words.unit.in_si
    residuals = (stored["measured"] - stored["predicted"]) / scale
    known = np.flatnonzero(np.isfinite(residuals))
    part = slice(known[0], known[-1] + 1)
    x, groups = _means(days[part]), _groups(residuals[part])
    extremes = np.column_stack([np.fmin.reduce(groups, axis=1), np.fmax.reduce(groups, axis=1)])
    limit = _means(stored["alarm_limit"][part]) / scale
    layers = _bands(x, -limit, limit, "estimated", "Within the alarm limit")
    layers.append(Line(series(x.repeat(2)), series(extremes.ravel()), "measured", thin=True))
    if chosen.alarms:
        peaks = [a + int(np.nanargmax(np.abs(residuals[a:b]))) for a, b in chosen.alarms]
        layers.append(Points(series(days[peaks]), series(residuals[peaks]), "warning", "Alarm"))
    if words.outcome.end < part.stop:
        layers += _training(words, days)
    y = around(words.titled("Measured − model"), extremes, -limit, limit)
    note = (
        f"An alarm is {IN_A_ROW} readings in a row beyond the limit, or one beyond {ALONE} times "
        "the limit, which widens while the inputs are unusual."
    )
    return Chart("Residuals", over_days(x), y, tuple(layers), note, narrow=False)


def search_charts(words: Wording) -> list[Chart]:
    """The paper's two objectives, and beside them the accuracy that decides."""
    front = _by_search(
        words,
        "The Pareto front",
        ("Correlation between inputs, summed (f1)", "With the target, summed (f2)"),
        lambda one: (one.overlap, one.relevance),
        "Up and to the left is better.",
    )
    accuracy = _by_search(
        words,
        "Accuracy of each model",
        ("Terms", "Adjusted R², later rows"),
        lambda one: (len(one.terms), max(one.later_r2, 0)),
        "On the last quarter of the training rows. Below zero is drawn as zero.",
    )
    return [front, accuracy]


def _by_search(
    words: Wording,
    title: str,
    labels: tuple[str, str],
    place: Callable[[Tried], tuple[float, float]],
    note: str,
) -> Chart:
    outcome = words.outcome
    x, y = np.array([place(one) for one in outcome.tried], dtype=float).T
    layers: list[Layer] = []
    for search, role, marker in zip(outcome.searches, KINDS, "os^v", strict=False):
        its = np.array([one.method == search.method for one in outcome.tried])
        name = method_name(search.method)
        layers.append(Points(series(x[its]), series(y[its]), role, name, marker))
    if outcome.chosen:
        layers.append(Points(series(x[:1]), series(y[:1]), "measured", "Chosen", "D"))
    across = replace(around(labels[0], x), whole=bool((x == x.round()).all()))
    return Chart(title, across, around(labels[1], y), tuple(layers), note)


# The tables of an ARX model: its equation, accuracy and alarms, and how it was chosen.

_RUNNERS_UP = 6
_RULES = {
    identification.ACCURACY: f"at least {identification.LEAST_R2}",
    identification.COLLINEARITY: f"every VIF at most {identification.MOST_VIF}",
    identification.SIGNIFICANCE: f"every term's p at most {MOST_P}",
    identification.STABILITY: "its own lags die away",
    identification.AUTOCORRELATION: (
        f"at most {identification.MOST_AUTOCORRELATION}, or chance (Ljung-Box)"
    ),
}


def _figures(header: str) -> Column:
    return Column(header, right=True)


def equation_table(words: Wording, chosen: Chosen) -> Table:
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


def accuracy_table(words: Wording, chosen: Chosen) -> Table:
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
            "" if score.coverage is None else percent(score.coverage),
        )
        for score in chosen.scores
    ]
    first, second = (
        ("reading", "model") if chosen.bias_is_reading_less_model else ("model", "reading")
    )
    note = (
        f"On {counted(chosen.scores[0].rows, 'reading')} that neither the fit nor the choice saw. "
        f"Bias is the {first} less the {second}."
    )
    if not words.outcome.virtual:
        note += (
            " The model is chosen for one step and may drift when it runs free: to stand in for a "
            "sensor, use a virtual sensor."
        )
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
        note,
    )


def alarms_table(words: Wording, chosen: Chosen, most: int | None = None) -> Table:
    """The largest, in order of time."""
    stored = words.outcome.series
    residuals = stored["measured"] - stored["predicted"]
    peaks = {(a, b): residuals[a + np.nanargmax(np.abs(residuals[a:b]))] for a, b in chosen.alarms}
    largest = sorted(sorted(peaks, key=lambda alarm: -abs(peaks[alarm]))[:most])
    rows = []
    for start, end in largest:
        peak = peaks[start, end]
        size = f"{words.difference(abs(peak))} {'above' if peak > 0 else 'below'} the model"
        when = "training" if start < words.outcome.end else "after training"
        rows.append((words.moment(start), words.duration(end - start), size, when))
    title = (
        f"Alarms: the {len(rows)} largest of {len(peaks)}" if len(rows) < len(peaks) else "Alarms"
    )
    note = "An alarm marks unusual behaviour, which need not be a fault."
    if not words.outcome.virtual:
        note += " A one-step model follows a lasting shift: a virtual sensor shows one better."
    return from_rows(title, ("From", "Lasts", "At most", "When"), rows, note)


def searches_table(words: Wording) -> Table:
    outcome, rows = words.outcome, []
    for search in outcome.searches:
        its = [one for one in outcome.tried if one.method == search.method]
        sound = [one for one in its if set(one.failed) <= {identification.AUTOCORRELATION}]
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


def filters_table(words: Wording) -> Table:
    tried = words.outcome.tried
    first = tried[0]
    own = {
        identification.ACCURACY: r2_text(first.later_r2),
        identification.COLLINEARITY: with_digits(first.vif, 2),
        identification.SIGNIFICANCE: p_text(first.p),
        identification.STABILITY: "unstable"
        if identification.STABILITY in first.failed
        else "stable",
        identification.AUTOCORRELATION: f"{first.autocorrelation:.2f}",
    }
    rows = [
        (
            name,
            rule,
            f"{sum(name not in one.failed for one in tried)} of {len(tried)}",
            f"{own[name]}, fails" if name in first.failed else own[name],
        )
        for name, rule in _RULES.items()
    ]
    which = "The chosen model" if words.outcome.chosen else "The most accurate"
    return from_rows("Filters", ("Filter", "Rule", _figures("Pass"), _figures(which)), rows)


def runners_up_table(words: Wording) -> Table:
    tried = words.outcome.tried
    losers = [one for one in tried if one.reason]
    leaders = {one.method: one for one in reversed(losers)}
    shown = [one for i, one in enumerate(losers) if i < _RUNNERS_UP or one is leaders[one.method]]
    return from_rows(
        "Why the others lost",
        ("Search", "Reason", _figures("Terms"), _figures("Adjusted R²")),
        [(method_name(o.method), o.reason, str(len(o.terms)), r2_text(o.later_r2)) for o in shown],
        f"The most accurate on the later training rows. The workbook lists all {len(tried)}.",
    )


def stationarity_table(words: Wording) -> Table:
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


# A record's ARX model as blocks, for its page and for the report.

_ALARMS_SHOWN = 8
_POOR_COVERAGE = 0.75


def blocks(record: Record, system: UnitSystem) -> list[Block]:
    """Empty for a record that names no target."""
    outcome = outcome_of(record)
    if outcome is None:
        return [Message(record.text(REMARKS), "warning")] if record.text(REMARKS) else []
    words = Wording(outcome, system)
    return [*answer(words), *selection(words)]


def answer(words: Wording) -> list[Block]:
    """What the model says and how far it can be trusted."""
    outcome, chosen = words.outcome, words.outcome.chosen
    if chosen is None:
        return [Message(outcome.verdict, "warning"), *map(Message, outcome.notes)]
    shown: list[Block] = [_headline(words, chosen)]
    shown += [Message(text, "warning") for text in cautions(words, chosen)]
    if chosen.forecast_start is not None:
        note = f"The equation run forward, blended with the {words.ahead} before."
        if chosen.assumed:
            note += f" Inputs taken to repeat that {words.ahead}: {listed(chosen.assumed)}."
        shown.append(forecast_chart(words, chosen.forecast_start, note))
    elif not outcome.virtual:
        shown.append(Message("No forecast: the last readings have gaps, or there are too few."))
    shown += fit_charts(words)
    shown += [accuracy_table(words, chosen)] if chosen.scores else []
    shown += map(Message, [outcome.verdict, *outcome.notes])
    shown += [equation_table(words, chosen), residual_chart(words, chosen)]
    alarms = alarms_table(words, chosen, _ALARMS_SHOWN)
    return [*shown, alarms if chosen.alarms else Message("No residual raised an alarm.")]


def selection(words: Wording) -> list[Block]:
    """How the model was chosen."""
    losers = [runners_up_table(words)] if words.outcome.tried[-1].reason else []
    return [
        *search_charts(words),
        searches_table(words),
        filters_table(words),
        *losers,
        stationarity_table(words),
    ]


def _headline(words: Wording, chosen: Chosen) -> Headline:
    outcome = words.outcome

    def error(label: str, rmse: float, detail: str) -> Figure:
        value = with_digits(rmse / words.unit.in_si, 2)
        return Figure(label, value, words.unit.symbol, "estimated", detail)

    labels = {
        "virtual": "Virtual sensor's typical error",
        "one_step": f"Typical error one step ({words.duration(1)}) ahead",
        "free_running": "Free-running",
    }
    figures = [
        error(labels[score.use], score.rmse, f"R² {r2_text(score.r2) or 'unknown'} after training")
        for score in chosen.scores
        if score.use in labels
    ] or [
        error(
            labels["virtual" if outcome.virtual else "one_step"],
            chosen.rehearsal_rmse,
            f"R² {r2_text(chosen.rehearsal_r2)} on the last quarter of the training rows",
        )
    ]
    return Headline(tuple(figures), sentence(words, chosen))


def sentence(words: Wording, chosen: Chosen) -> str:
    outcome = words.outcome
    terms = outcome.terms_of(outcome.tried[0])
    others = {term.channel for term in terms if term.kind != "clock"} - {outcome.target}
    used = {
        "its own past": any(term.channel == outcome.target for term in terms),
        counted(len(others), "other channel"): bool(others),
        "the clock": any(term.kind == "clock" for term in terms),
    }
    sources = [source for source, is_used in used.items() if is_used]
    text = (
        f"{words.target} is estimated from {listed(sources)}, with {counted(len(terms), 'term')}."
    )
    filled = np.isnan(outcome.series["measured"]) & np.isfinite(outcome.series["predicted"])
    if outcome.virtual and (count := int(filled[: outcome.length].sum())):
        half = float(np.median(outcome.series["half_range"][filled]))
        text += (
            f" It fills {counted(count, 'interval')} without a reading, where its 90 % range is "
            f"typically ± {words.difference(half)}."
        )
    return text


def cautions(words: Wording, chosen: Chosen) -> list[str]:
    """What the readings after training, or their absence, say against the model."""
    if not chosen.scores:
        return [
            "The model is untested: the target has no readings after the end of training. Its "
            "error in other weather or other use may be several times larger."
        ]
    said, main, naive = [], chosen.scores[0], chosen.score("last_reading")
    if main.r2 is not None and main.r2 < LEAST_R2:
        said.append(
            f"After training the model does not follow {words.target} (R² "
            f"{r2_text(main.r2)}). The building may have changed; do not rely on the model there."
        )
    if main.coverage is not None and main.coverage < _POOR_COVERAGE:
        said.append(
            f"After training only {percent(main.coverage)} of readings lie in the 90 % range."
        )
    if naive and naive.rmse <= main.rmse:
        said.append("One step ahead, repeating the last reading does as well as the model.")
    ahead, before = chosen.score("day_ahead"), chosen.score("day_before")
    if ahead and before and before.rmse <= ahead.rmse:
        said.append(f"As a forecast, repeating the {words.ahead} before does as well as the model.")
    return said
