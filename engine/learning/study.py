"""A study: training a custom model of a subject on the user's records.

Every study goes the same way, in the dialog and in the command:

1. `records` reads the table, and the subject's `training_set` keeps the usable rows and columns.
2. The subject's `training.plan` returns a `Plan`, on which the user makes `Choices`.
3. Its `training.run` cross-validates the candidates, refits the best and returns it as `Trained`.
4. `study_result.conduct` completes the model's card, packs its file and lays out the report.

A subject offers its study as `STUDY` in `engine/<subject>/study/__init__.py`. This module loads no
numerical library.
"""

import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from engine.inputs.problems import InputError
from engine.inputs.schema import Schema
from engine.inputs.units import UnitSystem
from engine.inputs.words import key, listed
from engine.learning.comparison import Comparison
from engine.learning.records import TrainingTable, lay_out, read_any_table, training_table
from engine.progress import Progress
from engine.readers.answers import NO_ANSWERS, TableAnswers
from engine.readers.grid import Grid
from engine.results.blocks import Section

if TYPE_CHECKING:
    from engine.learning.model_file import ModelFile

Reader = Callable[[Path, TableAnswers], list[Grid]]
OUTCOME, SPLIT_BY = "outcome", "split_by"
"""Picks that have an option of their own on the command line."""


@dataclass(frozen=True)
class Pick:
    """A choice of one among several, such as the column to predict."""

    name: str
    label: str
    options: Mapping[str, str]
    """Each value with its label. The first is the default."""
    help: str = ""

    def value(self, asked: str | None) -> str:
        """The option that was asked for by value or label, however it is spelled."""
        if asked is None:
            return next(iter(self.options))
        if asked in self.options:
            return asked
        for value, label in self.options.items():
            if key(asked) in (key(value), key(label)):
                return value
        raise InputError(
            f"{self.label}: “{asked}” is not among the choices, which are "
            f"{listed(self.options, 'or')}."
        )


@dataclass(frozen=True)
class Extra:
    """A slow comparison that runs only when asked for."""

    name: str
    label: str
    seconds: float
    """About how long it adds, for these records on one core."""


@dataclass(frozen=True)
class Suspect:
    """An outlier. It stays in unless the user confirms that it should go."""

    row: int
    """Its index in the records' columns."""
    name: str
    reason: str


@dataclass(frozen=True)
class Plan:
    """What a run would do, and what the user may still decide."""

    summary: str
    seconds: float
    """About how long the run takes without extras."""
    notes: Sequence[str] = ()
    """Rows and columns that are left out, and why."""
    picks: Sequence[Pick] = ()
    extras: Sequence[Extra] = ()
    suspects: Sequence[Suspect] = ()

    def seconds_with(self, choices: "Choices") -> float:
        return self.seconds + sum(one.seconds for one in self.extras if one.name in choices.extras)


@dataclass(frozen=True)
class Choices:
    picks: Mapping[str, str] = field(default_factory=dict)
    """Only what the user chose: `of` supplies the defaults."""
    extras: frozenset[str] = frozenset()
    left_out: frozenset[int] = frozenset()
    """The rows of the suspects that the user confirmed."""
    name: str = ""
    """For the model's card; the file's stem if blank."""
    units: UnitSystem = UnitSystem.SI
    with_pages: bool = True
    """Whether the study will be read. If not, what only its pages need may be skipped."""

    def of(self, pick: Pick) -> str:
        return pick.value(self.picks.get(pick.name))

    def picking(self, name: str, value: str) -> "Choices":
        """Other picks have other suspects, so none stays confirmed."""
        others = {other: one for other, one in self.picks.items() if other != name}
        return replace(self, picks=others | {name: value}, left_out=frozenset())


@dataclass(frozen=True)
class Trained:
    comparison: Comparison
    model: "ModelFile"
    """The comparison's `best_own`, fitted again to all the records. Its card is then given the
    user's name for it, the records as first source and the comparison as first evidence."""
    sections: Sequence[Section]
    """What follows the comparison: each a page of the dialog and a sheet of the workbook, so
    titles are short and distinct. `Result` and `Model card` are taken."""
    notes: Sequence[str] = ()
    """Those of the plan, and any that the run added."""


@dataclass(frozen=True)
class Study:
    subject: str
    about: str
    """What table to bring and what will come of it, in a few sentences."""
    schema: Schema
    """The columns that it knows. Any others arrive too, as `TrainingTable.others`."""
    plan: Callable[[TrainingTable, Choices], Plan]
    """Quick, and asked again after every pick. It refuses records by raising `InputError`. Where
    another pick could help, it returns its picks and leaves the refusal to `run`."""
    run: Callable[[TrainingTable, Choices, Progress], Trained]
    """It calls the progress every second or so, since that is where it can be cancelled."""
    read: Reader = read_any_table

    def records_in(self, path: Path, answers: TableAnswers = NO_ANSWERS) -> TrainingTable:
        """With nobody to ask: a question that the answers leave open refuses the file."""
        grids = self.read(path, answers)
        return training_table(path.name, *lay_out(path.name, grids, self.schema, answers))


def study_in(subject: str, about: str, schema: Schema, read: Reader = read_any_table) -> Study:
    """The study whose `training.plan` and `training.run` are loaded when they are first called."""

    def plan(records: TrainingTable, choices: Choices) -> Plan:
        made: Plan = import_module(f"{_package(subject)}.training").plan(records, choices)
        return made

    def run(records: TrainingTable, choices: Choices, progress: Progress) -> Trained:
        training = import_module(f"{_package(subject)}.training")
        # A fit that is cut short, or that lacks a class, is judged by its held-out accuracy. A
        # filter alone would not keep its warnings back: scikit-learn rewrites the process's filters
        # for every tree, and two threads that do so at once can empty them.
        with warnings.catch_warnings(record=True):
            warnings.filterwarnings("ignore", module="sklearn")
            trained: Trained = training.run(records, choices, progress)
        return trained

    return Study(subject, about, schema, plan, run, read)


def _package(subject: str) -> str:
    return f"engine.{subject}.study"


def has_study(subject: str) -> bool:
    return find_spec(_package(subject)) is not None


def study_of(subject: str) -> Study:
    study: Study = import_module(_package(subject)).STUDY
    return study


def replan(study: Study, records: TrainingTable, choices: Choices) -> tuple[Plan, Choices]:
    """The plan after a pick, without the earlier picks that it no longer allows."""
    try:
        plan = study.plan(records, choices)
    except InputError:
        if len(choices.picks) < 2:
            raise
        choices = replace(choices, picks=dict(list(choices.picks.items())[-1:]))
        plan = study.plan(records, choices)
    allowed = {(pick.name, value) for pick in plan.picks for value in pick.options}
    return plan, replace(
        choices, picks=dict(one for one in choices.picks.items() if one in allowed)
    )


def duration_text(seconds: float) -> str:
    """An estimate, no more exact than it deserves."""
    if seconds < 7.5:
        return "a few seconds"
    if seconds < 90:
        return f"about {5 * round(seconds / 5)} seconds"
    return f"about {round(seconds / 60):,} minutes"
