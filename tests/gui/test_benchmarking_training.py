import pytest
from PySide6.QtCore import Qt

from gui.training.dialog import TrainingDialog
from gui.widgets.import_dialog import ImportDialog
from tests.made_up_buildings import made_up_buildings, true_eui


def test_from_a_table_to_benchmarks_that_use_its_own_columns(auditor, tmp_path):
    table, new = made_up_buildings(120), made_up_buildings(3, seed=1)
    table.loc[7, "site_eui_kwh_m2"] *= 100
    table.to_csv(tmp_path / "Our stock.csv", index=False)
    new.to_csv(tmp_path / "new.csv", index=False)
    auditor.go("benchmarking")
    auditor.tab.models.commands["train"].trigger()
    auditor.wait()
    dialog = auditor.window.findChild(TrainingDialog)
    auditor.path = str(tmp_path / "Our stock.csv")
    auditor.click(dialog.choose)
    auditor.click(dialog.findChild(ImportDialog).confirm)
    assert dialog.plan.suspects.item(0).text().startswith("B7: ")
    dialog.plan.suspects.item(0).setCheckState(Qt.CheckState.Checked)
    auditor.click(dialog.train)
    assert "still scored: 1 outlier" in dialog.outcome.result.comparison.method
    auditor.click(dialog.outcome.use)
    auditor.tab.open_paths([tmp_path / "new.csv"])
    auditor.wait()
    auditor.click(auditor.window.findChild(ImportDialog).confirm)
    records = auditor.records
    assert records[0].text("own_columns").startswith(f"Chiller age = {new['Chiller age'][0]}")
    assert "119 buildings of “Our stock”" in records[0].text("peers")
    predicted = [record.number("predicted_site_eui_kwh_m2") for record in records]
    assert predicted == pytest.approx(true_eui(new).tolist(), rel=0.12)
