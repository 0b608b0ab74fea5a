import pytest

from engine.benchmarking.assess import calculated
from engine.inputs.records import Record

OFFICE = {"building_type": "office", "floor_area_m2": 5000.0, "city": "Chicago"}


@pytest.fixture(scope="session")
def building():
    """Calculate a building, given as its changes to a plain office in Chicago."""

    def calculate(**changes):
        values = {name: cell for name, cell in (OFFICE | changes).items() if cell is not None}
        return calculated([Record(values)])[0]

    return calculate


@pytest.fixture
def table(text_file):
    return lambda text, name="buildings.csv": text_file(text, name)
