"""The log of faults that are Wattwalk's own."""

import datetime as dt
import platform
import traceback
from pathlib import Path

import engine
from gui import folders

_LARGEST_BYTES = 1_000_000


def write(error: BaseException) -> Path | None:
    """Returns the log, or None if it cannot be written. A full log starts again."""
    path = folders.own_folder() / "wattwalk.log"
    when = dt.datetime.now().isoformat(" ", "seconds")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        full = path.exists() and path.stat().st_size > _LARGEST_BYTES
        with path.open("w" if full else "a", encoding="utf-8", errors="replace") as log:
            print(when, "Wattwalk", engine.__version__, platform.platform(), file=log)
            traceback.print_exception(error, file=log)
    except OSError:
        return None
    return path
