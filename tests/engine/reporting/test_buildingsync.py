import gzip
import re
from dataclasses import replace

import pytest
from example_benchmarking import audited_office
from lxml import etree, isoschematron

from engine import audit
from engine.benchmarking.audit_fields import HVAC_TYPES, LAMP_TYPES, SPACES
from engine.benchmarking.uses import USES
from engine.inputs.problems import InputError
from engine.job import Job, Site
from engine.measures.measure import Measure
from engine.reporting.buildingsync import is_buildingsync, read_buildingsync, to_buildingsync
from engine.site.bills import bills_in

XSD = "{http://www.w3.org/2001/XMLSchema}"
GBXML = ("ShellGeometry", "Volume", "SpaceBoundary", "Area", "PlanarGeometry")
BARE = {"building_type": "library", "floor_area_m2": 900.0, "city": "Ottawa"}


def done(site, **details):
    job = audit.completed(Job({"building": (site,)}, details))
    return job, job.every_site[0]


@pytest.fixture(scope="module")
def example():
    return done(audited_office(), auditor="A. Auditor")


@pytest.fixture
def read(tmp_path):
    def sites(content):
        (path := tmp_path / "audit.xml").write_bytes(content)
        assert is_buildingsync(path)
        return read_buildingsync(path)

    return sites


@pytest.fixture
def published(shared):
    folder = shared / "audit" / "buildingsync"
    return lambda name: gzip.decompress((folder / f"{name}.gz").read_bytes())


def test_exports_pass_the_schema_and_the_example_passes_level_1(example, published, tmp_path):
    stand_in = tmp_path / "gbxml.xsd"
    stand_in.write_text(
        f'<schema xmlns="{XSD[1:-1]}" targetNamespace="http://www.gbxml.org/schema">'
        + "".join(f'<element name="{name}"/>' for name in GBXML)
        + "</schema>"
    )
    definition = etree.fromstring(published("BuildingSync.xsd"))
    definition.find(f"{XSD}import").set("schemaLocation", stand_in.as_uri())
    schema = etree.XMLSchema(definition)
    rules = etree.fromstring(published("L100_Audit-1.0.0.sch"))
    rules = isoschematron.Schematron(rules, store_report=True, validate_schema=False)

    def errors(job, site):
        document = etree.fromstring(to_buildingsync(job, site)[0])
        schema.assertValid(document)
        rules.validate(document)
        failed = rules.validation_report.iter("{*}failed-assert")
        return [one.get("test") for one in failed if one.get("role") == "ERROR"]

    job, site = example
    assert errors(job, site) == []
    canadian = site.values | {"city": "Toronto", "state": "ON", "postal_code": "M5G 1X8"}
    assert errors(*done(audit.edited("building", site, canadian), auditor="A")) == []
    every_word = [
        {"use": use, "hvac": HVAC_TYPES[at % 17].code, "lamps": LAMP_TYPES[at % 9].code}
        for at, use in enumerate(USES)
    ]
    for values in (BARE, {"floor_area_m2": 9.0}, BARE | {SPACES.name: SPACES.cell(every_word)}):
        assert errors(*done(Site.of("benchmarking", values)))


def test_the_export_names_what_level_1_lacks(example):
    assert to_buildingsync(*example)[1] == []
    lacks = to_buildingsync(*done(Site.of("benchmarking", BARE)))[1]
    assert {"the address", "at least one space", "the auditor's name"} <= set(lacks)
    assert "the city" not in lacks


def test_an_audit_comes_back_as_it_went(example, read):
    job, site = example
    site = replace(site, values=site.values | {"building_name": "A <b> & \x01c"})
    (back,) = read(to_buildingsync(job, site)[0])
    before, after = (one.records("benchmarking")[0] for one in (site, done(back)[1]))
    for name in ("site_eui_kwh_m2", "cost", "floor_area_m2", "year_built", "floors"):
        assert after.number(name) == pytest.approx(before.number(name), 1e-5)
    for name in ("address", "client", "postal_code", "building_type", "gas_account", "landmark"):
        assert after.text(name) == before.text(name)
    assert after.text("building_id") == "B1"
    assert after.text("building_name") == "A <b> &  c"
    spaces = [SPACES.rows(one.values[SPACES.name])[2] for one in (before, after)]
    assert spaces[1] == {
        n: pytest.approx(c, 1e-4) if type(c) is float else c for n, c in spaces[0].items()
    }
    ours = audit.advice_of(site, job.units).standing_measures
    for sent, came in zip(ours, back.measures, strict=True):
        assert (came.name, came.record.number("cost")) == (sent.name, sent.record.number("cost"))
        assert came.saved_kwh == pytest.approx(sent.saved_kwh, 1e-5)


def test_a_canadian_postal_code_travels_beside_a_blank_zip(read):
    content, _ = to_buildingsync(*done(Site.of("benchmarking", BARE | {"postal_code": "K1P 1J1"})))
    assert b"<PostalCode>00000<" in content
    values = read(content)[0].values
    assert (values["postal_code"], values["building_type"]) == ("K1P 1J1", "library")


def test_the_published_example_is_read(published, read):
    (site,) = read(published("L100_Audit-1.0.0.xml"))
    assert site.values["floor_area_m2"] == pytest.approx(511.15, abs=0.01)
    electric = [b for b in bills_in(site.values["bills"]) if b.fuel == "electricity"]
    assert (len(electric), electric[0].amount, electric[1].demand_kw) == (12, 4102.51, 14.12)
    assert [one.name for one in site.measures] == ["Low Cost Measure Name", "Capital Measure"]


def _file(scenario, head=""):
    return (
        f'{head}<BuildingSync xmlns="http://buildingsync.net/schemas/bedes-auc/2019"><Facilities>'
        "<Facility><Sites><Site><Buildings><Building ID='B'/></Buildings></Site></Sites><Reports>"
        f"<Report><Scenarios><Scenario>{scenario}</Scenario></Scenarios></Report></Reports>"
        "</Facility></Facilities></BuildingSync>"
    ).encode()


def _use(unit, amount, more=""):
    return (
        f"<ResourceUse><EnergyResource>Natural gas</EnergyResource><ResourceUnits>{unit}"
        f"</ResourceUnits>{more}<AnnualFuelUseNativeUnits>{amount}</AnnualFuelUseNativeUnits>"
        "</ResourceUse>"
    )


def test_yearly_totals_count_once_and_modelled_ones_never(read):
    uses = _use("therms", 100) + _use("MMBtu", 10) + _use("therms", 60, "<EndUse>Heating</EndUse>")
    uses = f"<ResourceUses>{uses}</ResourceUses>"
    assert read(_file(uses))[0].values["gas_kwh"] == pytest.approx(5861.42)
    modelled = (
        "<CurrentBuilding><CalculationMethod><Modeled/></CalculationMethod></CurrentBuilding>"
    )
    assert "gas_kwh" not in read(_file(f"<ScenarioType>{modelled}</ScenarioType>{uses}"))[0].values
    unknown = read(_file(f"<ResourceUses>{_use('Other', 5)}</ResourceUses>"))[0]
    assert "no unit" in unknown.values["gas_kwh"].message


@pytest.mark.parametrize("content", [_file("<a>"), _file("&e;", '<!DOCTYPE x [<!ENTITY e "x">]>')])
def test_a_damaged_file_is_refused(read, content):
    with pytest.raises(InputError, match="cannot be read as BuildingSync"):
        read(content)


def test_the_command_writes_and_reads_one_building(run, text_file, tmp_path):
    table = text_file("building_type,floor_area_m2,city,electricity_kwh\noffice,9500,Boston,3e6")
    status, _, said = run("benchmark", table, "-o", out := tmp_path / "one.xml")
    assert (status, "still lacks: the building's name" in said) == (0, True)
    _, (row,), _ = run("benchmark", out, "--law", "nyc_ll97", "--law-year", 2030, "--target", "10%")
    figures = [float(row[name]) for name in ("law_emissions_t", "target_saves_kwh")]
    assert figures == pytest.approx([435, 3e5])
    two = text_file("building_type,floor_area_m2\noffice,100\noffice,200")
    assert run("benchmark", two, "-o", out)[0] == 2


def test_totals_target_and_ratings_by_hand():
    values = {
        "building_type": "office", "floor_area_m2": 929.0304, "city": "Chicago", "year": 2024,
        "electricity_kwh": 293_071.07, "solar_kwh": 29_307.107, "electricity_cost": 50_000.0,
        "energy_target": "10 %",
    }  # fmt: skip
    rows = [(2_000.0, 40_000.0), (20_000.0, 20_000.0), (30_000.0, 1_000.0)]
    measures = tuple(
        Measure(typed={"name": "M", "cost": cost, "electricity_kwh": kwh}, origin="typed")
        for cost, kwh in rows
    )
    root = etree.fromstring(
        to_buildingsync(*done(Site(values, {"benchmarking": None}, measures=measures)))[0]
    )

    def texts(tag):
        return [one.text for one in root.iter(f"{{*}}{tag}")]

    site, _, target = map(float, texts("SiteEnergyUseIntensity"))
    used = float(texts("BuildingEnergyUseIntensity")[0])
    assert (site, used, target) == pytest.approx((100, 110, 89))
    assert (texts("EnergyCostIndex"), texts("AnnualSavingsCost")[0]) == (["5", "4.5"], "5000")
    assert texts("EstimatedCost") == ["Low", "Medium", "High"]
    assert texts("EstimatedAnnualSavings")[:3] == texts("EstimatedROI") == ["High", "Medium", "Low"]
    assert (texts("Priority")[0], texts("Priority")[-1]) == ("High", "Low")


def _gas(therms, more=""):
    return f"<ResourceUses>{_use('therms', therms, more)}</ResourceUses>"


THERM_KWH = 29.3071
NEXT = "</Scenario><Scenario>"


@pytest.mark.parametrize(
    "content",
    [
        _file(_gas(100), '\n<?xml version="1.0"?>'),
        _file(_gas(100), f"<!-- {'licence ' * 2000} -->"),
        _file(f"<Normalization>Weather normalized</Normalization>{_gas(90)}{NEXT}{_gas(100)}"),
        _file(f"<TemporalStatus>Design Target</TemporalStatus>{_gas(90)}{NEXT}{_gas(100)}"),
        _file(f"{_gas('')}{NEXT}{_gas(100)}{NEXT}{_gas(90)}"),
        _file(_gas(100) + _gas(105, "<ResourceBoundary>Source</ResourceBoundary>")),
    ],
)
def test_only_the_measured_site_energy_is_read(read, content):
    assert read(content)[0].values["gas_kwh"] == pytest.approx(100 * THERM_KWH)


def test_a_scenario_for_each_fuel_loses_none(read):
    electricity = _gas(10).replace("Natural gas", "Electricity").replace("therms", "kWh")
    values = read(_file(f"{electricity}{NEXT}{_gas(100)}"))[0].values
    assert (values["electricity_kwh"], values["gas_kwh"]) == pytest.approx((10, 100 * THERM_KWH))


@pytest.mark.parametrize("gas", [_gas(""), _gas(5, "<ResourceBoundary>Source</ResourceBoundary>")])
def test_a_fuel_without_its_use_is_a_problem(read, gas):
    assert "neither its bills nor" in read(_file(gas))[0].values["gas_kwh"].message


def test_each_building_of_a_report_gets_only_its_own_energy(read):
    def linked(*names):
        links = "".join(f"<LinkedBuildingID IDref='{name}'/>" for name in names)
        return f"<LinkedPremises><Building>{links}</Building></LinkedPremises>"

    scenarios = (_gas(900) + linked("A", "B", "C"), _gas(100) + linked("A"), _gas(1) + linked("B"))
    content = _file(NEXT.join(scenarios)).decode()
    content = content.replace("<Building ID='B'/>", "".join(f"<Building ID='{n}'/>" for n in "ABC"))
    sites = read(content.replace("</Report>", f"{linked('A', 'B', 'C')}</Report>").encode())
    used = [site.values.get("gas_kwh") for site in sites]
    assert used == [pytest.approx(100 * THERM_KWH), pytest.approx(THERM_KWH), None]


@pytest.mark.parametrize("frequency", ["Month", "Other", ""])
def test_a_bill_is_made_of_the_right_readings(read, frequency):
    def reading(kind, value, more=""):
        return (
            f"<TimeSeries><ReadingType>{kind}</ReadingType>{more}<StartTimestamp>2024-01-01T00:00:00"
            "</StartTimestamp><EndTimestamp>2024-02-01T00:00:00-05:00</EndTimestamp>"
            f"<IntervalFrequency>{frequency}</IntervalFrequency><IntervalReading>{value}"
            "</IntervalReading><ResourceUseID IDref='E'/></TimeSeries>"
        )

    quantity = "<TimeSeriesReadingQuantity>{}</TimeSeriesReadingQuantity>".format
    readings = (
        reading("Total", 900) + reading("Total", 120, quantity("Currency"))
        + reading("Total", 70, quantity("Greenhouse Gas Emissions"))
        + reading("Total", 5, "<EnergyFlowDirection>Reverse</EnergyFlowDirection>")
        + reading("Peak", 12) + reading("Peak", 8)
    )  # fmt: skip
    (site,) = read(
        _file(
            "<ResourceUses><ResourceUse ID='E'><EnergyResource>Electricity</EnergyResource>"
            "<ResourceUnits>kWh</ResourceUnits></ResourceUse></ResourceUses>"
            f"<TimeSeriesData>{readings}</TimeSeriesData>"
        )
    )
    (bill,) = bills_in(site.values["bills"])
    assert (bill.amount, bill.cost, bill.demand_kw, bill.end) == (900, 120, 12, "2024-02-01")


def test_text_on_lines_of_its_own_reads_the_same(example, read):
    content = to_buildingsync(*example)[0]
    (plain,), (padded,) = (
        read(content),
        read(re.sub(rb">([^<>\s][^<>]*)</", rb">\n \1\n</", content)),
    )
    assert padded.values == plain.values
    assert "floor_area_m2" in padded.values


def test_a_share_of_capacity_is_no_count_of_occupants(example, read):
    content = to_buildingsync(*example)[0]
    share = (
        b"<OccupancyLevels><OccupancyLevel><OccupantQuantityType>Capacity percentage"
        b"</OccupantQuantityType><OccupantQuantity>7</OccupantQuantity></OccupancyLevel>"
    )
    (plain,), (changed,) = read(content), read(content.replace(b"<OccupancyLevels>", share))
    assert changed.values[SPACES.name] == plain.values[SPACES.name]
