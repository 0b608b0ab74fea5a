"""Where a building stands among its peers, on a page. Every figure comes from the stored record.

The cards, the chart and the sentence use one measure of energy: the one that gave the rank.
"""

from collections.abc import Callable

import numpy as np

from engine.benchmarking.audit_fields import PEER_TARGETS
from engine.benchmarking.expectation import inputs_of
from engine.benchmarking.mixes import as_surveyed, named_mix
from engine.benchmarking.model import SURVEY_NAME, BenchmarkModel
from engine.benchmarking.peers import CUSTOM, SURVEY, canadian_median, table_name
from engine.benchmarking.standing import gap_to, target_of
from engine.benchmarking.survey.regression import ESTIMATE, HIGH, LEVELS, LOW, MEDIAN, USE_INPUTS
from engine.benchmarking.uses import USES
from engine.benchmarking.wording import Units, rank
from engine.inputs.frames import Floats
from engine.inputs.records import Record
from engine.inputs.words import capitalised, listed
from engine.results.blocks import (
    Axis,
    Block,
    Chart,
    Column,
    Figure,
    Headline,
    Histogram,
    Layer,
    Line,
    Message,
    Spans,
    Table,
    from_rows,
    series,
)
from engine.results.wording import rough_money, rounded, span
from engine.site.places import country_name

_BARS = 14


def site_figure(record: Record, units: Units) -> Figure | None:
    if (site := record.number("site_eui_kwh_m2")) is None:
        return None
    filled = bool(record.number("energy_estimated"))
    return Figure(
        "Site EUI, partly estimated" if filled else "Site EUI",
        units.eui(site),
        units.eui_unit.symbol,
        "estimated" if filled else "measured",
        record.text("energy_basis"),
    )


def benchmark_blocks(
    record: Record, units: Units, model: BenchmarkModel | None = None
) -> list[Block]:
    """The headline comes first, if there is one. With the `model`, it shows how the peers were
    adjusted, which a client is spared."""
    figures = _figures(record, units)
    blocks: list[Block] = [Headline(figures, _sentence(record, units))] if figures else []
    has_peers = record.number("expected_site_eui_kwh_m2") is not None
    if has_peers:
        blocks.append(_peers_chart(record, units))
    if has_peers and model and record.text("model") == model.id:
        blocks += _drivers(record, model)
    blocks += _targets(record, units)
    about = " ".join(_about_the_peers(record, units)) if has_peers else ""
    return [*blocks, Message(about)] if about else blocks


def _curve(record: Record) -> Floats:
    return np.array(record.text("peer_curve").split(), float)


def ranked_eui(record: Record) -> tuple[str, float, float] | None:
    """The measure that gave the rank, the building's EUI by it, and the peers' median."""
    kind = record.text("ranked_by")
    own = record.number("peer_source_eui_kwh_m2" if kind == "source" else "site_eui_kwh_m2")
    return (kind, own, float(_curve(record)[MEDIAN])) if kind and own else None


def _figures(record: Record, units: Units) -> tuple[Figure, ...]:
    site, symbol = site_figure(record, units), units.eui_unit.symbol
    if not site or not (ranked := ranked_eui(record)):
        figures = [site] if site else []
        if (expected := record.number("expected_site_eui_kwh_m2")) is not None:
            detail = f"Eight in ten use {units.span(record, 'expected')}"
            label = "Expected site EUI"
            figures.append(Figure(label, units.eui(expected), symbol, "estimated", detail))
        return tuple(figures)
    kind, own, median = ranked
    if kind == "source":
        differs = units.eui(own) != units.eui(record.number("source_eui_kwh_m2") or 0)
        label = site.label.replace("Site", "Source") + (", at US factors" if differs else "")
        site = Figure(label, units.eui(own), symbol, site.basis, f"From a site EUI of {site.value}")
    usual = span(units.eui_unit.from_si(_curve(record)[end]) for end in (LOW, HIGH))
    percentile = f"{record.number('percentile'):.0f}"
    return (
        site,
        Figure(
            "Peers' median", units.eui(median), symbol, "estimated", f"Eight in ten use {usual}"
        ),
        Figure("Percentile", percentile, "of 100", "estimated", "Higher is better"),
    )


def origin_of_peers(table: str) -> str:
    return {SURVEY: f"the {SURVEY_NAME}", CUSTOM: "the auditor's own records"}.get(
        table
    ) or table_name(table)


def rank_among_named_peers(record: Record, energy: str = "energy") -> str:
    """Of a ranked building, to follow its name. Results of earlier releases name no table."""
    origins = list(map(origin_of_peers, record.text("peer_tables").split()))
    words = rank(record.number("percentile") or 0, energy)
    return f"{words} in {listed(origins)}" if origins else words


def target_in_words(target: str) -> str:
    if target in PEER_TARGETS:
        return PEER_TARGETS[target]
    return f"a cut of {target}" if target.endswith("%") else f"a site EUI of {target}"


def saving_sentence(record: Record, units: Units) -> str:
    """Empty where the target is met, or cannot be told."""
    gap = gap_to(record, target := target_of(record))
    if not gap or not gap.kwh:
        return ""
    priced = gap.cost and gap.cost > 0 and not record.text("unpriced")
    worth = f" and {rough_money(gap.cost or 0)}" if priced else ""
    return (
        f"Reaching {target_in_words(target)} would save about {units.energy(gap.kwh)}{worth} "
        "a year."
    )


def _sentence(record: Record, units: Units) -> str:
    if record.number("expected_site_eui_kwh_m2") is None:
        return "There are no peers to set it against."
    if record.number("percentile") is None:
        if record.number("site_eui_kwh_m2") is not None:
            return "It is not ranked until its energy has been checked."
        return "Buildings of this use, size and climate use this much."
    energy = f"{record.text('ranked_by')} energy"
    standing = rank_among_named_peers(record, energy)
    return f"This building {standing}. {saving_sentence(record, units)}".strip()


def _about_the_peers(record: Record, units: Units) -> list[str]:
    sentences, country = [], record.text("place_country")
    if record.text("ranked_by") == "source":
        sentences.append(
            "Source energy adds what is lost in making and delivering each fuel, so that heating "
            "with electricity is not taken for efficiency."
        )
    if SURVEY in record.text("peer_tables").split():
        if record.number("hdd_used") is None:
            sentences.append("The climate is not known, so the peers are those of all US climates.")
        if country not in ("", "US"):
            sentences.append(f"These peers are US buildings, not those of {country_name(country)}.")
    mix = named_mix(record, [])
    if country == "CA" and len(mix) == 1 and (median := canadian_median(mix[0][0])):
        site = record.number("site_eui_kwh_m2")
        own = f", against this building's {units.eui(site)}" if site else ""
        sentences.append(
            f"For reference, the median site EUI of the type “{USES[median[0]].label}” across "
            f"Canada is {units.eui_with_unit(median[1])}{own}. That figure is Portfolio Manager's "
            "of August 2023, and is not adjusted for climate or size."
        )
    return sentences


def _peers_chart(record: Record, units: Units) -> Chart:
    kind, own, _ = ranked_eui(record) or ("site", 0, 0)
    curve, own = _curve(record) / units.eui_unit.in_si, units.eui_unit.from_si(own)
    right = max(curve[-2], min(1.08 * own, 2.5 * curve[-1]))
    edges = np.linspace(0, right, _BARS + 1)
    heights = 100 * np.diff(np.interp(edges, [0, *curve], [0, *LEVELS]))
    top = 1.12 * heights.max()

    def upright(x: float) -> tuple[tuple[float, ...], tuple[float, ...]]:
        return series((x, x)), series((0, top))

    layers: list[Layer] = [
        Spans(series([curve[LOW]]), series([curve[HIGH]]), "estimated", "Middle 80 %"),
        Histogram(series(edges), series(heights), "context"),
        Line(*upright(curve[MEDIAN]), "estimated", "Median", dashed=True),
    ]
    if own:
        layers.append(Line(*upright(min(own, 0.995 * right)), "measured", "This building"))
    beyond = " This building lies beyond the chart." if own > right else ""
    return Chart(
        "Among its peers",
        Axis(f"{kind.capitalize()} EUI ({units.eui_unit.symbol})", 0, round(float(right), 2)),
        Axis("Share of peers (%)", 0, round(float(top), 2)),
        tuple(layers),
        f"Peers: {record.text('peers')}.{beyond}",
    )


def _drivers(record: Record, model: BenchmarkModel) -> list[Table]:
    """From the type alone, adding one input at a time. Only for the survey's peers."""
    if record.text("peer_tables") != SURVEY:
        return []
    mix, whole = as_surveyed(named_mix(record, [])), inputs_of([record], model.fields)
    given = {
        label: n for label, n in USE_INPUTS.items() if not np.isnan([whole[x] for x in n]).all()
    }
    steps = {name: np.repeat(cells, len(given) + 1) for name, cells in whole.items()}
    for step, names in enumerate(given.values(), 1):
        for name in names:
            steps[name][:step] = np.nan
    kind = record.text("ranked_by") or "site"
    euis = np.sum([share * model.survey_curves(kind, steps, use) for use, share in mix], axis=0)
    changes = np.round(100 * (euis[1:, ESTIMATE] / euis[:-1, ESTIMATE] - 1))
    rows = [
        (label, f"{change:+.0f} %".replace("-", "−") if change else "0 %")
        for label, change in zip(given, changes, strict=True)
    ]
    unknown = [label.lower() for label in USE_INPUTS if label not in given]
    note = f"Taken as usual for such a building: {listed(unknown)}." if unknown else ""
    heads = ("For this building's", Column("Change in use", right=True))
    return [from_rows("How the peers were adjusted", heads, rows, note, narrow=True)]


def _targets(record: Record, units: Units) -> list[Table]:
    chosen = target_of(record)
    every = {target: gap_to(record, target) for target in (*PEER_TARGETS, chosen)}
    gaps = {target: gap for target, gap in every.items() if gap}
    if not gaps:
        return []
    unit, energy = units.eui_unit, units.energy_unit
    names = [capitalised(target_in_words(t)) for t in gaps]
    names = [f"{n} (the target)" if t == chosen else n for t, n in zip(gaps, names, strict=True)]
    euis, *savings = zip(*gaps.values(), strict=True)
    columns = [
        Column("Reaching", names),
        Column(f"Site EUI ({unit.symbol})", list(map(units.eui, euis)), right=True),
    ]
    shows: dict[str, Callable[[float], str]] = {
        f"Energy ({energy.symbol})": lambda kwh: rounded(energy.from_si(kwh)),
        "Money": rough_money,
        "Emissions (t CO₂e)": rounded,
    }
    for (header, show), values in zip(shows.items(), savings, strict=True):
        if None not in values:
            texts = [show(value) if value else "already met" for value in values]
            columns.append(Column(header, texts, right=True))
    unpriced = (
        f" The money leaves out {record.text('unpriced')}." if record.text("unpriced") else ""
    )
    note = (
        f"Today's site EUI is {units.eui(record.number('site_eui_kwh_m2') or 0)}. "
        "Each fuel is taken to fall by the same share, at today's prices. This is a gap, not a "
        f"promise: the measures tell how much of it can be closed.{unpriced}"
    )
    return [Table("Targets, and what reaching them would save in a year", tuple(columns), note)]
