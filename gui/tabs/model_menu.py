"""The button that says which model a tab uses, and changes it."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QToolButton

from engine.analysis import MODEL_SUFFIX, Model
from engine.audit import analysis_named
from engine.files import read_attachment, write_file
from engine.inputs.attachments import Attachment
from engine.progress import Progress
from gui.tabs.binding import Workspace
from gui.widgets.parts import action, ask_to_open, open_dialog

_WIDEST_NAME = 200


class ModelMenu(QToolButton):
    def __init__(self, analysis: str, space: Workspace) -> None:
        super().__init__()
        self._analysis, self._space = analysis, space
        self.commands = {
            "train": action(self, "&Train on your own records…", self._train),
            "use": action(self, "&Use a model file…", self._choose),
            "copy": action(self, "&Save a copy of this model…", self._save_copy),
            "bundled": action(self, "Use the &bundled model", lambda: self._use(None)),
        }
        menu = QMenu(self)
        menu.addActions(list(self.commands.values()))
        self.setMenu(menu)
        self.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        for signal in (space.document.changed, space.document.replaced):
            signal.connect(self._show_model)
        self._show_model()

    @property
    def _model(self) -> Model:
        return self._space.document.job.models.get(self._analysis)

    def _show_model(self) -> None:
        name = Path(self._model.name).stem if self._model else "bundled"
        name = self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideMiddle, _WIDEST_NAME)
        self.setText(f"Model: {name} ".replace("&", "&&"))
        for command in ("copy", "bundled"):
            self.commands[command].setEnabled(self._model is not None)

    def _train(self) -> None:
        from gui.training.dialog import TrainingDialog

        space = self._space
        open_dialog(TrainingDialog(space.window, space.document, space.worker, self._analysis))

    def _choose(self) -> None:
        if path := ask_to_open(self, "Use a model file", f"Wattwalk model (*{MODEL_SUFFIX})"):
            self.open(path)

    def open(self, path: Path) -> None:
        def read(_: Progress) -> Attachment:
            model = read_attachment(path)
            analysis_named(self._analysis).cards(model)  # refuses a file that cannot serve
            return model

        self._space.worker.submit(self, "read", read, self._use, title=f"Reading {path.name}")

    def _use(self, model: Model) -> None:
        self._space.document.set_model(self._analysis, model)

    def _save_copy(self) -> None:
        if model := self._model:
            self._space.exchange.write(
                "Save a copy of the model",
                Path(model.name).stem + MODEL_SUFFIX,
                lambda path, _: write_file(path, model.content),
                "Wattwalk model",
            )
