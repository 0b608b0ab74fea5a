import pytest

from engine.airtightness.study import STUDY


@pytest.fixture(scope="session")
def read(as_file):
    return lambda table: STUDY.records_in(as_file(table, "tests.csv"))
