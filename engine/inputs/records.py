"""What a job holds for each house or building: the entries, and the result reported for them."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from engine.inputs.attachments import Attachment
from engine.inputs.problems import Problem, Row


@dataclass(frozen=True, slots=True, eq=False)
class Record:
    """Never changed in place, so undo and background work can hold on to one safely."""

    values: Row = field(default_factory=dict)
    result: Row | None = None
    """None until it is calculated. Its `remarks` are sentences for the user, one to a line."""

    def number(self, name: str) -> float | None:
        """A result or an entry, when it is a number."""
        cell = self.result[name] if self.result and name in self.result else self.values.get(name)
        return float(cell) if isinstance(cell, (float, int)) else None

    def text(self, name: str) -> str:
        """A result or an entry, when it is words."""
        cell = (self.result or {}).get(name, self.values.get(name))
        return cell if isinstance(cell, str) else ""

    def attachment(self, name: str) -> Attachment | None:
        """A result or an entry, when it is bulk data."""
        cell = (self.result or {}).get(name, self.values.get(name))
        return cell if isinstance(cell, Attachment) else None

    @property
    def remarks(self) -> list[str]:
        return self.text("remarks").splitlines()

    @property
    def problems(self) -> dict[str, Problem]:
        if Problem not in map(type, self.values.values()):  # far quicker, and nearly always so
            return {}
        return {name: cell for name, cell in self.values.items() if type(cell) is Problem}


def result_names(records: Iterable[Record]) -> set[str]:
    """The results that any of the records holds."""
    names: set[str] = set()
    for record in records:  # one call for them all would stop the window
        names.update(record.result or ())
    return names
