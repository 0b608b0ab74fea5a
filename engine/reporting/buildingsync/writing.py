"""One building's audit as BuildingSync, by the use case L100_Audit-1.0.0. Whatever that asks for
and the job lacks is left out and named, never made up."""

import datetime as dt
import re
from collections.abc import Mapping
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from engine import audit, benchmarking
from engine.benchmarking.audit_fields import ACCOUNT_FIELDS, OBSERVATIONS, SPACE, SPACES
from engine.benchmarking.end_uses import years_by_fuel
from engine.benchmarking.fields import BUILDING
from engine.benchmarking.mixes import named_mix
from engine.benchmarking.peers import from_narrow_to_broad
from engine.benchmarking.standing import gap_to, target_of
from engine.benchmarking.uses import MULTIFAMILY
from engine.files import write_file
from engine.inputs.dates import next_month
from engine.inputs.problems import InputError
from engine.inputs.records import Record
from engine.inputs.units import FOOT_M, UnitSystem
from engine.inputs.words import capitalised
from engine.job import Job, Site
from engine.measures.economics import appraise
from engine.measures.measure import Measure
from engine.reporting.buildingsync.terms import (
    FLOORS,
    ID_FIELD,
    LAMPS,
    MONTHS,
    NAMESPACE,
    NO_ZIP,
    OCCUPANCIES,
    POSTAL_CODE,
    RESOURCES,
    SYSTEMS,
    TIERS,
    UNITS_WRITTEN,
    USAGES,
    USE_FIELD,
)
from engine.site.bill_history import months_by_fuel
from engine.site.fields import building_name
from engine.site.fuels import FUELS, KWH_PER_KBTU, kwh_per_unit
from engine.site.ledger import ledger_of
from engine.site.places import place_of

_FT2, _MMBTU = FOOT_M**2, 1000 * KWH_PER_KBTU
_COST_BANDS, _SAVING_BANDS, _RETURN_BANDS = (0.05, 0.5), (0.02, 0.1), (1 / 10, 1 / 3)
"""Where Medium and High begin. Cost and saving are shares of the yearly energy cost, and the
return is the saving over the cost. Level 1 asks for the three words and sets no bands."""
_NOT_IN_XML = re.compile("[^\t\n\r\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")


def _put(parent: Element, path: str, value: object = "", **attributes: str) -> Element:
    """A new element at the end of `path`. The steps before it join the last child of that name."""
    *steps, last = path.split("/")
    for step in steps:
        parent = parent[-1] if len(parent) and parent[-1].tag == step else SubElement(parent, step)
    made = SubElement(parent, last, attributes)
    text = f"{value:.4f}".rstrip("0").rstrip(".") if isinstance(value, float) else str(value)
    made.text = _NOT_IN_XML.sub("", text) or None
    return made


def _per(value: float | None, size: float | None) -> float | None:
    return None if value is None or not size else value / size


def _occupancy(use: str) -> str | None:
    codes = from_narrow_to_broad(use) if use else ()
    return next((OCCUPANCIES[code] for code in codes if code in OCCUPANCIES), use and "Other")


def _hvac_name(code: str) -> str:
    words = SPACE["hvac"].show(code, UnitSystem.SI).split()
    return " ".join(word if word == "with" else capitalised(word) for word in words)


def _band(value: float | None, bands: tuple[float, float]) -> str | None:
    return None if value is None else ("Low", "Medium", "High")[sum(value >= b for b in bands)]


class _Export:
    """Elements are added in the order that the schema gives them."""

    def __init__(self, job: Job, site: Site) -> None:
        (self.record,) = site.records(benchmarking.SUBJECT)
        self.details, self.advice = Record(job.details), audit.advice_of(site, job.units)
        self.area_ft2 = _per(self.record.number("floor_area_m2"), _FT2)
        self.spaces = list(map(Record, SPACES.rows(site.values.get(SPACES.name))))
        self.years = {} if self.record.number("energy_unsure") else years_by_fuel(self.record)
        self.cost = None if self.record.text("unpriced") else self.record.number("cost")
        self.lacks: dict[str, None] = {}
        self.root = Element("BuildingSync", xmlns=NAMESPACE, version="2.7.0")
        facility = _put(self.root, "Facilities/Facility", ID="Facility")
        site_element = _put(facility, "Sites/Site", ID="Site")
        self._building(_put(site_element, "Buildings/Building", ID="Building"))
        self._systems(facility)
        self._measures(facility)
        self._report(_put(facility, "Reports/Report", ID="Report"))
        self._contacts(facility)

    def _need(self, parent: Element, path: str, value: object, lack: str = "") -> None:
        """Write the value or, where Level 1 asks for it, note what is lacking."""
        if value is not None and value != "":
            _put(parent, path, value)
        elif lack:
            self.lacks[lack] = None

    def _whole(self, name: str) -> int | None:
        return None if (value := self.record.number(name)) is None else round(value)

    def _areas(self, parent: Element, gross: float | None, heated: float | None, of: str) -> None:
        for kind, m2, label in (("Gross", gross, "floor"), ("Conditioned", heated, "conditioned")):
            if m2 is None or (gross is not None and m2 > gross):
                within = "" if m2 is None else ", within its floor area"
                self.lacks[f"the {label} area{of}{within}"] = None
            else:
                area = _put(parent, "FloorAreas/FloorArea")
                _put(area, "FloorAreaType", kind)
                _put(area, "FloorAreaValue", m2 / _FT2)

    def _building(self, building: Element) -> None:
        record, need, place = self.record, self._need, place_of(self.record.values)
        need(building, "PremisesName", building_name(record.values), "the building's name")
        seen = [f"{f.label}: {record.text(f.name)}" for f in OBSERVATIONS if record.text(f.name)]
        found = (f"{f.name}. {f.record.text('description')}" for f in self.advice.standing_findings)
        own = list(filter(None, [record.text("notes"), *seen]))
        notes = "\n\n".join([*own, *found]) if own else ""
        need(building, "PremisesNotes", notes, "what was seen on the walk-through")
        street = "Address/StreetAddressDetail/Simplified/StreetAddress"
        need(building, street, record.text("address"), "the address")
        need(
            building,
            "Address/City",
            place.city.name if place.city else record.text("city"),
            "the city",
        )
        need(building, "Address/State", place.state, "the state or province")
        postal = record.text("postal_code")
        zip_code = re.fullmatch(r"(\d{5})(-?\d{4})?", postal)
        need(
            building,
            "Address/PostalCode",
            postal and (zip_code[1] if zip_code else NO_ZIP),
            "the postal code",
        )
        use = next((use for use, _ in named_mix(record, [])), "")
        kind = "Residential" if use == MULTIFAMILY else "Commercial"
        need(building, "BuildingClassification", use and kind, "the building type")
        need(building, "OccupancyClassification", _occupancy(use))
        if use == MULTIFAMILY:
            homes = _put(building, "SpatialUnits/SpatialUnit")
            _put(homes, "SpatialUnitType", "Apartment units")
            need(homes, "NumberOfUnits", self._whole("living_units"), "the number of living units")
            occupied = record.number("units_occupied_pct")
            need(homes, "SpatialUnitOccupiedPercentage", occupied, "the apartments occupied")
        if record.text("client"):
            _put(building, "PrimaryContactID", IDref="Owner")
        for tag, name in FLOORS.items():
            need(building, tag, self._whole(name), f"the {BUILDING[name].label.lower()}")
        landmark = {"yes": "true", "no": "false"}.get(record.text("landmark"))
        need(building, "HistoricalLandmark", landmark, "whether it is a historic landmark")
        gross, conditioned = map(record.number, ("floor_area_m2", "conditioned_area_m2"))
        self._areas(building, gross, conditioned, "")
        need(building, "YearOfConstruction", self._whole("year_built"), "the year built")
        need(building, "YearOfLastMajorRemodel", self._whole("year_renovated"))
        if not self.spaces:
            self.lacks["at least one space"] = None
        for at, space in enumerate(self.spaces, 1):
            self._space(_put(building, "Sections/Section", ID=f"Space-{at}"), space, at)
        user_defined = {
            POSTAL_CODE: "" if zip_code else postal,
            USE_FIELD: use,
            ID_FIELD: record.text("building_id"),
        }
        for name, value in user_defined.items():
            if value:
                field = _put(building, "UserDefinedFields/UserDefinedField")
                _put(field, "FieldName", name)
                _put(field, "FieldValue", value)

    def _space(self, section: Element, space: Record, at: int) -> None:
        of, use = f" of {space.text('name') or f'space {at}'}", space.text("use")
        self._need(section, "PremisesName", space.text("name"))
        _put(section, "SectionType", "Space function")
        self._need(section, "OccupancyClassification", _occupancy(use), f"the use{of}")
        original = _occupancy(space.text("original_use") or use)
        self._need(section, "OriginalOccupancyClassification", original)
        level = _put(section, "OccupancyLevels/OccupancyLevel")
        _put(level, "OccupantQuantityType", "Peak total occupants")
        self._need(level, "OccupantQuantity", space.number("occupants"), f"the occupants{of}")
        for name, words in USAGES.items():
            if (value := space.number(name)) is None:
                self.lacks[f"the {SPACE[name].label.lower()}{of}"] = None
            else:
                usage = _put(section, "TypicalOccupantUsages/TypicalOccupantUsage")
                _put(usage, "TypicalOccupantUsageValue", value)
                _put(usage, "TypicalOccupantUsageUnits", words)
        self._areas(section, space.number("area_m2"), space.number("conditioned_m2"), of)

    def _systems(self, facility: Element) -> None:
        for tag, name in (
            ("HVACSystem", "hvac"),
            ("LightingSystem", "lamps"),
            ("PlugLoad", "plug_w_m2"),
        ):
            for at, space in enumerate(self.spaces, 1):
                if name not in space.values or name in space.problems:
                    where = space.text("name") or f"space {at}"
                    self.lacks[f"“{SPACE[name].label}” of {where}"] = None
                    continue
                system = _put(facility, f"Systems/{tag}s/{tag}", ID=f"{tag}-{at}")
                if name == "hvac":
                    _put(system, "PrincipalHVACSystemType", _hvac_name(space.text(name)))
                elif name == "lamps":
                    kind, label = LAMPS[space.text(name)]
                    self._need(_put(system, f"LampType/{kind}"), "LampLabel", label)
                else:
                    _put(system, "WeightedAverageLoad", (space.number(name) or 0) * _FT2)
                _put(system, "LinkedPremises/Section/LinkedSectionID", IDref=f"Space-{at}")

    def _measures(self, facility: Element) -> None:
        if not self.advice.standing_measures:
            self.lacks["at least one measure"] = None
        for at, measure in enumerate(self.advice.standing_measures, 1):
            element, entered = (
                _put(facility, "Measures/Measure", ID=f"Measure-{at}"),
                measure.record,
            )
            system, category = SYSTEMS.get(measure.end_use, SYSTEMS["other"])
            _put(element, "SystemCategoryAffected", system)
            _put(
                element, f"TechnologyCategories/TechnologyCategory/{category}/MeasureName", "Other"
            )
            self._need(element, "CustomMeasureName", measure.name, f"a name for measure {at}")
            self._need(element, "LongDescription", entered.text("description") or measure.name)
            life = entered.number("life_years")
            self._need(element, "UsefulLife", life and round(life))
            self._need(element, "MeasureTotalFirstCost", entered.number("cost"))

    def _report(self, report: Element) -> None:
        current = self._scenario(report, "Current")
        _put(current, "ScenarioType/CurrentBuilding/CalculationMethod/Measured")
        self._energy(current)
        self._benchmark(report)
        self._target(report)
        for at, measure in enumerate(self.advice.standing_measures, 1):
            scenario = self._scenario(report, f"Package-{at}")
            package = _put(scenario, "ScenarioType/PackageOfMeasures", ID=f"Measures-{at}")
            self._package(package, measure, at)
        _put(report, "ASHRAEAuditLevel", "Level 1: Walk-through")
        for fuel in self.years:
            self._utility(_put(report, "Utilities/Utility", ID=f"Utility-{fuel}"), fuel)
        if self.details.text("auditor"):
            _put(report, "AuditorContactID", IDref="Auditor")

    def _scenario(self, report: Element, name: str) -> Element:
        return _put(report, "Scenarios/Scenario", ID=name)

    def _readings(self) -> dict[str, dict[dt.date, dict[str, float | None]]]:
        """Each fuel's wholly billed months, in kWh. Solar is what was used on site."""
        book = ledger_of(self.record.values)
        months = months_by_fuel(book)
        exported = {first: month.kwh for first, month in months.get("export", {}).items()}
        return {
            fuel: {
                first: {
                    "Total": month.kwh - (exported.get(first, 0) if fuel == "solar" else 0),
                    "Cost": 0.0 if fuel == "solar" and month.cost is None else month.cost,
                    "Peak": month.peak_kw if fuel == "electricity" else None,
                }
                for first, month in sorted(months.get(fuel, {}).items())
                if month.whole
            }
            for fuel in self.years
        }

    def _energy(self, scenario: Element) -> None:
        if "electricity" not in self.years:
            self.lacks["a whole year of electricity and of each other fuel"] = None
        readings = self._readings()
        for fuel, months in readings.items():
            self._resource(
                _put(scenario, "ResourceUses/ResourceUse", ID=f"Use-{fuel}"), fuel, months
            )
        for fuel, months in readings.items():
            for first, of_month in months.items():
                for kind, value in of_month.items():
                    if value is None:
                        continue
                    series = _put(
                        scenario, "TimeSeriesData/TimeSeries", ID=f"{kind}-{fuel}-{first}"
                    )
                    _put(series, "ReadingType", kind)
                    _put(series, "StartTimestamp", f"{first}T00:00:00")
                    _put(series, "EndTimestamp", f"{next_month(first)}T00:00:00")
                    _put(series, "IntervalFrequency", "Month")
                    _put(
                        series, "IntervalReading", value / _size(fuel) if kind == "Total" else value
                    )
                    _put(series, "ResourceUseID", IDref=f"Use-{fuel}")
        if self.years:
            solar, used = self.years.get("solar", 0), sum(self.years.values())
            totals = self._totals(scenario, used - solar)
            _put(totals, "BuildingEnergyUse", used / KWH_PER_KBTU)
            self._need(
                totals, "BuildingEnergyUseIntensity", _per(used / KWH_PER_KBTU, self.area_ft2)
            )
            _put(totals, "ImportedEnergyConsistentUnits", (used - solar) / _MMBTU)
            _put(totals, "OnsiteEnergyProductionConsistentUnits", solar / _MMBTU)
            _put(totals, "ExportedEnergyConsistentUnits", 0)
            _put(totals, "NetIncreaseInStoredEnergyConsistentUnits", 0)
            self._costs(totals, self.cost)

    def _resource(
        self, use: Element, fuel: str, months: Mapping[dt.date, Mapping[str, float | None]]
    ) -> None:
        label, kwh = FUELS[fuel].label.lower(), self.years[fuel]
        asked = {"Total": "bills", "Cost": "costs"} | (
            {"Peak": "peaks"} if fuel == "electricity" else {}
        )
        for kind, words in asked.items():
            if sum(month[kind] is not None for month in months.values()) < MONTHS:
                self.lacks[f"{label} {words} for twelve whole calendar months"] = None
        _put(use, "EnergyResource", RESOURCES[fuel])
        basis = (
            f"{self.record.text('energy_basis')}. Bills are shared among calendar months by day."
        )
        _put(use, "ResourceUseNotes", " ".join([basis, *self.record.remarks]))
        _put(use, "ResourceUnits", UNITS_WRITTEN.get(fuel, "kBtu"))
        _put(use, "EndUse", "All end uses")
        _put(use, "AnnualFuelUseNativeUnits", kwh / _size(fuel))
        _put(use, "AnnualFuelUseConsistentUnits", kwh / _MMBTU)
        last = self.record.text("year_end") or dt.date.max.isoformat()
        year = [first for first in months if first.isoformat() <= last][-MONTHS:]
        for first in year:
            link = "AnnualFuelUseLinkedTimeSeriesIDs/LinkedTimeSeriesID"
            _put(use, link, IDref=f"Total-{fuel}-{first}")
        if peaks := [peak for first in year if (peak := months[first]["Peak"]) is not None]:
            _put(use, "PeakResourceUnits", "kW")
            _put(use, "AnnualPeakNativeUnits", max(peaks))
        cost = self.record.number(f"{fuel}_year_cost") or (0 if fuel == "solar" else None)
        self._need(use, "AnnualFuelCost", cost, f"the cost of {label}")
        _put(use, "UtilityIDs/UtilityID", IDref=f"Utility-{fuel}")

    def _totals(self, scenario: Element, kwh: float) -> Element:
        totals = _put(
            scenario, "AllResourceTotals/AllResourceTotal", ID=f"Total-{scenario.get('ID')}"
        )
        _put(totals, "SiteEnergyUse", kwh / KWH_PER_KBTU)
        self._need(totals, "SiteEnergyUseIntensity", _per(kwh / KWH_PER_KBTU, self.area_ft2))
        return totals

    def _costs(self, totals: Element, cost: float | None) -> None:
        self._need(totals, "EnergyCost", cost, "the year's energy cost")
        self._need(totals, "EnergyCostIndex", _per(cost, self.area_ft2))

    def _benchmark(self, report: Element) -> None:
        """Its value is the percentile, and its energy that of the peers' median."""
        median, area = gap_to(self.record, "median"), self.record.number("floor_area_m2")
        if not median or not area:
            self.lacks["a rank among peers"] = None
            return
        scenario = self._scenario(report, "Benchmark")
        benchmark = _put(scenario, "ScenarioType/Benchmark")
        about = f"Percentile (higher is better) among {self.record.text('peers')}"
        _put(benchmark, "BenchmarkType/Other/OtherBenchmarkDescription", about)
        _put(benchmark, "BenchmarkTool", "Other")
        year = self.record.text("year_end")[:4] or self._whole("year")
        self._need(benchmark, "BenchmarkYear", year, "the year of the energy")
        self._need(benchmark, "BenchmarkValue", self._whole("percentile"))
        self._totals(scenario, median.eui_kwh_m2 * area)

    def _target(self, report: Element) -> None:
        gap = gap_to(self.record, target_of(self.record))
        if not gap or gap.kwh is None:
            self.lacks["an energy target"] = None
            return
        scenario = self._scenario(report, "Target")
        target, saved = _put(scenario, "ScenarioType/Target"), gap.cost or 0
        _put(target, "AnnualSavingsSiteEnergy", gap.kwh / _MMBTU)
        bought = (self.record.number("site_kwh") or 0) - self.years.get("solar", 0)
        self._need(target, "AnnualSavingsCost", self.cost and round(saved))
        totals = self._totals(scenario, max(bought - gap.kwh, 0))
        self._costs(totals, self.cost and self.cost - saved)

    def _package(self, package: Element, measure: Measure, at: int) -> None:
        entered, worth = measure.record, appraise(measure, self.advice.terms)
        need, of = self._need, f" of “{measure.name or at}”"
        _put(package, "ReferenceCase", IDref="Current")
        _put(package, "MeasureIDs/MeasureID", IDref=f"Measure-{at}")
        need(package, "CostCategory", TIERS.get(entered.text("tier")), f"the kind{of}")
        impact = _put(package, "SimpleImpactAnalysis")
        need(
            impact, "ImpactOnOccupantComfort", entered.text("comfort"), f"the effect on comfort{of}"
        )
        cost, saving = (_per(money, self.cost) for money in (worth.cost, worth.money))
        need(impact, "EstimatedCost", _band(cost, _COST_BANDS), f"the cost{of}")
        need(impact, "EstimatedAnnualSavings", _band(saving, _SAVING_BANDS), f"the saving{of}")
        years = worth.payback_years
        need(
            impact,
            "EstimatedROI",
            _band(None if years is None else 1 / max(years, 1), _RETURN_BANDS),
        )
        place = (at - 1) / len(self.advice.standing_measures)
        need(impact, "Priority", _band(1 - place, (1 / 3 + 1e-9, 2 / 3 + 1e-9)))
        need(package, "AnnualSavingsSiteEnergy", _per(worth.total_kwh, _MMBTU))
        need(package, "AnnualSavingsCost", worth.money and round(worth.money))
        for fuel, kwh in worth.kwh.items():
            by_fuel = _put(package, "AnnualSavingsByFuels/AnnualSavingsByFuel")
            _put(by_fuel, "EnergyResource", RESOURCES[fuel])
            _put(by_fuel, "ResourceUnits", UNITS_WRITTEN.get(fuel, "kBtu"))
            _put(by_fuel, "AnnualSavingsNativeUnits", kwh / _size(fuel))
        need(package, "FundingFromIncentives", entered.number("incentive"))

    def _utility(self, utility: Element, fuel: str) -> None:
        """The rate is flat, at the prices that value the measures."""
        terms, label = self.advice.terms, FUELS[fuel].label.lower()
        schedule = _put(utility, "RateSchedules/RateSchedule", ID=f"Rate-{fuel}")
        period = _put(schedule, "TypeOfRateStructure/FlatRate/RatePeriods/RatePeriod")
        for rate in ("Energy", "Demand") if fuel == "electricity" else ("Energy",):
            _put(period, f"ApplicableStartDateFor{rate}Rate", "--01-01")
            _put(period, f"ApplicableEndDateFor{rate}Rate", "--12-31")
        price = terms.prices.get(fuel)
        per_unit = price.per_kwh * _size(fuel) if price else 0 if fuel == "solar" else None
        self._need(period, "EnergyCostRate", per_unit, f"the price of {label}")
        if fuel == "electricity":
            self._need(period, "ElectricDemandRate", terms.demand_price, "the price of demand")
        field = ACCOUNT_FIELDS.get(
            "electricity" if fuel == "solar" else fuel, ACCOUNT_FIELDS["other_fuel"]
        )
        self._need(
            utility,
            "UtilityAccountNumber",
            self.record.text(field.name),
            f"the {field.label.lower()}",
        )

    def _contacts(self, facility: Element) -> None:
        for identity, role, name, firm, lack in (
            ("Owner", "Owner", self.record.text("client"), "", "the client, as the owner"),
            (
                "Auditor",
                "Energy Auditor",
                *map(self.details.text, ("auditor", "firm")),
                "the auditor's name",
            ),
        ):
            if not name:
                self.lacks[lack] = None
                continue
            contact = _put(facility, "Contacts/Contact", ID=identity)
            _put(contact, "ContactRoles/ContactRole", role)
            _put(contact, "ContactName", name)
            self._need(contact, "ContactCompany", firm)


def _size(fuel: str) -> float:
    """The kWh in the unit that the fuel is written in."""
    return kwh_per_unit(fuel, UNITS_WRITTEN.get(fuel, "kBtu")) or 1


def to_buildingsync(job: Job, site: Site) -> tuple[bytes, list[str]]:
    """Of a calculated site: the file, and what Level 1 still lacks."""
    if not site.results.get(benchmarking.SUBJECT):
        raise InputError("BuildingSync needs a benchmarked building: give its type and floor area.")
    export = _Export(job, site)
    ElementTree.indent(export.root)
    return ElementTree.tostring(export.root, "utf-8", xml_declaration=True), list(export.lacks)


def write_buildingsync(job: Job, site: Site, path: Path) -> str:
    """Returns what to tell the auditor."""
    content, lacks = to_buildingsync(job, site)
    write_file(path, content)
    if lacks:
        return f"For a Level 1 audit, {path.name} still lacks: {'; '.join(lacks)}."
    return f"{path.name} holds all that a Level 1 audit asks for."
