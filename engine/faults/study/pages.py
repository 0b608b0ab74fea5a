"""The pages of a fault study, and their charts."""

import math
from collections.abc import Mapping
from itertools import cycle

import numpy as np

from engine.faults.custom.model import DayCounts, Predictor, TrackRecord
from engine.faults.levels import SEVERITIES
from engine.faults.study import validation
from engine.faults.study.classifiers import CLASSIFIERS, Setting
from engine.faults.study.severity import Grading
from engine.faults.study.training_set import LabelledHours
from engine.faults.study.validation import NestedValidation
from engine.inputs.frames import Ints
from engine.learning.card import Evidence
from engine.learning.study_result import ranked_bars
from engine.results.axes import around
from engine.results.blocks import (
    KINDS,
    Axis,
    Block,
    Chart,
    Column,
    Heatmap,
    Labels,
    Layer,
    Line,
    Message,
    Points,
    Table,
    series,
)

Curves = Mapping[str, Mapping[int, float]]
_ACCURACY = "Balanced accuracy, %"
_MARKERS = "os^Dv<>p"
_MOST_CLASSES_DRAWN = 12
_STACK = "Logistic regression on the answers of itself, a tree and a forest"


def day_evidence(record: TrackRecord) -> Evidence:
    def may_say(counts: DayCounts) -> str:
        earned = {
            "likely": counts.can_be_likely(),
            "possible": True,
            "clear": counts.can_be_cleared(),
        }
        return "possible" if record.weakness else ", ".join(s for s, yes in earned.items() if yes)

    return Evidence(
        "Each fault on held-out days",
        "A diagnosis says “likely” only of a fault that was named rightly on at least three days "
        "and seldom wrongly, and “clear” only of one that was found on four days in five.",
        ["Fault", "A diagnosis may say", "Days with it", "Found", "Days without", "Named wrongly"],
        [None, None, 0, 0, 0, 0],
        [
            [name, may_say(t), t.found + t.missed, t.found, t.false + t.quiet, t.false]
            for name, t in record.faults.items()
        ],
    )


def fault_blocks(
    sample: LabelledHours, named: Ints, record: TrackRecord, grading: Grading | None
) -> list[Block]:
    matrix = validation.confusion(sample.codes, named, len(sample.classes))
    blocks: list[Block] = [
        day_evidence(record).table(),
        _matrix("Your model: held-out hours", sample.classes, matrix)
        if len(matrix) <= _MOST_CLASSES_DRAWN
        else _confusion_chart("Your model", sample.classes, matrix, numbers=False),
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
    matrix = validation.confusion(grading.truth, grading.named, len(SEVERITIES))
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


def classifier_blocks(
    sample: LabelledHours, trials: NestedValidation, *, wide: bool
) -> list[Block]:
    classifiers = trials.classifiers
    grids = [kind.grid(wide=wide) for kind in CLASSIFIERS if kind.name in classifiers]
    tried = ["; ".join(f"{n} {', '.join(map(str, v))}" for n, v in g.items()) for g in grids]
    tuning = Table(
        "Tuning",
        (
            Column("Classifier", list(classifiers)),
            Column("Tried", [one or _STACK for one in tried]),
            Column(
                "Best on all folds", [_spelled(one.best.setting) for one in classifiers.values()]
            ),
        ),
        "The parameters are those of the paper's Table 6. Each fold made its own choice by "
        "cross-validation on the other folds, and the accuracy is that of those choices.",
    )
    points = {
        name: (tuned.seconds, validation.balanced_accuracy(sample.codes, tuned.named))
        for name, tuned in classifiers.items()
    }
    return [_time_chart(points), tuning]


def _spelled(setting: Setting) -> str:
    return "; ".join(f"{name} {value}" for name, value in setting.items())


def confusion_blocks(sample: LabelledHours, trials: NestedValidation) -> list[Block]:
    count = len(sample.classes)
    matrices = {
        n: validation.confusion(sample.codes, e.named, count) for n, e in trials.classifiers.items()
    }
    shares = (
        Column(name, (100 * matrix.diagonal() / matrix.sum(axis=1)).tolist(), 0)
        for name, matrix in matrices.items()
    )
    found = Table("Held-out hours named rightly, %", (Column("Class", sample.classes), *shares))
    numbers = count <= _MOST_CLASSES_DRAWN
    return [
        *(_confusion_chart(n, sample.classes, m, numbers=numbers) for n, m in matrices.items()),
        found,
    ]


def importance_blocks(
    sample: LabelledHours, fault: Predictor, by_channel: Mapping[str, float], by_count: Curves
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
        _curves_chart(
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
        noisy, clean = ("training", "held-out") if in_training else ("held-out", "training")
        title = f"Accuracy against noise in the {noisy} hours"
        note = f"Normal noise was added to each hourly reading. The {clean} hours had none."
        label = "Noise, % of the channel's standard deviation"
        levels = next(iter(curves.values()))
        columns = (Column(f"{at} %", [one[at] for one in curves.values()], 0) for at in levels)
        table = Table(
            f"Balanced accuracy, %, by {noisy} noise",
            (Column("Classifier", list(curves)), *columns),
        )
        blocks += [_curves_chart(title, label, curves, note), table]
    return blocks


def _time_chart(points: Mapping[str, tuple[float, float]]) -> Chart:
    """Each classifier's seconds and accuracy."""
    x = series(math.log10(max(seconds, 1e-3)) for seconds, _ in points.values())
    y = series(accuracy for _, accuracy in points.values())
    low, high = math.floor(min(x)), math.floor(max(x)) + 1
    ticks = tuple((float(power), f"{10.0**power:g}") for power in range(low, high + 1))
    return Chart(
        "Accuracy against run time",
        Axis("Seconds for one fit", low, high, ticks=ticks),
        _accuracy_axis(list(y)),
        tuple(
            Points(x[at : at + 1], y[at : at + 1], role, name, marker)
            for at, (name, role, marker) in enumerate(zip(points, cycle(KINDS), cycle(_MARKERS)))
        ),
        "On held-out hours. Higher and further left is better.",
    )


def _accuracy_axis(values: list[float]) -> Axis:
    """At least ten points high, so that differences of chance do not look large."""
    axis = around(_ACCURACY, [min(values) - 4.5, max(values) + 4.5])
    return Axis(_ACCURACY, max(axis.low, 0), min(axis.high, 102))


def _curves_chart(title: str, label: str, lines: Curves, note: str) -> Chart:
    """The values of x stand evenly apart."""
    places = list(next(iter(lines.values())))
    x = series(range(len(places)))
    layers = tuple(
        Line(x, series(line.values()), role, name, dashed=at >= len(KINDS))
        for at, (role, (name, line)) in enumerate(zip(cycle(KINDS), lines.items()))
    )
    ticks = tuple(zip(x, map(str, places), strict=True))
    y = _accuracy_axis([value for line in lines.values() for value in line.values()])
    return Chart(title, Axis(label, -0.2, len(x) - 0.8, ticks=ticks), y, layers, note)


def _confusion_chart(title: str, classes: list[str], matrix: Ints, *, numbers: bool) -> Chart:
    """Each true class's hours in %, the first class at the top."""
    count = len(classes)
    shares = (100 * matrix / matrix.sum(axis=1, keepdims=True))[::-1]
    layers: list[Layer] = [Heatmap(tuple(map(series, shares)), 0, 100, role="estimated")]
    if numbers:
        rows, columns = np.nonzero(shares >= 0.5)
        texts = tuple(f"{share:.0f}" for share in shares[rows, columns])
        layers.append(Labels(series(columns), series(rows), texts))
    shown = range(0, count, 1 if numbers else -(-count // 10))
    across = tuple((float(at), str(at + 1)) for at in shown)
    down = tuple((float(count - 1 - at), f"{at + 1}  {classes[at]}") for at in shown)
    return Chart(
        title,
        Axis("Named as, % of the row's hours", -0.5, count - 0.5, ticks=across),
        Axis("", -0.5, count - 0.5, ticks=down),
        tuple(layers),
    )
