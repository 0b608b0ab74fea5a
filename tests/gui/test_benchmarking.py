import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QMessageBox

from engine.results.blocks import Chart
from engine.site.bills import bills_in

HEAD = "fuel,start,end,amount,unit\n"


@pytest.fixture
def office(auditor):
    auditor.go("benchmarking")
    auditor.type(building_type="Office", floor_area_m2="1000", city="Boston, MA")
    return auditor


def dialog():
    return QApplication.activeModalWidget()


def amounts(auditor):
    return [bill.amount for bill in bills_in(auditor.tab.values.get("bills"))]


def test_a_first_answer_then_a_rank_and_every_page(office):
    assert [figure.label for figure in office.figures] == ["Expected site EUI"]
    office.type(electricity_kwh="150 MWh", gas_kwh="180 GJ")
    site, _, percentile = office.figures
    assert (site.value, site.basis, percentile.basis) == ("200", "measured", "estimated")
    assert office.column(7) == [percentile.value]
    office.type(electricity_source_factor="2")
    assert office.figures[1].value == "352"
    office.type(main_heating_fuel="Electricity")
    assert office.figures[0].label == "Predicted site EUI"
    office.type(weekly_hours="50", workers="30", desktops="30")
    assert office.figures[0].detail.startswith("Unofficial")
    office.type(hvac_hours_per_day="10", cooling_capacity_kw="100")
    assert office.figures[0].value == "1,082"


def test_bills_are_pasted_and_typed_in_one_undo_step(office, qtbot):
    office.go("building")
    office.click(office.tab.bills.edit)
    grid = dialog().grid
    QApplication.clipboard().setText("Electricity\t01/01/2023\t30/06/2023\t90,000\tkWh\n")
    qtbot.keyClick(grid, Qt.Key.Key_V, Qt.KeyboardModifier.ControlModifier)
    assert "181 of 365" in dialog().warnings.text()
    for column, text in enumerate(("2023-07-01", "2023-12-31", "110000"), 1):
        grid.edit(grid.sheet.index(1, column))
        line = grid.indexWidget(grid.sheet.index(1, column))
        qtbot.keyClicks(line, text)
        grid.commitData(line)
        grid.closeEditor(line, grid.itemDelegate().EndEditHint.NoHint)
    dialog().accept()
    assert office.tab.bills.edit.text() == "2 bills…"
    office.go("benchmarking")
    assert office.figures[0].value == "200"
    office.window.document.undo.undo()
    assert amounts(office) == []


def test_case_8_a_corrected_bill_is_offered_and_can_be_undone(office, tmp_path):
    office.answer = QMessageBox.StandardButton.Yes
    for amount in (900, 950):
        (path := tmp_path / "march.csv").write_text(f"{HEAD}gas,2023-03-01,2023-04-01,{amount},GJ")
        office.do("bills", path)
        office.click(dialog().confirm)
    assert (office.questions, amounts(office)) == (1, [950])
    office.window.document.undo.undo()
    assert amounts(office) == [900]


def test_unclear_dates_are_asked_about(office, tmp_path):
    (path := tmp_path / "bills.csv").write_text(f"{HEAD}gas,03/04/2023,05/06/2023,9,GJ")
    office.window.open_paths([path])
    office.wait()
    preview = dialog()
    assert not preview.confirm.isEnabled()
    office.pick(preview.order, "Dates are day first")
    office.click(preview.confirm)
    assert bills_in(office.tab.values["bills"])[0].start == "2023-04-03"


def test_a_portfolio_is_imported_given_its_city_and_ranked(office, tmp_path):
    path = tmp_path / "buildings.csv"
    path.write_text("name,type,area (m2),electricity (MWh)\nLean,Office,900,60\nFat,Office,900,400")
    office.window.open_paths([path])
    office.wait()
    office.click(dialog().confirm)
    office.tab.list.picked.emit(0)
    office.window.tabs["building"].share_place.trigger()
    assert office.column(4) == ["Boston, MA"] * 3
    office.do("portfolio")
    _, chart, ranking = dialog().result_view.blocks
    assert isinstance(chart, Chart)
    assert ranking.columns[1].values[:2] == ["Fat", "Lean"]
    dialog().reject()


def test_a_download_brings_its_bills_and_green_button_adds_to_the_building(auditor, shared):
    auditor.go("benchmarking")
    auditor.window.open_paths([shared / "user_files" / "portfolio_manager_property_download.xlsx"])
    auditor.wait()
    auditor.click(dialog().confirm)
    assert (auditor.figures[0].value, len(amounts(auditor))) == ("206", 72)
    auditor.do("bills", shared / "user_files" / "green_button_pge_usage_summaries.xml")
    assert len(amounts(auditor)) == 75
