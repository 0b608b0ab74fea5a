"""The buildings of a BuildingSync file."""

import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import defusedxml.ElementTree
from defusedxml import DefusedXmlException

from engine import benchmarking
from engine.benchmarking.audit_fields import ACCOUNT_FIELDS, SPACE, SPACES
from engine.benchmarking.fields import BUILDING
from engine.files import read_attachment
from engine.inputs.fields import Field, as_text
from engine.inputs.problems import Cell, InputError, Problem, Row
from engine.inputs.units import AREA, Unit, UnitSystem
from engine.job import Site
from engine.measures.measure import MEASURE, Measure, priced_as
from engine.reporting.buildingsync.terms import (
    FLOORS,
    LAMPS,
    MONTHS,
    NO_ZIP,
    OCCUPANCIES,
    POSTAL_CODE,
    RESOURCES,
    SYSTEMS,
    TIERS,
    UNITS_READ,
    USAGES,
    USE_FIELD,
)
from engine.site.bills import BILL, Bill, bills_cell
from engine.site.fuels import kwh_per_unit

_HEAD_BYTES = 8_192
_YEARLY_COSTS = {field.name for field in BUILDING if field.name.endswith("_cost")}


def is_buildingsync(path: Path) -> bool:
    if path.suffix.lower() != ".xml" or not path.is_file():
        return False
    with path.open("rb") as file:
        return b"buildingsync.net/schemas" in file.read(_HEAD_BYTES).replace(b"\0", b"")


def read_buildingsync(path: Path) -> list[Site]:
    """Every building, with its measured energy and its measures. The file need not meet Level 1."""
    try:
        root = defusedxml.ElementTree.fromstring(read_attachment(path).content)
    except (ElementTree.ParseError, DefusedXmlException, LookupError, ValueError) as error:
        raise InputError(f"{path.name} cannot be read as BuildingSync: {error}.") from error
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    sites = [
        _site(facility, building)
        for facility in root.iterfind("Facilities/Facility")
        for building in facility.iterfind("Sites/Site/Buildings/Building")
    ]
    if not sites:
        raise InputError(f"{path.name} holds no building.")
    return sites


def _text(element: Element | None, path: str) -> str:
    return "" if element is None else (element.findtext(path) or "").strip()


def _cell(field: Field, text: str, unit: Unit | None = None) -> Cell:
    return field.parse(text, unit, ".")


def _area(field: Field, parent: Element, kind: str) -> Cell:
    text = _text(parent, f"FloorAreas/FloorArea[FloorAreaType='{kind}']/FloorAreaValue")
    return _cell(field, text, AREA.find("ft²"))


def _use(name: str) -> Cell:
    """A class that we do not name falls to the broader one before its hyphen."""
    codes = {words: code for code, words in reversed(OCCUPANCIES.items())}
    found = codes.get(name) or codes.get(name.partition("-")[0])
    return found or BUILDING["building_type"].parse(name)


def _referred(element: Element, path: str) -> list[str]:
    return [link.get("IDref", "") for link in element.iterfind(path)]


def _site(facility: Element, building: Element) -> Site:
    alone = len(facility.findall("Sites/Site/Buildings/Building")) == 1

    def concerns(element: Element) -> bool:
        return alone or building.get("ID") in _referred(element, "LinkedPremises//LinkedBuildingID")

    address = building.find("Address")
    if address is None and alone:
        address = facility.find("Sites/Site/Address")
    own = {
        _text(f, "FieldName"): _text(f, "FieldValue")
        for f in building.iterfind("*/UserDefinedField")
    }
    zip_code = _text(address, "PostalCode")
    texts = {
        "building_name": _text(building, "PremisesName") or building.get("ID", ""),
        "address": _text(address, ".//StreetAddress"),
        "city": _text(address, "City"),
        "state": _text(address, "State"),
        "postal_code": own.get(POSTAL_CODE) or ("" if zip_code == NO_ZIP else zip_code),
        "client": _text(
            facility, "Contacts/Contact/ContactRoles[ContactRole='Owner']/../ContactName"
        ),
        "year_built": _text(building, "YearOfConstruction"),
        "year_renovated": _text(building, "YearOfLastMajorRemodel"),
        "landmark": _text(building, "HistoricalLandmark"),
        "living_units": _text(
            building, "*/SpatialUnit[SpatialUnitType='Apartment units']/NumberOfUnits"
        ),
        **{name: _text(building, tag) for tag, name in FLOORS.items()},
    }
    values: Row = {name: _cell(BUILDING[name], text) for name, text in texts.items()}
    notes = re.sub(r"(?m)^[ \t]+", "", _text(building, "PremisesNotes"))
    values |= {
        "building_type": BUILDING["building_type"].parse(own.get(USE_FIELD))
        or _use(_text(building, "OccupancyClassification")),
        "floor_area_m2": _area(BUILDING["floor_area_m2"], building, "Gross"),
        "conditioned_area_m2": _area(BUILDING["conditioned_area_m2"], building, "Conditioned"),
        "notes": notes or None,
        SPACES.name: SPACES.cell(_spaces(facility, building)),
    }
    scenarios = [
        scenario
        for report in facility.iterfind("Reports/Report")
        for scenario in report.iterfind("Scenarios/Scenario")
        if concerns(report) or concerns(scenario)
    ]
    if (measured := _measured(scenarios)) is not None:
        values |= _energy(facility, measured)
    measures = (one for one in facility.iterfind("Measures/Measure") if concerns(one))
    return Site(
        {name: cell for name, cell in values.items() if cell is not None},
        {benchmarking.SUBJECT: None},
        measures=tuple(_measure(facility, one) for one in measures),
    )


def _spaces(facility: Element, building: Element) -> Iterator[Row]:
    lamps = {pair: code for code, pair in LAMPS.items()}
    for section in building.iterfind("Sections/Section[SectionType='Space function']"):
        systems = {
            system.tag: system
            for system in facility.iterfind("Systems/*/*")
            if section.get("ID") in _referred(system, "LinkedPremises/Section/LinkedSectionID")
        }
        kind = systems["LightingSystem"].find("LampType/*") if "LightingSystem" in systems else None
        hvac = _cell(SPACE["hvac"], _text(systems.get("HVACSystem"), "PrincipalHVACSystemType"))
        plug = _text(systems.get("PlugLoad"), "WeightedAverageLoad")
        row: Row = {
            "name": _text(section, "PremisesName") or None,
            "use": _use(_text(section, "OccupancyClassification")),
            "original_use": _use(_text(section, "OriginalOccupancyClassification")),
            "area_m2": _area(SPACE["area_m2"], section, "Gross"),
            "conditioned_m2": _area(SPACE["conditioned_m2"], section, "Conditioned"),
            "occupants": _cell(SPACE["occupants"], _text(section, ".//OccupantQuantity")),
            "hvac": hvac,
            "lamps": None
            if kind is None
            else lamps.get((kind.tag, _text(kind, "LampLabel"))) or lamps.get((kind.tag, "")),
            "plug_w_m2": _cell(SPACE["plug_w_m2"], plug, SPACE["plug_w_m2"].unit(UnitSystem.US)),
        }
        for name, words in USAGES.items():
            usage = f"*/*[TypicalOccupantUsageUnits='{words}']/TypicalOccupantUsageValue"
            row[name] = _cell(SPACE[name], _text(section, usage))
        yield {name: cell for name, cell in row.items() if cell is not None}


def _measured(scenarios: list[Element]) -> Element | None:
    """The building as it is, with the most readings. A modelled one is not its bills."""
    real = [
        scenario
        for scenario in scenarios
        if scenario.find("ResourceUses/ResourceUse") is not None
        if {kind.tag for kind in scenario.iterfind("ScenarioType/*")}
        <= {"CurrentBuilding", "Other"}
        if {way.tag for way in scenario.iterfind("ScenarioType//CalculationMethod/*")}
        <= {"Measured"}
    ]
    return max(real, key=lambda one: len(one.findall("TimeSeriesData/TimeSeries")), default=None)


def _fuel_and_unit(element: Element) -> tuple[Cell, Cell]:
    resource, unit = _text(element, "EnergyResource"), _text(element, "ResourceUnits")
    fuels = {words: code for code, words in reversed(RESOURCES.items())}
    fuel = fuels.get(resource) or BILL["fuel"].parse(resource)
    return fuel, BILL["unit"].parse(UNITS_READ.get(unit, unit))


def _in_kwh(field: Field, text: str, fuel: str, unit: Cell) -> Cell:
    size = kwh_per_unit(fuel, unit) if isinstance(unit, str) else None
    if text and not size:
        return Problem(text, "the file gives no unit that this fuel is sold in.")
    return _cell(field, text, Unit(as_text(unit), size or 1))


def _energy(facility: Element, scenario: Element) -> Row:
    """A fuel's bills or, without twelve of them, its yearly total."""
    readings: dict[str, dict[tuple[str, str], dict[str, str]]] = {}
    for series in scenario.iterfind("TimeSeriesData/TimeSeries[IntervalFrequency='Month']"):
        dates = _text(series, "StartTimestamp")[:10], _text(series, "EndTimestamp")[:10]
        for link in _referred(series, "ResourceUseID"):
            of_period = readings.setdefault(link, {}).setdefault(dates, {})
            of_period[_text(series, "ReadingType") or "Total"] = _text(series, "IntervalReading")
    uses = [
        use
        for use in scenario.iterfind("ResourceUses/ResourceUse")
        if _text(use, "EndUse") in ("", "All end uses") and _text(use, "EnergyResource")
        if use.find("ParentResourceUseID") is None  # a submeter is inside its parent's use
    ]
    kinds, values, bills = [_text(use, "EnergyResource") for use in uses], Row(), list[Bill]()
    for use, kind in zip(uses, kinds, strict=True):
        (fuel, unit), identity = _fuel_and_unit(use), use.get("ID", "")
        periods = {dates: of for dates, of in readings.get(identity, {}).items() if "Total" in of}
        yearly = _text(use, "AnnualFuelUseNativeUnits"), unit
        yearly = yearly if all(yearly) else (_text(use, "AnnualFuelUseConsistentUnits"), "MMBtu")
        if isinstance(fuel, str) and len(periods) < MONTHS and yearly[0]:
            _add_to(
                values, f"{fuel}_kwh", _in_kwh(BUILDING[f"{fuel}_kwh"], yearly[0], fuel, yearly[1])
            )
            if (cost := f"{priced_as(fuel)}_cost") in _YEARLY_COSTS:
                _add_to(values, cost, _cell(BUILDING[cost], _text(use, "AnnualFuelCost")))
            continue
        for (start, end), of in (
            periods or ({("", ""): {"Total": yearly[0]}} if yearly[0] else {})
        ).items():
            cells = {
                "start": start,
                "end": end,
                "amount": of["Total"],
                "cost": of.get("Cost", ""),
                "demand_kw": of.get("Peak", ""),
            }
            parsed = {name: _cell(BILL[name], text) for name, text in cells.items()}
            meter = identity if kinds.count(kind) > 1 else None
            bills.append(Bill(fuel=fuel, unit=unit, meter=meter, **parsed))
        for link in _referred(use, "UtilityIDs/UtilityID"):
            utility = next(
                (u for u in facility.iterfind(".//Utility") if u.get("ID") == link), None
            )
            if field := ACCOUNT_FIELDS.get(as_text(fuel)):
                values[field.name] = _text(utility, "UtilityAccountNumber") or None
    return values | {"bills": bills_cell(bills) if bills else None}


def _add_to(values: Row, name: str, cell: Cell) -> None:
    """A bad entry spoils the sum."""
    before = values.get(name)
    if isinstance(before, float) and isinstance(cell, float):
        values[name] = before + cell
    elif cell is not None and not isinstance(before, Problem):
        values[name] = cell


def _measure(facility: Element, element: Element) -> Measure:
    """Its savings are those of a package that holds it alone."""
    packages = facility.iterfind("Reports/Report/Scenarios/Scenario/ScenarioType/PackageOfMeasures")
    own = next((p for p in packages if _referred(p, "*/MeasureID") == [element.get("ID")]), None)
    uses = {system: use for use, (system, _) in SYSTEMS.items() if use != "whole"}
    texts = {
        "name": _text(element, "CustomMeasureName") or _text(element, ".//MeasureName"),
        "description": _text(element, "LongDescription"),
        "tier": {words: code for code, words in TIERS.items()}.get(_text(own, "CostCategory"), ""),
        "end_use": uses.get(_text(element, "SystemCategoryAffected"), ""),
        "cost": _text(element, "MeasureTotalFirstCost") or _text(own, "PackageFirstCost"),
        "incentive": _text(own, "FundingFromIncentives"),
        "life_years": _text(element, "UsefulLife"),
        "comfort": _text(own, "SimpleImpactAnalysis/ImpactOnOccupantComfort"),
    }
    typed: Row = {name: _cell(MEASURE[name], text) for name, text in texts.items()}
    for saving in own.iterfind("*/AnnualSavingsByFuel") if own is not None else ():
        fuel, unit = _fuel_and_unit(saving)
        if isinstance(fuel, str) and (name := f"{priced_as(fuel)}_kwh") in {
            f.name for f in MEASURE
        }:
            _add_to(
                typed,
                name,
                _in_kwh(MEASURE[name], _text(saving, "AnnualSavingsNativeUnits"), fuel, unit),
            )
    return Measure(typed={name: c for name, c in typed.items() if c is not None}, origin="typed")
