"""Reading HOT2000's house files (.h2k), version 11.2 on.

Categories are matched by their codes, because labels vary with version and language. Stored
values are metric whatever the file's display units.
"""

from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from engine.airtightness.fields import HOUSE
from engine.airtightness.hot2000.blower_door import blower_door_entries
from engine.airtightness.hot2000.elements import attribute, coded, label_of, number, numbered
from engine.airtightness.hot2000.envelope import foundation, insulation, windows
from engine.files import read_file, too_large
from engine.inputs.problems import InputError, Problem, Row

_MAX_BYTES = 20_000_000


_PROVINCES = numbered("BC AB SK MB ON QC NB NS PE NL YT NT NU")
_TYPES = numbered(
    "single_detached semi_detached - - apartment row_end mobile_home row_middle detached_duplex"
)
_STOREYS = numbered("one one_and_half two two_and_half three split_level split_entry")
_SHAPES = numbered(
    "rectangular t_shape l_shape corners_5_6 corners_7_8 corners_9_10 corners_11_plus"
)
_FUELS = numbered("electricity natural_gas oil propane wood wood wood wood")
_SHELTER = numbered("exposed light normal heavy full")
_TERRAIN = numbered("water bare open low_crops high_crops parkland suburban city")
_SYSTEMS = {
    "Furnace": "furnace",
    "Boiler": "boiler",
    "Baseboards": "baseboard",
    "ComboHeatDhw": "combo",
    "P9": "combo",
}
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
        root = ElementTree.fromstring(content)
        if root.tag != "HouseFile" or root.find("House") is None:
            raise InputError(f"{path.name} is not a HOT2000 house file.")
        raw = _entries(root)
    except InputError as refusal:
        raw = {"source_file": Problem(path.name, str(refusal))}
    except (ElementTree.ParseError, ValueError, LookupError) as error:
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
    kind = coded(root, f"{about}/HouseType", _TYPES)
    return {
        "address": ", ".join(
            filter(None, (root.findtext(f"{address}/{p}") for p in ("Street", "City")))
        ),
        "fsa": root.findtext(f"{address}/PostalCode"),
        "province": coded(root, f"{weather}/Region", _PROVINCES),
        "city": (label_of(root, f"{weather}/Location") or "").title().replace("'S", "'s"),
        "hdd18": number(root, weather, "heatingDegreeDay") or None,
        "test_year": attribute(root, "ProgramInformation/File", "evaluationDate"),
        "dwelling_type": kind,
        "storeys": coded(root, f"{about}/Storeys", _STOREYS),
        "plan_shape": coded(root, f"{about}/PlanShape", _SHAPES),
        "year_built": attribute(root, f"{about}/YearBuilt", "value"),
        "volume_m3": attribute(root, f"{air}/House", "volume"),
        "heated_floor_area_m2": round(floor_area, 4) or None,
        "envelope_area_m2": attribute(
            root, "AllResults/Results/Other/GrossArea", "buildingSurfaceArea"
        ),
        "highest_ceiling_m": number(root, f"{air}/BuildingSite", "highestCeiling") or None,
        "shelter": coded(root, f"{air}/LocalShielding/Walls", _SHELTER),
        "terrain": coded(root, f"{air}/BuildingSite/Terrain", _TERRAIN),
        "bedrooms": number(root, "House/Ventilation/Rooms", "bedrooms") or None,
        "exterior_share_pct": 100.0
        if attribute(root, f"{air}/BlowerTest", "guarded") == "true"
        else None,
        "ventilation": _ventilation(root),
        **insulation(root),
        **foundation(root),
        **_heating(root),
        **windows(root),
        **blower_door_entries(root),
    }


def _ventilation(root: Element) -> str:
    units = root.findall("House/Ventilation/WholeHouseVentilatorList/*")
    certified = [
        unit.get("isHomeVentilatingInstituteCertified") for unit in units if unit.tag == "Hrv"
    ]
    if certified:
        return "hrv_hvi_certified" if "true" in certified else "hrv"
    return "fans_no_heat_recovery" if units else "none"


def _heating(root: Element) -> dict[str, object]:
    main = next(
        (part for part in root.iterfind("House/HeatingCooling/Type1/*") if part.tag in _SYSTEMS),
        None,
    )
    heat_pump = any(
        part.tag.endswith("HeatPump") for part in root.iterfind("House/HeatingCooling/Type2/*")
    )
    if main is None:
        return {"has_heat_pump": heat_pump}
    fuel = "electricity" if main.tag == "Baseboards" else coded(main, ".//EnergySource", _FUELS)
    label = (main.findtext("Equipment/EquipmentType/English") or "").lower()
    burner = next((code for words, code in _BURNERS.items() if words in label), None)
    if burner == "flue_damper" and "spark" in label:
        burner = "spark_and_damper"
    seasonal = attribute(main, "Specifications", "isSteadyState") == "false" and not heat_pump
    flue_mm = number(main, "Specifications", "flueDiameter")
    stove = fuel == "wood" and not ("furnace" in label or "boiler" in label)
    return {
        "heating_fuel": fuel,
        "heating_system": "stove_or_other" if stove else _SYSTEMS[main.tag],
        "heating_equipment": "electric" if fuel == "electricity" else burner,
        "has_heat_pump": heat_pump,
        "heating_efficiency_pct": attribute(main, "Specifications", "efficiency")
        if seasonal
        else None,
        "has_flue": flue_mm > 0,
        "heating_flue_mm": flue_mm or None,
    }
