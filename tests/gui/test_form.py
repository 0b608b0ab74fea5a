import datetime as dt
import subprocess
import sys

from PySide6.QtCore import Qt

from engine.results.palette import DARK
from gui.widgets.result_view import ChartView


def test_the_window_opens_without_the_heavy_libraries():
    script = "import sys, gui.app; print({'numpy', 'matplotlib', 'openpyxl'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


def test_an_empty_tab_says_what_to_do(auditor):
    assert "Describe a house" in auditor.tab.result.blocks[0].text
    assert not auditor.window.commands["report"].isEnabled()


def test_five_entries_give_the_engines_answer_and_its_chart(auditor, house):
    auditor.type_a_house()
    expected = house(test_year=dt.date.today().year).number("ach50_estimate")
    assert auditor.figures[0].value == auditor.column(7)[0] == f"{expected:.1f}"
    charts = auditor.tab.result.findChildren(ChartView)
    assert [view.image.width() for view in charts] == [view.width() for view in charts]
    assert len(charts) == 1


def test_a_measurement_takes_the_lead_and_clearing_it_gives_it_back(auditor):
    auditor.type_a_house()
    auditor.type(ach50="3,25")
    assert (auditor.figures[0].basis, auditor.figures[0].value) == ("measured", "3.25")
    auditor.type(ach50="")
    assert [figure.basis for figure in auditor.figures] == ["estimated"]


def test_a_wrong_entry_is_flagged_beside_its_field_and_kept(auditor, qtbot):
    auditor.type_a_house()
    auditor.type(volume_m3="18000")
    form = auditor.tab.form.forms[0]
    assert form.flags["volume_m3"].isVisible()
    assert "cubic feet" in form.flags["volume_m3"].text()
    assert form.editors["volume_m3"].text() == "18000"
    qtbot.waitUntil(lambda: not hasattr(auditor.tab.result.blocks[0], "figures"))
    auditor.type(volume_m3="18000 ft3")
    assert not form.flags["volume_m3"].isVisible()
    assert form.editors["volume_m3"].text() == "509.7"


def test_units_change_what_is_shown_and_typed_but_no_value(auditor):
    auditor.type_a_house()
    before = auditor.records[0]
    auditor.window.units["US"].trigger()
    auditor.tab.form.editors["volume_m3"].editingFinished.emit()
    assert auditor.tab.form.editors["volume_m3"].text() == "17657.3"
    assert auditor.records[0].values is before.values
    auditor.type(wall_rsi="20")
    assert round(auditor.records[0].values["wall_rsi"], 2) == 3.52


def test_the_as_built_box_follows_the_year_built(auditor):
    auditor.type_a_house()
    (tick,) = auditor.tab.form.forms[0].ticks.values()
    auditor.click(tick)
    auditor.type(year_built="2021")
    assert auditor.records[0].values["test_year"] == 2021
    assert "as built" in auditor.figures[0].label
    auditor.type(test_year="2025")
    assert not tick.isChecked()


def test_undo_takes_back_a_whole_entry_even_from_inside_its_box(auditor, qtbot):
    auditor.type_a_house()
    editor = auditor.tab.form.editors["year_built"]
    editor.setFocus()
    editor.selectAll()
    qtbot.keyClicks(editor, "2010")
    qtbot.keyClick(editor, Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    assert (editor.text(), auditor.records[0].values["year_built"]) == ("1975", 1975)
    auditor.do("redo")
    assert editor.text() == "2010"


def test_the_last_of_many_quick_edits_is_the_one_shown(auditor, qtbot):
    auditor.type_a_house()
    qtbot.keyClicks(auditor.tab.form.editors["ach50"], "12.34")
    auditor.wait()
    assert auditor.figures[0].value == "12.34"


def test_charts_follow_the_dark_theme(auditor, qtbot):
    auditor.type_a_house()
    auditor.window.themes["Dark"].trigger()
    chart = auditor.tab.result.findChild(ChartView)
    qtbot.waitUntil(lambda: chart.image.pixelColor(0, 0).name().upper() == DARK.paper)


def test_the_models_card_is_one_click_away(auditor):
    from PySide6.QtWidgets import QDialog

    from gui.widgets.result_view import ResultView

    auditor.do("method")
    view = auditor.window.findChild(QDialog).findChild(ResultView)
    titles = [getattr(block, "title", "") for block in view.blocks]
    assert "Held-out accuracy by province" in titles
    assert "New houses as built: calibration, not accuracy" in titles
