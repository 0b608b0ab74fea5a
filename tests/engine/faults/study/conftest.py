import pytest

from engine.faults.study import STUDY
from engine.learning.own_records import lay_out, records_of
from engine.learning.study import Choices
from engine.learning.study_result import conduct
from tests.made_up_faults import made_up_table


@pytest.fixture(scope="session")
def read(tmp_path_factory):
    """A table, or a file, as the study is given it."""

    def records(table, **how):
        path = table
        if hasattr(table, "to_csv"):
            table.to_csv(path := tmp_path_factory.mktemp("faults") / "ours.csv", index=False, **how)
        return records_of(path.name, *lay_out(path.name, STUDY.read(path), STUDY.schema))

    return records


@pytest.fixture(scope="session")
def sound(read):
    """A study of faults that are easy to see."""
    return conduct(STUDY, read(made_up_table()), Choices())
