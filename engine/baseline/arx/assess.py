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
    identified = identify(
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
    chosen, notes = None, [*grid.notes, *identified.notes]
    if identified.choice.chosen is not None:
        progress(1, "Running the chosen model")
        model = ArxModel(identified, identified.trials[identified.choice.chosen])
        chosen, more = applied(model, grid, virtual=virtual)
        series |= more
        notes += blanks(model, grid, series["predicted"], virtual=virtual)
        notes += beyond_training(model, grid)
    return ArxOutcome(
        target=grid.target,
        units=grid.units,
        zone=str(grid.times.tz or ""),
        step_hours=grid.step_hours,
        virtual=virtual,
        length=grid.length,
        end=grid.end,
        rows=len(identified.training.rows),
        terms=list(identified.training.terms[:-1]),
        searches=_searches(identified),
        tried=_tried(identified),
        adf=adf(grid.training[grid.target]),
        chosen=chosen,
        verdict=_verdict(identified),
        notes=notes,
        series=series,
    )


def _searches(identified: Identified) -> list[Search]:
    return [
        Search(
            method,
            identified.objectives.hypervolume(
                t.subset for t in identified.trials if t.method == method
            ),
            seconds,
        )
        for method, seconds in identified.seconds.items()
    ]


def _tried(identified: Identified) -> list[Tried]:
    judged = zip(
        identified.trials, identified.choice.failed, identified.choice.reasons, strict=True
    )
    tried = []
    for trial, failed, reason in judged:
        overlap, relevance = identified.objectives.point(trial.subset)
        tried.append(
            Tried(
                method=trial.method,
                terms=list(trial.subset),
                overlap=overlap,
                relevance=relevance,
                later_r2=trial.later_r2,
                training_r2=trial.training_r2,
                later_rmse=trial.later_rmse,
                vif=float(trial.model.vif.max()),
                p=float(trial.p_values.max()),
                autocorrelation=trial.autocorrelation,
                ljung_box_p=trial.ljung_box_p,
                failed=list(failed),
                reason=reason,
            )
        )
    return sorted(tried, key=lambda one: (bool(one.reason), one.later_rmse))


def _verdict(identified: Identified) -> str:
    choice, count = identified.choice, len(identified.trials)
    if identified.veto:
        return f"No model passes: {identified.veto}. More days of readings would settle it."
    if choice.chosen is None:
        failures = Counter(name for failed in choice.failed for name in failed)
        causes = listed(f"{n} on {name[0].lower()}{name[1:]}" for name, n in failures.most_common())
        return f"No model passes the filters. Of {count} tried, there were failures: {causes}."
    if AUTOCORRELATION in choice.failed[choice.chosen]:
        autocorrelation = identified.trials[choice.chosen].autocorrelation
        return (
            "No model passes every filter. The chosen one fails only on residual autocorrelation "
            f"({autocorrelation:.2f}): its errors last for a while, so they do not average out "
            "over a short time."
        )
    return f"The chosen model passes every filter, as {choice.failed.count({})} of {count} do."
