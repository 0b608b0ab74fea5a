"""Whatever is entered, every page has something sane to show, and nothing is lost."""

import io

import openpyxl
import pypdf
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from engine import audit, reporting
from engine.airtightness.energy.fields import OF_THE_HEATING_FUEL
from engine.airtightness.fields import HOUSE
from engine.airtightness.model import bundled_model
from engine.airtightness.report.describe import topic_blocks
from engine.airtightness.topics import CLIENT, TOPICS
from engine.inputs.fields import Choice
from engine.inputs.numeric_fields import Number, PointList, Year
from engine.inputs.problems import Problem
from engine.inputs.schema import to_rows
from engine.inputs.units import UnitSystem
from engine.job import Job
from engine.job_file import load_job
from engine.readers.importing import import_file
from gui.job_files import EXAMPLE


def entries(field):
    if isinstance(field, Choice):
        return st.sampled_from(list(field.labels))
    if isinstance(field, Year):
        return st.integers(1900, 2030)
    if isinstance(field, Number):
        return st.floats(field.low, field.high).map(lambda value: float(round(value, 3)))
    if isinstance(field, PointList):
        reading = st.tuples(
            st.integers(-60, 60), st.integers(3, 2000), st.sampled_from(["", " out"])
        )
        return st.lists(reading.map(lambda r: "{} {}{}".format(*r)), min_size=1, max_size=6).map(
            "; ".join
        )
    return st.sampled_from(
        {"city": ["Ottawa", "Nowhere"], "fsa": ["K1S", "X0A"]}.get(field.name, [None])
    )


some = st.fixed_dictionaries(
    {}, optional={f.name: entries(f) for f in HOUSE if f not in OF_THE_HEATING_FUEL}
)
spoilt = st.dictionaries(
    st.sampled_from([f.name for f in HOUSE]),
    st.sampled_from([None, Problem("?!", "no.")]),
    max_size=3,
)


def test_every_field_is_on_one_page():
    topics = (*TOPICS, CLIENT)
    assert sorted(group for topic in topics for group in topic.groups) == sorted(
        filter(None, HOUSE.groups)
    )


@settings(max_examples=40)
@given(some, spoilt, st.sampled_from(list(UnitSystem)))
def test_every_page_describes_it_in_finite_figures(houses, entered, bad, system):
    (record,) = houses({"city": "Ottawa", "heating_fuel": "oil"} | entered | bad)
    for topic in TOPICS:
        shown = str(topic_blocks(topic, record, bundled_model(), system))
        assert not {"nan", "inf"} & set(
            shown.replace("'", " ").replace(",", " ").replace("(", " ").split()
        )


@settings(max_examples=4, phases=[Phase.generate])
@given(st.lists(some, min_size=1, max_size=2), st.sampled_from(list(UnitSystem)))
def test_it_prints_and_exports_and_imports_unchanged(houses, tmp_path_factory, entered, system):
    job = Job(Job.of("airtightness", tuple(houses(*entered))).sites, {}, system)
    path = tmp_path_factory.mktemp("export") / "out.xlsx"
    reporting.export(job, path)
    assert to_rows(import_file(path, HOUSE).columns) == [
        r.values for r in job.records("airtightness")
    ]
    assert reporting.render(job, ".pdf").startswith(b"%PDF")


def test_tests_costs_and_retrofits_reach_the_workbook_and_the_pdf():
    job = audit.completed(Job.of("airtightness", load_job(EXAMPLE).records("airtightness")))
    record = job.records("airtightness")[1]
    book = openpyxl.load_workbook(io.BytesIO(reporting.render(job, ".xlsx")))
    assert book["Tests"]["B2"].value == record.number("ach50")
    assert book["Costs"]["D3"].value == record.number("leakage_cost")
    assert [cell.value for cell in book["Retrofits"]["B"]] == ["package", "A", "B"]
    job = Job(job.sites, {"kind": "technical"}, job.units, job.cards)
    text = " ".join(
        page.extract_text()
        for page in pypdf.PdfReader(io.BytesIO(reporting.render(job, ".pdf"))).pages
    )
    for words in (
        "Flow against pressure",
        "Where the heat goes",
        "ASHRAE 62.2",
        "Simple payback",
        "Canadian retrofits",
    ):
        assert words in text
