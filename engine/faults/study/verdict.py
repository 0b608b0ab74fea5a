"""The contest as a comparison, and whether its model has earned any trust."""

import numpy as np

from engine.faults.study import bundled, scores
from engine.faults.study.contest import Contest
from engine.faults.study.kinds import KINDS, LOGISTIC, XGBOOST
from engine.faults.study.sample import Sample
from engine.faults.study.splits import Split
from engine.inputs.frames import Ints
from engine.learning.comparison import Candidate, Comparison, Measure

BUNDLED, COMMONEST, WEATHER = "Bundled model", "Commonest class", "Weather and clock alone"
MEASURES = (
    Measure(
        "balanced_accuracy_pct", "Balanced accuracy", 0, "%",
        "the share of each class's hours that were named rightly, averaged over the classes.", True,
    ),
    Measure("accuracy_pct", "Accuracy", 0, "%", higher_is_better=True),
    Measure("f1", "F1", 2, higher_is_better=True),
    Measure("false_alarm_pct", "False alarms", 0, "%", "healthy hours that were given a fault."),
    Measure("seconds", "One fit", 3, "s"),
)  # fmt: skip
_UNLUCKY = 0.05
_FEW_GROUPS = 20


def compare(
    sample: Sample,
    split: Split,
    contest: Contest,
    by_bundled: Ints | str,
    by_weather: Ints | None,
) -> Comparison:
    """`by_bundled` is the bundled model's answers, or why it gave none."""
    saved, commonest = contest.saved, np.full(len(sample), np.bincount(sample.codes).argmax())
    candidates = [
        Candidate(BUNDLED, "bundled", {}, by_bundled)
        if isinstance(by_bundled, str)
        else Candidate(BUNDLED, "bundled", scores.figures(sample, by_bundled), bundled.HOW),
        Candidate(
            f"Your model ({saved.best.name})",
            "own",
            scores.figures(sample, saved.named) | {"seconds": saved.seconds},
            f"Each fold chose between {LOGISTIC.lower()} and {XGBOOST}, which a model file can "
            "hold, so this figure includes the risk of a wrong choice. The best of the single "
            "classifiers below is partly best by luck.",
        ),
    ]
    for kind in KINDS:
        entry = contest.entries.get(kind.name)
        figures = scores.figures(sample, entry.named) | {"seconds": entry.seconds} if entry else {}
        failed = "Too few days for its own folds." * (kind.name in contest.failed)
        candidates.append(Candidate(kind.name, "comparison", figures, failed))
    for name, named in ((WEATHER, by_weather), (COMMONEST, commonest)):
        if named is not None:
            candidates.append(Candidate(name, "comparison", scores.figures(sample, named)))
    doubt = _doubt(sample, split, saved.named, commonest)
    weakness = _weakness(sample, split, saved.named, commonest, by_weather)
    return Comparison(
        MEASURES, candidates, len(sample), split.method(), doubt, weakness, names_rival=False
    )


def _doubt(sample: Sample, split: Split, named: Ints, commonest: Ints) -> str:
    draws = scores.resampled(sample.codes, named, split.groups)
    low, high = np.quantile(draws, [_UNLUCKY, 1 - _UNLUCKY])
    count = int(split.groups.max()) + 1
    low = min(low, 100 * _UNLUCKY ** (1 / count))  # all that even a perfect score would prove
    right, guessed = (scores.accuracy(sample.codes, one) for one in (named, commonest))
    said = (
        f"On other {split.noun}s yours could get {low:.0f} to {high:.0f} % (90 % range). It named "
        f"{right:.0f} % of the hours rightly; always saying “{sample.classes[commonest[0]]}” gets "
        f"{guessed:.0f} %."
    )
    rough = f" With so few {split.noun}s, all these figures are rough."
    return said + rough * (count < _FEW_GROUPS)


def _weakness(
    sample: Sample, split: Split, named: Ints, commonest: Ints, by_weather: Ints | None
) -> str:
    truth = sample.codes

    def beats(rival: Ints) -> bool:
        ours, theirs = (scores.resampled(truth, one, split.groups) for one in (named, rival))
        return bool(np.quantile(ours - theirs, _UNLUCKY) > 0)

    if not sample.has_healthy:
        return (
            "This model has seen no healthy readings, so it names some fault in any. It calls no "
            "fault likely and clears none."
        )
    if scores.accuracy(truth, named) <= scores.accuracy(truth, commonest) or not beats(commonest):
        rival = "always naming the commonest class"
    elif by_weather is not None and not beats(by_weather):
        rival = "the weather and the clock alone, so it may know the season rather than the fault"
    else:
        return ""
    return (
        f"On held-out {split.noun}s this model did not do clearly better than {rival}. It calls "
        "no fault likely and clears none."
    )
