import re

import numpy as np
import pytest

from engine.results.blocks import Axis, Bars, Chart, Labels
from engine.results.charts import to_pixels, to_svg
from engine.results.lettering import width_inches
from engine.results.palette import LIGHT

SIZE = (4.0, 2.0)
CHART = Chart(
    "Use",
    Axis("Month", 0, 10, ticks=((2, "Jan"), (8, "Feb"), (12, "Beyond"))),
    Axis("kWh", 0, 4, ticks=((0, "0"), (4, "4000"))),
    (
        Bars((2.0, 8.0), (1.0, 3.0), role="measured", label="$1 or $2 <b>"),
        Labels((8.0, 8.0), (3.5, 9.0), ("Peak", "Above")),
    ),
)


def places_of_words():
    """In points from the top left corner, to the start of each word's foot."""
    svg = to_svg(CHART, SIZE)
    found = re.findall(r"translate\(([\d.]+) ([\d.]+)\)[^>]*>([^<]*)</text>", svg)
    return {text: (float(x), float(y)) for x, y, text in found}


def test_words_stay_text_and_those_beyond_the_axes_are_left_out():
    words = {"Jan", "Feb", "Month", "0", "4000", "kWh", "Peak", "$1 or $2 &lt;b&gt;"}
    assert set(places_of_words()) == words


def test_words_stand_at_their_places():
    places = places_of_words()

    def along(word, share, points=8.5):
        return places[word][0] + 72 * share * width_inches(word, points)

    assert along("0", 1) == pytest.approx(along("4000", 1), abs=0.01)
    assert along("Peak", 0.5, 7.5) == pytest.approx(along("Feb", 0.5), abs=0.01)
    assert places["4000"][1] < places["Peak"][1] < places["0"][1] < places["Jan"][1]


def test_bars_stand_over_their_ticks_and_to_scale():
    content, width, height = to_pixels(CHART, SIZE, 144, LIGHT)
    pixels = np.frombuffer(content, np.uint8).reshape(height, width, 4)[40:, :, :3]
    filled = (pixels == list(bytes.fromhex(LIGHT.measured[1:]))).all(axis=2).sum(axis=0)
    january, february = (filled[round(2 * places_of_words()[m][0]) + 12] for m in ("Jan", "Feb"))
    assert february / january == pytest.approx(3, abs=0.1)
