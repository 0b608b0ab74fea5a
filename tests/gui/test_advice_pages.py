import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from engine.job import Site
from gui.widgets.import_dialog import ImportDialog

READINGS = "Pa\tL/s\n-50\t500\n-40\t432,5\n-30\t358.7\n-25\t400\n-20\t275.6\n-15\t228.6\n"


@pytest.fixture
def grid(auditor):
    auditor.type_a_house()
    auditor.tab.form.turn_to("depressurisation")
    editor = auditor.tab.form.editors["depressurisation"]
    editor.setFocus()
    editor.setCurrentCell(0, 0)
    return editor


def test_pasted_readings_become_the_measurement_and_a_stray_one_is_excluded(auditor, grid, qtbot):
    QApplication.clipboard().setText(READINGS)
    qtbot.keyClick(grid, Qt.Key.Key_V, Qt.KeyboardModifier.ControlModifier)
    auditor.wait()
    assert "at 25 Pa" in auditor.tab.result.blocks[1].text
    grid.setCurrentCell(3, 2)
    qtbot.keyClick(grid, Qt.Key.Key_Space)
    auditor.wait()
    assert auditor.figures[0].value == auditor.column(6)[0] == "3.60"
    auditor.do("undo")
    assert (grid.rowCount(), grid.item(3, 2).checkState()) == (7, Qt.CheckState.Checked)


def test_readings_are_typed_with_tab_in_the_units_shown(auditor, grid, qtbot):
    auditor.window.units["US"].trigger()
    for text in ("50", "1000", "25", "637"):
        qtbot.keyClick(QApplication.focusWidget(), text[0])
        qtbot.keyClicks(QApplication.focusWidget(), text[1:])
        qtbot.keyClick(QApplication.focusWidget(), Qt.Key.Key_Tab)
        qtbot.wait(1)
    auditor.wait()
    assert auditor.records[0].number("q50_l_s") == pytest.approx(471.95, abs=0.01)
    assert auditor.records[0].number("n") == pytest.approx(0.65, abs=0.002)
    qtbot.keyClick(QApplication.focusWidget(), Qt.Key.Key_Tab)
    qtbot.waitUntil(auditor.tab.form.editors["pressurisation"].hasFocus)


def test_a_bad_reading_is_flagged_and_kept(auditor, grid, qtbot):
    grid.paste("50 500\n40 4o0")
    flag = auditor.tab.form.forms[1].flags["depressurisation"]
    assert "reading 2" in flag.text()
    assert grid.item(1, 1).text() == "4o0"


def test_imported_readings_go_to_the_house_of_their_id(auditor, tmp_path):
    auditor.do("example")
    (tmp_path / "r.csv").write_text("house_id,Pressure,Flow (L/s)\nExample 4,50,410\nNew,50,300\n")
    auditor.do("readings", tmp_path / "r.csv")
    auditor.click(auditor.window.findChild(ImportDialog).confirm)
    assert (auditor.window.document.current[auditor.tab.kind], auditor.figures[0].value) == (
        3,
        "3.60",
    )
    assert auditor.column(0)[6:] == ["New"]


def test_a_folder_of_hot2000_files(auditor, h2k):
    h2k("a.h2k")
    auditor.do("folder", h2k("b.H2K", a=("</HouseFile>", "")).parent)
    assert (auditor.column(0), auditor.column(6)) == (["a", "b"], ["5.00", ""])
    assert "1 could not be read" in auditor.window.statusBar().currentMessage()
    auditor.do("hot2000", h2k("c.h2k"))
    assert auditor.column(0)[-1] == "c"


def test_from_a_price_to_a_payback(auditor, epw):
    auditor.type_a_house()
    auditor.type(heating_fuel="Oil", fuel_oil_price="$1.50/L")
    assert "Toronto (assumed)" in str(auditor.tab.result.blocks)
    auditor.do("weather", epw)
    assert auditor.tab.form.editors["own_climate"].text() == "Testville"
    assert (auditor.figures[1].label, auditor.figures[1].value[0]) == ("Fuel oil cost", "$")
    auditor.type(post_ceiling_rsi="R-50", post_cost="2,500", post_b_windows_changed="Yes")
    packages = auditor.tab.result.blocks[1]
    assert [column.header for column in packages.columns[1:]] == ["Package A", "Package B"]
    assert ("Cost", "$2,500", "") in packages.rows()
    assert "Simple payback, years" in packages.columns[0].values


def test_a_test_is_kept_for_the_next_and_prices_are_shared(auditor):
    auditor.type_a_house()
    auditor.type(ach50="5.2", heating_fuel="Oil", fuel_oil_price="1.50/L")
    auditor.tab.next_test.trigger()
    auditor.wait()
    auditor.type(q50_l_s=str(auditor.records[0].number("volume_m3")))
    assert "From 5.2 to 3.6 ACH50: 31 % tighter." in auditor.tab.result.blocks[0].sentence
    auditor.tab.list.append([Site.of("airtightness", {"house_id": "Next door"})], "import")
    auditor.tab.list.replace(auditor.tab.list.sites, "back", 0)
    auditor.tab.share_prices.trigger()
    assert auditor.tab.list.sites[1].values["fuel_oil_price"] == "1.5/L"


@pytest.mark.parametrize("row", ["50\t12\t310", "50;12;310", "50 12 310", "50,12,310"])
def test_a_third_pasted_column_is_flagged_and_never_joins_the_flow(auditor, grid, row):
    grid.paste(row)
    auditor.wait()
    assert "reading 1" in auditor.tab.form.forms[1].flags["depressurisation"].text()
    assert auditor.records[0].number("q50_l_s") is None
