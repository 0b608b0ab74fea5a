import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from engine.job import Site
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
    assert (site.value, site.basis, percentile.basis) == ("472", "measured", "estimated")
    assert office.column(7) == [percentile.value]
    office.type(electricity_source_factor="2")
    assert office.figures[1].value == "352"
    office.type(main_heating_fuel="Electricity")
    assert isinstance(office.tab.result.blocks[1], Chart)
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
    assert office.figures[0].value == "560"
    office.window.document.undo.undo()
    assert amounts(office) == []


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
    assert isinstance(dialog().result_view.blocks[1], Chart)
    dialog().target.setEditText("10 %")
    dialog().target.activated.emit(0)
    office.wait()
    rows = dialog().ranking.model()
    assert [rows.index(at, 1).data() for at in range(2)] == ["Fat", "Lean"]
    assert (rows.rowCount(), office.tab.values["energy_target"]) == (3, "10 %")
    dialog().reject()


def test_a_calculation_becomes_a_measure_and_lowers_the_path_under_the_limit(office, tmp_path):
    office.type(floor_area_m2="10000", electricity_kwh="1500 MWh", gas_kwh="1000 MWh")
    tab = office.tab
    tab.calculate.trigger()
    office.click(tab.calculations.add)
    form = tab.calculations.form
    office.type(form, calculator="Fan schedule", motor_kw="10", hours_now="168", hours_after="68")
    assert tab.result.blocks[0].rows()[0][1].endswith("= 52,000 kWh")
    assert (tab.more.font().bold(), form.editors["cop"].isVisible()) == (True, False)
    office.type(law_year="2026")
    assert "With the measures" in [layer.label for layer in tab.result.blocks[1].layers]
    tab.form.turn_to("facility_spaces")
    office.click(tab.spaces.add)
    office.type(tab.spaces.form, name="Lobby", area_m2="1000")
    assert "10 % of the floor area" in tab.result.blocks[-1].note
    office.do("buildingsync", tmp_path / "audit.xml")
    assert "the use of Lobby" in dialog().text()
    dialog().accept()
    assert b"Run the fans for fewer hours" in (tmp_path / "audit.xml").read_bytes()


def test_one_button_compares_with_the_auditors_own_buildings(office):
    rows = (
        {"building_type": "office", "floor_area_m2": m2, "electricity_kwh": m2 * (400.0 + m2 % 97)}
        for m2 in map(float, range(1000, 4000, 100))
    )
    sites = [Site.of("benchmarking", values) for values in rows]
    office.window.document.set_sites("building", sites, "import", 0)
    office.tab.compare.trigger()
    office.wait()
    assert 400 < int(office.figures[1].value) < 500


def test_a_download_brings_its_bills_and_green_button_adds_to_the_building(auditor, shared):
    auditor.go("benchmarking")
    auditor.window.open_paths([shared / "user_files" / "portfolio_manager_property_download.xlsx"])
    auditor.wait()
    auditor.click(dialog().confirm)
    assert (auditor.figures[0].value, len(amounts(auditor))) == ("356", 72)
    auditor.do("bills", shared / "user_files" / "green_button_pge_usage_summaries.xml")
    assert len(amounts(auditor)) == 75
