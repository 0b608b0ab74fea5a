"""The `train` command."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from engine.analysis import MODEL_SUFFIX
from engine.api.options import AnswerOptions
from engine.cli import common
from engine.cli.answers import add_answers
from engine.cli.common import Commands, Options
from engine.files import write_file
from engine.inputs.problems import InputError
from engine.inputs.units import UnitSystem
from engine.inputs.words import counted, key, listed
from engine.job import ANALYSES
from engine.learning.study import (
    OUTCOME,
    SPLIT_BY,
    Choices,
    Plan,
    duration_text,
    has_study,
    study_of,
)
from engine.progress import Progress

_ALL, _MOST_SUSPECTS_LISTED = "all", 30
_NO_MODELS = (*common.OUTPUTS, ".wattwalk")


def add_commands(commands: Commands) -> None:
    train = common.add_command(
        commands, "train", _train, "train a model on your own records", [MODEL_SUFFIX],
        needs_output=True,
    )  # fmt: skip
    train.add_argument("subject", choices=list(filter(has_study, ANALYSES)))
    train.add_argument("file", type=Path, metavar="FILE", help="records with their outcomes")
    train.add_argument("--name", default="", help="for the model's card (default: the file's)")
    train.add_argument(
        "--report", type=Path, action="append", default=[], metavar="FILE",
        help=f"also write the study as {listed(common.OUTPUTS, 'or')}",
    )  # fmt: skip
    train.add_argument("--outcome", metavar="COL", help="the column to predict")
    train.add_argument("--split-by", metavar="COL", help="rows that share it are held out together")
    for name, metavar, about in (
        ("--set", "NAME=VALUE", "another choice that the plan lists"),
        ("--also", "NAME", f"a slow comparison that the plan lists, or {_ALL}"),
        ("--leave-out", "NAME", f"an outlier that the plan lists, or {_ALL}"),
    ):
        train.add_argument(name, action="append", default=[], metavar=metavar, help=about)
    train.add_argument("--plan", action="store_true", help="show the plan and train nothing")
    add_answers(train)
    common.add_units(train)


def _train(options: Options) -> None:
    _check_outputs(options)
    study = study_of(options.subject)
    with common.keywords(AnswerOptions, options).answering() as answers:
        records = study.records_in(options.file, answers)
    common.say(*records.notes)
    choices = Choices(_picks(options), name=options.name, units=UnitSystem(options.units))
    plan = study.plan(records, choices)
    choices = _settled(choices, plan, options)
    common.say(*_describe(plan, choices, every_option=options.plan))
    if options.plan:
        return
    from engine.learning.study_result import conduct

    result = conduct(study, records, choices, _saying_each_step())
    write_file(options.output, result.model)
    for path in (*options.report, None):
        common.write_output(path, result.render)
    comparison = result.comparison
    common.say(
        *(note for note in result.notes if note not in {*records.notes, *plan.notes}),
        comparison.method,
        *(f"{one.name}: {one.note}" for one in comparison.candidates if one.note),
        comparison.verdict(),
        f"Wrote “{comparison.best_own.name}” to {options.output}.",
    )


def _check_outputs(options: Options) -> None:
    """A model may have any name that would not pass for another kind of file."""
    ending = options.output.suffix.lower()
    common.check_output(
        options.output, [options.file], [MODEL_SUFFIX if ending in _NO_MODELS else ending]
    )
    for report in options.report:
        common.check_output(report, [options.file])
    for path in (options.output, *options.report):
        if path.is_dir() or not path.parent.is_dir():
            raise InputError(f"Cannot write {path}: it is a folder, or its folder does not exist.")


def _picks(options: Options) -> dict[str, str]:
    picks = {OUTCOME: options.outcome, SPLIT_BY: options.split_by}
    for setting in options.set:
        name, equals, value = setting.partition("=")
        if not equals:
            raise InputError(f"--set {setting}: write it as NAME=VALUE.")
        picks[name] = value
    return {name: value for name, value in picks.items() if value is not None}


def _settled(choices: Choices, plan: Plan, options: Options) -> Choices:
    """Whatever was asked for must be in the plan: a misspelling is never passed over."""
    picks = {pick.name: pick for pick in plan.picks}
    for name, value in choices.picks.items():
        if name not in picks:
            raise _not_offered("choice", name, list(picks))
        picks[name].value(value)
    extras = _among("slow comparison", options.also, [extra.name for extra in plan.extras])
    names = _among("outlier", options.leave_out, [suspect.name for suspect in plan.suspects])
    rows = frozenset(suspect.row for suspect in plan.suspects if suspect.name in names)
    return replace(choices, extras=extras, left_out=rows, with_pages=bool(options.report))


def _among(kind: str, asked: Sequence[str], offered: list[str]) -> frozenset[str]:
    for name in asked:
        if key(name) not in (_ALL, *map(key, offered)):
            raise _not_offered(kind, name, offered)
    keys = set(map(key, asked))
    return frozenset(name for name in offered if keys & {_ALL, key(name)})


def _not_offered(kind: str, name: str, offered: list[str]) -> InputError:
    others = listed(offered[:_MOST_SUSPECTS_LISTED]) if offered else "none"
    return InputError(f"This study has no {kind} “{name}” for these records. It has {others}.")


def _describe(plan: Plan, choices: Choices, *, every_option: bool) -> list[str]:
    lines = [plan.summary, *plan.notes]
    for pick in plan.picks:
        others = f" (--set {pick.name}={'|'.join(pick.options)})" if every_option else ""
        lines.append(f"{pick.label}: {pick.options[choices.of(pick)]}{others}.")
    if plan.suspects:
        lines.append(f"{counted(len(plan.suspects), 'outlier')}, kept unless named by --leave-out:")
    for one in plan.suspects[: None if every_option else _MOST_SUSPECTS_LISTED]:
        fate = " Left out." if one.row in choices.left_out else ""
        lines.append(f"  {one.name}: {one.reason}{fate}")
    lines += [
        f"Optional: {extra.label} (--also {extra.name}) adds {duration_text(extra.seconds)}."
        for extra in plan.extras
        if extra.name not in choices.extras
    ]
    return [*lines, f"Training takes {duration_text(plan.seconds_with(choices))}."]


def _saying_each_step() -> Progress:
    said = {""}

    def progress(_: float, step: str) -> None:
        if step not in said:
            said.add(step)
            common.say(f"{step}…")

    return progress
