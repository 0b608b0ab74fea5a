"""The predicted EUI, EPA's score and the Shanghai model, as blocks."""

from engine.benchmarking import walk_through_fields
from engine.benchmarking.epa.equations import EQUATIONS
from engine.benchmarking.fields import PAPER_MJ_PER_KWH
from engine.benchmarking.report.audit import observations
from engine.benchmarking.shanghai import USUAL_ERROR
from engine.benchmarking.wording import Units
from engine.inputs.records import Record
from engine.results.blocks import Block, Column, Figure, Headline, Message, Table, facts
from engine.results.wording import percent, rounded, span
from engine.site.places import place_of

_MAINLY = 0.5


def predicted_blocks(record: Record, units: Units) -> list[Block]:
    if (predicted := record.number("predicted_site_eui_kwh_m2")) is None:
        return []
    symbol, detail = units.eui_unit.symbol, f"80 % range: {units.span(record, 'predicted')}"
    figures = [Figure("Predicted site EUI", units.eui(predicted), symbol, "estimated", detail)]
    sentence = "What a building like this is likely to use. Only bills can tell what it does use."
    if (site := record.number("site_eui_kwh_m2")) is not None:
        basis = record.text("energy_basis")
        if not record.number("energy_estimated"):
            figures.append(Figure("Site EUI", units.eui(site), symbol, "measured", basis))
        low, high = (record.number(f"predicted_{end}") or 0 for end in ("low", "high"))
        where = "below" if site < low else "above" if site > high else "inside"
        sentence = f"Its own energy lies {where} the range that its description suggests."
    blocks: list[Block] = [Headline(tuple(figures), sentence)]
    heating, cooling = record.number("heating_share"), record.number("cooling_share")
    if heating is not None and cooling is not None and site is None:
        shares = heating, cooling, max(1 - heating - cooling, 0)
        columns = (
            Column("End use", ["Heating", "Cooling", "Everything else"]),
            Column("Share", [percent(share) for share in shares], right=True),
            Column(symbol, [units.eui(predicted * share) for share in shares], right=True),
        )
        note = (
            "Fans and pumps count with everything else. The survey's end uses are themselves "
            "modelled, and a share can be ten points off."
        )
        blocks.append(Table("Estimated end uses", columns, note, narrow=True))
    seen, asked = observations(record), len(walk_through_fields.FIELDS)
    return [
        *blocks,
        Message(
            f"It rests on {seen} of {asked} walk-through observations; the rest are taken as "
            "usual. It knows the equipment and so excuses bad equipment: rank by the expected EUI."
        ),
    ]


def epa_blocks(record: Record, units: Units) -> list[Block]:
    if not (name := record.text("epa_equation")):
        return []
    if (predicted := record.number("epa_source_eui_kwh_m2")) is None:
        return [Message(f"EPA's {name} equation also needs: {record.text('epa_lacks')}.")]
    equation, score = EQUATIONS[name], record.number("epa_2018_score")
    figures = [
        Figure("EPA's predicted source EUI", units.eui(predicted), units.eui_unit.symbol,
               "estimated", f"The {name} equation")
    ]  # fmt: skip
    rows = [("Peers", f"{equation.buildings} US buildings, as EPA chose them for its 2018 method")]
    sentence = "Give a year's energy by fuel, or the bills, for a score."
    if score is not None:
        detail = "Unofficial estimate by the 2018 method"
        figures.insert(0, Figure("Score", f"{score:.0f}", "of 100", "estimated", detail))
        source = record.number("peer_source_eui_kwh_m2") or 0
        rows.append(("Source EUI at US factors", units.eui_with_unit(source)))
        sentence = (
            f"It uses {source / predicted:.2f} times what the equation predicts. This is not an "
            "ENERGY STAR score: only Portfolio Manager gives one."
        )
    if assumed := record.text("epa_assumed"):
        rows.append(("Assumed", assumed))
    limits = "The whole building is scored as its main use, and EPA's rules on who may be scored "
    limits += (
        f"are not applied. Among its own buildings, the equation explains {percent(equation.r2)} "
    )
    limits += "of the differences."
    if name == "office":
        limits += " EPA added a heating term for offices in 2019."
    if record.text("place_country") not in ("", "US"):
        limits += " The equation is for US buildings; Canada has its own."
    return [Headline(tuple(figures), sentence), facts("", rows), Message(limits)]


def shanghai_leads(record: Record) -> bool:
    mainly = sum(record.number(f"shanghai_{use}") or 0 for use in ("office", "hotel")) >= _MAINLY
    return mainly and (city := place_of(record.values).city) is not None and city.name == "Shanghai"


def shanghai_headline(record: Record) -> Headline:
    fitted, own = record.number("shanghai_eui_mj_m2") or 0, record.number("primary_eui_mj_m2")
    usual = span(fitted * (1 + side * USUAL_ERROR) for side in (-1, 1))
    detail = f"78 % of its buildings lay within 20 %: {usual}"
    figures = [
        Figure("Shanghai model, primary EUI", f"{fitted:,.0f}", "MJ/m²", "estimated", detail)
    ]
    sentence = "What a Shanghai building with this plant and these hours uses in a year."
    if own and fitted:
        basis = f"At {record.number('shanghai_factor'):g} MJ for each kWh"
        filled = record.number("energy_estimated")
        figures.append(
            Figure(
                "Primary EUI", f"{own:,.0f}", "MJ/m²", "estimated" if filled else "measured", basis
            )
        )
        side = "more" if own > fitted else "less"
        sentence = (
            f"It uses {100 * abs(own / fitted - 1):.0f} % {side} than the Shanghai model gives."
        )
    return Headline(tuple(figures), sentence)


def shanghai_blocks(record: Record) -> list[Block]:
    if record.number("shanghai_eui_mj_m2") is None:
        return []
    office, hotel = (100 * (record.number(f"shanghai_{use}") or 0) for use in ("office", "hotel"))
    rows = [
        ("Equation 3", "36.704 × hours + 0.040 × cooling kW + 710.7 × office + 1108.6 × hotel"),
        ("Area shares", f"Office {office:.0f} %, hotel {hotel:.0f} %"),
        (
            "Primary energy",
            f"{record.number('shanghai_factor'):g} MJ for each kWh of electricity. The paper "
            f"states 11.5, but only {PAPER_MJ_PER_KWH} gives its own Table 4.",
        ),
    ]
    if capacity := record.number("heating_capacity_kw"):
        rows.append(("Heating capacity", f"About {rounded(capacity, 2)} kW, by equation 1"))
    blocks: list[Block] = [shanghai_headline(record), facts("", rows)]
    if not shanghai_leads(record):
        text = "The model was fitted to offices and hotels in Shanghai, and may not hold here."
        blocks.append(Message(text, "warning"))
    return blocks
