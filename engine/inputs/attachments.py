"""Bulk data that stands in one cell: a series, a photo, a model. A job stores each once."""

import hashlib
from dataclasses import dataclass, field
from functools import cached_property


@dataclass(frozen=True)
class Attachment:
    name: str
    """What forms, workbooks and reports show for it."""
    content: bytes = field(repr=False)

    @cached_property
    def id(self) -> str:
        return hashlib.sha256(self.content).hexdigest()

    def __str__(self) -> str:
        return self.name
