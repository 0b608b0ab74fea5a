import pytest

from engine.faults.assess import calculated
from engine.faults.channels import LABELS
from engine.faults.finding import diagnosis_of
from engine.faults.model import bundled_model
from engine.inputs.records import Record
from engine.progress import silent
from engine.site.series.readings import Readings
from engine.site.series.stored import to_attachment
from tests.made_up_office import HEALTHY


@pytest.fixture
def diagnosed():
    """The calculated record of a table of readings under the standard names."""

    def calculate(frame, **entries):
        units = {name: {"kwh": "kWh", "c": "°C"}.get(name.rpartition("_")[2], "") for name in frame}
        values = {name: name for name in frame if name in LABELS} | {"healthy": HEALTHY} | entries
        values["readings"] = to_attachment(Readings.from_frame(frame, units))
        record = Record({name: cell for name, cell in values.items() if cell is not None})
        return calculated([record], silent, bundled_model())[0]

    return calculate


@pytest.fixture
def checks(diagnosed):
    """Its findings, by check."""
    return lambda frame, **entries: {
        finding.check: finding for finding in diagnosis_of(diagnosed(frame, **entries)).findings
    }
