"""The contests as comparisons: who may be recommended, and with what caveats."""

from dataclasses import replace

import numpy as np

from engine.benchmarking.own.regression import AREA
from engine.benchmarking.study.contest import BUNDLED, TYPE_MEDIAN, Contest, scores
from engine.benchmarking.study.fitting import ADAPTED
from engine.benchmarking.study.sample import Prepared
from engine.benchmarking.uses import MULTIFAMILY
from engine.inputs.frames import Flags
from engine.inputs.units import FOOT_M
from engine.inputs.words import counted
from engine.learning.comparison import Candidate, Comparison, Measure
from engine.learning.scoring import Z_95, lead

MEASURES = (
    Measure(
        "mean_error_pct", "Mean error", 1, "%",
        "the usual factor between estimate and measured EUI, either way; it ranks the models.",
    ),
    Measure("median_error_pct", "Median", 1, "%", "the median error."),
    Measure("within_20_pct", "±20 %", 0, "", "the share, in %, estimated that closely.", True),
    Measure("r2", "R²", 2, help="centred, on the EUI.", higher_is_better=True),
    Measure("r2_log", "Log R²", 2, higher_is_better=True),
    Measure("inside_pct", "In range", 0, "%", "buildings inside the 80 % range."),
)  # fmt: skip
_FEW_TO_JUDGE_BY, _FEW_TO_CHOOSE_BY, _SURVEY_ROUNDING_FT2 = 100, 300, 50
_LUCKY = "Its lead may be chance, so it is not saved."


def compared_rows(contest: Contest) -> Flags:
    """Those that the bundled model answers, unless they are the fewer."""
    answered = ~np.isnan(contest.bundled[:, 1])
    return answered if answered.mean() >= 0.5 else np.ones(len(answered), bool)


def compare(contest: Contest, method: str, caveat: str) -> Comparison:
    sample, rows = contest.sample, compared_rows(contest)
    serves = not np.isnan(contest.bundled[rows]).any()
    candidates = [
        Candidate(BUNDLED, "bundled", scores(sample, contest.bundled, rows), caveat)
        if serves
        else Candidate(BUNDLED, "bundled", {}, "It has no answer for most of these buildings.")
    ]
    candidates += [
        Candidate(
            name,
            "comparison" if name == TYPE_MEDIAN else "own",
            scores(sample, contest.estimates(name), rows),
        )
        for name in contest.centres
    ]
    if sample.count < _FEW_TO_CHOOSE_BY:
        candidates[1:] = [
            _unless_lucky(contest, one, candidates[1], rows) for one in candidates[1:]
        ]
    if unanswered := int((~rows).sum()):
        method += f" Not scored, as the bundled model has no answer: {counted(unanswered, 'row')}."
    found = Comparison(MEASURES, candidates, int(rows.sum()), method)
    return replace(found, doubt=_doubt(contest, found, rows, against_bundled=serves))


def _lead(contest: Contest, name: str, over: str, rows: Flags) -> float:
    """How much smaller one model's error is than another's, in standard errors by building."""
    sample = contest.sample.part(rows)
    ours, theirs = (
        np.abs(np.log(contest.estimates(n)[rows, 1] / sample.eui)) for n in (name, over)
    )
    return lead(theirs - ours, sample.identities, sample.weights)


def _unless_lucky(contest: Contest, one: Candidate, steady: Candidate, rows: Flags) -> Candidate:
    """Of many models tried on few buildings, one will lead by chance and do worse on new ones."""
    if one.kind != "own" or not 0 < _lead(contest, one.name, steady.name, rows) < Z_95:
        return one
    return replace(one, kind="comparison", note=_LUCKY)


def method_text(prepared: Prepared, split_by: str, left_out: int) -> str:
    said = [
        "Each fifth of the buildings was held out in turn, with all its years"
        + f" and the others of its {split_by}" * bool(split_by)
        + ". Blanks were imputed and terms chosen without it.",
        "Every figure is survey-weighted." * prepared.weighted,
        f"Left out of every fit, but still scored: {counted(left_out, 'outlier')}."
        * bool(left_out),
        "The saved model is fitted again to all the buildings.",
    ]
    return " ".join(filter(None, said))


def caveat_of(prepared: Prepared) -> str:
    """The survey's rows are known by their weights, or by floor areas in round square feet."""
    buildings, said = prepared.sample.buildings, []
    steps = buildings[AREA].dropna() / FOOT_M**2 / _SURVEY_ROUNDING_FT2
    rounded = len(steps) and ((steps - steps.round()).abs() < 0.12).mean() > 0.7
    if prepared.weighted or rounded:
        said.append(
            "These rows may have been in its training: it learned from the US survey CBECS 2018. "
            f"If they come from there, its figures and those of the “{ADAPTED}” are too good."
        )
    if MULTIFAMILY in prepared.sample.kinds:
        said.append(
            "Its figures for housing come from the disclosures of Washington DC, San Francisco and "
            "Ontario, so rows from there may have been in its training."
        )
    return " ".join(said)


def _doubt(contest: Contest, comparison: Comparison, rows: Flags, *, against_bundled: bool) -> str:
    sample, best, said = contest.sample.part(rows), comparison.best_own, []
    if any(one.note for one in comparison.candidates[1:]):
        said.append("With few buildings, a less steady method is saved only if its lead is clear.")
    if against_bundled and abs(_lead(contest, best.name, BUNDLED, rows)) < Z_95:
        said.append("The difference from the bundled model may be chance.")
    plain = next(one for one in comparison.candidates if one.name == TYPE_MEDIAN)
    if best.scores["mean_error_pct"] > 0.97 * plain.scores["mean_error_pct"]:
        said.append("Your best model does little better than the median of each type.")
    if sample.count < _FEW_TO_JUDGE_BY:
        said.append("All these figures are rough.")
    return " ".join(said)
