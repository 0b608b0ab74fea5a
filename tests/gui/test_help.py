import re

import pytest
from PySide6.QtCore import QUrl

import resources
from engine.job import ANALYSES
from gui.help import Manual


@pytest.mark.parametrize("subject", [*ANALYSES, "building"])
def test_help_opens_at_the_tabs_own_page(auditor, subject):
    auditor.go(subject)
    auditor.do("manual")
    manual = auditor.window.findChild(Manual)
    assert manual.text.source().fileName() == f"{subject}.md"
    assert auditor.tab.binding.title in manual.text.toPlainText()


def test_links_lead_only_to_pages_of_the_manual(qtbot):
    qtbot.addWidget(manual := Manual("guide"))
    for link in ("files.md#imports", "../README.md"):
        manual.text.anchorClicked.emit(QUrl(link))
        assert manual.text.source().fileName() == "files.md"


def test_every_link_and_picture_of_the_manual_exists():
    links = [
        (page.name, link)
        for page in resources.MANUAL.glob("*.md")
        for link in re.findall(r"\]\(([^)#]+)", page.read_text("utf-8"))
    ]
    assert links
    assert [pair for pair in links if not (resources.MANUAL / pair[1]).is_file()] == []
