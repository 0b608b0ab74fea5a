"""Jobs of houses from files."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from engine import audit
from engine.airtightness import SUBJECT, sources
from engine.api.options import AnswerOptions, ModelSource, Say, model_file
from engine.inputs.records import Record
from engine.job import Job
from engine.results.blocks import Table


@dataclass(frozen=True, kw_only=True)
class HouseOptions(AnswerOptions):
    model: ModelSource = None


def survey_job(paths: Sequence[Path], options: HouseOptions, say: Say) -> Job:
    model = model_file(options.model)
    with options.answering() as answers, audit.loading(SUBJECT, model):
        files = sources.files_in(paths)
        houses, notes = sources.read_houses(files, own_model=bool(model), answers=answers)
    say(*notes)
    return Job.of(SUBJECT, map(Record, houses), model)


def tests_job(paths: Sequence[Path], options: AnswerOptions, say: Say) -> Job:
    """Its results are those of the tests alone."""
    with options.answering() as answers:
        houses, notes = sources.read_houses(sources.files_in(paths), readings=True, answers=answers)
    say(*notes)
    from engine.airtightness.blower_door.analysis import tested

    return Job.of(SUBJECT, map(tested, houses))


def tests_table(job: Job) -> Table:
    from engine.airtightness.report.summary import blower_door_table

    return blower_door_table(job.records(SUBJECT), everyone=True)
