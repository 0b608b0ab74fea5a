import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox

from engine.airtightness.custom_model import model_of
from engine.files import read_attachment
from gui.training.dialog import TrainingDialog
from gui.widgets.import_dialog import ImportDialog
from tests.made_up_tests import made_up_tests, written


@pytest.fixture
def planned(auditor, tmp_path):
    """Open the dialog from the tab, and take a table through the matching of its columns."""

    def plan(table, match=lambda matching: None):
        auditor.tab.models.commands["train"].trigger()
        auditor.wait()
        dialog = auditor.window.findChild(TrainingDialog)
        auditor.path = str(written(tmp_path / "Our tests.csv", table))
        auditor.click(dialog.choose)
        matching = dialog.findChild(ImportDialog)
        match(matching)
        auditor.click(matching.confirm)
        return dialog

    return plan


def test_from_a_table_abroad_to_an_estimate_in_the_form(auditor, planned, tmp_path):
    table = made_up_tests(60, abroad=True).rename(columns={"ach50": "Leak figure"})
    table.loc[5, "Leak figure"] = 58

    def match(matching):
        assert "no column for the measured ach50" in matching.questions.text()
        auditor.pick(
            matching.matcher.boxes(table.columns.get_loc("Leak figure"))[0], "Measured ACH50"
        )

    dialog = planned(table, match)
    assert "Outside Canada: 60" in dialog.plan.summary.text()
    dialog.plan.suspects.item(0).setCheckState(Qt.CheckState.Checked)
    auditor.click(dialog.train)
    page = dialog.outcome
    assert page.result.comparison.held_out == 59
    assert page.sections.currentWidget().blocks[0].sentence.startswith("Use “")
    auditor.click(dialog.leave)
    assert (auditor.questions, dialog.isVisible()) == (1, True)  # the model would be lost
    for button, name in ((page.save, "ours.wwmodel"), (page.excel, "study.xlsx")):
        auditor.path = str(tmp_path / name)
        auditor.click(button)
        assert page.status.text() == f"Saved {name}."
    model = model_of(read_attachment(tmp_path / "ours.wwmodel"))
    assert model.card.name == "Our tests"
    auditor.click(page.use)
    assert "Our tests" in auditor.tab.models.text()
    auditor.window.activateWindow()
    auditor.type(
        dwelling_type="Single detached", storeys="One storey", year_built="2005", volume_m3="500",
        state="Texas",
    )  # fmt: skip
    assert float(auditor.figures[0].value) == pytest.approx(6.7, rel=0.15)
    assert auditor.window.document.job.records("airtightness")[0].text("model") == model.id


def test_too_few_rows_are_refused_in_the_dialog(planned):
    dialog = planned(made_up_tests(8))
    assert "Too few rows" in dialog.refusal.text()
    assert dialog.rematch.isVisible()
    assert not dialog.train.isVisible()


def test_a_pick_is_kept_and_a_run_can_be_cancelled(auditor, planned, qtbot):
    dialog = planned(made_up_tests(300).assign(crew=lambda tests: tests.index % 10))
    auditor.pick(dialog.plan.picks["split_by"], "crew")
    dialog.plan.extras["full_forest"].click()
    assert dialog.plan.choices.picks == {"split_by": "crew"}
    assert dialog.plan.choices.extras == {"full_forest"}
    dialog.train.click()
    (task,) = auditor.window.worker.tasks
    qtbot.waitUntil(lambda: dialog.step.text().startswith("Trying"), timeout=60_000)
    dialog.cancel.click()
    qtbot.waitUntil(lambda: task.error is not None, timeout=60_000)
    assert (type(task.error).__name__, dialog.outcome) == ("Cancelled", None)
    assert dialog.train.isVisible()
    auditor.answer = QMessageBox.StandardButton.No
    auditor.click(dialog.leave)
    assert (auditor.questions, auditor.window.document.job.models) == (0, {})
