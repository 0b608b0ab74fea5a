"""An attachment of arrays: a zip of one JSON index, and each array in numpy's own format."""

import io
import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np

from engine.files import pack, unpack
from engine.inputs.attachments import Attachment


def attached(name: str, index: str, text: str, arrays: Mapping[str, np.ndarray]) -> Attachment:
    """`index` names the member that holds the JSON `text`. The job compresses it all."""
    members = {index: text.encode()}
    for member, values in arrays.items():
        np.save(buffer := io.BytesIO(), values, allow_pickle=False)
        members[member] = buffer.getvalue()
    return Attachment(name, pack(members, 0))


@contextmanager
def opened(
    stored: Attachment, index: str, kind: str
) -> Iterator[tuple[Any, dict[str, np.ndarray]]]:
    """The index and the arrays. What proves malformed in the block is refused as not a `kind`."""
    with unpack(stored.content, stored.name, kind) as archive:
        arrays = {
            member: np.load(io.BytesIO(archive.read(member)), allow_pickle=False)
            for member in archive.namelist()
            if member != index
        }
        yield json.loads(archive.read(index)), arrays
