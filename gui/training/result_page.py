"""A finished study: its sections, and what can be done with its model."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from engine.analysis import MODEL_SUFFIX
from engine.files import write_file
from engine.inputs.attachments import Attachment
from engine.progress import Progress
from gui.widgets.labels import Text
from gui.widgets.notices import explain
from gui.widgets.parts import Pages, ask_to_save, push_button
from gui.widgets.result_view import ResultView
from gui.widgets.worker import Worker

if TYPE_CHECKING:
    from engine.learning.study_result import StudyResult


class ResultPage(QWidget):
    chosen = Signal(object)
    """With the model to use, or None for the bundled one."""

    def __init__(self, worker: Worker, result: "StudyResult") -> None:
        super().__init__()
        self._worker, self.result = worker, result
        self.saved = False
        self.sections, self.status = Pages(), Text(colour="muted")
        self.sections.currentChanged.connect(self._show_section)
        for section in result.report.sections:
            self.sections.addTab(ResultView(worker), section.title.replace("&", "&&"))
        model = Attachment(result.file_stem + MODEL_SUFFIX, result.model)
        keep_bundled = result.comparison.recommended.kind == "bundled"
        doubted = keep_bundled or result.comparison.weakness
        self.excel = push_button(
            "Export to &Excel…", lambda: self._export(".xlsx", "Excel workbook")
        )
        self.pdf = push_button("Export to &PDF…", lambda: self._export(".pdf", "PDF"))
        self.save = push_button("&Save the model…", self._save)
        self.use = push_button(
            "&Use my model anyway" if doubted else "&Use this model",
            lambda: self.chosen.emit(model),
        )
        self.use_bundled = push_button("Use the b&undled model", lambda: self.chosen.emit(None))
        self.advised = self.use_bundled if keep_bundled else self.use
        layout, row = QVBoxLayout(self), QHBoxLayout()
        for part in (self.excel, self.pdf, self.status, self.save, self.use, self.use_bundled):
            row.addWidget(part, 1 if part is self.status else 0)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.sections, 1)
        layout.addLayout(row)
        self.use_bundled.setVisible(keep_bundled)

    def _show_section(self, index: int) -> None:
        """Only once it is looked at, since its charts take time."""
        view = self.sections.widget(index)
        if isinstance(view, ResultView) and not view.blocks:
            view.show_blocks(self.result.report.sections[index].blocks)

    def _save(self) -> None:
        name, content = self.result.file_stem + MODEL_SUFFIX, self.result.model
        if path := ask_to_save(self, "Save the model", name, "Wattwalk model"):
            self._write(path, lambda _: content)

    def _export(self, ending: str, kind: str) -> None:
        result = self.result
        if path := ask_to_save(self, "Export the study", f"{result.file_stem} study{ending}", kind):
            self._write(path, lambda progress: result.render(ending, progress))

    def _write(self, path: Path, content: Callable[[Progress], bytes]) -> None:
        def done(_: None) -> None:
            self.saved |= path.suffix.lower() == MODEL_SUFFIX
            self.status.setText(f"Saved {path.name}.")

        self.status.setText(f"Writing {path.name}…")
        self._worker.submit(
            self,
            f"write {path}",
            lambda progress: write_file(path, content(progress)),
            done,
            failed=lambda error: self.status.setText(explain(error)),
            title=path.name,
            cancellable=False,
        )
