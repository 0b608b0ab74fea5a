"""Candidate models side by side on the same held-out rows, and which of them to use."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from engine.inputs.problems import InputError, Value
from engine.learning.card import Evidence
from engine.results.blocks import Block, Column, Figure, Headline, Message, Table, show

BUNDLED = "Bundled model"
Kind = Literal["bundled", "own", "comparison"]
"""`own` is a custom model, made from the user's records, that fits a model file. A `comparison`
does not fit one."""
_USE = {"bundled": "Bundled", "own": "From your records", "comparison": "Comparison only"}


@dataclass(frozen=True)
class Metric:
    name: str
    """The column of the command's table."""
    label: str
    decimals: int
    unit: str = ""
    help: str = ""
    higher_is_better: bool = False

    @property
    def header(self) -> str:
        return f"{self.label}, {self.unit}" if self.unit else self.label


@dataclass(frozen=True)
class Candidate:
    name: str
    kind: Kind
    scores: Mapping[str, float]
    """By metric. Empty when it could not be tried."""
    note: str = ""
    """Why it could not be tried, or what to keep in mind, such as that the bundled model may
    have been trained on these rows. The bundled model's is said with the recommendation."""
    passed_over: bool = False
    """Its lead may be luck, so it is not chosen. Its note says why."""

    def score(self, metric: Metric) -> float | None:
        value = self.scores.get(metric.name, math.nan)
        return float(value) if math.isfinite(value) else None


@dataclass(frozen=True)
class Comparison:
    metrics: Sequence[Metric]
    """The first ranks the candidates."""
    candidates: Sequence[Candidate]
    """Of equals the earlier wins, so the bundled model and the simpler ones come first."""
    held_out: int
    """How many rows every candidate was scored on."""
    method: str
    """How those rows were held out, in a sentence or two."""
    caveat: str = ""
    """How sure the choice is, or a warning that even the best is of little use."""
    weakness: str = ""
    """Why the user's best model is not to be relied on, though there may be no better."""
    names_rival: bool = True
    """Whether the verdict names a better candidate that is only for comparison."""

    def _best(self, *kinds: Kind) -> Candidate | None:
        ranking = self.metrics[0]
        among = (one for one in self.candidates if one.kind in kinds and not one.passed_over)
        scored = [one for one in among if one.score(ranking) is not None]
        pick = max if ranking.higher_is_better else min
        return pick(scored, key=lambda one: one.scores[ranking.name], default=None)

    @property
    def bundled(self) -> Candidate | None:
        return next((one for one in self.candidates if one.kind == "bundled"), None)

    @property
    def best_own(self) -> Candidate:
        """The one that is saved."""
        if best := self._best("own"):
            return best
        raise InputError("No model could be made from these records.")

    @property
    def recommended(self) -> Candidate:
        return self._best("bundled", "own") or self.best_own

    def _figure(self, candidate: Candidate) -> str:
        ranking = self.metrics[0]
        return f"{show(candidate.score(ranking), ranking.decimals)} {ranking.unit}".strip()

    def verdict(self) -> str:
        own, bundled, what = self.best_own, self.bundled, self.metrics[0].label
        is_symbol = what[1:] != what[1:].lower() or len(what) < 3  # such as RMSE or F1
        what = what if is_symbol else what.lower()
        advice = "Do not rely on" if self.weakness else "Use"
        if bundled is self.recommended:
            said = (
                f"Keep the bundled model: its {what} is {self._figure(bundled)}, against "
                f"{self._figure(own)} for “{own.name}”, the best made from your records."
            )
        elif bundled and bundled.score(self.metrics[0]) is not None:
            said = (
                f"{advice} “{own.name}”: its {what} is {self._figure(own)}, against "
                f"{self._figure(bundled)} for the bundled model."
            )
        else:
            said = f"{advice} “{own.name}”: its {what} is {self._figure(own)}."
        best = self._best("bundled", "own", "comparison")
        if self.names_rival and best and self._figure(best) != self._figure(self.recommended):
            said += f" “{best.name}” reached {self._figure(best)}, but is only for comparison."
        return " ".join(filter(None, [said, self.caveat, self.weakness]))

    def blocks(self) -> list[Block]:
        ranking, shown = self.metrics[0], [self.recommended, self.best_own, self.bundled]
        figures = tuple(
            Figure(
                one.name,
                show(one.score(ranking), ranking.decimals),
                ranking.unit,
                "estimated",
                f"{ranking.label} on {self.held_out:,} held-out rows",
            )
            for index, one in enumerate(shown)
            if one and one not in shown[:index] and one.score(ranking) is not None
        )
        notes = [
            Message(f"{one.name}: {one.note}", "warning" if one.kind == "bundled" else "text")
            for one in self.candidates
            if one.note
        ]
        return [Headline(figures, self.verdict()), self.evidence().table(), *notes]

    def evidence(self) -> Evidence:
        """The table for people, which the model's card keeps."""
        rows: list[list[Value | None]] = [
            [one.name, self._use(one), *(one.score(metric) for metric in self.metrics)]
            for one in self.candidates
        ]
        meanings = [f"{m.label}: {m.help}" for m in self.metrics if m.help]
        return Evidence(
            f"Accuracy on {self.held_out:,} held-out rows",
            " ".join([self.method, *meanings]),
            ["Model", "Use", *(metric.header for metric in self.metrics)],
            [None, None, *(metric.decimals for metric in self.metrics)],
            rows,
        )

    def _use(self, one: Candidate) -> str:
        if one is self.best_own and self.weakness:
            return "Too weak to rely on"
        if one is self.recommended:
            return "Recommended"
        if one is self.best_own:
            return "Your best"
        if one.passed_over:
            return "Passed over"
        return _USE[one.kind] if one.scores else "Not tried"

    def table(self) -> Table:
        """The table for scripts: one row for each model compared."""
        everyone = self.candidates

        def flags(name: str, chosen: Candidate) -> Column:
            return Column(name, ["yes" if one is chosen else "no" for one in everyone])

        figures = (
            Column(
                m.name,
                [None if (s := one.score(m)) is None else round(s, 4) for one in everyone],
                m.decimals,
                help=m.help,
            )
            for m in self.metrics
        )
        columns = (
            Column("model", [one.name for one in everyone]),
            Column("kind", [one.kind for one in everyone]),
            Column("held_out_rows", [self.held_out if one.scores else 0 for one in everyone], 0),
            *figures,
            flags("recommended", self.recommended),
            flags("saved", self.best_own),
            Column("notes", [one.note or None for one in everyone]),
        )
        return Table("Comparison", columns)
