import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from gui.widgets.import_dialog import ImportDialog


@pytest.fixture
def fresh(auditor):
    auditor.do("new")
    assert not auditor.window.is_started
    return auditor


def test_a_building_starts_at_its_name(fresh):
    fresh.click(fresh.window.start_page.buttons[1])
    assert QApplication.focusWidget() is fresh.window.tabs["building"].form.editors["building_id"]


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("Province,Type,Storeys,Year built,Volume (m3)\nON,detached,2,1975,500", "house"),
        ("Name,Type,Floor area (m2),Year built,Storeys\nHall,Office,900,1975,2", "building"),
    ],
)
def test_a_file_tells_what_it_is_for(fresh, tmp_path, text, kind):
    (tmp_path / "a.csv").write_text(text)
    fresh.do("file", tmp_path / "a.csv")
    fresh.click(fresh.window.findChild(ImportDialog).confirm)
    assert len(fresh.window.document.sites(kind)) == 1


def test_a_recent_job_comes_back_on_the_tab_last_used(auditor, tmp_path):
    auditor.go("benchmarking")
    auditor.type(building_type="Office", floor_area_m2="900")
    auditor.go("building")
    auditor.do("save", tmp_path / "Hall.wattwalk")
    auditor.do("new")
    auditor.window.pages.setCurrentIndex(0)
    recent = auditor.window.start_page.recent
    recent.itemActivated.emit(recent.item(0))
    auditor.wait()
    assert (auditor.window.is_started, auditor.tab.binding.name) == (True, "building")


def test_the_list_unfolds_for_a_second_site_and_can_be_folded_away(auditor):
    auditor.type(house_id="A")
    sites = auditor.tab.list
    assert not sites.view.isVisible()
    assert auditor.window.bench.height() - auditor.window.pages.height() < 60
    sites.add.trigger()
    assert sites.view.isVisible()
    sites.fold.trigger()
    assert not sites.view.isVisible()


def test_selected_rows_are_edited_together_in_one_step(auditor, qtbot):
    for name in "ABC":
        auditor.tab.list.add.trigger()
        auditor.type(house_id=name)
    sites = auditor.tab.list
    sites.view.selectRow(1)
    qtbot.keyClick(sites.view, Qt.Key.Key_Down, Qt.KeyboardModifier.ShiftModifier)
    sites.together.trigger()
    dialog = QApplication.activeModalWidget()
    dialog.field.setCurrentIndex(dialog.field.findData("year_built"))
    qtbot.keyClicks(dialog.form.editors["year_built"], "1962")
    auditor.click(dialog.confirm)
    assert [site.values.get("year_built") for site in sites.sites] == [None, 1962, 1962]
    auditor.do("undo")
    assert not any("year_built" in site.values for site in sites.sites)


def test_canadian_units_and_another_currency(auditor):
    auditor.type_a_house()
    auditor.window.units["CA"].trigger()
    assert auditor.tab.form.editors["volume_m3"].text() == "17657.3"
    auditor.window.currencies["£"].trigger()
    auditor.tab.form.pages.setCurrentIndex(auditor.tab.form.pages.count() - 1)
    auditor.wait()
    measures = auditor.tab.advice.measures
    measures.add.trigger()
    auditor.wait()
    auditor.type(measures.form, other_saving="50")
    assert measures.table.item(len(measures.items) - 1, 2).text() == "£50"


def test_every_tab_fits_in_1024_pixels(auditor):
    auditor.do("example")
    auditor.window.document.select("building", 6)  # one with readings
    auditor.window.resize(1024, 700)
    for name, tab in auditor.window.tabs.items():
        auditor.go(name)
        assert (name, auditor.window.width()) == (name, 1024)
        bar = auditor.window.pages.tabBar()
        assert bar.width() >= bar.sizeHint().width()
        assert tab.form.width() < 460
        for page in range(tab.form.pages.count()):
            tab.form.pages.setCurrentIndex(page)
            auditor.wait()
            assert (name, page, auditor.window.width()) == (name, page, 1024)
