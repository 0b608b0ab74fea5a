"""One building under three tabs, and its measures."""

import io

import pypdf
import pytest
from PySide6.QtCore import QItemSelectionModel

from engine import reporting
from tests.engine.test_job import FORMAT_2
from tests.made_up_office import office


@pytest.fixture
def shop(auditor, tmp_path):
    office(fan=1.9).to_csv(path := tmp_path / "shop.csv")
    auditor.go("building")
    auditor.type(building_name="Shop", building_type="Office", floor_area_m2="900", city="Boston")
    auditor.window.open_paths([path])
    auditor.wait()
    return auditor


def measures_page(auditor):
    auditor.tab.form.pages.setCurrentIndex(auditor.tab.form.pages.count() - 1)
    auditor.wait()
    return auditor.tab.advice


def texts(table, row):
    return [table.item(row, column).text() for column in range(table.columnCount())]


def test_what_is_entered_once_serves_every_tab_and_undoes_in_one_step(shop):
    shop.type(electricity_price="20¢")
    for tab, label in (("benchmarking", "Expected"), ("faults", "Dirty filter"), ("baseline", "")):
        shop.go(tab)
        assert (shop.column(1), shop.figures[0].label.startswith(label)) == (["Shop"], True)
    shop.go("faults")
    assert shop.figures[2].value.startswith("$")
    shop.do("undo")
    assert shop.tab.binding.name == "building"
    shop.go("faults")
    assert not any(figure.value.startswith("$") for figure in shop.figures)


def test_a_finding_becomes_a_measure_and_edits_outlive_a_recalculation(shop, tmp_path, qtbot):
    shop.type(electricity_price="0.2")
    page = measures_page(shop)
    page.findings.table.selectRow(0)
    page.make.trigger()
    shop.wait()
    assert texts(page.measures.table, 0)[-1] == "A finding"
    assert not page.make.isEnabled()
    shop.type(
        page.measures.form, name="Change the filters", electricity_kwh="2 MWh", life_years="5"
    )
    page.measures.table.item(0, 4).setText("1,000")
    shop.wait()
    assert texts(page.measures.table, 0)[:3] == [
        "Change the filters", "2,000 kWh electricity", "$400",
    ]  # fmt: skip
    assert texts(page.measures.table, 0)[7:9] == ["2.5", "$730"]
    page.findings.table.selectRow(0)
    shop.type(page.findings.form, name="The filters are blocked")
    shop.tab.list.recalculate.trigger()
    shop.do("save", tmp_path / "a.wattwalk")
    shop.do("open", tmp_path / "a.wattwalk")
    page = measures_page(shop)
    assert texts(page.findings.table, 0)[0] == "The filters are blocked"

    def printed():
        pdf = reporting.render(shop.window.document.job, ".pdf")
        return " ".join(one.extract_text() for one in pypdf.PdfReader(io.BytesIO(pdf)).pages)

    assert all(words in printed() for words in ("Change the filters", "filters are blocked"))
    page.findings.table.selectRow(0)
    page.findings.dismiss.trigger()
    shop.wait()
    assert "filters are blocked" not in printed()


def test_typed_measures_are_ordered_totalled_and_removed(auditor):
    auditor.type_a_house()
    measures = measures_page(auditor).measures
    before = len(measures.items)
    for name in ("First", "Second"):
        measures.add.trigger()
        auditor.wait()
        auditor.type(measures.form, name=name, cost="100", other_saving="50")
    measures.up.trigger()
    auditor.wait()
    names = [texts(measures.table, row)[0] for row in range(before, before + 3)]
    assert names == ["Second", "First", "All together"]
    measures.dismiss.trigger()
    auditor.wait()
    assert [one.name for one in measures.items[before:]] == ["First"]
    auditor.do("undo")
    assert len(measures.items) == before + 2


def test_two_rows_of_an_old_job_merge_into_one_building(auditor):
    auditor.do("open", FORMAT_2)
    assert "shown as they were reported" in auditor.window.model_update.banner.label.text()
    auditor.go("baseline")
    sites = auditor.tab.list
    sites.view.selectRow(2)
    flags = QItemSelectionModel.SelectionFlag
    sites.view.selectionModel().select(sites.model.index(3, 0), flags.Select | flags.Rows)
    sites.merge.trigger()
    auditor.wait()
    savings = [one.number("savings_pct") for one in auditor.tab.site.baselines]
    assert (len(sites.sites), savings) == (4, pytest.approx([18.7, 9.1], abs=1))
