"""The contest as a comparison, and whether its model has earned any trust."""

from dataclasses import dataclass

import numpy as np

from engine.faults.days import Whole
from engine.faults.study import bundled, scores
from engine.faults.study.contest import Contest
from engine.faults.study.kinds import KINDS, LOGISTIC, XGBOOST
from engine.faults.study.sample import Sample
from engine.faults.study.splits import Split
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
    Measure("seconds", "One fit", 2, "s"),
)  # fmt: skip
_UNLUCKY = 0.05
_FEW_GROUPS = 20


@dataclass(frozen=True)
class FaultComparison(Comparison):
    weakness: str = ""

    def verdict(self) -> str:
        if self.recommended.kind == "bundled":
            return " ".join(filter(None, [super().verdict(), self.weakness]))
        own = self.best_own
        advice = "Do not rely on" if self.weakness else "Use"
        rival = self.bundled and self.bundled.scores and self._figure(self.bundled)
        against = f", against {rival} for the bundled model" * bool(rival)
        said = f"{advice} “{own.name}”: its balanced accuracy is {self._figure(own)}{against}."
        return " ".join(filter(None, [said, self.doubt, self.weakness]))


def compare(
    sample: Sample,
    split: Split,
    contest: Contest,
    by_bundled: Whole | str,
    by_weather: Whole | None,
) -> FaultComparison:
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
    return FaultComparison(MEASURES, candidates, len(sample), split.method(), doubt, weakness)


def _doubt(sample: Sample, split: Split, named: Whole, commonest: Whole) -> str:
    draws = scores.resampled(sample.codes, named, split.groups)
    low, high = np.quantile(draws, [_UNLUCKY, 1 - _UNLUCKY])
    right, guessed = (scores.accuracy(sample.codes, one) for one in (named, commonest))
    said = (
        f"That could be {low:.0f} to {high:.0f} % on other {split.noun}s (90 % range). It named "
        f"{right:.0f} % of the hours rightly; always saying “{sample.classes[commonest[0]]}” gets "
        f"{guessed:.0f} %."
    )
    rough = f" With so few {split.noun}s, all these figures are rough."
    return said + rough * bool(split.groups.max() + 1 < _FEW_GROUPS)


def _weakness(
    sample: Sample, split: Split, named: Whole, commonest: Whole, by_weather: Whole | None
) -> str:
    truth = sample.codes

    def beats(rival: Whole) -> bool:
        ours, theirs = (scores.resampled(truth, one, split.groups) for one in (named, rival))
        return bool(np.quantile(ours - theirs, _UNLUCKY) > 0)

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
