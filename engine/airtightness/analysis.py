"""Airtightness as the job, the reports and the command line see it."""

from engine import airtightness
from engine.airtightness.assess import calculated
from engine.airtightness.custom_model import model_of
from engine.airtightness.energy.measures import loads, measures
from engine.airtightness.energy.model import bundled_energy_model
from engine.airtightness.fields import HOUSE
from engine.airtightness.report import client
from engine.airtightness.report.sections import Survey
from engine.airtightness.report.summary import summary_table
from engine.airtightness.retrofit.model import bundled_retrofit_model
from engine.analysis import Analysis, Assessed


def _survey(found: Assessed) -> Survey:
    return Survey(found.records, model_of(found.model), found.cards, found.system)


ANALYSIS = Analysis(
    name=airtightness.SUBJECT,
    title="Airtightness",
    schema=HOUSE,
    method_version=2,
    calculate=lambda records, progress, model: calculated(records, progress, model_of(model)),
    cards=lambda model: {
        one.id: one.card
        for one in (model_of(model), bundled_energy_model(), bundled_retrofit_model())
    },
    summary=lambda found: summary_table(found.records),
    workbook=lambda found: _survey(found).workbook_sections(),
    pdf=lambda found: _survey(found).pdf_sections(),
    gist=lambda found: client.gist(found.records, found.system),
    client_parts=lambda found: client.parts(found.records, model_of(found.model), found.system),
    sources=lambda found: client.sources(found.records),
    measures=measures,
    loads=loads,
    model_results=("model", "energy_model", "retrofit_model"),
)
