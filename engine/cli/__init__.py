"""wattwalk-cli: the window's work without a screen."""

import argparse
import gc
import os
import sys
from collections.abc import Sequence
from contextlib import suppress

import engine
from engine.cli import airtightness, arx, baseline, benchmarking, faults, jobs, tidy, train
from engine.cli.common import say
from engine.inputs.problems import InputError

REFUSED = 2


def run() -> None:
    """The program's entry point. It owns the process, so it may tune it as `main` may not."""
    if sys.argv[1:2] != ["train"]:  # scikit-learn's estimators do leave cycles
        gc.disable()  # a survey is many small objects in no cycles; searching them is wasted time
    status = 0
    with suppress(BrokenPipeError):  # the reader, such as `head`, has seen enough
        status = main()
    os._exit(status)  # everything is flushed; freeing each object first would only take time


def main(arguments: Sequence[str] | None = None) -> int:
    try:
        options = _parser().parse_args(arguments)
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
