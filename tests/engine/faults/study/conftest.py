import pytest

from engine.faults.study import STUDY, training
from engine.faults.study.classifiers import CLASSIFIERS, SAVEABLE, TREE
from engine.learning.study import Choices
from engine.learning.study_result import conduct
from tests.made_up_faults import made_up_table


@pytest.fixture(scope="session")
def read(as_file):
    return lambda table, **how: STUDY.records_in(as_file(table, "ours.csv", **how))


@pytest.fixture(scope="session")
def sound(read):
    """A study of faults that are easy to see."""
    return conduct(STUDY, read(made_up_table()), Choices())


@pytest.fixture
def few_rivals(monkeypatch):
    """For a test of the custom model alone: the forest, only a comparison, takes half the time."""
    quick = [one for one in CLASSIFIERS if one.name in (*SAVEABLE, TREE)]
    monkeypatch.setattr(training, "CLASSIFIERS", quick)
