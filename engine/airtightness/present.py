"""A house's present figure: the measured one if there is one, else the estimate."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from engine.airtightness import aging
from engine.airtightness.wording import ach50_text
from engine.inputs.frames import Floats
from engine.inputs.records import Record
from engine.results.blocks import Basis


@dataclass(frozen=True)
class PresentFigure:
    basis: Basis
    ach50: float
    low: float
    high: float
    year: int = 0
    age: int = 0
    curve: aging.Curve = aging.PUBLISHED

    @property
    def name(self) -> str:
        return "Measured" if self.basis == "measured" else "Estimate"

    @property
    def text(self) -> str:
        """A measurement deserves one more decimal than an estimate."""
        return f"{self.ach50:.2f}" if self.basis == "measured" else ach50_text(self.ach50)

    def project(self, years_on: ArrayLike) -> tuple[Floats, Floats, Floats]:
        """The curve, and a band that carries this figure's range and that of the aging."""
        least, most = aging.growth_limits(self.age, years_on, self.curve)
        growth = aging.growth(self.age, years_on, self.curve)
        return self.ach50 * growth, self.low * least, self.high * most

    def as_built(self) -> tuple[float, float, float] | None:
        """What the curve implies at completion, with the same two ranges."""
        implied = float(aging.as_built_ach50(self.ach50, self.age, self.curve))
        if np.isnan(implied) or not self.age:
            return None
        least, most = aging.growth_limits(0, self.age, self.curve)
        return implied, self.low / float(most), self.high / float(least)


def present_figure(record: Record) -> PresentFigure | None:
    """None when the house has no figure. Its year and age are zero: `dated_figure` sets them."""
    measured = record.number("ach50")
    estimate, low, high = (record.number(f"ach50_{end}") for end in ("estimate", "low", "high"))
    if measured is not None:
        return PresentFigure("measured", measured, measured, measured)
    if estimate is None or low is None or high is None:
        return None
    return PresentFigure("estimated", estimate, low, high)


def dated_figure(record: Record) -> PresentFigure | None:
    """None when the house has no figure, or no age to project it from."""
    figure, year, built = present_figure(record), record.number("year"), record.number("year_built")
    if figure is None or year is None or built is None:
        return None
    curve = aging.Curve.read(record.text("aging_curve"))
    return replace(figure, year=int(year), age=int(year - built), curve=curve)
