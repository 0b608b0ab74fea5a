import json

import pytest
from PySide6.QtCore import QSettings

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
    dialog.reject()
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
    dialog.reject()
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
