from PySide6.QtWidgets import QPushButton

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
