from gui.training.dialog import TrainingDialog
from gui.widgets.import_dialog import ImportDialog
from tests.made_up_faults import made_up_days, made_up_table


def test_from_a_labelled_table_to_a_diagnosis_in_the_tab(auditor, tmp_path):
    auditor.go("faults")
    auditor.tab.models.commands["train"].trigger()
    auditor.wait()
    dialog = auditor.window.findChild(TrainingDialog)
    auditor.path = str(tmp_path / "Our units.csv")
    made_up_table(24).to_csv(auditor.path, index=False)
    auditor.click(dialog.choose)
    auditor.click(dialog.findChild(ImportDialog).confirm)
    assert "2 faults: Belt slip and valve_leak" in dialog.plan.summary.text()
    dialog.plan.extras["stacking"].click()
    auditor.click(dialog.train)
    tried = {one.name for one in dialog.outcome.result.comparison.candidates if one.scores}
    assert "Stacking classifier" in tried
    assert "MLP" not in tried
    auditor.click(dialog.outcome.use)
    assert "Our units" in auditor.tab.models.text()
    readings = made_up_days(["none"] * 5 + ["Belt slip"] * 5, start="2025-03-01", seed=3)
    readings.drop(columns=["fault", "severity"]).to_csv(tmp_path / "unit.csv", index=False)
    auditor.tab.open_paths([tmp_path / "unit.csv"])
    auditor.wait()
    auditor.tab.form.turn_to("healthy")
    auditor.wait()
    figure = auditor.figures[0]
    assert (figure.value, figure.detail) == ("Likely", "6 March 2025 to 10 March 2025")
    assert figure.label.startswith("Belt slip")
