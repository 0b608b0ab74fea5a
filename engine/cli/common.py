"""What the commands share: their options, their checks and their output."""

import argparse
import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TypeAlias

from engine import reporting
from engine.files import read_attachment, write_file
from engine.inputs.dates import ORDERS
from engine.inputs.fields import Field
from engine.inputs.problems import Cell, InputError, Problem, Row
from engine.inputs.records import Record
from engine.inputs.schema import Schema
from engine.inputs.units import UnitSystem
from engine.inputs.words import counted, listed
from engine.job import Job
from engine.reporting import details
from engine.reporting.each import write_each

_TEXTS = [f for f in (*details.CLIENT, *details.FIRM) if f.name not in ("logo", "paper")]
OUTPUTS = (".xlsx", ".csv", ".pdf")
Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"
Options = argparse.Namespace


def add_command(
    commands: Commands,
    name: str,
    run: Callable[[Options], None],
    about: str,
    endings: Sequence[str] = OUTPUTS,
    *,
    needs_output: bool = False,
) -> argparse.ArgumentParser:
    """A command with its `-o`."""
    command = commands.add_parser(name, help=about, description=about)
    command.set_defaults(command=run, model=None)
    kinds = listed(endings, "or")
    command.add_argument(
        "-o", "--output", type=Path, metavar="FILE", required=needs_output, help=kinds
    )
    return command


def add_units(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "--units",
        type=str.upper,
        choices=[system.value for system in UnitSystem],
        default=UnitSystem.SI,
        help="of the inputs in a workbook, and of a PDF (default SI)",
    )


def add_report_options(command: argparse.ArgumentParser) -> None:
    """Those that `job_of` reads."""
    add_units(command)
    pdf = command.add_argument_group("for a PDF")
    for field in _TEXTS:
        pdf.add_argument(f"--{field.name}", metavar="TEXT", help=field.help)
    pdf.add_argument("--logo", type=Path, metavar="PICTURE", help="The firm's.")
    pdf.add_argument("--paper", type=str.lower, choices=("letter", "a4"))
    pdf.add_argument("--cover", action="store_true", help="Add a cover and a summary page.")


def add_model(command: argparse.ArgumentParser) -> None:
    """Sets `model` to the file's content, which is read this once."""
    command.add_argument(
        "--model",
        type=lambda name: read_attachment(Path(name)),
        metavar="M",
        help="a model file to use instead",
    )


def add_each(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "--each", type=Path, metavar="FOLDER", help="also write one PDF for each row there"
    )


def add_date_order(options: "argparse._ActionsContainer") -> None:
    """Sets `dates`."""
    orders = options.add_mutually_exclusive_group()
    for order, example in zip(ORDERS, ("3 April", "4 March"), strict=True):
        flag, about = f"--{order.replace(' ', '-')}", f"03/04 is {example}"
        orders.add_argument(flag, dest="dates", action="store_const", const=order, help=about)


def entry(field: Field, flag: str, text: str | None) -> Cell:
    """An option's text, checked as the form would check it. None if it was not given."""
    cell = field.parse(text)
    if isinstance(cell, Problem):
        raise InputError(f"{flag}: {cell.message}")
    if cell is None and text is not None:
        raise InputError(f"{flag} needs a value.")
    return cell


def job_of(options: Options, subject: str, records: Iterable[Record]) -> Job:
    names = ("paper", *(field.name for field in _TEXTS))
    given: Row = {name: text for name in names if (text := getattr(options, name))}
    if not options.cover:
        given[details.LEFT_OUT] = f"{details.COVER}\n{details.SUMMARY}"
    if options.logo:
        from engine.results.pictures import read_picture

        given["logo"] = read_picture(options.logo)
    models = {subject: options.model} if options.model else {}
    return Job(given, UnitSystem(options.units), {subject: tuple(records)}, models=models)


def check_output(
    output: Path | None, inputs: Sequence[Path], endings: Sequence[str] = OUTPUTS
) -> None:
    """Call it before the work, so that a wrong name costs no time and no input."""
    if output is None:
        return
    if output.suffix.lower() not in endings:
        raise InputError(
            f"Cannot write {output.name}: its name must end in {listed(endings, 'or')}."
        )
    if output.exists() and any(file.exists() and output.samefile(file) for file in inputs):
        raise InputError(f"{output} is also an input. Choose another name for the output.")


def check_outputs(options: Options, *tables: str) -> None:
    """`-o` and the options that each write one table, against `files` and one another."""
    paths = [options.output, *(getattr(options, name) for name in tables)]
    for at, path in enumerate(paths):
        check_output(path, options.files, (".csv", ".xlsx") if at else OUTPUTS)
    given = [path.resolve() for path in paths if path]
    if len(set(given)) < len(given):
        flags = listed(["-o", *(f"--{name}" for name in tables)])
        raise InputError(f"{flags} each need a file of their own.")


def write_output(output: Path | None, render: Callable[[str], bytes]) -> None:
    """`render` takes the ending. Without a file, CSV goes to standard output."""
    if output:
        write_file(output, render(output.suffix.lower()))
    else:
        sys.stdout.buffer.write(render(".csv"))
        sys.stdout.flush()


def write_job(job: Job, output: Path | None, each: Path | None = None) -> None:
    """Calculate, write and count the job."""
    done = reporting.completed(job)
    write_output(output, lambda ending: reporting.render(done, ending))
    if each:
        say(f"{counted(len(write_each(done, each)), 'PDF')} in {each}.")
    for subject in reporting.subjects_of(done):
        say_count(subject.schema, done.tables[subject.name])


def say_count(schema: Schema, records: Sequence[Record]) -> None:
    troubled = sum(bool(schema.problems(record)) for record in records)
    say(f"{counted(len(records), schema.noun)}, {troubled:,} with problems.")


def say(*lines: str) -> None:
    for line in lines:
        print(line, file=sys.stderr, flush=True)
