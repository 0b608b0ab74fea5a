"""Paper 001's study on the user's own labelled faults, and the model that comes of it."""

from engine.faults import SUBJECT
from engine.faults.study.fields import LABELLED
from engine.learning.study import study_in

STUDY = study_in(
    SUBJECT,
    "Bring a table of readings, one time a row, with a column that names the fault present then "
    "(“none” when all was well). Every column of numbers is a channel, whatever it measures, and "
    "the faults may have any names. A severity, and the building or test run of each row, are "
    "used if they are there. Accuracy is measured on whole days, runs or buildings that the "
    "model has not seen, so each fault is needed on several days.",
    LABELLED,
)
