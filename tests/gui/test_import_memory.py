import json

import pytest
from PySide6.QtCore import QSettings, Qt
from PySide6.QtWidgets import QMessageBox

from engine.site.bills import bills_in
from gui.widgets.import_dialog import ImportDialog

HOUSES = "Province,Type,Storeys,Built,Size,Wall\nON,detached,2,1975,2000,{}\n".format
BILLS = "Electricity (kWh),End\n900,{}\n".format


@pytest.fixture
def preview(auditor, tmp_path):
    def open_it(text):
        (tmp_path / "a.csv").write_text(text, encoding="utf-8")
        auditor.do("import", tmp_path / "a.csv")
        return next(one for one in auditor.window.findChildren(ImportDialog) if one.isVisible())

    return open_it


def match_by_hand(auditor, dialog):
    assert not dialog.recalled.isVisible()
    auditor.pick(dialog.matcher.boxes(4)[0], "Heated floor area")
    auditor.pick(dialog.matcher.boxes(5)[1], "R")


def test_a_matching_is_remembered_said_and_forgotten(auditor, preview):
    match_by_hand(auditor, dialog := preview(HOUSES(5.5)))
    dialog.done(0)
    match_by_hand(auditor, dialog := preview(HOUSES(5.5)))
    auditor.click(dialog.confirm)

    dialog = preview("A title\n" + HOUSES(5.6).upper())
    assert "as you did for an earlier file" in dialog.recalled.text()
    auditor.click(dialog.confirm)
    values = auditor.records[1].values
    assert values["heated_floor_area_m2"] == pytest.approx(185.8, abs=0.01)
    assert values["wall_rsi"] == pytest.approx(0.986, abs=0.001)

    dialog = preview(HOUSES(2.1))  # values that fit only the other unit
    assert dialog.records[0].values["wall_rsi"] == 2.1
    auditor.click(dialog.forget)
    assert "no column for the heated volume" in dialog.questions.text()
    dialog.done(0)
    assert not preview(HOUSES(5.5)).recalled.isVisible()


def test_a_stale_entry_does_no_harm(auditor, preview):
    match_by_hand(auditor, dialog := preview(HOUSES(5.5)))
    auditor.click(dialog.confirm)
    saved = json.loads(QSettings().value("matchings"))
    (likeness,) = saved["sheets"]
    gone = {"picks": [[4, "gone", "", ""], [99, "ach50", "", ""], [-1, "ach50"]], "order": 3}
    stale = [{"version": 1, "sheets": {likeness: entry}} for entry in (gone, {"picks": [7]}, "x")]
    for text in ("{", "[]", *map(json.dumps, [saved | {"version": 2}, *stale])):
        QSettings().setValue("matchings", text)
        dialog = preview(HOUSES(5.5))
        assert not dialog.recalled.isVisible()
        assert "RSI or R" in dialog.questions.text()
        dialog.reject()


def test_the_order_of_dates_is_remembered_but_yields_to_the_file(auditor, preview):
    auditor.go("benchmarking")
    dialog = preview(BILLS("03/04/2024"))
    auditor.pick(dialog.order, "Dates are day first")
    auditor.click(dialog.confirm)
    for day in ("03/05/2024", "06/13/2024"):
        auditor.click(preview(BILLS(day)).confirm)
    dialog = preview(BILLS("24-07-15\n900,24-08-15"))
    assert not dialog.confirm.isEnabled()
    auditor.pick(dialog.order, "Dates are year first")
    auditor.click(dialog.confirm)
    ends = [bill.end[5:] for bill in bills_in(auditor.tab.values["bills"]) if bill.end > "2024"]
    assert ends == ["04-03", "05-03", "06-13", "07-15", "08-15"]


def test_a_matching_stored_by_version_0_2_0_still_applies(auditor, preview):
    picks = [[4, "heated_floor_area_m2", "", ""], [5, "wall_rsi", "R", ""]]
    sheets = {"4c237b8c03bdc1529a8c": {"picks": picks, "order": None}}
    QSettings().setValue("matchings", json.dumps({"version": 1, "sheets": sheets}))
    (house,) = preview(HOUSES(5.5)).records
    assert house.values["wall_rsi"] == pytest.approx(0.969, abs=0.001)


def test_a_word_is_asked_about_once_and_remembered(auditor, preview):
    rows = "ON,Townhouse,2,1975,400\nON,TOWNHOUSE,1,1980,300\nON,Yurt,1,1990,100\n"
    dialog = preview(survey := f"Prov,Kind,Floors,Built,Volume (m3)\n{rows}")
    assert "“Townhouse” under “Kind” mean? It is in 2 rows." in dialog.questions.text()
    assert dialog.problems.model().rowCount() == 0
    box = dialog.questions.box("Townhouse")
    assert [box.itemText(at) for at in (0, 1)] == ["Row house, end unit", "Row house, middle unit"]
    auditor.pick(box, "Row house, middle unit")
    auditor.pick(dialog.questions.box("Yurt"), "Not known")
    assert not dialog.questions.text()
    auditor.click(dialog.confirm)
    kinds = ["row_middle", "row_middle", None]
    assert [one.values.get("dwelling_type") for one in auditor.records] == kinds

    dialog = preview(survey.replace("Kind", "House style"))
    assert "as you explained them" in dialog.recalled.text()
    assert dialog.questions.box("Townhouse").currentText() == "Row house, middle unit"
    auditor.click(dialog.forget)
    assert "Townhouse" in dialog.questions.text()
    dialog.done(0)
    assert "Townhouse" in preview(survey).questions.text()


def test_a_missing_field_is_said_first_and_answered_for_all(auditor, preview):
    dialog = preview("Type,Floors,Built,Volume (m3),ACH50\ndetached,2,1975,400,5\n")
    assert "They have no province" in dialog.summary.text()
    assert dialog.confirm.text() == "Import 1 house anyway"
    auditor.pick(dialog.questions.box("province"), "Yukon")
    assert dialog.confirm.text() == "Import 1 house"
    auditor.click(dialog.confirm)
    assert auditor.records[0].values["province"] == "YT"


def test_a_second_gas_meter_is_added_when_the_user_says_so(auditor, preview):
    auditor.go("benchmarking")
    dialog = preview("Name,Type,Area (m2),Gas 1 (kWh),Gas 2 (kWh)\nA,Office,900,3000,200\n")
    assert not dialog.confirm.isEnabled()
    auditor.pick(dialog.questions.box("Gas 2"), "Add it to column D")
    auditor.click(dialog.confirm)
    assert auditor.tab.values["gas_kwh"] == 3200


def test_escape_asks_before_it_loses_an_answer(auditor, preview, qtbot):
    qtbot.keyClick(preview(HOUSES(5.5)), Qt.Key.Key_Escape)
    match_by_hand(auditor, dialog := preview(HOUSES(5.5)))
    qtbot.keyClick(dialog, Qt.Key.Key_Escape)
    assert (dialog.isVisible(), auditor.questions) == (True, 1)
    auditor.answer = QMessageBox.StandardButton.Discard
    dialog.close()
    assert not dialog.isVisible()
