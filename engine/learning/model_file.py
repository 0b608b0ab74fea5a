"""The one model file: a zip of a card, plain tables and XGBoost's format. Nothing is pickled."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from engine.files import check_format, pack, read_attachment, unpack, write_file
from engine.inputs.attachments import Attachment
from engine.inputs.problems import InputError
from engine.learning.boosting import xgboost
from engine.learning.card import Card

FORMAT = 2
"""Format 2 only adds tables and boosters, which a reader of format 1 would silently pass over."""


@dataclass(frozen=True)
class ModelFile:
    card: Card
    tables: dict[str, Any]
    boosters: dict[str, xgboost.Booster]
    id: str = "unsaved"
    """The start of the file's SHA-256. Results carry it, to name the model that made them."""


def model_id(content: bytes) -> str:
    return Attachment("", content).id[:8]


def save_model(model: ModelFile, path: Path) -> None:
    write_file(path, model_bytes(model))


def model_bytes(model: ModelFile, level: int = 9) -> bytes:
    """`level` is that of the compression."""
    trees = {f"{name}.ubj": bytes(one.save_raw("ubj")) for name, one in model.boosters.items()}
    checks = {name: model_id(content) for name, content in trees.items()}
    about = {"format": FORMAT, **asdict(model.card), "checks": checks}
    members = {
        "card.json": json.dumps(about, indent=1).encode(),
        "tables.json": json.dumps(model.tables, separators=(",", ":")).encode(),
    }
    return pack(members | trees, level=level)


def load_model(path: Path, subject: str) -> ModelFile:
    return read_model(read_attachment(path), subject)


def read_model(file: Attachment, subject: str) -> ModelFile:
    with unpack(file.content, file.name, "a Wattwalk model") as archive:
        about = json.loads(archive.read("card.json"))
        check_format(about.pop("format"), FORMAT, file.name)
        checks = about.pop("checks", {})
        card = Card.from_json(about)
        card.blocks("")  # a card that could not be printed is damaged
        if card.subject != subject:
            raise InputError(f"{file.name} is a model for {card.subject}, not {subject}.")
        names = dict.fromkeys([*checks, *(n for n in archive.namelist() if n.endswith(".ubj"))])
        boosters = {n.removesuffix(".ubj"): _booster(archive.read(n), checks.get(n)) for n in names}
        tables = json.loads(archive.read("tables.json"))
    return ModelFile(card, tables, boosters, model_id(file.content))


@contextmanager
def on_trial(refusal: str) -> Iterator[None]:
    """Around the first use of a user's model: tables that are not as expected refuse the file."""
    try:
        yield
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        raise InputError(refusal) from error


def _booster(content: bytes, check: str | None) -> xgboost.Booster:
    """XGBoost can end the process on broken trees, so it gets only what looks whole."""
    if content[:1] + content[-1:] != b"{}" or check not in (None, model_id(content)):
        raise ValueError("The trees are not as they were saved.")
    return xgboost.Booster(model_file=bytearray(content))
