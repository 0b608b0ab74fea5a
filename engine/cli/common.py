"""What the commands share: their options, their checks and their output."""

import argparse
import os
import sys
from collections.abc import Callable, Sequence
from dataclasses import fields, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias, TypeVar

from engine import audit, reporting
from engine.files import write_file
from engine.inputs.problems import InputError, Row
from engine.inputs.records import Record
from engine.inputs.schema import Schema
from engine.inputs.units import CURRENCIES, UnitSystem
from engine.inputs.words import counted, listed
from engine.job import CURRENCY_DETAIL, Job
from engine.progress import silent
from engine.reporting import details, kinds
from engine.reporting.each import write_each
from engine.reporting.workbook import measures_table
from engine.results.rendering import document, for_a_spreadsheet, table_file

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

_TEXTS = [f for f in (*details.CLIENT, *details.FIRM) if f.name not in ("logo", "paper")]
PRINTED = (".pdf", ".docx")
OUTPUTS = (".xlsx", ".csv", *PRINTED)
Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"
Options = argparse.Namespace
T = TypeVar("T", bound="DataclassInstance")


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
    command.set_defaults(command=run, each=None, measures=None)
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
        help="of a workbook or a report: SI (default), US or CA for Canadian practice",
    )


def add_report_options(command: argparse.ArgumentParser) -> None:
    """Those that `headed` reads."""
    add_units(command)
    pdf = command.add_argument_group("for a PDF or a Word document")
    add_kind(pdf)
    pdf.add_argument("--currency", choices=CURRENCIES, help="The symbol for money.")
    for field in _TEXTS:
        pdf.add_argument(f"--{field.name}", metavar="TEXT", help=field.help)
    pdf.add_argument("--logo", type=Path, metavar="PICTURE", help="The firm's.")
    pdf.add_argument("--paper", type=str.lower, choices=("letter", "a4"))
    pdf.add_argument("--cover", action="store_true", help="Add a cover.")


def add_kind(options: "argparse._ActionsContainer") -> None:
    about = "Who the report is for (default: the kind that fits)."
    options.add_argument("--kind", type=str.lower, choices=list(details.TITLES), help=about)


def add_model(command: argparse.ArgumentParser) -> None:
    command.add_argument("--model", type=Path, metavar="M", help="a model file to use instead")


def add_measures(command: argparse.ArgumentParser) -> None:
    about = "also write the suggested measures, as .csv or .xlsx"
    command.add_argument("--measures", type=Path, metavar="OUT", help=about)


def add_each(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "--each", type=Path, metavar="FOLDER", help="also write one PDF for each row there"
    )


def keywords(kind: type[T], options: Options) -> T:
    """The options of `engine.api` that the command line gives under the same names."""
    return kind(**{field.name: getattr(options, field.name) for field in fields(kind)})


def headed(job: Job, options: Options) -> Job:
    """With what the options say about the report. The client is that of every site without one."""
    names = ("paper", details.KIND, CURRENCY_DETAIL, *(field.name for field in _TEXTS))
    given: Row = {name: text for name in names if (text := getattr(options, name))}
    if options.cover:
        given[details.WITH_COVER] = "yes"
    if options.logo:
        from engine.results.pictures import read_picture

        given["logo"] = read_picture(options.logo)
    if for_all := {name: given[name] for name in ("client", "address") if name in given}:
        for kind, sites in job.sites.items():
            job = job.with_sites(kind, (replace(s, values=for_all | s.values) for s in sites))
    return replace(job, details=given, units=UnitSystem(options.units)).with_heading_on_its_site()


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


def check_outputs(options: Options, inputs: Sequence[Path], *tables: str) -> None:
    """`-o` and the options that each write one table, against the inputs and one another."""
    paths = [options.output, *(getattr(options, name) for name in tables)]
    for at, path in enumerate(paths):
        check_output(path, inputs, (".csv", ".xlsx") if at else OUTPUTS)
    given = [os.path.normpath(path.absolute()) for path in paths if path]
    if len(set(given)) < len(given):
        flags = listed(["-o", *(f"--{name}" for name in tables)])
        raise InputError(f"{flags} each need a file of their own.")


def write_output(output: Path | None, render: Callable[[str], bytes]) -> None:
    """`render` takes the ending. Without a file, CSV goes to standard output."""
    if output:
        ending = output.suffix.lower()
        write_file(output, for_a_spreadsheet(render(ending), ending))
    else:
        sys.stdout.buffer.write(render(".csv"))
        sys.stdout.flush()


def write_job(job: Job, options: Options) -> None:
    """Calculate the job, write what the options ask for, and count it."""
    done = audit.completed(job)
    if options.kind and not options.each:
        kinds.check_kind(done, options.kind)
    write_output(options.output, partial(_rendered, done))
    if options.measures:
        with reporting.in_its_currency(done):
            table = measures_table(done, remedies=True)
        write_output(options.measures, partial(table_file, table))
    if options.each:
        say(f"{counted(len(write_each(done, options.each)), 'PDF')} in {options.each}.")
    for analysis in audit.analyses_of(done):
        say_count(analysis.schema, done.records(analysis.name))


def _rendered(job: Job, ending: str) -> bytes:
    if ending not in PRINTED:
        return reporting.render(job, ending)
    draft = reporting.draft(job)
    say(*reporting.warnings(draft, ending))
    return document(draft.report, ending, silent)


def say_count(schema: Schema, records: Sequence[Record]) -> None:
    troubled = sum(bool(schema.problems(record)) for record in records)
    say(f"{counted(len(records), schema.noun)}, {troubled:,} with problems.")


def say(*lines: str) -> None:
    for line in lines:
        print(line, file=sys.stderr, flush=True)
