"""Baselines and savings as the job, the reports and the command line see them."""

from engine import baseline
from engine.baseline import reports
from engine.baseline.assess import calculated
from engine.baseline.fields import METER
from engine.baseline.summary import summary_table
from engine.subject import Subject

SUBJECT = Subject(
    name=baseline.SUBJECT,
    title="Baseline & savings",
    report_title="Baseline and savings report",
    schema=METER,
    calculate=lambda records, progress, model: calculated(records, progress),
    cards=lambda model: {},
    summary=lambda found: summary_table(found.records),
    workbook=reports.workbook,
    pdf=reports.pdf,
    gist=reports.gist,
    actions=reports.actions,
    model_results=(),
)
