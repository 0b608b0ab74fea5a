"""One PDF for each house or building of a job, so that no client sees another's figures."""

import multiprocessing
import os
import re
from collections.abc import Generator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from itertools import count, repeat
from pathlib import Path

from engine import audit, reporting
from engine.files import write_file
from engine.inputs.problems import InputError
from engine.job import Job
from engine.progress import Progress, silent

_NOT_IN_A_FILE_NAME = re.compile(r'[<>:"/\\|?*\x00-\x1f]')
_WINDOWS_DEVICE = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\..*)?")
_LONGEST_NAME = 60
_FEWEST_FOR_ALL_CORES = 40
"""Fewer are done before other processes would have started."""
_MOST_PROCESSES = 6
"""Each takes about 300 MB."""


def write_each(job: Job, folder: Path, progress: Progress = silent) -> list[Path]:
    """No file is replaced. Many are set side by side, one on each core."""
    job = audit.completed(job, progress)
    try:
        folder.mkdir(exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot make the folder {folder}: {error.strerror}.") from error
    named = [
        (name, job.only(kind, [site]))
        for kind, sites in job.sites.items()
        for name, site in zip(audit.site_names(kind, sites), sites, strict=True)
    ]
    written: list[Path] = []
    with closing(_rendered([alone for _, alone in named])) as contents:
        for (name, _), content in zip(named, contents, strict=True):
            progress(len(written) / len(named), name)
            written.append(_free_path(folder, name))
            write_file(written[-1], content)
    return written


def _rendered(jobs: Sequence[Job]) -> Generator[bytes, None, None]:
    """Closing it cancels those that have not begun."""
    if len(jobs) < _FEWEST_FOR_ALL_CORES:
        yield from (reporting.render(job, ".pdf") for job in jobs)
        return
    # Spawned, since a window cannot be forked. joblib's helper cannot start in a frozen program.
    cores = min(os.cpu_count() or 1, _MOST_PROCESSES)
    with ProcessPoolExecutor(cores, multiprocessing.get_context("spawn")) as pool:
        yield from pool.map(reporting.render, jobs, repeat(".pdf"))


def file_stem(name: str) -> str:
    """A name that every system accepts for a file."""
    stem = _NOT_IN_A_FILE_NAME.sub("_", name)[:_LONGEST_NAME].strip(" .") or "_"
    return f"_{stem}" if _WINDOWS_DEVICE.fullmatch(stem) else stem


def _free_path(folder: Path, name: str) -> Path:
    numbered = (f" ({number})" if number > 1 else "" for number in count(1))
    paths = (folder / f"{file_stem(name)}{ending}.pdf" for ending in numbered)
    return next(path for path in paths if not path.exists())
