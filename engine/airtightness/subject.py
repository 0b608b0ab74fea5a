"""Airtightness as the job, the reports and the command line see it."""

from engine import airtightness
from engine.airtightness.assess import calculated
from engine.airtightness.fields import HOUSE
from engine.airtightness.model import model_of
from engine.airtightness.report import for_the_client
from engine.airtightness.report.sections import Survey
from engine.airtightness.report.summary import summary_table
from engine.airtightness.retrofit.model import bundled_retrofit_model
from engine.subject import Findings, Subject


def _survey(found: Findings) -> Survey:
    return Survey(found.records, model_of(found.model), found.cards, found.system)


SUBJECT = Subject(
    name=airtightness.SUBJECT,
    title="Airtightness",
    report_title="Airtightness report",
    schema=HOUSE,
    calculate=lambda records, progress, model: calculated(records, progress, model_of(model)),
    cards=lambda model: {one.id: one.card for one in (model_of(model), bundled_retrofit_model())},
    summary=lambda found: summary_table(found.records),
    workbook=lambda found: _survey(found).workbook_sections(),
    pdf=lambda found: _survey(found).pdf_sections(),
    gist=lambda found: for_the_client.gist(found.records),
    actions=lambda found: for_the_client.actions(found.records, found.system),
    model_results=("model", "retrofit_model"),
)
