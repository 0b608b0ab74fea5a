"""The bundled weather stations."""

import json
from dataclasses import dataclass
from functools import cache

import numpy as np

import resources
from engine.inputs.frames import Floats

STATIONS = resources.ROOT / "climate.json"
HARMONICS = 3


def seasons() -> Floats:
    """The waves, one column each, whose sum makes a station's year."""
    angles = 2 * np.pi * np.outer(np.arange(12), np.arange(1, HARMONICS + 1)) / 12
    return np.column_stack([np.ones(12), np.cos(angles), np.sin(angles)])


@dataclass(frozen=True)
class _Stations:
    names: list[str]
    provinces: list[str]
    positions: Floats
    months: Floats
    """Twelve temperatures, then twelve winds, for each."""


@cache
def stations() -> _Stations:
    listed = json.loads(STATIONS.read_text(encoding="utf-8"))["stations"]
    months = [
        np.concatenate([seasons() @ one[part] for part in ("temperature_c", "wind_m_s")])
        for one in listed
    ]
    return _Stations(
        [one["name"] for one in listed],
        [one["province"] for one in listed],
        np.array([one["position"] for one in listed]),
        np.array(months),
    )
