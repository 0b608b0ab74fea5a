"""The Meters page of the Building tab, and picking dates on the plot."""

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QPoint, Qt

from engine.site.series.stored import readings_in
from gui.widgets.series.drawing import DAY, moment

TIMES = pd.date_range("2024-01-01", periods=24 * 20, freq="h")


@pytest.fixture
def meter(tmp_path):
    use = 10 + 20 * (TIMES.hour // 8 == 1) + np.random.default_rng(0).random(len(TIMES))
    table = pd.DataFrame({"main": use, "temp_f": 50.0 + TIMES.hour}, TIMES.rename("time"))
    table.drop(TIMES[100:110]).to_csv(path := tmp_path / "office.csv")
    return path


@pytest.fixture
def tab(auditor, meter):
    auditor.go("building")
    auditor.tab.form.turn_to("readings")
    auditor.do("import", meter)
    return auditor.tab


def drag(qtbot, plot, first_day, last_day):
    start, end = (
        QPoint(round(60 + (plot.width() - 72) * day / 20), 80) for day in (first_day, last_day)
    )
    qtbot.mousePress(plot, Qt.MouseButton.LeftButton, pos=start)
    qtbot.mouseRelease(plot, Qt.MouseButton.LeftButton, pos=end)


def cells(tab, row):
    item = tab.data.channels.topLevelItem(row)
    return [item.text(column) for column in range(item.columnCount())]


def test_a_file_shows_its_channels_and_can_be_undone(auditor, tab):
    assert tab.data.isVisible()
    assert tab.values["building_name"] == "office"
    assert cells(tab, 1)[:8] == [
        "temp_f",
        "°C",
        "°F",
        "",
        "1 h",
        "2024-01-01",
        "2024-01-20",
        "1 (10 h)",
    ]
    auditor.do("undo")
    assert (tab.list.sites, tab.data.isVisible(), tab.readings.list.count()) == ((), False, 0)


def test_dragging_excludes_includes_and_picks(auditor, tab, qtbot):
    panel = tab.data.panel
    drag(qtbot, panel.plot, 2, 6)
    auditor.click(panel.buttons["Exclude"])
    drag(qtbot, panel.plot, 4, 3)
    auditor.click(panel.buttons["Include"])
    assert tab.values["excluded"] == "2024-01-03/2024-01-04; 2024-01-05/2024-01-07"
    assert not (readings_in(tab.values)["main"].times.day == 3).any()
    auditor.do("undo")
    assert tab.values["excluded"] == "2024-01-03/2024-01-07"
    auditor.go("faults")
    tab, panel = auditor.tab, auditor.tab.data.panel
    assert not tab.data.isVisible()
    tab.form.editors["healthy"].actions()[0].trigger()
    auditor.wait()
    drag(qtbot, panel.plot, 7, 14)
    assert (tab.values["healthy"], tab.data.isVisible()) == ("2024-01-08/2024-01-15", False)


def test_the_keyboard_zooms_pans_and_selects(auditor, tab, qtbot):
    auditor.go("faults")
    tab = auditor.tab
    tab.form.editors["healthy"].actions()[0].trigger()
    auditor.wait()
    tab.data.panel.picking = None
    panel, plot = tab.data.panel, tab.data.panel.plot
    for key in (Qt.Key.Key_Plus, *[Qt.Key.Key_Right] * 5, Qt.Key.Key_Return):
        qtbot.keyClick(plot, key)
    assert [str(moment(at).date()) for at in plot.selection] == ["2024-01-07", "2024-01-21"]
    next(use for use in panel.uses.actions() if "Healthy" in use.text()).trigger()
    assert tab.values["healthy"] == "2024-01-07/2024-01-21"
    qtbot.keyClick(plot, Qt.Key.Key_Home)
    assert plot.view[1] - plot.view[0] == 20 * DAY


def test_each_picture_shows_the_working_day(auditor, tab):
    panel = tab.data.panel
    auditor.pick(panel.channel, "main")
    trace, pictures = panel.plot.trace, []
    week = trace.typical_week(trace.start, trace.end, [])
    assert [round(slot[3] // 10) for slot in week[:24]] == [1] * 8 + [3] * 8 + [1] * 8
    shades = np.frombuffer(trace.carpet.shades, np.uint8).reshape(24, -1)
    assert shades[12, 0] > 200 > 50 > shades[2, 0] > shades[5, 4] == 0
    peak = max(value for line in trace.strokes(trace.start, trace.end, 50) for value in line[1::2])
    assert peak == readings_in(tab.values)["main"].values.max()
    for index in range(3):
        panel.pictures.setCurrentIndex(index)
        pictures.append(panel.plot.grab().toImage())
    assert pictures[0] != pictures[1] != pictures[2]


def test_a_unit_is_corrected_and_us_units_show(auditor, tab):
    auditor.pick(tab.data.panel.channel, "main")
    auditor.pick(tab.data.read_as, "Power, W")
    assert cells(tab, 0)[1:3] == ["kWh", "W"]
    assert readings_in(tab.values)["main"].values.max() < 0.04
    auditor.pick(tab.data.panel.channel, "temp_f")
    auditor.window.units["US"].trigger()
    auditor.wait()
    trace = tab.data.panel.plot.trace
    assert (trace.unit, trace.reading_at(trace.start)[1]) == ("°F", pytest.approx(50))
    assert cells(tab, 1)[1] == "°F"


def test_a_meter_without_a_unit_is_asked_about_and_plotted_first(auditor, tmp_path):
    table = pd.DataFrame({"Outdoor": 20.0, "Main meter": 8.0 + TIMES.hour % 3}, TIMES[:])
    table.rename_axis("time").to_csv(path := tmp_path / "bare.csv")
    auditor.go("building")
    (tab := auditor.tab).form.turn_to("readings")
    auditor.do("import", path)
    question = tab.unit_question
    assert tab.data.panel.channel.currentText() == "Main meter"
    assert "“Main meter” names no unit" in question.text.text()
    auditor.click(question.buttons[0])
    assert readings_in(tab.values)["Main meter"].written_in == "kW"
    assert "“Outdoor” names no unit" in question.text.text()
    auditor.click(question.buttons[1])
    assert (cells(tab, 0)[2], question.isVisible()) == ("°F", False)


def test_what_is_ambiguous_is_asked(auditor, tab, tmp_path):
    (days := tmp_path / "gas.csv").write_text("date,therms\n02/01/2024,5\n03/01/2024,oops\n")
    auditor.do("import", days)
    assert "2 January 2024 or 1 February" in tab.readings.question.text()
    auditor.click(tab.readings.answers[0])
    assert readings_in(tab.values)["therms"].times[0] == pd.Timestamp("2024-01-02")
    assert "gas.csv, row 3, column B" in tab.notes.text()
    (utc := tmp_path / "air.csv").write_text("time,air_c\n2024-01-01T05:00Z,1\n2024-01-01T06:00Z,2")
    auditor.do("import", utc)
    assert "time zone" in tab.data.refusal.text()
    auditor.type(city="Toronto")
    tab.form.turn_to("readings")
    assert not tab.data.refusal.isVisible()
    assert str(readings_in(tab.values)["air_c"].times[0]) == "2024-01-01 00:00:00-05:00"


def test_files_are_shifted_shared_saved_and_removed(auditor, tab, meter, tmp_path):
    auditor.do("import", meter)
    assert tab.readings.list.count() == 1
    auditor.click(tab.readings.ending)
    assert cells(tab, 0)[5] == "2023-12-31"
    tab.list.add.trigger()
    tab.readings.reuse.menu().aboutToShow.emit()
    tab.readings.reuse.menu().actions()[0].trigger()
    auditor.wait()
    assert tab.list.sites[1].values["readings"] is tab.list.sites[0].values["readings"]
    auditor.do("save as", job := tmp_path / "job.wattwalk")
    auditor.click(tab.readings.remove)
    assert "readings" not in tab.values
    auditor.window.document.undo.setClean()
    auditor.do("open", job)
    auditor.go("building")
    assert (cells(tab, 0)[5], tab.readings.ending.isChecked()) == ("2023-12-31", True)


def test_files_dropped_in_a_hurry_all_arrive(auditor, meter, tmp_path):
    auditor.go("faults")
    (other := tmp_path / "fan.csv").write_text(
        "time,fan_kw\n2024-01-01 00:00,1\n2024-01-01 01:00,2"
    )
    for path in (meter, other):
        auditor.window.open_paths([path])
    auditor.wait()
    (record,) = auditor.records
    assert readings_in(record.values).names == ["main", "temp_f", "fan_kw"]


def test_a_click_picks_a_date(auditor, meter, qtbot):
    auditor.go("baseline")
    auditor.do("import", meter)
    tab = auditor.tab
    tab.form.turn_to("baseline_end")
    tab.form.editors["baseline_end"].actions()[0].trigger()
    auditor.wait()
    drag(qtbot, tab.data.panel.plot, 14.7, 14.7)
    assert tab.values["baseline_end"] == "2024-01-15"


def test_channels_are_chosen_while_the_zone_is_still_wanted(auditor, meter, tmp_path):
    (air := tmp_path / "air.csv").write_text(
        "Time (LST),Outdoor (°C)\n2024-01-01 00:00,1\n2024-01-01 01:00,2", encoding="utf-8"
    )
    auditor.go("building")
    auditor.tab.form.turn_to("readings")
    auditor.window.open_paths([meter, air])
    auditor.wait()
    assert auditor.tab.data.refusal.isVisible()
    assert "Outdoor (°C)" in auditor.tab.values.values()
