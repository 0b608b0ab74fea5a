"""The buildings of a BuildingSync file."""

import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element

from engine import benchmarking
from engine.benchmarking.audit_fields import ACCOUNT_FIELDS, SPACE, SPACES
from engine.benchmarking.fields import BUILDING
from engine.files import read_file
from engine.inputs.dates import ORDERS, date_readings
from engine.inputs.fields import Field, as_text
from engine.inputs.problems import Cell, InputError, Problem, Row
from engine.inputs.units import AREA, Unit, UnitSystem
from engine.job import Site
from engine.measures.measure import MEASURE, Measure, priced_as
from engine.readers.importing import summed
from engine.readers.xml_files import parse_xml, text_at
from engine.reporting.buildingsync.terms import (
    FLOORS,
    ID_FIELD,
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

_HEAD_BYTES = 100_000
"""The root names the schema, but a licence may stand before it."""
_SHORTEST_BILL_DAYS = 25
_NO_HEAD_COUNTS = ("Capacity percentage", "Average daily salaried labor hours")
_OF_A_MEASURE = {field.name for field in MEASURE}
_YEARLY_COSTS = {field.name for field in BUILDING if field.name.endswith("_cost")}


def is_buildingsync(path: Path) -> bool:
    if path.suffix.lower() != ".xml" or not path.is_file():
        return False
    with path.open("rb") as file:
        return b"buildingsync.net/schemas" in file.read(_HEAD_BYTES).replace(b"\0", b"")


def read_buildingsync(path: Path) -> list[Site]:
    """Every building, with its measured energy and its measures. The file need not meet Level 1."""
    try:
        root = parse_xml(read_file(path))
    except ValueError as error:
        raise InputError(f"{path.name} cannot be read as BuildingSync: {error}.") from error
    sites = [
        _site(facility, building)
        for facility in root.iterfind("Facilities/Facility")
        for building in facility.iterfind("Sites/Site/Buildings/Building")
    ]
    if not sites:
        raise InputError(f"{path.name} holds no building.")
    return sites


def _cell(field: Field, text: str, unit: Unit | None = None) -> Cell:
    return field.parse(text, unit, ".")


def _area(field: Field, parent: Element, kind: str) -> Cell:
    text = text_at(parent, f"FloorAreas/FloorArea[FloorAreaType='{kind}']/FloorAreaValue")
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

    def is_only_its(*elements: Element) -> bool:
        """By the first that has links. What several buildings share is no one building's."""
        links = (_referred(one, "LinkedPremises//LinkedBuildingID") for one in elements)
        return alone or set(next(filter(None, links), ())) == {building.get("ID")}

    address = building.find("Address")
    if address is None and alone:
        address = facility.find("Sites/Site/Address")
    own = {
        text_at(f, "FieldName"): text_at(f, "FieldValue")
        for f in building.iterfind("*/UserDefinedField")
    }
    zip_code = text_at(address, "PostalCode")
    texts = {
        "building_id": own.get(ID_FIELD, ""),
        "building_name": text_at(building, "PremisesName") or building.get("ID", ""),
        "address": text_at(address, ".//StreetAddress"),
        "city": text_at(address, "City"),
        "state": text_at(address, "State"),
        "postal_code": own.get(POSTAL_CODE) or ("" if zip_code == NO_ZIP else zip_code),
        "client": text_at(
            facility, "Contacts/Contact/ContactRoles[ContactRole='Owner']/../ContactName"
        ),
        "year_built": text_at(building, "YearOfConstruction"),
        "year_renovated": text_at(building, "YearOfLastMajorRemodel"),
        "landmark": text_at(building, "HistoricalLandmark"),
        "living_units": text_at(
            building, "*/SpatialUnit[SpatialUnitType='Apartment units']/NumberOfUnits"
        ),
        **{name: text_at(building, tag) for tag, name in FLOORS.items()},
    }
    values: Row = {name: _cell(BUILDING[name], text) for name, text in texts.items()}
    notes = re.sub(r"(?m)^[ \t]+", "", text_at(building, "PremisesNotes"))
    values |= {
        "building_type": BUILDING["building_type"].parse(own.get(USE_FIELD))
        or _use(text_at(building, "OccupancyClassification")),
        "floor_area_m2": _area(BUILDING["floor_area_m2"], building, "Gross"),
        "conditioned_area_m2": _area(BUILDING["conditioned_area_m2"], building, "Conditioned"),
        "notes": notes or None,
        SPACES.name: SPACES.cell(_spaces(facility, building)),
    }
    scenarios = [
        scenario
        for report in facility.iterfind("Reports/Report")
        for scenario in report.iterfind("Scenarios/Scenario")
        if is_only_its(scenario, report)
    ]
    values |= _energy(facility, _measured(scenarios))
    measures = (
        measure
        for measure in facility.iterfind("Measures/Measure")
        if alone or building.get("ID") in _referred(measure, "LinkedPremises//LinkedBuildingID")
    )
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
        hvac = _cell(SPACE["hvac"], text_at(systems.get("HVACSystem"), "PrincipalHVACSystemType"))
        plug = text_at(systems.get("PlugLoad"), "WeightedAverageLoad")
        row: Row = {
            "name": text_at(section, "PremisesName") or None,
            "use": _use(text_at(section, "OccupancyClassification")),
            "original_use": _use(text_at(section, "OriginalOccupancyClassification")),
            "area_m2": _area(SPACE["area_m2"], section, "Gross"),
            "conditioned_m2": _area(SPACE["conditioned_m2"], section, "Conditioned"),
            "occupants": _cell(SPACE["occupants"], _occupants(section)),
            "hvac": hvac,
            "lamps": None
            if kind is None
            else lamps.get((kind.tag, text_at(kind, "LampLabel"))) or lamps.get((kind.tag, "")),
            "plug_w_m2": _cell(SPACE["plug_w_m2"], plug, SPACE["plug_w_m2"].unit(UnitSystem.US)),
        }
        for name, words in USAGES.items():
            usage = f"*/*[TypicalOccupantUsageUnits='{words}']/TypicalOccupantUsageValue"
            row[name] = _cell(SPACE[name], text_at(section, usage))
        yield {name: cell for name, cell in row.items() if cell is not None}


def _occupants(section: Element) -> str:
    """The peak, or else the first figure that counts people."""
    levels = section.iterfind("OccupancyLevels/OccupancyLevel")
    by_kind = {text_at(e, "OccupantQuantityType"): text_at(e, "OccupantQuantity") for e in levels}
    counts = (count for kind, count in by_kind.items() if kind not in _NO_HEAD_COUNTS)
    return by_kind.get("Peak total occupants") or next(counts, "")


def _is_measured(scenario: Element) -> bool:
    """Whether it is the building as it is. Modelled, adjusted or hoped-for use is not its bills."""
    kinds = {kind.tag for kind in scenario.iterfind("ScenarioType/*")}
    methods = {method.tag for method in scenario.iterfind("ScenarioType//CalculationMethod/*")}
    return (
        kinds <= {"CurrentBuilding", "Other"}
        and methods <= {"Measured"}
        and text_at(scenario, "Normalization") in ("", "Other")
        and not text_at(scenario, "TemporalStatus").endswith("Target")
    )


def _whole_uses(scenario: Element) -> list[Element]:
    """Without the end uses and submeters that they hold, or the same again as source energy."""
    uses = [
        use
        for use in scenario.iterfind("ResourceUses/ResourceUse")
        if text_at(use, "EndUse") in ("", "All end uses") and _resource(use)
        if use.find("ParentResourceUseID") is None
    ]
    on_site = {_resource(use) for use in uses if not _is_source_energy(use)}
    return [use for use in uses if not (_is_source_energy(use) and _resource(use) in on_site)]


def _resource(element: Element) -> str:
    return text_at(element, "EnergyResource")


def _is_source_energy(use: Element) -> bool:
    return text_at(use, "ResourceBoundary") == "Source"


def _measured(scenarios: list[Element]) -> list[Element]:
    """The fullest one, and those that only add other fuels: some programs write a scenario for
    each fuel. One that repeats a fuel is another account of the same building."""

    def fullness(scenario: Element) -> tuple[int, bool]:
        has_totals = any(_yearly_total(use)[0] for use in _whole_uses(scenario))
        return len(scenario.findall("TimeSeriesData/TimeSeries/IntervalReading")), has_totals

    taken, fuels = [], set[str]()
    for scenario in sorted(filter(_is_measured, scenarios), key=fullness, reverse=True):
        if fuels.isdisjoint(its_fuels := set(map(_resource, _whole_uses(scenario)))):
            taken.append(scenario)
            fuels |= its_fuels
    return taken


def _fuel_and_unit(element: Element) -> tuple[Cell, Cell]:
    resource, unit = _resource(element), text_at(element, "ResourceUnits")
    fuels = {words: code for code, words in reversed(RESOURCES.items())}
    fuel = fuels.get(resource) or BILL["fuel"].parse(resource)
    return fuel, BILL["unit"].parse(UNITS_READ.get(unit, unit))


def _in_kwh(field: Field, text: str, fuel: str, unit: Cell) -> Cell:
    size = kwh_per_unit(fuel, unit) if isinstance(unit, str) else None
    if text and not size:
        return Problem(text, "the file gives no unit that this fuel is sold in.")
    return _cell(field, text, Unit(as_text(unit), size or 1))


def _yearly_total(use: Element) -> tuple[str, Cell]:
    """With its unit. The schema's consistent units are always of site energy."""
    native, unit = text_at(use, "AnnualFuelUseNativeUnits"), _fuel_and_unit(use)[1]
    if native and unit and not _is_source_energy(use):
        return native, unit
    return text_at(use, "AnnualFuelUseConsistentUnits"), "MMBtu"


def _part_of_a_bill(series: Element, fuel: Cell) -> str:
    """The member of `Bill` that a reading gives, or nothing."""
    kind, quantity = text_at(series, "ReadingType"), text_at(series, "TimeSeriesReadingQuantity")
    is_sent_back = text_at(series, "EnergyFlowDirection") == "Reverse"
    if is_sent_back and fuel not in ("solar", "export"):
        return ""
    if kind == "Peak":
        return "demand_kw" if fuel == "electricity" else ""
    if kind == "Cost" or (kind in ("", "Total") and quantity in ("Cost", "Currency")):
        return "cost"
    is_use = kind in ("", "Total") and quantity in ("", "Energy", "Volumetric Flow", "Other")
    return "amount" if is_use else ""


def _lasts_like_a_bill(series: Element) -> bool:
    start, end = (
        date_readings(text_at(series, tag)).get(ORDERS[0])
        for tag in ("StartTimestamp", "EndTimestamp")
    )
    return bool(start and end and (end - start).days >= _SHORTEST_BILL_DAYS)


def _bills(scenario: Element, use: Element) -> list[Bill]:
    """Its monthly readings or, if none is called so, those that last as long as a bill."""
    fuel, unit = _fuel_and_unit(use)
    readings = [
        series
        for series in scenario.iterfind("TimeSeriesData/TimeSeries")
        if use.get("ID") in _referred(series, "ResourceUseID") and not _is_source_energy(use)
    ]
    monthly = [series for series in readings if text_at(series, "IntervalFrequency") == "Month"]
    periods: dict[tuple[str, str], Row] = {}
    for series in monthly or filter(_lasts_like_a_bill, readings):
        if name := _part_of_a_bill(series, fuel):
            dates = text_at(series, "StartTimestamp")[:10], text_at(series, "EndTimestamp")[:10]
            cells = periods.setdefault(dates, {})
            cell, before = _cell(BILL[name], text_at(series, "IntervalReading")), cells.get(name)
            if name == "demand_kw" and isinstance(cell, float) and isinstance(before, float):
                cell = max(cell, before)  # on peak and off peak
            cells[name] = cell
    return [
        Bill(fuel, _cell(BILL["start"], start), _cell(BILL["end"], end), unit=unit, **cells)
        for (start, end), cells in periods.items()
        if "amount" in cells
    ]


def _energy(facility: Element, scenarios: list[Element]) -> Row:
    """Each fuel's bills or, without twelve of them, its yearly total."""
    uses = [(scenario, use) for scenario in scenarios for use in _whole_uses(scenario)]
    resources = [_resource(use) for _, use in uses]
    values: Row = {}
    bills: list[Bill] = []
    for scenario, use in uses:
        (fuel, unit), (total, total_unit) = _fuel_and_unit(use), _yearly_total(use)
        its_bills = _bills(scenario, use)
        if isinstance(fuel, str) and len(its_bills) < MONTHS and total:
            name = f"{fuel}_kwh"
            _add_to(values, name, _in_kwh(BUILDING[name], total, fuel, total_unit))
            if (cost := f"{priced_as(fuel)}_cost") in _YEARLY_COSTS:
                _add_to(values, cost, _cell(BUILDING[cost], text_at(use, "AnnualFuelCost")))
            continue
        if total and not its_bills:  # of an unknown fuel, which a bill can hold as a problem
            its_bills = [Bill(fuel, amount=_cell(BILL["amount"], total), unit=unit)]
        if not its_bills and isinstance(fuel, str) and fuel not in ("solar", "export"):
            # A building that has lost a fuel would rank too well.
            lost = "the file names this fuel, but gives neither its bills nor its year's use."
            _add_to(values, f"{fuel}_kwh", Problem(_resource(use), lost))
        meter = use.get("ID", "") if resources.count(_resource(use)) > 1 else None
        bills += [bill._replace(meter=meter) for bill in its_bills]
        if field := ACCOUNT_FIELDS.get(as_text(fuel)):
            for link in _referred(use, "UtilityIDs/UtilityID"):
                utility = next((u for u in facility.iter("Utility") if u.get("ID") == link), None)
                values[field.name] = text_at(utility, "UtilityAccountNumber") or None
    return values | {"bills": bills_cell(bills)}


def _add_to(values: Row, name: str, cell: Cell) -> None:
    values[name] = summed(values.get(name), cell)


def _measure(facility: Element, element: Element) -> Measure:
    """Its savings are those of a package that holds it alone."""
    packages = facility.iterfind("Reports/Report/Scenarios/Scenario/ScenarioType/PackageOfMeasures")
    own = next((p for p in packages if _referred(p, "*/MeasureID") == [element.get("ID")]), None)
    uses = {system: use for use, (system, _) in SYSTEMS.items() if use != "whole"}
    texts = {
        "name": text_at(element, "CustomMeasureName") or text_at(element, ".//MeasureName"),
        "description": text_at(element, "LongDescription"),
        "tier": {words: code for code, words in TIERS.items()}.get(
            text_at(own, "CostCategory"), ""
        ),
        "end_use": uses.get(text_at(element, "SystemCategoryAffected"), ""),
        "cost": text_at(element, "MeasureTotalFirstCost") or text_at(own, "PackageFirstCost"),
        "incentive": text_at(own, "FundingFromIncentives"),
        "life_years": text_at(element, "UsefulLife"),
        "comfort": text_at(own, "SimpleImpactAnalysis/ImpactOnOccupantComfort"),
    }
    typed: Row = {name: _cell(MEASURE[name], text) for name, text in texts.items()}
    for saving in own.iterfind("*/AnnualSavingsByFuel") if own is not None else ():
        fuel, unit = _fuel_and_unit(saving)
        if isinstance(fuel, str) and (name := f"{priced_as(fuel)}_kwh") in _OF_A_MEASURE:
            amount = text_at(saving, "AnnualSavingsNativeUnits")
            _add_to(typed, name, _in_kwh(MEASURE[name], amount, fuel, unit))
    return Measure(typed={name: c for name, c in typed.items() if c is not None}, origin="typed")
