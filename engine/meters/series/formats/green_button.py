"""The interval readings of a Green Button file as tracks."""

from collections import Counter
from pathlib import Path

import numpy as np

from engine.meters.bills.fuels import FUELS
from engine.meters.green_button import read_green_button
from engine.meters.series.formats.zones import zone_like
from engine.meters.series.tracks import Clock, Source, Track


def green_button_source(path: Path) -> Source:
    """A fuel with no interval readings has its bills, each as one long interval."""
    feed = read_green_button(path)
    metered = {meter.fuel for meter in feed.meters if meter.starts}
    meters = feed.meters + [bills for bills in feed.summaries if bills.fuel not in metered]
    zone = (
        "UTC"
        if feed.utc_offset_s is None
        else zone_like(feed.utc_offset_s, bool(feed.summer_shift_s))
    )
    fuels = Counter(meter.fuel for meter in meters)
    tracks = (
        Track(
            FUELS[meter.fuel].label + f" {meter.name}" * (fuels[meter.fuel] > 1),
            meter.unit,
            np.array(meter.starts, np.int64),
            np.array(meter.amounts, float),
            Clock.UTC,
            zone,
            lengths=np.array(meter.durations_s, np.int64),
        )
        for meter in meters
        if meter.starts
    )
    return Source(path.name, tuple(tracks), tuple(feed.notes))
