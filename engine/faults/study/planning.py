"""What a fault study would do with a table, and what the user may decide."""

from dataclasses import dataclass

from engine.faults.study import bundled, splits
from engine.faults.study.kinds import KINDS, XGBOOST, Kind
from engine.faults.study.sample import Sample, sample_of
from engine.inputs.words import counted, some_of
from engine.learning.own_records import OwnRecords
from engine.learning.study import Choices, Extra, Plan

WIDE, NOISY_TRAINING = "wide_tuning", "noisy_training"
_MOST_DAYS, _MOST_ROWS, _MOST_CELLS = 600, 2_400, 150_000
_FINAL_FIT_TIMES = 10
_FITS_TO_TUNE = 8
"""Four without one fold and six without two, counted by their size."""


@dataclass(frozen=True)
class Effort:
    """A large table is compared on some of its days, so that the default run stays quick."""

    sample: Sample
    most_rows: int

    @classmethod
    def of(cls, whole: Sample) -> "Effort":
        sample = whole.thinned(_MOST_DAYS)
        width = len(sample.features[0]) * max(len(sample.classes) / 7, 1)
        return cls(sample, int(min(max(_MOST_CELLS / width, 600), _MOST_ROWS)))

    @property
    def final_rows(self) -> int:
        return _FINAL_FIT_TIMES * self.most_rows

    def one_fit(self, kind: Kind) -> float:
        """Seconds."""
        sample = self.sample
        rows = min(max(0.75 * len(sample), 500), self.most_rows)  # a tiny fit is mostly overhead
        size: float = (rows / 1_000) ** kind.growth * (0.75 + 0.25 * len(sample.features[0]) / 100)
        return kind.seconds * size * (len(sample.classes) / 7 if kind.by_class else 1)

    def tuning(self, kind: Kind, *, wide: bool = False) -> float:
        size = kind.size(wide=wide)
        fits = _FITS_TO_TUNE * size if size > 1 else splits.FOLDS
        return self.one_fit(kind) * fits * kind.trees(wide=wide) / kind.trees(wide=False)


def kinds_asked(choices: Choices) -> list[Kind]:
    return [kind for kind in KINDS if not kind.extra or kind.extra in choices.extras]


def notes_on(whole: Sample, effort: Effort, noun: str) -> list[str]:
    notes = [*whole.notes, *splits.lone_classes(whole, noun)]
    if effort.sample.day_count < whole.day_count:
        notes.append(
            f"The classifiers are compared on {effort.sample.day_count:,} of the "
            f"{whole.day_count:,} days, spread evenly over the classes. The saved model "
            "learns from hours of all of them."
        )
    return notes


def plan(records: OwnRecords, choices: Choices) -> Plan:
    whole = sample_of(records, choices)
    effort = Effort.of(whole)
    pick, why_not = splits.split_pick(effort.sample), bundled.why_not(whole)
    faults = [whole.classes[code] for code in whole.faults]
    summary = (
        f"{counted(records.count, 'row')} give {counted(len(whole), 'labelled hour')} on "
        f"{counted(whole.day_count, 'day')}, with {counted(len(whole.units), 'channel')} and "
        f"{counted(len(faults), 'fault')}: {some_of(faults)}."
    )
    quick = kinds_asked(Choices())
    trees = effort.one_fit(next(kind for kind in KINDS if kind.name == XGBOOST))
    seconds = 1 + records.count * len(whole.units) * 4e-7 + 30 * trees + 3 * (not why_not)
    return Plan(
        summary,
        seconds + sum(map(effort.tuning, quick)),
        [
            *notes_on(whole, effort, choices.of(pick)),
            *[f"Bundled model: {why_not}"] * bool(why_not),
        ],
        [*whole.picks, pick],
        _extras(effort, quick),
    )


def _extras(effort: Effort, quick: list[Kind]) -> list[Extra]:
    wider = sum(effort.tuning(kind, wide=True) - effort.tuning(kind) for kind in quick)
    return [
        *(
            Extra(kind.extra, f"Also try: {kind.name}", effort.tuning(kind))
            for kind in KINDS
            if kind.extra
        ),
        Extra(
            NOISY_TRAINING,
            "Add noise to the training hours too, as the paper does",
            3 * splits.FOLDS * sum(map(effort.one_fit, quick)),
        ),
        Extra(WIDE, "Tune over more of the paper's Table 6", wider),
    ]
