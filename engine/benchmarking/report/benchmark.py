"""Where a building stands among its peers, on a page."""

import numpy as np
import pandas as pd

from engine.benchmarking.expectation import frame_of
from engine.benchmarking.mixes import mix_of
from engine.benchmarking.model import SURVEY_NAME, BenchmarkModel
from engine.benchmarking.report import model_blocks
from engine.benchmarking.survey.regression import ESTIMATE, HIGH, LEVELS, LOW, MEDIAN, USE_INPUTS
from engine.benchmarking.wording import Units, rank
from engine.inputs.records import Record
from engine.inputs.words import listed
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
    series,
)
from engine.results.wording import rough_money, rounded
from engine.site.places import country_name

# What moves a building's expected EUI.


def drivers_table(record: Record, model: BenchmarkModel, units: Units) -> list[Table]:
    """From the type alone, adding one input at a time. None if the peers are not the survey's."""
    mix, whole, model = mix_of(record, []), frame_of([record]), BenchmarkModel(model.survey)
    if record.text("peers").count(SURVEY_NAME) != len(mix):
        return []
    given = {
        label: names
        for label, names in USE_INPUTS.items()
        if whole[list(names)].notna().any(axis=None)
    }
    hidden = [
        [n for names in list(given.values())[at:] for n in names] for at in range(len(given) + 1)
    ]
    steps = pd.concat([whole.assign(**dict.fromkeys(names, np.nan)) for names in hidden])
    steps = steps.reset_index(drop=True)
    euis = sum(
        (share * model.estimate(steps.assign(use=use)).site[:, ESTIMATE] for use, share in mix),
        np.zeros(len(steps)),
    )
    changes = [f"{round(100 * change):+d} %" for change in euis[1:] / euis[:-1] - 1]
    unknown = [label.lower() for label in USE_INPUTS if label not in given]
    return [
        Table(
            "What moves the expectation",
            (
                Column("Knowing", [record.text("uses"), *given]),
                Column("Change", ["", *(c.replace("+0 ", "0 ") for c in changes)], right=True),
                Column(units.eui_unit.symbol, list(map(units.eui, euis)), right=True),
            ),
            f"Taken as usual for such a building: {listed(unknown)}." if unknown else "",
            narrow=True,
        )
    ]


# One building against its peers, as blocks. Every figure comes from the stored record.

_BARS = 14


def site_figure(record: Record, units: Units) -> Figure | None:
    if (site := record.number("site_eui_kwh_m2")) is None:
        return None
    filled = bool(record.number("energy_estimated"))
    return Figure(
        "Site EUI" + ", partly estimated" * filled,
        units.eui(site),
        units.eui_unit.symbol,
        "estimated" if filled else "measured",
        record.text("energy_basis"),
    )


def benchmark_blocks(record: Record, model: BenchmarkModel, units: Units) -> list[Block]:
    """The headline comes first, if there is one."""
    expected, percentile = record.number("expected_site_eui_kwh_m2"), record.number("percentile")
    figures = [figure] if (figure := site_figure(record, units)) else []
    if expected is not None:
        detail = f"80 % range: {units.span(record, 'expected')}"
        figures.append(
            Figure(
                "Expected site EUI", units.eui(expected), units.eui_unit.symbol, "estimated", detail
            )
        )
    if percentile is not None:
        detail = f"Higher is better; by {record.text('ranked_by')} energy"
        figures.append(Figure("Percentile", f"{percentile:.0f}", "of 100", "estimated", detail))
    blocks: list[Block] = [Headline(tuple(figures), _sentence(record, units))] if figures else []
    if model_blocks.shanghai_leads(record):
        blocks.insert(0, model_blocks.shanghai_headline(record))
    if expected is None:
        return blocks
    blocks.append(_peers_chart(record, units))
    if record.text("model") == model.id:
        blocks += drivers_table(record, model, units)
    blocks += [_targets(record, units)] if percentile is not None else []
    about = _about_the_peers(record).strip()
    return blocks + [Message(about)] * bool(about)


def _sentence(record: Record, units: Units) -> str:
    percentile, saved = record.number("percentile"), record.number("median_saves_kwh")
    if record.number("expected_site_eui_kwh_m2") is None:
        return "There are no peers to set it against."
    if percentile is None:
        if record.number("site_eui_kwh_m2") is not None:
            return "It is not ranked until its energy has been checked."
        return "Buildings of this use, size and climate use this much. Add its energy to rank it."
    sentence = f"This building {rank(percentile)}."
    if saved and percentile < 50:
        cost = record.number("median_saves_cost")
        worth = f" and {rough_money(cost)}" if cost and cost > 0 else ""
        sentence += f" Reaching their median would save about {units.energy(saved)}{worth} a year."
    return sentence


def _about_the_peers(record: Record) -> str:
    text, surveyed = "", SURVEY_NAME in record.text("peers")
    cold, warm = record.number("hdd_used"), record.number("cdd_used")
    if surveyed and cold is not None and warm is not None:
        text += (
            f" Climate: {cold:,.0f} heating and {warm:,.0f} cooling degree-days at base 65 °F "
            f"({record.text('climate_origin')})."
        )
    if surveyed and (country := record.text("place_country")) not in ("", "US"):
        text += (
            f" These peers are US buildings, not those of {country_name(country)}. The Ontario and "
            "Singapore tables can be chosen as peers instead."
        )
    if record.text("ranked_by") == "source":
        text += (
            " The rank counts source energy at US factors, so that heating with electricity is "
            "not taken for efficiency."
        )
    return text


def _peers_chart(record: Record, units: Units) -> Chart:
    kind = record.text("ranked_by") or "site"
    curve = np.array(record.text("peer_curve").split(), float) / units.eui_unit.in_si
    own = record.number("peer_source_eui_kwh_m2" if kind == "source" else "site_eui_kwh_m2")
    own = units.eui_unit.from_si(own) if own and record.text("ranked_by") else None
    right = max(curve[-2], min(1.08 * (own or 0), 2.5 * curve[-1]))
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
    return Chart(
        "Among its peers",
        Axis(f"{kind.capitalize()} EUI ({units.eui_unit.symbol})", 0, round(float(right), 2)),
        Axis("Share of peers (%)", 0, round(float(top), 2)),
        tuple(layers),
        f"Peers: {record.text('peers')}."
        + " This building lies beyond the chart." * bool(own and own > right),
    )


def _targets(record: Record, units: Units) -> Table:
    targets = ("median", "best_quarter")
    unit, energy = units.eui_unit, units.energy_unit

    def column(header: str, name: str, size: float = 1) -> list[Column]:
        values = [record.number(f"{target}_{name}") for target in targets]
        texts = [rounded(value / size) if value else "already met" for value in values]
        return [] if None in values else [Column(header, texts, right=True)]

    unpriced = f" The cost leaves out {record.text('unpriced')}." * bool(record.text("unpriced"))
    return Table(
        "Targets, and what reaching them would save in a year",
        (
            Column("Target", ["Median of peers", "Best quarter"]),
            *column(f"Site EUI ({unit.symbol})", "eui_kwh_m2", unit.in_si),
            *column(f"Energy ({energy.symbol})", "saves_kwh", energy.in_si),
            *column("Cost ($)", "saves_cost"),
            *column("Emissions (t CO₂e)", "saves_t"),
        ),
        "Each fuel is taken to fall by the same share, at today's prices. This is the gap to the "
        f"peers, not a promise: only an audit can tell how much of it can be closed.{unpriced}",
    )
