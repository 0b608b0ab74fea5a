"""The fault study from start to end: its plan, its run, the comparison and the model file."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from engine.faults import SUBJECT
from engine.faults.custom.diagnosis import holds_for
from engine.faults.custom.model import (
    ChannelDomain,
    CustomFaultModel,
    Predictor,
    TrackRecord,
    usual_sets,
)
from engine.faults.study import bundled, pages, sensitivity, severity, splits, validation
from engine.faults.study.classifiers import (
    CLASSIFIERS,
    LOGISTIC,
    XGBOOST,
    Classifier,
    TrainingSet,
    fit_predictor,
)
from engine.faults.study.pages import day_evidence
from engine.faults.study.splits import Split
from engine.faults.study.training_set import LabelledHours, labelled_hours
from engine.faults.study.validation import Folds, NestedValidation, cross_validate
from engine.inputs.frames import Ints
from engine.inputs.words import counted, some_of
from engine.learning.card import Card, Evidence
from engine.learning.comparison import BUNDLED, Candidate, Comparison, Metric
from engine.learning.model_file import ModelFile
from engine.learning.records import TrainingTable
from engine.learning.study import Choices, Extra, Plan, Trained
from engine.progress import Progress, within
from engine.results.blocks import Section
from engine.site.series.units import is_amount

WIDE, NOISY_TRAINING = "wide_tuning", "noisy_training"
_MOST_DAYS, _MOST_ROWS, _MOST_CELLS = 600, 2_400, 150_000
"""For the comparison, and for each of its fits. They keep a default run to about half a minute."""
_FINAL_FIT_TIMES = 10
_FITS_TO_TUNE = 8
"""Four without one fold and six without two, counted by their size."""


@dataclass(frozen=True)
class Effort:
    """A large table is compared on some of its days, so that the default run stays quick."""

    sample: LabelledHours
    most_rows: int

    @classmethod
    def of(cls, whole: LabelledHours) -> "Effort":
        sample = whole.thinned(_MOST_DAYS)
        width = len(sample.features[0]) * max(len(sample.classes) / 7, 1)
        return cls(sample, int(min(max(_MOST_CELLS / width, 600), _MOST_ROWS)))

    @property
    def final_rows(self) -> int:
        return _FINAL_FIT_TIMES * self.most_rows

    def one_fit(self, kind: Classifier) -> float:
        """Seconds."""
        sample = self.sample
        rows = min(max(0.75 * len(sample), 500), self.most_rows)  # a tiny fit is mostly overhead
        size: float = (rows / 1_000) ** kind.growth * (0.75 + 0.25 * len(sample.features[0]) / 100)
        return kind.seconds * size * (len(sample.classes) / 7 if kind.by_class else 1)

    def tuning(self, kind: Classifier, *, wide: bool = False) -> float:
        size = kind.size(wide=wide)
        fits = _FITS_TO_TUNE * size if size > 1 else splits.FOLDS
        return self.one_fit(kind) * fits * kind.trees(wide=wide) / kind.trees(wide=False)


def _classifiers_asked(choices: Choices) -> list[Classifier]:
    return [kind for kind in CLASSIFIERS if not kind.extra or kind.extra in choices.extras]


def _notes(whole: LabelledHours, effort: Effort, noun: str) -> list[str]:
    notes = [*whole.notes, *splits.lone_classes(whole, noun)]
    if effort.sample.day_count < whole.day_count:
        notes.append(
            f"The classifiers are compared on {effort.sample.day_count:,} of the "
            f"{whole.day_count:,} days, spread evenly over the classes. The saved model "
            "learns from hours of all of them."
        )
    return notes


def plan(records: TrainingTable, choices: Choices) -> Plan:
    whole = labelled_hours(records, choices)
    effort = Effort.of(whole)
    pick, why_not = splits.split_pick(effort.sample), bundled.why_not(whole)
    faults = [whole.classes[code] for code in whole.faults]
    summary = (
        f"{counted(records.count, 'row')} give {counted(len(whole), 'labelled hour')} on "
        f"{counted(whole.day_count, 'day')}, with {counted(len(whole.units), 'channel')} and "
        f"{counted(len(faults), 'fault')}: {some_of(faults)}."
    )
    quick = _classifiers_asked(Choices())
    trees = effort.one_fit(next(kind for kind in CLASSIFIERS if kind.name == XGBOOST))
    seconds = 1 + records.count * len(whole.units) * 4e-7 + 30 * trees  # fitted to runs on one core
    seconds += sum(map(effort.tuning, quick))
    notes = _notes(whole, effort, choices.of(pick))
    if why_not:
        notes.append(f"{BUNDLED}: {why_not}")
    else:
        seconds += 3
    return Plan(summary, seconds, notes, [*whole.picks, pick], _extras(effort, quick))


def _extras(effort: Effort, quick: list[Classifier]) -> list[Extra]:
    wider = sum(effort.tuning(kind, wide=True) - effort.tuning(kind) for kind in quick)
    return [
        *(
            Extra(kind.extra, f"Also try: {kind.name}", effort.tuning(kind))
            for kind in CLASSIFIERS
            if kind.extra
        ),
        Extra(
            NOISY_TRAINING,
            "Add noise to the training hours too, as the paper does",
            3 * splits.FOLDS * sum(map(effort.one_fit, quick)),
        ),
        Extra(WIDE, "Tune over more of the paper's Table 6", wider),
    ]


def run(records: TrainingTable, choices: Choices, progress: Progress) -> Trained:
    progress(0.01, "Checking the records")
    whole = labelled_hours(records, choices)
    effort = Effort.of(whole)
    sample, wide = effort.sample, WIDE in choices.extras
    split = splits.Split.of(sample, choices.of(splits.split_pick(sample)))
    splits.require_repeats(sample, split.noun)
    folds, kinds = Folds.of(sample, split, effort.most_rows), _classifiers_asked(choices)
    trials = cross_validate(folds, kinds, within(progress, 0.05, 0.65), wide=wide)
    named, best = trials.saved.named, trials.saved.best

    tick = partial(progress, 0.65, "Trying the bundled model and simple guesses")
    by_bundled = bundled.why_not(whole) or bundled.named_by_bundled(sample, whole, tick)
    comparison = _compare(
        sample, split, trials, by_bundled, sensitivity.by_weather(sample, folds, tick)
    )

    tick = partial(progress, 0.72, "Fitting the best model to all the days")
    train = TrainingSet(whole.features[1], whole.codes, whole.days).at_most(effort.final_rows)
    fault = fit_predictor(best.name, best.setting, train, tick)
    grading = severity.grading(sample, split, named, effort.most_rows, tick)
    graded = grading.accuracy_pct / 100 if grading and grading.is_sound else None
    record = TrackRecord(
        validation.day_counts(sample, named), split.noun, comparison.weakness, graded
    )
    grader = severity.fit_severity(whole, effort.final_rows, tick) if graded else None
    model = CustomFaultModel(whole.classes, _domain_of(whole, fault), record, fault, grader)

    tick = partial(progress, 0.8, "Weighing the channels and features")
    importance = sensitivity.channel_importance(sample, trials, tick)
    by_count = sensitivity.by_feature_count(trials, tick)
    tick = partial(progress, 0.92, "Adding noise")
    ways = (False, True) if NOISY_TRAINING in choices.extras else (False,)
    noise = {way: sensitivity.by_noise(sample, trials, tick, in_training=way) for way in ways}
    sections = [
        Section("Faults", pages.fault_blocks(sample, named, record, grading)),
        Section("Classifiers", pages.classifier_blocks(sample, trials, wide=wide)),
        Section("Confusion", pages.confusion_blocks(sample, trials)),
        Section("Importance", pages.importance_blocks(sample, fault, importance, by_count)),
        Section("Noise", pages.noise_blocks(noise)),
    ]
    notes = _notes(whole, effort, split.noun)
    return Trained(
        comparison, _model_file(whole, model, best.name, len(train.codes)), sections, notes
    )


# The comparison, and whether the custom model has earned any trust.

COMMONEST, WEATHER = "Commonest class", "Weather and clock alone"
METRICS = (
    Metric(
        "balanced_accuracy_pct", "Balanced accuracy", 0, "%",
        "the share of each class's hours that were named rightly, averaged over the classes.", True,
    ),
    Metric("accuracy_pct", "Accuracy", 0, "%", higher_is_better=True),
    Metric("f1", "F1", 2, higher_is_better=True),
    Metric("false_alarm_pct", "False alarms", 0, "%", "healthy hours that were given a fault."),
    Metric("seconds", "One fit", 3, "s"),
)  # fmt: skip
_ONE_TAIL = 0.05
_FEW_GROUPS = 20


def _compare(
    sample: LabelledHours,
    split: Split,
    trials: NestedValidation,
    by_bundled: Ints | str,
    by_weather: Ints | None,
) -> Comparison:
    """`by_bundled` is the bundled model's answers, or why it gave none."""
    saved, commonest = trials.saved, np.full(len(sample), np.bincount(sample.codes).argmax())
    candidates = [
        Candidate(BUNDLED, "bundled", {}, by_bundled)
        if isinstance(by_bundled, str)
        else Candidate(BUNDLED, "bundled", validation.figures(sample, by_bundled), bundled.HOW),
        Candidate(
            f"Your model ({saved.best.name})",
            "own",
            validation.figures(sample, saved.named) | {"seconds": saved.seconds},
            f"Each fold chose between {LOGISTIC.lower()} and {XGBOOST}, which a model file can "
            "hold, so this figure includes the risk of a wrong choice. The best of the single "
            "classifiers below is partly best by luck.",
        ),
    ]
    for kind in CLASSIFIERS:
        tuned = trials.classifiers.get(kind.name)
        figures = (
            validation.figures(sample, tuned.named) | {"seconds": tuned.seconds} if tuned else {}
        )
        failed = "Too few days for its own folds." if kind.name in trials.failed else ""
        candidates.append(Candidate(kind.name, "comparison", figures, failed))
    for name, named in ((WEATHER, by_weather), (COMMONEST, commonest)):
        if named is not None:
            candidates.append(Candidate(name, "comparison", validation.figures(sample, named)))
    caveat = _caveat(sample, split, saved.named, commonest)
    weakness = _weakness(sample, split, saved.named, commonest, by_weather)
    return Comparison(
        METRICS, candidates, len(sample), split.method(), caveat, weakness, names_rival=False
    )


def _caveat(sample: LabelledHours, split: Split, named: Ints, commonest: Ints) -> str:
    draws = validation.bootstrapped(sample.codes, named, split.groups)
    low, high = np.quantile(draws, [_ONE_TAIL, 1 - _ONE_TAIL])
    count = int(split.groups.max()) + 1
    low = min(low, 100 * _ONE_TAIL ** (1 / count))  # all that even a perfect score would prove
    right, guessed = (validation.accuracy(sample.codes, one) for one in (named, commonest))
    said = (
        f"On other {split.noun}s yours could get {low:.0f} to {high:.0f} % (90 % range). It named "
        f"{right:.0f} % of the hours rightly; always saying “{sample.classes[commonest[0]]}” gets "
        f"{guessed:.0f} %."
    )
    if count < _FEW_GROUPS:
        said += f" With so few {split.noun}s, all these figures are rough."
    return said


def _weakness(
    sample: LabelledHours, split: Split, named: Ints, commonest: Ints, by_weather: Ints | None
) -> str:
    truth = sample.codes

    def beats(rival: Ints) -> bool:
        ours, theirs = (validation.bootstrapped(truth, one, split.groups) for one in (named, rival))
        return bool(np.quantile(ours - theirs, _ONE_TAIL) > 0)

    if not sample.has_healthy:
        return (
            "This model has seen no healthy readings, so it names some fault in any. It calls no "
            "fault likely and clears none."
        )
    is_more_accurate = validation.accuracy(truth, named) > validation.accuracy(truth, commonest)
    if not (is_more_accurate and beats(commonest)):
        rival = "always naming the commonest class"
    elif by_weather is not None and not beats(by_weather):
        rival = "the weather and the clock alone, so it may know the season rather than the fault"
    else:
        return ""
    return (
        f"On held-out {split.noun}s this model did not do clearly better than {rival}. It calls "
        "no fault likely and clears none."
    )


# The model file and its card.

_EVEN_SHARE = 0.25
"""Of the channels' weights, so that one which the model hardly uses still counts as missing."""
_METHOD = (
    "It classifies each hour from that hour's readings and its day's, names a fault on the days "
    "when enough hours agree, and weighs their number against its own false alarms. A probability "
    "is how often it was right when it named that fault on a held-out day. It gives no excess "
    "energy and makes no schedule checks. Wattwalk did not check the labels: confirm each finding "
    "on site."
)


def _domain_of(sample: LabelledHours, fault: Predictor) -> ChannelDomain:
    leaned = dict.fromkeys(sample.units, 1e-9)
    for feature, share in zip(sample.features[0], fault.importance(), strict=True):
        for name in feature.channels:
            leaned[name] += share / len(feature.channels)
    shares = np.array(list(leaned.values()))
    weights = (1 - _EVEN_SHARE) * shares / shares.sum() + _EVEN_SHARE / len(shares)
    ranges = sample.frame.agg(["min", "max"]).fillna(0).to_numpy().T
    return ChannelDomain(
        sample.units,
        ranges.tolist(),
        weights.tolist(),
        usual_sets(sample.frame),
        sample.timed,
        sample.step_s,
        sample.fewest_hours,
    )


def _channel_evidence(domain: ChannelDomain) -> Evidence:
    rows = zip(domain.units.items(), domain.ranges, domain.weights, strict=True)
    return Evidence(
        "Channels that it reads",
        "A file to diagnose needs them under these names. The range is that of the hourly means.",
        ["Channel", "Unit", "Lowest", "Highest", "Leaned on, %"],
        [None, None, 2, 2, 0],
        [
            [name, f"{unit} an hour" if is_amount(unit) else unit, *span, 100 * weight]
            for (name, unit), span, weight in sorted(rows, key=lambda row: -row[2])
        ],
    )


def _model_file(sample: LabelledHours, model: CustomFaultModel, kind: str, hours: int) -> ModelFile:
    record, domain = model.record, model.domain
    card = Card(
        SUBJECT,
        kind,
        f"{kind}, fitted to {hours:,} labelled hours of {counted(sample.day_count, 'day')}.",
        [],
        "",
        [*filter(None, [record.weakness]), f"Holds for: {holds_for(record.held_out_by)}", _METHOD],
        list(domain.units),
        dict(zip(domain.units, domain.ranges, strict=True)),
        [day_evidence(record), _channel_evidence(domain)],
    )
    return ModelFile(card, *model.stored())
