"""A fitted model as a model file, with its card."""

import numpy as np

from engine.faults import SUBJECT
from engine.faults.custom.diagnosis import holds_for
from engine.faults.custom.model import (
    ChannelDomain,
    CustomFaultModel,
    DayCounts,
    Predictor,
    TrackRecord,
    usual_sets,
)
from engine.faults.study.sample import Sample
from engine.inputs.words import counted
from engine.learning.card import Card, Evidence
from engine.learning.model_file import ModelFile
from engine.site.series.units import is_amount

_EVEN_SHARE = 0.25
"""Of the channels' weights, so that one which the model hardly uses still counts as missing."""
_METHOD = (
    "It classifies each hour from that hour's readings and its day's, names a fault on the days "
    "when enough hours agree, and weighs their number against its own false alarms. A probability "
    "is how often it was right when it named that fault on a held-out day. It gives no excess "
    "energy and makes no schedule checks. Wattwalk did not check the labels: confirm each finding "
    "on site."
)


def reach_of(sample: Sample, fault: Predictor) -> ChannelDomain:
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


def day_evidence(record: TrackRecord) -> Evidence:
    def may_say(tally: DayCounts) -> str:
        earned = {
            "likely": tally.can_be_likely(),
            "possible": True,
            "clear": tally.can_be_cleared(),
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


def _channel_evidence(reach: ChannelDomain) -> Evidence:
    rows = zip(reach.units.items(), reach.ranges, reach.weights, strict=True)
    return Evidence(
        "Channels that it reads",
        "A file to diagnose needs them under these names. The range is that of the hourly means.",
        ["Channel", "Unit", "Lowest", "Highest", "Leaned on, %"],
        [None, None, 2, 2, 0],
        [
            [name, unit + " an hour" * is_amount(unit), *span, 100 * weight]
            for (name, unit), span, weight in sorted(rows, key=lambda row: -row[2])
        ],
    )


def model_file(sample: Sample, model: CustomFaultModel, kind: str, hours: int) -> ModelFile:
    record, reach = model.record, model.domain
    card = Card(
        SUBJECT,
        kind,
        f"{kind}, fitted to {hours:,} labelled hours of {counted(sample.day_count, 'day')}.",
        [],
        "The records are their owner's.",
        [*filter(None, [record.weakness]), f"Holds for: {holds_for(record.held_out_by)}", _METHOD],
        list(reach.units),
        dict(zip(reach.units, reach.ranges, strict=True)),
        [day_evidence(record), _channel_evidence(reach)],
    )
    return ModelFile(card, *model.stored())
