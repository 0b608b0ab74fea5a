"""The pages of a fault study."""

from collections.abc import Mapping

from engine.faults.custom.model import Predictor, TrackRecord
from engine.faults.levels import SEVERITIES
from engine.faults.study import charts, scores
from engine.faults.study.charts import Curves
from engine.faults.study.classifiers import Setting
from engine.faults.study.contest import Contest
from engine.faults.study.kinds import KINDS
from engine.faults.study.packing import day_evidence
from engine.faults.study.sample import Sample
from engine.faults.study.severity import Grading
from engine.inputs.frames import Ints
from engine.learning.study_charts import ranked_bars
from engine.results.blocks import Block, Column, Message, Table

_MOST_CLASSES_DRAWN = 12
_STACK = "Logistic regression on the answers of itself, a tree and a forest"


def fault_blocks(
    sample: Sample, named: Ints, record: TrackRecord, grading: Grading | None
) -> list[Block]:
    matrix = scores.confusion(sample.codes, named, len(sample.classes))
    blocks: list[Block] = [
        day_evidence(record).table(),
        _matrix("Your model: held-out hours", sample.classes, matrix)
        if len(matrix) <= _MOST_CLASSES_DRAWN
        else charts.confusion("Your model", sample.classes, matrix, numbers=False),
    ]
    if not grading:
        return [
            *blocks,
            Message("The records give too few severities, or none, so neither does the model."),
        ]
    fate = "A diagnosis gives it." if grading.is_sound else "That is too weak, so none is given."
    said = (
        f"Given the fault, its severity was right on {grading.accuracy_pct:.0f} % of "
        f"{len(grading.truth):,} held-out days, against {grading.commonest_pct:.0f} % for each "
        f"fault's commonest severity. {fate} Fault and severity were both right in "
        f"{grading.both_pct:.0f} % of all held-out hours."
    )
    matrix = scores.confusion(grading.truth, grading.named, len(SEVERITIES))
    return [*blocks, _matrix("Severity: held-out days", list(SEVERITIES), matrix, said)]


def _matrix(title: str, names: list[str], matrix: Ints, note: str = "") -> Table:
    """Many classes are numbered, so that the table fits a page."""
    numbered = len(names) > len(SEVERITIES)
    rows = [f"{at}  {name}" for at, name in enumerate(names, 1)] if numbered else names
    heads = [str(at) for at in range(1, len(names) + 1)] if numbered else names
    counts = (
        Column(f"As {head}", its.tolist(), 0) for head, its in zip(heads, matrix.T, strict=True)
    )
    note = f"Each row is what was there, and each column what was named. {note}"
    return Table(title, (Column("Truly", rows), *counts), note.strip())


def classifier_blocks(sample: Sample, contest: Contest, *, wide: bool) -> list[Block]:
    entries = contest.entries
    grids = [kind.grid(wide=wide) for kind in KINDS if kind.name in entries]
    tried = ["; ".join(f"{n} {', '.join(map(str, v))}" for n, v in g.items()) for g in grids]
    tuning = Table(
        "Tuning",
        (
            Column("Classifier", list(entries)),
            Column("Tried", [one or _STACK for one in tried]),
            Column("Best on all folds", [_spelled(one.best.setting) for one in entries.values()]),
        ),
        "The parameters are those of the paper's Table 6. Each fold made its own choice by "
        "cross-validation on the other folds, and the accuracy is that of those choices.",
    )
    points = {
        name: (entry.seconds, scores.balanced_accuracy(sample.codes, entry.named))
        for name, entry in entries.items()
    }
    return [charts.against_time(points), tuning]


def _spelled(setting: Setting) -> str:
    return "; ".join(f"{name} {value}" for name, value in setting.items())


def confusion_blocks(sample: Sample, contest: Contest) -> list[Block]:
    count = len(sample.classes)
    matrices = {
        n: scores.confusion(sample.codes, e.named, count) for n, e in contest.entries.items()
    }
    shares = (
        Column(name, (100 * matrix.diagonal() / matrix.sum(axis=1)).tolist(), 0)
        for name, matrix in matrices.items()
    )
    found = Table("Held-out hours named rightly, %", (Column("Class", sample.classes), *shares))
    numbers = count <= _MOST_CLASSES_DRAWN
    return [
        *(charts.confusion(n, sample.classes, m, numbers=numbers) for n, m in matrices.items()),
        found,
    ]


def importance_blocks(
    sample: Sample, fault: Predictor, by_channel: Mapping[str, float], by_count: Curves
) -> list[Block]:
    names = [feature.name for feature in sample.features[0]]
    shares = dict(zip(names, (100 * fault.importance()).tolist(), strict=True))
    top = sorted(shares, key=lambda name: -shares[name])[:_MOST_CLASSES_DRAWN]
    return [
        ranked_bars(
            "Importance of the channels",
            by_channel,
            "Points of balanced accuracy",
            "Lost when the channel is shuffled among the held-out hours. Channels that can stand "
            "in for one another all look small.",
        ),
        charts.curves(
            "Accuracy against the number of features",
            "Features, the most important first",
            by_count,
            "Each fold ranked the features on its own training hours.",
        ),
        Table(
            "Importance of the features",
            (Column("Feature", top), Column("Share, %", [shares[name] for name in top], 1)),
            f"The first {len(top)} of {len(names)}, by their share of the saved model's "
            + ("gain." if fault.booster else "standardised coefficients."),
        ),
    ]


def noise_blocks(noise: Mapping[bool, Curves]) -> list[Block]:
    """By whether the noise was in the training hours."""
    blocks: list[Block] = []
    for in_training, curves in noise.items():
        noisy, clean = ("training", "held-out")[:: 1 if in_training else -1]
        title = f"Accuracy against noise in the {noisy} hours"
        note = f"Normal noise was added to each hourly reading. The {clean} hours had none."
        label = "Noise, % of the channel's standard deviation"
        levels = next(iter(curves.values()))
        columns = (Column(f"{at} %", [one[at] for one in curves.values()], 0) for at in levels)
        table = Table(
            f"Balanced accuracy, %, by {noisy} noise",
            (Column("Classifier", list(curves)), *columns),
        )
        blocks += [charts.curves(title, label, curves, note), table]
    return blocks
