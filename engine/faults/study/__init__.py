"""Paper 001's study on the user's own labelled faults, and the model that comes of it."""

from engine.faults import SUBJECT
from engine.faults.study.fields import LABELLED
from engine.learning.own_records import OwnRecords
from engine.learning.study import Choices, Plan, Study, Trained
from engine.progress import Progress


def _plan(records: OwnRecords, choices: Choices) -> Plan:
    from engine.faults.study.planning import plan

    return plan(records, choices)


def _run(records: OwnRecords, choices: Choices, progress: Progress) -> Trained:
    from engine.faults.study.running import run

    return run(records, choices, progress)


STUDY = Study(
    SUBJECT,
    "Bring a table of readings, one time a row, with a column that names the fault present then "
    "(“none” when all was well). Every column of numbers is a channel, whatever it measures, and "
    "the faults may have any names. A severity, and the building or test run of each row, are "
    "used if they are there. Accuracy is measured on whole days, runs or buildings that the "
    "model has not seen, so each fault is needed on several days.",
    LABELLED,
    _plan,
    _run,
)
