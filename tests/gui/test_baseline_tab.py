import codecs

import pandas as pd
import pytest
from example_baseline import ELECTRICITY, OUTDOOR, gas_bills, school, site
from PySide6.QtWidgets import QApplication

from engine.results.blocks import Message
from gui.widgets.import_dialog import ImportDialog

DAYS = school().tz_localize(None).resample("D").agg({ELECTRICITY: "sum", OUTDOOR: "mean"})


@pytest.fixture
def tab(auditor):
    auditor.go("baseline")
    return auditor.tab


def drop(auditor, path, table, **options):
    table.round(2).to_csv(path, **options)
    auditor.window.open_paths([path])
    auditor.wait()


def accept_import(auditor):
    shown = (one for one in QApplication.topLevelWidgets() if one.isVisible())
    next(one for one in shown if isinstance(one, ImportDialog)).accept()
    auditor.wait()


def test_a_meter_and_a_weather_file_give_a_saving_that_follows_the_form(auditor, tab, tmp_path):
    use = DAYS[ELECTRICITY].where(DAYS.index < "2024-01-01", 0.75 * DAYS[ELECTRICITY])
    drop(auditor, tmp_path / "école.csv", use.rename("kwh"), index_label="date")
    assert "needs a town or a postal code" in tab.result.blocks[-1].text
    drop(auditor, tmp_path / "weather.csv", DAYS[OUTDOOR].rename("temp_c"), index_label="date")
    auditor.type(baseline_end="2024-01-01")
    assert auditor.figures[0].basis == "measured"
    auditor.type(energy_price="0.1/kWh")
    saving, energy, cost = auditor.figures
    assert (float(saving.value), saving.basis) == (pytest.approx(25, abs=2), "estimated")
    assert cost.value.replace(",", "") == f"${int(energy.value.replace(',', '')) // 10}"
    assert auditor.column(10) == [f"{saving.value} %"]
    auditor.do("series", tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_bytes().startswith(codecs.BOM_UTF8)
    assert pd.read_csv(tmp_path / "out.csv")["measured"].sum() == pytest.approx(use.sum())
    auditor.type(reporting_start="2023-01-01")
    assert "cannot start before" in tab.result.blocks[0].text
    assert auditor.column(10) == [""]


def test_the_other_meters_get_the_same_weather_and_periods(auditor, tab, tmp_path):
    table = DAYS.set_axis(["east_kwh", "temp_c"], axis=1).assign(west_kwh=DAYS[ELECTRICITY] / 2)
    drop(auditor, tmp_path / "site.csv", table, index_label="date")
    auditor.type(baseline_end="2024-01-01")
    auditor.pick(tab.meter, "west_kwh")
    assert len(auditor.records) == 1
    auditor.click(tab.toggle)
    found = [(one.text("target"), one.text("verdict")) for one in auditor.records]
    assert found == [("east_kwh", "cannot tell"), ("west_kwh", "cannot tell")]
    auditor.click(tab.toggle)
    assert (len(auditor.records), auditor.column(1)) == (1, ["site"])


def test_dropped_bills_make_a_meter_and_later_ones_continue_it(auditor, tab, tmp_path, epw):
    bills = pd.DataFrame(gas_bills(school()[OUTDOOR], 0.4)).dropna(axis=1)
    drop(auditor, tmp_path / "first.csv", bills[:12], index=False)
    accept_import(auditor)
    assert (tab.meter.currentText(), auditor.figures[0].unit) == ("Natural gas", "m³ a day")
    bills[11:].to_csv(tmp_path / "later.csv", index=False)
    auditor.do("bills", tmp_path / "later.csv")
    accept_import(auditor)
    auditor.type(baseline_end="2024-01-01", reporting_start="2024-02-01")
    assert (auditor.records[0].text("verdict"), auditor.records[0].remarks) == ("saving", [])
    auditor.do("typical", epw)
    auditor.go("baseline")
    assert "probably of another place" in auditor.records[0].remarks[0]


def test_the_example_answers_on_every_page_and_reopens_as_it_was(auditor, tab, tmp_path):
    tab.list.append([site()], "example")
    auditor.wait()
    assert [one.text("method") for one in auditor.records] == ["Hourly", "Bills, 3PH", ""]
    assert not any(record.remarks for record in auditor.records)
    for row, name in ((2, "arx_target"), (1, "fuel"), (0, "target"), (0, "energy_price")):
        tab.meter.activated.emit(row)
        tab.form.turn_to(name)
        auditor.wait()
        assert not isinstance(tab.result.blocks[0], Message)
    before = auditor.figures
    auditor.do("save", tmp_path / "job.wattwalk")
    auditor.do("new")
    auditor.do("open", tmp_path / "job.wattwalk")
    tab.form.turn_to("energy_price")
    auditor.wait()
    assert auditor.figures == before


def test_a_town_serves_bills_and_each_adjustment_offers_the_next(auditor, tab, tmp_path):
    bills = pd.DataFrame(gas_bills(school()[OUTDOOR], 0.4)).dropna(axis=1)
    drop(auditor, tmp_path / "bills.csv", bills.drop(columns="temperature_c"), index=False)
    accept_import(auditor)
    auditor.go("building")
    auditor.type(city="Whitby")
    assert ("Clock", "America/Toronto") in auditor.tab.result.blocks[0].rows()
    auditor.go("baseline")
    auditor.type(baseline_end="2024-01-01")
    assert tab.form.editors["adjustment_2"].isHidden()
    auditor.type(adjustment="2 m3", adjustment_reason="A kiln")
    auditor.type(adjustment_2="-1 m3", adjustment_2_start="2024-12-01")
    (table,) = (one for one in tab.result.blocks if "adjustments" in getattr(one, "title", ""))
    assert [row[::3] for row in table.rows()] == [
        ("A kiln", "732 m³"),
        ("No reason is given", "−31 m³"),
    ]
