import pytest
from PySide6.QtCore import Qt

from engine.job import Site
from gui.widgets import site_table


@pytest.fixture
def table(auditor):
    auditor.do("example")
    return auditor.tab.list


def test_every_house_is_calculated_and_a_row_fills_the_form(auditor, table):
    assert all(auditor.column(7))
    table.view.selectRow(1)
    auditor.wait()
    assert auditor.tab.form.editors["year_built"].text() == "1938"
    assert auditor.figures[0].value == "9.33"


def test_an_edit_in_a_sorted_table_reaches_the_right_house(auditor, table):
    table.view.sortByColumn(7, Qt.SortOrder.DescendingOrder)
    estimates = [float(text) for text in auditor.column(7)]
    assert estimates == sorted(estimates, reverse=True)
    table.view.selectRow(5)
    auditor.type(address="Here")
    assert auditor.records[2].values["address"] == "Here"


def test_deleting_from_a_filtered_table_takes_only_what_is_shown(auditor, table, qtbot):
    qtbot.keyClicks(table.search, "montreal")
    qtbot.waitUntil(lambda: auditor.column(0) == ["Example 5"])
    assert not auditor.tab.list.delete.isEnabled()  # the house in the form is hidden
    table.view.selectAll()
    auditor.tab.list.delete.trigger()
    table.clear_filter()
    assert auditor.column(0) == [f"Example {n}" for n in (1, 2, 3, 4, 6)]
    auditor.do("undo")
    assert len(auditor.column(0)) == 6


def test_houses_with_problems_can_be_listed_alone(auditor, table):
    auditor.click(table.only_problems)
    assert auditor.column(0) == ["Example 6"]


def test_add_duplicate_and_undo(auditor, table):
    auditor.tab.list.duplicate.trigger()
    auditor.type(volume_m3="900")
    assert auditor.column(0)[-1] == "Example 1 copy"
    assert (auditor.column(5)[0], auditor.column(5)[-1]) == ("520", "900")
    auditor.tab.list.add.trigger()
    assert auditor.tab.form.editors["volume_m3"].text() == ""
    for _ in range(3):
        auditor.do("undo")
    assert len(auditor.records) == 6
    assert not auditor.window.isWindowModified()


def test_deleting_every_house_empties_the_tab(auditor, table):
    table.view.selectAll()
    auditor.tab.list.delete.trigger()
    auditor.wait()
    assert "Describe a house" in auditor.tab.result.blocks[0].text
    assert auditor.tab.form.editors["house_id"].text() == ""


def test_a_long_table_is_sorted_and_searched_in_the_background(auditor, monkeypatch):
    monkeypatch.setattr(site_table, "_ARRANGED_AT_ONCE", 2)
    auditor.tab.list.append(
        [Site.of("airtightness", {"house_id": name}) for name in ("A 10", "B 1", "A 2")], "three"
    )
    table = auditor.tab.list
    table.view.sortByColumn(0, Qt.SortOrder.AscendingOrder)
    table.model.set_filter("a", False)
    assert auditor.column(0) == ["A 10", "B 1", "A 2"]
    auditor.wait()
    assert auditor.column(0) == ["A 2", "A 10"]
    auditor.do("undo")
    assert auditor.column(0) == []
