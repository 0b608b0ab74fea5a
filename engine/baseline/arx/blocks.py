"""A record's ARX model as blocks, for its page and for the report."""

import numpy as np

from engine.baseline.arx import charts, tables
from engine.baseline.arx.choice import LEAST_R2
from engine.baseline.arx.outcome import REMARKS, Chosen, outcome_of
from engine.baseline.arx.wording import Words, r2_text, with_digits
from engine.inputs.records import Record
from engine.inputs.units import UnitSystem
from engine.inputs.words import counted, listed
from engine.results.blocks import Block, Figure, Headline, Message

_ALARMS_SHOWN = 8
_POOR_COVERAGE = 0.75


def blocks(record: Record, system: UnitSystem) -> list[Block]:
    """Empty for a record that names no target."""
    outcome = outcome_of(record)
    if outcome is None:
        return [Message(record.text(REMARKS), "warning")] if record.text(REMARKS) else []
    words = Words(outcome, system)
    return [*answer(words), *selection(words)]


def answer(words: Words) -> list[Block]:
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
        shown.append(charts.forecast_chart(words, chosen.forecast_start, note))
    elif not outcome.virtual:
        shown.append(Message("No forecast: the last readings have gaps, or there are too few."))
    shown += charts.fit_charts(words)
    shown += [tables.accuracy_table(words, chosen)] if chosen.scores else []
    shown += map(Message, [outcome.verdict, *outcome.notes])
    shown += [tables.equation_table(words, chosen), charts.residual_chart(words, chosen)]
    alarms = tables.alarms_table(words, chosen, _ALARMS_SHOWN)
    return [*shown, alarms if chosen.alarms else Message("No residual raised an alarm.")]


def selection(words: Words) -> list[Block]:
    """How the model was chosen."""
    losers = [tables.runners_up_table(words)] if words.outcome.tried[-1].reason else []
    return [
        *charts.search_charts(words),
        tables.searches_table(words),
        tables.filters_table(words),
        *losers,
        tables.stationarity_table(words),
    ]


def _headline(words: Words, chosen: Chosen) -> Headline:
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
            f"R² {r2_text(chosen.rehearsal_r2)} in a rehearsal within the training rows",
        )
    ]
    return Headline(tuple(figures), sentence(words, chosen))


def sentence(words: Words, chosen: Chosen) -> str:
    outcome = words.outcome
    terms = outcome.terms_of(outcome.tried[0])
    others = {term.channel for term in terms if term.kind != "clock"} - {outcome.target}
    sources = ["its own past"] * any(term.channel == outcome.target for term in terms)
    sources += [counted(len(others), "other channel")] * bool(others)
    sources += ["the clock"] * any(term.kind == "clock" for term in terms)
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


def cautions(words: Words, chosen: Chosen) -> list[str]:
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
            f"After training only {100 * main.coverage:.0f} % of readings lie in the 90 % range."
        )
    if naive and naive.rmse <= main.rmse:
        said.append("One step ahead, repeating the last reading does as well as the model.")
    ahead, before = chosen.score("day_ahead"), chosen.score("day_before")
    if ahead and before and before.rmse <= ahead.rmse:
        said.append(f"As a forecast, repeating the {words.ahead} before does as well as the model.")
    return said
