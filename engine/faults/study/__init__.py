"""The fault paper's study on a user's labelled readings, and the custom model that comes of it."""

from engine.faults import SUBJECT
from engine.inputs.fields import Field, Name
from engine.inputs.schema import Schema
from engine.learning.study import study_in

TIME = Field(
    "time", "Time", "When the reading was taken: a date and a time, or a time beside a day.",
    "timestamp|datetime|date time|time stamp|date and time|local time|interval start|start time"
    "|time of day|horodatage|date et heure",
)  # fmt: skip
END = Field(
    "interval_end", "End of the interval", "In place of the time, when it ends the interval.",
    "interval ending|end time|period end|period ending|hour ending",
)  # fmt: skip
TEST_DAY = Name("day", "Day", "Needed only where the time holds no date.", "date|test day|day id")
FAULT = Name(
    "fault", "Fault", "The fault present, or “none”. A blank is not known, and is left out.",
    "fault name|fault type|fault label|fault class|label|class|condition|diagnosis|défaut",
    needed=True,
)  # fmt: skip
SEVERITY = Name(
    "severity", "Severity", "Low, medium or high, or a number that grows with the fault.",
    "fault severity|severity level|sévérité|gravité",
)  # fmt: skip
RUN = Name(
    "run", "Run", "The test or simulation that the row is from.",
    "run id|run name|run no|test|test id|experiment|scenario|case|case id|simulation|episode",
)  # fmt: skip
BUILDING = Name(
    "building", "Building or unit", "The building or the piece of equipment.",
    "building id|building name|unit|unit id|site|site id|source|system|ahu|rtu|equipment|bâtiment",
)  # fmt: skip
LABELLED = Schema(
    "reading", (TIME, END, TEST_DAY, FAULT, SEVERITY, RUN, BUILDING), unique_names=False
)

STUDY = study_in(
    SUBJECT,
    "Bring a table of readings, one time a row, with a column that names the fault present then "
    "(“none” when all was well). Every column of numbers is a channel, whatever it measures, and "
    "the faults may have any names. A severity, and the building or test run of each row, are "
    "used if they are there. Accuracy is measured on whole days, runs or buildings that the "
    "model has not seen, so each fault is needed on several days.",
    LABELLED,
)
