import pytest
from PySide6.QtWidgets import QApplication

from engine.site.bills import bills_in


@pytest.fixture
def office(auditor):
    auditor.go("benchmarking")
    auditor.type(building_type="Office", floor_area_m2="1000", city="Boston, MA")
    return auditor


@pytest.fixture
def preview(office, tmp_path):
    def of(header, amount, months=12):
        rows = (f"2021-{month:02},{amount}" for month in range(1, months + 1))
        (path := tmp_path / "download.csv").write_text("\n".join([f"Month,{header}", *rows]))
        office.do("bills", path)
        return QApplication.activeModalWidget()

    return of


def entered(office):
    return [bill[:1] + bill[3:5] for bill in bills_in(office.tab.values.get("bills"))]


def choose(office, words):
    box = QApplication.activeModalWidget()
    office.click(next(button for button in box.buttons() if words in button.text()))


def test_gas_bills_join_the_electricity_without_a_question(office, preview):
    office.click(preview("Usage (kWh)", 10_000).confirm)
    office.click(preview("Usage (therms)", 100).confirm)
    assert QApplication.activeModalWidget() is None
    assert entered(office)[11:13] == [("electricity", 10_000, "kWh"), ("gas", 100, "therms")]


def test_case_8_a_corrected_bill_is_offered_and_can_be_undone(office, preview):
    for amount in (900, 950):
        office.click(preview("Gas (GJ)", amount, months=1).confirm)
    choose(office, "Replace")
    assert entered(office) == [("gas", 950, "GJ")]
    office.window.document.undo.undo()
    assert entered(office) == [("gas", 900, "GJ")]


def test_other_figures_for_the_same_dates_may_be_another_meters(office, preview):
    for amount in (10_000, 2_500):
        office.click(preview("kWh", amount).confirm)
    choose(office, "nother meter")
    assert office.records[0].number("site_eui_kwh_m2") == 150


def test_a_file_without_a_unit_or_a_fuel_is_asked_about_once(office, preview):
    dialog = preview("Usage", 30)
    assert not dialog.confirm.isEnabled()
    office.pick(dialog.questions.box("unit"), "GJ")
    office.pick(dialog.questions.box("fuel"), "Natural gas")
    office.click(dialog.confirm)
    assert entered(office) == [("gas", 30, "GJ")] * 12
