from pathlib import Path

import pytest

from tests.made_up_tests import written


@pytest.fixture
def text_file(tmp_path):
    def write(text, name="a.csv"):
        (path := tmp_path / name).write_text(text, encoding="utf-8")
        return path

    return write


@pytest.fixture(scope="session")
def as_file(tmp_path_factory):
    """A table as a CSV file of that name. A path stays as it is."""

    def write(table, name, **how):
        if isinstance(table, Path):
            return table
        return written(tmp_path_factory.mktemp("table") / name, table, **how)

    return write
