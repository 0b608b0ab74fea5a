"""What a Unix shell does for a program, and Windows' consoles leave undone."""

import argparse
import glob
import io
import sys
from pathlib import Path

from engine.inputs.problems import InputError


def speak_utf8() -> None:
    """Sent to a file or a pipe, text would be in Windows' code page, which lacks letters that the
    help and users' names hold. The CSV on the same stream is UTF-8 already."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def expand_wildcards(options: argparse.Namespace) -> None:
    """Replace `*.h2k` by the files that it matches, wherever a command reads several files."""
    for name in ("files", "bills"):
        if given := getattr(options, name, None):
            setattr(options, name, [file for path in given for file in _matches(path)])


def _matches(path: Path) -> list[Path]:
    text = str(path)
    if not {"*", "?"} & set(text) or path.exists():
        return [path]
    pattern = text.replace("[", "[[]")  # on Windows a bracket is only part of a name
    if found := sorted(map(Path, glob.glob(pattern))):  # noqa: PTH207 - it may be absolute
        return found
    raise InputError(f"No file matches {path}.")
