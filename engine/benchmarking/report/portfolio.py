"""Many buildings side by side, against one target: which to visit first, and why."""

import math
import statistics
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from engine.benchmarking.report.benchmark import origin_of_peers, target_in_words
from engine.benchmarking.report.summary import names
from engine.benchmarking.standing import Gap, gap_to, target_of
from engine.benchmarking.suggestions import excess_use
from engine.benchmarking.wording import Units, rank
from engine.inputs.problems import Value
from engine.inputs.records import Record
from engine.inputs.units import CURRENCY
from engine.inputs.words import counted, listed
from engine.measures.advice import Advice
from engine.results.blocks import (
    Axis,
    Bars,
    Block,
    Chart,
    Column,
    Figure,
    Headline,
    Message,
    Table,
    from_rows,
    series,
)
from engine.results.wording import rough_money, significant

_MOST_BARS, _MOST_EXPLAINED = 12, 5


@dataclass(frozen=True)
class Entry:
    at: int
    name: str
    record: Record
    gap: Gap | None

    @property
    def kwh(self) -> float:
        return (self.gap.kwh or 0) if self.gap else 0

    @property
    def cost(self) -> float | None:
        """None unless every fuel has its price."""
        return self.gap.cost if self.gap and not self.record.text("unpriced") else None


@dataclass(frozen=True)
class Portfolio:
    records: Sequence[Record]
    units: Units
    advice_of: Callable[[int], Advice] = lambda at: Advice()

    @cached_property
    def target(self) -> str:
        """That of most of its buildings, for all of them."""
        return next(iter(Counter(map(target_of, self.records)).most_common(1)), ("median", 0))[0]

    @cached_property
    def entries(self) -> list[Entry]:
        """In the order of the energy above the target, then of the percentile. A building on
        several rows, one for each year, counts once: by its latest."""
        years: dict[str, float] = {}
        for record in self.records:
            if (number := record.text("building_id")) and (year := record.number("year")):
                years[number] = max(year, years.get(number, year))
        entries = (
            Entry(at, name, record, gap_to(record, self.target))
            for at, (name, record) in enumerate(zip(names(self.records), self.records, strict=True))
            if (record.number("year") or math.inf) >= years.get(record.text("building_id"), 0)
        )
        return sorted(
            entries, key=lambda one: (-one.kwh, not one.gap, one.record.number("percentile") or 101)
        )

    @cached_property
    def behind(self) -> list[Entry]:
        return [one for one in self.entries if one.kwh]

    @cached_property
    def percentiles(self) -> list[float]:
        return [p for one in self.entries if (p := one.record.number("percentile"))]

    def gist(self) -> list[str]:
        worse = sum(percentile < 50 for percentile in self.percentiles)
        sentences = [
            f"{len(self.percentiles):,} of {counted(len(self.entries), 'building')} could be "
            f"ranked, and {worse:,} of those {'uses' if worse == 1 else 'use'} more energy than a "
            "typical building of the same kind."
        ]
        if self.behind:
            kwh = self.units.energy(sum(one.kwh for one in self.behind))
            sentences += [
                f"Reaching {target_in_words(self.target)} would save about {kwh} a year in all.",
                f"{self.behind[0].name} has the most to gain.",
            ]
        return sentences

    def overview(self) -> list[Block]:
        if not (judged := [one for one in self.entries if one.gap]):
            return [Message("No building can be ranked without its type, floor area and energy.")]
        value, unit = self.units.energy(sum(one.kwh for one in self.behind)).split()
        cost = sum(one.cost or 0 for one in self.behind)
        worth = f"{rough_money(cost)} a year" if cost else "A year"
        if cost and (unpriced := sum(one.cost is None for one in self.behind)):
            worth += f", {unpriced:,} not priced"
        figures = [Figure("Above the target", value, unit, "estimated", worth)]
        if self.percentiles:
            middle = f"{statistics.median(self.percentiles):.0f}"
            ranked = f"{len(self.percentiles):,} of {counted(len(self.entries), 'building')} ranked"
            figures.append(Figure("Middle percentile", middle, "of 100", "estimated", ranked))
        sentence = (
            f"The target is {target_in_words(self.target)}. It is missed by {len(self.behind):,} "
            f"of {counted(len(judged), 'building')}."
        )
        if len(self.entries) < len(self.records):
            sentence += " Only each building's latest year counts."
        headline = Headline(tuple(figures), sentence)
        return [headline, self._chart(), self._reasons()] if self.behind else [headline]

    def _peers(self) -> str:
        ranked = (one.record for one in self.entries if one.record.number("percentile"))
        tables = Counter(table for one in ranked for table in one.text("peer_tables").split())
        parts = [
            origin_of_peers(table) + (f" for {counted(n, 'building')}" if len(tables) > 1 else "")
            for table, n in tables.most_common()
        ]
        return f"The peers come from {listed(parts)}." if parts else ""

    def _chart(self) -> Chart:
        first, unit = self.behind[:_MOST_BARS], self.units.energy_unit
        places, ends = series(range(len(first), 0, -1)), series(unit.from_si(e.kwh) for e in first)
        ticks = tuple(zip(places, (one.name for one in first), strict=True))
        return Chart(
            "Energy above the target",
            Axis(f"{unit.symbol} a year", 0, round(1.05 * max(ends), 4)),
            Axis("", 0.4, len(first) + 0.6, ticks=ticks),
            (Bars(places, ends, "a", horizontal=True),),
            narrow=False,
        )

    def _reasons(self) -> Table:
        rows = []
        for one in self.behind[:_MOST_EXPLAINED]:
            percentile = one.record.number("percentile")
            why = [
                f"It {rank(percentile)}." if percentile else "",
                excess_use(one.record, self.units),
            ]
            first = [measure.name for measure in self.advice_of(one.at).standing_measures[:2]]
            rows.append((one.name, " ".join(filter(None, why)), "\n".join(first)))
        table = from_rows("", ("Building", "Why", "Look first at"), rows)
        return Table("Where to start", tuple(c for c in table.columns if any(c.values)))

    def ranking(self, most: int | None = None, *, only_judged: bool = False) -> Table:
        entries = [one for one in self.entries if one.gap or not only_judged]
        shown, eui, energy = entries[:most], self.units.eui_unit, self.units.energy_unit

        def column(header: str, values: Sequence[float | None], size: float, places: int) -> Column:
            return Column(header, [None if v is None else v / size for v in values], places)

        def of(name: str) -> list[float | None]:
            return [one.record.number(name) for one in shown]

        order: list[Value | None] = [at if one.kwh else None for at, one in enumerate(shown, 1)]
        targets = [one.gap and one.gap.eui_kwh_m2 for one in shown]
        kwh = [significant(energy.from_si(one.kwh), 3) if one.gap else None for one in shown]
        costs = [one.cost and significant(one.cost, 2) for one in shown]
        places = self.units.eui_decimals()
        columns = (
            Column("Visit", order, right=True),
            Column("Building", [one.name for one in shown]),
            Column("Use", [one.record.text("uses") or None for one in shown]),
            column(f"Site EUI ({eui.symbol})", of("site_eui_kwh_m2"), eui.in_si, places),
            column("Target EUI", targets, eui.in_si, places),
            column("Percentile", of("percentile"), 1, 0),
            column(f"Above it ({energy.symbol})", kwh, 1, 0),
            column(f"Above it ({CURRENCY.get()})", costs, 1, 0),
        )
        note = (
            f"In the order of the energy that reaching {target_in_words(self.target)} would save "
            "in a year. A target keeps each building's mix of fuels. A higher percentile is better."
        )
        note = f"{note} {self._peers()}".strip()
        if rest := len(entries) - len(shown):
            note += f" The other {rest:,} are in the workbook."
        filled = tuple(one for one in columns if set(one.values) - {None})
        return Table("Ranking", filled or columns[1:2], note)
