"""One PDF for each house or building of a job, so that no client sees another's figures."""

import re
from dataclasses import replace
from itertools import count
from pathlib import Path

from engine import reporting
from engine.files import write_file
from engine.inputs.problems import InputError
from engine.job import Job
from engine.progress import Progress, silent
from engine.results.entry_tables import named

_NOT_IN_A_FILE_NAME = re.compile(r'[<>:"/\\|?*\x00-\x1f]')
_WINDOWS_DEVICE = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\..*)?")
_LONGEST_NAME = 60


def write_each(job: Job, folder: Path, progress: Progress = silent) -> list[Path]:
    """No file is replaced. The job's notes and photos are not about one record, so stay out."""
    job = reporting.completed(job, progress)
    subjects = reporting.subjects_of(job)
    try:
        folder.mkdir(exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot make the folder {folder}: {error.strerror}.") from error
    details = {name: cell for name, cell in job.details.items() if name != "notes"}
    total = sum(len(job.tables[subject.name]) for subject in subjects)
    written: list[Path] = []
    for subject in subjects:
        for name, record in named(subject.schema, job.tables[subject.name]):
            progress(len(written) / total, name)
            alone = replace(job, details=details, tables={subject.name: (record,)})
            written.append(_free_path(folder, name))
            write_file(written[-1], reporting.render(alone, ".pdf"))
    return written


def _free_path(folder: Path, name: str) -> Path:
    stem = _NOT_IN_A_FILE_NAME.sub("_", name)[:_LONGEST_NAME].strip(" .") or "_"
    stem = f"_{stem}" if _WINDOWS_DEVICE.fullmatch(stem) else stem
    paths = (folder / f"{stem}{f' ({number})' * (number > 1)}.pdf" for number in count(1))
    return next(path for path in paths if not path.exists())
