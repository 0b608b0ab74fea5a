"""The portfolio view: which buildings to visit first."""

from collections.abc import Sequence

from PySide6.QtWidgets import QDialog, QDialogButtonBox, QVBoxLayout

from engine import audit
from engine.progress import Progress
from engine.results.blocks import Block, Message
from gui.tabs.site_tab import SiteTab
from gui.widgets.parts import fit_to_screen
from gui.widgets.result_view import ResultView

_MOST_ROWS = 30


class PortfolioDialog(QDialog):
    def __init__(self, tab: SiteTab) -> None:
        super().__init__(tab)
        self.setWindowTitle("Portfolio")
        self.result_view = ResultView(tab.space.worker)
        self.result_view.show_blocks([Message("Ranking the buildings…")])
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.rejected.connect(self.reject)
        layout = QVBoxLayout(self)
        layout.addWidget(self.result_view)
        layout.addWidget(buttons)
        fit_to_screen(self, 1000, 700)
        job, name = tab.space.document.job, tab.binding.name

        def describe(progress: Progress) -> Sequence[Block]:
            from engine.benchmarking.report import portfolio
            from engine.benchmarking.wording import Units

            done = audit.calculate(name, job.records(name), progress, job.models.get(name))
            units = Units(job.units)
            ranking = [portfolio.ranking_table(done, units, _MOST_ROWS)] if done else []
            return [*portfolio.overview_blocks(done, units), *ranking]

        tab.space.worker.submit(self, "rank", describe, self.result_view.show_blocks)
