"""One PDF for each house or building of a job, so that no client sees another's figures."""

import re
from itertools import count
from pathlib import Path

from engine import audit, reporting
from engine.files import write_file
from engine.inputs.problems import InputError
from engine.job import Job
from engine.progress import Progress, silent

_NOT_IN_A_FILE_NAME = re.compile(r'[<>:"/\\|?*\x00-\x1f]')
_WINDOWS_DEVICE = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\..*)?")
_LONGEST_NAME = 60


def write_each(job: Job, folder: Path, progress: Progress = silent) -> list[Path]:
    """No file is replaced."""
    job = audit.completed(job, progress)
    try:
        folder.mkdir(exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot make the folder {folder}: {error.strerror}.") from error
    written: list[Path] = []
    for kind, sites in job.sites.items():
        for name, site in zip(audit.site_names(kind, sites), sites, strict=True):
            progress(len(written) / len(job.every_site), name)
            if site.results or site.baselines:
                written.append(_free_path(folder, name))
                write_file(written[-1], reporting.render(job.only(kind, [site]), ".pdf"))
    return written


def _free_path(folder: Path, name: str) -> Path:
    stem = _NOT_IN_A_FILE_NAME.sub("_", name)[:_LONGEST_NAME].strip(" .") or "_"
    stem = f"_{stem}" if _WINDOWS_DEVICE.fullmatch(stem) else stem
    paths = (folder / f"{stem}{f' ({number})' * (number > 1)}.pdf" for number in count(1))
    return next(path for path in paths if not path.exists())
