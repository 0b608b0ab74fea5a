"""A house, its envelope and its test from a HOT2000 file (.h2k), version 11.2 on.

Categories are matched by their codes, because labels vary with version and language. Stored values
are metric whatever the file's display units. What is absent is None, or zero for a size.
"""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path
from xml.etree.ElementTree import Element

from engine.airtightness.blower_door.analysis import analyse
from engine.airtightness.blower_door.fields import DEPRESSURISATION
from engine.airtightness.fields import HOUSE
from engine.airtightness.hot2000 import PRESETS_ACH50
from engine.files import read_file, too_large
from engine.inputs.numeric_fields import Entry
from engine.inputs.problems import InputError, Problem, Row
from engine.readers.xml_files import finite, parse_xml


def numbered(words: str, first: int = 1) -> dict[str, str]:
    """HOT2000's codes, which count up, with our word for each."""
    return {str(code): word for code, word in enumerate(words.split(), first)}


def attribute(element: Element, path: str, name: str) -> str | None:
    found = element.find(path)
    return None if found is None else found.get(name)


def number(element: Element, path: str, name: str) -> float:
    """The path `.` is the element itself."""
    return finite(attribute(element, path, name) or "0")


def flag(element: Element, path: str, name: str) -> bool | None:
    text = attribute(element, path, name)
    return text.lower() in ("true", "1") if text else None


def label_of(element: Element, path: str) -> str | None:
    return element.findtext(f"{path}/English") or element.findtext(f"{path}/French")


def coded(element: Element, path: str, codes: Mapping[str, str]) -> str | None:
    """A code that is not listed falls back on the label, which is checked like any entry."""
    return codes.get(attribute(element, path, "code") or "") or label_of(element, path)


# The blower-door test in a HOT2000 file. A software default is never taken for a measurement.

_AGREES_WITHIN = 0.005
"""Readings are kept if our fit of them is within this share of the ACH50 in the file."""


def blower_door_entries(root: Element) -> Row:
    air = root.find("House/NaturalAirInfiltration")
    if air is None or air.find("Specifications/House/AirTightnessTest[@code='x']") is None:
        return {}
    ach50 = number(air, "Specifications/BlowerTest", "airChangeRate")
    area = number(air, "Specifications/BlowerTest", "leakageArea")
    points = [p for p in air.iterfind(".//DataPoint") if number(p, ".", "housePressure")]
    if not ach50 or (not points and ach50 in PRESETS_ACH50):
        return {}
    record: Row = {
        "test_fan": air.findtext(".//Test/FanType"),
        "test_gauge": air.findtext(".//Test/Manometer"),
        "test_guarded": attribute(air, "Specifications/BlowerTest", "guarded"),
    }
    readings = _readings(air, points)
    fitted = analyse(readings, number(air, "Specifications/House", "volume")).figures.get("ach50")
    if isinstance(fitted, float) and abs(fitted / ach50 - 1) < _AGREES_WITHIN:
        return record | readings
    # Fan pressures need the fan's calibration, and several zones their own method.
    return record | {"ach50": ach50, "ela_10pa_cm2": area or None}


def _readings(air: Element, points: list[Element]) -> Row:
    tests = air.findall("AirLeakageTestData/TestData/Test")
    if len(tests) != 1:
        return {}
    conditions = {
        "inside_c": tests[0].get("insideTemperature"),
        "outside_c": attribute(air, "AirLeakageTestData", "outsideTemperature"),
        "baseline_pa": attribute(tests[0], "Pressure/Static", "initial"),
        "baseline_after_pa": attribute(tests[0], "Pressure/Static", "final"),
    }
    pairs = [(number(p, ".", "housePressure"), number(p, ".", "measuredFlow")) for p in points]
    entries = (Entry(pressure, flow) for pressure, flow in pairs if flow)
    numbers: Row = {name: finite(text) for name, text in conditions.items() if text}
    if all(pressure > 0 for pressure, _ in pairs):
        numbers["pressure_signs"] = "signed"  # as HOT2000 takes them
    return numbers | {DEPRESSURISATION.name: DEPRESSURISATION.cell(entries)}


# A HOT2000 house's many components, reduced to one figure for each part of the envelope.

WINDOW_LAYERS = {
    "window_glazing": (
        "GlazingTypes",
        numbered("single double triple triple double double double"),
    ),
    "window_low_e": ("CoatingsTints", numbered("no yes yes yes yes no yes yes yes yes", 0)),
    "window_type": (
        "Type",
        numbered("picture hinged slider_with_sash semi_sash_slider patio_door skylight", 0),
    ),
    "window_frame": (
        "FrameMaterial",
        numbered(
            "aluminum aluminum_thermal_break wood aluminum_clad_wood vinyl reinforced_vinyl", 0
        ),
    ),
}


def _mean(weighted: Iterable[tuple[float, float]], *, harmonic: bool) -> float | None:
    """Of values with their areas. Resistances side by side have a harmonic mean."""
    parts = [
        (value, weight) for value, weight in weighted if weight > 0 and (value > 0 or not harmonic)
    ]
    total = sum(weight for _, weight in parts)
    if not parts:
        return None
    if harmonic:
        return round(total / sum(weight / value for value, weight in parts), 4)
    return round(sum(value * weight for value, weight in parts) / total, 4)


def insulation(root: Element) -> dict[str, object]:
    ceilings = (
        (number(c, "Construction/CeilingType", "rValue"), number(c, "Measurements", "area"))
        for c in root.iterfind("House/Components/Ceiling")
    )
    walls = (
        (
            number(w, "Construction/Type", "rValue"),
            number(w, "Measurements", "height") * number(w, "Measurements", "perimeter"),
        )
        for w in root.iterfind("House/Components/Wall")
    )
    return {"ceiling_rsi": _mean(ceilings, harmonic=True), "wall_rsi": _mean(walls, harmonic=True)}


def _composite_rsi(sections: list[Element]) -> float:
    """A section with no percentage is what remains of the wall."""
    rest = 100 - sum(finite(section.get("percentage", "0")) for section in sections)
    shares = (finite(section.get("percentage", str(rest))) for section in sections)
    return sum(number(s, ".", "rsi") * pct for s, pct in zip(sections, shares, strict=True)) / 100


def _foundation_wall(part: Element) -> tuple[float, float]:
    """Its added insulation and its area."""
    layers = (
        ["Type"]
        if part.tag == "Crawlspace"
        else ["InteriorAddedInsulation", "ExteriorAddedInsulation"]
    )
    rsi = sum(
        _composite_rsi(part.findall(f"Wall/Construction/{layer}/Composite/Section"))
        for layer in layers
    )
    floor = "Measurements" if part.tag == "Walkout" else "Floor/Measurements"
    sides = sum(number(part, floor, side) for side in ("length", "width", "l1", "l2"))
    height = number(part, "Wall/Measurements", "height") or number(part, "Measurements", "height")
    return rsi, height * (number(part, floor, "perimeter") or 2 * sides)


def foundation(root: Element) -> dict[str, object]:
    basements, crawlspaces = (
        [part for tag in tags for part in root.iterfind(f"House/Components/{tag}")]
        for tags in (("Basement", "Walkout"), ("Crawlspace",))
    )
    kinds = [
        kind for kind, parts in (("basement", basements), ("crawlspace", crawlspaces)) if parts
    ]
    return {
        "foundation_type": "_and_".join(kinds) or "slab_or_none",
        "foundation_rsi": _mean(map(_foundation_wall, basements + crawlspaces), harmonic=False)
        if kinds
        else 0.0,
        "pony_wall": any(flag(part, "Wall", "hasPonyWall") for part in basements),
    }


def windows(root: Element) -> dict[str, object]:
    """The most common window, when its code describes it by layers."""
    counts: Counter[str | None] = Counter()
    for window in root.iterfind("House/Components//Window"):
        counts[attribute(window, "Construction/Type", "idref")] += int(window.get("number", 1))
    commonest = max(counts, key=counts.__getitem__, default=None)
    code = next((c for c in root.iterfind("Codes/Window//Code") if c.get("id") == commonest), None)
    if code is None:
        return {}
    return {
        name: codes.get(attribute(code, f"Layers/{layer}", "code") or "")
        for name, (layer, codes) in WINDOW_LAYERS.items()
    }


# The house as a whole.

_MAX_BYTES = 20_000_000
_MINUTES_A_DAY = 24 * 60
_PROVINCES = numbered("BC AB SK MB ON QC NB NS PE NL YT NT NU")
_TYPES = numbered(
    "single_detached semi_detached detached_duplex detached_triplex apartment row_end mobile_home "
    "row_middle detached_duplex detached_triplex attached_duplex attached_triplex "
    "apartment apartment"
)
_STOREYS = numbered("one one_and_half two two_and_half three split_level split_entry")
_SHAPES = numbered(
    "rectangular t_shape l_shape corners_5_6 corners_7_8 corners_9_10 corners_11_plus"
)
_FUELS = numbered("electricity natural_gas oil propane wood wood wood wood")
_SHELTER = numbered("exposed light heavy very_heavy full")
_TERRAIN = numbered("water bare open low_crops high_crops parkland suburban city")
_SYSTEMS = {
    "Furnace": "furnace",
    "Boiler": "boiler",
    "Baseboards": "baseboard",
    "ComboHeatDhw": "combo",
    "P9": "combo",
}
_USED = {
    "electricity": "Electrical", "natural_gas": "NaturalGas", "oil": "Oil", "propane": "Propane",
    "wood": "Wood",
}  # fmt: skip
_LOSSES = {
    "ceiling": ("ceiling",), "walls": ("mainWalls",), "windows_doors": ("windows", "doors"),
    "air": ("airLeakageAndNaturalVentilation",),
}  # fmt: skip
_HEAT_SOURCES = {"AirHeatPump": "air", "GroundHeatPump": "ground", "WaterHeatPump": "water"}
# Words of the English equipment label, the more telling first.
_BURNERS = {
    "non-condensing": "mid_efficiency", "condensing": "condensing", "pilot": "standing_pilot",
    "damper": "flue_damper", "spark": "spark_ignition", "induced": "induced_draft",
    "flame ret": "flame_retention", "mid-eff": "mid_efficiency", "airtight": "airtight_stove",
    "pellet": "airtight_stove", "conventional": "conventional",
}  # fmt: skip


def read_house(path: Path) -> Row:
    """A file that cannot be read is a house with that problem, so it does not stop the others."""
    try:
        content = read_file(path)
        if len(content) > _MAX_BYTES:
            raise too_large(path.name, _MAX_BYTES)
        root = parse_xml(content)
        if root.tag != "HouseFile" or root.find("House") is None:
            raise InputError(f"{path.name} is not a HOT2000 house file.")
        raw = _entries(root)
    except InputError as refusal:
        raw = {"source_file": Problem(path.name, str(refusal))}
    except (ValueError, LookupError) as error:
        raw = {"source_file": Problem(path.name, f"{path.name} is damaged ({error}).")}
    named = {"house_id": path.stem, "source_file": path.name, **raw}
    cells = {name: HOUSE[name].parse(value, decimal=".") for name, value in named.items()}
    return {name: cell for name, cell in cells.items() if cell is not None}


def _entries(root: Element) -> dict[str, object]:
    about, air = "House/Specifications", "House/NaturalAirInfiltration/Specifications"
    address, weather = "ProgramInformation/Client/StreetAddress", "ProgramInformation/Weather"
    floor_area = sum(
        number(root, f"{about}/HeatedFloorArea", f"{part}Grade")
        or number(root, about, f"{part}GradeHeatedFloorArea")
        for part in ("above", "below")
    )
    built, file, test = _year_built(root), "ProgramInformation/File", blower_door_entries(root)
    day = attribute(root, file, "evaluationDate") or ""
    # A file that was made from the plans is dated before the house.
    from_plans = day[:4].isdigit() and str(built).isdigit() and int(day[:4]) < int(str(built))
    if test and not from_plans:
        test |= {"tested_on": day[:10], "test_operator": root.findtext(f"{file}/EnteredBy")}
    return {
        "client": _joined(root, "ProgramInformation/Client/Name", ("First", "Last"), " "),
        "address": _joined(root, address, ("UnitNumber", "Street", "City"), ", "),
        "fsa": root.findtext(f"{address}/PostalCode"),
        "province": coded(root, f"{weather}/Region", _PROVINCES),
        "city": (label_of(root, f"{weather}/Location") or "").title().replace("'S", "'s"),
        "hdd18": number(root, weather, "heatingDegreeDay") or None,
        "test_year": built if from_plans else day,
        "dwelling_type": coded(root, f"{about}/HouseType", _TYPES),
        "storeys": coded(root, f"{about}/Storeys", _STOREYS),
        "plan_shape": coded(root, f"{about}/PlanShape", _SHAPES),
        "year_built": built,
        "volume_m3": attribute(root, f"{air}/House", "volume"),
        "heated_floor_area_m2": round(floor_area, 4) or None,
        "envelope_area_m2": attribute(
            root, "AllResults/Results/Other/GrossArea", "buildingSurfaceArea"
        ),
        "highest_ceiling_m": number(root, f"{air}/BuildingSite", "highestCeiling") or None,
        "shelter": coded(root, f"{air}/LocalShielding/Walls", _SHELTER),
        "terrain": coded(root, f"{air}/BuildingSite/Terrain", _TERRAIN),
        "bedrooms": number(root, "House/Ventilation/Rooms", "bedrooms") or None,
        "ventilation": _ventilation(root),
        **insulation(root),
        **foundation(root),
        **_heating(root),
        **windows(root),
        **_fans(root),
        **test,
        "h2k_results": _results(root),
    }


def _joined(root: Element, path: str, parts: Iterable[str], between: str) -> str:
    return between.join(filter(None, (root.findtext(f"{path}/{part}") for part in parts)))


def _year_built(root: Element) -> str | None:
    """A period, like 1990-99, is taken at its middle."""
    path = "House/Specifications/YearBuilt"
    if number(root, path, "value"):
        return attribute(root, path, "value")
    label = label_of(root, path) or ""
    if period := re.fullmatch(r"(\d\d)(\d\d) ?- ?(\d\d)?(\d\d)", label.strip()):
        first, last = int(period[1] + period[2]), int((period[3] or period[1]) + period[4])
        return str((first + last + 1) // 2)
    return next(iter(re.findall(r"\d{4}", label)), None)


def _fans(root: Element) -> dict[str, object]:
    """Their flows, averaged over the day. The whole-house ones share one schedule."""
    ventilation = root.find("House/Ventilation")
    if ventilation is None:
        return {}
    shared = number(ventilation, "WholeHouse/OperationSchedule", "value")
    fans = [(fan, shared) for fan in ventilation.iterfind("WholeHouseVentilatorList/*")]
    fans += [
        (fan, number(fan, "OperationSchedule", "value"))
        for fan in ventilation.iterfind("SupplementalVentilatorList/*")
    ]

    def mean_l_s(flow: str) -> float:
        running = sum(finite(fan.get(flow, "0")) * minutes for fan, minutes in fans)
        return round(running / _MINUTES_A_DAY, 2)

    return {f"fans_mean_{side}_l_s": mean_l_s(f"{side}Flowrate") for side in ("supply", "exhaust")}


def _results(root: Element) -> str | None:
    """Under standard conditions, where the file holds several runs."""
    run = root.find("AllResults/Results[@houseCode='SOC']")
    run = root.find("AllResults/Results") if run is None else run
    if run is None or not number(run, "Annual/Consumption", "total"):
        return None
    losses = {
        part: sum(number(run, "Annual/HeatLoss", name) for name in names)
        for part, names in _LOSSES.items()
    }
    losses["foundation"] = number(run, "Annual/HeatLoss", "total") - sum(losses.values())
    figures = {
        "energy_gj": number(run, "Annual/Consumption", "total"),
        **{
            f"{fuel}_gj": number(run, f"Annual/Consumption/{tag}", "total")
            for fuel, tag in _USED.items()
        },
        "design_heat_loss_kw": number(run, "Other", "designHeatLossRate") / 1000,
        "natural_ach": number(run, "Annual/AirChangeRate", "natural"),
        **{f"loss_{part}_gj": gj for part, gj in losses.items()},
    }
    return "; ".join(f"{name} {value:.2f}" for name, value in figures.items() if value > 0)


def _ventilation(root: Element) -> str:
    units = root.findall("House/Ventilation/WholeHouseVentilatorList/*")
    if hrvs := [unit for unit in units if unit.tag == "Hrv"]:
        certified = any(flag(hrv, ".", "isHomeVentilatingInstituteCertified") for hrv in hrvs)
        return "hrv_hvi_certified" if certified else "hrv"
    return "fans_no_heat_recovery" if units else "none"


def _heating(root: Element) -> dict[str, object]:
    main = next(
        (part for part in root.iterfind("House/HeatingCooling/Type1/*") if part.tag in _SYSTEMS),
        None,
    )
    tags = (part.tag for part in root.iterfind("House/HeatingCooling/Type2/*"))
    heat_pump = next((tag for tag in tags if tag.endswith("HeatPump")), "")
    pump = {"has_heat_pump": bool(heat_pump), "heat_pump_source": _HEAT_SOURCES.get(heat_pump)}
    if main is None:
        return dict(pump)
    fuel = "electricity" if main.tag == "Baseboards" else coded(main, ".//EnergySource", _FUELS)
    label = (main.findtext("Equipment/EquipmentType/English") or "").lower()
    burner = next((code for words, code in _BURNERS.items() if words in label), None)
    if burner == "flue_damper" and "spark" in label:
        burner = "spark_and_damper"
    seasonal = flag(main, "Specifications", "isSteadyState") is False and not heat_pump
    flue_mm = number(main, "Specifications", "flueDiameter")
    stove = fuel == "wood" and not ("furnace" in label or "boiler" in label)
    return {
        "heating_fuel": fuel,
        "heating_system": "stove_or_other" if stove else _SYSTEMS[main.tag],
        "heating_equipment": "electric" if fuel == "electricity" else burner,
        **pump,
        "heating_efficiency_pct": attribute(main, "Specifications", "efficiency")
        if seasonal
        else None,
        "has_flue": flue_mm > 0,
        "heating_flue_mm": flue_mm or None,
    }
