"""Terms, equations and figures in an auditor's words and units."""

from dataclasses import dataclass
from functools import cached_property

from engine.baseline.arx.candidates import CLOCK
from engine.baseline.arx.fields import METHOD
from engine.baseline.arx.outcome import ArxOutcome, Chosen
from engine.baseline.arx.terms import Term
from engine.inputs.dates import in_words
from engine.inputs.frames import Floats
from engine.inputs.units import TEMPERATURE, Unit, UnitSystem
from engine.inputs.words import counted
from engine.results.wording import decimals_for, number
from engine.site.series.units import CELSIUS, bare_name, unit_in


def method_name(code: str) -> str:
    return METHOD.labels[code].replace(" ", "\N{NO-BREAK SPACE}")


def with_digits(value: float, digits: int = 3) -> str:
    """At least so many, and never in powers of ten."""
    return number(value, min(decimals_for(value, digits), 12))


def r2_text(value: float | None) -> str:
    """With the digits that tell 0.9991 from 0.9999."""
    if value is None:
        return ""
    return number(value, 4 if value > 0.99 else 2) if value > -10 else "under −10"


@dataclass(frozen=True)
class Wording:
    outcome: ArxOutcome
    system: UnitSystem

    def unit_of(self, channel: str) -> Unit:
        symbol = self.outcome.units.get(channel, "")
        return TEMPERATURE.shown_in(self.system) if symbol == CELSIUS else Unit(symbol)

    @property
    def unit(self) -> Unit:
        return self.unit_of(self.outcome.target)

    def name(self, channel: str) -> str:
        """Without a unit that no longer holds, as `(°F)` or `(kW)` may not."""
        bare, names = bare_name(channel), self.outcome.units
        if channel not in names or unit_in(channel) in ("", self.unit_of(channel).symbol):
            return channel.removeprefix(CLOCK)
        return bare if sum(bare_name(name) == bare for name in names) == 1 else channel

    @property
    def target(self) -> str:
        return self.name(self.outcome.target)

    @property
    def ahead(self) -> str:
        return "day" if self.outcome.step_hours < 24 else "week"

    def titled(self, label: str, channel: str = "") -> str:
        """With the unit of the channel, or else of the target."""
        symbol = self.unit_of(channel or self.outcome.target).symbol
        return f"{label} ({symbol})" if symbol and symbol not in label else label

    def levels(self, values: Floats) -> Floats:
        return values / self.unit.in_si + self.unit.zero

    def difference(self, value: float, digits: int = 2) -> str:
        return f"{with_digits(value / self.unit.in_si, digits)} {self.unit.symbol}".strip()

    def moment(self, place: int) -> str:
        time = self.outcome.times[place]
        return f"{in_words(time)}, {time:%H:%M}" if time.hour or time.minute else in_words(time)

    def duration(self, intervals: int) -> str:
        seconds = round(intervals * self.outcome.step_hours * 3600)
        parts = []
        for size, word in ((86_400, "day"), (3600, "h"), (60, "min"), (1, "s")):
            count, seconds = divmod(seconds, size)
            if count:
                parts.append(counted(count, word) if word == "day" else f"{count} {word}")
        return " ".join(parts)

    @cached_property
    def _names(self) -> dict[str, str]:
        channels = {term.channel for term in self.outcome.terms}
        return {channel: self.titled(self.name(channel), channel) for channel in channels}

    def term(self, term: Term) -> str:
        name = self._names[term.channel]
        earlier = f"{self.duration(term.lag)} earlier"
        if term.kind == "above":
            unit = self.unit_of(term.channel)
            level = f"{unit.from_si(term.knot):g} {unit.symbol}"
            name = f"degrees of {self.name(term.channel)} above {level}"
        elif term.kind == "change" and term.lag:
            return f"change in {name} from {self.duration(term.reach)} to {earlier}"
        elif term.kind in ("change", "mean"):
            what = f"{'change in' if term.kind == 'change' else 'mean of'} {name} over"
            span = self.duration(term.span)
            return f"{what} the {span} to {earlier}" if term.lag else f"{what} the last {span}"
        return f"{name} {earlier}" if term.lag else name

    def coefficients(self, chosen: Chosen) -> tuple[float, list[float]]:
        """The intercept and the slopes, for channels in the units shown."""
        intercept, slopes = self.unit.from_si(chosen.intercept), []
        terms = self.outcome.terms_of(self.outcome.tried[0])
        for term, slope in zip(terms, chosen.slopes, strict=True):
            unit = self.unit_of(term.channel)
            slopes.append(slope * unit.in_si / self.unit.in_si)
            if term.kind in ("level", "mean"):
                intercept -= slopes[-1] * unit.zero
        return intercept, slopes

    def equation(self, chosen: Chosen) -> str:
        intercept, slopes = self.coefficients(chosen)
        parts = (
            f"{'−' if slope < 0 else '+'} {with_digits(abs(slope), 5)} × [{self.term(term)}]"
            for term, slope in zip(
                self.outcome.terms_of(self.outcome.tried[0]), slopes, strict=True
            )
        )
        return " ".join([f"{self.titled(self.target)} = {with_digits(intercept, 5)}", *parts])
