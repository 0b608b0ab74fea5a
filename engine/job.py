"""The saved job: its details, every record's entries, and the results as they were reported."""

import io
import json
import zipfile
from dataclasses import asdict, dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import engine
from engine.files import check_format, pack, read_file, unpack, write_file
from engine.inputs.attachments import Attachment
from engine.inputs.problems import Cell, Place, Problem, Row
from engine.inputs.records import Record
from engine.inputs.units import UnitSystem

FORMAT = 2
SUFFIX = ".wattwalk"


@dataclass(frozen=True)
class Job:
    """Never changed in place: an edit makes a new one that shares the untouched records."""

    details: Row = field(default_factory=dict)
    units: UnitSystem = UnitSystem.SI
    tables: dict[str, tuple[Record, ...]] = field(default_factory=dict)
    """Each subject's records, and the photos."""
    cards: dict[str, Any] = field(default_factory=dict)
    """The card of each model that made a stored result, by the model's id."""
    models: dict[str, Attachment] = field(default_factory=dict)
    """The model file that a subject uses in place of the bundled one."""


def save_job(job: Job, path: Path) -> None:
    write_file(path, job_bytes(job))


def job_bytes(job: Job) -> bytes:
    attached: dict[str, bytes] = {}

    def stored(cell: Attachment | Problem) -> dict[str, Any]:
        if isinstance(cell, Problem):
            return asdict(cell)
        attached[f"attachments/{cell.id}"] = cell.content
        return {"name": cell.name, "attachment": cell.id}

    about = {
        "format": FORMAT,
        "saved_by": engine.__version__,
        "details": job.details,
        "units": job.units,
        "subjects": list(job.tables),
        "cards": job.cards,
        "models": job.models,
    }
    encode = json.JSONEncoder(default=stored, allow_nan=False, separators=(",", ":")).encode
    members = {"job.json": encode(about).encode()}
    for subject, records in job.tables.items():
        lines = io.BytesIO()  # one join of them all would stop the window
        for record in records:
            lines.write(encode({"values": record.values, "result": record.result}).encode() + b"\n")
        members[f"{subject}.jsonl"] = lines.getvalue()
    return pack(members | attached, level=3)


def load_job(path: Path) -> Job:
    return read_job(read_file(path), path.name)


def read_job(content: bytes, name: str) -> Job:
    with unpack(content, name, "a Wattwalk job") as archive:
        about, reader = json.loads(archive.read("job.json")), _Reader(archive)
        check_format(about["format"], FORMAT, name)
        if about["format"] == 1:
            about["models"] = {}
        return Job(
            reader.row(about["details"]),
            UnitSystem(about["units"]),
            {subject: reader.records(subject) for subject in about["subjects"]},
            dict(about["cards"]),
            {subject: reader.attachment(**cell) for subject, cell in about["models"].items()},
        )


class _Reader:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self._content = cache(archive.read)  # records that share data share it in memory too

    def records(self, subject: str) -> tuple[Record, ...]:
        lines = map(json.loads, io.TextIOWrapper(self._archive.open(f"{subject}.jsonl"), "utf-8"))
        return tuple(
            Record(self.row(r["values"]), None if r["result"] is None else self.row(r["result"]))
            for r in lines
        )

    def row(self, stored: dict[str, Any]) -> Row:
        return {name: self._cell(c) if type(c) is dict else c for name, c in stored.items()}

    def attachment(self, name: str, attachment: str) -> Attachment:
        return Attachment(name, self._content(f"attachments/{attachment}"))

    def _cell(self, stored: dict[str, Any]) -> Cell:
        if "attachment" in stored:
            return self.attachment(**stored)
        place = stored["place"]
        return Problem(stored["text"], stored["message"], Place(**place) if place else None)
