import pytest

from engine.benchmarking.study import STUDY
from engine.learning.study import Choices
from engine.learning.study_result import conduct


@pytest.fixture(scope="session")
def saved(as_file):
    return lambda table: as_file(table, "buildings.csv")


@pytest.fixture(scope="session")
def read(saved):
    return lambda table: STUDY.records_in(saved(table))


@pytest.fixture(scope="session")
def studied(read):
    return lambda table, **choices: conduct(STUDY, read(table), Choices(**choices))
