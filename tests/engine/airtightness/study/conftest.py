import pytest

from engine.airtightness.study import STUDY
from engine.learning.own_records import lay_out, records_of
from tests.made_up_tests import written


@pytest.fixture(scope="session")
def read(tmp_path_factory):
    """A table, or a file, as the study takes it."""

    def records(table):
        is_file = not hasattr(table, "to_csv")
        path = table if is_file else written(tmp_path_factory.mktemp("read") / "tests.csv", table)
        return records_of(path.name, *lay_out(path.name, STUDY.read(path), STUDY.schema))

    return records
