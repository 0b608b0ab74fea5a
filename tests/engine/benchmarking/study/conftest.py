import pytest

from engine.benchmarking.study import STUDY
from engine.learning.own_records import lay_out, records_of
from engine.learning.study import Choices
from engine.learning.study_result import conduct


@pytest.fixture(scope="session")
def saved(tmp_path_factory):
    def write(table):
        path = tmp_path_factory.mktemp("buildings") / "buildings.csv"
        table.to_csv(path, index=False)
        return path

    return write


@pytest.fixture(scope="session")
def read(saved):
    def records(table):
        path = saved(table)
        return records_of(path.name, *lay_out(path.name, STUDY.read(path), STUDY.schema))

    return records


@pytest.fixture(scope="session")
def studied(read):
    return lambda table, **choices: conduct(STUDY, read(table), Choices(**choices))
