"""What the houses tell a client: a homeowner, a building official or a housing provider."""

import statistics
from collections.abc import Mapping, Sequence
from dataclasses import replace

from engine.airtightness.blower_door import analysis
from engine.airtightness.blower_door.blocks import (
    FIT_METHOD,
    blower_door_blocks,
    level_sentence,
    progress_sentence,
    volume_used_m3,
)
from engine.airtightness.cost import infiltration
from engine.airtightness.cost.assess import fan_needed_l_s, likely_range
from engine.airtightness.energy import report as energy
from engine.airtightness.energy.measures import measures
from engine.airtightness.estimate.peers import peers_text
from engine.airtightness.fields import HOUSE
from engine.airtightness.model import AirtightnessModel
from engine.airtightness.present import present_figure
from engine.airtightness.report import house, priorities, survey
from engine.airtightness.wording import (
    HEAT,
    PART_NAMES,
    ach50_text,
    flow,
    rank_text,
    rounded_in,
    span_text,
)
from engine.analysis import Part
from engine.inputs import units
from engine.inputs.records import Record, result_names
from engine.inputs.units import UnitSystem
from engine.inputs.words import counted
from engine.results.blocks import Block, Headline, Message, Table
from engine.results.wording import percent, rough_money, roughly, span

REMINDER = Message(
    "Combustion safety: a tighter house can spill flue gases indoors. Test every fuel-burning "
    "appliance for spillage before and after sealing, and fit carbon monoxide alarms.",
    "warning",
)
_UNIT = "air changes an hour at test pressure (ACH50)"
_WHAT_ACH50_IS = (
    "ACH50 is how many times an hour all the air in the house would be replaced with a test fan "
    "pulling on it as hard as a stiff wind. Lower is tighter; new houses reach about 1.5 to 3."
)
_VERMICULITE_UNTIL = 1990
"""Health Canada's advice covers vermiculite insulation that was sold until then."""


def needs_reminder(record: Record) -> bool:
    """Where tightening is advised or priced, unless the house is known to be without a flame."""
    advised = any(map(record.number, ("leakage_heat_gj", "at_stake_gj"))) or record.text(
        "retrofit_model"
    )
    flue = record.text("has_flue") == "yes" or record.number("heating_flue_mm")
    return bool(advised and (record.text("heating_fuel") != "electricity" or flue))


def parts(
    records: Sequence[Record], model: AirtightnessModel, system: UnitSystem
) -> Mapping[Part, Sequence[Block]]:
    if len(records) > 1:
        return {
            "stock": survey.overview_blocks(records, leakiest=False),
            "priorities": priorities.ranking_blocks(records, system),
            "money": priorities.money_blocks(records, system),
        }
    (record,) = records
    return {
        "leakage": _leakage(record, model, system),
        "energy": _energy(record, system),
        "safety": _safety(record, system),
        "test": _test(record, system),
    }


def _leakage(record: Record, model: AirtightnessModel, system: UnitSystem) -> list[Block]:
    now = present_figure(record)
    if now is None:
        return []
    said = [_WHAT_ACH50_IS]
    if now.basis == "measured" and (hole := _hole_cm2(record)):
        unit = units.SMALL_AREA.shown_in(system)
        side = f"{unit.from_si(hole) ** 0.5:.0f} {unit.symbol.removesuffix('²')}"
        said.append(
            f"Together, this house's leaks are like a hole {side} square that is always open."
        )
    if ach := energy.hot2000(record).get("natural_ach") or record.number("natural_ach"):
        hours = roughly(1 / ach)
        said.append(f"In ordinary weather, leaks change all its air in about {hours} hours.")
    said += [house.new_house_sentence(record), level_sentence(record, system)]
    blocks: list[Block] = [Headline(house.figures(record)[:1], " ".join(filter(None, said)))]
    if record.text("model") == model.id and (group := record.text("peer_group")):
        blocks.append(house.peers_chart(record, model.peers[group], plain=True))
    return blocks


def _hole_cm2(record: Record) -> float | None:
    """The equivalent leakage area, with the usual exponent where the test gave none."""
    n = analysis.ASSUMED_EXPONENT
    q50 = infiltration.flow_l_s(record.number("ach50") or 0, volume_used_m3(record) or 0)
    return record.number("ela_10pa_cm2") or analysis.equivalent_leakage_area_cm2(q50 / 50**n, n)


def _energy(record: Record, system: UnitSystem) -> list[Block]:
    if energy.stored(record, "energy") is None:
        return [Message(sentence) for sentence in _leakage_cost(record)]
    sentence = (
        "The design heat loss is the heat that the house needs on the coldest night, from which "
        "a furnace or heat pump is sized."
    )
    blocks: list[Block] = [Headline(energy.figures(record, system), sentence)]
    blocks.append(energy.losses_chart(record))
    if energy.heating_fuel(record) and not energy.hot2000(record):
        blocks.append(energy.fuels_table(record, system))
    return blocks


def _safety(record: Record, system: UnitSystem) -> list[Block]:
    """Only where there is work to do."""
    uses = {measure.end_use for measure in measures(record, system) if measure.in_package}
    if not uses:
        return []
    blocks: list[Block] = [REMINDER] if needs_reminder(record) else []
    said = []
    if not record.text("ventilation").startswith(("hrv", "ims")):
        said.append(_fresh_air(record, system))
    said.append("Test for radon after the work, since sealing can raise it.")
    if "heating.ceiling" in uses and (record.number("year_built") or 0) <= _VERMICULITE_UNTIL:
        said.append(
            "If the attic holds loose, pebble-like vermiculite, leave it alone until it has been "
            "tested for asbestos."
        )
    return [*blocks, Message(" ".join(said))]


def _fresh_air(record: Record, system: UnitSystem) -> str:
    sealed = record.number("post_ach50") or record.number("suggested_ach50")
    if sealed and (fan := fan_needed_l_s(record, sealed)) and fan >= 1:
        need = f"{flow(fan, system)} {units.FLOW.shown_in(system).symbol}"
        return f"Once sealed, the house will need about {need} of fresh air from a ventilator."
    return (
        "A tighter house needs fresh air: run the kitchen and bathroom fans, and have a ventilator "
        "fitted if the windows fog up."
    )


def _test(record: Record, system: UnitSystem) -> list[Block]:
    """With all that is wrong with the test, which an official must see."""
    blocks = blower_door_blocks(record, system)
    if not blocks:
        return []
    faults = analysis.analyse(record.values, volume_used_m3(record)).remarks
    described = (
        HOUSE[name].show(record.text(name), system) for name in ("dwelling_type", "storeys")
    )
    built = f"built {year:.0f}" if (year := record.number("year_built")) else ""
    if kind := ", ".join(filter(None, (*described, built))).capitalize():
        blocks.insert(0, Message(f"{kind}."))
    blocks = [replace(one, narrow=True) if isinstance(one, Table) else one for one in blocks]
    blocks += [Message(fault, "warning") for fault in faults]
    return [*blocks, Message(FIT_METHOD, "small")] if record.number("r") else blocks


def sources(records: Sequence[Record]) -> list[str]:
    held, said = result_names(records), []
    if "energy_gj" in held:
        one = (
            energy.basis(records[0]) if len(records) == 1 else "Energy is for a standard household."
        )
        said.append(
            "Energy and savings are estimated from the results of HOT2000, Canada's software for "
            f"house energy, for about a million houses before and after their retrofits. {one} "
            f"{energy.NOT_A_RATING} Four houses in five fall inside the ranges given. Prices leave "
            "out fixed charges."
        )
    if "peer_group" in held:
        said.append("Similar houses are those tested for EnerGuide before a retrofit.")
    if "ach50_estimate" in held:
        said.append("Contains information licensed under the Open Government Licence – Canada.")
    return said


def gist(records: Sequence[Record], system: UnitSystem) -> list[str]:
    if len(records) == 1:
        return _one_house(records[0], system)
    tested, untested = survey.tested_and_estimated(records)
    sentences = [
        f"{counted(len(values), 'house')} {how}: "
        f"{'it' if len(values) == 1 else 'the middle one'} leaks {about}"
        f"{ach50_text(statistics.median(values))} {unit}."
        for values, how, about, unit in (
            (tested, "had a blower-door test", "", _UNIT),
            (untested, "had only an estimate", "about ", "ACH50" if tested else _UNIT),
        )
        if values
    ]
    if left := len(records) - len(tested) - len(untested):
        sentences.append(f"For {counted(left, 'house')} we know too little to say.")
    return sentences + priorities.gist(records, system)


def _one_house(record: Record, system: UnitSystem) -> list[str]:
    measured, estimate = record.number("ach50"), record.number("ach50_estimate")
    tighter, group = record.number("tighter_peers_pct"), record.text("peer_group")
    if measured:
        rank = "" if tighter is None else f", which is {rank_text(tighter)} of {peers_text(group)}"
        sentences = [
            f"A blower-door test found that the house leaks {measured:.2f} {_UNIT}{rank}.",
            progress_sentence(record),
        ]
    elif estimate:
        reach = span_text(record.number("ach50_low"), record.number("ach50_high"))
        sentences = [
            f"The house was not tested. From its description we estimate about "
            f"{ach50_text(estimate)} {_UNIT}, most likely {reach}."
        ]
    else:
        return ["Too little is known about the house to say how much it leaks."]
    return [*filter(None, sentences), *(_energy_gist(record, system) or _leakage_cost(record))]


def _energy_gist(record: Record, system: UnitSystem) -> list[str]:
    gj, unit = energy.stored(record, "energy"), HEAT.shown_in(system)
    if gj is None:
        return []
    if saved := energy.hot2000(record).get("energy_gj"):
        use = f"By HOT2000 it uses {unit.from_si(saved):.0f} {unit.symbol} of energy a year"
    elif cost := energy.yearly_cost(record):
        use = f"Its {cost[0].lower()} costs about {cost[1].text(rough_money, 'a year')}"
    else:
        use = f"It uses about {gj.text(rounded_in(unit), f'{unit.symbol} of energy a year')}"
    part, share = next(iter(energy.loss_shares(record).items()))
    through = PART_NAMES[part].lower() if part == "air" else f"the {PART_NAMES[part].lower()}"
    return [f"{use}, and it loses the most heat, about {percent(share)}, through {through}."]


def _leakage_cost(record: Record) -> list[str]:
    if (cost := record.number("leakage_cost")) is None:
        return []
    ends = span(likely_range(record, "leakage_cost"), rough_money)
    return [f"Heating the air that leaks in costs roughly {rough_money(cost)} a year ({ends})."]
