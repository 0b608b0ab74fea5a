"""From a record's entries to its ARX result."""

from collections import Counter

from engine.baseline.arx import fields
from engine.baseline.arx.candidates import grid_of
from engine.baseline.arx.identification import AUTOCORRELATION, Identified, identify
from engine.baseline.arx.outcome import OUTCOME, REMARKS, ArxOutcome, Search, Tried
from engine.baseline.arx.prediction import ArxModel, applied, beyond_training, blanks
from engine.baseline.arx.statistics import adf
from engine.inputs.fields import as_text
from engine.inputs.problems import InputError, Problem, Row
from engine.inputs.words import listed
from engine.progress import Progress, silent
from engine.site.series.channel import ticks
from engine.site.series.stored import readings_in
from engine.site.series.units import CELSIUS

_METHODS = {"auto": ("gcs", "partial"), "all": ("gcs", "grasp", "nsga2", "partial")}


def assess(values: Row, progress: Progress = silent) -> Row:
    """Empty without a target. `arx_remarks` says why there is no model, when there is none."""
    if values.get(fields.TARGET.name) is None:
        return {}
    try:
        return result_of(outcome_for(values, progress))
    except InputError as refusal:
        return {REMARKS: str(refusal)}


def result_of(outcome: ArxOutcome) -> Row:
    result: Row = {OUTCOME: outcome.attachment()}
    if not outcome.chosen:
        return result | {REMARKS: outcome.verdict}
    return result | {"arx_terms": len(outcome.chosen.slopes)}


def outcome_for(values: Row, progress: Progress = silent) -> ArxOutcome:
    """Refuses a wrong entry, and readings that allow no search."""
    for field in fields.FIELDS:  # a default in its place could train on the rows meant to test
        if isinstance(entry := values.get(field.name), Problem):
            raise InputError(f"{field.label}: {entry.message}")
    grid = grid_of(values, readings_in(values))
    virtual = values.get(fields.PURPOSE.name) == "virtual_sensor"
    method = as_text(values.get(fields.METHOD.name)) or "auto"
    lags = [int(lag) for lag in as_text(values.get(fields.LAGS.name)).split(",") if lag]
    if lags == [0] and not virtual:
        raise InputError("A prediction needs a lag of 1 or more. For lag 0 use a virtual sensor.")
    temperatures = [name for name, unit in grid.units.items() if unit == CELSIUS]
    found = identify(
        grid.training,
        grid.target,
        grid.step_hours,
        own_past=not virtual,
        methods=_METHODS.get(method, (method,)),
        lags=lags,
        temperatures=() if grid.target in temperatures else temperatures,
        progress=progress,
    )
    series = {"time": ticks(grid.times).astype(float), "measured": grid.channels[grid.target]}
    chosen, notes = None, [*grid.notes, *found.notes]
    if found.choice.chosen is not None:
        progress(1, "Running the chosen model")
        model = ArxModel(found, found.trials[found.choice.chosen])
        chosen, more = applied(model, grid, virtual=virtual)
        series |= more
        notes += blanks(model, grid, series["predicted"], virtual=virtual)
        notes += beyond_training(model, grid)
    return ArxOutcome(
        grid.target, grid.units, str(grid.times.tz or ""), grid.step_hours, virtual, grid.length,
        grid.end, len(found.training.rows), list(found.training.terms[:-1]), _searches(found),
        _tried(found), adf(grid.training[grid.target]), chosen, _verdict(found), notes, series,
    )  # fmt: skip


def _searches(found: Identified) -> list[Search]:
    return [
        Search(
            method,
            found.objectives.hypervolume(t.subset for t in found.trials if t.method == method),
            seconds,
        )
        for method, seconds in found.seconds.items()
    ]


def _tried(found: Identified) -> list[Tried]:
    judged = zip(found.trials, found.choice.failed, found.choice.reasons, strict=True)
    tried = (
        Tried(
            t.method, list(t.subset), *found.objectives.point(t.subset), t.later_r2, t.training_r2,
            t.later_rmse, float(t.model.vif.max()), float(t.p_values.max()), t.autocorrelation,
            t.ljung_box_p, list(failed), reason,
        )
        for t, failed, reason in judged
    )  # fmt: skip
    return sorted(tried, key=lambda one: (bool(one.reason), one.later_rmse))


def _verdict(found: Identified) -> str:
    choice, count = found.choice, len(found.trials)
    if found.veto:
        return f"No model passes: {found.veto}. More days of readings would settle it."
    if choice.chosen is None:
        failures = Counter(name for failed in choice.failed for name in failed)
        causes = listed(f"{n} on {name[0].lower()}{name[1:]}" for name, n in failures.most_common())
        return f"No model passes the filters. Of {count} tried, there were failures: {causes}."
    if AUTOCORRELATION in choice.failed[choice.chosen]:
        return (
            "No model passes every filter. The chosen one fails only on residual autocorrelation "
            f"({found.trials[choice.chosen].autocorrelation:.2f}): its errors last for a while, so "
            "they do not average out over a short time."
        )
    return f"The chosen model passes every filter, as {choice.failed.count({})} of {count} do."
