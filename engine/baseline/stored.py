"""An outcome as an attachment: its dataclasses as JSON, and its arrays in numpy's own format."""

import io
import json
from collections.abc import Mapping
from typing import Any

import numpy as np

from engine.files import pack, unpack
from engine.inputs.attachments import Attachment

_INDEX = "outcome.json"


def packed(name: str, about: Mapping[str, object], arrays: Mapping[str, np.ndarray]) -> Attachment:
    members = {_INDEX: json.dumps(about, default=vars).encode()}
    for member, values in arrays.items():
        np.save(buffer := io.BytesIO(), values, allow_pickle=False)
        members[member] = buffer.getvalue()
    return Attachment(name, pack(members, 0))


def unpacked(stored: Attachment, kind: str) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    """`kind` says what it should be, should it be damaged."""
    with unpack(stored.content, stored.name, kind) as archive:
        return json.loads(archive.read(_INDEX)), {
            member: np.load(io.BytesIO(archive.read(member)), allow_pickle=False)
            for member in archive.namelist()
            if member != _INDEX
        }
