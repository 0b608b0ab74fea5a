from made_up_air_handler import air_handler
from PySide6.QtWidgets import QPushButton

from engine.faults.views import views_in
from tests.made_up_office import HEALTHY, office


def test_from_a_dropped_file_to_a_priced_finding(auditor, tmp_path):
    office(fan=1.9).to_csv(path := tmp_path / "shop.csv")
    auditor.go("faults")
    tab = auditor.tab
    tab.open_paths([path])
    auditor.wait()
    tab.form.turn_to("healthy")
    auditor.wait()
    assert (auditor.figures[0].label, auditor.figures[0].value) == (
        "Dirty filter, high severity", "Likely",
    )  # fmt: skip

    assert tab.offer.isVisible()
    auditor.click(tab.offer.findChild(QPushButton))
    assert tab.values["healthy"] == "2024-04-29/2024-06-10"
    assert not tab.offer.isVisible()

    auditor.go("building")
    auditor.type(electricity_price="0.2")
    auditor.go("faults")
    auditor.type(healthy=HEALTHY)
    assert auditor.figures[2].value.startswith("$")
    assert auditor.column(9) == ["Dirty filter"]

    auditor.pick(tab.form.editors["supply_fan_kwh"].box, "Not logged")
    assert "Dirty filter" not in auditor.column(9)[0]


def test_a_building_without_readings_says_what_to_do(auditor):
    auditor.go("building")
    auditor.type(building_name="Shop")
    auditor.go("faults")
    assert "Add a file of readings" in auditor.tab.result.blocks[-1].text


def test_trends_are_diagnosed_corrected_and_plotted(auditor, tmp_path):
    frame = air_handler(2, 5, heat_k=30).rename(columns={"heat_valve_cmd": "AO 7"})
    frame.to_csv(path := tmp_path / "unit.csv")
    auditor.go("faults")
    tab = auditor.tab
    tab.open_paths([path])
    auditor.wait()
    auditor.go("faults")
    assert auditor.figures[0].label == "Loss of cooling"

    tab.form.pages.setCurrentIndex(1)
    auditor.wait()
    row = next(r for r in range(tab.points.rowCount()) if tab.points.item(r, 0).text() == "AO 7")
    assert tab.points.item(row, 2).text() == "Not used"
    tab.points.item(row, 2).setText("Heating valve")
    tab.form.pages.setCurrentIndex(0)
    auditor.wait()
    assert auditor.figures[0].label == "Heating valve leaking or stuck open"

    tab.form.pages.setCurrentIndex(2)
    panel, result = tab.explorer, tab.record.result
    auditor.pick(panel.channel, "mixed_c")
    auditor.pick(panel.another, "outdoor_c")
    for picture in (0, 3):
        panel.pictures.setCurrentIndex(picture)
        auditor.wait()
        assert [trace.name for trace in panel.plot.others] == ["outdoor_c"]
        assert not panel.plot.grab().isNull()
        auditor.click(panel.buttons["Put in the report"])
    auditor.click(tab.form.editors["charts"].remove)
    assert [view.title for view in views_in(tab.values["charts"])] == ["mixed_c and outdoor_c"]
    assert tab.record.result is result

    tab.list.append([type(tab.site)({"building_name": "Next"})], "new building")
    tab.space.document.select("building", 1)
    tab.open_paths([path])
    auditor.wait()
    assert tab.values["building_name"] == "Next"
    assert "AO 7" in tab.values["points"]
