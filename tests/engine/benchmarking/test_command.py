import pypdf
import pytest
from example_benchmarking import sites

from engine import audit, reporting
from engine.benchmarking.fields import BUILDING
from engine.benchmarking.files.sources import read_portfolio
from engine.benchmarking.model import BUNDLED
from engine.inputs.problems import Problem
from engine.inputs.records import Record
from engine.inputs.units import UnitSystem
from engine.job import Job
from engine.job_file import load_job, save_job
from engine.readers.template import blank_template
from engine.site.bills import Bill, bills_cell, bills_in

HEAD = "building_id,building_type,floor_area_m2,city"
SITE = "site_eui_kwh_m2"
YEAR = "2023-01-01,2024-01-01"


def test_the_columns_that_scripts_rely_on(run, table):
    status, rows, said = run("benchmark", table(f"{HEAD},colour\n007,Office,900,Boston,red"))
    assert status == 0
    assert list(rows[0])[:10] == [
        "building_id", SITE, "source_eui_kwh_m2", "expected_site_eui_kwh_m2", "expected_low",
        "expected_high", "predicted_site_eui_kwh_m2", "percentile", "epa_2018_score",
        "shanghai_eui_mj_m2",
    ]  # fmt: skip
    assert (rows[0]["building_id"], rows[0][SITE], rows[0]["problems"]) == ("007", "", "")
    assert "unused columns: colour" in said


def test_cases_1_to_3_eui_cells_and_units(run, table):
    text = f"{HEAD},Site EUI (kBtu/ft²)\n" + "".join(
        f"{n},Office,900,Boston,{cell}\n" for n, cell in enumerate(["", "#VALUE!", 120, "1 GJ/m²"])
    )
    rows = run("benchmark", table(text))[1]
    assert [round(float(row[SITE] or 0), 1) for row in rows] == [0, 0, 378.6, 277.8]
    assert "row 3, column E" in rows[1]["problems"]


def test_case_5_a_zip_code_keeps_its_zero(table):
    found = read_portfolio(table(f"{HEAD},zip\nA,Office,900,,05055\nB,Office,900,,5055"))
    assert [building["postal_code"] for building in found.buildings] == ["05055", "05055"]
    assert "1 ZIP code" in found.warnings[0]


def test_changing_units_or_the_way_of_writing_shares_changes_no_result(run, table):
    metric = f"{HEAD},electricity_kwh,gas_gj,cooled_pct,hotel_share\n"
    metric += "A,Office,929.0304,Boston,150000,105.505585,80,0.25"
    american = "ID;Property type;Floor area (sq ft);City;Electricity (MWh);Natural Gas Use (therms)"
    american += ";Percent cooled;Hotel share (%)\nA;OFFICE;10 000;Boston, MA;150;1000;0,8;25"
    first, second = (run("benchmark", table(text))[1][0] for text in (metric, american))
    for name in (SITE, "expected_site_eui_kwh_m2", "percentile"):
        assert float(first[name]) == pytest.approx(float(second[name]), abs=1e-3)


def test_a_row_that_cannot_be_answered_stays_with_its_reason(run, table):
    text = f"{HEAD},electricity_kwh\nA,Office,0,Boston,9000\nB,Igloo,90,Boston,9000"
    zero, igloo = run("benchmark", table(text))[1]
    assert (zero[SITE], zero["expected_low"]) == ("", "")
    assert "cannot be zero" in zero["problems"]
    assert (igloo[SITE], igloo["expected_low"]) == ("100.0", "")
    assert "“Igloo” is not one of the choices" in igloo["problems"]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("a,b\n1,2", "for buildings"),
        ("id,type,floor area\nA,Office,9000", "m² or ft²"),
        (f"{HEAD},gas_mcf\nA,Office,900,Boston,50", "kcf or MMcf"),
        (f"{HEAD},Electricity (gallons)\nA,Office,900,Boston,50", "no unit of this fuel"),
    ],
)
def test_refusals(run, table, text, reason):
    status, _, said = run("benchmark", table(text))
    assert status == 2
    assert reason in said


def test_bills_find_their_buildings(run, table):
    buildings = table(f"{HEAD}\nA,Office,1000,Boston\nB,Office,1000,Boston")
    head = "building_id,fuel,start,end,amount,unit\n"
    bills = table(f"{head}b,electricity,{YEAR},200,MWh\nC,gas,{YEAR},1,GJ", "bills.csv")
    _, rows, said = run("benchmark", buildings, "--bills", bills)
    assert [row[SITE] for row in rows] == ["", "200.0"]
    assert "no building has the ID C" in said
    unnamed = table(f"{head},electricity,{YEAR},200,MWh", "unnamed.csv")
    assert run("benchmark", buildings, "--bills", unnamed)[0] == 2


def test_a_table_of_bills_may_describe_the_building_on_each_row(run, table):
    rows = "".join(f"A,Office,1200,Boston,2023-{month:02},10000\n" for month in range(1, 13))
    (row,) = run("benchmark", table(f"{HEAD},month,electricity_kwh\n{rows}"))[1]
    assert (row[SITE], row["problems"]) == ("100.0", "")


def test_a_city_and_peers_for_all_and_a_model_file(run, table):
    path = table("building_type,floor_area_m2\nOffice,900")
    assert "No city" in run("benchmark", path, "--model", BUNDLED)[1][0]["problems"]
    (row,) = run("benchmark", path, "--city", "Ottawa", "--peers", "ontario")[1]
    assert not row["problems"]
    assert "Ontario" in row["peers"]
    assert run("benchmark", path, "--model", path)[0] == 2


@pytest.mark.parametrize("system", UnitSystem)
@pytest.mark.parametrize("count", [1, 6])
def test_case_12_export_then_import_changes_nothing(tmp_path, system, count):
    bills = [Bill("propane", None, "2024-03-01", 100.0, "L", 80.0, "007", None, 5.0, "=1+1")]
    odd = {"building_id": "=A", "floor_area_m2": 80.5, "cooled_pct": 1.0, "gas_kwh": 12.25}
    before = (
        Record(odd | {"bills": bills_cell(bills)}),
        *(Record(site.values) for site in sites()),
    )[:count]
    reporting.export(
        Job(Job.of("benchmarking", before).sites, {}, system), path := tmp_path / "out.xlsx"
    )

    def plain(values):
        its = [bill._replace(row=None) for bill in bills_in(values.get("bills"))]
        return values | {"bills": its}

    after = read_portfolio(path).buildings
    assert list(map(plain, after)) == [plain(record.values) for record in before]


def test_case_16_the_csv_and_the_pdf_give_the_same_reason(tmp_path):
    bills = [Bill(Problem("Peat", "it is no fuel."), "2023-01-01", "2024-01-01", 9.0, "kg")]
    peat = Record({"building_type": "office", "floor_area_m2": 900.0, "bills": bills_cell(bills)})
    job = audit.completed(
        Job(
            Job.of("benchmarking", (peat, *(Record(site.values) for site in sites()))).sites,
            {"kind": "technical"},
            UnitSystem.US,
        )
    )
    save_job(job, saved := tmp_path / "job.wattwalk")
    reporting.export(load_job(saved), pdf := tmp_path / "out.pdf")
    text = " ".join(" ".join(page.extract_text() for page in pypdf.PdfReader(pdf).pages).split())
    reason = "“Peat” cannot be counted"
    assert reason in reporting.render(job, ".csv").decode()
    for words in (reason, "above the target", "Energy history", "Unofficial", "US buildings"):
        assert words in text


def test_the_blank_template_imports_once_filled(tmp_path):
    import openpyxl

    (path := tmp_path / "blank.xlsx").write_bytes(blank_template(BUILDING, UnitSystem.US))
    book = openpyxl.load_workbook(path)
    book.worksheets[0].append(["A", None, "K-12 school", 10_000, "Denver", 90_000, 1_000])
    book.save(path)
    found = read_portfolio(path)
    assert found.buildings[0]["gas_kwh"] == pytest.approx(29_307.1, abs=0.1)
    assert not any("unused" in note for note in found.notes)
