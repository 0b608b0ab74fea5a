"""wattwalk-cli: the window's work without a screen."""

import argparse
import gc
import sys
from collections.abc import Sequence
from contextlib import suppress

import engine
from engine.cli import airtightness, arx, baseline, benchmarking, console, faults, jobs, tidy, train
from engine.cli.common import say
from engine.inputs.problems import InputError
from engine.learning import startup

REFUSED = 2


def run() -> None:
    """The program's entry point. It owns the process, so it may tune it as `main` may not."""
    startup.tune()
    console.speak_utf8()
    with suppress(BrokenPipeError):  # the reader, such as `head`, has seen enough
        status = main()
        gc.freeze()  # searching the libraries for garbage on the way out takes a tenth of the run
        sys.exit(status)


def main(arguments: Sequence[str] | None = None) -> int:
    try:
        options = _parser().parse_args(arguments)
        console.expand_wildcards(options)
        options.command(options)
    except InputError as refusal:
        say(f"wattwalk-cli: {refusal}")
        return REFUSED
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="wattwalk-cli", description=__doc__)
    parser.add_argument("--version", action="version", version=f"Wattwalk {engine.__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for module in (airtightness, benchmarking, baseline, arx, faults, tidy, train, jobs):
        module.add_commands(commands)
    return parser
