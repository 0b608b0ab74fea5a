import numpy as np
import openpyxl
import pandas as pd
from PySide6.QtWidgets import QComboBox


def test_a_sensor_of_ten_days_is_filled_from_the_window(auditor, tmp_path):
    random = np.random.default_rng(0)
    times = pd.date_range("2024-01-01", periods=720, freq="h", name="time")
    valve = random.uniform(0, 100, 720)
    supply = 20 + 0.1 * valve + random.normal(0, 0.2, 720)
    logged = np.where(np.arange(720) < 240, supply, np.nan)
    pd.DataFrame({"valve": valve, "supply_c": logged}, times).to_csv(tmp_path / "trend.csv")
    auditor.go("baseline")
    auditor.tab.open_paths([tmp_path / "trend.csv"])
    auditor.wait()

    auditor.tab.form.turn_to("arx_target")
    auditor.pick(auditor.tab.form.editors["arx_target"].findChild(QComboBox), "supply_c")
    auditor.type(arx_purpose="Virtual sensor")
    assert auditor.figures[0].label == "Virtual sensor's typical error"
    assert 0.15 < float(auditor.figures[0].value) < 0.25
    assert "fills 480 intervals" in auditor.tab.result.blocks[0].sentence

    auditor.do("export", tmp_path / "out.xlsx")
    last = list(openpyxl.load_workbook(tmp_path / "out.xlsx")["ARX series"].values)[-1]
    assert last[2] is None
    assert abs(last[3] - supply[-1]) < 0.7

    auditor.type(arx_left_out="attic")
    assert "no channel “attic”" in auditor.tab.result.blocks[0].text
