"""An outcome as an attachment: its dataclasses as JSON, and its arrays in numpy's own format."""

import json
from collections.abc import Mapping
from typing import Any

import numpy as np

from engine.inputs.attachments import Attachment
from engine.site import array_files

_INDEX = "outcome.json"


def packed(name: str, about: Mapping[str, object], arrays: Mapping[str, np.ndarray]) -> Attachment:
    return array_files.attached(name, _INDEX, json.dumps(about, default=vars), arrays)


def unpacked(stored: Attachment, kind: str) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    """`kind` says what it should be, should it be damaged."""
    with array_files.opened(stored, _INDEX, kind) as content:
        return content
